//! Tests of which test of the project a case is taken for.

use std::collections::BTreeMap;

use rand::RngExt;

use crate::core::exchange::read::{Layouts, SameIds, Source, merge, read};
use crate::core::model::{Id, Project};
use crate::facade::Workspace;
use crate::facade::import::Choices;
use crate::testing::repeats;

/// Each import is of a file of one name.
fn import_as(project: &mut Project, sheet: &str, same_ids: SameIds) {
    let mut found = read(&[Source::Pasted(sheet.into())], &Layouts::default(), false).unwrap();
    found.same_ids = same_ids;
    for found in &mut found.tests {
        found.test.origin.source = "tests.csv".into();
    }
    let mut transaction = project.begin();
    merge(&mut transaction, found).unwrap_or_else(|why| panic!("{why}\n{sheet}"));
    project.apply(transaction.commit("import").unwrap());
}

fn imported(sheets: &[&str]) -> Project {
    let mut project = Project::default();
    for sheet in sheets {
        import_as(&mut project, sheet, SameIds::Refuse);
    }
    project
}

fn record(project: &Project, id: &str) -> Id {
    project.tests.named(id).unwrap_or_else(|| panic!("no test {id}")).0
}

/// "1 Lend; 2 Renew/Press" as a sheet. The steps follow from the title unless they are given.
fn sheet(rows: &str) -> String {
    let mut sheet = String::from("ID,Title,Steps\n");
    for (id, text) in rows.split("; ").filter_map(|row| row.split_once(' ')) {
        let (title, steps) = text.split_once('/').unwrap_or((text, text));
        sheet += &format!("{},{title},1. Do {steps}\n", id.trim_start_matches('-'));
    }
    sheet
}

/// `expected` gives for each test afterwards the id that it had before.
#[track_caller]
fn check_as(same_ids: SameIds, first: &str, second: &str, expected: &str) {
    let before = imported(&[&sheet(first)]);
    let mut after = before.clone();
    import_as(&mut after, &sheet(second), same_ids);
    let earlier = |record| before.tests.get(record).map_or("new", |test| &test.id);
    let mut told: Vec<String> = after.tests.iter().map(|(it, test)| format!("{}={}", test.id, earlier(it))).collect();
    told.sort();
    assert_eq!(told.join(" "), expected);
}

#[track_caller]
fn check(first: &str, second: &str, expected: &str) {
    check_as(SameIds::Refuse, first, second, expected);
}

#[test]
fn a_test_follows_its_text_and_otherwise_its_id() {
    let first = "1 Lend; 2 Renew; 3 Pay";
    check(first, "1 Lend; 2 Search; 3 Renew; 4 Pay", "1=1 2=new 3=2 4=3");
    check(first, "1 Search; 2 Lend; 3 Renew; 4 Pay/by card", "1=new 2=1 3=2 4=3");
    check(first, "1 Search; 2 Lend a book/Lend; 3 Renew; 4 Pay", "1=new 2=1 3=2 4=3");
    check(first, "1 Pay; 2 Extend; 3 Lend", "1=3 2=2 3=1");
    check(first, "1 Lend; 2 Pay", "1=1 2 (old)=2 2=3");
    check(first, "1 Lend; 2 Extend; 3 Pay", "1=1 2=2 3=3");
    check(first, "1 Lend; 2 Search; 3 Renew a loan; 4 Pay", "1=1 2=new 3=2 4=3");
    check(first, "1 Lend; 2 Renew; 3 Search; 4 Pay/by card", "1=1 2=2 3=new 4=3");
    check(first, "1 Lend; 2 Pay/by card", "1=1 2 (old)=2 2=3");
    check("C1 Lend; C2 Pay", "C1 Lend; C9 Pay/by card", "C1=C1 C2=C2 C9=new");
    check("C1 Lend; C2 Pay", "C1 Lend; C2 Settle/Pay; C9 Pay/by card", "C1=C1 C2=C2 C9=new");
    check(first, "9 Lend", "1=1 2=2 3=3 9=new");
    check("- Open/A; - Open/B", "- Open/C; - Open/A; - Open/B", "T1=T1 T2=T2 T3=new");
}

