//! Markdown, Word, Gherkin, and folders of mixed files.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::core::model::{TestCase, phrase};
use crate::facade::import::{Choices, ImportReport};
use crate::facade::{Source, Workspace};

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
}

pub fn read(path: &Path) -> (Vec<TestCase>, ImportReport) {
    let (workspace, report) = Workspace::read_with(&[path], &Choices::default()).unwrap();
    (workspace.project().tests.values().map(|test| TestCase::clone(test)).collect(), report)
}

pub fn read_folder(files: &[(&str, &str)]) -> (Vec<TestCase>, ImportReport) {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), files);
    read(folder.path())
}

pub fn told(test: &TestCase) -> String {
    let steps: Vec<String> = test.steps.iter().map(|step| format!("{} > {}", step.action, step.expected)).collect();
    format!(
        "{} | {} | {} | {}",
        test.id,
        test.description,
        phrase::split(&test.preconditions).join("; "),
        steps.join("; ")
    )
}

pub const LEND: &str = "LIB-1 | Lend a book | A clerk is signed in | Open the desk > ; Scan the book > It is lent";

#[test]
fn every_layout_gives_the_same_case() {
    for file in fs::read_dir("tests/fixtures/documents").unwrap() {
        let path = file.unwrap().path();
        assert_eq!(read(&path).0.iter().map(told).collect::<Vec<_>>(), [LEND], "{}", path.display());
    }
}

pub fn word_file(body: &str) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("word/document.xml", zip::write::SimpleFileOptions::default()).unwrap();
    write!(archive, "<w:document xmlns:w='w'><w:body>{body}</w:body></w:document>").unwrap();
    archive.finish().unwrap().into_inner()
}

/// A cell's paragraphs stand between `/`, and Word numbers those that open with `#`.
pub fn word_table(rows: &[&[&str]]) -> String {
    let paragraph = |text: &str| match text.strip_prefix('#') {
        Some(item) => {
            format!("<w:p><w:pPr><w:numPr><w:numId w:val='1'/></w:numPr></w:pPr><w:r><w:t>{item}</w:t></w:r></w:p>")
        }
        None => format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"),
    };
    let cell = |text: &&str| format!("<w:tc>{}</w:tc>", text.split('/').map(paragraph).collect::<String>());
    let row = |cells: &&[&str]| format!("<w:tr>{}</w:tr>", cells.iter().map(cell).collect::<String>());
    format!("<w:tbl>{}</w:tbl>", rows.iter().map(row).collect::<String>())
}

