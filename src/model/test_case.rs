//! A test case, and its form.

use super::form::{Faults, Field, Form, yes_or_empty};
use super::{Amount, Device, Entry, Key, Kind, Millis, Setup, Side, Step, cell, limits, same, steps};
use crate::error::{Result, refuse};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct TestCase {
    pub id: String,
    pub suite: String,
    pub feature: String,
    pub description: String,
    /// What the source says beside the title.
    pub summary: String,
    pub preconditions: String,
    /// The needs say all that the preconditions do, so the phrases of those are not planned for.
    pub surveyed: bool,
    pub steps: Vec<Step>,
    pub needs: Vec<Entry>,
    pub leaves: Vec<Entry>,
    pub devices: Vec<Device>,
    pub setups: Vec<Setup>,
    pub resources: Vec<String>,
    pub cluster: String,
    pub after: Vec<String>,
    pub duration: Option<Millis>,
    pub priority: Option<f64>,
    /// A time box may not leave it out.
    pub must: bool,
    /// The requirements that it covers.
    pub covers: Vec<String>,
    /// A later import changed its preconditions, and nobody has looked yet.
    pub changed: bool,
    pub origin: Origin,
}

/// What a test was imported from, kept so that a plan can go back in the same shape.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Origin {
    /// The name of the file or folder.
    pub source: String,
    /// The source gave no id, so the test is known by its section and title.
    pub made_up_id: bool,
    pub version: String,
    pub header: std::sync::Arc<[String]>,
    pub rows: Vec<Vec<String>>,
}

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
    ];

    fn index(self) -> usize {
        self as usize
    }
}

impl TestCase {
    /// Stands in for a duration that nobody gave.
    pub const ASSUMED_DURATION: Millis = Millis(5 * Millis::MINUTE.0);

    pub fn priority(&self) -> f64 {
        self.priority.unwrap_or(1.0)
    }

    pub fn duration(&self) -> Millis {
        self.duration.unwrap_or(Self::ASSUMED_DURATION)
    }

    /// Its suite and those that hold it: "Shop" and "Shop > Cart".
    pub fn suites(&self) -> impl Iterator<Item = &str> {
        self.suite.match_indices(['>', '/']).map(|(at, _)| &self.suite[..at]).chain([self.suite.as_str()])
    }

    pub fn is_in_suite(&self, suite: &str) -> bool {
        self.suites().any(|own| same(own, suite))
    }

    /// Every data item that the test names, with the field and the kind that it names it as.
    pub fn named_data(&self) -> impl Iterator<Item = (TestField, &str, Kind)> {
        fn named(field: TestField, entries: &[Entry]) -> impl Iterator<Item = (TestField, &str, Kind)> {
            entries.iter().filter(|entry| entry.amount != Amount::Reset).map(move |entry| {
                (field, entry.name.as_str(), if entry.amount.is_of_setting() { Kind::Setting } else { Kind::Count })
            })
        }
        let setups = self.setups.iter().map(|setup| {
            (TestField::Setups, setup.name.as_str(), if setup.value.is_some() { Kind::Flag } else { Kind::Config })
        });
        let resources = self.resources.iter().map(|name| (TestField::Resources, name.as_str(), Kind::Resource));
        named(TestField::Needs, &self.needs)
            .chain(named(TestField::Leaves, &self.leaves))
            .chain(setups)
            .chain(resources)
    }

