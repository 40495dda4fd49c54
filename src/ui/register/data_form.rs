//! The forms of data, setups and resources.

use std::collections::HashMap;

use egui::Ui;

use super::{FieldErrors, Listing, RecordForm, Row, count, following, text, time};
use crate::facade::{Answers, Data, DataField as F, Edit, Field as _, Form, Id, Key, Kind, Millis, Project};
use crate::ui::action::Scene;
use crate::ui::names::Completion;
use crate::ui::widgets::{self, Field, Tone};

#[derive(Clone, PartialEq)]
pub struct DataForm {
    kind: Kind,
    form: Form<F>,
}

impl DataForm {
    pub fn blank(kind: Kind) -> Self {
        Self::named(kind, "")
    }

    pub fn named(kind: Kind, name: &str) -> Self {
        Self { kind, form: Form::filled(|field| if field == F::Name { name.to_owned() } else { String::new() }) }
    }

    /// Those that share a screen with this one.
    fn kinds(&self) -> &'static [(Kind, &'static str)] {
        match self.kind {
            Kind::Count | Kind::Setting | Kind::Value => &[(Kind::Count, "Count"), (Kind::Setting, "Setting")],
            Kind::Flag | Kind::Config => &[(Kind::Flag, "Flag"), (Kind::Config, "Configuration")],
            Kind::Resource => &[(Kind::Resource, "Resource")],
        }
    }

    fn field<'a>(&'a mut self, faults: &FieldErrors, field: F, label: &'a str) -> Field<'a> {
        Field::new(label, &mut self.form[field]).fault(faults.of(field.column()))
    }
}

impl RecordForm for DataForm {
    fn listing(&self) -> Listing {
        let others = Listing {
            title: "Resources",
            noun: "resource",
            columns: &[("Name", -2.0), ("Kind", 100.0), ("Feature", -1.0), ("Tests", 50.0), ("Time", 120.0)],
            advice: "A resource is equipment for the whole bench, such as a headset. Once it is ready it stays ready.",
            filters: &["All", "Time is assumed", "No test names it"],
        };
        match self.kind {
            Kind::Resource => others,
            Kind::Flag | Kind::Config => Listing {
                title: "Setups",
                noun: "setup",
                advice: "A setup is done once before a run of tests and never changed in it, such as Browser = Firefox.",
                ..others
            },
            Kind::Count | Kind::Setting | Kind::Value => Listing {
                title: "Data",
                noun: "data item",
                columns: &[
                    ("Name", -2.0),
                    ("Kind", 60.0),
                    ("Feature", -1.0),
                    ("Tests", 50.0),
                    ("Add or change", 110.0),
                    ("Remove", 70.0),
                ],
                advice: "Data is what a device holds: a count of contacts, or a setting such as the language. Say how long each takes to prepare.",
                ..others
            },
        }
    }

    fn rows(&self, project: &Project) -> Vec<Row> {
        let (mut users, answers) = (HashMap::<Key, usize>::new(), Answers::of(project));
        for test in project.tests.values().map(|test| answers.apply(test).test) {
            let names: std::collections::HashSet<Key> =
                test.named_data().into_iter().map(|(_, name, _)| Key::of(name)).collect();
            names.into_iter().for_each(|name| *users.entry(name).or_default() += 1);
        }
        let row = |(id, data): (Id, &std::sync::Arc<Data>)| {
            let (kind, users) = (
                self.kinds().iter().find(|kind| kind.0 == data.kind)?.1,
                users.get(&Key::of(&data.name)).copied().unwrap_or(0),
            );
            let add = (format!("{}{}", data.add, if data.assumed { ", assumed" } else { "" }), data.add.0);
            let cells = vec![
                text(&data.name),
                text(kind),
                text(&data.feature),
                count(users),
                add,
                time(Some(data.remove).filter(|_| data.kind == Kind::Count)),
            ];
            Some(Row {
                id,
                cells,
                hidden: data.description.clone(),
                tags: vec![usize::from(data.assumed), 2 * usize::from(users == 0)],
            })
        };
        project.data.iter().filter_map(row).collect()
    }

