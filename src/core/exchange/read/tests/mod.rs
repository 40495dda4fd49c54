mod cases;
pub mod documents;
mod doubts;
mod layouts;
mod random_layouts;
mod sections;
mod steps;
mod tables;
mod teaching;
mod word;

use std::fs;

use super::*;
use crate::core::model::{Millis, Project, TestCase, phrase};
use crate::facade::import::{Choices, Meaning};
use crate::facade::{Cancel, Workspace};
use crate::testing::{project, request, workspace};

#[test]
fn every_format_gives_the_same_two_cases() {
    for file in fs::read_dir("tests/fixtures/formats").unwrap().map(|file| file.unwrap().path()) {
        let (name, workspace) = (file.file_name().unwrap().to_str().unwrap(), Workspace::read(&[&file]).unwrap());
        let [first, second] = &workspace.project().tests.values().collect::<Vec<_>>()[..] else {
            panic!("{name}: not two cases")
        };
        let told = |test: &TestCase| {
            let actions = test.steps.iter().map(|step| step.action.replace('\n', " ")).collect::<Vec<_>>().join(" ");
            format!("{}: {actions}: {}", test.description, test.steps.last().unwrap().expected)
        };
        assert_eq!(
            [told(first), told(second)],
            ["Sign in: Open the page: It opens", "Pay: Press Pay Confirm: A receipt shows"],
            "{name}"
        );
        let needs = [first, second].map(|test| phrase::split(&test.preconditions).pop().unwrap_or_default());
        assert_eq!(
            needs,
            if name == "azure.csv" { ["", ""] } else { ["An account exists", "Cart has an item"] },
            "{name}"
        );
        if name.starts_with("test") {
            assert_eq!(
                (&second.after[..], first.duration, first.priority),
                (&[first.id.as_str().into()][..], Some(Millis(120_000)), Some(3.0)),
                "{name}"
            );
        }
    }
}

#[test]
fn importing_again_updates_keeps_the_survey_and_is_undone_at_once() {
    let mut workspace = workspace(&["ID,Title,Preconditions\nA,One,Online\nB,Two,Online\nC,Three,\n"]);
    crate::testing::edit_test(&mut workspace, "A", |form| form.resources.typed = "Headset".into());
    let before = workspace.project().clone();
    let report = workspace
        .import_with(
            &[Source::Pasted("ID,Title,Preconditions\na,One,Offline\nB,Two,Online\nD,Four,\n".into())],
            &Choices::default(),
        )
        .unwrap();
    assert_eq!(report.summary, "Tests: 1 new, 1 changed, 1 unchanged, 1 gone. Data: 0.");
    let (_, test) = workspace.project().tests.named("A").unwrap();
    assert!(test.changed && test.preconditions == "Offline" && test.resources == ["Headset"]);
    workspace.undo().unwrap();
    assert_eq!(*workspace.project(), before);
}

#[test]
fn headings_are_known_in_many_languages() {
    for header in [
        "№;Название;Предусловие;№ шага;Действие;Ожидаемый результат",
        "Lp.;Tytuł;Warunki wstępne;Nr kroku;Kroki;Oczekiwany rezultat",
        "No;TEST ADI;Ön Koşullar;Adım No;Test Adımları;Beklenen Sonuç",
        "STT;Tiêu đề;Tiền điều kiện;Step;Các bước thực hiện;Kết quả mong đợi",
        "用例編號;測試項目;前置條件;Step;測試步驟;預期結果",
    ] {
        let project = project(&[&format!("{header}\n7;Pay;Online;1;Press Pay;Paid\n8;Quit;;1;Close;Gone\n")]);
        let test = project.tests.named("7").unwrap().1;
        let [step] = &test.steps[..] else { panic!("{header}: {:?}", test.steps) };
        let read = [&test.description, &test.preconditions, &step.action, &step.expected];
        assert_eq!(read, ["Pay", "Online", "Press Pay", "Paid"], "{header}");
    }
}

