//! Feeds the matrix readers mutations of good input.

use proptest::prelude::*;

use super::Matrix;
use crate::testing::{mutated_text, seeded};

const SAMPLES: &[&str] = &[
    "1 2\n\n3 4\n",
    "a:1 2\nb:3\n",
    "t,x,y\n\"a\",1,0\nb,0,1\n",
    "t;p;q\na;x;\nb;;1\n",
    "0110\n1000\n",
    "TN:a\nSF:x\nDA:1,1\nend_of_record\n",
];

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn a_matrix_that_reads_is_a_rectangle(text in mutated_text(SAMPLES)) {
        if let Ok(matrix) = Matrix::parse(&text) {
            prop_assert_eq!(matrix.rows.len(), matrix.tests.len());
            prop_assert!(matrix.rows.iter().all(|row| row.len() == matrix.width()));
        }
    }
}
