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
    assert_eq!(entries(&workspace, "A"), "needs Signed in as = clerk; leaves +1 Loan; opening_steps 1");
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
