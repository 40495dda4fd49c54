//! Finds the few ids that a column must be sized by, since measuring all in each frame would be slow.

use std::collections::BTreeSet;

/// In the window's font.
const WIDEST_DIGIT: &str = "4";
/// Several, since letters differ in width too.
const KEPT: usize = 20;

/// Ids that differ only in their digits count as one, with the widest digit in each place.
pub(super) fn widest_ids<'a>(ids: impl Iterator<Item = &'a str>) -> Vec<String> {
    let patterns: BTreeSet<String> =
        ids.map(|id| id.replace(|sign: char| sign.is_ascii_digit(), WIDEST_DIGIT)).collect();
    let mut patterns: Vec<String> = patterns.into_iter().collect();
    patterns.sort_by_key(|pattern| std::cmp::Reverse(pattern.chars().count()));
    patterns.truncate(KEPT);
    patterns
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_wide_id_is_not_lost_among_narrow_ones_of_its_length() {
        let mut ids: Vec<String> = (10..100).map(|number| format!("IMG{number}")).collect();
        ids.extend(["WWW11".into(), "W1".into()]);
        assert_eq!(super::widest_ids(ids.iter().map(String::as_str)), ["IMG44", "WWW44", "W4"]);
    }
}
