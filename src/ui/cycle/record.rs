//! Shows what a file of results would change in a cycle, before it is recorded.

use std::path::Path;

use egui::{Context, Ui};

use crate::facade::cycle::{RecordPreview, RecordRequest, VerdictRow};
use crate::facade::{Edit, Result};
use crate::ui::action::{Action, Scene, View};
use crate::ui::dialogs;
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Field, Table, Tone, Width};

const WIDTH: f32 = 820.0;
/// Of the preview. It is fixed, so that the buttons stay where they are while the fields are typed in.
const HEIGHT: f32 = 330.0;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    New,
    Known,
    LeftOut,
}

pub struct RecordDialog {
    /// All but its file.
    request: RecordRequest,
    /// As it is typed.
    path: String,
    tab: Tab,
    preview: View<RecordRequest, Result<RecordPreview>>,
    /// With what to say once it is done.
    recording: Option<(Ticket, String)>,
}

impl RecordDialog {
    pub fn new(cycle: &str) -> Self {
        let request = RecordRequest { cycle: cycle.to_owned(), ..RecordRequest::default() };
        Self { request, path: String::new(), tab: Tab::New, preview: View::default(), recording: None }
    }

    pub fn fill_path(&mut self, path: &Path) {
        self.path = path.display().to_string();
    }

    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> bool {
        if let Some((ticket, summary)) = self.recording.take_if(|(ticket, _)| ticket.outcome().is_some())
            && ticket.outcome().is_some_and(Result::is_ok)
        {
            scene.ask(Action::Say(summary));
            return false;
        }
        let request = widgets::typed_path(&self.path).map(|file| RecordRequest { file, ..self.request.clone() });
        let preview = request.clone().and_then(|request| {
            scene.view(&mut self.preview, request.clone(), move |project| project.preview_record(&request))
        });
        dialogs::modal(ctx, "Record from a file", WIDTH, |ui| {
            widgets::file_field(ui, scene, "File of results", 0, &mut self.path);
            ui.columns_const(|[left, right]| {
                Field::new("Tester, for rows that name none", &mut self.request.tester).show(left);
                Field::new("Environment, for rows that name none", &mut self.request.environment).show(right);
            });
            ui.checkbox(&mut self.request.again, "Record again: the file's verdicts take the place of everyone's")
                .on_hover_text("Also those that the cycle has already. A verdict with a later date still counts.");
            if scene.project.was_renumbered() {
                ui.horizontal(|ui| {
                    ui.label("An import has changed ids. Rows with no title have");
                    ui.radio_value(&mut self.request.has_old_ids, Some(true), "the old ids");
                    ui.radio_value(&mut self.request.has_old_ids, Some(false), "the new ids");
                });
            }
            ui.allocate_ui(egui::vec2(ui.available_width(), HEIGHT), |ui| {
                ui.set_min_height(ui.available_height());
                match preview.as_deref() {
                    None if request.is_none() => _ = widgets::quiet(ui, "A filled guide, or any table with verdicts."),
                    None => _ = ui.spinner(),
                    Some(Err(why)) => _ = widgets::note(ui, Tone::Bad, widgets::sentence(why)),
                    Some(Ok(preview)) => self.content(ui, preview),
                }
            });
            let is_settled = self.preview.is_current() && self.recording.is_none();
            let ready =
                preview.as_deref().and_then(|it| it.as_ref().ok()).filter(|it| is_settled && !it.new.is_empty());
            if dialogs::buttons(ui, "Record", ready.is_some())
                && let (Some(preview), Some(request)) = (ready, request)
            {
                let summary = preview.recorded.summary(&request.cycle);
                self.recording = Some((scene.edit(Edit::record_file(request)), summary));
            }
        })
    }

    fn content(&mut self, ui: &mut Ui, preview: &RecordPreview) {
        let RecordPreview { recorded, new, known } = preview;
        for notice in preview.notices() {
            widgets::note(ui, Tone::Warning, notice);
        }
        let labels = [
            format!("New ({})", new.len()),
            format!("There already ({})", known.len()),
            format!("Left out ({})", recorded.left_out.len()),
        ];
        let tabs = [(Tab::New, labels[0].as_str()), (Tab::Known, &labels[1]), (Tab::LeftOut, &labels[2])];
        ui.horizontal(|ui| widgets::tabs(ui, &mut self.tab, &tabs));
        match self.tab {
            Tab::New if new.is_empty() => _ = widgets::quiet(ui, "The file has no verdict that the cycle lacks."),
            Tab::New => verdicts(ui, "new", new),
            Tab::Known => verdicts(ui, "known", known),
            Tab::LeftOut => {
                egui::ScrollArea::vertical().show(ui, |ui| {
                    for line in &recorded.left_out {
                        ui.label(line);
                    }
                });
            }
        }
    }
}

fn verdicts(ui: &mut Ui, name: &str, rows: &[VerdictRow]) {
    let columns = [
        ("Test", Width::Share(3.0)),
        ("Environment", Width::Share(1.2)),
        ("So far", Width::Fixed(80.0)),
        ("In the file", Width::Fixed(80.0)),
        ("Will count", Width::Fixed(80.0)),
        ("Tester", Width::Share(1.0)),
        ("Date", Width::Fixed(120.0)),
    ];
    Table::new(name, &columns).of_text(ui, rows.len(), |index| {
        let row = &rows[index];
        let [so_far, in_file, counts] = [row.so_far, row.in_file, row.counts].map(|status| status.word());
        [&row.test, &row.environment, so_far, in_file, counts, &row.tester, &row.date].map(str::to_owned)
    });
}
