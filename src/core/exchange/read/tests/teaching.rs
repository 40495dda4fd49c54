//! Layouts that are marked in the preview, given as a file, or remembered.

use std::fs;

use super::documents::told;
use crate::facade::draft::ServedProject;
use crate::facade::import::{Choices, Meaning, PieceRow, Preview, Reach};
use crate::facade::{Source, Workspace};

struct Lesson {
    folder: tempfile::TempDir,
    workspace: Workspace,
    sources: [Source; 1],
    choices: Choices,
}

impl Lesson {
    fn on(name: &str, text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        let sources = [Source::Path(folder.path().join(name))];
        Self { folder, workspace: Workspace::in_memory(), sources, choices: Choices::default() }
    }

    fn preview(&self) -> Preview {
        self.workspace.view().preview_import(&self.sources, &self.choices).unwrap()
    }

    fn mark(&mut self, text: &str, meaning: &str) -> &mut Self {
        let preview = self.preview();
        match meaning {
            "begins" | "begins too" | "begins in its file" => {
                let reach =
                    Reach { keeps_others: meaning.ends_with("too"), is_for_one_file: meaning.ends_with("file") };
                self.choices.begin_cases_at(piece(&preview, text).beginnings().next().unwrap(), reach, &preview);
            }
            "skip" | "read" => {
                self.choices.set_skipped(piece(&preview, text).line().unwrap(), meaning == "skip", &preview);
            }
            "skip its file" => self.choices.set_skipped(piece(&preview, text).file().unwrap(), true, &preview),
            _ => self.choices.teach(piece(&preview, text), Meaning::parse(meaning).unwrap()),
        }
        self
    }

    fn import(&mut self) -> Vec<String> {
        self.workspace.import_with(&self.sources, &std::mem::take(&mut self.choices)).unwrap();
        self.workspace.project().tests.values().map(|test| told(test)).collect()
    }
}

fn pieces(preview: &Preview) -> impl Iterator<Item = PieceRow<'_>> {
    (0..preview.piece_count()).filter_map(|at| preview.piece(at))
}

fn piece<'a>(preview: &'a Preview, text: &str) -> PieceRow<'a> {
    pieces(preview).find(|piece| piece.text().contains(text)).unwrap()
}

const FINNISH: &str = "## K-1 Lainaa\nEhdot: Tiski on auki\n\nTee: Skannaa\n\nTulos: Lainassa\n\n\
    ## K-2 Palauta\nEhdot: Laina on\n\nTee: Pudota\n\nTulos: Hyllyssä\n";
const TAUGHT: [&str; 2] =
    ["K-1 | Lainaa | Tiski on auki | Skannaa > Lainassa", "K-2 | Palauta | Laina on | Pudota > Hyllyssä"];

#[test]
fn the_parts_of_one_case_teach_all_and_the_next_edition_follows() {
    let mut lesson = Lesson::on("tests-1.md", FINNISH);
    lesson.mark("Ehdot", "preconditions").mark("Tee", "steps").mark("Tulos", "expected");
    assert!(lesson.preview().report.doubts.is_empty());
    assert_eq!(lesson.import(), TAUGHT);
    let next = lesson.folder.path().join("tests-2.md");
    fs::write(&next, FINNISH.replace("Pudota", "Anna")).unwrap();
    lesson.sources = [Source::Path(next)];
    assert_eq!(lesson.import()[1], TAUGHT[1].replace("Pudota", "Anna"));
}

#[test]
fn importing_with_the_right_layout_mends_the_same_records_and_drops_their_stray_fields() {
    let case = |id: &str, title: &str| {
        format!("## {id}{title}\n**Go #{title}:** Open\n\n**Vaiheet:**\n- Scan\n\n1. Leave\n\n")
    };
    for ids in [["K-1 ", "K-2 "], ["", ""]] {
        let mut lesson = Lesson::on("a.md", &(case(ids[0], "Lend") + &case(ids[1], "Renew")));
        lesson.import();
        let records = |lesson: &Lesson| lesson.workspace.project().tests.iter().map(|(id, _)| id).collect::<Vec<_>>();
        let before = records(&lesson);
        assert!(lesson.mark("Vaiheet", "steps").import()[1].contains("Scan"));
        assert_eq!(records(&lesson), before);
        assert!(lesson.workspace.project().tests.values().all(|test| test.fields.len() == 1));
    }
}

