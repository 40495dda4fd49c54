use super::*;
use crate::core::model::{Millis, TestCase, cell};
use crate::facade::draft::{ClaimState, ItemFields};

fn change_item(workspace: &mut Workspace, name: &str, change: impl FnOnce(&mut ItemFields)) -> crate::Result<()> {
    let shown = item(workspace, name).fields.unwrap();
    let mut typed = shown.clone();
    change(&mut typed);
    workspace.apply(Edit::change_draft_items(vec![(shown, typed)])).map(drop)
}

fn change_test(workspace: &mut Workspace, name: &str, change: impl FnOnce(&mut TestCase)) {
    let (id, old) = workspace.project().tests.named(name).unwrap();
    let mut test = TestCase::clone(old);
    change(&mut test);
    workspace.apply(Edit::for_tests(move |transaction| _ = transaction.put(Some(id), test))).unwrap();
}

fn is_assumed(workspace: &Workspace) -> bool {
    testing::plan(workspace.project(), &testing::request()).unwrap().is_assumed()
}

fn findings(workspace: &Workspace) -> Vec<String> {
    let findings = workspace.view().draft().findings;
    findings.iter().map(|found| format!("{}|{}|{}", found.test, found.item, found.says)).collect()
}

#[test]
fn only_accepting_changes_tests_and_one_undo_takes_it_back() {
    let mut workspace = drafted();
    let before = workspace.project().clone();
    assert!(before.data.is_empty() && entries(&workspace, "B").is_empty());
    accept(&mut workspace);
    let plan = testing::plan(workspace.project(), &testing::request()).unwrap();
    assert_eq!((plan.order(), plan.preparation().as_secs()), (vec!["A", "C", "B"], 20));
    workspace.undo().unwrap();
    assert_eq!(workspace.project(), &before);
}

#[test]
fn what_a_person_entered_or_took_out_stays_so() {
    let mut workspace = drafted();
    change_test(&mut workspace, "C", |test| {
        Statement::parse_cell(Statement::FIELDS[0], "3 Loan").unwrap()[0].add_to(test)
    });
    accept(&mut workspace);
    change_test(&mut workspace, "A", |test| test.leaves.clear());
    answer(&mut workspace, &ROWS.replace("at least 1 loan", "2 Loan"));
    accept(&mut workspace);
    assert_eq!(entries(&workspace, "C"), "needs 3 Loan");
    assert_eq!(entries(&workspace, "A"), "needs Signed in as = clerk; opening_steps 1; opening_needs Signed in as");
    let of_c = item(&workspace, "Loan").claims.into_iter().find(|claim| claim.test == "C").unwrap();
    assert_eq!(of_c.state, ClaimState::Overruled);
}

#[test]
fn a_plan_is_assumed_until_its_needs_are_confirmed_and_its_times_typed() {
    let mut workspace = drafted();
    for name in ["Loan", "Signed in as"] {
        change_item(&mut workspace, name, |fields| fields.add = "1 min".into()).unwrap();
    }
    accept(&mut workspace);
    assert!(is_assumed(&workspace));
    for name in ["Loan", "Signed in as"] {
        workspace.apply(Edit::confirm_claims(claims_of(&workspace, name, &["A", "B", "C"]))).unwrap();
    }
    accept(&mut workspace);
    assert!(!is_assumed(&workspace));
    assert_eq!(workspace.project().data.named("Loan").unwrap().1.add, Millis::MINUTE);
}

#[test]
fn a_rejected_item_leaves_tests_and_recipes_and_is_not_proposed_again() {
    let mut workspace = drafted();
    workspace.apply(Edit::reject_claims(claims_of(&workspace, "Signed in as", &["A", "B"]))).unwrap();
    answer(&mut workspace, ROWS);
    accept(&mut workspace);
    assert_eq!(entries(&workspace, "A"), "leaves +1 Loan; opening_steps 1");
    assert_eq!(workspace.project().data.names().collect::<Vec<_>>(), ["Loan"]);
}

