//! Tests of the files that a cycle takes and gives.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::report::CycleReport;
use super::*;
use crate::core::exchange::read::grids_of;
use crate::core::model::attempt::Attempt;
use crate::core::model::{StepResult, Verdict};
use crate::facade::{Cancel, Edit, Workspace};
use crate::testing::{request, workspace};

const TESTRAIL: &str =
    "ID,Title,Section,Steps\nC1,Pay <b>,Shop,Pay\nC2,Search,Shop,Type\nC3,Refund,Shop,Ask\nC4,Help,Shop,Read\n";
const VERDICTS: &str = "position,id,environment,verdict,defects,note\n1,C1,Firefox,Failed,BUG-1,<script>\n2,C1,Chrome,PASS,,\n\
    3,C2,Firefox,blocked,,\n4,C3,Firefox,Skipped,,\n5,C4,Firefox,,,\n";

struct Team {
    workspace: Workspace,
    folder: TempDir,
}

impl Team {
    fn of(tests: &str, verdicts: &str) -> Self {
        let mut team = Self { workspace: workspace(&[tests]), folder: tempfile::tempdir().unwrap() };
        team.record("Week 1", verdicts).unwrap();
        team
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn record(&mut self, cycle: &str, verdicts: &str) -> crate::Result<usize> {
        let path = self.path("verdicts.csv");
        fs::write(&path, verdicts).unwrap();
        Ok(self.workspace.record(&RecordRequest::new(&path, cycle))?.new)
    }

    fn report(&self, cycle: &str) -> CycleReport {
        self.workspace.view().cycle_report(&ReportRequest { cycle: cycle.into(), ..ReportRequest::default() }).unwrap()
    }

    fn rows_of(&self, name: &str) -> Vec<String> {
        grids_of(&self.path(name)).unwrap()[0].rows.iter().map(|row| row.cells.join("|")).collect()
    }

    fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { workspace: Workspace::create(folder.path().join("team.runorder")).unwrap(), folder }
    }

    fn import(&mut self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
        self.workspace.import(&[self.path(name)]).unwrap();
    }

    /// They are numbered by position.
    fn import_titles(&mut self, titles: &[&str]) {
        let rows: String = (1..).zip(titles).map(|(id, title)| format!("{id},{title},Press {title}\n")).collect();
        self.import("tests.csv", &format!("No.,Title,Steps\n{rows}"));
    }

    fn import_examples(&mut self, items: &[&str]) {
        let rows: String = items.iter().map(|item| format!("| {item} |\n")).collect();
        let feature = "Feature: Cart\nScenario Outline: Buy\nWhen I add <item>\nThen I pay\nExamples:\n| item |\n";
        self.import("cart.feature", &(feature.to_owned() + &rows));
    }

    fn make_cycle(&mut self, name: &str) {
        let form = CycleForm { name: name.into(), ..self.workspace.view().next_cycle_form() };
        self.workspace.apply(Edit::save_cycle(form)).unwrap();
    }

    /// The tests that would get a verdict, and the remarks; or else the refusal.
    fn preview(&self, cycle: &str, rows: &str, has_old_ids: Option<bool>) -> String {
        fs::write(self.path("late.csv"), rows).unwrap();
        let request = RecordRequest { has_old_ids, ..RecordRequest::new(&self.path("late.csv"), cycle) };
        match self.workspace.view().preview_record(&request) {
            Ok(it) => it.new.into_iter().map(|row| row.test).chain(it.recorded.doubts).collect::<Vec<_>>().join("; "),
            Err(why) => why.to_string(),
        }
    }

    /// Of the first test.
    fn cells(&self, cycle: &str) -> String {
        let summary = self.report(cycle).0.summary;
        let words =
            summary.cases[0].cells.iter().map(|it| format!("{} {}", summary.environment_of(it), it.status.word()));
        words.collect::<Vec<_>>().join("; ")
    }

    fn open_environments(&self, cycle: &str) -> Vec<String> {
        self.report(cycle).0.release.open_failures.into_iter().flat_map(|failed| failed.environments).collect()
    }
}

