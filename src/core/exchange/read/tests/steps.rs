//! The text of steps and results reaches the test whole, and in its place.

use super::documents::{read_folder, told};
use crate::core::model::TestCase;

pub fn read(name: &str, text: &str) -> Vec<TestCase> {
    read_folder(&[(name, text)]).0
}

pub fn all_told(name: &str, text: &str) -> Vec<String> {
    read(name, text).iter().map(told).collect()
}

/// The steps of a row with these two cells.
fn steps_of(actions: &str, expected: &str) -> String {
    let sheet = format!("ID,Title,Steps,Expected\nA-1,Lend,\"{actions}\",\"{expected}\"\n");
    all_told("a.csv", &sheet)[0].replace("A-1 | Lend |  | ", "")
}

#[test]
fn a_number_that_marks_no_item_stays() {
    assert_eq!(steps_of("3-finger swipe", "4-digit code shown"), "3-finger swipe > 4-digit code shown");
    assert_eq!(steps_of("1. Pick a 2-week span", "401."), "Pick a 2-week span > 401.");
    assert_eq!(steps_of("404: open it", "5 - stars"), "404: open it > 5 - stars");
    assert_eq!(steps_of("1-open\n2-close", "3-D view"), "open > ; close > 3-D view");
    assert_eq!(steps_of("step 1 open\nstep 2 close", "step 1 on\nstep 2 off"), "open > on; close > off");
    assert_eq!(steps_of("90. Open\n100. Close.\n→ It is shut", ""), "Open > ; Close. > It is shut");
    assert_eq!(steps_of("1-open 2-type a 4-digit code", ""), "open > ; type a 4-digit code > ");
}

#[test]
fn steps_on_one_line_may_have_signs_between_them_and_values_in_them() {
    assert_eq!(steps_of("1. Open | 2. Scan → 3. Pay", "Lent"), "Open > ; Scan > ; Pay > Lent");
    assert_eq!(steps_of("1. Set it to 2. Set that to 3. Save", ""), "Set it to 2. Set that to 3. Save > ");
}

#[test]
fn a_lead_in_opens_its_own_list() {
    assert_eq!(steps_of("Windows:\n1. Run\nMac\n1. Drag", "In"), "Windows:\nRun > ; Mac\nDrag > In");
    let text = "## A-1 Lend\n**Steps:**\n\n**Phone:**\n1. Pull\n\n**Desk:**\n1. Click\n\n**Expected:** New\n";
    assert_eq!(all_told("a.md", text), ["A-1 | Lend |  | Phone:\nPull > ; Desk:\nClick > New"]);
    let table = |name: &str| format!("### {name}\n|Step|Action|Expected|\n|-|-|-|\n|1|Tap|Opens|\n\n");
    let text = format!("## A-1 Lend\n{}{}", table("Clerk"), table("Reader"));
    assert_eq!(all_told("a.md", &text), ["A-1 | Lend |  | Clerk:\nTap > Opens; Reader:\nTap > Opens"]);
}

#[test]
fn code_keeps_its_indents_and_its_stars() {
    let text = "## A-1 Lend\n1. Save this\n   ```\n   a:\n     b: 1\n   ```\n2. Grant *.* and 2*3*4 to *Ann*\n";
    assert_eq!(all_told("a.md", text), ["A-1 | Lend |  | Save this\na:\n  b: 1 > ; Grant *.* and 2*3*4 to Ann > "]);
    assert_eq!(steps_of("1. Type <p>\n2. Save", "Saved"), "Type <p> > ; Save > Saved");
}

#[test]
fn a_second_column_of_steps_adds_to_the_first_and_a_repeated_one_does_not() {
    let sheet = "ID,Title,Steps,Additional steps,Expected\nA-1,Lend,Ann picks,Bob picks too,Bob fails\n";
    assert_eq!(all_told("a.csv", sheet), ["A-1 | Lend |  | Ann picks\nBob picks too > Bob fails"]);
    let both = "Step Description:\nOpen\nExpected Result:\nForm\nStep Description:\nSend\nExpected Result:\nHome";
    assert_eq!(steps_of(both, "1. Form\n2. Home"), "Open > Form; Send > Home");
}

