//! The forms and lists, without a window.

use proptest::prelude::*;

use super::*;
use crate::core::model::{Entry, TestField};
use crate::facade::Workspace;
use crate::testing::{self, edit_test, workspace};

fn open_test(workspace: &Workspace, id: &str) -> OpenForm<TestForm> {
    let view = workspace.view();
    OpenForm::of(&view, view.test_named(id).unwrap()).unwrap()
}

fn cell(workspace: &Workspace, id: &str, field: TestField) -> String {
    workspace.project().tests.named(id).unwrap().1.cell(field)
}

fn found(workspace: &Workspace, query: &Query) -> Vec<String> {
    workspace.view().list(Listing::Tests, query).rows.into_iter().map(|row| row.cells[0].text.clone()).collect()
}

#[test]
fn a_stale_form_saves_only_what_was_changed_in_it() {
    let mut workspace = workspace(&["id,description,needs\nA,Old,1 Mail", "name,kind,add\nMail,count,10"]);
    let mut stale = open_test(&workspace, "A");
    stale.form.state.devices[0].rows[0].need.text = "3".into();
    edit_test(&mut workspace, "A", |form| form.description = "New".into());
    let view = workspace.view();
    let mut data = OpenForm::<DataForm>::of(&view, view.data_named("Mail").unwrap()).unwrap();
    data.form.name = "Email".into();
    workspace.apply(data.edit().unwrap()).unwrap();

    workspace.apply(stale.edit().unwrap()).unwrap();
    assert_eq!(
        [TestField::Description, TestField::Needs].map(|field| cell(&workspace, "A", field)),
        ["New", "3 Email"]
    );
    assert_eq!(workspace.project().data.len(), 1);
}

#[test]
fn what_cannot_be_saved_is_said_at_its_field() {
    let workspace = workspace(&["id,needs,steps\nA,1 Mail; Page = home,Go\nB,,"]);
    let column = |fill: fn(&mut TestForm)| {
        let mut open = open_test(&workspace, "A");
        fill(&mut open.form);
        open.edit().err().unwrap()[0].column
    };
    assert_eq!(column(|form| form.id = "b".into()), "id");
    assert_eq!(column(|form| form.state.devices[0].rows[0].need.text = "many".into()), "needs");
    assert_eq!(column(|form| form.state.devices[0].rows[1].need.text.clear()), "needs");
    assert_eq!(column(|form| *form.state.devices[0].typed(Side::Leaves) = "+1 Page".into()), "leaves");
    assert_eq!(column(|form| *form.state.devices[0].typed(Side::Needs) = "Ma".into()), "needs");
    assert_eq!(column(|form| form.after.typed = "Z".into()), "after");
    assert_eq!(column(|form| form.duration = "soon".into()), "duration");
    assert_eq!(column(|form| form.steps.split = Some(Split { at: 1, wait: String::new() })), TestForm::SPLIT_COLUMN);
}

#[test]
fn fields_of_the_source_are_searched_and_filtered() {
    let mut project = testing::project(&["id,description\nT10,One\nT2,Two\nT3,Three"]).begin();
    for (id, test) in project.tests.clone().iter().take(2) {
        let fields = vec![("Component".to_owned(), "Billing".to_owned())];
        project.put(Some(id), crate::core::model::TestCase { fields, ..Clone::clone(&**test) });
    }
    let workspace = Workspace::holding(Clone::clone(&*project), None);
    assert!(workspace.view().list(Listing::Tests, &Query::default()).filters.contains(&"Component: Billing".into()));
    assert_eq!(found(&workspace, &Query { text: "bill one".into(), ..Query::default() }), ["T10"]);
    let query = Query { filter: "Component: Billing".into(), sort_by: Some("Id".into()), ..Query::default() };
    assert_eq!(found(&workspace, &query), ["T2", "T10"]);
}

