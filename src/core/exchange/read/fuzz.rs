//! Feeds the readers mutations of good files.

use std::fs;

use proptest::prelude::*;

use super::tests::documents::{word_file, word_table};
use crate::facade::Workspace;
use crate::facade::planning::Planning;
use crate::testing::{mutated, mutated_text, request, seeded};

fn samples(folders: &[&str], ending: &str) -> Vec<Vec<u8>> {
    let mut samples = Vec::new();
    for folder in folders {
        for file in walkdir::WalkDir::new(folder).sort_by_file_name().min_depth(1) {
            let path = file.unwrap().into_path();
            if path.to_string_lossy().ends_with(ending) {
                samples.push(fs::read(path).unwrap());
            }
        }
    }
    samples
}

const FOLDERS: [&str; 4] =
    ["tests/fixtures/formats", "tests/fixtures/cases", "tests/fixtures/documents", "assets/examples/handset"];

fn is_refused_or_can_be_stored_and_planned(name: &str, bytes: &[u8]) -> Result<(), TestCaseError> {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join(name);
    fs::write(&input, bytes).unwrap();
    let Ok(mut workspace) = Workspace::read(&[&input]) else { return Ok(()) };
    let stored = folder.path().join("stored");
    workspace.save_as(&stored).unwrap();
    let reopened = Workspace::read(&[&stored]).unwrap();
    prop_assert_eq!(reopened.project(), workspace.project());
    workspace.view().phrases();
    if let Ok(planning) = Planning::new(&workspace.view(), &request()) {
        prop_assert_eq!(planning.glimpse().order().len(), workspace.test_ids().len());
    }
    Ok(())
}

fn word_body() -> String {
    let form = word_table(&[&["Title", "Lend"], &["Preconditions", "Online"], &["Steps", "#Open/#Scan"]]);
    let list = word_table(&[&["ID", "Title", "Steps"], &["#", "Renew", "Press"]]);
    let heading = "<w:p><w:pPr><w:pStyle w:val='Heading1'/></w:pPr><w:r><w:rPr><w:b/></w:rPr><w:t>TC-1 Desk</w:t><w:br/></w:r></w:p>";
    format!("{heading}{form}{list}")
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_file(bytes in mutated(samples(&FOLDERS, ""))) {
        is_refused_or_can_be_stored_and_planned("input", &bytes)?;
    }

    #[test]
    fn markdown(bytes in mutated(samples(&FOLDERS, ".md"))) {
        is_refused_or_can_be_stored_and_planned("input.md", &bytes)?;
    }

    #[test]
    fn gherkin(bytes in mutated(samples(&FOLDERS, ".feature"))) {
        is_refused_or_can_be_stored_and_planned("input.feature", &bytes)?;
    }

    /// The XML is changed, since a changed archive only fails its checksum.
    #[test]
    fn word(body in mutated_text(&[&word_body()])) {
        is_refused_or_can_be_stored_and_planned("input.docx", &word_file(&body))?;
    }
}
