//! Layouts of documents and forms in which it is easy to miss where a case begins or ends.

use super::documents::{read_folder, told};

fn read_file(name: &str, text: &str) -> Vec<String> {
    read_folder(&[(name, text)]).0.iter().map(told).collect()
}

#[test]
fn front_matter_may_open_with_a_comment_and_its_code_is_the_id() {
    let text =
        "---\n# Fill these in\nname: Lend\ncomponent: null\nid: 90210\nkey: LIB-1\n---\n## LIB-1: Lend\n1. Scan\n";
    let (tests, _) = read_folder(&[("a.md", text)]);
    assert_eq!(told(&tests[0]), "LIB-1 | Lend |  | Scan > ");
    assert_eq!((tests[0].feature.as_str(), &tests[0].fields[..]), ("", &[("id".into(), "90210".into())][..]));
}

#[test]
fn an_id_may_have_a_dash_between_numbers_and_an_index_of_ids_is_no_test() {
    let case = "# Test 2-07 - Lend\n## Steps\n1. Scan\n## Expected\nLent\n";
    let index = "# Desk\n## [Test 2-07 - Lend](lend.md)\n## [Test 2-08 - Renew](renew.md)\n";
    let (tests, report) = read_folder(&[("lend.md", case), ("all.md", index)]);
    assert_eq!(tests.iter().map(told).collect::<Vec<_>>(), ["Test 2-07 | Lend |  | Scan > Lent"]);
    assert_eq!(report.left_out.len(), 1);
}

#[test]
fn under_front_matter_two_lists_are_one_case_and_more_are_a_case_each() {
    let two = "---\ntitle: Desk\n---\n## Lend\n1. Scan\n## Renew\n1. Press\n";
    assert_eq!(read_file("a.md", two), ["T1 | Desk |  | Lend:\nScan > ; Renew:\nPress > "]);
    let three = read_file("a.md", &format!("{two}## Return\n1. Drop\n"));
    assert_eq!(three, ["T1 | Lend |  | Scan > ", "T2 | Renew |  | Press > ", "T3 | Return |  | Drop > "]);
}

#[test]
fn an_item_of_a_list_may_be_a_case() {
    let labelled = "# Desk\n- [ ] Lend\n  - Steps: Scan\n  - Expected: Lent\n- [ ] The bell rings\n";
    assert_eq!(
        read_file("a.md", labelled),
        ["T1 | Lend |  | Scan > Lent", "T2 | The bell rings |  | The bell rings > "]
    );
    let with_ids = "# Desk\n- TC-1 Lend\n  1. Scan\n- TC-2 Renew\n  1. Press\n";
    assert_eq!(read_file("a.md", with_ids), ["TC-1 | Lend |  | Scan > ", "TC-2 | Renew |  | Press > "]);
    let one_step = "# Lend\n1. At the desk\n   - Action: Scan\n   - Expected: Lent\n2. Leave\n";
    assert_eq!(read_file("a.md", one_step).len(), 1);
}

#[test]
fn text_around_a_form_is_listed_and_is_no_summary() {
    let form = |title: &str| format!("| Title | {title} |\n|-|-|\n| Steps | Scan |\n| Expected | Done |\n\n");
    let text = format!("Run these on a tablet.\n\n{}Now the web.\n\n{}", form("Lend"), form("Search"));
    let (tests, report) = read_folder(&[("a.md", &text)]);
    assert_eq!(tests.iter().map(|test| &test.summary).collect::<Vec<_>>(), ["", ""]);
    assert_eq!(report.left_out.len(), 2, "{:?}", report.left_out);
    let (tests, report) = read_folder(&[("a.csv", "Spring release\nID,A-1\nTitle,Lend\nSteps,Scan\n")]);
    assert_eq!((tests[0].summary.as_str(), report.left_out.len()), ("", 1));
}

