//! Lays what a source says of a test over the test that the project has.

use rustc_hash::FxHashMap;

use crate::core::exchange::read::case::{Case, Notation};
use crate::core::exchange::read::found::PASTED;
use crate::core::model::form::first_error;
use crate::core::model::phrase::{self, Answers};
use crate::core::model::{Id, Key, Link, Meaning, Project, Step, TestCase, TestField, Transaction, same};
use crate::error::Result;

pub struct Updater<'a> {
    before: &'a Project,
    answers: Answers<'a>,
    /// For each test that was split, the parts after the first, in listed order.
    later_parts: FxHashMap<Id, Vec<Id>>,
}

impl<'a> Updater<'a> {
    pub fn of(before: &'a Project) -> Self {
        let mut later_parts: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
        for (record, test) in before.tests.iter() {
            if let Some(first) = test.continues.id() {
                later_parts.entry(first).or_default().push(record);
            }
        }
        Self { before, answers: Answers::of(before), later_parts }
    }

    pub fn update(&self, transaction: &mut Transaction, record: Id, mut new: Case) -> Result<()> {
        let Some(old) = self.before.tests.get(record) else { return Ok(()) };
        // A source that knows nothing of a split has the whole case, with the time of all its parts.
        let later_parts = self.later_parts.get(&record).filter(|_| !new.states(TestField::Continues));
        if let Some(later_parts) = later_parts.filter(|_| new.states(TestField::Steps)) {
            new.stated.retain(|&field| field != TestField::Duration);
            self.share_out_steps(transaction, old, later_parts, &mut new.test.steps);
        }
        let mut test = with_stated_fields(old, &new)?;
        for &part in later_parts.into_iter().flatten() {
            // Each part has a copy of the summary, and fills in its steps from the examples there.
            if let Some(copy) = transaction.tests.get(part).filter(|part| part.summary == old.summary).cloned() {
                transaction.put(Some(part), TestCase { summary: test.summary.clone(), ..TestCase::clone(&copy) });
            }
        }
        update_other_fields(&mut test.fields, &new);
        if !new.states(TestField::OpeningSteps) {
            follow_opening_steps(old, &mut test);
        }
        if phrase_keys(&test) != phrase_keys(old) {
            test.changed = true;
            if !new.states(TestField::After) {
                self.drop_after_of_dropped_phrases(old, &mut test);
            }
        }
        if is_its_source_now(old, &new) {
            test.origin = new.test.origin;
        }
        transaction.put(Some(record), test);
        Ok(())
    }

    /// Each part keeps its number of steps, and the last takes the rest. `steps` is left with those of the first.
    fn share_out_steps(&self, transaction: &mut Transaction, first: &TestCase, later: &[Id], steps: &mut Vec<Step>) {
        let mut rest = steps.split_off(first.steps.len().min(steps.len()));
        for record in later {
            let Some(old) = self.before.tests.get(*record) else { continue };
            let count = if Some(record) == later.last() { rest.len() } else { old.steps.len().min(rest.len()) };
            let steps = rest.drain(..count).collect();
            transaction.put(Some(*record), TestCase { steps, ..TestCase::clone(old) });
        }
    }

    /// What a dropped "run C1 first" asked for goes with it. An `after` that no phrase asked for was typed, and stays.
    fn drop_after_of_dropped_phrases(&self, old: &TestCase, test: &mut TestCase) {
        let (asked_before, asked_now) = (self.asked_to_follow(old), self.asked_to_follow(test));
        let is_among = |links: &[&Link<TestCase>], id: &str| links.iter().any(|link| same(link, id));
        test.after.retain(|id| !is_among(&asked_before, id) || is_among(&asked_now, id));
    }

    fn asked_to_follow(&self, test: &TestCase) -> Vec<&'a Link<TestCase>> {
        let mut earlier = Vec::new();
        for key in phrase_keys(test) {
            if let Some(Meaning::After(tests)) = self.answers.get(&key) {
                earlier.extend(tests);
            }
        }
        earlier
    }
}

/// A table that only adds a column is not, and nor is an export of the project that comes back.
fn is_its_source_now(old: &TestCase, new: &Case) -> bool {
    let origin = &new.test.origin;
    let is_the_teams = new.notation == Notation::Foreign || (!origin.rows.is_empty() && old.origin.tool.is_empty());
    let is_same_sheet = origin.source == old.origin.source && origin.source != PASTED && !origin.header.is_empty();
    if new.states(TestField::Description) {
        is_the_teams || is_same_sheet
    } else {
        is_same_sheet && old.description.is_empty()
    }
}

/// They are known by their number, so after steps were added or dropped the guide would fold others.
fn follow_opening_steps(old: &TestCase, test: &mut TestCase) {
    let action_at = |test: &TestCase, at: usize| test.steps.get(at).map(|step| step.action.clone());
    let first_of_its_own = action_at(old, old.opening_steps);
    if action_at(test, old.opening_steps) == first_of_its_own && test.steps.len() >= old.opening_steps {
        return;
    }
    let was_opening = |step: &&Step| old.steps.iter().take(old.opening_steps).any(|own| own.action == step.action);
    test.opening_steps = test.steps.iter().take(old.opening_steps).take_while(was_opening).count();
    if test.opening_steps < old.opening_steps && action_at(test, test.opening_steps) != first_of_its_own {
        test.go_on_from.clear();
    }
}

fn phrase_keys(test: &TestCase) -> Vec<String> {
    phrase::split(&test.preconditions).iter().map(|wording| phrase::key(wording)).collect()
}

fn with_stated_fields(old: &TestCase, new: &Case) -> Result<TestCase> {
    let mut form = new.test.to_form();
    let mut fields = new.stated.clone();
    if new.notation == Notation::Foreign {
        // The id matched, so it differs in letter case at most.
        fields.retain(|&field| field != TestField::Id);
    }
    // Needs that come from a sheet were typed by a person: they answer the preconditions, and are no draft.
    if new.states(TestField::Needs) && old.needs != new.test.needs {
        for field in [TestField::Surveyed, TestField::Drafted] {
            if !new.states(field) {
                form[field].clear();
                fields.push(field);
            }
        }
    }
    let mut test = old.with_fields(&form, &fields).map_err(first_error)?;
    if new.states(TestField::Steps) && new.states(TestField::Expected) {
        test.steps.clone_from(&new.test.steps);
    }
    Ok(test)
}

/// An empty cell removes a field. A field whose heading the source lacks stays.
fn update_other_fields(fields: &mut Vec<(String, String)>, new: &Case) {
    let is_given = |heading: &str| new.test.fields.iter().any(|(given, _)| same(given, heading));
    let is_stated = |heading: &str| new.field_headings.contains(&Key::of(heading));
    fields.retain(|(heading, _)| is_given(heading) || !is_stated(heading));
    for (heading, text) in &new.test.fields {
        match fields.iter_mut().find(|(known, _)| same(known, heading)) {
            Some((_, old_text)) => old_text.clone_from(text),
            None => fields.push((heading.clone(), text.clone())),
        }
    }
}
