//! The example projects that come with the program.

use super::Workspace;
use crate::core::exchange::read::Source;
use crate::core::model::Project;
use crate::error::Result;

/// The examples that come with the program: a name, what it shows, and its two sheets.
pub const EXAMPLES: [(&str, &str, [&str; 2]); 2] = [
    (
        "Web shop",
        "24 tests with accounts, a cart and a wait",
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

pub(super) fn project(index: usize) -> Result<Project> {
    let sources = EXAMPLES[index].2.map(|sheet| Source::Pasted(sheet.to_owned()));
    let mut workspace = Workspace::in_memory();
    workspace.import_with(&sources, &Default::default())?;
    Ok(workspace.project().clone())
}
