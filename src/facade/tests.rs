//! Random edits of every kind, with undo, imports, compaction and reopening in between.

use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{Edit, Source, Workspace};
use crate::core::model::cycle::Cycle;
use crate::core::model::draft::{DraftItem, Reading};
use crate::core::model::form::{Field, Form, first_error};
use crate::core::model::{
    Answer, Cluster, Data, DataField, FeedbackGroup, FeedbackRound, FormEdit, Id, KeptLayout, Kind, LinkPolicy, Links,
    Meaning, Model, NamedSelection, PlacedTest, Project, Record, SavedPlan, TeamFolderMark, TestField, Transaction,
};
use crate::error::Result;
use crate::testing::seeded;

/// Few names, so that edits collide.
const TEST_CELLS: &[(TestField, &str)] = &[
    (TestField::Id, "A"),
    (TestField::Id, "b"),
    (TestField::Id, "C \"3\"; é"),
    (TestField::Needs, "2 Mail; 1 Email"),
    (TestField::Needs, "User = admin; at least 1 mail @ AUX"),
    (TestField::Leaves, "-1 Mail; User = ?; reset"),
    (TestField::Setups, "Flag = on"),
    (TestField::After, "a; B"),
    (TestField::After, "A"),
    (TestField::Cluster, "K"),
    (TestField::Steps, "1. Open\n2. Close"),
    (TestField::Wait, "5 min"),
];
const DATA_CELLS: &[(DataField, &str)] = &[
    (DataField::Name, "Mail"),
    (DataField::Name, "Email"),
    (DataField::Name, "User"),
    (DataField::Kind, "setting"),
    (DataField::Within, "Mail"),
    (DataField::Needs, "User = admin"),
    (DataField::Leaves, "+1 Email"),
    (DataField::Add, "1,5"),
];
const SHEETS: &[&str] = &[
    "id,needs,after\nA,1 Mail,\nB,User = guest,A\n",
    "id,priority\nA,5\nD,2\n",
    "ID,Title,Preconditions,Steps,Type\nA,Send,Signed in,1. Send,Smoke\nE,Read,Signed in,1. Read,\n",
    "name,kind,add\nMail,count,10\nUser,setting,20\nUser = admin,value,\n",
];