#[test]
fn where_only_first_rows_have_results_they_follow_the_last_step() {
    let sheet =
        "ID,Title,Steps,Expected\nA-1,Lend,Open,Lent\n,,Scan,\nA-2,Go,Up,Out\n,,On,\nA-3,Pay,Press,Paid\n,,Wait,\n";
    assert_eq!(all_told("a.csv", sheet)[0], "A-1 | Lend |  | Open > ; Scan > Lent");
    let by_step = format!("{sheet},,Sign,Signed\n");
    assert_eq!(all_told("a.csv", &by_step)[0], "A-1 | Lend |  | Open > Lent; Scan > ");
}

#[test]
fn what_is_no_step_and_no_result_stays_out_of_them() {
    for (body, field) in [
        ("**Steps:** Scan\n\n**Expected:** Lent\n\n- [ ] Pass\n- [ ] Fail\n", None),
        ("- Action: Scan\n- Expected: Lent\n- Result: Not set\n", Some("Result")),
        ("Steps: Scan\n\nExpected: Lent\n\nActual output: Blank\n", Some("Actual output")),
        ("|#|Step actions|Expected|\n|-|-|-|\n|1|Scan|Lent|\n|Execution type|manual||\n", Some("Execution type")),
    ] {
        let test = &read("a.md", &format!("## A-1 Lend\n{body}"))[0];
        assert_eq!(told(test), "A-1 | Lend |  | Scan > Lent", "{body}");
        assert_eq!(test.fields.first().map(|(name, _)| name.as_str()), field);
    }
    assert_eq!(steps_of("*Preconditions:*\nIn\n*Steps:*\n1. Scan", "Lent"), "A-1 | Lend | In | Scan > Lent");
    assert_eq!(steps_of("Step 1", ""), "");
}

#[test]
fn results_go_on_under_and_and_under_verify() {
    let text = "## A-1 Lend\n**When:** Scan\n**Then:** Lent\n**And:** A beep\n";
    assert_eq!(all_told("a.md", text), ["A-1 | Lend |  | Scan > Lent\nAnd: A beep"]);
    let text = "## A-1 Lend\n1. Scan\n2. Verify:\n   1. Lent\n3. Pay\n";
    assert_eq!(all_told("a.md", text), ["A-1 | Lend |  | Scan > Lent; Pay > "]);
}

#[test]
fn paragraphs_that_are_numbered_within_their_section_are_its_steps() {
    let text = "## 1) Lend\n1.1) Open\n\n1.2) Scan\n\n## 2) Pay\n**2.1** Press\n\n2.5 volts show\n";
    assert_eq!(
        all_told("a.md", text),
        ["T1 | 1) Lend |  | Open > ; Scan > ", "T2 | 2) Pay |  | Press\n2.5 volts show > "]
    );
}

#[test]
fn a_column_of_kinds_is_not_guessed_to_be_steps() {
    let rows: String = (1..=9).map(|n| format!("A-{n},Lend {n} books,1 - Front desk,It is lent\n")).collect();
    assert_eq!(
        all_told("a.csv", &format!("ID,Title,Area,Expected\n{rows}"))[0],
        "A-1 | Lend 1 books |  |  > It is lent"
    );
}

#[test]
fn with_no_list_the_text_above_a_result_is_the_step() {
    let case = |n: usize| format!("## Version {n} shows\n```\ndesk -v\n```\n**Expected.** {n}\n");
    assert_eq!(all_told("a.md", &(case(1) + &case(2)))[1], "T2 | Version 2 shows |  | desk -v > 2");
    assert_eq!(
        all_told("a.md", "# A-1 Lend\n## Step 1 — Open\n## Step 2 — Scan\n"),
        ["A-1 | Lend |  | Open > ; Scan > "]
    );
}

#[test]
fn a_bar_within_code_parts_no_cells() {
    let table = "|ID|Title|Steps|Expected|\n|-|-|-|-|\n|A-1|Lend|Run `a | b` or `c \\| d`|Lent|\n";
    assert_eq!(all_told("a.md", table), ["A-1 | Lend |  | Run a | b or c | d > Lent"]);
}

#[test]
fn a_column_and_goes_on_with_the_one_before() {
    let sheet = "Scenario,Given,When,And,Then\nLend,A clerk is in,Scan the book,Press Lend,Lent\n";
    assert_eq!(all_told("a.csv", sheet), ["T1 | Lend | A clerk is in | Scan the book\nPress Lend > Lent"]);
}

