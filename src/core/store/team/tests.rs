//! Tests of the team folder: several windows on one project, and folders that sync badly.

use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use tempfile::TempDir;

use super::TeamFolder;
use crate::core::execution::Summary;
use crate::core::execution::run::RunView;
use crate::core::model::cycle::Status as Standing;
use crate::core::model::{Id, Work};
use crate::facade::cycle::{CycleForm, Status};
use crate::facade::run::Evidence;
use crate::facade::{Cancel, Edit, Workspace};
use crate::testing::workspace;

const CYCLE: &str = "Week 1";
const TESTS: &str = "id,needs,leaves,after\nA,1 Email,2 Email,\nB,2 Email,,A\nC,2 Email,,\nD,5 Email,,\n";

/// A project with a cycle in two environments, shared between two testers.
fn lead(wipes_bench: bool) -> (TempDir, PathBuf, Workspace) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("team.runorder");
    let mut lead = workspace(&[TESTS, "name,add,remove\nEmail,10,20\n"]);
    lead.save_as(&path).unwrap();
    let form = CycleForm {
        name: CYCLE.into(),
        environments: "Firefox; Chrome".into(),
        change_time: "2 min".into(),
        change_wipes_bench: wipes_bench,
        ..lead.view().next_cycle_form()
    };
    lead.apply(Edit::save_cycle(form)).unwrap();
    share_out(&mut lead, "One; Two");
    (folder, path, lead)
}

fn share_out(lead: &mut Workspace, testers: &str) {
    let edit = lead.view().share_out(CYCLE, testers, false, &Cancel::default()).unwrap();
    lead.apply(edit).unwrap();
}

fn share_of(workspace: &Workspace, tester: &str) -> RunView {
    RunView::all(workspace.project()).into_iter().find(|view| view.run.tester == tester).unwrap()
}

fn conclude(workspace: &mut Workspace, tester: &str, status: Status) -> Id {
    let mut run = workspace.view().open_run(share_of(workspace, tester).id).unwrap();
    let current = run.current.unwrap();
    workspace.apply(run.conclude(current, status, None, &Evidence::default())).unwrap();
    run.rows[current].id
}

