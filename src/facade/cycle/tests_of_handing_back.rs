//! Tests of what goes back to the team and to other tools, and of the files that it must not replace.

use std::fs;
use std::path::Path;

use super::report::CycleReport;
use super::*;
use crate::core::model::Problem;
use crate::facade::{Cancel, ProjectView, Workspace};
use crate::testing::{record, request, workspace};

fn report_of(project: &ProjectView) -> CycleReport {
    project.cycle_report(&ReportRequest { cycle: "W1".into(), ..ReportRequest::default() }).unwrap()
}

fn recorded(tests: &str, results: &[&str]) -> Workspace {
    let mut workspace = workspace(&[tests]);
    for table in results {
        record(&mut workspace, "W1", table);
    }
    workspace
}

fn handed_back(project: &ProjectView, destination: Destination, prefix: &str, name: &str) -> crate::Result<String> {
    let folder = tempfile::tempdir().unwrap();
    report_of(project).hand_back(destination, prefix, &folder.path().join(name))?;
    Ok(fs::read_to_string(folder.path().join(name)).unwrap().replace('\u{feff}', ""))
}

#[track_caller]
fn check_sheet(tests: &str, results: &[&str], expected: &str) {
    assert_eq!(handed_back(&recorded(tests, results).view(), Destination::Sheet, "", "out.csv").unwrap(), expected);
}

#[test]
fn the_teams_sheet_has_its_own_columns_and_no_old_pass() {
    let failed = ["id,verdict\nC1,Fail\n"];
    check_sheet(
        "id,suite,description\nC1,Desk,Lend\n",
        &failed,
        "id,suite,description,Verdict,Defects,Note\nC1,Desk,Lend,Fail,,\n",
    );
    check_sheet(
        "id,needs,duration (min)\nC1,1 Book,1.5\n",
        &failed,
        "id,needs,duration (min),Verdict,Defects,Note\nC1,1 Book,1.5,Fail,,\n",
    );
    check_sheet(
        "ID,Title,Steps,Result,Status,Bug,Note\nC1,Lend,Scan,Passed,Pass,,\nC2,Renew,Press,Pending,Draft,,\nC3,Pay,Pay,KO,,B-1,\n",
        &failed,
        "ID,Title,Steps,Result,Status,Bug,Note\nC1,Lend,Scan,KO,,,\nC2,Renew,Press,,Draft,,\nC3,Pay,Pay,,,,\n",
    );
    check_sheet(
        "ID,Title,Steps,Chrome,Firefox,Bug,Note\nC1,Lend,Scan,Pass,Pass,,\n",
        &["id,browser,verdict\nC1,Firefox,Fail\n"],
        "ID,Title,Steps,Chrome,Firefox,Bug,Note\nC1,Lend,Scan,,Fail,,Firefox: Fail\n",
    );
    check_sheet("id,needs,Result\nC1,1 Book,Pass\n", &failed, "id,needs,Result,Defects,Note\nC1,1 Book,Fail,,\n");
    check_sheet(
        "ID,Title,Steps,Chrome,Bug,Note\nC1,Lend,Scan,Pass,,\n",
        &failed,
        "ID,Title,Steps,Chrome,Bug,Note,Verdict\nC1,Lend,Scan,,,,Fail\n",
    );
    check_sheet(
        "ID,Title,Steps,Browser,Result,Bug,Note\nC1,Lend,Scan,Chrome,Pass,,\nC1,Lend,Scan,Firefox,Pass,,\n",
        &["id,browser,verdict\nC1,Firefox,Fail\n"],
        "ID,Title,Steps,Browser,Result,Bug,Note\nC1,Lend,Scan,Chrome,,,\nC1,Lend,Scan,Firefox,Fail,,Firefox: Fail\n",
    );
    check_sheet(
        "ID,Title,Steps\nC1,Lend,Scan\n",
        &["id,verdict,bug\nC1,Fail,B-1\n", "id,verdict\nC1,Pass\n"],
        "ID,Title,Steps,Verdict,Defects,Note\nC1,Lend,Scan,Pass,,\"Earlier: Fail, B-1\"\n",
    );
}

