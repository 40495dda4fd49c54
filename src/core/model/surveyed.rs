//! A test comes in; it goes out with the answers for its phrases written in, and with the phrases that are still open.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Reading, Statement};
use super::phrase::{key, split};
use super::{Amount, Entry, Key, Meaning, Project, TestCase, same};

/// A test with the survey's answers written into it.
#[derive(Debug, Clone)]
pub struct Surveyed {
    pub test: Arc<TestCase>,
    /// The phrases that nobody has answered: key and wording.
    pub phrases: Vec<(String, String)>,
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

    pub fn apply(&self, test: &Arc<TestCase>) -> Surveyed {
        let mut surveyed = Surveyed { test: Arc::clone(test), phrases: Vec::new() };
        if test.surveyed {
            return surveyed;
        }
        let reading = self.accepted_readings.get(&Key::of(&test.id)).copied();
        let mut meanings = Vec::new();
        for stated in split(&test.preconditions) {
            let (phrase, meaning) = self.resolve(&stated);
            let is_drafted = reading.is_some_and(|reading| rests_on(reading, &stated));
            let phrase_key = key(phrase);
            if let Some(meaning) = meaning {
                meanings.push(meaning);
            } else if !is_drafted && surveyed.phrases.iter().all(|(known, _)| *known != phrase_key) {
                surveyed.phrases.push((phrase_key, phrase.to_owned()));
            }
        }
        // Only an answer makes a need of a title or an opening step.
        if !self.meaning_by_key.is_empty() {
            meanings.extend(hints(test).iter().filter_map(|hint| self.resolve(hint).1));
        }
        // What was typed into the test stands above an answer, and an answer above a draft.
        let is_typed = |need: &&Entry| {
            reading.is_none_or(|reading| !reading.written.contains(&Statement::Needs(Entry::clone(need))))
        };
        for meaning in meanings {
            let typed: Vec<&Entry> = test.needs.iter().filter(is_typed).collect();
            add_meaning(Arc::make_mut(&mut surveyed.test), meaning, &typed);
        }
        surveyed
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

fn add_meaning(test: &mut TestCase, meaning: &Meaning, typed: &[&Entry]) {
    match meaning {
        Meaning::Needs(needs) => {
            for need in needs {
                if !typed.iter().any(|known| known.is_about_the_same(need)) {
                    add_need(&mut test.needs, need);
                }
            }
        }
        Meaning::Setup(setups) => {
            for setup in setups {
                if test.setups.iter().all(|known| !same(&known.name, &setup.name)) {
                    test.setups.push(setup.clone());
                }
            }
        }
        Meaning::Resource(names) => test.resources.extend_from_slice(names),
        Meaning::After(ids) => test.after.extend(ids.iter().filter(|id| !same(id, &test.id)).cloned()),
        Meaning::SameAs(_) | Meaning::Nothing => {}
    }
}

/// Of two phrases about one item the later holds, as "on the editor page" after "on the list page". The check says so.
fn add_need(needs: &mut Vec<Entry>, need: &Entry) {
    let Some(known) = needs.iter_mut().find(|known| known.is_about_the_same(need)) else {
        return needs.push(need.clone());
    };
    match (&known.amount, &need.amount) {
        (Amount::AtLeast(held) | Amount::Exactly(held), Amount::AtLeast(wanted)) if held >= wanted => {}
        _ => *known = need.clone(),
    }
}