#[test]
fn a_corrected_header_is_remembered() {
    let mut workspace = Workspace::in_memory();
    let rows = |rows: &str| [Source::Pasted(format!("Tunnus\tOtsikko\tEhdot\n{rows}"))];
    let mut choices = Choices::default();
    assert!(workspace.view().preview_import(&rows("1\tKirjaudu\tTili\n"), &choices).unwrap().refusal.is_some());
    for (heading, word) in [("Tunnus", "id"), ("Otsikko", "title"), ("Ehdot", "preconditions")] {
        choices.set_meaning(heading, Meaning::parse(word).unwrap());
    }
    workspace.import_with(&rows("1\tKirjaudu\tTili\n"), &choices).unwrap();
    workspace.import_with(&rows("2\tMaksa\tKori\n"), &Choices::default()).unwrap();
    assert_eq!(workspace.project().tests.named("2").unwrap().1.preconditions, "Kori");
}

#[test]
fn a_bad_cell_is_named_and_changes_nothing() {
    let mut workspace = workspace(&["id,needs\nA,1 Email\n"]);
    let before = workspace.project().clone();
    let why = workspace
        .import_with(&[Source::Pasted("id,needs,duration\nB,,5\n\nC,,soon\n".into())], &Choices::default())
        .unwrap_err()
        .to_string();
    assert!(why.contains("row 4") && why.contains("duration") && why.contains("\"soon\" is not a time"), "{why}");
    assert_eq!(*workspace.project(), before);
}

const AWKWARD: [&str; 2] = [
    "id,description,needs,leaves,steps,cluster\n007,=A1+1,\"2 \"\"3 GIFs; big\"\"\",+1 Email,<script>x</script> | *a*,C\n1.10,'Tis 邮件,Language = de @ AUX,reset,,C\n",
    "name,kind,add,description\nEmail,count,1.5,@home\nLanguage,setting,2 min,\n",
];

#[test]
fn export_and_then_import_gives_the_same_project() {
    let (folder, original) = (tempfile::tempdir().unwrap(), workspace(&AWKWARD));
    let forms = |project: &Project| {
        (
            project.tests.values().map(|it| it.to_form()).collect::<Vec<_>>(),
            project.data.values().map(|it| it.to_form()).collect::<Vec<_>>(),
        )
    };
    for path in ["sheets", "suite.xlsx"].map(|name| folder.path().join(name)) {
        original.export(&path).unwrap();
        assert_eq!(forms(Workspace::read(&[path]).unwrap().project()), forms(original.project()));
    }
    assert!(fs::read_to_string(folder.path().join("sheets/tests.csv")).unwrap().contains(",'=A1+1,"));
}

#[test]
fn users_text_stays_text_in_every_guide() {
    let (folder, plan) =
        (tempfile::tempdir().unwrap(), workspace(&AWKWARD).plan(&request(), &Cancel::default()).unwrap());
    let guide = |ending: &str| {
        let path = folder.path().join("guide").with_extension(ending);
        plan.save_guide(&path).map(|()| fs::read(path).unwrap()).unwrap()
    };
    for (ending, shown) in
        [("html", "&lt;script&gt;"), ("md", "&lt;script\\>x&lt;/script\\> \\| \\*a\\*"), ("csv", "'=A1+1")]
    {
        assert!(String::from_utf8(guide(ending)).unwrap().contains(shown), "{ending}");
    }
    let grids = Grid::from_workbook("guide", &guide("xlsx")).unwrap();
    assert!(grids.iter().flat_map(|grid| &grid.rows).any(|row| row.filled().any(|cell| cell == "=A1+1")));
}

