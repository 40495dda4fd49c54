//! Asks what a cycle is to test, in which environments and by whom.

use egui::{Context, Ui};

use crate::facade::cycle::{CycleForm, RuleForm};
use crate::facade::{Edit, counted};
use crate::ui::action::{Scene, View};
use crate::ui::names::Completion;
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Field};
use crate::ui::{dialogs, icons};

/// Of the dialog's title and buttons, and a margin.
const HEIGHT_AROUND_FIELDS: f32 = 170.0;

pub struct FormDialog {
    form: CycleForm,
    outlines: View<(), usize>,
    takes_focus: bool,
    saving: Option<Ticket>,
}

pub enum Closed {
    /// With the cycle's name.
    Saved(String),
    Cancelled,
}

impl FormDialog {
    pub fn new(form: CycleForm) -> Self {
        Self { takes_focus: form.is_new, form, outlines: View::default(), saving: None }
    }

    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> Option<Closed> {
        if let Some(ticket) = self.saving.take_if(|ticket| ticket.outcome().is_some())
            && ticket.outcome().is_some_and(Result::is_ok)
        {
            return Some(Closed::Saved(self.form.name.trim().to_owned()));
        }
        let title = if self.form.is_new { "New cycle" } else { "Edit the cycle" };
        let stays_open = dialogs::modal(ctx, title, 680.0, |ui| {
            egui::ScrollArea::vertical().max_height(ctx.content_rect().height() - HEIGHT_AROUND_FIELDS).show(
                ui,
                |ui| {
                    self.fields(ui, scene);
                    self.rules(ui, scene);
                },
            );
            if dialogs::buttons(ui, "Save", self.saving.is_none() && !self.form.name.trim().is_empty()) {
                self.saving = Some(scene.edit(Edit::save_cycle(self.form.clone())));
            }
        });
        if stays_open { None } else { Some(Closed::Cancelled) }
    }

    fn fields(&mut self, ui: &mut Ui, scene: &Scene) {
        let form = &mut self.form;
        ui.columns_const(|[name, build]| {
            name.add_enabled_ui(form.is_new, |ui| {
                // A dialog cannot keep the focus in its first frames, so it asks until it has it.
                self.takes_focus &= !ui.memory(|memory| memory.had_focus_last_frame(Field::id(ui, "Name")));
                Field::new("Name", &mut form.name)
                    .hint("Week 12")
                    .focus_if(self.takes_focus && !ui.is_sizing_pass())
                    .show(ui);
            });
            Field::new("Build", &mut form.build).hint("4.2.0-rc1").show(build);
        });
        Field::new("Testers", &mut form.testers)
            .hint("Names between semicolons")
            .completes(Completion::List(&scene.names.testers))
            .show(ui);
        ui.columns_const(|[environments, time]| {
            Field::new("Environments", &mut form.environments).hint("Firefox; Chrome").show(environments);
            Field::new("Time to change between them", &mut form.change_time).hint("1 min").show(time);
        });
        ui.checkbox(&mut form.change_wipes_bench, "Each environment starts from a fresh bench")
            .on_hover_text("As another phone does. Another browser on the same server does not.");
        let outlines = *scene.view(&mut self.outlines, (), |project| project.count_outlines()).unwrap_or_default();
        if outlines > 0 {
            let label = format!("Run each example of an outline by itself ({})", counted(outlines, "outline"));
            ui.checkbox(&mut form.runs_examples, label)
                .on_hover_text("Each gets its values in the steps, and a verdict of its own in every environment.");
        }
        Field::new("Address of a defect", &mut form.tracker).hint("https://tracker.example/browse/{}").show(ui);
    }

    fn rules(&mut self, ui: &mut Ui, scene: &Scene) {
        widgets::section(ui, "Tests");
        if self.form.rules.is_empty() {
            widgets::quiet(ui, "Every test, in every environment.");
        }
        let mut removed = None;
        for (index, rule) in self.form.rules.iter_mut().enumerate() {
            ui.push_id(index, |ui| {
                ui.columns_const(|[suites, tests, environments]| {
                    Field::new("These suites", &mut rule.suites)
                        .hint("All")
                        .completes(Completion::List(&scene.names.suites))
                        .show(suites);
                    Field::new("And these tests", &mut rule.tests)
                        .completes(Completion::List(&scene.names.tests))
                        .show(tests);
                    environments.horizontal_top(|ui| {
                        ui.scope(|ui| {
                            ui.set_width(ui.available_width() - 32.0);
                            Field::new("In these environments", &mut rule.environments).hint("All").show(ui);
                        });
                        if widgets::icon_button(ui, icons::REMOVE, &format!("Remove line {}", index + 1)) {
                            removed = Some(index);
                        }
                    });
                });
            });
        }
        if let Some(index) = removed {
            self.form.rules.remove(index);
        }
        if ui.button(if self.form.rules.is_empty() { "Choose tests" } else { "Add a line" }).clicked() {
            self.form.rules.push(RuleForm::default());
        }
    }
}
