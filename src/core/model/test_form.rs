//! A test case to and from its cells of text.

use super::form::{Field, Form, FormResult, read_optional, read_whole_number, read_yes, yes_or_empty};
use super::{Data, Device, Entry, Link, Millis, Setup, Side, TestCase, cell, read_priority, steps};
use crate::error::{Error, Result, refuse};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TestField {
    Id,
    Suite,
    Feature,
    Description,
    Preconditions,
    Steps,
    Expected,
    Needs,
    Leaves,
    Devices,
    Setups,
    Resources,
    Cluster,
    After,
    Duration,
    Priority,
    Must,
    Covers,
    Summary,
    Surveyed,
    Changed,
    Wait,
    OpeningSteps,
    Continues,
    Drafted,
    OpeningNeeds,
    GoOnFrom,
}

impl Field for TestField {
    const COLUMNS: &'static [(Self, &'static str)] = &[
        (Self::Id, "id"),
        (Self::Suite, "suite"),
        (Self::Feature, "feature"),
        (Self::Description, "description"),
        (Self::Preconditions, "preconditions"),
        (Self::Steps, "steps"),
        (Self::Expected, "expected"),
        (Self::Needs, "needs"),
        (Self::Leaves, "leaves"),
        (Self::Devices, "devices"),
        (Self::Setups, "setups"),
        (Self::Resources, "resources"),
        (Self::Cluster, "cluster"),
        (Self::After, "after"),
        (Self::Duration, "duration"),
        (Self::Priority, "priority"),
        (Self::Must, "must"),
        (Self::Covers, "covers"),
        (Self::Summary, "summary"),
        (Self::Surveyed, "surveyed"),
        (Self::Changed, "changed"),
        (Self::Wait, "wait"),
        (Self::OpeningSteps, "opening_steps"),
        (Self::Continues, "continues"),
        (Self::Drafted, "drafted"),
        (Self::OpeningNeeds, "opening_needs"),
        (Self::GoOnFrom, "go_on_from"),
    ];

    fn index(self) -> usize {
        self as usize
    }
}

impl TestCase {
    /// A whole test, as a row of a sheet gives it.
    pub fn from_form(form: &Form<TestField>) -> FormResult<Self, TestField> {
        if form[TestField::Id].trim().is_empty() {
            return Err(vec![(TestField::Id, Error::new("the id is missing"))]);
        }
        let test = Self::default().with_fields(form, &TestField::all())?;
        let errors = test.contradictions();
        if errors.is_empty() { Ok(test) } else { Err(errors) }
    }

    /// This test with just `fields` taken from `form`. Every field is read even after a bad one, to mark all at once.
    pub fn with_fields(&self, form: &Form<TestField>, fields: &[TestField]) -> FormResult<Self, TestField> {
        let mut test = self.clone();
        let mut errors = Vec::new();
        for &field in fields {
            if let Err(error) = test.set_cell(field, form[field].trim()) {
                errors.push((field, error));
            }
        }
        // Actions and expected results pair up by number, so the two cells are read together.
        if fields.contains(&TestField::Steps) || fields.contains(&TestField::Expected) {
            let text_of = |field| if fields.contains(&field) { form[field].clone() } else { self.cell(field) };
            test.steps = steps::read(&text_of(TestField::Steps), &text_of(TestField::Expected));
        }
        // Whoever typed needs beside the preconditions has surveyed them.
        if fields.contains(&TestField::Surveyed) && form[TestField::Surveyed].trim().is_empty() {
            test.surveyed = !test.needs.is_empty() && !test.preconditions.is_empty();
        }
        if errors.is_empty() { Ok(test) } else { Err(errors) }
    }

