//! Each sign of a misreading raises a doubt at its place, and clean files raise none.

use super::documents::{read, read_folder};

fn six(case: impl Fn(usize) -> String) -> String {
    (1..=6).map(case).collect()
}

#[test]
fn each_sign_is_a_doubt_with_a_place() {
    let whole = |n: usize| format!("## LIB-{n}: Case {n}\n**Steps**\n1. Scan\n\n**Expected:** Lent\n\n");
    let plain = |n: usize| format!("## Lend {n} books\n1. Scan\n\n");
    let (folder, mut missed) = (tempfile::tempdir().unwrap(), Vec::new());
    for (name, text, place, why) in [
        (
            "a.md",
            six(|n| format!("## LIB-{n}: Case {n}\nOpen the desk and scan a book.\n")),
            "line 1",
            "6 of 6 cases got no steps",
        ),
        (
            "a.md",
            six(|n| format!("## LIB-{n}: Case {n}\n**Go {n}a:** Open\n\n**Go {n}b:** Scan\n\n")),
            "line 1",
            "labels stand only once",
        ),
        (
            "a.md",
            six(|n| format!("## LIB-{n}: Case {n}\n1. Scan\n\n**Tulos:** The book is lent\n\n")),
            "line 1",
            "a sentence under \"Tulos\"",
        ),
        (
            "a.md",
            six(whole).replace("## LIB-4", "LIB-4").replace("Case 4\n**Steps**\n1. Scan", "Renew a loan"),
            "line 13",
            "no test has the id LIB-4",
        ),
        ("a.md", six(whole).replace("1. Scan", "1. Repeat step 3"), "line 1", "have no step of that number"),
        ("a.md", six(|n| format!("## Case of {n} books\n- Scan\n")), "line 1", "6 of 6 cases got no id and no label"),
        ("a.md", six(whole) + "**Preconditions:** Late\n\n**Steps**\n1. Press\n", "line 31", "several lots of steps"),
        (
            "a.md",
            six(whole) + "### Late\n1. Wait\n2. Scan\n3. Pay\n",
            "line 31",
            "may be steps or other cases as fields, such as \"Late\"",
        ),
        (
            "a.md",
            format!("# Desk\n{}{}", "- Lend a book to a new reader\n".repeat(9), six(whole)),
            "line 2",
            "stands in no case",
        ),
        (
            "a.csv",
            format!("ID,A-1\nTitle,Lend\nSteps,Scan\n{}", six(|n| format!("B-{n},Renew a loan\n"))),
            "row 1",
            "the id B-1",
        ),
        (
            "a.md",
            "# Desk\n## Setup\nBe online\n## 1. Open\nIt opens\n## 2. Scan\nIt beeps\n## Steps\nLeave\n".into(),
            "line 1",
            "numbered headings as fields",
        ),
        ("a.md", six(|n| format!("{n}. A reader may take {n} books\n")), "line 1", "those of several cases"),
        ("a.csv", format!("Action,Expected\n{}", "Scan,Lent\n".repeat(20)), "row 1", "those of several cases"),
        (
            "a.csv",
            format!("Title,Description,Data,Expected\nLend,{},Book 7,Lent\n", "Scan the book. ".repeat(5)),
            "row 2",
            "got no steps",
        ),
        (
            "a.csv",
            format!("Scenario,Title,Steps\n{}", six(|n| format!("K-{n},Lend {n},Scan\n"))),
            "row 2",
            "such as K-1",
        ),
        (
            "a.md",
            "# Desk\n- Lend\n  - Scan\n- Renew\n  - Press\n".into(),
            "line 1",
            "1 of 1 case got no id and no label",
        ),
        ("a.md", format!("# Desk\n{}", "- Lend a book\n".repeat(9)), "line 1", "1 of 1 case got no id and no label"),
        (
            "a.md",
            six(|n| {
                format!(
                    "## LIB-{n}: Case {n}\n### Umgebung\n- The desk is open today.\n- A clerk is signed in.\n### Steps\n1. Scan\n"
                )
            }),
            "line 1",
            "no preconditions, but have sentences under",
        ),
        (
            "a.md",
            six(|n| {
                format!(
                    "## LIB-{n}: Case {n}\n1. Preconditions\n\nOnline\n\n| Action | Expected |\n|-|-|\n| Scan | Lent |\n"
                )
            }),
            "line 1",
            "the label for that in their summary",
        ),
        (
            "a.csv",
            format!("ID,Title,Steps\n{},Pay,Press\n", six(|n| format!("K-{n},Case {n},Scan\n"))),
            "row 8",
            "got no id",
        ),
        ("a.csv", "ID,Title,Steps\nK-1,Pay,Type 50,000\nK-2,Lend,Scan\n".into(), "row 2", "more cells than the header"),
        (
            "a.md",
            six(whole).replace("**Steps**", "Requirements: Desk open, clerk ready\n\n**Steps**"),
            "line 1",
            "under \"Requirements\"",
        ),
        ("a.md", six(whole).replace(": Case 2", ""), "line 7", "got no title"),
        (
            "a.md",
            six(whole)
                .replace("**Expected:** Lent", &format!("**Tarkistus:**\n{}", "- The book is lent now\n".repeat(3))),
            "line 1",
            "several lines as a field",
        ),
        (
            "a.md",
            six(|n| format!("## Case of {n} books\n1. Scan\n\n"))
                + "## Done\n"
                + &six(|n| format!("- [ ] Goal {n} is met\n")),
            "line 19",
            "1 of 7 cases got no id and no label",
        ),
        (
            "a.md",
            format!("# Desk\n{}", six(|n| format!("- [ ] Open\n- [ ] Scan {n}\n"))),
            "line 2",
            "share their title",
        ),
        (
            "a.csv",
            format!("Title,Steps,Expected\n{},Scan twice,Refused\n", six(|n| format!("Lend {n},Scan,Lent\n"))),
            "row 7",
            "took a further row",
        ),
        ("a.md", six(plain).replace("4 books\n1. Scan", "4 books\nAs above"), "line 10", "sections stand outside"),
        ("a.md", six(plain).replacen("1. Scan", "- Scan", 2), "line 1", "2 of 6 cases got no id and no"),
        (
            "a.md",
            six(whole) + "## Short ones\n| ID | Title |\n|-|-|\n| LIB-1 | Case 1 |\n| LIB-7 | Pay |\n",
            "line 38",
            "no test has the id LIB-7",
        ),
        (
            "a.md",
            format!("# Desk\n## Q1 Often\n{0}## Q2 Seldom\n{0}", six(|n| format!("- [ ] Lend {n}\n  1. Scan\n"))),
            "line 2",
            "several lots of steps",
        ),
        (
            "a.md",
            format!("# Desk\n{}", six(|n| format!("## A clerk can lend a late book {n}\n- [ ] Scan\n"))),
            "line 2",
            "may be steps or cases",
        ),
        (
            "a.csv",
            format!("ID,Steps,Expected,Aihe\n{}", six(|n| format!("K-{n},Scan,Lent,Late books\n"))),
            "row 2",
            "no title",
        ),
        ("a.md", six(whole).replace("1. Scan", "Ennen: the desk is open\n1. Scan"), "line 1", "under \"Ennen\""),
        ("a.csv", "ID,Title,Steps\nK-1,Lend,Scan\nK-2,Pay,2\nK-3,Renew,Press\n".into(), "row 3", "only a number"),
        ("a.csv", "ID,Title,Steps\nK-1,Lend,Scan\nK-1,Renew,Press\n".into(), "row 2", "share their id"),
        (
            "a.csv",
            "ID,Title,Steps\nK-1,Lend,Scan\nK-2,Pay,Press\n,Lend,Scan\n".into(),
            "row 4",
            "got no id, unlike the others",
        ),
        (
            "a.csv",
            "ID,Title,Steps\n1.1,Lend,Open\n1.2,,Scan\n1.3,,Leave\n".into(),
            "row 3",
            "may go on with the case above",
        ),
        ("a.csv", "ID,Name,Preconditions\nK-1,,Online\n".into(), "row 2", "no steps and no result"),
        ("a.md", six(whole).replace("## LIB-4", "## Later\n1. Ask\n## LIB-4"), "line 19", "sections with steps"),
        (
            "a.md",
            "| ID | Title | Steps |\n|-|-|-|\n| 1.1 | Lend | Scan |\n\nLater:\n\n| ID | Title |\n|-|-|\n| 2.1 | Pay |\n".into(),
            "line 7",
            "no test has the id 2.1",
        ),
        ("a.md", six(|n| format!("- [ ] Lend {n}\n  - [ ] It beeps\n")), "line 1", "may be steps or cases"),
        ("a.txt", "ID,Title,Steps\nK-1,Lend, renew,Scan\nK-2,Pay,Press\n".into(),
            "row 2",
            "more cells than the header",
        ),
        (
            "a.md",
            six(|n| format!("## {n}\n**Owner:** QA\n- [ ] It beeps {n}\n- [ ] It blinks {n}\n")),
            "line 2",
            "labels that come again",
        ),
        ("a.md", six(|n| format!("## Lend {n} books\n1. Scan\n\nPostconditions: Lent\n")), "line 1", "have postconditions"),
        (
            "a.md",
            six(|n| format!("## Lend {n} books\n1. Scan\n\nExpected: Lent\n")) + "## If all pass\n1. Ship\n",
            "line 25",
            "neither a result nor",
        ),
("a.md", six(whole).replace("1. Scan", "1. Scan\n\nExpected: Lent") + "## VT100 Support\n1. Look\n", "", "neither a result nor"),
        ("a.md", six(whole) + "\nLIB-9\n", "line 31", "no test has the id LIB-9"),
        (
            "a.md",
            "# Plan\n## Pass criteria\n- [ ] It is fast\n## Desk\n".to_owned() + &six(|n| format!("- [ ] Lend {n}\n")),
            "line 3",
            "checkboxes stand outside",
        ),
        (
            "a.md",
            six(|n| format!("## Desk with {n}\n1. **Lend**\n   - Scan\n2. **Renew**\n   - Press\n")),
            "line 1",
            "no id and no label",
        ),
        ("a.md", "|ID|Title|Steps|\n|-|-|-|\n|1|Lend|Type a | b|\n".into(), "line 3", "more cells than the header"),
        ("a.md", six(whole) + "# Later\n1. Ask\n# More\n1. Wait\n", "line 38", "numbered lists stand outside"),
        ("a.csv", "ID,Title,Steps\n1,Lend,Scan\nName,Renew,Press\n".into(), "row 3", "a label as their id"),
        (
            "a.csv",
            format!("Title,Steps,Owner,Team,Tunnus\n{}", six(|n| format!("Lend {n} books,Scan,,,K-{n}\n"))),
            "row 2",
            "a code such as K-1",
        ),
    ] {
        let file = folder.path().join(name);
        std::fs::write(&file, text).unwrap();
        let doubts = read(&file).1.doubts;
        if !doubts.iter().any(|doubt| doubt.place.ends_with(place) && doubt.why.contains(why)) {
            missed.push(format!(
                "{why} at {place}: {:?}",
                doubts.iter().map(|it| (&it.place, &it.why)).collect::<Vec<_>>()
            ));
        }
    }
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn a_table_of_titles_beside_whole_cases_is_a_doubt() {
    let files = [("all.csv", "ID,Title\nS-1,Desk\nS-2,Web\n"), ("desk.csv", "ID,Title,Steps\nK-1,Lend,Scan\n")];
    assert!(read_folder(&files).1.doubts[0].why.contains("an index of the others"));
}

#[test]
fn in_a_folder_a_document_with_no_case_and_headings_that_may_be_stages_are_doubts() {
    let whole = ("a.md", "# K-1 Lend\n## Steps\n1. Scan\n");
    let doubt_beside = |text: &str| read_folder(&[whole, ("b.md", text)]).1.doubts.remove(0).why;
    assert!(
        doubt_beside("Take a late book to the desk and try to renew it.").contains("whole documents stand outside")
    );
    let stages = [("a.md", "# Lend\n## Begin\n1. Open\n## Go on\n1. Scan\n"), ("b.md", "# Renew\n1. Press\n")];
    assert!(read_folder(&stages).1.doubts[0].why.starts_with("3 of 3 cases got no id"));
}

#[test]
fn a_file_with_no_case_hides_no_doubt_about_the_others() {
    let files = [("a.md", "# Desk\n## Lend\n- Scan\n## Renew\n- Press\n"), ("b.csv", "")];
    assert!(read_folder(&files).1.doubts[0].why.contains("no id and no label"));
}

#[test]
fn a_gap_in_the_ids_and_one_odd_case_are_no_doubt() {
    let case = |n: usize| format!("## LIB-{}: Case {n}\n1. Scan\n2. Repeat step 1, as in LIB-1\n\n", 2 * n);
    let text = six(case) + "## LIB-20: Look around\nTry whatever comes to mind.\n";
    let (tests, report) = read_folder(&[("a.md", &text)]);
    assert!(tests.len() == 7 && report.doubts.is_empty(), "{:?}", report.doubts);
}

#[test]
fn the_clean_fixtures_raise_none() {
    for folder in ["tests/fixtures/documents", "tests/fixtures/formats"] {
        for path in std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()) {
            let doubts = read(&path).1.doubts;
            assert!(doubts.is_empty(), "{}: {doubts:?}", path.display());
        }
    }
}