#[test]
fn word_has_a_table_a_case_or_one_for_all() {
    let header: &[&str] = &["ID", "Title", "Preconditions", "Steps", "Expected result"];
    let lend: &[&str] =
        &["LIB-1", "Lend a book", "A clerk is signed in", "#Open the desk/#Scan the book", "It is lent"];
    let renew: &[&str] = &["LIB-2", "Renew", "", "Press Renew", "It is renewed"];
    let form = |texts: &[&str]| {
        let rows: Vec<[&str; 2]> = header.iter().zip(texts).map(|(label, text)| [*label, *text]).collect();
        word_table(&rows.iter().map(|row| &row[..]).collect::<Vec<_>>())
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    let cut_in_two = word_table(&[header, lend]) + &word_table(&[renew]);
    for body in [word_table(&[header, lend, renew]), cut_in_two, form(lend) + &form(renew)] {
        fs::write(&file, word_file(&body)).unwrap();
        let tests: Vec<String> = read(file.path()).0.iter().map(told).collect();
        assert_eq!(tests, [LEND, "LIB-2 | Renew |  | Press Renew > It is renewed"], "{body}");
    }
}

#[test]
fn headings_above_cases_are_suites_and_their_preconditions_hold_within_them() {
    let case = |title: &str| format!("### {title}\n**Steps**\n1. Go\n\n");
    let text = format!(
        "# Library\n**Preconditions:** Online\n\n## Desk\n**Preconditions:** Signed in\n\n{}{}## Web\n{}",
        case("Lend"),
        case("Renew"),
        case("Search")
    );
    let (tests, _) = read_folder(&[("all.md", &text)]);
    let read: Vec<_> = tests.iter().map(|test| [&test.suite, &test.description, &test.preconditions]).collect();
    let desk = |title| ["Library > Desk", title, "Online\nSigned in"];
    assert_eq!(read, [desk("Lend"), desk("Renew"), ["Library > Web", "Search", "Online"]]);
}

#[test]
fn an_id_stays_whole_whatever_its_letters_say() {
    for ids in [["TC-8b.1", "TC-8b.2"], ["TC-BF.1", "TC-BF.2"], ["INPUT-01", "INPUT-02"]] {
        let text = ids.map(|id| format!("### {id}: Lend\n**Steps**\n1. Scan\n\n")).concat();
        let tests: Vec<String> = read_folder(&[("a.md", &text)]).0.iter().map(told).collect();
        assert_eq!(tests, ids.map(|id| format!("{id} | Lend |  | Scan > ")));
    }
}

#[test]
fn a_case_with_an_id_and_only_a_result_is_kept() {
    let whole = "## K-1 Lend\n**Preconditions:** Online\n\n**Steps:** Scan\n\n**Expected:** Lent\n\n";
    let text = [whole, &whole.replace("K-1", "K-2"), "## K-3 Lend twice\n**Expected:** Refused\n"].concat();
    assert_eq!(told(&read_folder(&[("a.md", &text)]).0[2]), "K-3 | Lend twice |  |  > Refused");
}

#[test]
fn the_preconditions_of_a_template_hold_for_no_case() {
    let template = "# Desk\n| Field | Means |\n|-|-|\n| ID | A code |\n| Preconditions | What must hold |\n\n";
    let cases = "## K-1 Lend\n**Steps:** Scan\n\n## K-2 Renew\n**Steps:** Press\n";
    let tests: Vec<String> = read_folder(&[("a.md", &[template, cases].concat())]).0.iter().map(told).collect();
    assert_eq!(tests, ["K-1 | Lend |  | Scan > ", "K-2 | Renew |  | Press > "]);
}

#[test]
fn numbered_results_go_on_after_a_note() {
    let text =
        "## K-1 Lend\nSteps:\n\n1\\. Scan\n\nExpected:\n\n1\\. It beeps\n\nNote: not at night\n\n2\\. It is lent\n";
    let (tests, _) = read_folder(&[("a.md", text)]);
    assert!(tests[0].steps[0].expected.contains("It is lent"), "{:?}", tests[0]);
}

#[test]
fn a_row_with_steps_is_a_case_whatever_its_id_and_a_feature_may_be_its_title() {
    let text = "ID,Component,Steps,Expected\nLend a book,Desk loan,Scan,Lent\nRenew a loan,Web renewal,Press,Done\n";
    let tests: Vec<String> = read_folder(&[("a.csv", text)]).0.iter().map(told).collect();
    assert_eq!(tests, ["Lend a book | Desk loan |  | Scan > Lent", "Renew a loan | Web renewal |  | Press > Done"]);
}

#[test]
fn what_only_looks_like_a_number_an_id_or_a_label_changes_no_reading() {
    let told_of = |name: &str, text: &str| read_folder(&[(name, text)]).0.iter().map(told).collect::<Vec<_>>();
    assert_eq!(
        told_of("a.csv", "ID,Title,Steps\nK-1,Call,010-XXXX is typed\n"),
        ["K-1 | Call |  | 010-XXXX is typed > "]
    );
    let checks = "# Smoke\n## Common setup\n- [ ] Online\n## Web\n- [ ] A\n- [ ] B\n- [ ] C\n## Desk\n- [ ] Lend\n- [ ] Renew\n- [ ] Return\n- [ ] Reserve\n## BIP-70\n- [ ] Pay\n";
    assert_eq!(told_of("a.md", checks)[7], "T8 | Pay | Online | Pay > ");
    let cases = "Test cases:\n\nTest case 1: Lend\n\nSteps: Scan\n\nTest case 2: Renew\n\nSteps: Press\n";
    assert_eq!(told_of("a.md", cases)[0], "Test case 1 | Lend |  | Scan > ");
    let cited = "## K-1 Lend\n### Steps\n1. Scan\n### Expected\n**Step 1:**\n- It beeps\n";
    assert!(matches!(&read_folder(&[("a.md", cited)]).0[0].steps[..], [only] if only.expected.contains("It beeps")));
    let coloured = "# language: it\nFunzionalita\u{300}: F\nScenario: S\n\x1b[32mQuando giro\x1b[0m\n";
    assert_eq!(told_of("a.feature", coloured), ["T1 | S |  | giro > "]);
}

#[test]
fn a_title_comes_from_criteria_before_the_steps_and_never_from_test_data() {
    let table = "ID,Acceptance criteria,Test steps,Expected result\nK-1,A book is lent,Scan,It beeps\n";
    assert_eq!(told(&read_folder(&[("a.csv", table)]).0[0]), "K-1 | A book is lent |  | Scan > It beeps");
    let data = "## K-1 Lend\n**Test data:**\n\n| Field | Value |\n|-|-|\n| Name | Ann |\n| Description | New |\n\n**Steps:** Scan\n";
    assert_eq!(told(&read_folder(&[("a.md", data)]).0[0]), "K-1 | Lend |  | Scan > ");
}

#[test]
fn a_suite_on_the_first_row_of_its_group_holds_under_a_note() {
    let table = "ID,Module,Title,Steps\nRun these first\nK-1,Desk,Lend,Scan\nK-2,,Renew,Press\nK-3,Web,Search,Type\n";
    let suites: Vec<String> = read_folder(&[("a.csv", table)]).0.into_iter().map(|test| test.suite).collect();
    assert_eq!(suites, ["Desk", "Desk", "Web"]);
}

#[test]
fn a_sections_number_goes_into_the_ids_from_either_side() {
    for text in ["section no,test no,Title\n7,1,Lend\n8,1,Pay\n", "Title,test no,section no\nLend,1,7\nPay,1,8\n"] {
        let ids: Vec<String> = read_folder(&[("a.csv", text)]).0.into_iter().map(|test| test.id).collect();
        assert_eq!(ids, ["7.1", "8.1"], "{text}");
    }
}

#[test]
fn an_id_that_files_share_takes_the_files_name_and_keeps_it() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), &[("desk.md", "## TC001 Lend\n1. Scan\n"), ("web.md", "## TC001 Search\n1. Type\n")]);
    let mut workspace = Workspace::read(&[folder.path()]).unwrap();
    fs::remove_file(folder.path().join("desk.md")).unwrap();
    let report = workspace.import_with(&[Source::Path(folder.path().into())], &Choices::default()).unwrap();
    assert_eq!(report.summary, "Tests: 0 new, 0 changed, 1 unchanged, 1 gone. Data: 0.");
    assert_eq!(workspace.project().tests.names().collect::<Vec<_>>(), ["desk/TC001", "web/TC001"]);
}

