//! The form beside a table. It keeps what was typed for each record until that is saved or reverted.

use std::collections::HashMap;
use std::sync::Arc;

use egui::Ui;

use crate::facade::register::{Names, OpenForm, RecordForm, Uses};
use crate::facade::{Edit, Error, FieldError, Id, ProjectView};
use crate::ui::action::{Action, Scene, View};
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Field, Tone};

pub trait ShownForm: RecordForm {
    fn show(&mut self, ui: &mut Ui, context: &mut FormContext);
}

/// What a form is drawn with.
pub struct FormContext<'a> {
    pub scene: &'a mut Scene,
    pub names: Arc<Names>,
    pub errors: &'a [FieldError],
    /// `None` in the form of a new record.
    pub record: Option<Id>,
    pub takes_focus: bool,
    /// Of the data item that is shown, with its id.
    pub uses: &'a mut View<Id, (Id, Uses)>,
}

impl FormContext<'_> {
    pub fn error(&self, column: &str) -> Option<&Error> {
        self.errors.iter().find(|error| error.column == column).map(|error| &error.error)
    }

    /// A field that shows the error of this column.
    pub fn field<'a>(&self, column: &str, label: &'a str, text: &'a mut String) -> Field<'a> {
        Field::new(label, text).fault(self.error(column))
    }

    /// For a column that has no single field.
    pub fn show_error(&self, ui: &mut Ui, column: &str) {
        if let Some(error) = self.error(column) {
            widgets::note(ui, Tone::Bad, widgets::sentence(error));
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Request {
    Save,
    Revert,
    Duplicate,
    Remove,
}

struct Saving<F> {
    ticket: Ticket,
    record: Option<Id>,
    form: F,
}

pub struct Editor<F> {
    /// The one with no id is of the record to be added. It is always there.
    forms: HashMap<Option<Id>, OpenForm<F>>,
    selected: Option<Id>,
    /// Of the project that the forms have followed.
    revision: Option<u64>,
    /// From the first try to save on, they are found again with each change.
    errors: Option<Vec<FieldError>>,
    saving: Vec<Saving<F>>,
    takes_focus: bool,
    uses: View<Id, (Id, Uses)>,
}

impl<F: ShownForm> Editor<F> {
    pub fn new(blank: F) -> Self {
        Self {
            forms: [(None, OpenForm::blank(&ProjectView::default(), blank))].into(),
            selected: None,
            revision: None,
            errors: None,
            saving: Vec::new(),
            takes_focus: false,
            uses: View::default(),
        }
    }

    pub fn take_focus(&mut self) {
        self.takes_focus = true;
    }

    /// Fills the form of a new record, unless something is typed in it.
    pub fn begin_with(&mut self, scene: &mut Scene, form: F) {
        let Some(new) = self.forms.get_mut(&None) else { return };
        if new.is_changed() && new.form != form {
            scene.ask(Action::Fail(Error::new("this form is half filled: add it or clear it first")));
        } else {
            new.follow(&scene.project);
            new.form = form;
            self.take_focus();
        }
    }

    /// `None` stands for the record to be added.
    pub fn unsaved_records(&self) -> impl Iterator<Item = Option<Id>> {
        self.forms.iter().filter(|(_, open)| open.is_changed()).map(|(record, _)| *record)
    }

    pub fn is_changed(&self, record: Id) -> bool {
        self.forms.get(&Some(record)).is_some_and(OpenForm::is_changed)
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, selected: &mut Option<Id>, noun: &str) {
        self.take_outcomes();
        self.follow(scene, selected);
        let record = *selected;
        let Some(open) = self.forms.get_mut(&record) else { return };
        let errors = self.errors.as_deref().unwrap_or_default();
        let mut request = None;
        widgets::footer(ui, |ui| request = buttons(ui, errors, record.is_some(), open.is_changed()));
        ui.label(widgets::strong(ui, format!("{} {noun}", if record.is_some() { "Edit" } else { "New" })));
        let before = open.form.clone();
        let mut context = FormContext {
            names: scene.names.clone(),
            scene,
            errors,
            record,
            takes_focus: std::mem::take(&mut self.takes_focus),
            uses: &mut self.uses,
        };
        ui.push_id(record.map(|id| id.0), |ui| widgets::scroll(ui, |ui| open.form.show(ui, &mut context)));
        if open.form != before {
            if self.errors.is_some() {
                self.errors = Some(open.edit().err().unwrap_or_default());
            }
            ui.ctx().request_repaint();
        }
        let Some(request) = request else { return };
        match request {
            Request::Save => self.save(scene, record),
            Request::Revert => {
                open.revert();
                self.takes_focus = record.is_none();
                self.errors = None;
            }
            Request::Duplicate => {
                let copy = open.form.duplicate(&scene.project);
                *selected = None;
                self.begin_with(scene, copy);
            }
            Request::Remove => scene.ask(Edit::remove(record.into_iter().collect())),
        }
        ui.ctx().request_repaint();
    }

    fn save(&mut self, scene: &mut Scene, record: Option<Id>) {
        let Some(open) = self.forms.get_mut(&record) else { return };
        if self.saving.iter().any(|saving| saving.record == record && saving.form == open.form) {
            return;
        }
        match open.edit() {
            Ok(edit) => self.saving.push(Saving { ticket: scene.edit(edit), record, form: open.form.clone() }),
            Err(errors) => return self.errors = Some(errors),
        }
        self.errors = None;
        // The next form is ready at once, so that no key is lost while this one is written.
        if record.is_none() {
            *open = OpenForm::blank(&scene.project, open.form.next(&scene.project));
            self.takes_focus = true;
        }
    }

    /// A new record whose saving failed comes back into its form.
    fn take_outcomes(&mut self) {
        for saving in self.saving.extract_if(.., |saving| saving.ticket.outcome().is_some()) {
            let Some(open) = self.forms.get_mut(&saving.record) else { continue };
            match (saving.ticket.outcome(), saving.record) {
                (Some(Err(_)), None) => open.form = saving.form,
                (Some(Ok(_)), Some(_)) => open.mark_saved(saving.form),
                _ => {}
            }
            self.revision = None;
        }
    }

    /// Keeps the forms in step with the project and the selection.
    fn follow(&mut self, scene: &Scene, selected: &mut Option<Id>) {
        let project = &scene.project;
        if self.selected != *selected {
            self.errors = None;
            self.forms.retain(|record, open| record.is_none() || open.is_changed());
        }
        if self.revision != Some(scene.revision) {
            self.revision = Some(scene.revision);
            self.forms.retain(|_, open| open.follow(project));
            if let Some(new) = self.forms.get_mut(&None)
                && !new.is_changed()
                && self.saving.is_empty()
            {
                *new = OpenForm::blank(project, new.form.refreshed(project));
            }
        }
        if let Some(record) = *selected
            && !self.forms.contains_key(selected)
        {
            match OpenForm::of(project, record) {
                Some(open) => self.forms.extend([(Some(record), open)]),
                None => *selected = None,
            }
        }
        self.selected = *selected;
    }
}

/// The field may be scrolled out of sight, so the reason stands beside the button too.
pub fn show_first_error(ui: &mut Ui, errors: &[FieldError]) {
    if let Some(first) = errors.first() {
        widgets::note(ui, Tone::Bad, format!("Not saved: {}", first.error));
    }
}

fn buttons(ui: &mut Ui, errors: &[FieldError], is_listed: bool, is_changed: bool) -> Option<Request> {
    show_first_error(ui, errors);
    let mut request = None;
    ui.horizontal_wrapped(|ui| {
        // An untouched form would add a blank record.
        if widgets::primary(ui, if is_listed { "Save" } else { "Add" }) && (is_listed || is_changed) {
            request = Some(Request::Save);
        }
        if widgets::button_if(ui, is_changed, if is_listed { "Revert" } else { "Clear" }) {
            request = Some(Request::Revert);
        }
        if is_listed && ui.button("Duplicate").clicked() {
            request = Some(Request::Duplicate);
        }
        if is_listed && ui.button("Remove").clicked() {
            request = Some(Request::Remove);
        }
        if is_listed && is_changed {
            ui.colored_label(Tone::Warning.colour(ui), "Not saved yet");
        }
    });
    request
}
