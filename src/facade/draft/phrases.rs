//! The phrases of the preconditions, each of which can be answered once for all the tests that have it.

use rustc_hash::FxHashSet;

use crate::core::draft::accept::preview;
use crate::core::draft::phrases::{self, Phrase, TimedAnswer};
use crate::core::model::phrase::Answers;
use crate::core::model::{Amount, Answer, Entry, Meaning, cell};
use crate::facade::{Edit, Id, Millis, ProjectView, Result, counted, some_of};

/// The sorts of thing that a phrase can mean.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MeaningKind {
    Count,
    Setting,
    Flag,
    Resource,
    After,
    SameAs,
    Nothing,
}

#[derive(Debug, Clone)]
pub struct PhraseView {
    pub wording: String,
    pub tests: usize,
    /// The titles of a few of its tests.
    pub examples: String,
    /// The record of its answer, if it has one.
    pub answer: Option<Id>,
    /// The answer, or else the proposal: its kind, and as it is typed.
    pub kind: MeaningKind,
    pub text: String,
    proposal: Meaning,
}

/// An answer that has been read from its form.
pub struct PhraseAnswer(TimedAnswer);

impl MeaningKind {
    fn of(meaning: &Meaning) -> Self {
        match meaning {
            Meaning::Needs(needs) if needs.iter().all(|need| need.amount.is_of_setting()) => Self::Setting,
            Meaning::Needs(_) => Self::Count,
            Meaning::Setup(_) => Self::Flag,
            Meaning::Resource(_) => Self::Resource,
            Meaning::After(_) => Self::After,
            Meaning::SameAs(_) => Self::SameAs,
            Meaning::Nothing => Self::Nothing,
        }
    }

    /// As the sheet of answers has it.
    fn word(self) -> &'static str {
        match self {
            Self::Count | Self::Setting => "needs",
            Self::Flag => "setups",
            Self::Resource => "resources",
            Self::After => "after",
            Self::SameAs => "same as",
            Self::Nothing => "nothing",
        }
    }
}

impl ProjectView {
    /// Those that are answered, and those that the draft says nothing of. Those that most tests have come first.
    pub fn phrases(&self) -> Vec<PhraseView> {
        let accepted = preview(self.project());
        let answers = Answers::of(&accepted);
        let open = accepted.tests.values().flat_map(|test| answers.open_phrases(test));
        let open: FxHashSet<String> = open.map(|phrase| phrase.key).collect();
        let mut all = phrases::all(&accepted);
        all.retain(|phrase| phrase.answer.is_some() || open.contains(&phrase.key));
        all.into_iter().map(|phrase| self.phrase_view(phrase)).collect()
    }

    fn phrase_view(&self, phrase: Phrase) -> PhraseView {
        const EXAMPLES: usize = 2;
        let tests = phrase.tests.iter().take(EXAMPLES).filter_map(|&id| self.project().tests.get(id));
        let meaning = phrase.answer.as_ref().map_or(&phrase.proposal, |(_, meaning)| meaning);
        PhraseView {
            tests: phrase.tests.len(),
            examples: some_of(tests.map(|test| format!("“{}”", test.description))),
            answer: phrase.answer.as_ref().map(|&(id, _)| id),
            kind: MeaningKind::of(meaning),
            text: meaning.cells().1,
            wording: phrase.wording,
            proposal: phrase.proposal,
        }
    }
}

impl PhraseView {
    pub fn meaning_in_words(&self) -> String {
        match self.kind {
            MeaningKind::Count | MeaningKind::Setting => self.text.clone(),
            MeaningKind::Nothing => "Nothing to prepare".into(),
            other => format!("{}: {}", phrases::words::capital(other.word()), self.text),
        }
    }

    /// What the proposal comes to as another kind of answer.
    pub fn proposal_as(&self, kind: MeaningKind) -> String {
        let proposed_kind = MeaningKind::of(&self.proposal);
        let name = match &self.proposal {
            Meaning::Needs(needs) if proposed_kind == MeaningKind::Count => &needs[0].name,
            _ => self.wording.as_str(),
        };
        match kind {
            _ if kind == proposed_kind => self.proposal.cells().1,
            MeaningKind::Flag if proposed_kind == MeaningKind::Setting => self.proposal.cells().1,
            MeaningKind::Count => Entry::new(Amount::AtLeast(1), name).what(),
            MeaningKind::Setting | MeaningKind::Flag => Entry::new(Amount::Value("yes".into()), name).what(),
            MeaningKind::Resource => cell::quote(name, false),
            MeaningKind::After | MeaningKind::SameAs | MeaningKind::Nothing => String::new(),
        }
    }

    /// The few of `all` that are worded most like it.
    pub fn worded_alike(&self, all: &[Self]) -> Vec<String> {
        let others = all.iter().map(|other| other.wording.as_str());
        phrases::worded_alike(&self.wording, others).into_iter().map(String::from).collect()
    }

    pub fn answered(&self, kind: MeaningKind, text: &str, time: Option<Millis>) -> Result<PhraseAnswer> {
        let answer = Answer { phrase: self.wording.clone(), meaning: Meaning::parse(kind.word(), text)? };
        Ok(PhraseAnswer(TimedAnswer { answer, time }))
    }
}

impl Edit {
    pub fn answer_phrases(answers: Vec<PhraseAnswer>) -> Self {
        Self::new(format!("answer {}", counted(answers.len(), "precondition")), |transaction| {
            TimedAnswer::save_all(answers.into_iter().map(|answer| answer.0).collect(), transaction)?;
            Ok(None)
        })
    }
}
