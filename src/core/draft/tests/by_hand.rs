use proptest::prelude::*;

use super::*;
use crate::facade::Source;
use crate::facade::draft::{QuestionOptions, save_questions};

fn topics(workspace: &Workspace) -> Vec<String> {
    workspace.view().questions(&QuestionOptions::default()).into_iter().map(|question| question.topic).collect()
}

#[test]
fn the_vocabulary_is_asked_first_and_then_only_what_is_new_or_changed() {
    let mut workspace = testing::workspace(&[SUITE]);
    assert_eq!(topics(&workspace), ["The vocabulary"]);
    answer(&mut workspace, VOCABULARY);
    assert_eq!(topics(&workspace), ["3 tests"]);
    answer(&mut workspace, ROWS);
    accept(&mut workspace);
    assert!(topics(&workspace).is_empty());

    let later = SUITE.replace("Renew the loan", "Renew it twice") + "D,Pay a fine,,1. Pay\n";
    workspace.import_with(&[Source::Pasted(later)], &Default::default()).unwrap();
    let [question] = &workspace.view().questions(&QuestionOptions::default())[..] else { panic!("one question") };
    let asked: Vec<&str> = question.text.lines().filter_map(|line| line.strip_prefix("## Test ")).collect();
    assert_eq!(asked, ["C", "D"]);
    assert!(question.text.contains(r#""name":"Loan""#));
}

#[test]
fn an_answer_is_read_through_chatter_and_up_to_where_it_was_cut() {
    let mut workspace = testing::workspace(&[SUITE]);
    answer(&mut workspace, &format!("Sure! [see below] {{here}}:\n```json\n{VOCABULARY}\n```\nHope it helps."));
    let cut = ROWS.find("-1 Loan").unwrap();
    assert_eq!(answer(&mut workspace, &ROWS[..cut]).tests, 1);
    assert_eq!(answer(&mut workspace, "```\n[“B; C”, 0, “at least 1 Loan”, “”],\n```").tests, 2);
    accept(&mut workspace);
    assert_eq!(
        entries(&workspace, "A"),
        "needs Signed in as = clerk; leaves +1 Loan; opening_steps 1; opening_needs Signed in as"
    );
    assert_eq!(entries(&workspace, "C"), "needs at least 1 Loan");
}

#[test]
fn each_entry_keeps_the_words_that_it_rests_on() {
    let workspace = drafted();
    let loan = item(&workspace, "Loan");
    let words: Vec<&str> = loan.claims.iter().map(|claim| claim.words.as_str()).collect();
    assert_eq!(words, ["Return the book", "Lend the book", "Return a book", ""]);
    let lines = workspace.view().lines_of_claim(&loan.claims[0]);
    let marked: Vec<&str> = lines.iter().map(|line| &line.text[line.marked.clone()]).collect();
    assert_eq!(marked, ["", "", "Return the book"]);
}

#[test]
fn a_row_gives_the_time_of_the_steps_and_where_to_go_on() {
    let mut workspace = testing::workspace(&[SUITE]);
    answer(&mut workspace, VOCABULARY);
    let rows = r#"[["B",1,"Signed in as = clerk #1; at least 1 Loan #2","",25,"open the desk; any"], ["C",0,"","",40,"stray"]]"#;
    answer(&mut workspace, rows);
    accept(&mut workspace);
    let folding = "opening_steps 1; opening_needs Signed in as; go_on_from open the desk; any; duration 25 s";
    assert!(entries(&workspace, "B").ends_with(folding), "{}", entries(&workspace, "B"));
    assert_eq!(entries(&workspace, "C"), "duration 40 s");
}

#[test]
fn the_usual_needs_hold_for_later_answers_too_unless_a_row_says_otherwise() {
    let mut workspace = testing::workspace(&[&format!("{SUITE}D,Pay a fine,,1. Pay\n")]);
    answer(&mut workspace, VOCABULARY);
    answer(&mut workspace, r#"[["*",0,"Signed in as = clerk",""], ["A",0,"",""], ["B",0,"Signed in as = nobody",""]]"#);
    assert!(
        workspace.view().questions(&QuestionOptions::default())[0].text.contains("again.\nneeds: Signed in as = clerk")
    );
    answer(&mut workspace, r#"[["C",0,"any Signed in as",""], ["D",0,"",""]]"#);
    accept(&mut workspace);
    let needs = ["A", "B", "C", "D"].map(|test| entries(&workspace, test).replace("needs Signed in as = ", ""));
    assert_eq!(needs, ["clerk", "nobody", "", "clerk"]);
}

#[test]
fn the_usual_row_can_give_a_flag() {
    let mut workspace = testing::workspace(&[SUITE]);
    let rows = r#"["*",0,"","",{"setups":"Desk = old"}], ["A; B",0,"",""], ["C",0,"","",{"setups":"Desk = new"}]"#;
    answer(&mut workspace, &format!(r#"{{"name":"Desk","kind":"flag"}}, {rows}"#));
    accept(&mut workspace);
    assert_eq!(["B", "C"].map(|test| entries(&workspace, test)), ["setups Desk = old", "setups Desk = new"]);
}

#[test]
fn the_vocabulary_can_be_mended_and_says_what_the_team_shares() {
    let mut workspace = drafted();
    let mended = r#"[{"name":"Loan","kind":"count","add":70,"shared":true,"units":0}, {"name":"Scanner","kind":"resource","units":2},
        ["C",0,"","",{"resources":"Scanner"}]]"#;
    assert_eq!(answer(&mut workspace, mended).left, [""; 0]);
    accept(&mut workspace);
    let data = |name: &str| workspace.project().data.named(name).unwrap().1;
    assert_eq!((data("Loan").add.0, data("Loan").shared, data("Scanner").units), (70_000, true, Some(2)));
}

#[test]
fn a_short_question_for_the_vocabulary_has_every_title_and_some_tests_in_full() {
    let steps = "Look at the shelf. ".repeat(10);
    let rows: String = (0..40).map(|test| format!("T{test},Title {test}.,{steps}\n")).collect();
    let view = testing::workspace(&[&format!("ID,Title,Steps\n{rows}")]).view();
    let question = view.questions(&QuestionOptions { size: 2_000, ..Default::default() }).remove(0).text;
    assert!((0..40).all(|test| question.contains(&format!("Title {test}."))));
    assert!((3..8).contains(&question.matches("## Test").count()), "{question}");
}

#[test]
fn titles_that_do_not_fit_one_question_come_in_parts_and_each_once() {
    let rows: String = (0..40).map(|test| format!("T{test},A rather long title of test {test}.\n")).collect();
    let mut workspace = testing::workspace(&[&format!("ID,Title\n{rows}")]);
    let mut shown = Vec::new();
    let mut items = r#"{"name": "Loan", "kind": "count"}"#;
    for _ in 0..4 {
        let question = workspace.view().questions(&QuestionOptions { size: 500, ..Default::default() }).remove(0).text;
        shown.extend((0..40).filter(|test| question.contains(&format!("of test {test}."))));
        let (_, beginning) = question.split_once("begin with exactly this: ").unwrap();
        answer(&mut workspace, &format!("{beginning}{}]}}", std::mem::take(&mut items)));
    }
    assert_eq!(shown, (0..40).collect::<Vec<_>>());
    assert_eq!(topics(&workspace), ["40 tests"]);
}

#[test]
fn any_test_is_read_again_on_request() {
    let mut workspace = drafted();
    workspace.import_with(&[Source::Pasted("id,needs\nD,2 Loan\n".into())], &Default::default()).unwrap();
    assert!(topics(&workspace).is_empty());
    let tests = workspace.view().tests_to_read_again(&["c".into(), "D".into()]).unwrap();
    workspace.apply(Edit::read_again(tests)).unwrap();
    assert_eq!(topics(&workspace), ["2 tests"]);
    answer(&mut workspace, r#"["C; D",0,"0 Loan","+1 Loan"]"#);
    accept(&mut workspace);
    assert!(topics(&workspace).is_empty());
    assert_eq!(
        ["C", "D"].map(|test| entries(&workspace, test)),
        ["needs 0 Loan; leaves +1 Loan", "needs 2 Loan; leaves +1 Loan"]
    );
}

#[test]
fn faults_are_listed_and_sent_back_once() {
    const FAULTY: &str = r#"[["A",0,"at least 1 Lone; Signed in as = clerk",""], ["B; C; Z",0,"",""]]"#;
    let mut workspace = testing::workspace(&[SUITE]);
    answer(&mut workspace, VOCABULARY);
    let fault = r#"needs "at least 1 Lone": there is no data "Lone"; the nearest is "Loan""#;
    assert_eq!(answer(&mut workspace, FAULTY).left, ["there is no test Z".to_owned(), format!("test A: {fault}")]);
    assert!(workspace.view().questions(&QuestionOptions::default())[0].text.contains(fault));
    answer(&mut workspace, FAULTY);
    assert!(topics(&workspace).is_empty());
    accept(&mut workspace);
    assert_eq!(entries(&workspace, "A"), "needs Signed in as = clerk");
}

#[test]
fn recipes_in_a_circle_and_tests_that_wait_for_each_other_are_left_out() {
    let mut workspace = testing::workspace(&[SUITE]);
    let report = answer(
        &mut workspace,
        r#"[{"name":"Hen","kind":"count","needs":"1 Egg"}, {"name":"Egg","kind":"count","needs":"1 Hen"},
            ["A",0,"1 Hen","",{"after":"B"}], ["B",0,"","",{"after":"A"}], ["C",0,"","",{"after":"A","wait":"1 day"}]]"#,
    );
    assert!(matches!(&report.left[..], [fault] if fault.contains("circle")), "{:?}", report.left);
    accept(&mut workspace);
    assert_eq!(entries(&workspace, "C"), "after A; wait 24 h");
    assert_eq!(testing::plan(workspace.project(), &testing::request()).unwrap().order().len(), 3);
}

#[test]
fn a_question_or_plain_talk_is_no_answer() {
    let view = testing::workspace(&[SUITE]).view();
    let question = view.questions(&QuestionOptions::default()).remove(0).text;
    assert!(view.reply_of_text(question).is_err());
    assert!(view.reply_of_text("I cannot help with that.".into()).is_err());
}

#[test]
fn saving_questions_removes_only_earlier_questions() {
    let folder = tempfile::tempdir().unwrap();
    let question = testing::workspace(&[SUITE]).view().questions(&QuestionOptions::default()).remove(0);
    save_questions(folder.path(), &[question.clone(), question.clone()]).unwrap();
    std::fs::write(folder.path().join("question-3.md"), "My own notes").unwrap();
    save_questions(folder.path(), &[question]).unwrap();
    let exists = |number: usize| folder.path().join(format!("question-{number}.md")).exists();
    assert_eq!([1, 2, 3].map(exists), [true, false, true]);
}

proptest! {
    #![proptest_config(testing::seeded(100))]

    #[test]
    fn whatever_is_answered_can_be_accepted_and_planned(text in testing::mutated_text(&[&format!("{VOCABULARY}\n{ROWS}")])) {
        let mut workspace = testing::workspace(&[SUITE]);
        if let Ok(reply) = workspace.view().reply_of_text(text) {
            workspace.apply(reply.edit).unwrap();
            accept(&mut workspace);
            prop_assert!(!workspace.view().draft().has_changes);
            prop_assert_eq!(testing::plan(workspace.project(), &testing::request()).unwrap().order().len(), 3);
        }
    }
}
