//! Feeds the notation's parsers mutations of good input.

use proptest::prelude::*;

use super::{Entry, Millis, Side, cell};
use crate::testing::{mutated_text, seeded};

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn entries_that_read_are_written_so_that_they_read_the_same(
        text in mutated_text(&["2 Email @ AUX 2; Language = de", "\"3 GIFs; big\"\n+1 A; reset"]),
    ) {
        for side in [Side::Needs, Side::Leaves] {
            if let Ok(entries) = Entry::parse_cell(&text, side) {
                prop_assert_eq!(Entry::parse_cell(&cell::write(&entries), side), Ok(entries));
            }
        }
    }

    #[test]
    fn times_that_read_are_written_so_that_they_read_the_same(text in mutated_text(&["1m 30s", "0:57", "1,5"])) {
        if let Ok(time) = Millis::parse(&text, Millis::SECOND) {
            prop_assert_eq!(Millis::parse(&time.cell(), Millis::SECOND), Ok(time));
        }
    }
}