#[test]
fn twins_go_by_their_ids_until_the_rows_around_them_are_renumbered() {
    let first = "C1 Lend; C2 Lend; C3 Pay";
    check(first, "C2 Lend; C1 Lend; C3 Pay", "C1=C1 C2=C2 C3=C3");
    check(first, "C1 Renew; C2 Lend; C3 Pay; C4 Lend", "C1=C1 C2=C2 C3=C3 C4=new");
    check(first, "C2 Lend; C3 Pay; C4 Lend", "C1=C1 C2=C2 C3=C3 C4=new");
    check(first, "C1 Search; C2 Lend; C3 Lend; C4 Pay", "C1=new C2=C1 C3=C2 C4=C3");
    check("1 Pay; 2 Lend; 3 Lend", "1 Pay; 2 Search; 3 Lend; 4 Lend", "1=1 2=new 3=2 4=3");
    check("1 Lend; 2 Pay; 3 Lend; 4 Ask", "1 Pay; 2 Lend; 3 Ask", "1 (old)=1 1=2 2=3 3=4");
    check("C1 Open/A; C2 Open/B", "C1 Open/A; C3 Open/C", "C1=C1 C2=C2 C3=new");
}

#[test]
fn a_replaced_suite_keeps_only_the_tests_whose_text_it_has() {
    check_as(SameIds::Replace, "1 Lend a book; 2 Renew; 3 Pay", "1 Lend a film; 2 Pay; 3 Print", "1=new 2=3 3=new");
    check_as(SameIds::Replace, "C1 Sign in/at the desk", "C1 Sign in/at the shop", "C1=new");
}

#[test]
fn what_runs_after_a_test_does_so_under_its_new_id() {
    let project = imported(&[&sheet("1 Lend; 2 Renew"), "id,after\n2,1\n", &sheet("1 Search; 2 Lend; 3 Renew")]);
    assert_eq!(project.tests.named("3").unwrap().1.after[0].id(), Some(record(&project, "2")));
}

#[test]
fn two_computers_give_one_test_the_same_record_and_two_tests_never() {
    let on_its_own = |rows: &str, id: &str| record(&imported(&[&sheet(rows)]), id);
    assert_eq!(on_its_own("C1 Lend; C4 Refund/A", "C4"), on_its_own("C4 Refund/B", "C4"));
    assert_eq!(on_its_own("1 Lend", "1"), on_its_own("1 Search; 2 Lend", "2"));
    assert_eq!(on_its_own("- Lend", "T1"), on_its_own("- Search; - Lend", "T2"));
    assert_eq!(on_its_own("1 Lend; 2 Lend", "2"), on_its_own("2 Lend; 1 Lend", "2"));
    assert_ne!(on_its_own("C4 Refund", "C4"), on_its_own("C4 Print", "C4"));
    assert_ne!(on_its_own("C4 Refund", "C4"), on_its_own("C5 Refund", "C5"));
    assert_ne!(on_its_own("1 Open/A", "1"), on_its_own("1 Open/B", "1"));
    // Attempts in team folders hold this number.
    assert_eq!(on_its_own("C1 Lend", "C1"), Id(5_474_184_848_022_559_815));
}

