use std::collections::HashSet;
use std::fs;

use proptest::prelude::*;

use super::{scratch, small_change};
use crate::core::execution::run::learn;
use crate::core::execution::summary::Summary;
use crate::core::model::{Entry, Links, Millis, Project, Side, TestField, Verdict, cell};
use crate::core::store::file::beside;
use crate::core::store::{Store, checked_line, lines, read};
use crate::testing::{mutated_text, seeded};
use crate::{ErrorKind, Workspace};

// Each was written by the release that brought its format, and is never written again.
const FORMAT_1: &str = include_str!("../../../../tests/fixtures/format-1.runorder");
const RENAMED_ONTO_A_NEED: &str = include_str!("../../../../tests/fixtures/renamed-onto-a-need.runorder");

fn kinds_of_record(project: &Project) -> usize {
    let kinds = project.records().into_iter().map(|(_, listed)| std::mem::discriminant(&listed.record));
    kinds.collect::<HashSet<_>>().len()
}

fn assert_holds_the_first_fixture(project: &Project) {
    assert_eq!(project.tests.names().take(4).collect::<Vec<_>>(), ["B", "A", "C1", "C2"]);
    let (_, test) = project.tests.named("A").unwrap();
    let cells = [
        (TestField::Suite, "Mail > Inbox"),
        (TestField::Feature, "Mail"),
        (TestField::Description, "Письмо 邮件"),
        (TestField::Summary, "Reads mail"),
        (TestField::Preconditions, "Signed in"),
        (TestField::Steps, "1. Open"),
        (TestField::Expected, "1. It opens"),
        (TestField::Needs, "2 Email; at least 1 Build @ AUX; Screen = home"),
        (TestField::Leaves, "+1 Email; Screen = ?; reset @ AUX"),
        (TestField::Devices, "PUT 2"),
        (TestField::Setups, "DBMS = mysql; Profile"),
        (TestField::Resources, "Headset"),
        (TestField::Cluster, "Pair"),
        (TestField::After, "B"),
        (TestField::Duration, "90.5"),
        (TestField::Priority, "2.5"),
        (TestField::Must, "yes"),
        (TestField::Covers, "REQ-1"),
        (TestField::Surveyed, "yes"),
        (TestField::Changed, "yes"),
    ];
    for (field, text) in cells {
        assert_eq!(test.cell(field), text);
    }
    let (_, email) = project.data.named("Email").unwrap();
    assert_eq!((email.add, email.remove, email.clear), (Millis(10_000), Millis(8_000), Some(Millis(12_000))));
    assert_eq!(project.data.named("Build").unwrap().1.within, "Project");

    let (run_id, run) = project.runs.iter().next().unwrap();
    assert_eq!((run.tester.as_str(), run.build.as_str()), ("Tester 1", "1.0"));
    let step = project.run_steps.values().find(|step| step.run == run_id).unwrap();
    assert_eq!((run.cycle.as_str(), step.environment.as_str()), ("1.0", "Lab"));
    assert_eq!(step.of.id(), project.tests.named("B").map(|(id, _)| id));
    assert_eq!((step.outcome.verdict, step.outcome.note.as_str()), (Some(Verdict::Fail), "Slow"));
    assert_eq!(step.outcome.defects, ["BUG-1"]);
    assert_eq!(step.tasks[0].measured, Some(Millis(7000)));
}

#[test]
fn format_1_opens_whole() {
    let (project, notice) = read(FORMAT_1.as_bytes()).unwrap();
    assert_eq!(notice, None);
    assert_eq!(
        (kinds_of_record(&project), project.records().len()),
        (13, 40),
        "with readings for the two answered tests, and two attempts with their text"
    );
    assert_holds_the_first_fixture(&project);
    for (_, listed) in project.records() {
        for id in listed.record.linked_ids() {
            assert!(project.record(id.unwrap()).is_some(), "{listed:?}");
        }
    }
    assert!(project.plans.values().all(|plan| !crate::facade::planning::is_outdated(&project, plan)));
}

#[test]
fn format_2_opens_whole_with_its_team_folder() {
    let workspace = Workspace::read(&["tests/fixtures/format-2.runorder"]).unwrap();
    let project = workspace.project();
    assert!(workspace.notices().is_empty());
    assert_eq!(kinds_of_record(project), 16);
    assert_holds_the_first_fixture(project);
    let cell = |id: &str, field| project.tests.named(id).unwrap().1.cell(field);
    assert_eq!([cell("D", TestField::OpeningSteps), cell("E", TestField::Wait)], ["1", "1800"]);
    assert_eq!(cell("E", TestField::Continues), "D");
    let data = |name: &str| project.data.named(name).unwrap().1;
    assert_eq!(cell::write(&data("Coupon").needs), "User = admin");
    assert_eq!(data("User = admin").counts_as, ["anyone"]);
    assert_eq!((data("Coupon").plural.as_str(), data("User").wording.as_str()), ("Coupons", "Sign in as {}"));

    let (bytes, _) = lines::snapshot(project, 1).unwrap();
    let written_again = String::from_utf8(bytes).unwrap();
    for text in ["Firefox", "Chrome", "BUG-2", "Still there", "Week 1", "words:\"Delete the note\"", "more.csv"] {
        assert!(written_again.contains(text), "{text}");
    }
}

