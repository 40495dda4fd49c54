//! The preview of an import: the first cases, what each column means, and all that is left out.

use std::sync::Arc;

use egui::{Context, Ui};

use crate::facade::import::{Choices, ColumnRow, Meaning, Preview, SameIds};
use crate::facade::{Edit, Result, Source, counted, some_of};
use crate::ui::action::{Action, Scene, View};
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Table, Tone, Width};

const WIDTH: f32 = 980.0;
const MOST_HEIGHT: f32 = 480.0;
/// For the title, the buttons and the margins.
const HEIGHT_AROUND: f32 = 200.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Cases,
    Columns,
    LeftOut,
}

pub struct ImportDialog {
    sources: Arc<[Source]>,
    choices: Choices,
    same_ids: Option<SameIds>,
    /// Grows with each choice.
    version: usize,
    preview: View<usize, Result<Arc<Preview>>>,
    tab: Option<Tab>,
    removes_gone: bool,
    /// With what to say once it is done.
    importing: Option<(Ticket, String)>,
}

impl ImportDialog {
    pub fn new(sources: Vec<Source>) -> Self {
        Self {
            sources: sources.into(),
            choices: Choices::default(),
            same_ids: None,
            version: 0,
            preview: View::default(),
            tab: None,
            removes_gone: false,
            importing: None,
        }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> bool {
        if let Some((ticket, summary)) = &self.importing
            && let Some(outcome) = ticket.outcome()
        {
            if outcome.is_ok() {
                scene.ask(Action::Several(vec![Action::Say(summary.clone()), Action::GoOnAfterImport]));
            }
            return false;
        }
        let sources = Arc::clone(&self.sources);
        let choices = self.choices.clone();
        let preview = scene.view(&mut self.preview, self.version, move |project| {
            project.preview_import(&sources, &choices).map(Arc::new)
        });
        super::modal(ctx, "Import", WIDTH, |ui| {
            let height = (ctx.content_rect().height() - HEIGHT_AROUND).min(MOST_HEIGHT);
            ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
                ui.set_min_height(ui.available_height());
                match preview.as_deref() {
                    None => _ = ui.spinner(),
                    Some(Err(why)) => _ = widgets::note(ui, Tone::Bad, widgets::sentence(why)),
                    Some(Ok(preview)) => self.content(ui, preview),
                }
            });
            let is_settled = self.preview.is_current() && self.importing.is_none();
            let ready = match preview.as_deref() {
                Some(Ok(preview)) if is_settled && preview.refusal.is_none() => Some(preview),
                _ => None,
            };
            if super::buttons(ui, "Import", ready.is_some())
                && let Some(preview) = ready
            {
                let ticket = scene.edit(Edit::import(Arc::clone(preview), self.removes_gone));
                self.importing = Some((ticket, preview.report.summary.clone()));
            }
        })
    }

    fn content(&mut self, ui: &mut Ui, preview: &Preview) {
        let report = &preview.report;
        if let Some(clash) = &preview.clash {
            self.ask_about_same_ids(ui, clash);
        }
        match &preview.refusal {
            Some(_) if preview.clash.is_some() && self.same_ids.is_none() => {}
            Some(why) => _ = widgets::note(ui, Tone::Bad, widgets::sentence(why)),
            None => _ = ui.label(&report.summary),
        }
        widgets::notices(ui, &report.notices);
        if !report.gone.is_empty() {
            let count = counted(report.gone.len(), "test");
            ui.checkbox(
                &mut self.removes_gone,
                format!("Remove {count} that the source no longer has: {}", some_of(&report.gone)),
            );
        }
        let needs_a_look = report.has_guesses || (preview.refusal.is_some() && preview.clash.is_none());
        let tab = self.tab.get_or_insert(if needs_a_look { Tab::Columns } else { Tab::Cases });
        let left_out = format!("Not imported ({})", report.left_out.len());
        let tabs = [(Tab::Cases, "First cases"), (Tab::Columns, "Columns"), (Tab::LeftOut, &left_out)];
        ui.horizontal(|ui| widgets::tabs(ui, tab, &tabs));
        match tab {
            Tab::Cases => cases(ui, preview),
            Tab::Columns if preview.columns.is_empty() => {
                widgets::quiet(ui, "This source has no columns to choose meanings for.");
            }
            Tab::Columns => self.columns(ui, &preview.columns),
            Tab::LeftOut => {
                let row = |at: usize| [short_place(&report.left_out[at].place), report.left_out[at].why.clone()];
                Table::new("skipped", &[("Where", Width::Share(1.0)), ("Why", Width::Share(2.0))]).of_text(
                    ui,
                    report.left_out.len(),
                    row,
                );
            }
        }
    }

    fn ask_about_same_ids(&mut self, ui: &mut Ui, clash: &str) {
        widgets::note(ui, Tone::Warning, widgets::sentence(&clash));
        ui.horizontal(|ui| {
            for (choice, label) in [(SameIds::KeepBoth, "Keep both"), (SameIds::Replace, "Replace the project's tests")]
            {
                if ui.radio_value(&mut self.same_ids, Some(choice), label).changed() {
                    self.choices.set_same_ids(choice);
                    self.version += 1;
                }
            }
        });
    }

    fn columns(&mut self, ui: &mut Ui, rows: &[ColumnRow]) {
        const CHOICE_WIDTH: f32 = 175.0;
        let columns = [
            ("Heading", Width::Share(1.0)),
            ("Means", Width::Fixed(CHOICE_WIDTH + 15.0)),
            ("", Width::Fixed(70.0)),
            ("First row", Width::Share(2.0)),
            ("In", Width::Share(1.0)),
        ];
        Table::new("columns", &columns).show(ui, rows.len(), |ui, row, column| {
            let row = &rows[row];
            match column {
                0 => widgets::cell(ui, &row.heading),
                1 => {
                    let mut meaning = row.meaning;
                    let all = Meaning::all().map(|meaning| (meaning, meaning.label()));
                    if widgets::combo(ui, &format!("Meaning of {}", row.heading), CHOICE_WIDTH, &mut meaning, all) {
                        self.choices.correct(row, meaning);
                        self.version += 1;
                    }
                }
                2 if row.is_guess => _ = widgets::chip(ui, Tone::Warning, "Guess"),
                3 => widgets::cell(ui, row.first_cell.replace('\n', " ")),
                4 => widgets::cell(ui, &row.file),
                _ => {}
            }
        });
    }
}

fn cases(ui: &mut Ui, preview: &Preview) {
    let columns = [
        ("Id", Width::Fixed(110.0)),
        ("Suite", Width::Share(1.0)),
        ("Title", Width::Share(2.0)),
        ("Preconditions", Width::Share(2.0)),
        ("Steps", Width::Fixed(50.0)),
        ("", Width::Fixed(80.0)),
    ];
    Table::new("cases", &columns).of_text(ui, preview.cases.len(), |row| {
        let case = &preview.cases[row];
        [&case.id, &case.suite, &case.title, &case.preconditions, &case.steps.to_string(), case.state]
            .map(str::to_owned)
    });
}

/// The folders would push the file and the row out of sight.
fn short_place(place: &str) -> String {
    place.rsplit(['/', '\\']).next().unwrap_or(place).to_owned()
}
