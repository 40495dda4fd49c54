use super::*;
use crate::core::model::{Answer, Millis};
use crate::facade::{Cancel, Edit, Source};
use crate::testing::{project, request, workspace};

fn proposed(preconditions: &[&str]) -> Vec<String> {
    let rows: String =
        preconditions.iter().enumerate().map(|(at, text)| format!("T{at},Case {at},\"{text}\"\n")).collect();
    Survey::of(&project(&[&format!("ID,Title,Preconditions\n{rows}")]))
        .phrases
        .iter()
        .map(|phrase| phrase.proposal.cells().1)
        .collect()
}

#[test]
fn proposals_read_counts_accounts_screens_settings_and_equipment() {
    let cases = [
        ("Two or more users", "at least 2 User"),
        ("Exactly one build exists", "1 Build"),
        ("A project with no test plans", "0 Test plan"),
        ("An existing category", "at least 1 Category"),
        ("The cart is empty", "0 Cart item"),
        ("Logged in as admin", "Signed in as = admin"),
        ("User is not logged in", "Signed in as = nobody"),
        ("Пользователь авторизован", "Signed in as = user"),
        ("I am on the Sites page", "Screen = Sites"),
        ("Bluetooth is disabled", "Bluetooth = off"),
        ("I load the Sites editor", "Screen = Sites editor"),
        ("Just one build (1B), no platforms", "1 Build; 0 Platform"),
        ("A coupon has already been added", "at least 1 Coupon"),
        ("Ein Avatar ist bereits vorhanden", "at least 1 Avatar"),
        ("Заказ уже создан", "at least 1 Заказ"),
        ("The language is set to German", "Language = German"),
        ("Die Währung ist auf EUR eingestellt", "Währung = EUR"),
        ("Locale = pt-BR", "Locale = pt-BR"),
        ("Two-factor sign-in is enabled", "Two-factor sign-in = on"),
        ("A USB barcode scanner is connected", "USB barcode scanner"),
        ("Browser: Firefox", "Browser = Firefox"),
        ("Version 2 is installed", "at least 1 Version 2 is installed"),
        ("Android 12 with two accounts", "at least 2 Account"),
        ("Two-factor codes are configured", "at least 1 Two-factor codes are configured"),
        ("Case 0", "T0"),
    ];
    assert_eq!(proposed(&cases.map(|case| case.0)), cases.map(|case| case.1));
}

#[test]
fn phrases_that_differ_in_one_place_are_values_of_a_setting_in_any_language() {
    assert_eq!(
        proposed(&["Kielenä on käytössä suomi", "Kielenä on käytössä ruotsi"]),
        ["Kielenä on käytössä = suomi", "Kielenä on käytössä = ruotsi"]
    );
    assert_eq!(
        proposed(&["Kielenä on käytössä suomi\nKielenä on käytössä ruotsi"])[0],
        "at least 1 Kielenä on käytössä suomi"
    );
}

#[test]
fn an_answer_holds_for_later_imports_and_proposals_change_nothing() {
    const FIRST: &str = "ID,Title,Preconditions,Steps\nA,Browse,1. Two or more users,Look\nB,Tidy up,- two or more USERS.,Delete the user\n";
    let mut workspace = workspace(&[FIRST]);
    let cost =
        |workspace: &crate::Workspace| workspace.plan(&request(), &Cancel::default()).unwrap().preparation().as_secs();
    let [phrase] = &Survey::of(workspace.project()).phrases[..] else { panic!("one phrase") };
    assert_eq!((phrase.tests.len(), cost(&workspace)), (2, 30));
    let answer = Answer { phrase: phrase.wording.clone(), meaning: phrase.proposal.clone() };
    workspace.apply(Edit::answer(vec![Reply { answer, time: Some(Millis(50_000)) }])).unwrap();
    workspace
        .import_with(
            &[Source::Pasted(format!("{FIRST}C,Purge,Two or more users,Remove a user\n"))],
            &Default::default(),
        )
        .unwrap();
    assert_eq!((Survey::of(workspace.project()).share_answered(), cost(&workspace)), (1.0, 100));
    let left = leaves::proposals(workspace.project());
    assert_eq!(
        left.iter().map(|it| format!("{}: {}", it.entry, it.because)).collect::<Vec<_>>(),
        ["-1 User: Delete the user", "-1 User: Remove a user"]
    );
    workspace.apply(Edit::decide_leaves(left, Vec::new())).unwrap();
    assert_eq!((cost(&workspace), leaves::proposals(workspace.project())), (150, Vec::new()));
}

#[test]
fn a_declined_proposal_changes_no_test_and_is_not_made_again() {
    let mut workspace = workspace(&["id,description,needs\nA,Delete a user,1 User\nB,Remove a user,1 User\n"]);
    let (before, mut left) = (workspace.project().clone(), leaves::proposals(workspace.project()));
    let declined = vec![left.remove(0)];
    workspace.apply(Edit::decide_leaves(Vec::new(), declined)).unwrap();
    assert_eq!((left.len(), &leaves::proposals(workspace.project())), (1, &left));
    assert!(workspace.project().tests == before.tests && Survey::of(workspace.project()).phrases.is_empty());
}

#[test]
fn a_test_that_opens_another_screen_is_proposed_to_leave_it() {
    let sheet = "id,needs,expected\nA,Screen = Sites,The Sites editor should be loaded\nB,Screen = Sites editor,I am redirected home\n";
    let left: Vec<_> = leaves::proposals(&project(&[sheet])).iter().map(|it| it.entry.to_string()).collect();
    assert_eq!(left, ["Screen = Sites editor", "Screen = ?"]);
}

#[test]
fn two_phrases_cannot_each_be_the_other() {
    let mut workspace = workspace(&["ID,Title,Preconditions\nA,One,Online\nB,Two,Connected\n"]);
    let same = |phrase: &str, other: &str| {
        Edit::answer(vec![Reply {
            answer: Answer { phrase: phrase.into(), meaning: Meaning::SameAs(other.into()) },
            time: None,
        }])
    };
    assert!(
        workspace.apply(same("Online", "Connected")).is_ok() && workspace.apply(same("connected", "online")).is_err()
    );
}

#[test]
fn the_check_finds_assumed_alike_and_unneeded_data() {
    let found = checks::findings(&project(&[
        "id,needs\nA,1 Contacts; 1 Item 1; 1 Item 2\n",
        "name,add\nContact,5\nItem 1,5\nItem 2,5\n",
    ]));
    let found: Vec<_> = found.iter().map(|it| format!("{}: {}", it.name, it.says)).collect();
    assert_eq!(
        found,
        [
            "Contacts: Its time is assumed, and it is needed by 1 test",
            "Contacts: Its name is very like \"Contact\"",
            "Contact: No test needs it"
        ]
    );
}
