//! The form of a test. Saving edits only the fields that were changed.

use super::open_form::{Checked, Renamings, follow_fields, in_column, in_their_columns, name_after};
use super::{DataKind, NewTimes, OpenForm, PickedNames, PickedSetups, RecordForm, Side, Split, State, Steps, Verb};
use crate::core::model::form::{Field, Form, first_error, yes_or_empty};
use crate::core::model::{Id, Millis, TestCase, TestField as F, same, some_of, steps, write_opening_needs};
use crate::error::{Error, Result};
use crate::facade::{Edit, ProjectView};

/// Times and numbers are text, as typed.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct TestForm {
    pub id: String,
    pub suite: String,
    pub feature: String,
    pub description: String,
    pub summary: String,
    pub preconditions: String,
    pub state: State,
    pub setups: PickedSetups,
    pub resources: PickedNames,
    pub new_times: NewTimes,
    pub steps: Steps,
    /// The names of the data whose needs the opening steps bring about.
    pub opening_needs: Vec<String>,
    pub go_on_from: String,
    pub duration: String,
    pub priority: String,
    pub must: bool,
    pub after: PickedNames,
    pub wait: String,
    pub cluster: String,
    pub covers: PickedNames,
    /// The needs say all that the preconditions do.
    pub surveyed: bool,
    /// Nobody has confirmed its needs and leaves.
    pub drafted: bool,
    /// An import changed its preconditions.
    pub changed: bool,
    /// The test that it was split from. It is only shown.
    pub continues: String,
    /// What else the source says of it: headings and their text. They are only shown.
    pub fields: Vec<(String, String)>,
}

impl TestForm {
    /// Where an error in the wait of a split is shown.
    pub const SPLIT_COLUMN: &str = "split";

    pub fn named_setups_and_resources(&self) -> Vec<(String, DataKind)> {
        let mut named = Vec::new();
        for setup in &self.setups.rows {
            named.push((setup.name.clone(), if setup.value.is_some() { DataKind::Flag } else { DataKind::Config }));
        }
        named.extend(self.resources.names.iter().map(|name| (name.clone(), DataKind::Resource)));
        named
    }

    /// The data that it needs, each with whether the opening steps bring that need about.
    pub fn needs_for_opening(&self) -> Vec<(String, bool)> {
        let mut needs: Vec<(String, bool)> = Vec::new();
        for row in self.state.devices.iter().flat_map(|device| &device.rows) {
            if row.need.verb != Verb::Unsaid && !needs.iter().any(|(name, _)| same(name, &row.name)) {
                needs.push((row.name.clone(), self.opening_needs.iter().any(|name| same(name, &row.name))));
            }
        }
        needs
    }

    pub fn set_opening_need(&mut self, data: &str, is_brought_about: bool) {
        self.opening_needs.retain(|name| !same(name, data));
        if is_brought_about {
            self.opening_needs.push(data.to_owned());
        }
    }

    /// A test that has a wait may open with the step that says so, and is not split there again.
    pub fn proposed_split(&self) -> Option<Split> {
        if self.steps.split.is_some() {
            return None;
        }
        self.steps.proposed_split(if self.wait.is_empty() { 0 } else { 1 })
    }

    pub(super) fn cells(&self) -> Checked<Form<F>> {
        let steps = self.steps.without_blanks();
        let mut cells = Form::default();
        for field in F::all() {
            cells[field] = in_column(field.column(), self.cell(field, &steps))?;
        }
        Ok(cells)
    }

    fn cell(&self, field: F, steps: &Steps) -> Result<String> {
        Ok(match field {
            F::Id => self.id.clone(),
            F::Suite => self.suite.clone(),
            F::Feature => self.feature.clone(),
            F::Description => self.description.clone(),
            F::Summary => self.summary.clone(),
            F::Preconditions => self.preconditions.clone(),
            F::Steps => steps::write_actions(&steps.to_steps()),
            F::Expected => steps::write_expected(&steps.to_steps()),
            F::OpeningSteps => steps.opening.to_string(),
            F::OpeningNeeds => write_opening_needs(&self.opening_needs),
            F::GoOnFrom => self.go_on_from.clone(),
            F::Needs => self.state.cell(Side::Needs)?,
            F::Leaves => self.state.cell(Side::Leaves)?,
            F::Devices => self.state.devices_cell()?,
            F::Setups => self.setups.cell()?,
            F::Resources => self.resources.cell()?,
            F::Cluster => self.cluster.clone(),
            F::After => self.after.cell()?,
            F::Wait => self.wait.clone(),
            F::Duration => self.duration.clone(),
            F::Priority => self.priority.clone(),
            F::Must => yes_or_empty(self.must),
            F::Covers => self.covers.cell()?,
            F::Surveyed => if self.surveyed { "yes" } else { "no" }.into(),
            F::Changed => yes_or_empty(self.changed),
            F::Drafted => yes_or_empty(self.drafted),
            F::Continues => self.continues.clone(),
        })
    }

    /// The index of the second test's first step, and its wait.
    fn split(&self) -> Checked<Option<(usize, Millis)>> {
        let Some(split) = self.steps.without_blanks().split else { return Ok(None) };
        Ok(Some((split.at, in_column(Self::SPLIT_COLUMN, Millis::parse(&split.wait, Millis::SECOND))?)))
    }
}

