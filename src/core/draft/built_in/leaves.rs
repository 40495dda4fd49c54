//! Proposes what a test leaves of the data that tests need, from what its title and its own steps say.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{STARTING_POINT, claim};
use crate::core::draft::phrases::words::{self, singular};
use crate::core::draft::phrases::{NOBODY, SCREEN, SIGNED_IN, account_in};
use crate::core::model::draft::{Claim, Statement};
use crate::core::model::{Amount, Entry, Key, Project, TestCase, phrase, same};

/// How many words after a verb its object may stand.
const NEAR: usize = 5;
/// A test with more steps of its own is taken to end somewhere else than it began.
const MOST_STEPS_THAT_STAY: usize = 2;

pub struct Leaves<'a> {
    /// Data that some test needs, with its plain name, by the last word of that.
    needed_by_last_word: FxHashMap<String, Vec<(String, &'a Entry)>>,
    needs_account: bool,
    /// The screens that tests need, by their plain names.
    screens: FxHashMap<String, &'a Amount>,
    /// Earlier releases kept a declined proposal as an answer.
    answered: FxHashSet<Key>,
}

fn plain(text: &str) -> String {
    phrase::key(text).split(' ').map(singular).collect::<Vec<_>>().join(" ")
}

impl<'a> Leaves<'a> {
    pub fn new(project: &Project, needs: &'a [Entry]) -> Self {
        let mut leaves = Self {
            needed_by_last_word: FxHashMap::default(),
            needs_account: false,
            screens: FxHashMap::default(),
            answered: project.answers.values().map(|answer| Key::of(&answer.phrase)).collect(),
        };
        let mut seen = FxHashSet::default();
        for need in needs {
            match &need.amount {
                Amount::Value(_) if same(&need.name, SIGNED_IN) => leaves.needs_account = true,
                Amount::Value(screen) if same(&need.name, SCREEN) => {
                    leaves.screens.insert(plain(screen), &need.amount);
                }
                _ if seen.insert(Key::of(&need.name)) => {
                    let name = plain(&need.name);
                    let last_word = name.rsplit(' ').next().unwrap_or_default().to_owned();
                    leaves.needed_by_last_word.entry(last_word).or_default().push((name, need));
                }
                _ => {}
            }
        }
        leaves
    }

    /// `needs` are the claims that were made for the test so far.
    pub fn claims(&self, test: &TestCase, needs: &[Claim]) -> Vec<Claim> {
        let opening_steps = needs.iter().find_map(|claim| match claim.statement {
            Statement::OpeningSteps(count) => Some(count),
            _ => None,
        });
        let own_steps = &test.steps[opening_steps.unwrap_or(0)..];
        let backs_out = words::BACKS_OUT.is_match(&phrase::key(&test.description));
        let mut found: Vec<(Entry, &str)> = Vec::new();
        for step in own_steps {
            for line in step.action.lines() {
                found.extend(self.left_by_action(line, backs_out).into_iter().map(|entry| (entry, line)));
            }
            for line in step.expected.lines() {
                found.extend(self.screen_after(&plain(line)).map(|entry| (entry, line)));
            }
        }
        // The title comes last, since it says what all the steps are for.
        if !backs_out {
            let title = test.description.as_str();
            found.extend(self.changed_by(&plain(title)).into_iter().map(|entry| (entry, title)));
        }
        if needs.iter().any(|claim| claim.statement.names(STARTING_POINT)) && !stays_in_place(test, own_steps.len()) {
            let last_action = own_steps.last().map_or("", |step| step.action.as_str());
            found.push((Entry::new(Amount::Unknown, STARTING_POINT), last_action));
        }
        let mut claims: Vec<Claim> = Vec::new();
        for (entry, line) in found {
            let declined = format!("What test {} leaves of {}", test.id, entry.name);
            let statement = Statement::Leaves(entry);
            claims.retain(|earlier| !earlier.statement.competes_with(&statement));
            if !self.answered.contains(&Key::of(&declined)) {
                claims.push(claim(statement, line));
            }
        }
        claims
    }

    fn left_by_action(&self, line: &str, backs_out: bool) -> Vec<Entry> {
        let key = plain(line);
        let mut left = self.changed_by(&key);
        if backs_out {
            left.retain(|entry| entry.amount.is_of_setting());
        }
        left.extend(self.screen_after(&key));
        if self.needs_account
            && let Some(account) = account_in(line)
            && (!backs_out || account.amount == Amount::Value(NOBODY.into()))
        {
            left.push(account);
        }
        left
    }

    /// Where a line leaves the tester, if it moves them: on a screen that some test needs, or on an unknown one.
    fn screen_after(&self, line: &str) -> Option<Entry> {
        if self.screens.is_empty() {
            return None;
        }
        if let Some(shown) = words::SHOWS.captures(line) {
            let known = self.screens.get(shown[1].trim_end_matches(" page"));
            return Some(Entry::new(known.map_or(Amount::Unknown, |&screen| screen.clone()), SCREEN));
        }
        if words::MOVES_ON.is_match(line) { Some(Entry::new(Amount::Unknown, SCREEN)) } else { None }
    }

    /// The data that a line names within a few words of a verb.
    fn changed_by(&self, line: &str) -> Vec<Entry> {
        let effects = [
            (&words::CREATES, Amount::More(1)),
            (&words::DELETES, Amount::Fewer(1)),
            (&words::CHANGES, Amount::Unknown),
        ];
        let mut changed = Vec::new();
        for (verbs, amount) in effects {
            let Some(verb) = verbs.find(line) else { continue };
            if words::NOT.is_match(&line[..verb.start()]) {
                continue;
            }
            // German puts the verb last.
            let object = if verb.end() == line.len() { &line[..verb.start()] } else { &line[verb.end()..] };
            for word in object.split_whitespace().take(NEAR) {
                for (name, need) in self.needed_by_last_word.get(word).map_or(&[][..], Vec::as_slice) {
                    if object.contains(name.as_str()) && need.amount.is_of_setting() == amount.is_of_setting() {
                        changed.push(Entry { amount: amount.clone(), ..Entry::clone(need) });
                    }
                }
            }
        }
        changed
    }
}

/// A short test that makes, deletes and leads to nothing.
fn stays_in_place(test: &TestCase, own_steps: usize) -> bool {
    let steps = &test.steps[test.steps.len() - own_steps..];
    let lines = steps.iter().flat_map(|step| [&step.action, &step.expected]).chain([&test.description]);
    let patterns =
        [&words::MOVES_ON, &words::SHOWS, &words::CREATES, &words::DELETES, &words::SIGN_IN, &words::SIGN_OUT];
    let moves = lines.map(|line| phrase::key(line)).any(|key| patterns.iter().any(|pattern| pattern.is_match(&key)));
    own_steps <= MOST_STEPS_THAT_STAY && !moves
}
