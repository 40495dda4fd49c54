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

fn steps_of(test: &TestCase) -> Vec<[&str; 2]> {
    test.steps.iter().map(|step| [step.action.as_str(), step.expected.as_str()]).collect()
}

#[test]
fn the_id_and_the_title_of_a_scenario_are_not_those_of_its_cases() {
    let (tests, _) = read(
        "Group,Theme,Ref code,Aim,Steps\nG-1,At the desk,K-1,Lend a book,\"1. Open\n2. Scan\"\n\
         G-1,At the desk,K-2,Renew a book,\"1. Open\n2. Press\"\nG-1,At the desk,K-3,Pay a fine,\"1. Open\n2. Pay\"\n\
         G-2,On the web,K-4,Find a book,\"1. Open\n2. Type\"\n",
    );
    assert_eq!((tests.len(), tests[1].id.as_str(), tests[1].description.as_str()), (4, "K-2", "Renew a book"));
}

#[test]
fn a_word_for_an_id_beside_one_for_a_test_heads_the_ids() {
    let (tests, report) = read("Testgeval nr,Title,Steps\nfirst,Lend,Scan\n");
    assert!(tests[0].id == "first" && !report.has_guesses);
}

#[test]
fn ids_that_open_the_titles_are_the_ids() {
    let (tests, _) = read("Test case,Steps\nTC_01 Lend,Scan\nTC_02 - Renew,Press\n");
    assert_eq!([&tests[1].id, &tests[1].description], ["TC_02", "Renew"]);
    let (tests, _) = read("Test case,Steps\nHTTP404 is shown,Scan\nRenew,Press\n");
    assert_eq!(tests[0].description, "HTTP404 is shown");
}

#[test]
fn a_row_with_a_steps_number_is_one_step_however_many_lines_it_has() {
    let (tests, _) = read("ID,Title,Step no,Action,Expected\nA,Lend,1,\"Scan\nUse the wand\",Lent\n");
    assert_eq!(steps_of(&tests[0]), [["Scan\nUse the wand", "Lent"]]);
}

#[test]
fn allures_marks_part_steps_from_their_results() {
    let (tests, _) = read(
        "allure_id;name;scenario\n7;Lend;\"[step 1] Open\n\t[expected.step 1.1] It opens\n[step 2] Scan\n\
         \t[step 2.1] Aim\n\t[attachment 2.2] wand.png\n[shared 3] Leave\"\n8;Renew;\"Open\n\tThe left tab\nPress\"\n",
    );
    assert_eq!(steps_of(&tests[0]), [["Open", "It opens"], ["Scan\nAim\n(attachment wand.png)", ""], ["Leave", ""]]);
    assert_eq!(steps_of(&tests[1]), [["Open\nThe left tab", ""], ["Press", ""]]);
}

#[test]
fn where_test_case_heads_numbers_the_description_is_the_title() {
    let (tests, _) = read("Test case,Page,Test description\n1,Desk,Lend\n2,Desk,Renew\n");
    assert_eq!([&tests[1].id, &tests[1].description], ["2", "Renew"]);
}

#[test]
fn a_sheet_with_no_header_is_guessed_or_taught_by_position() {
    let (tests, report) = read("K-1,Lend a book,\"1. Open\n2. Scan\"\nK-2,Renew a loan,\"1. Open\n2. Press\"\n");
    assert!(tests.len() == 2 && tests[0].steps.len() == 2 && report.has_guesses);
    let mut choices = Choices::default();
    choices.set_meaning("Column 2", Meaning::parse("title").unwrap());
    assert_eq!(read_with("1,Lend\n2,Renew\n", &choices).unwrap().0[0].description, "Lend");
}