    fn set_cell(&mut self, field: TestField, text: &str) -> Result<()> {
        let time = |text: &str| Millis::parse(text, Millis::SECOND);
        match field {
            TestField::Id => self.id = text.into(),
            TestField::Suite => self.suite = text.into(),
            TestField::Feature => self.feature = text.into(),
            TestField::Description => self.description = text.into(),
            TestField::Summary => self.summary = text.into(),
            TestField::Preconditions => self.preconditions = text.into(),
            TestField::Steps | TestField::Expected => {}
            TestField::OpeningSteps => self.opening_steps = read_opening_steps(text)?,
            TestField::OpeningNeeds => self.opening_needs = read_opening_needs(text)?,
            TestField::GoOnFrom => self.go_on_from = text.into(),
            TestField::Needs => self.needs = Entry::parse_cell(text, Side::Needs)?,
            TestField::Leaves => self.leaves = Entry::parse_cell(text, Side::Leaves)?,
            TestField::Devices => self.devices = Device::parse_cell(text)?,
            TestField::Setups => self.setups = Setup::parse_cell(text)?,
            TestField::Resources => self.resources = cell::read_links(text)?,
            TestField::Cluster => self.cluster = text.into(),
            TestField::After => self.after = cell::read_links(text)?,
            TestField::Wait => self.wait = read_optional(text, Millis::parse_wait)?,
            TestField::Continues => self.continues = text.into(),
            TestField::Duration => self.duration = read_optional(text, time)?,
            TestField::Priority => self.priority = read_optional(text, read_priority)?,
            TestField::Must => self.must = read_yes(text)?,
            TestField::Covers => self.covers = cell::read_names(text)?,
            TestField::Surveyed => self.surveyed = read_yes(text)?,
            TestField::Drafted => self.drafted = read_yes(text)?,
            TestField::Changed => self.changed = read_yes(text)?,
        }
        Ok(())
    }

    pub fn to_form(&self) -> Form<TestField> {
        Form::filled(|field| self.cell(field))
    }

    pub fn cell(&self, field: TestField) -> String {
        match field {
            TestField::Id => self.id.clone(),
            TestField::Suite => self.suite.clone(),
            TestField::Feature => self.feature.clone(),
            TestField::Description => self.description.clone(),
            TestField::Summary => self.summary.clone(),
            TestField::Preconditions => self.preconditions.clone(),
            TestField::Steps => steps::write_actions(&self.steps),
            TestField::Expected => steps::write_expected(&self.steps),
            TestField::OpeningSteps if self.opening_steps == 0 => String::new(),
            TestField::OpeningSteps => self.opening_steps.to_string(),
            TestField::OpeningNeeds => write_opening_needs(&self.opening_needs),
            TestField::GoOnFrom => self.go_on_from.clone(),
            TestField::Needs => cell::write(&self.needs),
            TestField::Leaves => cell::write(&self.leaves),
            TestField::Devices => cell::write(self.devices.iter().map(Device::cell)),
            TestField::Setups => cell::write(&self.setups),
            TestField::Resources => cell::write_names(&self.resources),
            TestField::Cluster => self.cluster.to_string(),
            TestField::After => cell::write_names(&self.after),
            TestField::Wait => self.wait.map(Millis::cell).unwrap_or_default(),
            TestField::Continues => self.continues.to_string(),
            TestField::Duration => self.duration.map(Millis::cell).unwrap_or_default(),
            TestField::Priority => self.priority.map(|priority| priority.to_string()).unwrap_or_default(),
            TestField::Must => yes_or_empty(self.must),
            TestField::Covers => cell::write_names(&self.covers),
            // An empty cell would be read as yes wherever there are needs.
            TestField::Surveyed if !self.surveyed && !self.preconditions.is_empty() => "no".into(),
            TestField::Surveyed => yes_or_empty(self.surveyed),
            TestField::Drafted => yes_or_empty(self.drafted),
            TestField::Changed => yes_or_empty(self.changed),
        }
    }
}

/// Each is the name of the data, or the whole need as it stands under needs.
fn read_opening_needs(text: &str) -> Result<Vec<Link<Data>>> {
    Ok(Entry::parse_cell(text, Side::Needs)?.into_iter().map(|need| need.name).collect())
}

pub fn write_opening_needs(names: &[impl AsRef<str>]) -> String {
    let reads_back = |name: &str| Entry::parse(name, Side::Needs).is_ok_and(|need| need.name == name);
    cell::write(names.iter().map(|name| cell::quote(name.as_ref(), !reads_back(name.as_ref()))))
}

fn read_opening_steps(text: &str) -> Result<usize> {
    match read_whole_number(text) {
        Some(count) => Ok(count as usize),
        None => refuse!("\"{text}\" is not a whole number of steps"),
    }
}
