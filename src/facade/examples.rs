//! The example projects that come with the program.

use super::Workspace;
use crate::core::exchange::read::Source;
use crate::core::model::Project;
use crate::error::Result;

pub struct Example {
    pub name: &'static str,
    pub description: &'static str,
    /// Its tests and its data.
    sheets: [&'static str; 2],
}

pub const EXAMPLES: [Example; 2] = [
    Example {
        name: "Web shop",
        description: "24 tests with accounts, a cart and a wait",
        sheets: [
            include_str!("../../assets/examples/shop/tests.csv"),
            include_str!("../../assets/examples/shop/data.csv"),
        ],
    },
    Example {
        name: "Handset",
        description: "6 real messaging tests on two phones",
        sheets: [
            include_str!("../../assets/examples/handset/tests.csv"),
            include_str!("../../assets/examples/handset/data.csv"),
        ],
    },
];

pub(super) fn project(index: usize) -> Result<Project> {
    let sources = EXAMPLES[index].sheets.map(|sheet| Source::Pasted(sheet.to_owned()));
    let mut workspace = Workspace::in_memory();
    workspace.import_with(&sources, &Default::default())?;
    Ok(workspace.project)
}