#[test]
fn unlabelled_lines_are_taught_by_their_kind() {
    let mut lesson =
        Lesson::on("a.md", "## Lend\nOnline\n1. Open\n   - It opens\n2. Scan\n\n## Renew\nLate\n1. Press\n   - Done\n");
    lesson.mark("Online", "preconditions").mark("It opens", "expected");
    assert_eq!(lesson.import(), ["T1 | Lend | Online | Open > It opens; Scan > ", "T2 | Renew | Late | Press > Done"]);
}

#[test]
fn one_line_says_what_begins_a_case() {
    let mut lesson = Lesson::on("a.md", "# Desk\nLend a book\n1. Scan\n\nRenew a loan\n1. Press\n");
    assert_eq!(
        lesson.mark("Lend a book", "begins").import(),
        ["T1 | Lend a book |  | Scan > ", "T2 | Renew a loan |  | Press > "]
    );
    let mut lesson = Lesson::on("a.csv", "Group,Title,Steps\nA,Lend,Open\n,Go on,Scan\nB,Renew,Press\n");
    assert_eq!(
        lesson.mark("Group", "begins").import(),
        ["T1 | Lend |  | Open > ; Scan > ", "T2 | Renew |  | Press > "]
    );
}

#[test]
fn one_file_of_a_folder_is_taught_apart_and_remembered() {
    let mut lesson = Lesson::on("desk.md", "## K-1 Lend\n**Steps**\n- Open\n- Scan\n\n**Expected:** Lent\n");
    fs::write(lesson.folder.path().join("web.md"), "# Web\n- Search by title\n- Renew a loan\n").unwrap();
    lesson.sources = [Source::Path(lesson.folder.path().into())];
    let taught = [
        "K-1 | Lend |  | Open > ; Scan > Lent",
        "T1 | Search by title |  | Search by title > ",
        "T2 | Renew a loan |  | Renew a loan > ",
    ];
    assert_eq!(lesson.mark("Search by title", "begins in its file").import(), taught);
    assert_eq!(lesson.preview().report.summary, "Tests: 0 new, 0 changed, 3 unchanged, 0 gone. Data: 0.");
}

#[test]
fn inputs_and_outputs_are_offered_as_needs_and_leaves() {
    for (name, text) in [
        ("a.csv", "Test,Inputs,Outputs\n1,\"2 Email\n1 GIF\",3 Email\n2,1 GIF,1 GIF\n"),
        ("a.md", "## K-1 Send\n**Inputs**\n- 2 Email\n- 1 GIF\n\n**Steps:** Send\n\n**Outputs:** 3 Email\n"),
    ] {
        let mut lesson = Lesson::on(name, text);
        let proposals = lesson.preview().proposals();
        lesson.choices.take(proposals.iter().find(|proposal| proposal.wording.contains("as needs")).unwrap());
        lesson.import();
        let test = lesson.workspace.project().tests.values().next().unwrap().clone();
        assert_eq!((test.needs.len(), test.leaves[0].to_string()), (2, "3 Email".into()), "{name}");
    }
}

#[test]
fn every_line_of_a_document_is_shown_once_with_what_it_became() {
    let text = "Read me first\n# Desk\n## K-1 Lend\nPreconditions: Online\n1. Scan\n\nExpected: Lent\n\n**Owner:** QA\n## K-2 Renew\n1. Press\n";
    let preview = Lesson::on("a.md", text).preview();
    let became: Vec<String> = pieces(&preview).map(|piece| piece.meaning().unwrap().label()).collect();
    assert_eq!(became, ["Left out", "Suite", "Title", "Precondition", "Step", "Result", "Field", "Title", "Step"]);
}