    fn of(project: &Project, id: Id) -> Option<Self> {
        let data = project.data.get(id)?;
        let mut form = data.to_form();
        for (field, time) in [(F::Add, Some(data.add)), (F::Remove, Some(data.remove)), (F::Clear, data.clear)] {
            form[field] = time.map(Millis::typed).unwrap_or_default();
        }
        Some(Self { kind: data.kind, form })
    }

    fn next(&self, _: &Project) -> Self {
        Self::blank(self.kind)
    }

    fn duplicate(&self, project: &Project) -> Self {
        let (mut copy, known) = (self.clone(), project.data.by_name());
        copy.form[F::Name] = following(&self.form[F::Name], |name| known.contains_key(name));
        copy
    }

    fn show(&mut self, ui: &mut Ui, scene: &Scene, faults: &FieldErrors, takes_focus: bool) {
        self.field(faults, F::Name, "Name").focus_if(takes_focus).show(ui);
        if let kinds @ [_, _, ..] = self.kinds() {
            ui.horizontal(|ui| kinds.iter().for_each(|&(kind, name)| _ = ui.radio_value(&mut self.kind, kind, name)));
        }
        faults.of("kind").into_iter().for_each(|why| _ = widgets::note(ui, Tone::Bad, widgets::sentence(why)));
        let (meaning, time) = match self.kind {
            Kind::Count => ("A device holds some number of it: contacts, e-mails.", "Time to add one"),
            Kind::Setting | Kind::Value => ("It has one value at a time: Signed in as = admin.", "Time to change it"),
            Kind::Resource => ("Equipment for the whole bench.", "Time to get it ready"),
            Kind::Flag => ("Tests that want it at different values go in different setup groups.", "Time to set it"),
            Kind::Config => ("It is made once in each setup group that names it.", "Time to make it"),
        };
        widgets::quiet(ui, meaning);
        if self.field(faults, F::Add, time).hint("57, 2 min, 1m 30s").show(ui).changed() {
            self.form[F::Assumed].clear();
        }
        if !self.form[F::Assumed].is_empty() {
            widgets::note(ui, Tone::Warning, "This time is assumed. Type the real one.");
        }
        if self.kind == Kind::Count {
            ui.columns_const(|[remove, clear]| {
                self.field(faults, F::Remove, "Time to remove one").hint("0").show(remove);
                self.field(faults, F::Clear, "Time to clear all at once").hint("Cannot be done").show(clear);
            });
            ui.columns_const(|[initial, within]| {
                self.field(faults, F::Initial, "How many at first").hint("0").show(initial);
                self.field(faults, F::Within, "Lives within")
                    .hint("Another count")
                    .completes(Completion::One(&scene.names.counts))
                    .show(within);
            });
        } else if self.kind == Kind::Setting {
            self.field(faults, F::Initial, "Value at first").hint("Unknown").show(ui);
        }
        self.field(faults, F::Feature, "Feature").completes(Completion::One(&scene.names.features)).show(ui);
        self.field(faults, F::Description, "How to prepare it, for the guide").rows(3).show(ui);
    }

    fn edit(&self, project: &crate::facade::ProjectView, id: Option<Id>) -> Result<Edit, FieldErrors> {
        let (mut form, mut faults) = (self.form.clone(), FieldErrors::default());
        form[F::Kind] = self.kind.word().into();
        [F::Remove, F::Clear, F::Within]
            .into_iter()
            .filter(|_| self.kind != Kind::Count)
            .for_each(|unseen| form[unseen].clear());
        let untimed = |data: Data| {
            if form[F::Add].trim().is_empty() { Data { add: Millis::ASSUMED, assumed: true, ..data } } else { data }
        };
        let data = Data::from_form(&form).map(untimed).map_err(|of_form| faults.add(of_form)).ok();
        data.iter().for_each(|data| faults.check(project, Edit::save_data(id, data.clone())));
        faults.unless_any(data.map(|data| Edit::save_data(id, data)))
    }
}