#[test]
fn a_form_above_a_table_of_tests_does_not_swallow_it_and_a_legend_is_no_test() {
    let table = "## Search\n| ID | Title | Expected |\n|-|-|-|\n| A-2 | Find | Found |\n| A-3 | Sort | Sorted |\n\n";
    let last = "### A-4 Renew\nSteps: Press\n\nExpected: Renewed\n";
    let rest = ["A-2 | Find |  |  > Found", "A-3 | Sort |  |  > Sorted", "A-4 | Renew |  | Press > Renewed"];
    let form = |id: &str, steps: &str, result: &str| {
        let rows = format!("| ID | {id} |\n| Preconditions | Open |\n| Steps | {steps} |\n| Expected | {result} |");
        format!("## Lend\n| Field | Text |\n|-|-|\n{rows}\n\n{table}{last}")
    };
    assert_eq!(read_file("a.md", &form("A unique name", "Execution steps", "Expected behavior")), rest);
    assert_eq!(read_file("a.md", &form("LEND", "Scan", "Expected page opens")).len(), 4);
    let with_case = read_file("a.md", &form("A-1", "Scan", "Lent"));
    assert_eq!(with_case[0], "A-1 | Lend | Open | Scan > Lent");
    assert_eq!(with_case[1..], rest);
}

#[test]
fn test_data_under_a_heading_does_not_name_the_case() {
    let text = "## A-1 Join\n| Field | Value |\n|-|-|\n| Name | Ann |\n| Age | 30 |\n\nSteps: Sign up\n";
    assert_eq!(read_file("a.md", text), ["A-1 | Join |  | Sign up > "]);
}

#[test]
fn a_bold_row_with_a_remark_is_a_test() {
    let text = "| Title | Steps | Expected |\n|-|-|-|\n| **Desk** |\n| Lend | Scan | Lent |\n| **Web** | To do |\n";
    assert_eq!(read_file("a.md", text), ["T1 | Lend |  | Scan > Lent", "T2 | Web |  | To do > "]);
}

#[test]
fn colours_stay_as_text_and_a_terminals_codes_for_them_go() {
    let text = "\x1b[32m| ID | Title | Steps | Expected |\x1b[0m\n|-|-|-|-|\n| A-1 | Ink | Look | #333333 |\n";
    assert_eq!(read_file("a.md", text), ["A-1 | Ink |  | Look > #333333"]);
}

#[test]
fn gherkin_that_cucumber_refuses_is_named() {
    let feature = |rest: &str| format!("Feature: F\nScenario: S\nWhen I scan\n{rest}");
    for (rest, flaw) in [
        ("| a | b |\n| c |\n", "line 5: the rows of a table differ"),
        ("| a |\n| b", "line 5: a row does not end"),
        ("```\na\n```\n```\nb\n```\n", "line 7: a step has two doc strings"),
        ("@slow one\nScenario: T\n", "line 4: a tag has a space"),
        ("@slow\nThen it beeps\nScenario: T\n", "line 5: a tag stands above a step"),
    ] {
        let (_, report) = read_folder(&[("a.feature", &feature(rest))]);
        assert!(report.notices[0].contains(flaw), "{:?}", report.notices);
    }
    let cut_short = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&cut_short, feature("@slow\n")).unwrap();
    let why = crate::facade::Workspace::read(&[cut_short.path()]).unwrap_err().to_string();
    assert!(why.contains("ends after a tag"), "{why}");
}

#[test]
fn forms_with_tables_of_steps_may_stand_below_each_other_on_a_sheet() {
    let form = |n: usize| format!("ID,A-{n},Owner,QA\nName,Lend {n}\n#,Description,Expected\n1,Open,\n2,Scan,Lent\n");
    assert_eq!(read_file("a.csv", &(form(1) + &form(2)))[1], "A-2 | Lend 2 |  | Open > ; Scan > Lent");
}

#[test]
fn a_forms_first_row_is_its_title_and_an_unknown_label_ends_the_text_above() {
    let text = "<table><tr><td>Lend<tr><td>ID: 7<tr><td>Made by: QA<td>On: Monday<tr><td>Steps: Scan\
        <tr><td>Expected: Lent<tr><td>Seen there:<br>All well</table>";
    let (tests, _) = read_folder(&[("a.md", text)]);
    assert_eq!((told(&tests[0]).as_str(), tests[0].fields.len()), ("7 | Lend |  | Scan > Lent", 3));
}

#[test]
fn a_bold_lead_in_does_not_take_the_list_of_a_step() {
    let text = "## A-1 Lend\n**Step 1**\n\n**On a tablet**:\n1. Open\n2. Scan\n\n**Expected**\n\nLent\n";
    let (tests, _) = read_folder(&[("a.md", text)]);
    assert!(tests[0].fields.is_empty() && told(&tests[0]).ends_with("On a tablet:\nOpen > ; Scan > Lent"), "{tests:?}");
}