#[test]
fn steps_keep_the_numbers_by_which_results_cite_them() {
    let text = "## A-1 Lend\n### Steps\n**Note:**\nAnn is a clerk.\n1. Open\n\n**Hint:** Slowly\n\n2. Scan\n### Expected\nStep 1 beeps. Step 2 lends.\n";
    assert_eq!(
        all_told("a.md", text),
        ["A-1 | Lend |  | Note:\nAnn is a clerk.\nOpen\nHint: Slowly > ; Scan > Step 1 beeps. Step 2 lends."]
    );
    assert_eq!(steps_of("1. Go to the page 2. Sign in 3. Pay", "In"), "Go to the page > ; Sign in > ; Pay > In");
}

#[test]
fn a_list_of_results_is_not_dealt_out_because_the_counts_agree() {
    assert_eq!(steps_of("1. Open\n2. Scan", "It shows:\n1. A\n2. B"), "Open > ; Scan > It shows:\n1. A\n2. B");
    let text = "## A-1 Lend\n1. Open\n2. Scan\n3. Verify:\n   1. A\n   2. B\n";
    assert_eq!(all_told("a.md", text), ["A-1 | Lend |  | Open > ; Scan > 1. A\n2. B"]);
}

#[test]
fn a_label_for_results_keeps_the_words_that_say_when() {
    let text = "## A-1 Lend\n1. Scan\n\n**Expected (before):** Free\n\n**Expected after a restart:** Lent\n";
    let results = "Expected (before):\nFree\nExpected after a restart:\nLent";
    assert_eq!(all_told("a.md", text), [format!("A-1 | Lend |  | Scan > {results}")]);
}

#[test]
fn a_comment_in_code_is_no_result() {
    let text = "## A-1 Lend\n1. Run\n   ```\n   get '.id' # expected: 7\n   put\n   ```\n";
    assert_eq!(all_told("a.md", text), ["A-1 | Lend |  | Run\nget '.id' # expected: 7\nput > "]);
}

#[test]
fn a_wrapped_item_stays_whole_with_its_link() {
    let text = "- [ ] Run the [installer](mailto:a@b.c), and see that it opens without a\n      SmartScreen block\n- [ ] Quit\n";
    assert_eq!(
        read("a.md", text)[0].description,
        "Run the installer (mailto:a@b.c), and see that it opens without a SmartScreen block"
    );
}

#[test]
fn a_table_of_steps_may_go_on_in_another_and_its_other_cells_name_their_step() {
    let text = "## A-1 Lend\n|#|Steps|Role|\n|-|-|-|\n|1|Open|Clerk|\n|2|Scan|Reader|\n\n|3|Pay|\n|-|-|\n\n|Date|Tester|Result|\n|-|-|-|\n";
    let test = &read("a.md", text)[0];
    assert_eq!(told(test), "A-1 | Lend |  | Open > ; Scan > ; Pay > ");
    assert_eq!((&*test.fields[0].1, &*test.summary), ("Clerk (step 1)\nReader (step 2)", ""));
}

#[test]
fn a_tab_on_each_line_parts_action_and_result() {
    assert_eq!(steps_of("Open the desk\tIt opens\nScan it\tLent", ""), "Open the desk > It opens; Scan it > Lent");
}

#[test]
fn steps_with_letters_are_no_particulars() {
    let text = "## A-1 Lend\n|#|Steps|Expected|\n|-|-|-|\n|1|Open||\n|a|Scan||\n|Check|Look|Lent|\n";
    assert_eq!(all_told("a.md", text), ["A-1 | Lend |  | Open > ; Scan > ; Look > Lent"]);
}

#[test]
fn a_verdict_word_among_other_items_is_one_of_them() {
    let text = "## A-1 Lend\n1. Scan\n\nExpected:\n- [ ] Beeps\n- [ ] Passed\n- [ ] Printed\n";
    assert_eq!(all_told("a.md", text), ["A-1 | Lend |  | Scan > - Beeps\n- Passed\n- Printed"]);
}

#[test]
fn columns_that_only_look_like_and_or_like_a_repeat_keep_their_text() {
    let sheet = "ID,Title,Steps,Y,Expected,Expected 2\nA-1,Lend,Press Save,200,Dialog,Save\n";
    let test = &read("a.csv", sheet)[0];
    assert_eq!((told(test).as_str(), &*test.fields[0].1), ("A-1 | Lend |  | Press Save > Dialog\nSave", "200"));
    let table = "|ID|Title|Steps|Expected|\n|-|-|-|-|\n|A-1|Key|Press `|Then ` shuts it|\n";
    assert_eq!(all_told("a.md", table), ["A-1 | Key |  | Press ` > Then ` shuts it"]);
}