#[test]
fn a_verdict_that_cannot_be_read_refuses_the_file_and_names_its_row() {
    let mut team = Team::of(TESTRAIL, VERDICTS);
    let error = team.record("Week 2", "id,verdict\nC1,pass\nC2,maybe\n").unwrap_err().to_string();
    assert!(error.contains("row 3: \"maybe\" is no verdict"), "{error}");
    assert!(team.record("Week 2", "a,b\n1,2\n").unwrap_err().to_string().contains("id and verdict"));
    assert_eq!(team.workspace.view().cycle_names(), ["Week 1"]);
}

#[test]
fn a_workbook_report_records_back_as_the_same_cycle_and_the_page_keeps_text_as_text() {
    let mut team = Team::of(TESTRAIL, VERDICTS);
    let [workbook, page] = ["report.xlsx", "report.html"].map(|name| team.path(name));
    for path in [&workbook, &page] {
        team.report("Week 1").save(path, &team.path("none.runorder")).unwrap();
    }
    assert_eq!(team.workspace.record(&RecordRequest::new(&workbook, "Week 1")).unwrap().new, 0);
    team.workspace.record(&RecordRequest::new(&workbook, "Week 2")).unwrap();
    assert_eq!(team.report("Week 2").text().replace("Week 2", "Week 1"), team.report("Week 1").text());
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && page.contains("Pay &lt;b&gt;"));
}

#[test]
fn each_tool_gets_its_own_ids_and_is_told_what_it_cannot_take() {
    let with_ids = |prefix: &str| {
        let ids = regex::Regex::new(r"\bC(\d)").unwrap();
        let [tests, verdicts] = [TESTRAIL, VERDICTS].map(|table| ids.replace_all(table, format!("{prefix}$1")));
        Team::of(&tests, &verdicts)
    };
    let file_for = |prefix, destination| with_ids(prefix).report("Week 1").for_tool(destination, "", None);

    let (testrail, notices) = file_for("C", Destination::TestRail).unwrap();
    let document = roxmltree::Document::parse(&testrail).unwrap();
    let values: Vec<&str> = document.descendants().filter_map(|node| node.attribute("value")).collect();
    assert_eq!(values, ["", "C1", "defects:BUG-1", "C2", "status_id:2", "C3"]);
    assert!(notices[0].ends_with("C4") && notices[1].contains("Retest: C3"), "{notices:?}");

    let (testlink, notices) = file_for("BK-", Destination::TestLink).unwrap();
    let document = roxmltree::Document::parse(&testlink).unwrap();
    let results: Vec<_> =
        document.descendants().filter(|node| node.has_tag_name("result")).filter_map(|node| node.text()).collect();
    assert!(results == ["f", "b"] && notices[1].contains("Skip: BK-3"), "{notices:?}");

    let xray: serde_json::Value = serde_json::from_str(&file_for("SHOP-", Destination::Xray).unwrap().0).unwrap();
    assert_eq!(
        [&xray["tests"][0]["testKey"], &xray["tests"][0]["status"], &xray["tests"][1]["status"]],
        ["SHOP-1", "FAILED", "TODO"]
    );
    assert!(file_for("SHOP-T", Destination::Zephyr).unwrap().0.contains("name=\"SHOP_T1_manual (SHOP-T1)\""));
    assert!(file_for("C", Destination::Xray).unwrap_err().to_string().contains("SHOP-12"));
}

#[test]
fn the_teams_sheet_gets_its_own_result_columns_filled_in() {
    let sheet = "ID,Title,Steps,Status,Pass/Fail,Comments,Bug\n1,Pay,Pay,Approved,Pass,Use a test card,OLD-1\n2,Search,Type,Draft,Fail,,\n";
    let team = Team::of(sheet, "id,verdict,defects,note\n1,fail,BUG-7,Declined\n");
    team.report("Week 1").hand_back(Destination::Sheet, "", &team.path("sheet.csv")).unwrap();
    let expected = [
        "ID|Title|Steps|Status|Pass/Fail|Comments|Bug",
        "1|Pay|Pay|Approved|Fail|Use a test card\nDeclined|BUG-7",
        "2|Search|Type|Draft",
    ];
    assert_eq!(team.rows_of("sheet.csv"), expected);
}

