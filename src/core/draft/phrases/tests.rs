use super::*;
use crate::core::model::Millis;
use crate::facade::draft::MeaningKind;
use crate::facade::{Cancel, Edit, Source};
use crate::testing::{edit_test, project, request, workspace};

fn proposed(preconditions: &[&str]) -> Vec<String> {
    let rows: String =
        preconditions.iter().enumerate().map(|(at, text)| format!("T{at},Case {at},\"{text}\"\n")).collect();
    all(&project(&[&format!("ID,Title,Preconditions\n{rows}")]))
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
fn no_address_becomes_a_need_and_no_slip_a_value() {
    assert_eq!(proposed(&["Open the application url", "Go to https://example.org/shop"]), ["", ""]);
    let slipped = proposed(&["Kielenä on käytössä englanti", "Kielenä on käytössä englnati"]);
    assert!(slipped.iter().all(|need| need.starts_with("at least 1")), "{slipped:?}");
}

#[test]
fn an_answer_holds_for_later_imports_and_proposals_change_nothing() {
    const FIRST: &str = "ID,Title,Preconditions\nA,Browse,1. Two or more users\nB,Tidy up,- two or more USERS.\n";
    let mut workspace = workspace(&[FIRST]);
    let cost = |workspace: &crate::Workspace| workspace.plan(&request(), &Cancel::default()).unwrap().preparation();
    let [phrase] = &workspace.view().phrases()[..] else { panic!("one phrase") };
    assert_eq!((phrase.tests, cost(&workspace).as_secs()), (2, 30));
    let answer = phrase.answered(phrase.kind, &phrase.text, Some(Millis(50_000))).unwrap();
    workspace.apply(Edit::answer_phrases(vec![answer])).unwrap();
    let later = Source::Pasted(format!("{FIRST}C,Purge,Two or more users\n"));
    workspace.import_with(&[later], &Default::default()).unwrap();
    assert_eq!((workspace.view().draft().unknown, cost(&workspace).as_secs()), (0, 100));
}

#[test]
fn two_phrases_cannot_each_be_the_other() {
    let mut workspace = workspace(&["ID,Title,Preconditions\nA,One,Online\nB,Two,Connected\n"]);
    let phrases = workspace.view().phrases();
    let same = |row: usize, other: &str| {
        Edit::answer_phrases(vec![phrases[row].answered(MeaningKind::SameAs, other, None).unwrap()])
    };
    assert!(workspace.apply(same(0, "Connected")).is_ok());
    assert!(workspace.apply(same(1, "online")).is_err());
}

const SHOP: &str = "ID,Title,Preconditions\nA,Browse,Two users\nB,Tidy up,Two users\n";

fn answer_the_phrase(workspace: &mut crate::Workspace, text: &str) {
    let answer = workspace.view().phrases()[0].answered(MeaningKind::Count, text, None).unwrap();
    workspace.apply(Edit::answer_phrases(vec![answer])).unwrap();
}

fn needs(workspace: &crate::Workspace) -> Vec<String> {
    workspace.project().tests.values().map(|test| crate::core::model::cell::write(&test.needs)).collect()
}

#[test]
fn an_answer_is_written_into_its_tests_and_taken_out_again() {
    let mut workspace = workspace(&[SHOP]);
    answer_the_phrase(&mut workspace, "2 User");
    assert_eq!(needs(&workspace), ["2 User", "2 User"]);
    answer_the_phrase(&mut workspace, "3 User");
    assert!(!workspace.view().draft().has_changes);
    edit_test(&mut workspace, "B", |form| form.preconditions.clear());
    assert_eq!(needs(&workspace), ["3 User", ""]);
    workspace.apply(Edit::remove(Vec::from_iter(workspace.view().phrases()[0].answer))).unwrap();
    assert_eq!(needs(&workspace), ["", ""]);
}

#[test]
fn an_answer_outlasts_an_empty_column_and_an_export() {
    let mut workspace = workspace(&[SHOP]);
    answer_the_phrase(&mut workspace, "2 User");
    workspace
        .import_with(&[Source::Pasted("id,needs,preconditions\nA,,Two users\n".into())], &Default::default())
        .unwrap();
    assert_eq!(needs(&workspace), ["2 User", "2 User"]);

    let folder = tempfile::tempdir().unwrap();
    workspace.export(folder.path()).unwrap();
    let mut copy = crate::Workspace::read(&[folder.path()]).unwrap();
    answer_the_phrase(&mut copy, "3 User");
    assert_eq!(needs(&copy), ["3 User", "3 User"]);
}
