//! What the answers and the draft make of the phrases of a test.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Claim, Reader, Reading, Review, Statement};
use super::phrase::{key, split};
use super::{Amount, Key, Meaning, Project, TestCase, same};

/// A precondition that is known only by its words.
#[derive(Debug, Clone)]
pub struct OpenPhrase {
    pub key: String,
    pub wording: String,
}

/// All that the project knows of what phrases mean.
pub struct Answers<'a> {
    meaning_by_key: FxHashMap<String, &'a Meaning>,
    /// By the test's id. A drafted need stands in for the phrase that it rests on.
    accepted_readings: FxHashMap<Key, &'a Reading>,
}

impl<'a> Answers<'a> {
    pub fn of(project: &'a Project) -> Self {
        let accepted = project.readings.values().filter(|reading| !reading.written.is_empty());
        Self {
            meaning_by_key: project.answers.values().map(|answer| (key(&answer.phrase), &answer.meaning)).collect(),
            accepted_readings: accepted.map(|reading| (Key::of(&reading.test), reading.as_ref())).collect(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&'a Meaning> {
        self.meaning_by_key.get(key).copied()
    }

    /// Follows "the same as" to the phrase at its end, and gives that phrase with its meaning if it has one.
    pub fn resolve<'p>(&self, mut phrase: &'p str) -> (&'p str, Option<&'a Meaning>)
    where
        'a: 'p,
    {
        for _ in 0..=self.meaning_by_key.len() {
            match self.get(&key(phrase)) {
                Some(Meaning::SameAs(other)) => phrase = other,
                meaning => return (phrase, meaning),
            }
        }
        (phrase, None)
    }

    pub fn statements_for(&self, phrase: &str) -> Vec<Statement> {
        self.resolve(phrase).1.map(Meaning::statements).unwrap_or_default()
    }

    /// The preconditions that neither an answer nor the accepted draft stands for.
    pub fn open_phrases(&self, test: &TestCase) -> Vec<OpenPhrase> {
        let mut open: Vec<OpenPhrase> = Vec::new();
        if test.surveyed {
            return open;
        }
        let reading = self.accepted_readings.get(&Key::of(&test.id));
        for stated in split(&test.preconditions) {
            let (wording, meaning) = self.resolve(&stated);
            let is_drafted = reading.is_some_and(|reading| rests_on(reading, &stated));
            let key = key(wording);
            if meaning.is_none() && !is_drafted && open.iter().all(|known| known.key != key) {
                open.push(OpenPhrase { key, wording: wording.to_owned() });
            }
        }
        open
    }

    /// Of two phrases about one item the later holds, as "on the editor page" after "on the list page".
    pub fn claims_on(&self, test: &TestCase) -> Vec<Claim> {
        let mut claims: Vec<Claim> = Vec::new();
        for stated in split(&test.preconditions).into_iter().chain(hints(test)) {
            for statement in self.statements_for(&stated) {
                if matches!(&statement, Statement::After(earlier) if same(earlier, &test.id)) {
                    continue;
                }
                let claim = Claim { review: Review::Confirmed, ..Claim::new(statement, &stated, Reader::Answer) };
                match claims.iter_mut().find(|known| known.statement.competes_with(&claim.statement)) {
                    Some(known) if gives_way(&known.statement, &claim.statement) => *known = claim,
                    Some(_) => {}
                    None => claims.push(claim),
                }
            }
        }
        claims
    }
}

/// A need stays where it meets the later one too.
fn gives_way(earlier: &Statement, later: &Statement) -> bool {
    let (Statement::Needs(earlier), Statement::Needs(later)) = (earlier, later) else { return false };
    match (&earlier.amount, &later.amount) {
        (Amount::AtLeast(held) | Amount::Exactly(held), Amount::AtLeast(wanted)) => held < wanted,
        _ => true,
    }
}

/// Whether an accepted claim of the reading rests on the phrase, or lost to one that was accepted.
fn rests_on(reading: &Reading, phrase: &str) -> bool {
    reading.claims.iter().any(|claim| {
        claim.words == phrase && reading.written.iter().any(|written| written.competes_with(&claim.statement))
    })
}

/// Where a test with no preconditions may say what it needs: parts of its title and summary, and its first steps.
pub fn hints(test: &TestCase) -> Vec<String> {
    const PHRASES_OF_SUMMARY: usize = 3;
    const PHRASES_OF_STEPS: usize = 2;
    static CONDITION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\b(?:as an?|as|with|without|when|using)\s.{3,60}$").expect("valid"));
    if !test.preconditions.is_empty() || test.surveyed {
        return Vec::new();
    }
    let conditions = test.description.split(" - ").filter_map(|part| CONDITION.find(part));
    let mut hints: Vec<String> = conditions.map(|found| found.as_str().to_owned()).collect();
    hints.extend(split(&test.summary).into_iter().take(PHRASES_OF_SUMMARY));
    let first_steps = test.steps.iter().take(PHRASES_OF_STEPS);
    hints.extend(first_steps.flat_map(|step| split(&step.action)).take(PHRASES_OF_STEPS));
    let mut seen = FxHashSet::default();
    hints.retain(|hint| seen.insert(key(hint)));
    hints
}