#[test]
fn a_second_hand_back_has_the_columns_of_the_first_and_a_split_test_is_one_case() {
    let team = Team::of("ID,Title,Steps\nC1,Pay,\"1. Pay\n2. Read the mail\"\nC2,Search,Type\n", "id,verdict\n");
    let hand_back = |workspace: &Workspace, name: &str| {
        let plan = workspace.plan(&request(), &Cancel::default()).unwrap().to_saved("Plan");
        crate::facade::guide::TitledGuide::of_saved(workspace.project(), &plan)
            .unwrap()
            .hand_back(&team.path(name))
            .unwrap();
        team.rows_of(name)
    };
    let first = hand_back(&team.workspace, "first.csv");
    let mut again = Workspace::read(&[team.path("first.csv")]).unwrap();
    assert_eq!(hand_back(&again, "second.csv"), first);

    let (id, _) = again.project().tests.named("C1").unwrap();
    again
        .apply(Edit::new("split", move |transaction| {
            transaction.split_test(id, 1, crate::facade::Millis::MINUTE).map(Some)
        }))
        .unwrap();
    assert_eq!(hand_back(&again, "third.csv"), first);
}

#[test]
fn the_next_cycle_repeats_the_choices_on_the_tests_as_they_are_now() {
    let mut team = workspace(&["id,suite\nA,Cart\nB,Search\nC,Help\n"]);
    let rules = vec![
        RuleForm { suites: "Cart".into(), ..RuleForm::default() },
        RuleForm { tests: "B".into(), environments: "Chrome".into(), ..RuleForm::default() },
    ];
    let form = CycleForm {
        name: "Week 09".into(),
        environments: "Firefox; Chrome".into(),
        rules,
        ..team.view().next_cycle_form()
    };
    team.apply(Edit::save_cycle(form.clone())).unwrap();
    assert!(team.apply(Edit::save_cycle(form)).unwrap_err().to_string().contains("already"));
    crate::testing::edit_test(&mut team, "C", |test| test.suite = "Cart".into());
    team.apply(Edit::save_cycle(team.view().next_cycle_form())).unwrap();

    let cells_of = |cycle: &str| {
        let overview =
            team.view().cycle_overview(&ReportRequest { cycle: cycle.into(), ..ReportRequest::default() }).unwrap();
        overview.cases.iter().map(|case| case.cells.iter().flatten().count()).collect::<Vec<_>>()
    };
    assert_eq!([cells_of("Week 09"), cells_of("Week 10")], [vec![2, 1], vec![2, 1, 2]]);
}

#[test]
fn each_example_of_an_outline_has_its_values_and_a_verdict_and_costs_no_change_of_environment() {
    let feature = "Feature: Cart\nScenario Outline: Buy <count>\nWhen I add <count> <item>\nThen I pay <sum>\n\
        Examples: Few\n| count | item | sum |\n| 1 | pen | 2 |\nExamples: Many\n| count | item | sum |\n| 9 | pens | |\n";
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("cart.feature");
    fs::write(&source, feature).unwrap();
    let mut team = Team { workspace: Workspace::read(&[source]).unwrap(), folder };
    let path = team.path("team.runorder");
    team.workspace.save_as(&path).unwrap();
    let view = team.workspace.view();
    let form = CycleForm { name: "Week 1".into(), environments: "Firefox; Chrome".into(), ..view.next_cycle_form() };
    team.workspace.apply(Edit::save_cycle(form)).unwrap();

    let mut tester = Workspace::open(&path).unwrap();
    tester.apply(tester.view().share_out("Week 1", "One", false, &Cancel::default()).unwrap()).unwrap();
    let mut run = tester.view().open_run(tester.view().run_list().runs[0].id).unwrap();
    let rows: Vec<String> = run.rows.iter().map(|row| format!("{} in {}", row.title, row.environment)).collect();
    assert_eq!(rows[..3], ["Buy 1 in Firefox, example 1", "Buy 9 in Firefox, example 2", "Buy 1 in Chrome, example 1"]);
    assert_eq!([0, 1, 2, 3].map(|step| run.step(step).tasks.len()), [1, 0, 1, 0]);
    assert!(run.step(1).own_steps[0].action.ends_with("I add 9 pens"));
    assert_eq!(run.step(0).summary, "Example 1 of 2: count = 1, item = pen, sum = 2");

    for (step, status) in [Status::Pass, Status::Fail].into_iter().enumerate() {
        tester.apply(run.conclude(step, status, None, &Default::default())).unwrap();
    }
    team.workspace.refresh();
    let id = team.workspace.test_ids()[0].to_owned();
    assert_eq!(team.record("Week 1", &format!("id,environment,verdict\n{id},Chrome,pass\n")).unwrap(), 2);
    let request = ReportRequest { cycle: "Week 1".into(), ..ReportRequest::default() };
    let overview = team.workspace.view().cycle_overview(&request).unwrap();
    assert_eq!(overview.cases[0].cells, [Some(Status::Fail), Some(Status::Pass)]);
    assert_eq!(overview.pass_rate, "75%");
    assert!(team.report("Week 1").text().contains("Firefox, example 2"));
}

