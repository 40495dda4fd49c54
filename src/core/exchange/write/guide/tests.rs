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
    let sentences = [
        "Phone book",
        "Sign in as admin",
        "Add 2 contacts, to have exactly 2",
        "Check: at least 1 contact (from A).",
        "Check: exactly 1 contact (from A).",
    ];
    assert!(sentences.map(|sentence| text.find(sentence).expect(sentence)).is_sorted(), "{text}");
    assert!(!text.contains("PUT") && !text.contains("assumed"), "{text}");
}

#[test]
fn every_need_that_is_taken_to_hold_is_checked_and_work_says_the_need() {
    let tests = "id,needs,leaves,after\nA,,+5 Contact,\nB,at least 1 Contact,,A\nC,at least 1 Contact,,B\n\
        D,2 Contact,,C\nE,at least 3 Contact,,D";
    let text = GuideText::of(&guide_of(&[tests, DATA]), "");
    let line = |test: &TestText| test.jobs.last().map_or(test.check.clone(), |job| job.what.clone());
    let check = "Check: at least 1 contact (from A).";
    assert_eq!(
        text.groups[0].tests.iter().map(line).collect::<Vec<_>>(),
        ["", check, check, "Remove contacts until 2 are left", "Add 1 contact, to have at least 3"]
    );
}

#[test]
fn opening_steps_are_offered_only_for_the_needs_that_they_bring_about() {
    let opening = |first_needs: &str, opening_needs: &str| {
        let tests = format!(
            "id,needs,after,opening_steps,opening_needs,go_on_from,steps\nA,{first_needs},,,,,\n\
            B,at least 1 Item; at least 1 Coupon,A,2,{opening_needs},open the cart,\"1. Search\n2. Add\n3. Pay\""
        );
        let mut text = GuideText::of(&guide_of(&[&tests]), "");
        let test = text.groups.remove(0).tests.remove(1);
        (test.opening, test.is_folded)
    };
    let skip = |needs: &str| format!("Skip steps 1 to 2 if you see: {needs}. Go on from: open the cart.");
    assert_eq!(opening("1 Item", "Item"), (skip("at least 1 Item"), true));
    assert_eq!(opening("1 Item", ""), (skip("at least 1 Item; at least 1 Coupon"), false));
    let way = "Steps 1 to 2 are a way to prepare: at least 1 Item. If you have that, go on from: open the cart.";
    assert_eq!(opening("", "at least 1 Item"), (way.to_owned(), false));
}

#[test]
fn what_a_later_setup_group_needs_is_cleared_with_its_recipe() {
    let tests = "id,setups,needs,leaves,after\nA,F = a,,+2 Contact; +1 Other,\nB,F = b,1 Third,,A\n\
        C,F = c,at least 1 Contact,,B";
    let guide = guide_of(&[tests, DATA]);
    let clearing = |group: usize| guide.setup_groups[group].clearing.iter().map(|it| it.sentence()).collect::<Vec<_>>();
    assert!(clearing(1).is_empty());
    assert_eq!(clearing(2), ["Sign in as admin", "Remove all contacts", "Sign in as guest"]);
    let text = markdown(&GuideText::of(&guide, ""), Detail::Checklist).unwrap();
    assert!(text.contains("Clear up what the earlier tests left (1 min 50 s)\n\n- [ ] Sign in"), "{text}");
}

#[test]
fn shared_data_that_others_may_count_on_is_not_cleared() {
    let clearing = |needs: &str| {
        let tests = format!("id,setups,needs,leaves,after\nA,F = a,,+1 Order,\nB,F = b,{needs},,A");
        guide_of(&[&tests, "name,add,remove,shared\nOrder,5,7,yes"]).clearing().0
    };
    assert_eq!([clearing("at least 1 Order"), clearing("0 Order")], [0, 7000]);
}

#[test]
fn clusters_are_marked_and_devices_named_where_there_are_several() {
    let text = markdown_of(&["id,needs,cluster\nA,1 Mail,Pair\nB,1 Mail @ AUX,Pair"]);
    for sentence in ["Use PUT 1.", "Cluster “Pair”, 1 of 2", "Use AUX 1."] {
        assert!(text.contains(sentence), "{sentence} in {text}");
    }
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
        "B counts a wait from then",
        "Wait until 30 min have passed since the end of A. About 30 min",
        "Skip step 1 if you see: User “admin”. Go on at step 2.",
        "get to where it leads another way",
        "Folded: 1 opening step, about 30 s",
        "In all, with the steps: 31 min 35 s",
    ] {
        assert!(text.contains(sentence), "{sentence} in {text}");
    }
}

#[test]
fn the_checklist_leaves_the_steps_out() {
    let text = GuideText::of(&guide_of(&["id,steps\nA,Open the inbox"]), "");
    let has_steps = |detail| markdown(&text, detail).unwrap().contains("Open the inbox");
    assert_eq!([has_steps(Detail::Full), has_steps(Detail::Checklist)], [true, false]);
}

#[test]
fn figures_claim_no_more_than_is_known() {
    let unknown = markdown_of(&["id,description\nA,One"]);
    assert!(unknown.contains("Nothing is known yet") && !unknown.contains("Preparation"), "{unknown}");
    let assumed = markdown_of(&["id,needs\nA,1 Untimed"]);
    assert!(
        assumed.contains("Preparation: 30 s (assumed)") && assumed.contains("Add 1 Untimed, to have exactly 1\n"),
        "{assumed}"
    );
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