#[test]
fn format_3_opens_whole_with_its_team_folder() {
    let workspace = Workspace::read(&["tests/fixtures/format-3.runorder"]).unwrap();
    let project = workspace.project();
    assert!(workspace.notices().is_empty());
    assert_eq!(kinds_of_record(project), 18);
    assert_holds_the_first_fixture(project);
    assert_eq!(project.tests.named("H").unwrap().1.go_on_from, "open the settings");
    let data = |name: &str| project.data.named(name).unwrap().1;
    assert_eq!((data("Policy").shared, data("Reader").units), (true, Some(2)));
    assert_eq!((project.problems.len(), project.open_problems().count()), (1, 0), "a cut file was dismissed");

    let summary = Summary::of(project, "Week 3").unwrap();
    let disputed = summary.cases.iter().find(|case| case.test.id == "G").unwrap();
    assert_eq!(disputed.cells[0].status.verdict(), Some(Verdict::Fail));
}

#[test]
fn format_1_is_upgraded_once_and_the_old_file_is_kept() {
    let (_folder, path) = scratch();
    fs::write(&path, FORMAT_1).unwrap();
    let mut opened = Store::open(&path).unwrap();
    assert!(opened.notices[0].contains("team.runorder.format-1"));
    assert_eq!(fs::read_to_string(beside(&path, "format-1")).unwrap(), FORMAT_1);
    assert!(fs::read_to_string(&path).unwrap().starts_with("runorder project, format 3\n"));
    assert_holds_the_first_fixture(Workspace::read(&[&path]).unwrap().project());

    opened.store.append(&small_change(0)).unwrap();
    opened.project.apply(small_change(0));
    drop(opened.store);
    let again = Store::open(&path).unwrap();
    assert_eq!((again.project, again.notices), (opened.project.without_team_records(), Vec::new()));
}

#[test]
fn format_1_that_is_open_elsewhere_is_left_as_it_is() {
    let (_folder, path) = scratch();
    fs::write(&path, FORMAT_1).unwrap();
    let lock = fs::File::create(beside(&path, "lock")).unwrap();
    lock.lock().unwrap();
    assert_holds_the_first_fixture(&Store::open(&path).unwrap().project);
    assert_eq!(fs::read_to_string(&path).unwrap(), FORMAT_1);
}

#[test]
fn a_record_that_breaks_a_rule_opens() {
    let (project, notice) = read(RENAMED_ONTO_A_NEED.as_bytes()).unwrap();
    assert_eq!(notice, None);
    assert_eq!(project.tests.named("T1").unwrap().1.cell(TestField::Needs), "2 Email; 1 Email");
}

#[test]
fn format_1_gives_back_any_name() {
    for name in ["3 GIFs; big", "a = b", "reset", "say \"hi\"", "a @ b", "at least 2", "+1", "?", "a\nb", "x 2", "é"] {
        let quoted = cell::quote(name, true);
        let text = format!("+2 {quoted} @ {quoted} 2; {quoted} = {quoted}; reset @ {quoted}; 1 me@example.org");
        let entries = Entry::parse_cell(&text, Side::Leaves).unwrap();
        let cells = format!("{{\"id\":\"A\",\"leaves\":{}}}", ron::to_string(&cell::write(&entries)).unwrap());
        let file =
            with_checksums(&format!("{}1\n- 2 (project:1,records:1)\n- 3 (1,Test((cells:{cells})))", lines::MAGIC));
        let (project, _) = read(file.as_bytes()).unwrap();
        assert_eq!(project.tests.named("A").unwrap().1.leaves, entries);
    }
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let (_folder, path) = scratch();
    let text = format!("{}{}\nanything", lines::MAGIC, lines::FORMAT + 1);
    fs::write(&path, &text).unwrap();
    assert_eq!(Store::open(&path).err().unwrap().kind(), ErrorKind::Newer);
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
}

/// Replaces the first word of every line but the first with that line's checksum.
fn with_checksums(text: &str) -> String {
    let mut file = String::new();
    for (index, line) in text.lines().enumerate() {
        match line.split_once(' ') {
            Some((_, body)) if index > 0 => file += &format!("{} {body}\n", checked_line::checksum(body)),
            _ => file += &format!("{line}\n"),
        }
    }
    file
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damage_that_gets_past_the_checksums_is_refused_or_can_be_used(text in mutated_text(&[FORMAT_1])) {
        let Ok((project, _)) = read(with_checksums(&text).as_bytes()) else { return Ok(()) };
        let (bytes, _) = lines::snapshot(&project, 1).unwrap();
        prop_assert_eq!(&read(&bytes).unwrap().0, &project);
        learn::estimates(&project, "");
    }
}