#[test]
fn an_example_keeps_its_verdicts_its_steps_and_its_closed_failure_when_the_rows_move() {
    let mut team = Team::empty();
    team.import_examples(&["pen", "ink"]);
    team.make_cycle("W1");
    team.workspace.apply(team.workspace.view().share_out("W1", "One", false, &Cancel::default()).unwrap()).unwrap();
    let mut run = team.workspace.view().open_run(team.workspace.view().run_list().runs[0].id).unwrap();
    team.workspace.apply(run.conclude(0, Status::Pass, None, &Default::default())).unwrap();
    team.import_examples(&["cup", "pen", "ink"]);
    team.workspace.apply(run.conclude(1, Status::Fail, None, &Default::default())).unwrap();
    assert_eq!(team.cells("W1"), "Example 2 Pass; Example 3 Fail");

    team.make_cycle("W2");
    team.record("W2", "id,environment,verdict\nT1,Example 2,pass\n").unwrap();
    assert_eq!(team.open_environments("W2"), ["Example 3"]);
    let late = team.workspace.view().preview_record(&RecordRequest::new(&team.path("verdicts.csv"), "W1")).unwrap();
    assert!(late.notices()[0].contains("today's numbers"));
    team.import_examples(&["cup", "pen", "nib"]);
    team.record("W2", "id,environment,verdict\nT1,Example 3,pass\n").unwrap();
    assert_eq!(team.open_environments("W2"), ["Example with item = ink"]);

    team.import_examples(&["ink", "pen"]);
    let test = team.workspace.project().tests.named("T1").unwrap().0;
    team.workspace.apply(Edit::close_failure("W2".into(), test, "By design".into())).unwrap();
    team.import_examples(&["pen", "pen", "ink"]);
    team.workspace = Workspace::read(&[team.path("team.runorder")]).unwrap();
    assert_eq!((team.open_environments("W2").len(), team.cells("W1").as_str()), (0, "Example 1 Pass; Example 3 Fail"));
}

#[test]
fn a_row_that_comes_again_after_the_examples_moved_changes_nothing() {
    let record = |team: &mut Team, rows: &str| team.record("W1", &format!("id,environment,verdict\n{rows}")).unwrap();
    let (first, second) = ("T1,Example 1,pass\n", "T1,Example 2,fail\n");
    let mut team = Team::empty();
    team.import_examples(&["pen", "ink"]);
    assert_eq!([first, second].map(|rows| record(&mut team, rows)), [1, 1]);
    team.import_examples(&["ink", "pen", "cup"]);
    assert_eq!([first, second].map(|rows| record(&mut team, rows)), [0, 0]);
    assert_eq!(record(&mut team, &format!("{first}{second}T1,Example 3,skip\n")), 1);
    assert_eq!(team.cells("W1"), "Example 1 Fail; Example 2 Pass; Example 3 Skip");
    record(&mut team, "T1,Example 1,pass\nT1,Example 2,blocked\n");
    assert_eq!(team.cells("W1"), "Example 1 Pass; Example 2 Blocked; Example 3 Skip", "these are today's numbers");
}