    pub fn data_names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let entries = self.needs.iter_mut().chain(&mut self.leaves).map(|entry| &mut entry.name);
        entries.chain(self.setups.iter_mut().map(|setup| &mut setup.name)).chain(&mut self.resources)
    }

    /// Leaves each need, setup, resource and requirement once.
    pub fn drop_repeats(&mut self) {
        fn once<T: ToString>(list: &mut Vec<T>) {
            let mut seen = rustc_hash::FxHashSet::default();
            list.retain(|item| seen.insert(Key::of(&item.to_string())));
        }
        once(&mut self.needs);
        once(&mut self.setups);
        once(&mut self.resources);
        once(&mut self.covers);
    }

    pub fn from_form(form: &Form<TestField>) -> std::result::Result<Self, Faults<TestField>> {
        use TestField as F;
        let steps = steps::read(&form[F::Steps], &form[F::Expected]);
        let mut form = form.reader();
        let needs: Vec<Entry> = form.read(F::Needs, read_needs).unwrap_or_default();
        let test = Self {
            id: form.required(F::Id),
            suite: form.text(F::Suite),
            feature: form.text(F::Feature),
            description: form.text(F::Description),
            summary: form.text(F::Summary),
            preconditions: form.text(F::Preconditions),
            // Whoever typed needs beside the preconditions has surveyed them.
            surveyed: form.yes(F::Surveyed).unwrap_or(!needs.is_empty() && !form.text(F::Preconditions).is_empty()),
            steps,
            needs,
            leaves: form.read(F::Leaves, |text| Entry::parse_cell(text, Side::Leaves)).unwrap_or_default(),
            devices: form
                .read(F::Devices, |text| cell::entries(text)?.into_iter().map(Device::parse).collect())
                .unwrap_or_default(),
            setups: form.read(F::Setups, read_setups).unwrap_or_default(),
            resources: form.read(F::Resources, cell::read_names).unwrap_or_default(),
            cluster: form.text(F::Cluster),
            after: form.read(F::After, cell::read_names).unwrap_or_default(),
            duration: form.read(F::Duration, |text| Millis::parse(text, Millis::SECOND)),
            priority: form.read(F::Priority, read_priority),
            must: form.yes(F::Must).unwrap_or(false),
            covers: form.read(F::Covers, cell::read_names).unwrap_or_default(),
            changed: form.yes(F::Changed).unwrap_or(false),
            origin: Origin::default(),
        };
        let entries =
            test.needs.len() + test.leaves.len() + test.setups.len() + test.resources.len() + test.devices.len();
        if let Err(why) = limits::at_most(entries, limits::ENTRIES_A_TEST, "entries in one test") {
            form.fault(F::Needs, why);
        }
        if test.after.iter().any(|other| same(other, &test.id)) {
            form.fault(F::After, format!("{} cannot run after itself", test.id));
        }
        form.finish(test)
    }

    pub fn to_form(&self) -> Form<TestField> {
        use TestField as F;
        Form::filled(|field| match field {
            F::Id => self.id.clone(),
            F::Suite => self.suite.clone(),
            F::Feature => self.feature.clone(),
            F::Description => self.description.clone(),
            F::Preconditions => self.preconditions.clone(),
            F::Steps => steps::write_actions(&self.steps),
            F::Expected => steps::write_expected(&self.steps),
            F::Needs => cell::write(&self.needs),
            F::Leaves => cell::write(&self.leaves),
            F::Devices => cell::write(self.devices.iter().map(Device::cell)),
            F::Setups => cell::write(&self.setups),
            F::Resources => cell::write_names(&self.resources),
            F::Cluster => self.cluster.clone(),
            F::After => cell::write_names(&self.after),
            F::Duration => self.duration.map(Millis::cell).unwrap_or_default(),
            F::Priority => self.priority.map(|priority| priority.to_string()).unwrap_or_default(),
            F::Must => yes_or_empty(self.must),
            F::Covers => cell::write_names(&self.covers),
            F::Summary => self.summary.clone(),
            F::Surveyed if !self.surveyed && !self.preconditions.is_empty() => "no".into(),
            F::Surveyed => yes_or_empty(self.surveyed),
            F::Changed => yes_or_empty(self.changed),
        })
    }
}

fn read_needs(text: &str) -> Result<Vec<Entry>> {
    let needs = Entry::parse_cell(text, Side::Needs)?;
    let mut seen = rustc_hash::FxHashMap::default();
    for need in &needs {
        let earlier: &Entry =
            seen.entry((Key::of(&need.name), Key::of(&need.device.role), need.device.number)).or_insert(need);
        if !std::ptr::eq(earlier, need) && !same(&earlier.what(), &need.what()) {
            refuse!("\"{earlier}\" and \"{need}\" are two needs for the same data on one device");
        }
    }
    Ok(needs)
}

fn read_setups(text: &str) -> Result<Vec<Setup>> {
    let setups = Setup::parse_cell(text)?;
    let mut seen = rustc_hash::FxHashMap::default();
    for setup in &setups {
        let earlier: &Setup = seen.entry(Key::of(&setup.name)).or_insert(setup);
        if !same(&earlier.to_string(), &setup.to_string()) {
            refuse!("\"{earlier}\" and \"{setup}\" cannot both hold");
        }
    }
    Ok(setups)
}

/// A number, or a word that test-management tools use for one.
pub fn read_priority(text: &str) -> Result<f64> {
    const WORDS: [(f64, &str); 5] = [
        (0.5, "lowest trivial"),
        (1.0, "low minor baixa baja niedrig basse низкий 低"),
        (2.0, "medium normal média media mittel moyenne средний 中"),
        (3.0, "high major alta hoch haute высокий 高"),
        (4.0, "critical highest blocker urgent crítica kritisch критический критичный"),
    ];
    let by_word =
        || WORDS.iter().find(|(_, words)| words.split(' ').any(|word| same(word, text))).map(|(rank, _)| *rank);
    // P0 and P1 are the most important, and TestRail writes "4 - Must Test".
    let by_code =
        || text.strip_prefix(['P', 'p'])?.parse::<u8>().ok().map(|code| f64::from(5u8.saturating_sub(code)).max(0.5));
    let number = text.split(" - ").next().unwrap_or(text).replace(',', ".");
    match number.parse::<f64>().ok().or_else(by_word).or_else(by_code) {
        Some(priority) if (0.0..=1e9).contains(&priority) => Ok(priority),
        _ => refuse!("\"{text}\" is not a priority: type a number from 0 up, higher for more important"),
    }
}
