//! The form of a test case. Needs and leaves are typed device by device.

use std::collections::BTreeMap;

use egui::Ui;

use super::{FieldErrors, Listing, RecordForm, Row, following, test_rows};
use crate::facade::{
    Data, Device, Edit, Entry, Field as _, Form, Id, Key, Kind, Millis, Project, Result, Side, TestCase,
    TestField as F, cell,
};
use crate::ui::action::Scene;
use crate::ui::icons;
use crate::ui::names::{Completion, Names};
use crate::ui::widgets::{self, Field, Tone};

#[derive(Clone, PartialEq, Default)]
pub struct TestForm {
    /// Its needs and leaves are in `devices`.
    form: Form<F>,
    devices: Vec<OnDevice>,
    /// By the name of data that the project lacks: its times, as typed.
    times: BTreeMap<String, [String; 2]>,
}

#[derive(Clone, PartialEq, Default)]
struct OnDevice {
    device: String,
    needs: String,
    leaves: String,
}

impl OnDevice {
    fn of(device: &Device) -> Self {
        Self { device: device.cell(), ..Self::default() }
    }

    fn entries(&self, side: Side) -> Result<Vec<Entry>> {
        let (device, text) = (
            Device::parse(&self.device).unwrap_or_default(),
            if side == Side::Needs { &self.needs } else { &self.leaves },
        );
        let placed = |entry: Entry| {
            if entry.device == Device::default() { Entry { device: device.clone(), ..entry } } else { entry }
        };
        Ok(Entry::parse_cell(text, side)?.into_iter().map(placed).collect())
    }
}

const TIMES: [&str; 2] = ["Time", "Time to remove one"];

impl TestForm {
    /// The test as far as it can be read, and what is wrong.
    fn read(&self) -> (Option<TestCase>, FieldErrors) {
        let (mut form, mut faults) = (self.form.clone(), FieldErrors::default());
        let listed = cell::entries(&form[F::Devices])
            .unwrap_or_default()
            .into_iter()
            .filter_map(|text| Device::parse(text).ok())
            .collect::<Vec<_>>();
        let (mut entries, mut unnamed) = ([Vec::new(), Vec::new()], Vec::new());
        for (on, number) in self.devices.iter().zip(1..) {
            let is_blank = on.needs.trim().is_empty() && on.leaves.trim().is_empty();
            match Device::parse(&on.device) {
                Ok(device) => unnamed.extend(
                    (listed.contains(&device) || (is_blank && (number > 1 || device != Device::default())))
                        .then(|| device.cell()),
                ),
                Err(why) => faults.0.push((format!("device {number}"), why)),
            }
            for (side, name) in [(Side::Needs, "needs"), (Side::Leaves, "leaves")] {
                match on.entries(side) {
                    Ok(read) => entries[side as usize].extend(read),
                    Err(why) => faults.0.push((format!("{name} of device {number}"), why)),
                }
            }
        }
        [form[F::Needs], form[F::Leaves]] = entries.map(cell::write);
        form[F::Devices] = cell::write(unnamed);
        (TestCase::from_form(&form).map_err(|of_form| faults.add(of_form)).ok(), faults)
    }

    /// The data that the form names and that `is_known` does not know.
    fn new_data(&self, is_known: impl Fn(&Key) -> bool) -> Vec<(String, Kind)> {
        let entries = |side| self.devices.iter().flat_map(|on| on.entries(side).unwrap_or_default()).collect();
        let setups = crate::facade::Setup::parse_cell(&self.form[F::Setups]).unwrap_or_default();
        let resources = cell::read_names(&self.form[F::Resources]).unwrap_or_default();
        let like = TestCase {
            needs: entries(Side::Needs),
            leaves: entries(Side::Leaves),
            setups,
            resources: resources.into_iter().map(Into::into).collect(),
            ..TestCase::default()
        };
        let mut seen = std::collections::HashSet::new();
        let new = like
            .named_data()
            .into_iter()
            .filter(|(_, name, _)| !is_known(&Key::of(name)) && seen.insert(Key::of(name)));
        new.map(|(_, name, kind)| (name.to_string(), kind)).collect()
    }

    fn field<'a>(&'a mut self, faults: &FieldErrors, field: F, label: &'a str) -> Field<'a> {
        Field::new(label, &mut self.form[field]).fault(faults.of(field.column()))
    }