#[test]
fn a_result_goes_only_under_a_key_that_is_the_tools() {
    let file = |tests: &str, results: &str, destination, prefix| {
        handed_back(&recorded(tests, &[results]).view(), destination, prefix, "out.json")
    };
    let (numbered, failed) = ("No.,Title,Steps\n1,Lend,Scan\n", "id,verdict\n1,Fail\n");
    for destination in [Destination::TestRail, Destination::TestLink, Destination::Xray, Destination::Zephyr] {
        assert!(file(numbered, failed, destination, "").unwrap_err().to_string().contains("prefix"));
    }
    assert!(file(numbered, failed, Destination::TestRail, "C").unwrap().contains("value=\"C1\""));
    assert!(file(numbered, failed, Destination::Zephyr, "LIB").unwrap().contains("(LIB-T1)"));
    let with_column = "No.,Title,Steps,TestRail ID\n1,Lend,Scan,412\n";
    assert!(file(with_column, failed, Destination::TestRail, "").unwrap().contains("value=\"C412\""));
    assert!(file("ID,Title,Steps\nTC-01,Lend,Scan\n", "id,verdict\nTC-01,Fail\n", Destination::Xray, "").is_err());
    let series = "ID,Title,Steps\nTC-09,Lend,Scan\nTC-10,Renew,Press\n";
    assert!(file(series, "id,verdict\nTC-10,Fail\n", Destination::Xray, "").is_err());
    let with_two_ids = "ID,Title,Steps,Issue key\nTC-1,Lend,Scan,LIB-3\n";
    assert!(file(with_two_ids, "id,verdict\nTC-1,Fail\n", Destination::Xray, "").unwrap().contains("\"LIB-3\""));

    let tests = "ID,Title,Steps,Test key\nTC-1,Lend,Scan,LIB-12\nTC-2,Renew,Press,\nTC-3,Lend again,Scan,LIB-12\n";
    let results = "id,verdict,bug\nTC-1,Fail,see the chat; https://jira.example/browse/LIB-7\nTC-2,Pass,\nTC-3,Pass,\n";
    let xray: serde_json::Value = serde_json::from_str(&file(tests, results, Destination::Xray, "").unwrap()).unwrap();
    let expected = serde_json::json!([
        {"testKey": "LIB-12", "status": "FAILED", "comment": "Defects: see the chat", "defects": ["LIB-7"]}
    ]);
    assert_eq!(xray["tests"], expected);
}

#[test]
fn every_file_says_that_results_may_be_missing_and_records_back() {
    let tests = "ID,Title,Steps,TestLink key,Test key,Zephyr key\nC1,Lend,Scan,BK-1,LIB-1,LIB-T1\n";
    let mut project = recorded(tests, &["id,verdict\nC1,Fail\n"]).project().clone();
    project.problems.push(Problem::new("The file \"a--b\" cannot be read", 0));
    let project = ProjectView::for_tests(&project);
    for destination in Destination::ALL {
        for name in if destination == Destination::Sheet { &["out.csv"][..] } else { &["out.xml", "out.json"] } {
            let text = handed_back(&project, destination, "", name).unwrap();
            assert!(text.contains("cannot be read, so results may be missing"), "{text}");
            assert!(report_of(&recorded(tests, &[&text]).view()).text().contains("1 fail"), "{text}");
        }
    }
}

#[test]
fn no_output_replaces_a_file_that_was_read_even_after_the_folder_is_moved() {
    let folder = tempfile::tempdir().unwrap();
    let [before, after] = ["before", "after"].map(|name| folder.path().join(name));
    fs::create_dir(&before).unwrap();
    let files = [
        ("tests.csv", "id,needs\nC1,1 Book\n"),
        ("data.csv", "name,add\nBook,5\n"),
        ("week.csv", "id,verdict\nC1,Fail\n"),
    ];
    for (name, text) in files {
        fs::write(before.join(name), text).unwrap();
    }
    let mut workspace = Workspace::create(before.join("team.runorder")).unwrap();
    workspace.import(&[before.join("tests.csv"), before.join("data.csv")]).unwrap();
    workspace.record(&RecordRequest::new(&before.join("week.csv"), "W1")).unwrap();
    drop(workspace);
    fs::rename(&before, &after).unwrap();

    let project_file = after.join("team.runorder");
    let workspace = Workspace::read(&[&project_file]).unwrap();
    let (report, plan) = (report_of(&workspace.view()), workspace.plan(&request(), &Cancel::default()).unwrap());
    type Write<'a> = &'a dyn Fn(&Path) -> crate::Result<()>;
    let outputs: [Write; 5] = [
        &|path| report.save(path, &project_file),
        &|path| report.hand_back(Destination::Sheet, "", path).map(drop),
        &|path| plan.save_guide(path),
        &|path| plan.titled_guide("Plan")?.hand_back(path),
        &|path| workspace.export(path.parent().unwrap()),
    ];
    fs::copy(after.join("week.csv"), after.join("renamed.csv")).unwrap();
    assert!(report.save(&after.join("renamed.csv"), &project_file).is_err());
    let verdicts = fs::read_dir(after.join("team.runorder.team/verdicts")).unwrap().next().unwrap().unwrap().path();
    assert!(report.hand_back(Destination::TestRail, "", &verdicts).unwrap_err().to_string().contains("team folder"));
    for (name, text) in files {
        for write in outputs {
            assert!(write(&after.join(name)).unwrap_err().to_string().contains("not written over"));
            assert_eq!(fs::read_to_string(after.join(name)).unwrap(), text);
        }
    }
    for _ in 0..2 {
        workspace.export(after.join("export")).unwrap();
        report.save(&after.join("report.csv"), &project_file).unwrap();
    }
}

