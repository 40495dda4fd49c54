//! The form beside a table. It keeps what was typed for each record until that is saved or reverted.

use std::collections::HashMap;

use egui::Ui;

use super::{FieldErrors, RecordForm};
use crate::facade::{Edit, Id};
use crate::ui::action::{Action, Scene};
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Tone};

#[derive(Clone)]
struct Draft<F> {
    /// As the project had it.
    base: F,
    form: F,
}

impl<F: Clone + PartialEq> Draft<F> {
    fn of(form: F) -> Self {
        Self { base: form.clone(), form }
    }

    fn is_changed(&self) -> bool {
        self.base != self.form
    }
}

pub struct Editor<F> {
    /// The one with no id is the record to be added.
    drafts: HashMap<Option<Id>, Draft<F>>,
    shown: Option<(Option<Id>, u64)>,
    /// From the first try to save on.
    faults: Option<FieldErrors>,
    saving: Vec<(Ticket, Option<Id>, F)>,
    takes_focus: bool,
}

impl<F: RecordForm> Editor<F> {
    pub fn new(blank: F) -> Self {
        Self {
            drafts: [(None, Draft::of(blank))].into(),
            shown: None,
            faults: None,
            saving: Vec::new(),
            takes_focus: false,
        }
    }

    pub fn take_focus(&mut self) {
        self.takes_focus = true;
    }

    pub fn begin_with(&mut self, form: F) {
        self.drafts.entry(None).and_modify(|draft| draft.form = form);
        self.take_focus();
    }

    pub fn drafts(&self) -> usize {
        self.drafts.values().filter(|draft| draft.is_changed()).count()
    }

    pub fn has_draft(&self, id: Id) -> bool {
        self.drafts.get(&Some(id)).is_some_and(Draft::is_changed)
    }

    /// Keeps the forms in step with the project, and gives back a form whose saving failed.
    fn follow(&mut self, scene: &mut Scene, selected: &mut Option<Id>) {
        for (ticket, id, form) in self.saving.extract_if(.., |(ticket, ..)| ticket.outcome().is_some()) {
            match (ticket.outcome(), self.drafts.get_mut(&id)) {
                (Some(Err(_)), Some(draft)) if id.is_none() => draft.form = form,
                (Some(Ok(_)), Some(draft)) if id.is_some() => draft.base = form,
                _ => {}
            }
        }
        if self.shown == Some((*selected, scene.revision)) {
            return;
        }
        self.faults.take_if(|_| self.shown.is_some_and(|(id, _)| id != *selected));
        self.drafts.retain(|id, draft| id.is_none_or(|id| draft.is_changed() && F::of(&scene.project, id).is_some()));
        match selected.and_then(|id| F::of(&scene.project, id)) {
            Some(form) => _ = self.drafts.entry(*selected).or_insert(Draft::of(form)),
            None => *selected = None,
        }
        if let Some(blank) = self.drafts.get_mut(&None).filter(|blank| !blank.is_changed() && self.saving.is_empty()) {
            *blank = Draft::of(blank.form.refreshed(&scene.project));
        }
        self.shown = Some((*selected, scene.revision));
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, selected: &mut Option<Id>, noun: &str) {
        self.follow(scene, selected);
        let id = *selected;
        let Some(draft) = self.drafts.get_mut(&id) else { return };
        let (before, mut must_save, mut copy) = (draft.form.clone(), false, None);
        widgets::footer(ui, |ui| {
            if let Some(faults) = self.faults.as_ref().filter(|faults| !faults.0.is_empty()) {
                widgets::note(
                    ui,
                    Tone::Bad,
                    format!("Not saved. See: {}.", crate::facade::some_of(faults.0.iter().map(|(field, _)| field))),
                );
            }
            ui.horizontal_wrapped(|ui| {
                must_save = widgets::primary(ui, if id.is_some() { "Save" } else { "Add" });
                if widgets::button_if(ui, draft.is_changed(), if id.is_some() { "Revert" } else { "Clear" }) {
                    (draft.form, self.faults) = (draft.base.clone(), None);
                }
                let Some(id) = id else { return };
                copy = ui.button("Duplicate").clicked().then(|| draft.form.duplicate(&scene.project));
                if ui.button("Remove").clicked() {
                    scene.ask(Edit::remove(vec![id]));
                }
            });
        });
        ui.label(widgets::strong(ui, format!("{} {noun}", if id.is_some() { "Edit" } else { "New" })));
        let takes_focus = std::mem::take(&mut self.takes_focus);
        ui.push_id(id.map(|id| id.0), |ui| {
            widgets::scroll(ui, |ui| {
                draft.form.show(ui, scene, self.faults.as_ref().unwrap_or(&FieldErrors::default()), takes_focus)
            })
        });
        if must_save || (self.faults.is_some() && draft.form != before) {
            match draft.form.edit(&scene.project, id) {
                Ok(edit) if must_save => {
                    self.saving.push((scene.edit(edit), id, draft.form.clone()));
                    self.faults = None;
                    // The next form is ready at once, so that no key is lost while this one is written.
                    if id.is_none() {
                        (*draft, self.takes_focus) = (Draft::of(draft.form.next(&scene.project)), true);
                    }
                }
                checked => self.faults = Some(checked.err().unwrap_or_default()),
            }
            ui.ctx().request_repaint();
        }
        match copy {
            Some(_) if self.drafts[&None].is_changed() => scene.ask(Action::Fail(crate::facade::Error::new(format!(
                "the form of a new {noun} is half filled: add it or clear it first"
            )))),
            Some(copy) => {
                *selected = None;
                self.begin_with(copy);
            }
            None => {}
        }
    }
}
