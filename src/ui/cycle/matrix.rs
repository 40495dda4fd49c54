//! The tests of a cycle against its environments, the failures first.

use egui::Ui;

use super::status_chip;
use crate::facade::Id;
use crate::facade::cycle::{CaseLine, Overview, Status};
use crate::ui::widgets::{self, Table, Tone, Width};

#[derive(Default)]
pub struct Matrix {
    pub selected: Option<Id>,
    query: String,
}

impl Matrix {
    pub fn show(&mut self, ui: &mut Ui, overview: &Overview) {
        let search = widgets::search(ui, &mut self.query, 260.0);
        let cases = self.found_in(overview);
        let mut columns = vec![("Id", Width::Fixed(70.0)), ("Title", Width::Share(3.0))];
        let first_environment = columns.len();
        columns.extend(overview.environments.iter().map(|(name, _)| (name.as_str(), Width::Fixed(76.0))));
        let testers = columns.len();
        columns.push(("Tester", Width::Share(1.0)));
        let defects = columns.len();
        columns.push(("Defects", Width::Share(1.0)));
        if overview.against.is_some() || overview.cases.iter().any(|case| !case.change.is_empty()) {
            columns.push(("Change", Width::Fixed(92.0)));
        }

        let selected = cases.iter().position(|case| Some(case.id) == self.selected);
        let stepped = widgets::step_through(ui, Some(search.id), selected, cases.len());
        let is_selected = |row| Some(row) == selected;
        let table = Table::new("cases", &columns).selected(&is_selected).reveal(stepped);
        let clicked = table.show(ui, cases.len(), |ui, row, column| {
            let case = cases[row];
            match column {
                0 => widgets::cell(ui, &case.test),
                1 => widgets::cell(ui, &case.title),
                _ if column < testers => environment_cell(ui, case.cells[column - first_environment]),
                _ if column == testers && case.is_disputed => {
                    _ = ui.colored_label(Tone::Warning.colour(ui), "Disagree")
                }
                _ if column == testers => widgets::cell(ui, &case.testers),
                _ if column == defects => widgets::cell(ui, &case.defects),
                _ => {
                    let tone =
                        if case.status == Status::Fail || case.has_open_failure { Tone::Bad } else { Tone::Good };
                    ui.colored_label(tone.colour(ui), case.change);
                }
            }
        });
        if let Some(row) = clicked.or(stepped) {
            self.selected = Some(cases[row].id);
        }
    }

    fn found_in<'a>(&self, overview: &'a Overview) -> Vec<&'a CaseLine> {
        let query = self.query.to_lowercase();
        let mut cases: Vec<&CaseLine> = overview.cases.iter().collect();
        if !query.trim().is_empty() {
            cases.retain(|case| {
                let text = [&case.test, &case.title, &case.defects, &case.testers, case.status.word(), case.change]
                    .join(" ")
                    .to_lowercase();
                query.split_whitespace().all(|word| text.contains(word))
            });
        }
        cases
    }
}

fn environment_cell(ui: &mut Ui, status: Option<Status>) {
    match status {
        Some(Status::NotRun) => {
            widgets::quiet(ui, Status::NotRun.word());
        }
        Some(status) => status_chip(ui, status),
        None => {}
    }
}
