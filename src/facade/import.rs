//! An import that has been worked out and not yet made.

use super::{Column, Corrections, Report, Source};
use crate::error::Result;
use crate::exchange::read::{Found, merge};
use crate::model::Project;

/// The examples that come with the program: a name, what it shows, and its two sheets.
pub const EXAMPLES: [(&str, &str, [&str; 2]); 2] = [
    (
        "Web shop",
        "24 tests with accounts, settings and a cart",
        [include_str!("../../assets/examples/shop/tests.csv"), include_str!("../../assets/examples/shop/data.csv")],
    ),
    (
        "Handset",
        "6 real messaging tests on two phones",
        [
            include_str!("../../assets/examples/handset/tests.csv"),
            include_str!("../../assets/examples/handset/data.csv"),
        ],
    ),
];

#[derive(Debug, Clone)]
pub struct Preview {
    pub found: Found,
    /// The project as it would be, and what would change; or why nothing can be imported as the columns stand.
    pub result: Result<(Project, Report)>,
}

/// What the project remembers of a header holds unless `corrections` say otherwise.
pub(super) fn find(project: &Project, sources: &[Source], corrections: &Corrections) -> Result<Found> {
    let mut corrections = corrections.clone();
    for mapping in project.mappings.values() {
        let columns = mapping.columns.iter().map(|word| Column::parse(word).unwrap_or(Column::Ignore));
        corrections.headers.entry(mapping.header.clone()).or_insert_with(|| columns.collect());
    }
    Found::read(sources, &corrections)
}

impl Preview {
    pub fn of(project: &Project, sources: &[Source], corrections: &Corrections) -> Result<Self> {
        let (found, mut draft) = (find(project, sources, corrections)?, project.draft());
        let result =
            found.check_any().and_then(|()| merge(&mut draft, &found)).map(|report| (Project::clone(&draft), report));
        Ok(Self { found, result })
    }

    pub fn example(index: usize) -> Result<Project> {
        let sources = EXAMPLES[index].2.map(|sheet| Source::Pasted(sheet.to_owned()));
        Ok(Self::of(&Project::default(), &sources, &Corrections::default())?.result?.0)
    }
}