#[test]
fn an_edited_output_and_an_edited_copy_of_a_source_are_backed_up_before_they_are_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let suite = "ID,Title,Steps\nC1,Lend,Scan\n";
    let (earlier, later) =
        (recorded(suite, &["id,verdict\nC1,Fail\n"]), recorded("id\nC2\n", &["id,verdict\nC2,Pass\n"]));
    let write = |workspace: &Workspace, name: &str| match name {
        "sheets/data.csv" => workspace.export(path("sheets")),
        "suite.xlsx" => workspace.export(path(name)),
        _ => report_of(&workspace.view()).save(&path(name), folder.path()),
    };
    for name in ["sheets/data.csv", "suite.xlsx", "report.csv", "report.html", "report.xml"] {
        write(&later, name).unwrap();
        write(&earlier, name).unwrap();
        let backup = |number: usize| fs::read(path(&format!("{name}.{number}.bak"))).ok();
        assert_eq!(backup(1), None, "{name}");
        for number in 1..=2 {
            let edited = [fs::read(path(name)).unwrap(), b"Mine".to_vec()].concat();
            fs::write(path(name), &edited).unwrap();
            write(&later, name).unwrap();
            assert_eq!(backup(number), Some(edited), "{name}");
        }
    }
    fs::write(path("copy.csv"), format!("{suite}C2,Mine,Type\n")).unwrap();
    write(&earlier, "copy.csv").unwrap();
    assert!(fs::read_to_string(path("copy.csv.1.bak")).unwrap().contains("Mine"));
}

#[test]
fn a_failure_is_not_made_old_news_by_a_date_that_may_have_its_month_first() {
    let counts = |pass: &str, fail: &str| {
        let results = [format!("id,verdict,date\nC1,Pass,{pass}\n"), format!("id,verdict,date\nC1,Fail,{fail}\n")];
        let workspace = recorded("ID,Title,Steps\nC1,Lend,Scan\n", &[&results[0], &results[1]]);
        if report_of(&workspace.view()).text().contains("1 fail") { "fail" } else { "pass" }
    };
    assert_eq!([counts("03/05/2024", "04/02/2024"), counts("2024-04-10", "05/03/2024")], ["fail", "fail"]);
    assert_eq!([counts("3/5/2024", "3/13/2024"), counts("25/03/2024", "05/03/2024")], ["fail", "pass"]);
}

#[test]
fn an_order_of_day_and_month_from_an_earlier_file_is_named_and_decides_which_verdict_counts() {
    let folder = tempfile::tempdir().unwrap();
    let counts = |rows: &[&str]| {
        let mut workspace = workspace(&["id\nC1\n"]);
        let mut doubts = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let file = folder.path().join(format!("{index}.csv"));
            fs::write(&file, format!("id,verdict,date,tester\nC1,{row}\n")).unwrap();
            doubts = workspace.record(&RecordRequest::new(&file, "W1")).unwrap().doubts;
        }
        let remark = format!("first, as in {}.csv", rows.len() - 2);
        assert!(doubts.len() == 1 && doubts[0].contains(&remark), "{doubts:?}");
        if report_of(&workspace.view()).text().contains("1 fail") { "fail" } else { "pass" }
    };
    assert_eq!(counts(&["fail,28/03/2024,Ana", "fail,20/04/2024,Ana", "pass,02/04/2024,Ana"]), "fail");
    assert_eq!(counts(&["fail,28/03/2024,Ana", "pass,02/04/2024,Bob"]), "pass");
    assert_eq!(counts(&["fail,03/28/2024,Ana", "pass,04/02/2024,Bob"]), "pass");
}