/// Each tester's verdicts and open steps.
fn progress(workspace: &Workspace) -> Vec<(String, usize, usize)> {
    let testers = Summary::of(workspace.project(), CYCLE).unwrap().testers;
    let mut progress: Vec<_> =
        testers.into_iter().map(|tester| (tester.name, tester.done.all(), tester.left)).collect();
    progress.sort();
    progress
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

#[test]
fn each_tester_changes_environment_as_seldom_as_can_be() {
    for (wipes_bench, work) in [(false, Work::Set), (true, Work::SetUp)] {
        let (_folder, _, lead) = lead(wipes_bench);
        for tester in ["One", "Two"] {
            let share = share_of(&lead, tester);
            let changes: Vec<_> = share.steps().flat_map(|step| &step.tasks).filter(|task| task.work == work).collect();
            assert_eq!((share.rows.len(), changes.len()), (4, 1));
            assert_eq!(changes[0].sentence_on_device(), format!("Switch to {}", share.rows[0].1.environment));
            assert!(!share.has_second_device());
        }
    }
}

#[test]
fn testers_record_while_the_lead_has_the_project_open_and_undo_counts_too() {
    let (_folder, path, mut lead) = lead(false);
    let mut tester = Workspace::open(&path).unwrap();
    assert!(tester.why_read_only().is_some());
    conclude(&mut tester, "One", Status::Fail);
    conclude(&mut tester, "One", Status::Pass);
    assert!(lead.refresh() && !lead.refresh());
    assert_eq!(progress(&lead), [("One".into(), 2, 2), ("Two".into(), 0, 4)]);
    tester.undo().unwrap();
    lead.refresh();
    assert_eq!(progress(&lead), [("One".into(), 1, 3), ("Two".into(), 0, 4)]);
    assert_eq!(Summary::of(lead.project(), CYCLE).unwrap().totals().of(Standing::Fail), 1);
}

#[test]
fn what_an_absent_tester_left_goes_on_from_the_others_bench() {
    let (_folder, path, mut lead) = lead(false);
    let mut tester = Workspace::open(&path).unwrap();
    conclude(&mut tester, "One", Status::Pass);
    lead.refresh();
    let in_hand = share_of(&lead, "One").rows[1].0;
    share_out(&mut lead, "One");
    let share = share_of(&lead, "One");
    assert_eq!((share.rows.len(), share.rows[1].0), (8, in_hand));
    assert!(share.rows[2].1.bench.iter().flatten().any(|entry| entry.name == "Email"));

    // The other was only offline, and their verdict arrives after all.
    conclude(&mut tester, "Two", Status::Fail);
    lead.refresh();
    assert_eq!(progress(&lead), [("One".into(), 1, 7), ("Two".into(), 1, 0)]);
}

#[test]
fn a_renamed_cycle_gets_the_verdicts_of_a_tester_who_has_not_heard_and_frees_its_name() {
    let (_folder, path, mut lead) = lead(false);
    let mut tester = Workspace::open(&path).unwrap();
    lead.apply(Edit::rename_cycle(CYCLE.into(), "Smoke".into())).unwrap();
    lead.apply(Edit::save_cycle(CycleForm { name: CYCLE.into(), ..lead.view().next_cycle_form() })).unwrap();
    conclude(&mut tester, "One", Status::Fail);

    let mut reader = Workspace::open(&path).unwrap();
    let failures =
        ["Smoke", CYCLE].map(|title| Summary::of(reader.project(), title).unwrap().totals().of(Standing::Fail));
    assert_eq!(failures, [1, 0]);
    assert_eq!(reader.view().cycle_names(), [CYCLE, "Smoke"]);
    assert_eq!(reader.view().run_list().runs[0].title, "Smoke");
    let refused = reader.apply(Edit::rename_cycle(CYCLE.into(), "smoke".into())).unwrap_err();
    assert_eq!(refused.to_string(), "there is a cycle smoke already");
}

#[test]
fn a_removed_cycle_keeps_its_verdicts_and_comes_back_with_a_new_one() {
    let (_folder, path, mut lead) = lead(false);
    let mut tester = Workspace::open(&path).unwrap();
    conclude(&mut lead, "One", Status::Fail);
    let failed = share_of(&lead, "One").rows[0].1.of.id().unwrap();
    lead.apply(Edit::remove_cycle(CYCLE.into())).unwrap();
    let view = Workspace::open(&path).unwrap().view();
    assert!(view.cycle_names().is_empty() && view.run_list().runs.is_empty());
    assert!(view.history_of_test(failed, None).is_empty());
    assert_eq!(view.removed_cycles()[0].label, "Week 1, with 1 verdict");

    lead.apply(Edit::restore_cycle(&view.removed_cycles()[0])).unwrap();
    assert_eq!(progress(&lead), [("One".into(), 1, 3), ("Two".into(), 0, 4)]);

    lead.apply(Edit::remove_cycle(CYCLE.into())).unwrap();
    lead.apply(Edit::save_cycle(CycleForm { name: CYCLE.into(), ..lead.view().next_cycle_form() })).unwrap();
    conclude(&mut tester, "Two", Status::Pass);
    lead.refresh();
    assert_eq!(lead.view().cycle_names(), [CYCLE, "Week 1 (2)"]);
    assert_eq!(Summary::of(lead.project(), "Week 1 (2)").unwrap().totals_of_cells().pass_rate(), Some(0.5));
}

#[test]
fn attachments_travel_with_save_as_and_have_a_limit() {
    let (folder, path, mut lead) = lead(false);
    let run = lead.view().open_run(share_of(&lead, "One").id).unwrap();
    lead.apply(run.attach_made(0, &path, "log.txt".into(), || Ok(b"log".to_vec()))).unwrap();
    let too_large = run.attach_made(0, &path, "video".into(), || Ok(vec![0; 25_000_001]));
    assert!(lead.apply(too_large).unwrap_err().to_string().contains("25 MB"));

    let copy = folder.path().join("copy.runorder");
    lead.save_as(&copy).unwrap();
    fs::remove_dir_all(TeamFolder::path_beside(&path)).unwrap();
    let attachment = share_of(&Workspace::open(&copy).unwrap(), "One").rows[0].1.outcome.attachments[0].clone();
    assert_eq!(super::attachments::Attachments::beside(&copy).content_of(&attachment).unwrap(), b"log");
}

#[test]
fn a_removed_attachment_leaves_the_folder_once_nothing_refers_to_it_and_undo_brings_it_back() {
    let (_folder, path, mut lead) = lead(false);
    let files = || fs::read_dir(TeamFolder::path_beside(&path).join("attachments")).unwrap().count();
    let open = |lead: &Workspace, tester: &str| lead.view().open_run(share_of(lead, tester).id).unwrap();
    for tester in ["One", "Two"] {
        lead.apply(open(&lead, tester).attach_made(0, &path, "log.txt".into(), || Ok(b"log".to_vec()))).unwrap();
    }
    lead.apply(open(&lead, "One").detach(0, 0)).unwrap();
    assert_eq!(files(), 1);
    lead.apply(open(&lead, "Two").detach(0, 0)).unwrap();
    assert_eq!(files(), 0);
    lead.undo().unwrap();
    let attachment = share_of(&lead, "Two").rows[0].1.outcome.attachments[0].clone();
    assert_eq!(super::attachments::Attachments::beside(&path).content_of(&attachment).unwrap(), b"log");
}

#[test]
fn a_file_that_a_sync_puts_back_to_an_older_copy_is_written_again() {
    let (_folder, path, mut lead) = lead(false);
    conclude(&mut lead, "One", Status::Pass);
    let older: Vec<_> =
        files_in(&TeamFolder::path_beside(&path)).into_iter().map(|file| (fs::read(&file).unwrap(), file)).collect();
    conclude(&mut lead, "One", Status::Pass);
    for (bytes, file) in older {
        fs::write(file, bytes).unwrap();
    }
    lead.refresh();
    assert_eq!(progress(&Workspace::open(&path).unwrap())[0], ("One".into(), 2, 2));
}

proptest! {
    #![proptest_config(crate::testing::seeded(12))]

    #[test]
    fn copies_that_come_late_in_part_or_twice_add_up_to_the_same(
        copies in prop::collection::vec((any::<prop::sample::Index>(), 0.0..1.0, any::<bool>()), 0..20),
    ) {
        let (folder, path, mut lead) = lead(false);
        let mut tester = Workspace::open(&path).unwrap();
        conclude(&mut tester, "Two", Status::Fail);
        conclude(&mut lead, "One", Status::Pass);
        share_out(&mut lead, "One; Two");
        conclude(&mut tester, "Two", Status::Pass);
        lead.refresh();

        let far_path = folder.path().join("far.runorder");
        fs::copy(&path, &far_path).unwrap();
        let mut far = Workspace::open(&far_path).unwrap();
        let [here, there] = [&path, &far_path].map(|path| TeamFolder::path_beside(path));
        let files = files_in(&here);
        let partial = copies.iter().map(|(file, share, is_conflict)| (file.get(&files), *share, *is_conflict));
        for (file, share, is_conflict) in partial.chain(files.iter().map(|file| (file, 1.0, false))) {
            let bytes = fs::read(file).unwrap();
            let mut target = there.join(file.strip_prefix(&here).unwrap());
            if is_conflict {
                target.set_extension("(conflicted copy).lines");
            }
            fs::create_dir_all(target.parent().unwrap()).unwrap();
            fs::write(target, &bytes[..(bytes.len() as f64 * share) as usize]).unwrap();
            far.refresh();
        }
        prop_assert_eq!(progress(&far), progress(&lead));
        prop_assert_eq!(progress(&far).iter().map(|(_, done, _)| done).sum::<usize>(), 3);
        prop_assert!(far.project().problems.is_empty());
    }
}