    fn tick(&mut self, ui: &mut Ui, field: F, label: &str) {
        let mut is_on = self.form[field] == "yes";
        if ui.checkbox(&mut is_on, label).changed() {
            self.form[field] = if is_on { "yes" } else { "no" }.into();
        }
    }

    fn show_devices(&mut self, ui: &mut Ui, names: &Names, faults: &FieldErrors) {
        let (mut removed, several) = (None, self.devices.len() > 1);
        for (index, on) in self.devices.iter_mut().enumerate() {
            let fault = |what: &str| faults.of(&format!("{what}device {}", index + 1));
            let block = |ui: &mut Ui| {
                Field::new("Device", &mut on.device)
                    .hint("PUT, AUX, PUT 2, Server")
                    .completes(Completion::One(&names.roles))
                    .fault(fault(""))
                    .show(ui);
                let needs = Field::new("Needs", &mut on.needs).hint("2 Email; at least 1 Contact; Language = de");
                needs
                    .completes(Completion::Entries(names))
                    .fault(fault("needs of ").or(faults.of("needs").filter(|_| index == 0)))
                    .show(ui);
                let leaves = Field::new("Leaves", &mut on.leaves).hint("+1 Email; 0 Contact; Screen = ?; reset");
                leaves
                    .completes(Completion::Entries(names))
                    .fault(fault("leaves of ").or(faults.of("leaves").filter(|_| index == 0)))
                    .show(ui);
                if several && ui.small_button("Remove this device").clicked() {
                    removed = Some(index);
                }
            };
            ui.push_id(index, |ui| widgets::card(ui, block));
        }
        removed.into_iter().for_each(|index| _ = self.devices.remove(index));
        if ui.button((icons::ADD, "Another device")).accessible_name("Another device").clicked() {
            let mut usual = ["PUT", "AUX", "PUT 2", "AUX 2", ""]
                .into_iter()
                .filter(|name| self.devices.iter().all(|on| on.device != *name));
            self.devices.push(OnDevice { device: usual.next().unwrap_or_default().into(), ..OnDevice::default() });
        }
    }

    fn show_new_data(&mut self, ui: &mut Ui, names: &Names, faults: &FieldErrors) {
        let new = self.new_data(|name| names.kinds.contains_key(name));
        self.times.retain(|name, _| new.iter().any(|(new, _)| new == name));
        for (name, kind) in new {
            let mut times = self.times.remove(&name).unwrap_or_default();
            widgets::note(ui, Tone::Accent, format!("{name} is a new {}. It is added with this test.", kind.word()));
            ui.columns(2, |columns| {
                for (index, ui) in columns.iter_mut().enumerate().take(if kind == Kind::Count { 2 } else { 1 }) {
                    let label = format!("{}: {name}", TIMES[index]);
                    Field::new(&label, &mut times[index]).hint("30 s assumed").fault(faults.of(&label)).show(ui);
                }
            });
            self.times.extend((times != <[String; 2]>::default()).then_some((name, times)));
        }
    }
}

impl RecordForm for TestForm {
    fn listing(&self) -> Listing {
        test_rows::LISTING
    }

    fn rows(&self, project: &Project) -> Vec<Row> {
        test_rows::rows(project)
    }

    fn of(project: &Project, id: Id) -> Option<Self> {
        let test = project.tests.get(id)?;
        let mut devices: Vec<&Device> = Vec::new();
        for device in test.needs.iter().chain(&test.leaves).map(|entry| &entry.device).chain(&test.devices) {
            devices.extend(devices.iter().all(|known| !known.is(device)).then_some(device));
        }
        let typed = |entries: &[Entry], device: &Device| {
            cell::write(entries.iter().filter(|entry| entry.device.is(device)).map(Entry::what))
        };
        let on = |device: &Device| OnDevice {
            needs: typed(&test.needs, device),
            leaves: typed(&test.leaves, device),
            ..OnDevice::of(device)
        };
        let devices = if devices.is_empty() {
            vec![OnDevice::of(&Device::default())]
        } else {
            devices.into_iter().map(on).collect()
        };
        let mut form = test.to_form();
        form[F::Duration] = test.duration.map(Millis::typed).unwrap_or_default();
        Some(Self { form, devices, times: BTreeMap::new() })
    }

    fn next(&self, project: &Project) -> Self {
        let mut next = Self { devices: vec![OnDevice::of(&Device::default())], ..Self::default() };
        [F::Suite, F::Feature].into_iter().for_each(|kept| next.form[kept] = self.form[kept].clone());
        next.form[F::Id] = self.duplicate(project).form[F::Id].clone();
        next
    }

