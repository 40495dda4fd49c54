use std::fs;

use rust_xlsxwriter::{ExcelDateTime, Format, Note, Workbook};

use super::*;
use crate::core::model::{Verdict, moment_text};
use crate::testing::project;

const SUITE: &str =
    "ID,Title,Steps\nC1,Lend a book,\"1. Scan\n2. Confirm\"\nC2,Renew a loan,Renew\nC3,Pay a fine,Pay\n";

fn read_bytes(project: &Project, name: &str, bytes: &[u8]) -> Result<ResultFile> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    read(&folder.path().join(name), project, None, &Defaults::default())
}

/// "C1 Firefox Fail 2024-03-05 10:00", for each attempt.
fn told(project: &Project, file: &ResultFile) -> String {
    let told = file.attempts.iter().map(|attempt| {
        let (status, date) = (attempt.status.map_or("empty", Status::word), attempt.date.map(moment_text));
        let date = date.as_deref().unwrap_or_default().trim_end_matches(" 00:00");
        let mut words = vec![&project.tests.get(attempt.test).unwrap().id, attempt.environment.as_str(), status, date];
        words.retain(|word| !word.is_empty());
        words.join(" ")
    });
    told.collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn check(suite: &str, results: &str, expected: &str) -> ResultFile {
    let project = project(&[suite]);
    let file = read_bytes(&project, "results.csv", results.as_bytes()).unwrap_or_else(|why| panic!("{why}\n{results}"));
    assert_eq!(told(&project, &file), expected, "{results}");
    file
}

#[track_caller]
fn check_refused(suite: &str, results: &str, cause: &str) {
    let why = read_bytes(&project(&[suite]), "results.csv", results.as_bytes()).unwrap_err().to_string();
    assert!(why.contains(cause), "{why}");
}

#[test]
fn rows_of_steps_or_data_are_one_attempt_with_the_worst_verdict_and_all_evidence() {
    let steps =
        "id,step,verdict,date,bug,note\nC1,1,Fail,2024-03-05 10:01,B-1,no beep\nC1,2,Pass,2024-03-05 10:02,N/A,slow\n";
    let outcome = check(SUITE, steps, "C1 Fail 2024-03-05 10:02").attempts.remove(0).outcome;
    assert_eq!((outcome.defects, outcome.note), (vec!["B-1".to_owned()], "no beep\nslow".to_owned()));
    assert_eq!(outcome.step_verdicts, [Some(Verdict::Fail), Some(Verdict::Pass)]);
    check(SUITE, "ID,Title,Step,Result\nC1,Lend a book,Scan,Pass\n,,Confirm,Fail\nC2,,Renew,\n", "C1 Fail, C2 empty");
    check(SUITE, "id,Card,verdict,date\nC1,Visa,Fail,2024-03-04\nC1,Amex,Pass,2024-03-05\n", "C1 Fail 2024-03-05");
    check(SUITE, "id,verdict,tester\nC1,Fail,Day shift\nC1,Pass,Night shift\n", "C1 Fail");
    check(SUITE, "id,verdict,date\nC1,Fail,\nC1,Pass,2024-03-05\n", "C1 Fail 2024-03-05");
}

#[test]
fn rows_that_differ_only_in_when_they_were_run_are_several_attempts() {
    let rows = "No.,Test ID,Build,Result,Date\n1,C1,8,Pass,2024-03-05\n2,C1,7,Fail,2024-03-04\n";
    check(SUITE, rows, "C1 Fail 2024-03-04, C1 Pass 2024-03-05");
}

#[test]
fn a_browser_may_be_named_by_a_cell_or_by_a_heading_of_one_or_two_rows() {
    for results in [
        "ID,Browser,Result\nC1,Firefox,Fail\nC1,Chrome,Pass\n",
        "ID,Browser,Result\nC1,Firefox,Fail\n,Chrome,Pass\n",
        "ID,Firefox,Chrome\nC1,Fail,Pass\n",
        "ID,Result (Firefox),Chrome status,Overall\nC1,Fail,Pass,Fail\n",
        "ID,Result,\n,Firefox,Chrome\nC1,Fail,Pass\n",
        "ID,Firefox,,Chrome,\n,Result,Comment,Result,Comment\nC1,Fail,,Pass,\n",
        ",Firefox,Chrome\nID,Result,Result\nC1,Fail,Pass\n",
        "Firefox\nID,Result\nC1,Fail\nChrome\nID,Result\nC1,Pass\n",
    ] {
        check(SUITE, results, "C1 Firefox Fail, C1 Chrome Pass");
    }
    let file = check(SUITE, "ID,iPad,Note,Kiosk,Note\nC1,Fail,cut off,Pass,fine\n", "C1 iPad Fail, C1 Kiosk Pass");
    assert_eq!([&file.attempts[0].outcome.note, &file.attempts[1].outcome.note], ["cut off", "fine"]);
    check(SUITE, "ID,Chrome,Result\nC1,Pass,Fail\n", "C1 Chrome Pass, C1 Fail");
    check_refused(SUITE, "ID,Chrome,Firefox\nC1,Pass,crashed\n", "row 2: \"crashed\" is no verdict");
}

#[test]
fn only_the_columns_of_verdicts_are_taken_for_them_and_the_others_are_named() {
    let file = check(SUITE, "ID,Status,Result,Mood\nC1,Approved,Fail,low\nC2,Draft,Pass,\n", "C1 Fail, C2 Pass");
    assert!(file.left_out[0].ends_with("the columns \"Status\", \"Mood\""), "{:?}", file.left_out);
    check(SUITE, "ID,Expected result,Status\nC1,Pass,Fail\n", "C1 Fail");
    check(SUITE, "ID,Result,Status\nC1,A beep sounds,Blocked\n", "C1 Blocked");
    check(SUITE, "ID,Result,Status\nC1,OK,Failed\n", "C1 Fail");
    check_refused(SUITE, "ID,Result,Status\nC1,OK,Failed\nC2,OK,Draft\n", "\"Draft\" is no verdict");
    check(SUITE, "ID,Result,Retest result\nC1,Pass,Fail\nC2,Pass,\n", "C1 Fail, C2 Pass");
    check(SUITE, "ID,Result,Last week\nC1,Pass,Fail\n", "C1 Pass");
    check(SUITE, "ID,Estado,Resultado\nC1,Aprobado,\n", "C1 empty");
    check(SUITE, "ID,Previous result,Result\nC1,Pass,\nC2,Fail,Pass\n", "C1 empty, C2 Pass");
    check(
        SUITE,
        "ID,Title,Case ID,Status\nT101,Lend a book,C1,Failed\nT102,Renew a loan,C2,Retest\n",
        "C1 Fail, C2 Not run",
    );
    check(SUITE, "position,test,description,verdict\n1,C2,Renew a loan,Pass\n", "C2 Pass");
    let file = check(SUITE, "id,verdict,note\nC1,,no card reader\nC9,,\n", "C1 empty");
    assert!(file.left_out[0].ends_with("project: C9") && file.left_out[1].ends_with("no verdict: C1"));
}

#[test]
fn verdicts_are_read_in_the_teams_language_and_never_guessed() {
    for results in [
        "ID;Ergebnis\nC1;i.O.\nC2;Nicht bestanden\nC3;entfällt\n",
        "ID,Résultat\nC1,OK\nC2,KO\nC3,NA\n",
        "用例编号,执行结果\nC1,通过\nC2,不通过\nC3,跳过\n",
        "Номер,Статус\nC1,Пройден\nC2,Не пройден\nC3,Пропущен\n",
        "ID,Status (Pass/Fail)\nC1,✔️\nC2,Failed (no beep)\nC3,n/a\n",
    ] {
        check(SUITE, results, "C1 Pass, C2 Fail, C3 Skip");
    }
    for cell in ["x", "OK?", "Pass (but it crashed)", "Pass/Fail"] {
        check_refused(SUITE, &format!("id,verdict\nC1,Pass\nC2,{cell}\n"), "row 3");
    }
}

#[test]
fn dates_are_read_in_the_order_that_the_file_proves_and_a_doubt_hides_no_failure() {
    for date in
        ["2024-03-05T14:30", "05.03.2024 14:30", "5 Mar 2024 2:30 PM", "March 5, 2024 14:30", "2024年3月5日 14:30"]
    {
        let file = check(SUITE, &format!("id,verdict,date\nC1,Pass,\"{date}\"\n"), "C1 Pass 2024-03-05 14:30");
        assert!(file.doubts.is_empty());
    }
    let two = |first: &str, second: &str| format!("id,verdict,date\nC1,Fail,{first}\nC1,Pass,{second}\n");
    check(SUITE, &two("05/03/2024", "25/03/2024"), "C1 Fail 2024-03-05, C1 Pass 2024-03-25");
    check(SUITE, &two("3/5/24", "3/25/24"), "C1 Fail 2024-03-05, C1 Pass 2024-03-25");
    let file = check(SUITE, &two("05/03/2024", "06/03/2024"), "C1 Fail 2024-03-05, C1 Pass 2024-03-06");
    assert!(file.doubts[0].contains("day first"));
    check(SUITE, &two("05/03/2024", "02/04/2024"), "C1 Fail 2024-04-02");
    assert!(check(SUITE, &two("2024-03-05", "soon"), "C1 Fail 2024-03-05").left_out[0].ends_with("\"soon\" in row 3"));
}

#[test]
fn the_suites_own_sheet_is_read_as_the_importer_read_it() {
    for sheet in [
        "Module,ID,Title,Steps,Result\nDesk,1,Lend,Scan,Fail\nDesk,2,Renew,Press,Pass\nFines,1,Pay,Pay,Blocked\n",
        "Title,Steps,Result\nDesk\nOpen,Scan,Fail\nRenew,Press,Pass\nFines\nOpen,Scan,Blocked\n",
        "Title,Steps,Result\nOpen,Scan,Fail\nRenew,Press,Pass\nOpen,Scan,Blocked\n",
        "Week 9\nID,Title,Steps,Result\nA,Lend,Scan,Fail\nID,Title,Steps,Result\nB,Renew,Press,Pass\n,Pay,Pay,Blocked\n\n,,Pass,1\n",
    ] {
        let project = project(&[sheet]);
        let file = read_bytes(&project, "results.csv", sheet.as_bytes()).unwrap_or_else(|why| panic!("{why}\n{sheet}"));
        let read: Vec<_> = file.attempts.iter().map(|attempt| (attempt.test, attempt.status.unwrap())).collect();
        let tests = project.tests.iter().map(|(record, _)| record);
        assert_eq!(read, tests.zip([Status::Fail, Status::Pass, Status::Blocked]).collect::<Vec<_>>(), "{sheet}");
    }
}

#[test]
fn a_verdict_never_goes_to_another_test() {
    let numbered = "No.,Title,Steps\n1,Sign in,Type\n2,Search,Type\n3,Refund,Ask\n";
    check(numbered, "No.,Title,Result\n1,Search,Fail\n2,Refund,Pass\n", "2 Fail, 3 Pass");
    check(numbered, "ID,Case ID,Status\n1,2,Failed\n2,3,Passed\n", "2 Fail, 3 Pass");
    check_refused(numbered, "No.,Title,Result\n2,Change the address,Pass\n3,Search,Fail\n", "no test 2 \"Change");
    check_refused(SUITE, "ID,Title,Result\nC1,Print a poster,Pass\n", "other tests with the same ids");
    check_refused(SUITE, "ID,Title,Result\nC9,Lend a book,Pass\n", "no test C9");
    check_refused(SUITE, "id,verdict\nC1,Pass\n,Fail\n", "row 3: it has a verdict and no id");
    check_refused("Title,Steps\nOpen,Scan\nPay,Pay\nOpen,Type\n", "Title,Result\nOpen,Pass\n", "any of T1, T3");
    check(SUITE, "ID,Title,Result\nC1,Lend two books,Fail\n", "C1 Fail");
}

#[test]
fn a_workbook_has_a_sheet_a_browser_merged_cells_true_dates_and_sheets_that_do_not_count() {
    let mut workbook = Workbook::new();
    let day = Format::new().set_num_format("m/d/yy");
    for (name, verdicts) in [("Firefox", ["Pass", "Fail"]), ("Results Chrome", ["Pass"; 2]), ("Old", ["Blocked"; 2])] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap().set_hidden(name == "Old");
        sheet.write_row(0, 0, ["ID", "Result", "Date"]).unwrap();
        sheet.merge_range(1, 0, 2, 0, "C1", &Format::new()).unwrap().write_column(1, 1, verdicts).unwrap();
        sheet.write_with_format(1, 2, ExcelDateTime::from_ymd(2024, 3, 5).unwrap(), &day).unwrap();
    }
    let sheet = workbook.add_worksheet().set_name("Earlier attempts").unwrap();
    sheet.write_row_matrix(0, 0, [["id", "verdict"], ["C2", "Fail"]]).unwrap();
    sheet.insert_note(1, 1, &Note::new("Ask the desk")).unwrap();
    let project = project(&[SUITE]);
    let file = read_bytes(&project, "week.xlsx", &workbook.save_to_buffer().unwrap()).unwrap();
    assert_eq!(told(&project, &file), "C1 Firefox Fail 2024-03-05, C1 Chrome Pass 2024-03-05");
    let left_out = file.left_out.join("\n");
    assert!(["cells B2", "sheet Old", "sheet Earlier attempts"].iter().all(|it| left_out.contains(it)), "{left_out}");
}

