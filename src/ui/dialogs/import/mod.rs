//! The preview of an import: how the source was read, what that changes, and all that is left out.

mod source;

use std::sync::{Arc, mpsc};

use egui::{Context, Ui};
use source::SourceTab;

use super::AskPath;
use crate::facade::import::{Choices, Preview, SameIds};
use crate::facade::{Edit, Result, Source, counted, some_of};
use crate::ui::action::{Action, Scene, View};
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Table, Tone, Width};

const WIDTH: f32 = 1180.0;
const MOST_HEIGHT: f32 = 760.0;
/// For the title, the buttons and the margins.
const HEIGHT_AROUND: f32 = 170.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Source,
    Cases,
    LeftOut,
}

pub struct ImportDialog {
    sources: Arc<[Source]>,
    choices: Choices,
    /// What they were before each lesson.
    earlier_choices: Vec<Choices>,
    /// The choices with a layout's file in them, once that is read.
    loading: Option<mpsc::Receiver<Choices>>,
    same_ids: Option<SameIds>,
    source: SourceTab,
    /// The doubt that was last shown, and at which of its places.
    shown_doubt: Option<(String, usize)>,
    remarks_height: f32,
    preview: View<Choices, Result<Arc<Preview>>>,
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
            earlier_choices: Vec::new(),
            loading: None,
            source: SourceTab::default(),
            shown_doubt: None,
            remarks_height: 0.0,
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
        if let Some(loaded) = self.loading.as_ref().and_then(|loading| loading.try_recv().ok()) {
            self.change(loaded);
        }
        let sources = Arc::clone(&self.sources);
        let choices = self.choices.clone();
        let preview = scene.view(&mut self.preview, choices.clone(), move |project| {
            project.preview_import(&sources, &choices).map(Arc::new)
        });
        super::modal(ctx, "Import", WIDTH, |ui| {
            let height = (ctx.content_rect().height() - HEIGHT_AROUND).min(MOST_HEIGHT);
            ui.allocate_ui(egui::vec2(ui.available_width(), height), |ui| {
                ui.set_min_height(ui.available_height());
                match preview.as_deref() {
                    None => _ = ui.spinner(),
                    Some(Err(why)) => {
                        widgets::note(ui, Tone::Bad, widgets::sentence(why));
                        self.undo_button(ui);
                    }
                    Some(Ok(preview)) => self.content(ui, scene, preview),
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

    fn change(&mut self, choices: Choices) {
        if choices != self.choices {
            self.earlier_choices.push(std::mem::replace(&mut self.choices, choices));
        }
    }

    fn undo_button(&mut self, ui: &mut Ui) {
        if widgets::button_if(ui, !self.earlier_choices.is_empty(), "Undo") {
            self.choices = self.earlier_choices.pop().unwrap_or_default();
            if let Some(same_ids) = self.same_ids {
                self.choices.set_same_ids(same_ids);
            }
        }
    }

    fn content(&mut self, ui: &mut Ui, scene: &mut Scene, preview: &Arc<Preview>) {
        let report = &preview.report;
        if let Some(clash) = &preview.clash {
            self.ask_about_same_ids(ui, clash);
        }
        match &preview.refusal {
            Some(_) if preview.clash.is_some() && self.same_ids.is_none() => {}
            Some(why) => _ = widgets::note(ui, Tone::Bad, widgets::sentence(why)),
            None => _ = ui.label(&report.summary),
        }
        self.remarks(ui, preview);
        if !report.gone.is_empty() {
            let count = counted(report.gone.len(), "test");
            ui.checkbox(
                &mut self.removes_gone,
                format!("Remove {count} that the source no longer has: {}", some_of(&report.gone)),
            );
        }
        let is_update = !report.changed.is_empty() && report.doubts.is_empty();
        let mut tab = self.tab.unwrap_or(if is_update { Tab::Cases } else { Tab::Source });
        let left_out = format!("Left out ({})", report.left_out.len());
        let tabs = [(Tab::Source, "Source"), (Tab::Cases, "Changes"), (Tab::LeftOut, &left_out)];
        ui.horizontal(|ui| {
            widgets::tabs(ui, &mut tab, &tabs);
            widgets::at_right(ui, |ui| self.layout_controls(ui, scene, preview));
        });
        self.tab = Some(tab);
        match tab {
            Tab::Source => {
                let mut choices = self.choices.clone();
                self.source.show(ui, preview, &mut choices);
                self.change(choices);
            }
            Tab::Cases => cases(ui, preview),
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
                }
            }
        });
    }

    /// Their room never shrinks, so the controls below stay in place when a doubt is answered.
    fn remarks(&mut self, ui: &mut Ui, preview: &Preview) {
        const MOST_HEIGHT: f32 = 120.0;
        let area = egui::ScrollArea::vertical().id_salt("remarks").max_height(MOST_HEIGHT).auto_shrink([false, true]);
        let shown = area.show(ui, |ui| {
            ui.set_min_height(self.remarks_height);
            self.ask_about_doubts(ui, preview);
            widgets::notices(ui, &preview.report.notices);
        });
        self.remarks_height = shown.inner_rect.height();
    }

    /// The dialog opens on the first.
    fn ask_about_doubts(&mut self, ui: &mut Ui, preview: &Preview) {
        const SHOW_SIZE: egui::Vec2 = egui::vec2(54.0, 0.0);
        let doubts = &preview.report.doubts;
        if !doubts.is_empty() {
            ui.label("Was this misread? Mark the parts of one case, and the others follow.");
        }
        for (index, doubt) in doubts.iter().enumerate() {
            ui.horizontal(|ui| {
                let shown = self.shown_doubt.as_ref().filter(|(why, _)| *why == doubt.why).map(|(_, place)| *place);
                let has_next = shown.is_some() && doubt.places.len() > 1;
                // One width for both words keeps the next button in place.
                let button =
                    ui.add(egui::Button::new(if has_next { "Next" } else { "Show" }).small().min_size(SHOW_SIZE));
                let is_asked = button.accessible_name(format!("Show doubt {}", index + 1)).clicked();
                let place = shown.map_or(0, |place| (place + 1) % doubt.places.len());
                if (is_asked || (self.tab.is_none() && index == 0))
                    && let Some(at) = preview.piece_in_doubt(doubt, place)
                {
                    self.source.go_to_doubt(preview, at);
                    self.shown_doubt = Some((doubt.why.clone(), place));
                    self.tab = Some(Tab::Source);
                }
                if ui.small_button("Keep as read").accessible_name(format!("Keep as read {}", index + 1)).clicked() {
                    let mut choices = self.choices.clone();
                    choices.confirm(doubt);
                    self.change(choices);
                }
                widgets::note(ui, Tone::Warning, format!("{}.", widgets::sentence(&doubt.why)));
            });
        }
    }

    /// From right to left.
    fn layout_controls(&mut self, ui: &mut Ui, scene: &mut Scene, preview: &Arc<Preview>) {
        const LIST_WIDTH: f32 = 380.0;
        if ui.button("Save layout…").clicked() {
            let preview = Arc::clone(preview);
            scene.ask(AskPath::write("Save the layout", "layout", &[("json", "Layout")], move |path| {
                preview.save_layout(path)
            }));
        }
        if ui.button("Load layout…").clicked() {
            let (sender, receiver) = mpsc::channel();
            let mut choices = self.choices.clone();
            self.loading = Some(receiver);
            scene.ask(AskPath::open("Load a layout", |path| {
                Action::Write(Box::new(move || {
                    choices.load_layout(&path)?;
                    _ = sender.send(choices);
                    Ok(format!("Loaded {}", path.display()))
                }))
            }));
        }
        self.undo_button(ui);
        let proposals = preview.proposals();
        if proposals.is_empty() {
            return;
        }
        let now =
            preview.starts().map_or("Other ways to read it".into(), |starts| format!("A case begins at {starts}"));
        let others = proposals.iter().map(|proposal| (Some(proposal), widgets::sentence(&proposal.wording)));
        let mut picked = None;
        widgets::combo(ui, "Layout", LIST_WIDTH, &mut picked, [(None, now)].into_iter().chain(others));
        if let Some(proposal) = picked {
            let mut choices = self.choices.clone();
            choices.take(proposal);
            self.change(choices);
        }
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