#[test]
fn what_is_no_test_is_passed_over_in_a_folder_and_listed() {
    let others = [
        ("README.md", "# Tests\n## Steps\n1. Install\n## Expected\nIt runs\n"),
        ("onboarding.md", "# Joining\n## Prerequisites\n- A laptop\n## Steps\n1. Ask for access\n"),
        ("week.md", "<!-- Runorder guide -->\n## TC001 Lend\n1. Scan\n"),
        ("results.csv", "position,id,title,verdict\n1,A,Lend,pass\n"),
        ("junit.xml", "<testsuite failures='0'><testcase name='A' classname='B'/></testsuite>"),
        ("order.xml", "<testplan><executables><link><testcase name='A'/></link></executables></testplan>"),
        ("bugs.csv", "ID,Title,Found by,Build,Status\nB1,It crashes,QA,7,Open\n"),
        ("map.xmind", ""),
    ];
    let (tests, report) = read_folder(&[&others[..], &[("tests.csv", "ID,Title,Steps\nA,Lend,Scan\n")]].concat());
    assert_eq!(tests.iter().map(|test| &test.id).collect::<Vec<_>>(), ["A"]);
    assert_eq!(report.left_out.len(), others.len(), "{:?}", report.left_out);
}

#[test]
fn a_format_that_is_not_read_is_refused_by_its_name() {
    let folder = tempfile::tempdir().unwrap();
    for (name, format) in [("a.xmind", "XMind"), ("a.rst", "reStructuredText"), ("a.PDF", "PDF")] {
        write(folder.path(), &[(name, "ID,Title\n1,Lend\n")]);
        let why = Workspace::read(&[folder.path().join(name)]).unwrap_err().to_string();
        assert!(why.contains(format) && why.contains("does not read: "), "{why}");
    }
}

#[test]
fn gherkin_is_read_in_every_language_with_every_keyword() {
    let languages: serde_json::Value =
        serde_json::from_str(include_str!("../../../../../assets/gherkin-languages.json")).unwrap();
    for (code, keywords) in languages.as_object().unwrap() {
        let words = |kind: &str| keywords[kind].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let last = |kind: &str| words(kind).next_back().unwrap();
        let mut text = format!("# language: {code}\n{}: F\n", last("feature"));
        for scenario in words("scenario").chain(words("scenarioOutline")) {
            text += &format!("{scenario}: S\n{}g\n{}w\n{}t\n", last("given"), last("when"), last("then"));
            text.extend(words("and").chain(words("but")).map(|word| format!("{word}t\n")));
        }
        let (tests, _) = read_folder(&[("a.feature", &text)]);
        assert_eq!(tests.len(), words("scenario").count() + words("scenarioOutline").count(), "{code}");
        let results = "t\n".repeat(words("and").count() + words("but").count());
        assert_eq!(told(&tests[0]), format!("T1 | S | g | w > {results}t"), "{code}");
    }
}
