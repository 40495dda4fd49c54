//! Feeds the readers mutations of good files.

use std::fs;

use proptest::prelude::*;

use crate::facade::{Planning, Workspace};
use crate::testing::{mutated, request, seeded};

fn samples() -> Vec<Vec<u8>> {
    let mut samples = Vec::new();
    for folder in ["tests/fixtures/formats", "assets/examples/handset"] {
        for file in walkdir::WalkDir::new(folder).sort_by_file_name().min_depth(1) {
            samples.push(fs::read(file.unwrap().path()).unwrap());
        }
    }
    samples
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_import_is_refused_or_can_be_stored_surveyed_and_planned(bytes in mutated(samples())) {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("input");
        fs::write(&input, &bytes).unwrap();
        let Ok(mut workspace) = Workspace::read(&[&input]) else { return Ok(()) };
        let stored = folder.path().join("stored");
        workspace.save_as(&stored).unwrap();
        let reopened = Workspace::read(&[&stored]).unwrap();
        prop_assert_eq!(reopened.project(), workspace.project());
        workspace.view().phrases();
        if let Ok(planning) = Planning::new(&workspace.view(), &request()) {
            prop_assert_eq!(planning.glimpse().order().len(), workspace.test_ids().len());
        }
    }
}
