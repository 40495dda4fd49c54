//! Columns by their content, fields, rows into cases, priorities and times.

use crate::core::model::{Millis, TestCase};
use crate::facade::import::{Choices, ImportReport, Meaning};
use crate::facade::{Source, Workspace};
use crate::testing::workspace;

fn read_with(sheet: &str, choices: &Choices) -> crate::Result<(Vec<TestCase>, ImportReport)> {
    let mut workspace = Workspace::in_memory();
    let report = workspace.import_with(&[Source::Pasted(sheet.into())], choices)?;
    Ok((workspace.project().tests.values().map(|test| TestCase::clone(test)).collect(), report))
}

fn read(sheet: &str) -> (Vec<TestCase>, ImportReport) {
    read_with(sheet, &Choices::default()).unwrap()
}

#[test]
fn columns_with_unknown_headings_are_guessed_and_that_is_said() {
    let (tests, report) = read(
        "Tunnus,Otsikko,Ehdot,Vaiheet,Tulos,Tekijä\n\
         K-1,Lainaa kirja,Virkailija on kirjautunut,\"1. Avaa tiski\n2. Skannaa\",Kirja on lainassa,QA\n\
         K-2,Palauta kirja,Virkailija on kirjautunut,\"1. Avaa tiski\n2. Palauta\",Kirja on hyllyssä,QA\n",
    );
    let test = &tests[1];
    let texts = [&test.id, &test.description, &test.preconditions, &test.steps[1].action, &test.steps[1].expected];
    assert_eq!(texts, ["K-2", "Palauta kirja", "Virkailija on kirjautunut", "Palauta", "Kirja on hyllyssä"]);
    assert!(report.has_guesses && report.notices[0].contains("\"Ehdot\" as preconditions"), "{:?}", report.notices);
    assert_eq!(report.notices[1..], ["Kept as fields of the tests: Tekijä."]);
    assert!(report.left_out.is_empty());
}

#[test]
fn fields_are_exported_and_read_back_whatever_their_headings() {
    let original =
        workspace(&["ID,Title,Steps,Owner,Devices,Priority\nA,Lend,Scan,Desk,Tablet 2,Soon\nB,Renew,Press,,,\n"]);
    let fields =
        |workspace: &Workspace| workspace.project().tests.values().map(|test| test.fields.clone()).collect::<Vec<_>>();
    assert_eq!(fields(&original)[0].len(), 3);
    let folder = tempfile::tempdir().unwrap();
    original.export(folder.path()).unwrap();
    assert_eq!(fields(&Workspace::read(&[folder.path()]).unwrap()), fields(&original));
}

#[test]
fn whole_cases_with_one_title_stay_apart() {
    for (rows, count) in [
        ("Lend,Desk,Open\nLend,Desk,Scan\n", 1),
        ("Lend,Desk,Open\nLend,Web,Scan\n", 2),
        ("Lend,Desk,1. Open\nLend,Desk,1. Scan\n", 2),
        ("Lend,Desk,\"Open\nScan\"\nLend,Desk,\"Open\nType\"\n", 2),
        ("Lend,Desk,Open\n,,Scan\nLend,Desk,Open\n,,Type\n", 2),
    ] {
        assert_eq!(read(&format!("Title,Section,Steps\n{rows}")).0.len(), count, "{rows}");
    }
}

#[test]
fn shared_steps_that_are_listed_apart_are_written_into_the_test() {
    let (tests, _) = read(
        "ID,Work Item Type,Title,Test Step,Step Action\n10,Test Case,Ride,,\n77,Shared Steps,Tyres,1,\n,,,2,Pedal\n\
         77,Shared Steps,Tyres,,\n,,,1,Press a tyre\n",
    );
    let [test] = &tests[..] else { panic!("{tests:?}") };
    assert_eq!(test.steps.iter().map(|step| &step.action).collect::<Vec<_>>(), ["Press a tyre", "Pedal"]);
    assert_eq!(test.origin.tool, "azure");
}

#[test]
fn the_direction_of_priorities_is_told_and_can_be_turned() {
    const SHEET: &str = "ID,Title,Priority\nA,Brakes,1\nB,Bell,3\n";
    let (tests, report) = read(SHEET);
    assert!(tests[0].priority < tests[1].priority && report.notices[0].contains("a higher number is more important"));
    let mut choices = Choices::default();
    choices.set_meaning("Priority", Meaning::parse("rank").unwrap());
    let (tests, report) = read_with(SHEET, &choices).unwrap();
    assert!(tests[0].priority > tests[1].priority && report.notices[0].contains("1 is the most important"));
}

#[test]
fn a_point_marks_thousands_where_commas_mark_decimals() {
    let first_time = |sheet: &str| read_with(sheet, &Choices::default()).map(|(tests, _)| tests[0].duration);
    assert_eq!(first_time("id;needs;duration\nA;;1.200\nB;;1,5\n"), Ok(Some(Millis(1_200_000))));
    assert_eq!(first_time("id,needs,duration\nA,,1.200\nB,,5\n"), Ok(Some(Millis(1_200))));
    let why = first_time("id;needs;duration\nA;;1.200\nB;;5\n").unwrap_err().to_string();
    assert!(why.contains("row 2, column duration") && why.contains("thousands"), "{why}");
}

#[test]
fn a_header_may_take_two_rows() {
    let (tests, _) = read("ID,Title,Procedure,\n,,Action,Expected result\nA,Lend,Scan,Lent\n");
    assert_eq!([&tests[0].steps[0].action, &tests[0].steps[0].expected], ["Scan", "Lent"]);
}

#[test]
fn jiras_summary_is_the_title_and_its_description_may_hold_the_parts() {
    let (tests, _) =
        read("ID,Summary,Description\nA,Lend,\"Preconditions: Online\nSteps:\n1. Scan\nExpected: Lent\"\n");
    let test = &tests[0];
    let texts = [&test.description, &test.preconditions, &test.steps[0].action, &test.steps[0].expected];
    assert_eq!(texts, ["Lend", "Online", "Scan", "Lent"]);
}