#[test]
fn headings_with_steps_under_a_bare_id_are_stages_of_its_case() {
    let stage = |name: &str| format!("### {name}\n**Steps**\n- Tap\n\n**Expected**\n- It moves\n\n");
    let stages = ["Left", "Right", "Wide", "Full"].map(stage).concat();
    let text = format!("# Desk\n##### TC001\n**Lend**\n\n**Steps**\n- Scan\n\n##### TC002\n**Align**\n\n{stages}");
    assert_eq!(read_file("a.md", &text).len(), 2);
}

#[test]
fn a_checkbox_that_opens_with_a_word_for_data_is_a_case_all_the_same() {
    assert_eq!(read_file("a.md", "# Sums\n- [ ] Input: 1 gives 1\n- [ ] Input: 2 gives 4\n").len(), 2);
}

#[test]
fn the_steps_of_a_form_may_have_a_verdict_each_and_its_labels_may_end_in_of_the_test() {
    let text = "Title,Lend\nPreconditions of the test,Online\nSteps,\nOpen,Pass\nScan,Fail\nMade by,QA\n";
    assert_eq!(read_file("a.csv", text), ["T1 | Lend | Online | Open > ; Scan > "]);
}

#[test]
fn a_cell_may_have_labelled_parts_in_any_column_of_text() {
    let header = "Summary,Description,Steps,Expected\n";
    for row in [
        "Lend,\"*Precondition*\nOnline\",\"*Steps:*\n1. Open\n2. Scan\",\"1. Ready\n2. Lent\"",
        "Lend,,\"Prerequisite: Online\n1. Open\n2. Scan\",\"1. Ready\n2. Lent\"",
    ] {
        assert_eq!(read_file("a.csv", &[header, row].concat()), ["T1 | Lend | Online | Open > Ready; Scan > Lent"]);
    }
}

#[test]
fn a_script_may_number_its_steps_in_comments() {
    let text = "## K-1 Lend\n**Steps**\n```\n# 1. Open\ndesk open\n# Step 2: Scan\ndesk scan\n```\n";
    assert_eq!(read_file("a.md", text), ["K-1 | Lend |  | Open\ndesk open > ; Scan\ndesk scan > "]);
}

#[test]
fn a_heading_needs_no_space_and_a_file_gains_nothing_by_pooling_the_parts_of_its_cases() {
    let text = "# Desk\n##Setup\nOnline\n##Lend\n1. Scan\n##Renew\n1. Press\n\nExpected: Renewed\n";
    assert_eq!(read_file("a.md", text), ["T1 | Lend | Online | Scan > ", "T2 | Renew | Online | Press > Renewed"]);
}

#[test]
fn one_labelled_file_does_not_pass_over_a_folder_of_plain_ones() {
    let files = [("a.md", "# Lend\n1. Scan\n"), ("b.md", "# Renew\n1. Press\n"), ("c.md", "# Pay\n## Steps\n1. Tap\n")];
    assert_eq!(read_folder(&files).0.len(), 3);
}

#[test]
fn a_header_of_steps_may_have_a_long_heading() {
    let text = format!("## K-1 Lend\n| {} | Action | Expected |\n|-|-|-|\n| | Scan | Lent |\n", "Word ".repeat(20));
    assert_eq!(read_file("a.md", &text), ["K-1 | Lend |  | Scan > Lent"]);
}

#[test]
fn a_heading_may_be_plural_or_in_two_languages() {
    let lend = ["K-1 | Lend |  | Scan > Lent"];
    assert_eq!(read_file("a.csv", "ID,Test Scenarios,Steps,Expected\nK-1,Lend,Scan,Lent\n"), lend);
    assert_eq!(read_file("a.csv", "Title,Steps,Keys\nCopy,Press,Ctrl+C\n"), ["T1 | Copy |  | Press > "]);
    assert_eq!(
        read_file("a.md", "# K-1 Lend\n## Steps / Vaiheet\nScan\n## Expected result / Odotettu tulos\nLent\n"),
        lend
    );
}

#[test]
fn the_steps_of_a_form_may_be_numbered_under_step_and_its_labels_may_give_two_words() {
    let form =
        |n: usize| format!("Key/ID,K-{n}\nProject,Desk\nName/Title,Lend\nStep,Action,Expected\n1,Open,\n2,Scan,Lent\n");
    let told = [1, 2].map(|n| format!("K-{n} | Lend |  | Open > ; Scan > Lent"));
    assert_eq!(read_file("a.csv", &(form(1) + &form(2))), told);
}