#[derive(Debug, Clone)]
enum Step {
    /// Of a record that is there, or else of a new one.
    EditTest(Option<Index>, Vec<(TestField, &'static str)>),
    EditData(Option<Index>, Vec<(DataField, &'static str)>),
    /// A record of another kind, which links to a test.
    AddOther(Index, Index),
    Remove(Index),
    Import(&'static str),
    Undo,
    Redo,
    Compact,
    Reopen,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        5 => (any::<Option<Index>>(), vec(select(TEST_CELLS), 1..4)).prop_map(|(test, cells)| Step::EditTest(test, cells)),
        4 => (any::<Option<Index>>(), vec(select(DATA_CELLS), 1..3)).prop_map(|(data, cells)| Step::EditData(data, cells)),
        4 => any::<(Index, Index)>().prop_map(|(kind, test)| Step::AddOther(kind, test)),
        2 => any::<Index>().prop_map(Step::Remove),
        3 => select(SHEETS).prop_map(Step::Import),
        2 => Just(Step::Undo),
        1 => Just(Step::Redo),
        1 => Just(Step::Compact),
        1 => Just(Step::Reopen),
    ]
}

fn pick(ids: impl Iterator<Item = Id>, index: Option<Index>) -> Option<Id> {
    let ids: Vec<Id> = ids.collect();
    ids.get(index?.index(ids.len().max(1))).copied()
}

fn form_edit<F: Field>(record: Option<Id>, cells: &[(F, &str)], seen: &Project) -> FormEdit<F> {
    let mut form = Form::default();
    for &(field, text) in cells {
        form[field] = text.to_owned();
    }
    FormEdit { record, form, changed: cells.iter().map(|&(field, _)| field).collect(), seen: seen.clone() }
}

fn add_other(transaction: &mut Transaction, kind: Index, test: Id) {
    let link = transaction.tests.link_to(test).unwrap();
    let name = format!("Name {}", transaction.records().len());
    let steps = vec![PlacedTest { test: link.clone(), setup_group: 0, closure_group: 0, devices: Vec::new() }];
    let group = FeedbackGroup { tests: vec![link.clone()], plan: Default::default(), defects: vec!["BUG-1".into()] };
    let records: Vec<Record> = vec![
        Cluster { name: name.clone(), description: "Two\nlines".into() }.into(),
        Answer { phrase: name.clone(), meaning: Meaning::After(vec![link.clone()]) }.into(),
        KeptLayout { key: name.clone(), json: "{}".into() }.into(),
        SavedPlan {
            name: name.clone(),
            model: Model::Stateful,
            start: Vec::new(),
            tester: String::new(),
            steps,
            picks: vec![0],
            pins: Vec::new(),
            fingerprint: 1,
        }
        .into(),
        NamedSelection { name: name.clone(), tests: vec![link.clone()] }.into(),
        FeedbackRound { strategy: "auto".into(), seed: 1, groups: vec![group] }.into(),
        DraftItem { data: Data::assumed(&name, Kind::Count), ..DraftItem::default() }.into(),
        Reading { test: link, ..Reading::default() }.into(),
        Cycle { name, ..Cycle::default() }.into(),
    ];
    transaction.put(None, kind.get(&records).clone());
}

/// An edit may be refused, as a user's may.
fn edit(workspace: &mut Workspace, step: Step) -> Result<()> {
    let project = workspace.project().clone();
    let tests = project.tests.iter().map(|(id, _)| id);
    let edit = match step {
        Step::EditTest(test, cells) => {
            let form = form_edit(pick(tests, test), &cells, &project);
            Edit::new("test", move |transaction| transaction.edit_test(&form).map(Some).map_err(first_error))
        }
        Step::EditData(data, cells) => {
            let form = form_edit(pick(project.data.iter().map(|(id, _)| id), data), &cells, &project);
            Edit::new("data", move |transaction| transaction.edit_data(&form).map(Some).map_err(first_error))
        }
        Step::AddOther(kind, test) => {
            let Some(test) = pick(tests, Some(test)) else { return Ok(()) };
            Edit::new("other", move |transaction| {
                add_other(transaction, kind, test);
                Ok(None)
            })
        }
        Step::Remove(record) => {
            Edit::remove(Vec::from_iter(pick(whole(&project).into_iter().map(|(id, ..)| id), Some(record))))
        }
        Step::Import(sheet) => {
            return workspace.import_with(&[Source::Pasted(sheet.into())], &Default::default()).map(drop);
        }
        Step::Undo | Step::Redo | Step::Compact | Step::Reopen => unreachable!("these are no edits"),
    };
    workspace.apply(edit).map(drop)
}

/// Links compare by name, so their ids are listed beside the records.
fn whole(project: &Project) -> Vec<(Id, Record, Vec<Option<Id>>)> {
    let mut records = project.records();
    // These are no edits, and Undo leaves them.
    records.retain(|(id, _)| ![TeamFolderMark::ID, TeamFolderMark::PROBLEM].contains(id));
    records.into_iter().map(|(id, listed)| (id, listed.record.clone(), listed.record.linked_ids())).collect()
}

fn reopened(workspace: Workspace, path: &Path) -> Workspace {
    let before = whole(workspace.project());
    drop(workspace);
    let workspace = Workspace::open(path).unwrap();
    assert_eq!((workspace.why_read_only(), workspace.notices()), (None, &[][..]));
    assert_eq!(whole(workspace.project()), before);
    workspace
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn whatever_is_done_to_a_project_it_reopens_as_it_was(steps in vec(step(), 1..40)) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("random.runorder");
        let mut workspace = Workspace::create(&path).unwrap();
        let (mut undone_to, mut redone_to) = (Vec::new(), Vec::new());
        for step in steps {
            let before = whole(workspace.project());
            match step {
                Step::Undo if workspace.undo().is_ok() => {
                    prop_assert_eq!(Some(whole(workspace.project())), undone_to.pop());
                    redone_to.push(before);
                }
                Step::Redo if workspace.redo().is_ok() => {
                    prop_assert_eq!(Some(whole(workspace.project())), redone_to.pop());
                    undone_to.push(before);
                }
                Step::Undo | Step::Redo => {}
                Step::Compact => workspace.compact().unwrap(),
                Step::Reopen => workspace = reopened(workspace, &path),
                step => {
                    let was_refused = edit(&mut workspace, step).is_err();
                    if whole(workspace.project()) != before {
                        prop_assert!(!was_refused);
                        undone_to.push(before);
                    }
                }
            }
            let linker = workspace.project().linker();
            for (_, record, _) in whole(workspace.project()) {
                prop_assert!(record.link_policy() == LinkPolicy::History || linker.is_up_to_date(&record, record.link_policy()));
            }
        }
        reopened(workspace, &path);
    }
}