/// A test as its team thinks of it. Its `identity` is in no sheet.
#[derive(Clone)]
struct Row {
    identity: usize,
    title: String,
    steps: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Ids {
    RowNumbers,
    Codes,
    None,
}

fn sheet_of(rows: &[Row], ids: Ids) -> String {
    let lines = rows.iter().zip(1..).map(|(row, number): (&Row, usize)| match ids {
        Ids::RowNumbers => format!("{number} {}/{}", row.title, row.steps),
        Ids::Codes => format!("C{} {}/{}", row.identity, row.title, row.steps),
        Ids::None => format!("- {}/{}", row.title, row.steps),
    });
    sheet(&lines.collect::<Vec<_>>().join("; "))
}

/// A copy of a row gets a row between it and its twin, and twins stay in their order, since nothing else tells two
/// rows with one text apart. For that reason too, an edition takes rows out or puts rows in, and never both.
fn next_edition(rows: &mut Vec<Row>, count: &mut usize, rng: &mut impl RngExt) {
    let mut new_row = |rng: &mut dyn FnMut() -> u64| {
        *count += 1;
        Row { identity: *count, title: format!("t{:x}", rng()), steps: format!("s{:x}", rng()) }
    };
    let is_single = |rows: &[Row], at: usize| rows.iter().filter(|row| row.title == rows[at].title).count() == 1;
    let (at, other) = (rng.random_range(0..rows.len()), rng.random_range(0..rows.len()));
    match rng.random_range(0..7) {
        0 => (0..=other % 3).for_each(|_| rows.insert(at, new_row(&mut || rng.random()))),
        1 if rows.len() > 6 && is_single(rows, at) => drop(rows.remove(at)),
        2 if rows.iter().all(|row| rows.iter().filter(|it| it.title == row.title).count() == 1) => rows.swap(at, other),
        3 if is_single(rows, at) => {
            rows[at].steps += " again";
            rows.insert(other, new_row(&mut || rng.random()));
        }
        4 if is_single(rows, at) => rows[at].title += " too",
        5 => {
            let twin = Row { identity: new_row(&mut || 0).identity, ..rows[at].clone() };
            rows.extend([new_row(&mut || rng.random()), twin]);
        }
        _ => {
            let same_title = Row { title: rows[at].title.clone(), ..new_row(&mut || rng.random()) };
            rows.insert(other, same_title);
        }
    }
}

#[test]
fn through_any_editions_a_test_keeps_its_record_and_never_gets_anothers() {
    for seed in 0..repeats("RUNORDER_SEEDS", 60) {
        let mut rng = crate::core::random::rng(seed, 0);
        let ids = [Ids::RowNumbers, Ids::Codes, Ids::None][seed as usize % 3];
        let row = |identity| Row { identity, title: format!("Test {identity}"), steps: format!("step {identity}") };
        let (mut rows, mut count) = ((1..=6).map(row).collect::<Vec<Row>>(), 6);
        let mut project = Project::default();
        let mut records: BTreeMap<usize, Id> = BTreeMap::new();
        for _ in 0..10 {
            let sheet = sheet_of(&rows, ids);
            // Another computer, or this one after its backup was restored, and one that has never seen the suite.
            let (mut elsewhere, afresh) = (project.clone(), imported(&[&sheet]));
            import_as(&mut project, &sheet, SameIds::Refuse);
            import_as(&mut elsewhere, &sheet, SameIds::Refuse);
            assert_eq!(elsewhere, project);
            for (at, row) in rows.iter().enumerate() {
                let is_twin = |other: &Row| other.title == row.title && other.steps == row.steps;
                let record_in = |project: &Project| match ids {
                    Ids::RowNumbers => record(project, &(at + 1).to_string()),
                    Ids::Codes => record(project, &format!("C{}", row.identity)),
                    Ids::None => {
                        let text = (&row.title, &format!("Do {}", row.steps));
                        let mut twins =
                            project.tests.iter().filter(|(_, it)| (&it.description, &it.steps[0].action) == text);
                        let twin = twins.nth(rows[..at].iter().filter(|other| is_twin(other)).count());
                        twin.unwrap_or_else(|| panic!("seed {seed}: row {at} is lost\n{sheet}")).0
                    }
                };
                let record = record_in(&project);
                if !records.contains_key(&row.identity) {
                    assert!(records.values().all(|known| *known != record), "seed {seed}: another's\n{sheet}");
                    assert_eq!(record_in(&afresh), record, "seed {seed}: not as on a new computer\n{sheet}");
                }
                assert_eq!(*records.entry(row.identity).or_insert(record), record, "seed {seed}: row {at}\n{sheet}");
            }
            next_edition(&mut rows, &mut count, &mut rng);
        }
    }
}

#[test]
fn opening_steps_follow_the_steps_that_were_counted() {
    let case = |steps: &str| format!("ID,Title,Steps\n1,Lend,\"{}\"\n", steps.replace(' ', "\n"));
    for (steps, opening_steps, go_on_from) in [
        ("Enter Open Scan Leave", 2, "the desk"),
        ("Login Open Scan", 2, "the desk"),
        ("Enter Open Wave", 2, "the desk"),
        ("Open Scan", 1, "the desk"),
        ("Enter Pay Open Scan", 1, ""),
    ] {
        let project =
            imported(&[&case("Enter Open Scan"), "id,opening_steps,go_on_from\n1,2,the desk\n", &case(steps)]);
        let test = project.tests.named("1").unwrap().1;
        assert_eq!((test.opening_steps, test.go_on_from.as_str()), (opening_steps, go_on_from), "{steps}");
    }
}

#[test]
fn tests_with_no_ids_stay_themselves_when_another_column_is_taught_as_the_title() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.csv");
    std::fs::write(&file, "Title,Aihe,Steps\nFirst,Lend a book,Scan\nSecond,Pay a fine,Tap\n").unwrap();
    let sources = [Source::Path(file)];
    let mut workspace = Workspace::in_memory();
    workspace.import_with(&sources, &Choices::default()).unwrap();
    let taught = Choices::of_layout(r#"{"labels": {"Aihe": "title"}}"#).unwrap();
    let report = workspace.import_with(&sources, &taught).unwrap();
    assert_eq!(report.summary, "Tests: 0 new, 2 changed, 0 unchanged, 0 gone. Data: 0.");
}
