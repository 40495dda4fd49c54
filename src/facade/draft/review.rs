//! The draft by data item: who needs it, makes it and destroys it, and how much of the suite is known.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::{FindingView, ItemView};
use crate::core::draft::accept::preview;
use crate::core::draft::review::ClaimAt;
use crate::core::draft::{Vocabulary, from_run, readings_by_test, text};
use crate::core::model::draft::{Claim, Reader, Reading, Review, Statement};
use crate::core::model::phrase::Answers;
use crate::core::model::{Amount, Data, Id, Key, Project, cell, counted};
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
    /// All of it was accepted at the end of a review.
    pub is_reviewed: bool,
    /// Some precondition has an answer, or the draft says nothing of it.
    pub has_phrases: bool,
    /// Of all that a plan would be made from. Confirming and accepting leave it as it is.
    pub fingerprint: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ClaimKey(pub(super) ClaimAt);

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
    /// It was said of the whole suite, and not of this test.
    pub is_usual: bool,
    pub state: ClaimState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
            is_reviewed: is_reviewed(project),
            has_phrases: has_phrases(&accepted),
            fingerprint: fingerprint(&accepted),
            has_changes: to_change > 0 || !accepted.data.values().eq(project.data.values()),
        }
    }

    /// Some test is new or changed, and no person has said what it needs.
    pub fn has_unread_tests(&self) -> bool {
        !text::unread(self.project(), Reader::Assistant).is_empty()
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
        let tests = counted(self.tests, "test");
        match self.unknown {
            0 => format!("Something is known of all {tests}."),
            unknown if unknown == self.tests => format!("Nothing is known yet of the {tests}."),
            unknown => format!("Nothing is known yet of {unknown} of the {tests}."),
        }
    }
}

impl Role {
    pub fn word(self) -> &'static str {
        match self {
            Self::Destroys => "destroys",
            Self::Makes => "makes",
            Self::Needs => "needs",
            Self::Other => "other",
        }
    }
}

impl ClaimState {
    pub fn word(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Confirmed => "confirmed",
            Self::Rejected => "rejected",
            Self::Overruled => "overruled",
        }
    }
}

/// A review was seen to its end, and no reader has added an entry since.
pub(in crate::facade) fn is_reviewed(project: &Project) -> bool {
    let mut unreviewed = project.readings.values().filter(|reading| !reading.is_reviewed);
    let has_news = unreviewed.any(|reading| reading.claims.iter().any(Claim::keeps_test_drafted));
    !has_news && project.readings.values().any(|reading| reading.is_reviewed)
}

fn has_phrases(accepted: &Project) -> bool {
    let answers = Answers::of(accepted);
    let is_open = |test| !answers.open_phrases(test).is_empty();
    let has_unread_tests = accepted.tests.values().any(|test| !test.surveyed);
    (has_unread_tests && !accepted.answers.is_empty()) || accepted.tests.values().any(|test| is_open(test))
}

fn fingerprint(accepted: &Project) -> u64 {
    let mut hasher = FxHasher::default();
    for test in accepted.tests.values() {
        let statements = Statement::all_in(test);
        (&test.id, cell::write(statements)).hash(&mut hasher);
    }
    for data in accepted.data.values() {
        Data { assumed: false, remove_is_assumed: false, ..Data::clone(data) }.to_form().cells().hash(&mut hasher);
    }
    hasher.finish()
}

fn unknown_tests(accepted: &Project) -> usize {
    accepted
        .tests
        .values()
        .filter(|test| !test.surveyed && Statement::all_in(test).iter().all(Statement::is_about_steps))
        .count()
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
                is_usual: claim.is_usual(),
                state,
            });
        }
    }
    for item in &mut items {
        sort_unusual_first(&mut item.claims);
    }
    items.sort_by_key(|item| item.fields.is_none());
    items
}

/// The few tests that differ from the rest decide the order, so they must not be lost among the many.
fn sort_unusual_first(claims: &mut [ClaimView]) {
    let mut counts: FxHashMap<(Role, String), usize> = FxHashMap::default();
    for claim in claims.iter() {
        *counts.entry((claim.role, claim.says.clone())).or_default() += 1;
    }
    claims.sort_by_cached_key(|claim| (claim.role, counts[&(claim.role, claim.says.clone())], claim.says.clone()));
}

fn group_of(statement: &Statement) -> (&'static str, &'static str) {
    match statement {
        Statement::OpeningSteps(_) => (
            "Opening steps",
            "How many of a test's first steps only set it up. They change no order, and are only folded.",
        ),
        Statement::OpeningNeed(_) => {
            ("What opening steps prepare", "The needs that a test's opening steps bring about.")
        }
        Statement::GoOnFrom(_) => ("Where to go on", "What a tester does in the place of the opening steps."),
        Statement::Duration(_) => ("Times of the steps", "Estimates of how long each test's own steps take."),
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
        _ if !reading.prevails(index) || !reading.written.contains(&claim.statement) => ClaimState::Overruled,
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
        _ => Role::Other,
    }
}

fn name_of(reader: Reader) -> &'static str {
    match reader {
        Reader::BuiltIn => "the built-in reader",
        Reader::Assistant => "the assistant",
        Reader::Run => "a run",
        Reader::Answer | Reader::Person => "a person",
    }
}

impl ClaimKey {
    pub(super) fn opened(keys: Vec<Self>) -> Vec<ClaimAt> {
        keys.into_iter().map(|key| key.0).collect()
    }
}
