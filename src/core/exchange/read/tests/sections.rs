//! What names a case, where it ends, and what stands between cases.

use super::documents::read_folder;
use super::steps::{all_told, read};

fn case(number: usize) -> String {
    format!("### A-{number} Lend\n**Steps:**\n1. Scan\n\n**Expected:** Lent\n\n")
}

#[test]
fn a_summary_does_not_displace_the_heading() {
    let case = |title: &str| format!("## {title}\nSummary: By card\n\nSteps:\n1. Pay\n");
    let tests = read("a.md", &(case("Valid") + &case("Failed")));
    assert_eq!([&tests[1].description, &tests[1].summary], ["Failed", "By card"]);
}

#[test]
fn what_follows_a_case_at_a_higher_level_is_no_part_of_it() {
    let text = format!(
        "## Desk\n{}{}## Setup\nA printer is on\n## Print\n{}## Exit\n---\n{}## Pass criteria\nAll pass\n",
        case(1),
        case(2),
        case(3),
        case(4)
    );
    let needs = ["", "", "A printer is on", "A printer is on"];
    let wanted: Vec<String> =
        (1..).zip(needs).map(|(n, needs)| format!("A-{n} | Lend | {needs} | Scan > Lent")).collect();
    assert_eq!(all_told("a.md", &text), wanted);
    let closed = format!("{}{}---\n*Last updated in May*\n", case(1), case(2));
    assert_eq!(all_told("a.md", &closed)[1], "A-2 | Lend |  | Scan > Lent");
}

#[test]
fn the_lines_above_a_checklist_reach_each_of_its_items() {
    let tests = read("a.md", "## Desk\n**With a scanner:**\n- [ ] Lend\n- [ ] Renew\n## Hall\n- [ ] Pay\n");
    let notes: Vec<_> = tests.iter().map(|test| test.fields.first().map(|(_, text)| text.as_str())).collect();
    assert_eq!(notes, [Some("With a scanner:"), Some("With a scanner:"), None]);
}

#[test]
fn sections_about_the_tests_are_no_cases_and_no_doubt() {
    let list = |heading: &str| format!("{heading}\n1. Open\n2. Scan the book\n");
    let text = [
        "## Index\n- [Lend](#lend)\n- [Renew](#renew)\n- [Pay](#pay)\n".to_owned(),
        "## Test setup\n".to_owned() + &list("### Install"),
        ["## Lend", "## Renew", "## Pay", "## Return", "## Reserve"].map(list).concat(),
        "## 9. Troubleshooting\n".to_owned() + &list("### No beep"),
    ];
    let (tests, report) = read_folder(&[("a.md", &text.concat())]);
    let titles: Vec<&str> = tests.iter().map(|test| test.description.as_str()).collect();
    assert_eq!(titles, ["Lend", "Renew", "Pay", "Return", "Reserve"]);
    assert_eq!((report.left_out.len(), report.doubts.len()), (4, 0));
    let unended = read("a.md", "## Preparation\nSign up\n### Desk\n- [ ] Lend\n- [ ] Renew\n");
    assert_eq!(unended.len(), 2);
}

#[test]
fn an_id_of_several_codes_stays_whole_and_a_priority_is_none() {
    let case = |id: &str| format!("## {id}_Lend\n1. Scan\n");
    assert_eq!(read("a.md", &(case("EA01-UC01-T01") + &case("EA01-UC01-T02")))[1].id, "EA01-UC01-T02");
    assert_eq!(read("a.md", "## P0 Often\n- [ ] Lend\n- [ ] Renew\n## P1 Seldom\n- [ ] Pay\n").len(), 3);
}

#[test]
fn a_title_with_a_code_and_preconditions_is_the_suite_of_the_cases_under_it() {
    let text = "# EF07_Tax\n### Preconditions\n1. Tax is on\n## EF07-T01_Buy\n1. Buy\n## EF07-T02_Pay\n1. Pay\n";
    assert_eq!(all_told("a.md", text), ["EF07-T01 | Buy | Tax is on | Buy > ", "EF07-T02 | Pay | Tax is on | Pay > "]);
}

#[test]
fn a_heading_that_names_a_test_and_ends_in_a_number_sign_is_that_of_ids() {
    assert_eq!(all_told("a.csv", "Test Case#,Test Title,Steps\n7,Lend,Scan\n"), ["7 | Lend |  | Scan > "]);
}

#[test]
fn a_long_title_alone_in_its_row_is_a_test() {
    let sheet = "Area,Title,Expected\nDesk,,\n,Lend,Lent\n,Scan a book that is due back and press Renew,\n";
    assert_eq!(read("a.csv", sheet).len(), 2);
}

#[test]
fn cases_under_a_heading_that_may_be_a_feature_are_read_or_doubted() {
    let case = |title: &str| format!("### {title}\nSteps: Scan\n\nExpected: Lent\n");
    let desk = ["Lend", "Renew", "Pay", "Return"].map(case).concat();
    let suite = |heading: &str| format!("## Desk\n{desk}## {heading}\n{}{}", case("Print"), case("Send"));
    assert_eq!(read("a.md", &suite("Reporting")).len(), 6);
    assert!(
        read_folder(&[("a.md", &suite("Troubleshooting"))]).1.doubts[0].why.contains("steps or results stand outside")
    );
    assert_eq!(read("a.md", "## Troubleshooting\n|Title|Steps|\n|-|-|\n|Lend|Scan|\n").len(), 1);
}

#[test]
fn preconditions_under_a_heading_as_high_as_the_cases_go_with_the_case_that_they_are_written_for() {
    let [one, two] = ["## A-1 Lend\n1. Scan\n", "## A-2 Pay\n1. Tap\n"];
    let [clerk, till] = ["## Setup\nClerk in\n", "## Setup\nTill open\n"];
    for parts in [[one, clerk, two, till], [clerk, one, till, two]] {
        assert_eq!(
            all_told("a.md", &parts.concat()),
            ["A-1 | Lend | Clerk in | Scan > ", "A-2 | Pay | Till open | Tap > "]
        );
    }
}