#[test]
fn documents_junit_and_json_are_read_too() {
    let project = project(&[SUITE]);
    for (name, text) in [
        (
            "a.md",
            "| ID | Title | Steps | Result |\n|-|-|-|-|\n| C1 | Lend a book | Scan | Fail |\n| C2 | Renew a loan | Renew | Blocked |\n",
        ),
        (
            "a.csv",
            "Test case ID,C1\nTitle,Lend a book\nSteps,Scan\nExpected result,Beep\nStatus,Fail\n\n\
            Test case ID,C2\nTitle,Renew a loan\nSteps,Renew\nExpected result,Done\nStatus,Blocked\n",
        ),
        (
            "a.xml",
            "<testsuites><testcase classname='' name='C1 Lend a book'><failure/></testcase>\
            <testcase name='C2: renewing'><skipped message='Blocked'/></testcase></testsuites>",
        ),
        (
            "a.json",
            r#"{"tests": [{"id": "C1", "verdict": "fail"}, {"testKey": "C2", "status": "TODO", "comment": "Blocked"}]}"#,
        ),
    ] {
        let file = read_bytes(&project, name, text.as_bytes()).unwrap_or_else(|why| panic!("{why}"));
        assert_eq!(told(&project, &file), "C1 Fail, C2 Blocked", "{name}");
    }
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(100))]
    #[test]
    fn no_file_makes_the_reader_panic(text in crate::testing::mutated_text(&[
        "ID,Title,Firefox,,Date\n,,Result,Note,\nC1,Lend a book,Fail (B-1),x,5/3/24 2:30 PM\n,,Pass\nID,Result\nC2,通过\n",
        "<testsuites><testcase name='C1 Lend'><failure message='B-1'/></testcase></testsuites>",
    ])) {
        _ = read_bytes(&project(&[SUITE]), "results.csv", text.as_bytes());
    }
}