#[test]
fn an_item_knows_who_needs_makes_and_destroys_it() {
    let tests = "id,needs,leaves\nA,2 Build,3 Build\nB,2 Build,1 Build\nC,,0 Project\nD,,reset\nE,,reset; +1 Build";
    let view = workspace(&[tests, "name,kind,add,within\nProject,count,9,\nBuild,count,5,Project"]).view();
    let uses = view.uses_of(view.data_named("Build").unwrap());
    assert_eq!([uses.needed_by, uses.made_by, uses.destroyed_by].map(|ids| ids.join("")), ["AB", "AE", "BCD"]);
}

#[test]
fn the_grid_shows_resets_and_takes_a_range_whole_or_not_at_all() {
    let tests = "id,needs,leaves\nA,1 Mail,reset\nB,Page = home,+1 Mail\nC,,reset @AUX";
    let mut workspace = workspace(&[tests, "name,kind,add\nMail,count,10\nPage,setting,5"]);
    let view = workspace.view();
    let grid = view.grid(&["A", "B", "C"].map(|id| view.test_named(id).unwrap()), GridData::All);
    assert_eq!(grid.copy(0..=2, 0..=5), "yes\t\t1\t\t\t\n\t\t\t+1\thome\t\n\tyes\t\t\t\t\n");

    let refusal = |row, column, text| grid.paste(GridCell { row, column }, text).err().unwrap().to_string();
    assert!(refusal(0, 2, "1\nsoon").starts_with("nothing was pasted. B, Mail: \"soon\" does not fit"));
    assert!(refusal(2, 2, "1\n2").ends_with("past the last test"));
    assert!(refusal(0, 5, "home\tcart").ends_with("past the last column"));

    workspace.apply(grid.paste(GridCell::default(), "\t\t2+\t-1\r\nyes\r\n").unwrap()).unwrap();
    assert_eq!(cell(&workspace, "A", TestField::Needs), "at least 2 Mail");
    assert_eq!(["A", "B"].map(|id| cell(&workspace, id, TestField::Leaves)), ["-1 Mail", "reset; +1 Mail"]);
}

#[test]
fn a_plural_or_an_article_makes_no_second_item() {
    let names = Names::of(&workspace(&["name,kind,add,plural\nAccount,count,9,\nPerson,count,9,people"]).view());
    let labels = |typed| -> Vec<String> {
        State::offers(&names, Side::Needs, typed, true).into_iter().map(|(label, _)| label).collect()
    };
    assert_eq!(labels("2 accounts"), ["2 Account", "2 accounts"]);
    assert_eq!(labels("an account")[..2], ["Account", "New count (how many): an account"]);
    assert_eq!(labels("Account holder")[0], "New count (how many): Account holder");
    let mut state = State::default();
    *state.devices[0].typed(Side::Needs) = "3 people; 1 Desk".into();
    state.take_typed(&names, 0, Side::Needs);
    assert_eq!(state.cell(Side::Needs).unwrap(), "3 Person; 1 Desk");
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn rows_and_grid_cells_say_what_the_entries_do(seed: u64) {
        let sorted = |entries: &[Entry]| {
            let mut texts: Vec<String> = entries.iter().map(ToString::to_string).collect();
            texts.sort();
            texts
        };
        let mut workspace = Workspace::holding(testing::random_project(seed, 4, true), None);
        let before = workspace.view();
        for (id, test) in before.project().tests.iter() {
            let cells = TestForm::of(&before, id).unwrap().cells().unwrap();
            let read = test.with_fields(&cells, &[TestField::Needs, TestField::Leaves]).unwrap();
            prop_assert_eq!(sorted(&read.needs), sorted(&test.needs));
            prop_assert_eq!(sorted(&read.leaves), sorted(&test.leaves));

            let grid = before.grid(&[id], GridData::Named);
            if let Some(last) = grid.columns.len().checked_sub(1) {
                workspace.apply(grid.paste(GridCell::default(), &grid.copy(0..=0, 0..=last)).unwrap()).unwrap();
            }
            let refilled = workspace.project().tests.get(id).unwrap();
            prop_assert_eq!(sorted(&refilled.needs), sorted(&test.needs));
            prop_assert_eq!(sorted(&refilled.leaves), sorted(&test.leaves));
        }
    }
}