#[test]
fn a_saved_layout_reads_the_same_and_a_bad_one_is_refused() {
    let mut lesson = Lesson::on("a.md", FINNISH);
    let file = lesson.folder.path().join("layout.json");
    lesson
        .mark("Ehdot", "preconditions")
        .mark("Tee", "steps")
        .mark("Tulos", "expected")
        .preview()
        .save_layout(&file)
        .unwrap();
    lesson.choices = Choices::default();
    lesson.choices.load_layout(&file).unwrap();
    assert_eq!(lesson.import(), TAUGHT);
    for (json, why) in [
        (r#"{"cases": ["paragraph"]}"#, "begins no case"),
        (r#"{"labels": {"A": "stepz"}}"#, "is not a meaning"),
        ("{\"label\": 1}", "unknown field"),
    ] {
        fs::write(&file, json).unwrap();
        assert!(lesson.choices.load_layout(&file).unwrap_err().to_string().contains(why), "{json}");
    }
}

#[test]
fn a_proposed_layout_changes_nothing_until_it_is_picked() {
    let mut lesson = Lesson::on("a.md", FINNISH);
    let json = r#"{"labels": {"Ehdot": "preconditions", "Tee": "steps", "Tulos": "expected"}}"#;
    let project = lesson.folder.path().join("team.runorder");
    lesson.workspace.save_as(&project).unwrap();
    let served = ServedProject::at(&project).unwrap();
    assert!(served.propose_layout(r#"{"cases": ["page"]}"#, FINNISH.into()).is_err());
    assert!(served.propose_layout(json, FINNISH.into()).unwrap().contains(r#""action":"Pudota""#));
    assert_eq!(lesson.workspace.take_proposals().unwrap().len(), 1);
    assert!(!lesson.preview().report.doubts.is_empty());
    let proposal = lesson.preview().proposals().remove(0);
    lesson.choices.take(&proposal);
    assert_eq!(lesson.import(), TAUGHT);
}

#[test]
fn a_sheet_of_forms_in_an_unknown_language_is_taught_by_its_labels() {
    let mut lesson = Lesson::on("a.csv", "Nimi,Lainaa\nTee,Skannaa\nNimi,Palauta\nTee,Pudota\n");
    lesson.mark("Tee", "begins").mark("Nimi", "title").mark("Nimi", "begins").mark("Tee", "steps");
    assert_eq!(lesson.import(), ["T1 | Lainaa |  | Skannaa > ", "T2 | Palauta |  | Pudota > "]);
}

#[test]
fn a_skipped_line_takes_all_under_it_along_and_can_be_read_again() {
    let text = "# Desk\nKey:\n- Red is urgent\n## Loans\n- Lend\n  - Scan\n- …\n- Renew\n## Notes\n### Old\n- Ask\n";
    let mut lesson = Lesson::on("a.md", text);
    lesson.mark("Renew", "begins").mark("Key", "skip").mark("…", "skip").mark("Notes", "skip");
    assert_eq!(lesson.preview().piece_count(), text.lines().count());
    assert_eq!(lesson.preview().report.left_out.len(), 3);
    assert_eq!(lesson.import(), ["T1 | Lend |  | Scan > ", "T2 | Renew |  | Renew > "]);
    assert_eq!(lesson.mark("Notes", "read").import()[2..], ["T3 | Ask |  | Ask > "]);
}

#[test]
fn a_skipped_file_is_remembered_and_raises_no_doubt() {
    let mut lesson = Lesson::on("all.csv", "ID,Title\nS-1,Desk\nS-2,Web\n");
    fs::write(lesson.folder.path().join("desk.csv"), "ID,Title,Steps\nK-1,Lend,Scan\n").unwrap();
    lesson.sources = [Source::Path(lesson.folder.path().into())];
    assert_eq!(lesson.mark("Web", "skip its file").import(), ["K-1 | Lend |  | Scan > "]);
    let report = lesson.preview().report;
    assert!(report.doubts.is_empty() && report.summary.contains("0 new"), "{report:?}");
}

#[test]
fn each_single_row_is_offered_as_a_case() {
    let mut lesson = Lesson::on("a.csv", "Title,Steps,Expected\nLend,Scan,Lent\nLend,Scan twice,Refused\n");
    let proposals = lesson.preview().proposals();
    lesson.choices.take(proposals.iter().find(|proposal| proposal.wording.contains("single row")).unwrap());
    assert_eq!(lesson.import(), ["T1 | Lend |  | Scan > Lent", "T2 | Lend |  | Scan twice > Refused"]);
}

#[test]
fn a_case_may_begin_at_a_word_or_a_sign_before_a_number() {
    let mut lesson = Lesson::on("a.md", "# Desk\nRound 1 lends\n\nBe quick\n1. Scan\n\nRound 2 renews\n1. Press\n");
    let taught = ["T1 | Round 1 lends |  | Scan > ", "T2 | Round 2 renews |  | Press > "];
    assert_eq!(lesson.mark("Round 1", "begins").import(), taught);
    let case = |n: usize| format!("№{n},Lend {n}\nPreconditions\nOnline\nSteps,Expected\nScan,Lent\n");
    let mut lesson = Lesson::on("a.csv", &(case(1) + &case(2)));
    assert_eq!(lesson.mark("№1", "begins").import()[1], "T2 | 2 Lend 2 | Online | Scan > Lent");
}

#[test]
fn an_item_can_be_taught_as_a_label_and_a_numbered_one_speaks_only_of_itself() {
    let case = |n: usize| format!("## K-{n} Lend\n- Ehdot\n  - Online\n- Tee\n  - Scan\n");
    let mut lesson = Lesson::on("a.md", &(case(1) + &case(2)));
    lesson.mark("Ehdot", "preconditions").mark("Tee", "steps");
    assert_eq!(lesson.import()[1], "K-2 | Lend | Online | Scan > ");
    let mut lesson = Lesson::on("a.md", "## K-1 Lend\n1. Ehdot: Online\n2. Open\n3. Scan\n");
    assert_eq!(lesson.mark("Ehdot", "preconditions").import(), ["K-1 | Lend | Online | Open > ; Scan > "]);
}

#[test]
fn a_doubt_leads_to_its_label_in_each_case_and_an_answer_ends_it() {
    let case = |n: usize| format!("## K-{n} Lend\n1. Scan\n\n**Tulos:** Book {n} is now lent\n\n");
    let mut lesson = Lesson::on("a.md", &(case(1) + &case(2)));
    let preview = lesson.preview();
    let second = preview.piece_in_doubt(&preview.report.doubts[0], 1).unwrap();
    assert_eq!(preview.piece(second).unwrap().text(), "Tulos: Book 2 is now lent");
    assert!(lesson.mark("Tulos", "field").preview().report.doubts.is_empty());
}

#[test]
fn what_is_taught_for_one_source_answers_no_doubt_about_another() {
    let case = |n: usize| format!("## K-{n} Lend\n1. Scan\n\n**Tulos:** Book {n} is now lent\n\n");
    let mut lesson = Lesson::on("desk.md", &(case(1) + &case(2)));
    lesson.mark("Tulos", "expected").import();
    let other = lesson.folder.path().join("web.md");
    fs::write(&other, case(3) + &case(4)).unwrap();
    lesson.sources = [Source::Path(other)];
    assert!(lesson.preview().report.doubts[0].why.contains("Tulos"));
}

#[test]
fn a_skipped_line_takes_neither_its_near_namesake_nor_the_next_label() {
    let text = "## K-1 Pick\n1. C\n2. C#\n\n**Aside**\n\nAsk first\n\nExpected: Picked\n";
    assert_eq!(
        Lesson::on("a.md", text).mark("C#", "skip").mark("Aside", "skip").import(),
        ["K-1 | Pick |  | C > Picked"]
    );
}

#[test]
fn cases_under_a_case_leave_it_its_own_steps() {
    let mut lesson = Lesson::on("a.md", "# Desk\n## Lend\n- Scan\n### Late\n- Pay\n## Renew\n- Press\n");
    let taught = ["T1 | Lend |  | Scan > ", "T2 | Late |  | Pay > ", "T3 | Renew |  | Press > "];
    assert_eq!(lesson.mark("Lend", "begins").mark("Late", "begins too").import(), taught);
}

#[test]
fn the_innermost_items_may_be_the_cases_and_headings_the_steps() {
    let mut lesson = Lesson::on("a.md", "- Desk\n  - Loans\n    - Lend\n  - Pay\n");
    lesson.choices = Choices::of_layout(r#"{"cases": ["innermost item"]}"#).unwrap();
    assert_eq!(lesson.import(), ["T1 | Lend |  | Lend > ", "T2 | Pay |  | Pay > "]);
    let mut lesson = Lesson::on("a.md", "# K-1 Lend\n## Open\nExpected: Ready\n## Scan\nExpected: Lent\n");
    lesson.mark("K-1", "begins").mark("Open", "steps");
    assert_eq!(lesson.import(), ["K-1 | Lend |  | Open > Ready; Scan > Lent"]);
}

#[test]
fn a_layout_ends_no_doubt_that_it_does_not_answer() {
    let mut lesson = Lesson::on("a.md", "## Lend\n- Scan\n## Renew\n- Press\n");
    let file = lesson.folder.path().join("layout.json");
    lesson.preview().save_layout(&file).unwrap();
    lesson.choices.load_layout(&file).unwrap();
    assert_eq!(lesson.preview().report.doubts.len(), 1);
    lesson.choices = Choices::of_layout(r#"{"cases": ["heading 4"]}"#).unwrap();
    let doubts = lesson.preview().report.doubts;
    assert!(doubts.len() == 2 && doubts[0].why.contains("the layout begins no case"), "{doubts:?}");
}

#[test]
fn results_that_are_taught_above_the_steps_are_expected_at_the_end() {
    let mut lesson = Lesson::on("a.md", "## K-1 Lend\n**Claim:** It is lent\n\n**Steps:** Scan\n");
    assert_eq!(lesson.mark("Claim", "expected").import(), ["K-1 | Lend |  | Scan > It is lent"]);
}

#[test]
fn an_opening_is_a_whole_word_and_is_offered_where_titles_share_it() {
    let mut lesson = Lesson::on("a.md", "## Variant A\n- Scan\n## Variants\nOld ones\n### Variant B\n- Press\n");
    let preview = lesson.preview();
    let by_word = piece(&preview, "Variant A").beginnings().last().unwrap();
    assert_eq!(by_word.to_string(), "line that opens with Variant");
    lesson.choices.begin_cases_at(by_word, Reach::default(), &preview);
    assert_eq!(lesson.import(), ["T1 | Variant A |  | Scan > ", "T2 | Variant B |  | Press > "]);
}

#[test]
fn what_unlabelled_lines_mean_does_not_move_the_cases() {
    let mut lesson = Lesson::on("a.md", "## Lend\nBe quick\n1. Scan\n## Pay\n1. Tap\n## About\nOur desk\n");
    lesson.choices = Choices::of_layout(r#"{"lists": {"text": "steps", "numbered": "expected"}}"#).unwrap();
    assert_eq!(lesson.import(), ["T1 | Lend |  | Be quick > Scan", "T2 | Pay |  |  > Tap"]);
}

#[test]
fn each_file_keeps_its_own_cases_beside_those_that_are_taught() {
    let variants = "\n## Variant: Late\n- Pay\n\n## Variant: Lost\n- Ask\n";
    let lend = "---\nid: K-1\ntitle: Lend\n---\n## Steps\n1. Scan\n\n## Expected\nLent\n";
    let mut lesson = Lesson::on("a.md", &format!("{lend}{variants}"));
    let web = "# W-1 Web\n## Background\n- A note\n\n## K-2 Search\n1. Type\n\n## K-3 Renew\n1. Press\n";
    fs::write(lesson.folder.path().join("b.md"), web).unwrap();
    fs::write(lesson.folder.path().join("c.md"), "# Return\n## Steps\n1. Drop\n\n## Expected\nBack\n").unwrap();
    lesson.sources = [Source::Path(lesson.folder.path().into())];
    let preview = lesson.preview();
    let by_word = piece(&preview, "Variant: Late").beginnings().find(|it| it.to_string().ends_with("Variant")).unwrap();
    lesson.choices.begin_cases_at(by_word, Reach { keeps_others: true, ..Reach::default() }, &preview);
    let taught = [
        "K-1 | Lend |  | Scan > Lent",
        "T1 | Variant: Late |  | Pay > ",
        "T2 | Variant: Lost |  | Ask > ",
        "K-2 | Search |  | Type > ",
        "K-3 | Renew |  | Press > ",
        "T3 | Return |  | Drop > Back",
    ];
    assert_eq!(lesson.import(), taught);
    assert_eq!(lesson.preview().report.summary, "Tests: 0 new, 0 changed, 6 unchanged, 0 gone. Data: 0.");
}

#[test]
fn taught_starts_hold_against_wording_and_nesting() {
    for (layout, text, titles) in [
        (r#"["heading 2"]"#, "## Lend\n1. Scan\n## Count the steps\n1. Walk\n", vec!["Lend", "Count the steps"]),
        (r#"["single row"]"#, "|Scenario|Purpose|\n|-|-|\n|Lend|Scan|\n|Pay|Tap|\n", vec!["Lend", "Pay"]),
        (r#"["innermost item"]"#, "- [ ] Desk\n  - [ ] Lend\n- [ ] Pay\n  - Tap\n", vec!["Lend", "Pay"]),
        (
            r#"["guessed case", "label Steps"]"#,
            "## Lend\nSteps:\n1. Scan\n## Pay\nSteps:\n1. Tap\n",
            vec!["Lend", "Pay"],
        ),
    ] {
        let mut lesson = Lesson::on("a.md", text);
        lesson.choices = Choices::of_layout(&format!(r#"{{"cases": {layout}}}"#)).unwrap();
        let told = lesson.import();
        assert_eq!(told.iter().filter_map(|test| test.split(" | ").nth(1)).collect::<Vec<_>>(), titles, "{layout}");
    }
}
