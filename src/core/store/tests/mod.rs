mod damage;
mod failing_disk;
mod formats;
mod kills;
mod old_team;
mod problems;
mod sharing;

use std::fs;
use std::path::{Path, PathBuf};

use super::Store;
use crate::core::model::{Change, Id, Listed, Place, Project, Record, TestCase};
use crate::testing::project;

fn put(id: u64, record: impl Into<Record>) -> (Id, Option<Listed>) {
    (Id(id), Some(Listed { place: Place(id), record: record.into() }))
}

/// Renames one test, to something that needs escaping, and adds another.
fn small_change(number: u64) -> Change {
    let renamed = TestCase { id: format!("T{number} é\n\"x\""), ..TestCase::default() };
    let added = TestCase { id: number.to_string(), ..TestCase::default() };
    Change { label: "edit".into(), edits: vec![put(1, renamed), put(number + 2, added)] }
}

/// The file's length and its project at one moment.
struct State {
    length: usize,
    project: Project,
}

/// Writes a snapshot and three changes, and gives the state after each.
fn small_file(path: &Path) -> Vec<State> {
    let mut project = project(&["id,needs\nA,1 Email\n"]);
    let mut store = Store::create(path, &project).unwrap();
    let state = |project: &Project| State { length: fs::read(path).unwrap().len(), project: project.clone() };
    let mut states = vec![state(&project)];
    for number in 0..3 {
        store.append(&small_change(number)).unwrap();
        project.apply(small_change(number));
        states.push(state(&project));
    }
    states
}

fn scratch() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("team.runorder");
    (folder, path)
}

#[track_caller]
fn read_whole(path: &Path) -> Project {
    let (project, notice) = super::read(&fs::read(path).unwrap()).unwrap();
    assert_eq!(notice, None);
    project
}