#[test]
fn an_attempt_with_only_a_number_stays_with_the_row_that_had_it() {
    for (passed, open_before, open_after) in [(2, &["Example 1"][..], &["Example 2"][..]), (1, &[], &[])] {
        let mut team = Team::empty();
        team.import_examples(&["pen", "ink"]);
        team.make_cycle("W1");
        let mut transaction = team.workspace.project().begin();
        let test = transaction.tests.link_to(transaction.tests.named("T1").unwrap().0).unwrap();
        let outcome = StepResult { verdict: Some(Verdict::Fail), ..StepResult::default() };
        let in_format_2 =
            Attempt { cycle: "W1".into(), test, environment: "Example 1".into(), outcome, ..Attempt::default() };
        transaction.put(None, in_format_2);
        team.workspace.commit(transaction, "fail").unwrap();
        team.record("W2", &format!("id,environment,verdict\nT1,Example {passed},pass\n")).unwrap();
        assert_eq!(team.open_environments("W2"), open_before);
        team.import_examples(&["cup", "ink", "pen"]);
        team.import_examples(&["ink", "pen"]);
        team.workspace = Workspace::read(&[team.path("team.runorder")]).unwrap();
        assert_eq!(team.open_environments("W2"), open_after);
    }
}

#[test]
fn a_row_that_names_no_example_counts_for_todays_unless_it_is_a_repeat() {
    let mut team = Team::empty();
    team.import_examples(&["pen", "ink"]);
    team.make_cycle("W1");
    team.record("W1", "id,verdict\nT1,pass\n").unwrap();
    team.import_examples(&["pen", "inks"]);
    team.record("W1", "id,environment,verdict\nT1,Example 2,fail\n").unwrap();
    assert_eq!(team.record("W1", "id,verdict\nT1,pass\n").unwrap(), 0);
    team.workspace
        .record(&RecordRequest { again: true, ..RecordRequest::new(&team.path("verdicts.csv"), "W1") })
        .unwrap();
    assert_eq!(team.cells("W1"), "Example 1 Pass; Example 2 Pass; Example with item = ink Pass");
}

#[test]
fn a_file_with_no_titles_is_refused_only_in_a_cycle_from_before_the_ids_changed() {
    let mut team = Team::empty();
    team.import_titles(&["Lend", "Pay", "Refund"]);
    team.record("W1", "id,verdict\n1,Pass\n").unwrap();
    team.import_titles(&["Lend", "Move", "Pay", "Refund"]);
    let bare = "id,verdict\n2,Fail\n";
    assert!(team.preview("W1", bare, None).contains("nothing was recorded, because it has no title and an import"));
    assert_eq!([Some(true), Some(false)].map(|ids| team.preview("W1", bare, ids)), ["3  Pay", "2  Move"]);
    assert_eq!(team.preview("W1", "id,verdict\n1,Fail\n2,\n", None), "1  Lend");
    assert_eq!(team.preview("W1", "id,verdict\n2,Fail\n4,\n", None), "2  Move", "only today's ids have a 4");
    assert!(team.preview("W1", "id,verdict\n2,Fail\n4,\n", Some(true)).contains("no test had the id 4"));
    assert!(team.preview("W1", "id,title,verdict\n2,Pay,Fail\n", None).starts_with("3  Pay"));

    for _new_and_then_known in 0..2 {
        let taken = team.preview("W2", bare, None);
        assert!(taken.starts_with("2  Move") && taken.contains("2 was \"Pay\" and is now \"Move\""), "{taken}");
        team.record("W2", "id,verdict\n3,Pass\n").unwrap();
    }
    team.workspace = Workspace::read(&[team.path("team.runorder")]).unwrap();
    assert_eq!([None, Some(true)].map(|ids| team.preview("W3", bare, ids)), ["2  Move", "3  Pay"]);
}

#[test]
fn the_old_ids_are_those_from_when_the_cycle_was_made() {
    let mut team = Team::empty();
    team.import_titles(&["Lend", "Pay", "Refund", "Renew"]);
    team.record("W1", "id,verdict\n4,Skip\n").unwrap();
    team.import_titles(&["Move", "Lend", "Pay", "Refund", "Renew"]);
    team.record("W2", "id,verdict\n4,Skip\n").unwrap();
    team.record("W3", "id,verdict\n3,Fail\n").unwrap();
    team.import_titles(&["Move", "Lend", "Pay", "Refund", "Scan", "Renew"]);
    for cycle in ["W1", "W2", "W3", "W4"] {
        let taken = team.preview(cycle, "id,verdict\n1,fail\n2,pass\n5,fail\n", Some(true));
        assert_eq!(taken, "1  Move; 6  Renew; 2  Lend", "{cycle}");
    }
    let taken = ["W1", "W2"].map(|cycle| team.preview(cycle, "id,verdict\n1,fail\n", Some(true)));
    assert_eq!(taken, ["2  Lend", "1  Move"]);
}