#[test]
fn a_flat_checklist_a_numbered_list_a_heading_and_one_case_with_many_fields_are_no_doubt() {
    let checklist = format!("## Desk\n{}", six(|n| format!("- [ ] Book {n} is lent\n")));
    let fields = format!("---\ntitle: Lend\n{}---\n1. Scan\n", six(|n| format!("extra_{n}: yes\n")));
    let lists = six(|n| format!("## Lend {n} books\n1. Scan\n2. Leave\n\n"));
    let file = tempfile::Builder::new().suffix(".md").tempfile().unwrap();
    for text in [checklist, fields, lists] {
        std::fs::write(&file, &text).unwrap();
        assert_eq!(read(file.path()).1.doubts.len(), 0, "{text}");
    }
}

#[test]
fn an_earlier_source_hides_no_doubt_about_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["a.csv", "b.md"].map(|name| folder.path().join(name));
    std::fs::write(&files[0], format!("ID,Title,Steps\n{}", six(|n| format!("K-{n},Lend {n},Scan\n")))).unwrap();
    std::fs::write(&files[1], six(|n| format!("{n}. A reader may take {n} books\n"))).unwrap();
    let (_, report) = crate::facade::Workspace::read_with(&files, &Default::default()).unwrap();
    assert!(report.doubts.iter().any(|doubt| doubt.why.contains("many steps")), "{:?}", report.doubts);
}
