//! Asks which tool a cycle's results go to, and says beforehand what that tool cannot take.

use std::path::{Path, PathBuf};

use egui::Context;

use crate::facade::Result;
use crate::facade::cycle::{Destination, Overview, ReportRequest};
use crate::ui::action::{Scene, View};
use crate::ui::dialogs::{self, AskPath};
use crate::ui::widgets::{self, Field, Tone};

const DESTINATIONS: [(Destination, &str); 5] = [
    (Destination::TestRail, "TestRail"),
    (Destination::TestLink, "TestLink"),
    (Destination::Xray, "Xray"),
    (Destination::Zephyr, "Zephyr Scale"),
    (Destination::Sheet, "The team's own sheet"),
];

#[derive(Clone, PartialEq)]
struct Choice {
    request: ReportRequest,
    destination: Destination,
    prefix: String,
    /// The path of the workbook to fill in a copy of, as it is typed.
    original: String,
}

impl Choice {
    fn original(&self) -> Option<PathBuf> {
        if self.destination == Destination::Sheet { widgets::typed_path(&self.original) } else { None }
    }
}

pub struct HandBackDialog {
    choice: Choice,
    environments: Vec<String>,
    notices: View<Choice, Result<Vec<String>>>,
}

impl HandBackDialog {
    pub fn new(overview: &Overview, scene: &Scene) -> Self {
        // A project keeps only the name of a source, so it is looked for beside the project.
        let beside = overview.source_workbook().map(|name| scene.path.with_file_name(name));
        let original = beside.filter(|path| path.is_file()).map(|path| path.display().to_string()).unwrap_or_default();
        let request = ReportRequest { cycle: overview.name.clone(), ..ReportRequest::default() };
        Self {
            choice: Choice { request, destination: overview.likely_destination(), prefix: String::new(), original },
            environments: overview.named_environments(),
            notices: View::default(),
        }
    }

    pub fn fill_path(&mut self, original: &Path) {
        self.choice.original = original.display().to_string();
    }

    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> bool {
        let choice = self.choice.clone();
        let notices = scene.view(&mut self.notices, choice.clone(), move |project| {
            if let Some(original) = choice.original() {
                return Ok(project.filled_workbook(&choice.request, &original)?.notices);
            }
            if choice.destination == Destination::Sheet {
                return Ok(Vec::new());
            }
            Ok(project.cycle_report(&choice.request)?.for_tool(choice.destination, &choice.prefix, None)?.1)
        });
        dialogs::modal(ctx, "Hand the results back", 560.0, |ui| {
            widgets::choice(ui, "To", &mut self.choice.destination, DESTINATIONS);
            if self.environments.len() > 1 {
                let each = self.environments.iter().map(|name| (Some(name.clone()), name.as_str()));
                widgets::choice(
                    ui,
                    "Environment",
                    &mut self.choice.request.environment,
                    [(None, "All")].into_iter().chain(each),
                );
            }
            if self.choice.destination != Destination::Sheet {
                let hint = if self.choice.destination == Destination::TestRail { "C" } else { "The project's key" };
                Field::new("Prefix, if the ids are that tool's own numbers", &mut self.choice.prefix)
                    .hint(hint)
                    .show(ui);
            }
            if self.choice.destination == Destination::Sheet {
                widgets::file_field(ui, scene, "The team's workbook", 0, &mut self.choice.original);
                let explanation = "A copy of that .xlsx file gets the results, and keeps its formatting. \
                    With none, the table is written plain.";
                widgets::quiet(ui, explanation);
            }
            match notices.as_deref() {
                Some(Ok(notices)) => {
                    for notice in notices {
                        widgets::note(ui, Tone::Warning, notice);
                    }
                }
                Some(Err(error)) => {
                    widgets::note(ui, Tone::Bad, widgets::sentence(error));
                }
                None => {}
            }
            if let Some(advice) = self.choice.destination.how_to_upload() {
                widgets::quiet(ui, advice);
            }
            if dialogs::buttons(ui, "Write the file…", notices.as_deref().is_some_and(Result::is_ok)) {
                scene.ask(self.ask_for_path(scene));
                ui.close();
            }
        })
    }

    fn ask_for_path(&self, scene: &Scene) -> AskPath {
        let Choice { request, destination, prefix, .. } = self.choice.clone();
        let project = scene.project.clone();
        if let Some(original) = self.choice.original() {
            let name = format!("{} {}", original.file_stem().unwrap_or_default().display(), request.cycle);
            let write = move |path: &Path| project.filled_workbook(&request, &original)?.save(path);
            return AskPath::write("Write the results", &name, &[("xlsx", "Workbook")], write);
        }
        let formats: &[_] = match destination {
            Destination::Sheet => &[("xlsx", "Workbook"), ("csv", "CSV")],
            Destination::Xray => &[("json", "Xray JSON"), ("xml", "JUnit XML")],
            Destination::TestRail | Destination::TestLink | Destination::Zephyr => &[("xml", "XML")],
        };
        let name = format!("{} for {}", request.cycle, destination.word());
        let write = move |path: &Path| project.cycle_report(&request)?.hand_back(destination, &prefix, path).map(drop);
        AskPath::write("Write the results", &name, formats, write)
    }
}
