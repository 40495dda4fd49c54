//! What the survey's answers make of a test.

use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::phrase::{key, split};
use super::{Amount, Entry, Meaning, Project, TestCase, same};

/// A test with the survey's answers written into it.
#[derive(Debug, Clone)]
pub struct Surveyed {
    pub test: Arc<TestCase>,
    /// The phrases that nobody has answered: key and wording.
    pub phrases: Vec<(String, String)>,
}

/// The project's answers by the key of their phrase.
pub struct Answers<'a>(FxHashMap<String, &'a Meaning>);

impl<'a> Answers<'a> {
    pub fn of(project: &'a Project) -> Self {
        Self(project.answers.values().map(|answer| (key(&answer.phrase), &answer.meaning)).collect())
    }

    pub fn get(&self, key: &str) -> Option<&'a Meaning> {
        self.0.get(key).copied()
    }

    /// Follows "the same as" to the phrase at its end, and gives that phrase with its meaning if it has one.
    pub fn resolve<'p>(&self, mut phrase: &'p str) -> (&'p str, Option<&'a Meaning>)
    where
        'a: 'p,
    {
        for _ in 0..=self.0.len() {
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
        for phrase in split(&test.preconditions) {
            match self.resolve(&phrase) {
                (_, Some(meaning)) => add_meaning(Arc::make_mut(&mut surveyed.test), meaning, test.needs.len()),
                (phrase, None) if surveyed.phrases.iter().any(|(known, _)| *known == key(phrase)) => {}
                (phrase, None) => surveyed.phrases.push((key(phrase), phrase.to_owned())),
            }
        }
        // Only an answer makes a need of a title or an opening step.
        for hint in hints(test).into_iter().filter(|_| !self.0.is_empty()) {
            if let (_, Some(meaning)) = self.resolve(&hint) {
                add_meaning(Arc::make_mut(&mut surveyed.test), meaning, test.needs.len());
            }
        }
        surveyed
    }
}

/// Where a test with no preconditions may say what it needs: parts of its title and summary, and its opening steps.
pub fn hints(test: &TestCase) -> Vec<String> {
    if !test.preconditions.is_empty() || test.surveyed {
        return Vec::new();
    }
    static CONDITION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\b(?:as an?|as|with|without|when|using)\s.{3,60}$").expect("valid"));
    let title_parts =
        test.description.split(" - ").filter_map(|part| CONDITION.find(part)).map(|found| found.as_str().to_owned());
    let opening = test.steps.iter().take(2).flat_map(|step| split(&step.action)).take(2);
    let mut hints: Vec<String> = title_parts.chain(split(&test.summary).into_iter().take(3)).chain(opening).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    hints.retain(|hint| seen.insert(key(hint)));
    hints
}

/// What was typed into the test, its first `typed` needs, stands above what a phrase says.
fn add_meaning(test: &mut TestCase, meaning: &Meaning, typed: usize) {
    match meaning {
        Meaning::Needs(needs) => needs.iter().for_each(|need| add_need(&mut test.needs, need, typed)),
        Meaning::Setup(setups) => {
            let new = setups.iter().filter(|setup| test.setups.iter().all(|known| !same(&known.name, &setup.name)));
            test.setups.extend(new.cloned().collect::<Vec<_>>());
        }
        Meaning::Resource(names) => test.resources.extend_from_slice(names),
        Meaning::After(ids) => test.after.extend(ids.iter().filter(|id| !same(id, &test.id)).cloned()),
        Meaning::SameAs(_) | Meaning::Nothing => {}
    }
}

/// Of two phrases about one item the later holds: "logged in", then "on the editor page" after "on the list page".
fn add_need(needs: &mut Vec<Entry>, need: &Entry, typed: usize) {
    match needs.iter().position(|known| known.is_about_the_same(need)) {
        None => needs.push(need.clone()),
        Some(at) if at < typed => {}
        Some(at) => match (&needs[at].amount, &need.amount) {
            (Amount::AtLeast(known) | Amount::Exactly(known), Amount::AtLeast(new)) if known >= new => {}
            _ => needs[at] = need.clone(),
        },
    }
}
