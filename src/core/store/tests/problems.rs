//! What cannot be read is said in every report, and a conflicted copy can be brought in.

use std::fs;
use std::path::{Path, PathBuf};

use super::scratch;
use crate::core::execution::Summary;
use crate::core::model::cycle::Status;
use crate::core::store::team::TeamFolder;
use crate::facade::cycle::ReportRequest;
use crate::facade::{Edit, Source, Workspace};
use crate::testing::{edit_test, record, workspace};

const TESTS: &str = "id,description\nC1,Pay\nC2,Search\n";
const CYCLE: &str = "Week 1";

fn verdict_files(project: &Path) -> Vec<PathBuf> {
    let files = fs::read_dir(TeamFolder::path_beside(project).join("verdicts")).unwrap();
    files.map(|entry| entry.unwrap().path()).collect()
}

/// C1 has passed and C2 has failed. Gives the file that holds the failure.
fn half_failed(path: &Path) -> PathBuf {
    let mut lead = workspace(&[TESTS]);
    record(&mut lead, CYCLE, "id,verdict\nC1,Pass\n");
    lead.save_as(path).unwrap();
    drop(lead);
    let before = verdict_files(path);
    record(&mut Workspace::open(path).unwrap(), CYCLE, "id,verdict\nC2,Fail\n");
    verdict_files(path).into_iter().find(|file| !before.contains(file)).unwrap()
}

fn summary(path: &Path) -> Summary {
    Summary::of(Workspace::read(&[path]).unwrap().project(), CYCLE).unwrap()
}

#[test]
fn a_file_that_cannot_be_read_is_a_problem_until_it_is_whole() {
    let damages: [fn(&Path, &[u8]); 7] = [
        |file, bytes| fs::write(file, vec![0; bytes.len()]).unwrap(),
        |file, bytes| fs::write(file, &bytes[..bytes.len() / 2]).unwrap(),
        |file, bytes| fs::write(file, &bytes[..bytes.len() - 1]).unwrap(),
        |file, _| fs::write(file, "").unwrap(),
        |file, _| fs::create_dir(file).unwrap(),
        |file, _| fs::write(file, crate::core::store::checked_line::of_text(4, "later")).unwrap(),
        |file, _| {
            fs::write(file.with_file_name(format!(".{}.icloud", file.file_name().unwrap().display())), "x").unwrap()
        },
    ];
    for (index, damage) in damages.into_iter().enumerate() {
        let (_folder, path) = scratch();
        let file = half_failed(&path);
        let bytes = fs::read(&file).unwrap();
        fs::remove_file(&file).unwrap();
        let whole = verdict_files(&path);
        damage(&file, &bytes);
        let mut lead = Workspace::open(&path).unwrap();
        assert_eq!(lead.view().problems().len(), 1, "damage {index}");
        assert!(summary(&path).problems[0].contains("results may be missing"));

        for damaged in verdict_files(&path).iter().filter(|file| !whole.contains(file)) {
            fs::remove_file(damaged).or_else(|_| fs::remove_dir(damaged)).unwrap();
        }
        fs::write(&file, &bytes).unwrap();
        assert!(lead.refresh() && lead.view().problems().is_empty());
        assert_eq!(Summary::of(lead.project(), CYCLE).unwrap().totals().of(Status::Fail), 1);
    }
}

#[test]
fn a_problem_stands_in_each_report_and_in_a_copy_until_it_is_dismissed() {
    let (folder, path) = scratch();
    let file = half_failed(&path);
    fs::write(&file, "half a li").unwrap();
    fs::write(file.with_file_name("desktop.ini"), "none of ours").unwrap();
    let mut lead = Workspace::open(&path).unwrap();
    let report = lead.view().cycle_report(&ReportRequest { cycle: CYCLE.into(), ..Default::default() }).unwrap();
    assert!(report.text().contains("results may be missing"));
    for name in ["report.html", "report.csv", "report.json"] {
        report.save(&folder.path().join(name), &path).unwrap();
        assert!(fs::read_to_string(folder.path().join(name)).unwrap().contains("results may be missing"), "{name}");
    }
    let copy = folder.path().join("saved.runorder");
    Workspace::open(&path).unwrap().save_as(&copy).unwrap();
    assert_eq!(summary(&copy).problems.len(), 1);

    lead.apply(Edit::dismiss(vec![lead.view().problems()[0].id])).unwrap();
    assert!(summary(&path).problems.is_empty());
    fs::write(&file, "half another li").unwrap();
    assert_eq!(summary(&path).problems.len(), 1);
}