#[test]
fn the_steps_of_a_row_with_no_title_tell_which_ids_it_has() {
    let mut team = Team::empty();
    team.import("tests.csv", "ID,Steps\n1,Scan the book\n2,Pay the fee\n");
    team.record("W1", "id,verdict\n2,Pass\n").unwrap();
    team.import("tests.csv", "ID,Steps\n1,Move the shelf\n2,Scan the book\n3,Pay the fee\n");
    assert_eq!(team.preview("W1", "ID,Steps,Verdict\n1,Move the shelf,Fail\n", None).trim(), "1");
    let taken = team.preview("W1", "ID,Steps,Verdict\n1,Scan the book,Fail\n", None);
    assert!(taken.starts_with("2 ") && taken.contains("taken by their steps"), "{taken}");
    let refusal = team.preview("W1", "ID,Verdict\n1,Fail\n", None);
    assert!(refusal.contains("1 was \"Scan the book\" and is now \"Move the shelf\""), "{refusal}");
}

/// Two sheets with a line above the table, a bold header, and a formula among the verdicts.
fn write_workbook(path: &std::path::Path, title_of_c4: &str) {
    let bold = rust_xlsxwriter::Format::new().set_bold();
    let cart = [["C1", "Pay", "Pay", "Passed"], ["C2", "Search", "Type", "Failed"], ["C3", "Refund", "Ask", "Passed"]];
    let help = [["C4", title_of_c4, "Read", ""], ["C5", "Chat", "Write", ""], ["C6", "Call", "Dial", ""]];
    let mut workbook = rust_xlsxwriter::Workbook::new();
    for (name, rows) in [("Cart & more", cart), ("Help", help)] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet.write(0, 0, "Release tests").unwrap();
        sheet.write_row_with_format(2, 0, ["ID", "Title", "Steps", "Status"], &bold).unwrap();
        sheet.write_row_matrix(3, 0, rows).unwrap();
    }
    let formula = rust_xlsxwriter::Formula::new("=D4").set_result("Untested");
    workbook.worksheet_from_index(1).unwrap().write(5, 3, formula).unwrap();
    workbook.save(path).unwrap();
}

#[test]
fn a_copy_of_the_teams_workbook_changes_only_in_its_result_cells() {
    let folder = tempfile::tempdir().unwrap();
    let [original, copy, second] = ["tests.xlsx", "copy.xlsx", "second.xlsx"].map(|name| folder.path().join(name));
    write_workbook(&original, "Help");
    let mut team = Team { workspace: Workspace::read(&[&original]).unwrap(), folder };
    team.record("Week 1", "id,verdict,defects,note\nC1,fail,BUG-1,=1+1 <b>\nC2,pass\nC4,pass\nC6,pass\n").unwrap();
    write_workbook(&original, "Changed since the import");

    let request = ReportRequest { cycle: "Week 1".into(), ..ReportRequest::default() };
    let filled = team.workspace.view().filled_workbook(&request, &original).unwrap();
    assert!(filled.notices[0].ends_with("imported: C4") && filled.notices[1].ends_with("formulas: Help!D6"));
    assert!(filled.save(&original).unwrap_err().to_string().contains("not written over"));
    filled.save(&copy).unwrap();
    let expected = [
        "Release tests",
        "ID|Title|Steps|Status|Defects|Note",
        "C1|Pay|Pay|Failed|BUG-1|=1+1 <b>",
        "C2|Search|Type|Passed",
        "C3|Refund|Ask",
    ];
    assert_eq!(team.rows_of("copy.xlsx"), expected);
    let part_of = |path: &PathBuf, part: &str| {
        let mut archive = zip::ZipArchive::new(fs::File::open(path).unwrap()).unwrap();
        std::io::read_to_string(archive.by_name(part).unwrap()).unwrap()
    };
    assert_eq!(part_of(&copy, "xl/styles.xml"), part_of(&original, "xl/styles.xml"));
    assert!(part_of(&copy, "xl/worksheets/sheet1.xml").contains(r#"<c r="F3" s="1" t="inlineStr">"#));

    team.workspace.view().filled_workbook(&request, &copy).unwrap().save(&second).unwrap();
    assert_eq!(team.rows_of("second.xlsx"), expected);
}