#[test]
fn a_label_within_a_cell_takes_no_more_than_its_own() {
    let text = "Title,Description,Steps\nLend,\"Precondition: Online\nChecks the loan\nExpected: Lent\",\"Steps:\n1. Fill in\nPriority: high\"";
    let test = read_folder(&[("a.csv", text)]).0.remove(0);
    assert_eq!(told(&test), "T1 | Lend | Online | Fill in\nPriority: high > ");
    assert_eq!((test.summary.as_str(), test.priority), ("Checks the loan\nExpected: Lent", None));
    let (tests, _) = read_folder(&[("a.csv", "Title,Description,Steps\nLend,Preconditions vary,Scan\n")]);
    assert_eq!(tests[0].summary, "Preconditions vary");
}

#[test]
fn steps_that_are_mostly_numbers_stay_and_so_do_the_marks_in_a_script() {
    let read = read_file("a.csv", "Title,Steps\nPin,1234\nZeros,0000\nEmpty,Press OK\n");
    assert_eq!(read, ["T1 | Pin |  | 1234 > ", "T2 | Zeros |  | 0000 > ", "T3 | Empty |  | Press OK > "]);
    assert_eq!(read_file("a.md", "## K-1 Paste\n1. Type\n```\n##part\n```\n"), ["K-1 | Paste |  | Type\n##part > "]);
}

#[test]
fn a_few_cases_with_ids_do_not_crowd_out_many_plain_ones() {
    let plain: String = (1..=40).map(|n| format!("## Lend {n} books\n1. Scan\n")).collect();
    let marked = "## K-1 Pay\nSteps: Tap\n\nExpected: Paid\n## K-2 Ask\nSteps: Ring\n\nExpected: Heard\n";
    assert_eq!(read_file("a.md", &(plain + marked)).len(), 42);
}

#[test]
fn a_table_of_test_data_is_no_steps_though_a_cell_looks_numbered() {
    let text = "# K-1 Join\n## Test data\n| Field | Value |\n|-|-|\n| Email | a@b.c |\n| Password | 1-two |\n## Steps\n1. Sign up\n";
    assert_eq!(read_file("a.md", text), ["K-1 | Join |  | Sign up > "]);
}

#[test]
fn a_folder_a_case_may_have_only_readmes() {
    let files = [("lend/README.md", "# Lend\n## Steps\n1. Scan\n"), ("README.md", "# All\n1. Install\n")];
    assert_eq!(read_folder(&files).0.iter().map(told).collect::<Vec<_>>(), ["T1 | Lend |  | Scan > "]);
}

#[test]
fn a_field_of_one_word_does_not_take_the_lines_after_it() {
    let (tests, _) = read_folder(&[("a.md", "## K-1 Lend\n**Severity:** High\n\nTake a late book.\n\nSteps: Scan\n")]);
    assert_eq!((tests[0].fields[0].1.as_str(), tests[0].summary.as_str()), ("High", "Take a late book."));
}

#[test]
fn what_may_be_an_action_above_numbered_steps_is_no_precondition() {
    for (opening, preconditions) in
        [("Setup: run the installer", ""), ("Precondition: Online\nOpen the desk", "Online")]
    {
        let (tests, _) = read_folder(&[("a.csv", &format!("ID,Title,Steps\nA,Lend,\"{opening}\n1. Scan\"\n"))]);
        assert!(tests[0].preconditions == preconditions && tests[0].steps.len() > 1, "{tests:?}");
    }
}

#[test]
fn a_number_or_a_verdict_in_a_form_stays_under_its_label() {
    let form = "ID,K-1\nTitle,Lend\nSteps,Scan\nExpected,404,Not found\nVerdict,Fail\nFirefox,Pass\n";
    let test = read_folder(&[("a.csv", form)]).0.remove(0);
    assert_eq!(told(&test), "K-1 | Lend |  | Scan > 404");
    let fields: Vec<String> = test.fields.iter().map(|(label, text)| format!("{label}: {text}")).collect();
    assert_eq!(fields, ["Remarks: Not found", "Verdict: Fail", "Firefox: Pass"]);
}