#[test]
fn a_plan_goes_back_in_the_shape_that_it_came_in() {
    let folder = tempfile::tempdir().unwrap();
    let back = |source: &str, ending: &str| {
        let (path, workspace) = (
            folder.path().join("back").with_extension(ending),
            Workspace::read(&[format!("tests/fixtures/formats/{source}")]).unwrap(),
        );
        workspace
            .plan(&request(), &Cancel::default())
            .and_then(|plan| plan.titled_guide("Plan")?.hand_back(&path))
            .unwrap();
        fs::read_to_string(path).unwrap()
    };
    assert_eq!(back("testrail.xml", "txt"), "C1\nC2\n");
    let table = back("zephyr.csv", "csv");
    assert!(
        table.starts_with("Key,Name,")
            && table.contains("It opens,1,Make sure: An account exists,30\n")
            && table.ends_with("Confirm,A receipt shows,,,\n"),
        "{table}"
    );
    let order = back("testlink.xml", "xml");
    let numbers = roxmltree::Document::parse(&order)
        .unwrap()
        .descendants()
        .filter(|node| node.is_text())
        .filter_map(|node| node.text()?.parse().ok())
        .collect::<Vec<u32>>();
    assert_eq!(numbers, [1, 2, 1, 2, 1, 2]);
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let many = |count: usize, row: &dyn Fn(usize) -> String| (0..count).map(row).collect::<String>();
    let cases = [
        (format!("id,needs\n{}", many(20_001, &|at| format!("T{at},\n"))), "20,000"),
        (format!("name,add\n{}", many(20_001, &|at| format!("D{at},1\n"))), "20,000"),
        (format!("id,needs\nA,{}\n", many(1_001, &|at| format!("D{at};"))), "1,000"),
        (format!("id,needs\n{}", many(10_001, &|at| format!("T{at},D{at}; E{at}\n"))), "20,000"),
        (format!("id,needs{}\n", ",".repeat(10_000_000)), "10 MB for a row"),
        (format!("Feature: Long\n{}", "Scenario: Again\n".repeat(700_000)), "10 MB for a Gherkin file"),
        (format!("<testsuite {}/>", "=".repeat(5_000_000)), "5,000,000"),
        ("x".repeat(50_000_001), "50 MB"),
        ("id,needs\nA,Email @ PUT 7\n".into(), "limit is 6"),
        ("id,needs\nA,1000001 Email\n".into(), "1,000,000"),
        ("name,add\nEmail,25 h\n".into(), "24 h"),
        (format!("<testsuite>{}", "<testsuite>".repeat(100_000)), "200"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (text, limit) in cases {
        fs::write(folder.path().join("input"), text).unwrap();
        let why = Workspace::read(&[folder.path().join("input")]).unwrap_err().to_string();
        assert!(why.contains("limit") && why.contains(limit), "{why}");
    }
}

#[test]
fn a_feature_that_is_commented_out_is_skipped_with_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.feature"), "# Feature: Old\n\n#  Scenario: Gone\n").unwrap();
    fs::write(folder.path().join("new.feature"), "Feature: New\n Scenario: Here\n  Given a cart\n").unwrap();
    let found = read(&[Source::Path(folder.path().into())], &Layouts::default(), false).unwrap();
    assert!(found.tests.len() == 1 && found.skipped[0].why.contains("only comments"), "{found:?}");
}

#[test]
fn an_open_document_is_refused_if_its_repeats_come_to_too_much() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = |rows: usize, columns: usize, text: &str| {
        let cell = |text: &str, columns: usize| match text {
            "" => format!("<table:table-cell table:number-columns-repeated='{columns}'/>"),
            _ => format!(
                "<table:table-cell table:number-columns-repeated='{columns}' office:value-type='string'>\
                 <text:p>{text}</text:p></table:table-cell>"
            ),
        };
        let row =
            |rows, cells| format!("<table:table-row table:number-rows-repeated='{rows}'>{cells}</table:table-row>");
        let rows = row(1, cell("id", 1) + &cell("needs", 1)) + &row(1, cell("A", 1)) + &row(rows, cell(text, columns));
        let content = format!(
            "<office:body xmlns:office='o' xmlns:table='t' xmlns:text='x'>\
             <table:table table:name='tests'>{rows}</table:table></office:body>"
        );
        let mut archive = zip::ZipWriter::new(file.reopen().unwrap());
        file.as_file().set_len(0).unwrap();
        let kind = "application/vnd.oasis.opendocument.spreadsheet";
        for (name, text) in [("mimetype", kind), ("META-INF/manifest.xml", ""), ("content.xml", &content)] {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            std::io::Write::write_all(&mut archive, text.as_bytes()).unwrap();
        }
        archive.finish().unwrap();
        Workspace::read(&[file.path()]).map(|read| read.project().tests.len()).map_err(|why| why.to_string())
    };
    assert_eq!(read(1_000_000, 16_000, ""), Ok(1));
    assert!(read(90_000, 1_000, "x").unwrap_err().contains("5,000,000"));
    assert!(read(4_000, 1_000, &"x".repeat(1_000)).unwrap_err().contains("200 MB"));
}

