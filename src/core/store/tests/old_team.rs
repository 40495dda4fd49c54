//! The runs and the team folder of format 2, also while a tester who has not upgraded goes on writing.

use std::fs;
use std::path::Path;

use super::scratch;
use crate::Workspace;
use crate::core::execution::run::RunView;
use crate::core::execution::{Summary, list};
use crate::core::store::checked_line;
use crate::core::store::team::{TeamFolder, copy_into};
use crate::testing::record;

const FIXTURE: &str = "tests/fixtures/format-2.runorder";
/// The permanent id of the fixture's test D, which has passed in Firefox.
const D: u64 = 11_848_279_062_394_277_780;

fn copy_fixture(path: &Path) {
    fs::copy(FIXTURE, path).unwrap();
    copy_into(&TeamFolder::path_beside(Path::new(FIXTURE)), &TeamFolder::path_beside(path)).unwrap();
}

/// Every verdict that counts, and every run.
fn all_results(workspace: &Workspace) -> Vec<String> {
    let mut lines = Vec::new();
    for cycle in list::all(workspace.project()) {
        let summary = Summary::of(workspace.project(), &cycle.title).unwrap();
        assert!(summary.problems.is_empty());
        for case in &summary.cases {
            for cell in case.cells.iter().filter(|cell| cell.result.is_some()) {
                let environment = summary.environment_of(cell);
                lines.push(format!("{}: {} {environment} {}", cycle.title, case.test.id, cell.status.word()));
            }
        }
    }
    lines.extend(
        RunView::all(workspace.project()).iter().map(|view| format!("{} did {}", view.run.tester, view.done())),
    );
    lines
}

#[test]
fn upgrading_moves_the_runs_into_the_team_folder_and_their_verdicts_count_as_they_did() {
    let (_folder, path) = scratch();
    copy_fixture(&path);
    let as_read = all_results(&Workspace::read(&[&path]).unwrap());
    let week = ["Week 1: D Firefox Pass", "Week 1: F Chrome Fail"];
    assert_eq!(as_read, [&week[..], &["1.0: B Lab Fail", "Tester 1 did 1", "Tester 2 did 1"]].concat());
    let steps = |workspace: Workspace| workspace.project().run_steps.values().cloned().collect::<Vec<_>>().len();
    // The second time is as after a backup of the old file was put back.
    for _ in 0..2 {
        fs::copy(FIXTURE, &path).unwrap();
        assert_eq!(all_results(&Workspace::open(&path).unwrap()), as_read);
        assert!(!fs::read_to_string(&path).unwrap().contains("RunStep"));
        assert_eq!(all_results(&Workspace::open(&path).unwrap()), as_read);
        assert_eq!(steps(Workspace::open(&path).unwrap()), 4);
    }
}

#[test]
fn a_tester_who_has_not_upgraded_goes_on_counting_and_hides_no_newer_failure() {
    let (_folder, path) = scratch();
    copy_fixture(&path);
    let mut lead = Workspace::open(&path).unwrap();
    let mut lines = String::new();
    let mut writes = |lead: &mut Workspace, id: u64, stamp: i64, verdict: Option<&str>| {
        let result = verdict.map_or("None".to_owned(), |verdict| {
            format!(r#"Some(("Week 1","Old",Some({D}),"D","Firefox",(verdict:Some({verdict}),ended:Some({stamp}))))"#)
        });
        lines += &checked_line::of_text(1, &format!("({id},{stamp},{result})"));
        fs::write(TeamFolder::path_beside(&path).join("verdicts/Old-0123456789abcdef.lines"), &lines).unwrap();
        lead.refresh();
        assert_eq!(all_results(lead), all_results(&Workspace::read(&[&path]).unwrap()));
        all_results(lead).into_iter().find(|line| line.contains("D Firefox")).unwrap()
    };
    const LATER: i64 = 1_900_000_000_000;
    assert!(writes(&mut lead, 1, 5, Some("Fail")).ends_with("Pass"), "the later stamp counts");
    assert!(writes(&mut lead, 2, LATER, Some("Blocked")).ends_with("Blocked"));
    assert!(writes(&mut lead, 2, LATER + 1, Some("Skip")).ends_with("Skip"), "a correction");
    assert!(writes(&mut lead, 2, LATER + 2, None).ends_with("Pass"), "an undo");
    record(&mut lead, "Week 1", "id,environment,verdict\nD,Firefox,Fail\n");
    assert!(writes(&mut lead, 3, LATER + 3, Some("Pass")).ends_with("Fail"));
}