#[test]
fn an_old_pass_is_not_made_new_by_a_date_with_its_month_first() {
    let (pass, saved_again) = ("id,verdict,date\nC1,Pass,2024-03-05\n", "id,verdict,date\nC1,Pass,3/5/2024\n");
    let failed_on = |date: &str| format!("id,verdict,date\nC1,Fail,{date}\n");
    let (by_one, by_two) = ("id,verdict,date,tester\nC1,Fail,2024-04-02,One\n", "id,verdict,date\nC1,Pass,3/5/2024\n");
    for results in
        [&[by_one, by_two][..], &[pass, &failed_on("2024-03-06"), saved_again], &[&failed_on("3/25/2024"), saved_again]]
    {
        assert!(report_of(&recorded("ID,Title,Steps\nC1,Lend,Scan\n", results).view()).text().contains("1 fail"));
    }
}

#[test]
fn every_form_of_the_report_is_recorded_on_the_right_tests_after_they_are_renumbered() {
    let folder = tempfile::tempdir().unwrap();
    let report =
        report_of(&recorded("No.,Title,Steps\n1,Lend,Scan\n2,Pay,Pay\n", &["id,verdict\n1,Fail\n2,Pass\n"]).view());
    for ending in crate::core::exchange::write::report::ENDINGS {
        let path = folder.path().join("report").with_extension(ending);
        report.save(&path, folder.path()).unwrap();
        let mut later = workspace(&["No.,Title,Steps\n1,Pay,Pay\n2,Lend,Scan\n"]);
        later.record(&RecordRequest::new(&path, "W1")).unwrap();
        let text = report_of(&later.view()).text();
        assert!(text.contains("Fail  2  Lend") && text.contains("1 pass"), "{ending}: {text}");
    }
}

#[test]
fn an_order_has_no_old_verdicts_and_a_filled_guide_is_not_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = workspace(&["ID,Title,Steps,Pass/Fail,Comments\nC1,Lend,Scan,Pass,Slow\n"]);
    let plan = workspace.plan(&request(), &Cancel::default()).unwrap();
    let [order, guide] = ["order.csv", "guide.csv"].map(|name| folder.path().join(name));
    plan.titled_guide("Plan").unwrap().hand_back(&order).unwrap();
    assert!(fs::read_to_string(order).unwrap().contains("C1,Lend,Scan,,Slow,1"));

    plan.save_guide(&guide).unwrap();
    plan.save_guide(&guide).unwrap();
    let filled = fs::read_to_string(&guide).unwrap().trim_end().to_owned() + "It hangs";
    fs::write(&guide, &filled).unwrap();
    assert!(plan.save_guide(&guide).unwrap_err().to_string().contains("filled it in"));
    assert_eq!(fs::read_to_string(guide).unwrap(), filled);
}

#[test]
fn a_failure_that_ends_with_no_named_testers_pass_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("later.csv");
    for verdict in ["Pass", "N/A"] {
        let mut workspace = recorded("ID,Title,Steps\nC1,Lend,Scan\n", &["id,verdict\nC1,Fail\n"]);
        fs::write(&file, format!("id,verdict\nC1,{verdict}\n")).unwrap();
        let doubts = workspace.record(&RecordRequest::new(&file, "W1")).unwrap().doubts;
        assert!(doubts[0].ends_with("no named tester passed them: C1"), "{doubts:?}");
    }
}

#[test]
fn titles_behind_the_verdicts_tell_that_the_rows_were_renumbered() {
    let tests = "ID,Title,Steps\n1,Register,Fill\n2,Sign in,Type\n3,Pay by card,Press\n";
    let workspace = recorded(tests, &["id,verdict,title\n1,Pass,Sign in\n2,Fail,Pay by card\n"]);
    let sheet = handed_back(&workspace.view(), Destination::Sheet, "", "out.csv").unwrap().to_lowercase();
    assert!(sheet.contains("2,sign in,type,pass") && sheet.contains("3,pay by card,press,fail"), "{sheet}");
}
