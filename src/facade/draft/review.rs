//! The draft by data item: who needs it, makes it and destroys it, and how much of the suite is known.

use rustc_hash::FxHashMap;

use super::FindingView;
use crate::core::draft::accept::{prevails, preview};
use crate::core::draft::review::ClaimAt;
use crate::core::draft::{Vocabulary, from_run, is_bare_value, readings_by_test, text};
use crate::core::model::draft::{Reader, Reading, Review, Statement};
use crate::core::model::phrase::Answers;
use crate::core::model::{Amount, Data, DataField, Id, Key, Kind, Project, counted};
use crate::facade::ProjectView;

#[derive(Debug, Clone, Default)]
pub struct DraftView {
    pub items: Vec<ItemView>,
    pub findings: Vec<FindingView>,
    pub tests: usize,
    /// Tests that neither a person nor an assistant has read, and for which nothing is proposed or answered.
    pub unknown: usize,
    pub unread_by_built_in: usize,
    pub unread_by_assistant: usize,
    /// The tests that accepting would change.
    pub to_change: usize,
    pub has_changes: bool,
}

/// A data item, or one of the groups of claims that name no data.
#[derive(Debug, Clone)]
pub struct ItemView {
    pub name: String,
    /// "A count, within Project. Its times are assumed."
    pub about: String,
    /// `None` for a group.
    pub fields: Option<ItemFields>,
    pub is_count: bool,
    pub has_recipe_fields: bool,
    pub claims: Vec<ClaimView>,
    /// The claims that nobody has decided.
    pub open: usize,
}

/// What can be typed of an item in the review.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ItemFields {
    pub name: String,
    pub add: String,
    pub remove: String,
    pub initial: String,
    pub needs: String,
    pub leaves: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ClaimKey(ClaimAt);

#[derive(Debug, Clone)]
pub struct ClaimView {
    pub key: ClaimKey,
    pub record: Id,
    pub test: String,
    pub title: String,
    pub role: Role,
    /// As it is typed.
    pub says: String,
    pub words: String,
    pub reader: &'static str,
    pub state: ClaimState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Destroys,
    Makes,
    Needs,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ClaimState {
    Open,
    Confirmed,
    Rejected,
    /// A person or a better reader says otherwise.
    Overruled,
}

/// One line of a test's text, and the bytes of it that a claim rests on.
#[derive(Debug, Clone)]
pub struct TestLine {
    pub heading: String,
    pub text: String,
    pub marked: std::ops::Range<usize>,
}

impl ProjectView {
    pub fn draft(&self) -> DraftView {
        let project = self.project();
        let accepted = preview(project);
        let is_changed = |&(id, test): &(Id, _)| project.tests.get(id) != Some(test);
        let to_change = accepted.tests.iter().filter(is_changed).count();
        DraftView {
            items: items(project, &accepted),
            findings: FindingView::all_in(&accepted),
            tests: project.tests.len(),
            unknown: unknown_tests(&accepted),
            unread_by_built_in: text::unread(project, Reader::BuiltIn).len(),
            unread_by_assistant: text::unread(project, Reader::Assistant).len(),
            to_change,
            has_changes: to_change > 0 || !accepted.data.values().eq(project.data.values()),
        }
    }

    pub fn lines_of_claim(&self, claim: &ClaimView) -> Vec<TestLine> {
        let Some(test) = self.project().tests.get(claim.record) else { return Vec::new() };
        let words = claim.words.trim_end_matches('…');
        let mut lines = Vec::new();
        for line in text::lines(test) {
            let marked = line.text.find(words).map_or(0..0, |start| start..start + words.len());
            lines.push(TestLine { heading: line.heading(), text: line.text, marked });
        }
        lines
    }