#[test]
fn a_text_of_a_form_goes_on_in_its_column() {
    for steps in ["Steps:,1. Open,#desk\n,2. Scan\n", "Steps,1,Open\n,2,Scan\n"] {
        let form = format!("ID,K-1\nTitle,Lend\n{steps}Expected,Lent\n");
        assert_eq!(read_file("a.csv", &form), ["K-1 | Lend |  | Open > ; Scan > Lent"], "{steps}");
    }
    assert_eq!(read_file("a.csv", "K-1,ID\nLend,Title\nScan,Steps\n"), ["K-1 | Lend |  | Scan > "]);
}

#[test]
fn a_record_of_test_data_does_not_name_its_case() {
    let text = "## K-1 Lend\n1. Scan\n\n**Test data**\n\n| ID | Name |\n|-|-|\n| 42 | Ann |\n";
    assert_eq!(read_file("a.md", text), ["K-1 | Lend |  | Scan > "]);
}

#[test]
fn an_id_that_comes_again_in_a_checklist_or_a_table_of_contents_is_one_case() {
    let cases = "## K-1 Lend\n1. Scan\n## K-2 Renew\n1. Press\n";
    let bold = cases.replace("## ", "\n**").replace("\n1.", "**\n1.");
    for text in
        [format!("{cases}## Done\n- [ ] K-1 Lend\n- [ ] K-2 Renew\n"), format!("**K-1 Lend**\n\n**K-2 Renew**\n{bold}")]
    {
        assert_eq!(read_file("a.md", &text), ["K-1 | Lend |  | Scan > ", "K-2 | Renew |  | Press > "], "{text}");
    }
}

#[test]
fn a_heading_that_calls_itself_a_test_is_a_case() {
    let text = "## Tools\n- [ ] A tablet\n## Test: Lend\n1. Scan\n## Test: Look\n- [ ] It is red\n- [ ] It beeps\n";
    assert_eq!(read_file("a.md", text), ["T1 | Lend |  | Scan > ", "T2 | Look |  | It is red > ; It beeps > "]);
}

#[test]
fn the_title_beside_an_id_stays_the_title() {
    let test =
        read_folder(&[("a.md", "## K-1 Lend\n### Test summary\nA book goes out\n### Steps\n1. Scan\n")]).0.remove(0);
    assert_eq!([test.description, test.summary], ["Lend", "A book goes out"]);
}

#[test]
fn headings_under_steps_go_on_after_a_result() {
    let text = "# K-1 Lend\n## Steps\n### 1. Open\n**Expected:** Ready\n### 2. Scan\n**Expected:** Lent\n";
    assert_eq!(read_file("a.md", text), ["K-1 | Lend |  | Open > Ready; Scan > Lent"]);
}

#[test]
fn a_labelled_item_ends_at_the_next_and_a_result_may_follow_a_sentence() {
    let text = "## K-1 Lend\n- Setup: Online\n- Scan it. Expected: Lent\n";
    assert_eq!(read_file("a.md", text), ["K-1 | Lend | Online | Scan it. > Lent"]);
}

#[test]
fn in_a_folder_numbered_headings_are_the_stages_of_their_file() {
    let file = |title: &str| format!("# {title}\n## 1. Begin\n1. Open\n## 2. End\n1. Leave\n");
    assert_eq!(read_folder(&[("a.md", &file("Lend")), ("b.md", &file("Renew"))]).0.len(), 2);
}

#[test]
fn a_list_under_a_word_for_a_test_has_a_case_a_row() {
    for text in ["Test case\nI can lend\nI can pay\n", "Test description,Notes\nI can lend,\nI can pay,Slow\n"] {
        assert_eq!(read_file("a.csv", text), ["T1 | I can lend |  | ", "T2 | I can pay |  | "], "{text}");
    }
}

#[test]
fn a_sheet_of_names_is_no_table_of_data() {
    let files = [("people.csv", "Reviewers\n,Name\nLeads\nTesters\n"), ("tests.csv", "ID,Title,Steps\nA,Lend,Scan\n")];
    assert_eq!(read_folder(&files).0.len(), 1);
}

#[test]
fn a_second_table_on_a_sheet_may_cite_the_first() {
    let text = "ID,Title,Steps\nA-1,Lend,Scan\nID,Name,Depends on,Action\nA-2,Renew,A-1,Press\n";
    assert_eq!(read_folder(&[("a.csv", text)]).0[1].after, ["A-1"]);
}