#[test]
fn a_verdict_that_another_follows_is_missed_when_its_file_is_gone() {
    let (_folder, path) = scratch();
    let file = half_failed(&path);
    record(&mut Workspace::open(&path).unwrap(), CYCLE, "id,verdict\nC2,Pass\n");
    fs::remove_file(file).unwrap();
    assert!(summary(&path).problems[0].contains("lacks 1 verdict"));
}

#[test]
fn nothing_is_recorded_into_a_damaged_project() {
    let (folder, path) = scratch();
    half_failed(&path);
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("Search", "Seerch")).unwrap();
    let results = folder.path().join("results.csv");
    fs::write(&results, "id,verdict\nC1,Fail\n").unwrap();
    let refused = Workspace::open(&path).unwrap().record(&crate::facade::cycle::RecordRequest::new(&results, CYCLE));
    assert_eq!(refused.err().unwrap().kind(), crate::ErrorKind::Damaged);
    assert_eq!(verdict_files(&path).len(), 2);
}

#[test]
fn a_conflicted_copy_is_noticed_and_what_only_it_holds_is_brought_in() {
    let (folder, path) = scratch();
    half_failed(&path);
    let copy = folder.path().join("team (conflicted copy).runorder");
    fs::copy(&path, &copy).unwrap();
    let mut lead = Workspace::open(&path).unwrap();
    let add = |workspace: &mut Workspace, rows: &str| {
        workspace.import_with(&[Source::Pasted(format!("id,description\n{rows}"))], &Default::default()).unwrap();
    };
    edit_test(&mut lead, "C1", |test| test.description = "Pay here".into());
    add(&mut lead, "C4,Print\n");
    assert!(summary(&path).problems.is_empty(), "a backup holds nothing of its own");

    let mut other = Workspace::open(&copy).unwrap();
    edit_test(&mut other, "C1", |test| test.description = "Pay there".into());
    edit_test(&mut other, "C2", |test| test.description = "Search there".into());
    add(&mut other, "C3,Refund\nC4,Book a room\n");
    record(&mut other, CYCLE, "id,verdict\nC3,Fail\n");
    assert!(lead.refresh() && lead.view().problems()[0].sentence.contains("conflicted copy"));

    let said = lead.bring_in(&copy).unwrap();
    assert!(said.starts_with("Brought in 1 verdict") && said.ends_with("stay as they are here: C1."), "{said}");
    let tests: Vec<String> = lead.project().tests.values().map(|it| format!("{} {}", it.id, it.description)).collect();
    assert_eq!(tests, ["C1 Pay here", "C2 Search there", "C4 Print", "C3 Refund", "C4 (copy) Book a room"]);
    assert_eq!((summary(&path).totals().of(Status::Fail), summary(&path).problems.len()), (2, 0));
}

#[test]
fn a_zip_carries_all_to_a_tester_and_their_verdicts_come_back_once() {
    let (folder, path) = scratch();
    half_failed(&path);
    let zip = folder.path().join("team.zip");
    crate::facade::problems::save_zip(&path, &zip).unwrap();
    let (far, far_path) = scratch();
    zip::ZipArchive::new(fs::File::open(zip).unwrap()).unwrap().extract(far.path()).unwrap();
    assert_eq!(summary(&far_path).totals(), summary(&path).totals());

    record(&mut Workspace::open(&far_path).unwrap(), CYCLE, "id,verdict\nC1,Fail\n");
    let mut lead = Workspace::open(&path).unwrap();
    let said = [1, 2].map(|_| lead.bring_in(&far_path).unwrap());
    assert!(said[0].contains("1 verdict ") && said[1].contains("0 verdicts"), "{said:?}");
    assert_eq!(summary(&path).totals().of(Status::Fail), 2);
}

#[test]
fn a_project_without_its_team_folder_says_so_until_that_is_brought_in() {
    let ((_folder, path), (_other_folder, copy)) = (scratch(), scratch());
    let problems = |path: &Path| Workspace::read(&[path]).unwrap().view().problems();
    let mut lead = workspace(&[TESTS]);
    lead.save_as(&path).unwrap();
    fs::copy(&path, &copy).unwrap();
    assert_eq!(problems(&copy), [], "it has no folder to lose yet");

    // The tester cannot write to the project file, which the lead has open.
    record(&mut Workspace::open(&path).unwrap(), CYCLE, "id,verdict\nC2,Fail\n");
    lead.refresh();
    assert_eq!(problems(&path), []);
    fs::copy(&path, &copy).unwrap();
    let mut copied = Workspace::open(&copy).unwrap();
    record(&mut copied, CYCLE, "id,verdict\nC1,Pass\n");
    assert!(summary(&copy).problems[0].contains("has not come with the project"));

    copied.bring_in(&path).unwrap();
    assert_eq!((problems(&copy), summary(&copy).totals().of(Status::Fail)), (Vec::new(), 1));
}