    /// How many surprises the project's runs hold, and whether reading the runs would change the draft.
    pub fn news_from_runs(&self) -> (usize, bool) {
        let project = self.project();
        let mut trial = project.begin();
        from_run::read(&mut trial);
        let surprises = project.run_steps.values().map(|step| step.outcome.surprises.len()).sum();
        (surprises, trial.readings != project.readings)
    }
}

impl DraftView {
    pub fn progress(&self) -> String {
        let known = format!("Something is known of {} of {}", self.tests - self.unknown, counted(self.tests, "test"));
        if self.unknown == 0 { format!("{known}.") } else { format!("{known}, and nothing of {}.", self.unknown) }
    }
}

fn unknown_tests(accepted: &Project) -> usize {
    let answers = Answers::of(accepted);
    let tests = accepted.tests.values().map(|test| answers.apply(test).test);
    let says_nothing = |statement: &Statement| matches!(statement, Statement::OpeningSteps(_));
    tests.filter(|test| !test.surveyed && Statement::all_in(test).iter().all(says_nothing)).count()
}

/// `accepted` has the readings too, with what a person has taken out of a test marked as rejected.
fn items(project: &Project, accepted: &Project) -> Vec<ItemView> {
    let vocabulary = Vocabulary::of(project);
    let readings = readings_by_test(accepted);
    let mut items: Vec<ItemView> = Vec::new();
    let mut index_by_name: FxHashMap<(Key, bool), usize> = FxHashMap::default();
    for (id, test) in project.tests.iter() {
        let Some(&(_, reading)) = readings.get(&id) else { continue };
        for (index, claim) in reading.claims.iter().enumerate() {
            let statement = &claim.statement;
            let data = statement.data().and_then(|(name, _)| vocabulary.get(name));
            let (name, about) = data.map_or(group_of(statement), |data| (&data.name, ""));
            let at = *index_by_name.entry((Key::of(name), data.is_some())).or_insert(items.len());
            if at == items.len() {
                items.push(data.map_or_else(|| ItemView::group(name, about), |data| ItemView::of(data, &vocabulary)));
            }
            let state = state_of(reading, index);
            items[at].open += usize::from(state == ClaimState::Open);
            items[at].claims.push(ClaimView {
                key: ClaimKey(ClaimAt { test: id, statement: statement.clone() }),
                record: id,
                test: test.id.clone(),
                title: test.description.clone(),
                role: role_of(statement),
                says: statement.to_string(),
                words: claim.words.clone(),
                reader: name_of(claim.reader),
                state,
            });
        }
    }
    for item in &mut items {
        item.claims.sort_by_key(|claim| claim.role);
    }
    items.sort_by_key(|item| item.fields.is_none());
    items
}

fn group_of(statement: &Statement) -> (&'static str, &'static str) {
    match statement {
        Statement::OpeningSteps(_) => (
            "Opening steps",
            "How many of a test's first steps only set it up. They change no order, and are only folded.",
        ),
        Statement::After(_) | Statement::Wait(_) => {
            ("Order and waits", "Tests that must run after others, and how long after.")
        }
        Statement::Leaves(entry) if entry.amount == Amount::Reset => {
            ("Resets", "Tests that put all data back as it was at first.")
        }
        _ => ("Removed data", "These name data that is no longer there."),
    }
}

fn state_of(reading: &Reading, index: usize) -> ClaimState {
    let claim = &reading.claims[index];
    match claim.review {
        Review::Rejected => ClaimState::Rejected,
        _ if !prevails(&reading.claims, index) || !reading.written.contains(&claim.statement) => ClaimState::Overruled,
        Review::Confirmed => ClaimState::Confirmed,
        Review::Open => ClaimState::Open,
    }
}

fn role_of(statement: &Statement) -> Role {
    match statement {
        Statement::Needs(_) | Statement::Setup(_) | Statement::Resource(_) => Role::Needs,
        Statement::Leaves(entry) => match entry.amount {
            Amount::Exactly(0) | Amount::Fewer(_) | Amount::Unknown | Amount::Reset => Role::Destroys,
            _ => Role::Makes,
        },
        Statement::After(_) | Statement::Wait(_) | Statement::OpeningSteps(_) => Role::Other,
    }
}

fn name_of(reader: Reader) -> &'static str {
    match reader {
        Reader::BuiltIn => "the built-in reader",
        Reader::Assistant => "the assistant",
        Reader::Run => "a run",
        Reader::Person => "a person",
    }
}

impl ItemView {
    fn group(name: &str, about: &str) -> Self {
        Self {
            name: name.to_owned(),
            about: about.to_owned(),
            fields: None,
            is_count: false,
            has_recipe_fields: false,
            claims: Vec::new(),
            open: 0,
        }
    }

    fn of(data: &Data, vocabulary: &Vocabulary) -> Self {
        let within = if data.within.is_empty() { String::new() } else { format!(" within {}", data.within) };
        let timed = if data.assumed { ", with assumed times" } else { "" };
        let mut about = format!("A {}{within}{timed}. {}", data.kind.word(), data.description);
        for row in vocabulary.values_of(&data.name).filter(|row| !is_bare_value(row)) {
            about += &format!("\n{}: {}", row.name, details_of_value(row));
        }
        let fields = ItemFields {
            name: data.name.clone(),
            add: data.add.typed(),
            remove: data.remove.typed(),
            initial: data.initial.clone(),
            needs: data.cell(DataField::Needs),
            leaves: data.cell(DataField::Leaves),
        };
        Self {
            fields: Some(fields),
            is_count: data.kind == Kind::Count,
            has_recipe_fields: matches!(data.kind, Kind::Count | Kind::Setting),
            ..Self::group(&data.name, about.trim_end())
        }
    }

    pub fn count(&self, role: Role) -> usize {
        let stands = |claim: &&ClaimView| matches!(claim.state, ClaimState::Open | ClaimState::Confirmed);
        self.claims.iter().filter(stands).filter(|claim| claim.role == role).count()
    }

    pub fn is_rejected(&self) -> bool {
        self.claims.iter().all(|claim| claim.state == ClaimState::Rejected)
    }
}

fn details_of_value(row: &Data) -> String {
    let mut details = Vec::new();
    if !row.takes_settings_time {
        details.push(format!("takes {}", row.add));
    }
    for (word, field) in
        [("needs", DataField::Needs), ("leaves", DataField::Leaves), ("counts as", DataField::CountsAs)]
    {
        if !row.cell(field).is_empty() {
            details.push(format!("{word} {}", row.cell(field)));
        }
    }
    details.join(", ")
}

impl ItemFields {
    pub(super) fn changed_since(&self, shown: &Self) -> Vec<(DataField, String)> {
        let fields = [
            (DataField::Add, &self.add, &shown.add),
            (DataField::Remove, &self.remove, &shown.remove),
            (DataField::Initial, &self.initial, &shown.initial),
            (DataField::Needs, &self.needs, &shown.needs),
            (DataField::Leaves, &self.leaves, &shown.leaves),
        ];
        fields
            .into_iter()
            .filter(|(_, typed, shown)| typed != shown)
            .map(|(field, typed, _)| (field, typed.clone()))
            .collect()
    }
}

impl ClaimKey {
    pub(super) fn opened(keys: Vec<Self>) -> Vec<ClaimAt> {
        keys.into_iter().map(|key| key.0).collect()
    }
}