#[test]
fn a_sheet_as_people_save_it_reads_like_a_clean_one() {
    let form = |sheet: &str| project(&[sheet]).tests.values().map(|test| test.to_form()).collect::<Vec<_>>();
    let clean = form("id,needs,duration\nA,1 Email; 2 GIF,90\nB,1 Email,60\n");
    for sheet in [
        "My suite\n\nID;Needs ;Duration (min)\r\nA;\"1 Email; 2 GIF\";1,5\r\n;;\r\nB;1 Email;1\r\n",
        "duration\tid\tneeds\n1:30\tA\t1 Email; 2 GIF\n1 min\tB\tEmail\n",
    ] {
        assert_eq!(form(sheet), clean, "{sheet:?}");
    }
}

#[test]
fn units_totals_and_titles_are_listed_and_are_no_tests() {
    let read = |sheet: &str| {
        let found = read(&[Source::Pasted(sheet.into())], &Layouts::default(), false).unwrap();
        let tests = found.tests.iter().map(|found| format!("{}/{}", found.test.suite, found.test.id));
        (tests.collect::<Vec<_>>().join(" "), found.data.len(), found.skipped.len(), found.notices.len())
    };
    let head = "ID,Title,Step,Step Action\n";
    for (sheet, tests, data, skipped, notices) in [
        (format!("{head},,-,\nA,One,1,Go\nB,Two,2,Go\nTotal,,3,\n"), "/A /B", 0, 2, 0),
        (format!("Report\nValues\n{head}A,One,,Go\n{head}B,Two,,Go\n"), "/A /B", 0, 2, 0),
        (format!("Cart\n{head}A,One,,Go\nMail\n{}B,Two,,Go\n", head.to_uppercase()), "Cart/A Mail/B", 0, 0, 0),
        (format!("{head}1.0,One,,Go\n2.0,Two,,Go\n"), "/1.0 /2.0", 0, 0, 1),
        ("```csv\nid,needs,duration\nA,Email,5\nB,,7\n```\n".into(), "/A /B", 0, 2, 0),
        ("id,needs,duration\nA,Email,5\nB,,7\nSum,,12\n".into(), "/A /B", 0, 1, 0),
        ("id,needs,duration\nA,Email,5\nB,,7\nSum,,9\n".into(), "/A /B /Sum", 0, 0, 0),
        ("name,kind,add\n,,(s)\nEmail,count,5\nGIF,count,7\nTotal,,12\n".into(), "", 2, 2, 0),
    ] {
        assert_eq!(read(&sheet), (tests.into(), data, skipped, notices), "{sheet}");
    }
}

#[test]
fn a_precondition_is_found_however_its_row_is_typed() {
    let sheet = "TCID,Issue type,Test Summary,Precondition,Action\n８,Ｐｒｅｃｏｎｄｉｔｉｏｎ,Online,,\n1,Test,Pay,8,Go\n1,,Pay.,,Confirm\n";
    let project = project(&[sheet]);
    let tests: Vec<_> = project.tests.values().map(|test| (test.preconditions.as_str(), test.steps.len())).collect();
    assert_eq!(tests, [("Online", 2)]);
}

#[test]
fn a_precondition_with_no_text_stays_as_its_code() {
    let project =
        project(&["TCID,Issue type,Test Summary,Precondition,Action\n8,Precondition,,,\n1,Test,Pay,8; Online,Go\n"]);
    assert_eq!(project.tests.values().map(|test| &test.preconditions).collect::<Vec<_>>(), ["8; Online"]);
}
