use super::*;
use crate::testing;

const DATA: &str = "name,kind,add,remove,initial,plural,wording,needs,description\n\
    Contact,count,10,50,,contacts,,User = admin,Press New\nUser,setting,5,,guest,,Sign in as {},,";

fn guide_of(sheets: &[&str]) -> Guide {
    let plan = testing::plan(&testing::project(sheets), &testing::request()).unwrap();
    plan.titled_guide("").unwrap().replay_for_tests()
}

fn markdown_of(sheets: &[&str]) -> String {
    markdown(&GuideText::of(&guide_of(sheets), "Plan"), Detail::Full).unwrap()
}

#[test]
fn it_speaks_in_sentences_and_credits_the_maker() {
    let tests =
        "id,suite,needs,leaves,after\nA,Phone book,2 Contact,,\nB,,at least 1 Contact,-1 Contact,A\nC,,1 Contact,,B";
    let text = markdown_of(&[tests, DATA]);
    assert!(text.starts_with("<!-- Runorder guide -->"));
    let sentences =
        ["Phone book", "Sign in as admin", "Add 2 contacts", "from test 1: 2 contacts", "from test 1: 1 contact."];
    assert!(sentences.map(|sentence| text.find(sentence).expect(sentence)).is_sorted(), "{text}");
    assert!(!text.contains("PUT") && !text.contains("assumed"), "{text}");
}

#[test]
fn what_tests_in_a_row_take_over_is_said_once() {
    let tests = "id,needs,after\nA,1 Node,\nB,1 Node,A\nC,1 Node,B\nD,,C\nE,1 Node,D";
    let text = GuideText::of(&guide_of(&[tests]), "");
    let lines: Vec<String> = text.groups[0].tests.iter().map(|test| test.still_there.concat()).collect();
    let told = "Still there from test 1: 1 Node.";
    assert_eq!(lines, ["", told, "", "", told]);
}

#[test]
fn a_name_with_no_wording_stands_in_quotes() {
    let text = markdown_of(&["id,needs,resources\nA,Signed in as = nobody,A phone that rings"]);
    for sentence in ["Set “Signed in as” to “nobody”", "Get “A phone that rings” ready"] {
        assert!(text.contains(sentence), "{sentence} in {text}");
    }
}

#[test]
fn it_tells_of_waits_and_of_opening_steps_that_are_done() {
    let tests = "id,needs,after,wait,duration,opening_steps,steps\nA,User = admin,,,60,,Send\n\
        B,User = admin,A,30 min,60,1,\"1. Sign in\n2. Read\"";
    let text = markdown_of(&[tests, DATA]);
    for sentence in [
        "test 2 counts a wait from then",
        "Wait until 30 min have passed since the end of test 1. About 30 min",
        "Step 1 is done already; start at 2",
        "Spared: 1 opening step",
        "In all, with the steps: 32 min 5 s",
    ] {
        assert!(text.contains(sentence), "{sentence} in {text}");
    }
}

#[test]
fn figures_claim_no_more_than_is_known() {
    let unknown = markdown_of(&["id,description\nA,One"]);
    assert!(unknown.contains("Nothing is known yet") && !unknown.contains("Preparation"), "{unknown}");
    let assumed = markdown_of(&["id,needs\nA,1 Untimed"]);
    assert!(assumed.contains("Preparation: 30 s (assumed)") && assumed.contains("Add 1 Untimed\n"), "{assumed}");
}

#[test]
fn a_page_holds_no_markup_of_its_users() {
    let hostile = "</script><img src=x onerror=alert(1)>";
    let tests =
        format!("id,suite,description,preconditions,steps\n\"\"\"{hostile}\",{hostile},{hostile},{hostile},{hostile}");
    let text = GuideText::of(&guide_of(&[&tests]), hostile);
    for detail in [Detail::Full, Detail::Checklist] {
        let page = html(&text, detail).unwrap();
        assert!(!page.contains("<img") && page.matches("</script>").count() == 1, "{page}");
    }
}