#[test]
fn items_are_renamed_and_merged_before_and_after_accepting() {
    for is_accepted in [false, true] {
        let mut workspace = drafted();
        answer(&mut workspace, r#"[{"name":"Lent book","kind":"count"}, ["C",0,"at least 1 Lent book",""]]"#);
        if is_accepted {
            accept(&mut workspace);
        }
        assert!(change_item(&mut workspace, "Lent book", |fields| fields.name = "Signed in as".into()).is_err());
        change_item(&mut workspace, "Lent book", |fields| fields.name = "loan".into()).unwrap();
        change_item(&mut workspace, "Signed in as", |fields| fields.name = "User".into()).unwrap();
        accept(&mut workspace);
        let data = &workspace.project().data;
        assert_eq!(data.names().collect::<Vec<_>>(), ["User", "User = clerk", "Loan"]);
        assert_eq!(cell::write(&data.named("Loan").unwrap().1.needs), "User = clerk");
        assert_eq!(entries(&workspace, "C"), "needs at least 1 Loan");
        assert!(entries(&workspace, "B").starts_with("needs User = anyone"));
    }
}

#[test]
fn claims_are_changed_in_bulk() {
    let mut workspace = drafted();
    let claims = claims_of(&workspace, "Signed in as", &["A", "B"]);
    assert!(workspace.apply(Edit::replace_claims(claims.clone(), "2 Signed in as".into())).is_err());
    workspace.apply(Edit::replace_claims(claims, "Desk = open".into())).unwrap();
    accept(&mut workspace);
    assert_eq!(entries(&workspace, "A"), "needs Desk = open; leaves +1 Loan; opening_steps 1");
    assert!(entries(&workspace, "B").contains("needs Desk = open"));
}

#[test]
fn the_check_flags_what_cannot_be_right() {
    let mut workspace = drafted();
    assert_eq!(findings(&workspace), [""; 0]);
    answer(
        &mut workspace,
        r#"[["A",0,"",""], ["B",0,"Signed in as = nobody; Signed in as = clerk",""], ["C",0,"","-1 Loan"]]"#,
    );
    assert_eq!(
        findings(&workspace),
        [
            "A|Signed in as|It signs in (\"Sign in at the desk\"), but leaves nothing of Signed in as",
            "B|Signed in as|\"Signed in as = nobody\" and \"Signed in as = clerk\" cannot both hold, so the second is used",
            "C|Loan|It leaves -1 Loan, but needs none, so nothing provides what it removes",
        ]
    );
}

#[test]
fn a_long_wait_among_the_steps_is_proposed_for_a_split() {
    let mut workspace = testing::workspace(&["id,steps\nA,\"1. Order\n2. Wait 30 minutes\n3. Read the mail\"\n"]);
    let [finding] = &workspace.view().draft().findings[..] else { panic!("one finding") };
    workspace.apply(finding.split().unwrap()).unwrap();
    assert_eq!(entries(&workspace, "A.2"), "after A; wait 30 min");
    assert!(workspace.view().draft().findings.is_empty());
}

fn open_questions(workspace: &Workspace) -> Vec<String> {
    let (draft, weights) = (workspace.view().draft(), workspace.view().draft_weights().unwrap());
    weights.questions(&draft).into_iter().filter(|question| question.is_open).map(|question| question.text).collect()
}

#[test]
fn the_review_asks_only_what_the_order_turns_on_and_then_the_plan_asks_no_more() {
    let mut workspace = drafted();
    let asked = [
        "Does C need at least 1 Loan?",
        "Does A leave 1 more Loan?",
        "Does B leave 1 Loan fewer?",
        "Does Loan take 45 s to make and 10 s to remove?",
    ];
    assert_eq!(open_questions(&workspace), asked);
    let advice = |workspace: &Workspace| {
        let plan = testing::plan(workspace.project(), &testing::request()).unwrap();
        crate::facade::prioritize::PlanView::of(plan).unwrap().summary.advice.join(" ")
    };
    accept(&mut workspace);
    assert!(advice(&workspace).contains("Review the draft"), "{}", advice(&workspace));

    let fingerprint = workspace.view().draft().fingerprint;
    workspace.apply(Edit::confirm_items(&[&item(&workspace, "Loan")])).unwrap();
    assert_eq!((open_questions(&workspace), workspace.view().draft().fingerprint), (Vec::new(), fingerprint));
    workspace.apply(Edit::accept_reviewed_draft()).unwrap();
    assert!(is_assumed(&workspace));
    assert!(
        !advice(&workspace).contains("Review") && !advice(&workspace).contains("Time these"),
        "{}",
        advice(&workspace)
    );
}

#[test]
fn the_built_in_reader_finds_shared_openings_and_counts_what_it_cannot_read() {
    let mut sheet = String::from("ID,Title,Preconditions,Steps\nX,Outo,Open the application url,1. Katso\n");
    for (id, own) in [("A", "Lainaa"), ("B", "Palauta"), ("C", "Uusi")] {
        sheet += &format!("{id},{own},,\"1. Avaa lainat\n2. {own} kirja\"\n");
    }
    let mut workspace = testing::workspace(&[&sheet]);
    assert_eq!(workspace.view().draft().unknown, 4);
    workspace.apply(Edit::read_suite()).unwrap();
    accept(&mut workspace);
    assert_eq!(entries(&workspace, "B"), "needs Starting point = Avaa lainat; opening_steps 1");
    assert_eq!(entries(&workspace, "X"), "");
    assert_eq!(workspace.view().draft().progress(), "Nothing is known yet of 1 of the 4 tests.");
}