impl RecordForm for TestForm {
    fn of(view: &ProjectView, record: Id) -> Option<Self> {
        let test = view.project().tests.get(record)?;
        Some(Self {
            id: test.id.clone(),
            suite: test.suite.clone(),
            feature: test.feature.clone(),
            description: test.description.clone(),
            summary: test.summary.clone(),
            preconditions: test.preconditions.clone(),
            state: State::of(&test.needs, &test.leaves, &test.devices),
            setups: PickedSetups::of(&test.setups),
            resources: PickedNames::of(&test.resources),
            new_times: NewTimes::default(),
            steps: Steps::of(&test.steps, test.opening_steps),
            opening_needs: test.opening_needs.iter().map(ToString::to_string).collect(),
            go_on_from: test.go_on_from.clone(),
            duration: test.duration.map(Millis::typed).unwrap_or_default(),
            priority: test.cell(F::Priority),
            must: test.must,
            after: PickedNames::of(&test.after),
            wait: test.wait.map(Millis::typed).unwrap_or_default(),
            cluster: test.cluster.to_string(),
            covers: PickedNames::of(&test.covers),
            surveyed: test.surveyed,
            drafted: test.drafted,
            changed: test.changed,
            continues: test.continues.to_string(),
            fields: test.fields.clone(),
        })
    }

    fn next(&self, view: &ProjectView) -> Self {
        Self {
            id: name_after(&self.id, &view.project().tests),
            suite: self.suite.clone(),
            feature: self.feature.clone(),
            ..Self::default()
        }
    }

    fn refreshed(&self, view: &ProjectView) -> Self {
        let last = view.project().tests.values().rfind(|test| test.continues.is_empty());
        Self { id: last.map_or("T0", |test| &test.id).to_owned(), ..self.clone() }.next(view)
    }

    fn duplicate(&self, view: &ProjectView) -> Self {
        let id = name_after(&self.id, &view.project().tests);
        Self { id, continues: String::new(), fields: Vec::new(), ..self.clone() }
    }

    fn follow_renamings(&mut self, renamings: &Renamings) {
        self.state.rename(&renamings.data);
        self.resources.rename(&renamings.data);
        for setup in &mut self.setups.rows {
            renamings.data.apply(&mut setup.name);
        }
        for name in &mut self.opening_needs {
            renamings.data.apply(name);
        }
        self.after.rename(&renamings.tests);
        renamings.clusters.apply(&mut self.cluster);
    }

    fn follow_fields(&mut self, before: &Self, now: &Self) {
        follow_fields!(self, before, now: id, suite, feature, description, summary, preconditions, state, setups);
        follow_fields!(self, before, now: resources, new_times, steps, duration, priority, must, after, wait, cluster);
        follow_fields!(self, before, now: covers, surveyed, drafted, changed, continues, fields, opening_needs, go_on_from);
    }

    fn to_edit(open: &OpenForm<Self>) -> Checked<Edit> {
        let mut edit = open.changes(Self::cells)?;
        if open.record.is_none() {
            // An empty cell means surveyed wherever there are needs beside the preconditions.
            edit.form[F::Surveyed] = yes_or_empty(open.form.surveyed);
        }
        if edit.changed.contains(&F::Needs) || edit.changed.contains(&F::Leaves) {
            edit.form[F::Drafted].clear();
            edit.changed.push(F::Drafted);
        }
        let typed = TestCase::default().with_fields(&edit.form, &edit.changed).map_err(in_their_columns)?;
        in_column(F::After.column(), known_tests(&open.seen, &typed.after))?;
        open.form.new_times.check()?;
        let new_times = open.form.new_times.clone();
        let split = open.form.split()?;
        Ok(Edit::new(format!("save test {}", open.form.id.trim()), move |transaction| {
            let id = transaction.edit_test(&edit).map_err(first_error)?;
            new_times.add_for_test(transaction, id)?;
            if let Some((at, wait)) = split {
                transaction.split_test(id, at, wait)?;
            }
            Ok(Some(id))
        }))
    }
}

/// The records of the tests with these ids, unless one is not there.
pub(super) fn known_tests(view: &ProjectView, ids: &[impl AsRef<str>]) -> Result<Vec<Id>> {
    let mut known = Vec::new();
    let mut unknown = Vec::new();
    for id in ids {
        match view.project().tests.named(id.as_ref()) {
            Some((record, _)) => known.push(record),
            None => unknown.push(id),
        }
    }
    if unknown.is_empty() { Ok(known) } else { Err(Error::new(format!("there is no test {}", some_of(unknown)))) }
}

impl ProjectView {
    pub fn test_named(&self, id: &str) -> Option<Id> {
        Some(self.project().tests.named(id)?.0)
    }

    /// What the team calls these tests, in listed order.
    pub fn ids_of_tests(&self, is_wanted: impl Fn(Id) -> bool) -> Vec<String> {
        self.project().tests.iter().filter(|(id, _)| is_wanted(*id)).map(|(_, test)| test.id.clone()).collect()
    }
}
