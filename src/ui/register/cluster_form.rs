//! The form of a cluster.

use std::collections::HashMap;

use egui::Ui;

use super::{FieldErrors, Listing, RecordForm, Row, count, following, text};
use crate::facade::{Cluster, Edit, Error, Id, Key, Project, cell, same, some_of};
use crate::ui::action::Scene;
use crate::ui::names::Completion;
use crate::ui::widgets::{self, Field};

#[derive(Clone, PartialEq, Default)]
pub struct ClusterForm {
    name: String,
    description: String,
    tests: String,
}

impl RecordForm for ClusterForm {
    fn listing(&self) -> Listing {
        Listing {
            title: "Clusters",
            noun: "cluster",
            columns: &[("Name", -1.0), ("Size", 50.0), ("Tests", -2.0), ("Description", -2.0)],
            advice: "The tests of a cluster run one after another, in whichever inner order is cheapest.",
            filters: &[],
        }
    }

    fn rows(&self, project: &Project) -> Vec<Row> {
        let mut members = HashMap::<Key, Vec<&str>>::new();
        project.tests.values().for_each(|test| members.entry(Key::of(&test.cluster)).or_default().push(&test.id));
        let row = |(id, cluster): (Id, &std::sync::Arc<Cluster>)| {
            let tests = members.remove(&Key::of(&cluster.name)).unwrap_or_default();
            let cells =
                vec![text(&cluster.name), count(tests.len()), text(tests.join(", ")), text(&cluster.description)];
            Row { id, cells, hidden: String::new(), tags: Vec::new() }
        };
        project.clusters.iter().map(row).collect()
    }

    fn of(project: &Project, id: Id) -> Option<Self> {
        let Cluster { name, description } = Cluster::clone(project.clusters.get(id)?);
        let tests: Vec<String> =
            project.tests.values().filter(|test| same(&test.cluster, &name)).map(|test| test.id.clone()).collect();
        Some(Self { name, description, tests: cell::write_names(&tests) })
    }

    fn next(&self, _: &Project) -> Self {
        Self::default()
    }

    /// With no tests, since a test is in one cluster at most.
    fn duplicate(&self, project: &Project) -> Self {
        let known = project.clusters.by_name();
        Self {
            name: following(&self.name, |name| known.contains_key(name)),
            description: self.description.clone(),
            tests: String::new(),
        }
    }

    fn show(&mut self, ui: &mut Ui, scene: &Scene, faults: &FieldErrors, takes_focus: bool) {
        Field::new("Name", &mut self.name).fault(faults.of("name")).focus_if(takes_focus).show(ui);
        Field::new("Tests", &mut self.tests)
            .hint("T1; T2")
            .completes(Completion::List(&scene.names.tests))
            .fault(faults.of("tests"))
            .show(ui);
        widgets::quiet(ui, "A test that is in another cluster moves to this one.");
        Field::new("Description", &mut self.description).rows(3).show(ui);
    }

    fn edit(&self, project: &crate::facade::ProjectView, id: Option<Id>) -> Result<Edit, FieldErrors> {
        let (mut faults, name, known) = (FieldErrors::default(), self.name.trim(), project.tests.by_name());
        let mut fault = |field: &str, why: String| faults.0.push((field.to_owned(), Error::new(why)));
        if name.is_empty() {
            fault("name", "the name is missing".into());
        } else if project.clusters.named(name).is_some_and(|(other, _)| Some(other) != id) {
            fault("name", format!("\"{name}\" is there already"));
        }
        let tests = cell::read_names(&self.tests).map_err(|why| fault("tests", why.to_string())).unwrap_or_default();
        if let unknown @ [_, ..] = &tests.iter().filter(|id| !known.contains_key(&Key::of(id))).collect::<Vec<_>>()[..]
        {
            fault("tests", format!("there is no test {}", some_of(unknown)));
        }
        faults.unless_any(Some(Edit::save_cluster(
            id,
            Cluster { name: name.to_owned(), description: self.description.trim().to_owned() },
            tests,
        )))
    }
}
