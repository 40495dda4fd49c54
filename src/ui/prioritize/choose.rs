//! Ticks tests: one by one, or by suite, cluster or saved selection.

use std::collections::{BTreeMap, HashSet};

use egui::{Checkbox, Ui};

use crate::facade::{Id, Key, Project, TestCase};
use crate::ui::action::{Scene, View};
use crate::ui::widgets::{self, Table};

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum By {
    #[default]
    Test,
    Suite,
    Cluster,
    Selection,
}

/// A name, and the tests that it ticks.
type Bundle = (String, Vec<Id>);

#[derive(Default)]
pub struct Chooser {
    by: By,
    query: String,
    bundles: View<(By, String), Vec<Bundle>>,
    /// So that a new test is ticked.
    unticked: HashSet<Id>,
}

fn bundles(project: &Project, by: By) -> Vec<Bundle> {
    let grouped = |names: fn(&TestCase) -> Vec<&str>| {
        let mut groups = BTreeMap::<Key, Bundle>::new();
        for (id, name) in project
            .tests
            .iter()
            .flat_map(|(id, test)| names(test).into_iter().map(move |name| (id, name.trim())))
            .filter(|(_, name)| !name.is_empty())
        {
            groups.entry(Key::of(name)).or_insert_with(|| (name.to_owned(), Vec::new())).1.push(id);
        }
        groups.into_values().collect()
    };
    match by {
        By::Test => {
            project.tests.iter().map(|(id, test)| (format!("{}  {}", test.id, test.description), vec![id])).collect()
        }
        By::Suite => grouped(|test| test.suites().collect()),
        By::Cluster => grouped(|test| vec![&test.cluster]),
        By::Selection => project
            .selections
            .values()
            .map(|saved| (saved.name.clone(), saved.tests.iter().filter_map(|test| test.id()).collect()))
            .collect(),
    }
}

fn ids_of(project: &Project, tests: &[String]) -> HashSet<Id> {
    let known = project.tests.by_name();
    tests.iter().filter_map(|id| Some(known.get(&Key::of(id))?.0)).collect()
}

impl Chooser {
    pub fn tick_only(&mut self, project: &Project, tests: &[String]) {
        let ticked = ids_of(project, tests);
        self.unticked = project.tests.iter().map(|(id, _)| id).filter(|id| !ticked.contains(id)).collect();
    }

    pub fn count(&self, project: &Project) -> usize {
        project.tests.len() - self.unticked.iter().filter(|&&id| project.tests.get(id).is_some()).count()
    }

    pub fn tests(&self, project: &Project) -> Vec<String> {
        project.tests.iter().filter(|(id, _)| !self.unticked.contains(id)).map(|(_, test)| test.id.clone()).collect()
    }

    fn set(&mut self, tests: &[Id], is_ticked: bool) {
        tests
            .iter()
            .for_each(|test| _ = if is_ticked { self.unticked.remove(test) } else { self.unticked.insert(*test) });
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene) {
        let (by, query) = (self.by, self.query.clone());
        let found = move |project: &crate::facade::ProjectView| {
            bundles(project, by).into_iter().filter(|(name, _)| widgets::matches(&query, [name.as_str()])).collect()
        };
        let bundles = scene.view(&mut self.bundles, (by, self.query.clone()), found).unwrap_or_default();
        widgets::search(ui, &mut self.query, f32::INFINITY);
        ui.horizontal(|ui| {
            widgets::combo(
                ui,
                "Tick by",
                130.0,
                &mut self.by,
                [(By::Test, "Tests"), (By::Suite, "Suites"), (By::Cluster, "Clusters"), (By::Selection, "Selections")],
            );
            if ui.button("All").on_hover_text("Tick all that show").clicked() {
                bundles.iter().for_each(|(_, tests)| self.set(tests, true));
            }
            if ui.button("None").on_hover_text("Untick every test").clicked() {
                self.tick_only(&scene.project, &[]);
            }
        });
        Table::new("bundles", &[("", -1.0)]).show(ui, bundles.len(), |ui, row, _| {
            let (name, tests) = &bundles[row];
            let ticked = tests.iter().filter(|test| !self.unticked.contains(test)).count();
            let (mut is_ticked, label) = (
                ticked == tests.len(),
                if by == By::Test { name.clone() } else { format!("{name} ({})", tests.len()) },
            );
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            if ui
                .add(
                    Checkbox::new(&mut is_ticked, label.replace('\n', " "))
                        .indeterminate(0 < ticked && ticked < tests.len()),
                )
                .changed()
            {
                self.set(tests, is_ticked);
            }
        });
    }
}