    fn refreshed(&self, project: &Project) -> Self {
        let mut last = self.clone();
        last.form[F::Id] = project.tests.values().next_back().map_or("T0", |test| &test.id).to_owned();
        last.next(project)
    }

    fn duplicate(&self, project: &Project) -> Self {
        let (mut copy, known) = (self.clone(), project.tests.by_name());
        copy.form[F::Id] = following(&self.form[F::Id], |id| known.contains_key(id));
        copy
    }

    fn show(&mut self, ui: &mut Ui, scene: &Scene, faults: &FieldErrors, takes_focus: bool) {
        let names = &*scene.names;
        if !self.form[F::Changed].is_empty() {
            self.tick(ui, F::Changed, "To review: an import changed its preconditions");
        }
        ui.columns_const(|[id, suite, feature]| {
            self.field(faults, F::Id, "Id").focus_if(takes_focus).show(id);
            self.field(faults, F::Suite, "Suite").completes(Completion::One(&names.suites)).show(suite);
            self.field(faults, F::Feature, "Feature").completes(Completion::One(&names.features)).show(feature);
        });
        self.field(faults, F::Description, "Description").show(ui);
        self.show_devices(ui, names, faults);
        self.field(faults, F::Setups, "Setups")
            .hint("Browser = Firefox; Operator profile")
            .completes(Completion::Setups(names))
            .show(ui);
        self.field(faults, F::Resources, "Resources")
            .hint("Headset; Card reader")
            .completes(Completion::List(&names.resources))
            .show(ui);
        self.show_new_data(ui, names, faults);
        widgets::section(ui, "The test itself");
        self.field(faults, F::Steps, "Steps").hint("1. Open the cart\n2. Press Pay").rows(3).show(ui);
        self.field(faults, F::Expected, "Expected results, by step number")
            .hint("2. The receipt shows")
            .rows(2)
            .show(ui);
        ui.columns_const(|[duration, priority]| {
            self.field(faults, F::Duration, "Duration").hint("2 min").show(duration);
            self.field(faults, F::Priority, "Priority").hint("1; higher is more important").show(priority);
        });
        self.tick(ui, F::Must, "Must run, whatever the time box");
        widgets::section(ui, "Among other tests");
        ui.columns_const(|[after, cluster]| {
            self.field(faults, F::After, "Runs after")
                .hint("T1; T2")
                .completes(Completion::List(&names.tests))
                .show(after);
            self.field(faults, F::Cluster, "Cluster").completes(Completion::One(&names.clusters)).show(cluster);
        });
        self.field(faults, F::Covers, "Covers requirements")
            .hint("REQ-12; Refunds")
            .completes(Completion::List(&names.covers))
            .show(ui);
        widgets::section(ui, "In words");
        self.field(faults, F::Summary, "Summary").rows(1).show(ui);
        self.field(faults, F::Preconditions, "Preconditions").rows(2).show(ui);
        if !self.form[F::Preconditions].is_empty() {
            self.tick(ui, F::Surveyed, "The needs above say all that the preconditions do");
        }
    }

    fn edit(&self, project: &crate::facade::ProjectView, id: Option<Id>) -> std::result::Result<Edit, FieldErrors> {
        let ((test, mut faults), known) = (self.read(), project.data.by_name());
        test.iter().for_each(|test| faults.check(project, Edit::save_test(id, Box::new(test.clone()), Vec::new())));
        let timed = |(name, kind): (String, Kind)| {
            let typed = self.times.get(&name).cloned().unwrap_or_default();
            let [add, remove] = [0, 1].map(|index| {
                let time = Some(&typed[index])
                    .filter(|text| !text.trim().is_empty())
                    .map(|text| Millis::parse(text, Millis::SECOND))?;
                time.map_err(|why| faults.0.push((format!("{}: {name}", TIMES[index]), why))).ok()
            });
            let assumed = Data::assumed(&name, kind);
            Data {
                add: add.unwrap_or(assumed.add),
                remove: remove.unwrap_or(assumed.remove),
                assumed: add.is_none(),
                ..assumed
            }
        };
        let new_data = self.new_data(|name| known.contains_key(name)).into_iter().map(timed).collect();
        let origin = id.and_then(|id| project.tests.get(id)).map(|old| old.origin.clone()).unwrap_or_default();
        faults.unless_any(test.map(|test| Edit::save_test(id, Box::new(TestCase { origin, ..test }), new_data)))
    }
}
