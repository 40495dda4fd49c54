//! The one dialog for a build: what to test, in what time and by whom. It also edits a cycle that is there.

use egui::{Context, ScrollArea, Ui};
use egui_plot::{Corner, Points};

use super::release::listing_table;
use crate::facade::cycle::{Additions, BuildChoice, CycleForm, Forecast, Proposal, RuleForm};
use crate::facade::{Edit, Result, counted};
use crate::ui::action::{Scene, View};
use crate::ui::names::Completion;
use crate::ui::session::Ticket;
use crate::ui::widgets::plot::{self, Pen};
use crate::ui::widgets::{self, Field, Tone};
use crate::ui::{dialogs, icons};

/// Of the dialog's title and buttons, and a margin.
const HEIGHT_AROUND_FIELDS: f32 = 150.0;
const TALLEST: f32 = 640.0;

pub struct FormDialog {
    form: CycleForm,
    choice: BuildChoice,
    outlines: View<(), usize>,
    additions: View<(), Additions>,
    proposal: View<(CycleForm, BuildChoice), Result<Proposal>>,
    shows_left_out: bool,
    takes_focus: bool,
    /// The button was pressed, and the plan for what is typed may still be on its way.
    is_confirmed: bool,
    saving: Option<Ticket>,
}

pub enum Closed {
    /// With the cycle's name.
    Saved(String),
    Cancelled,
}

impl FormDialog {
    pub fn new(mut form: CycleForm) -> Self {
        let choice = BuildChoice { is_for_all: form.rules.is_empty(), retests: true, ..BuildChoice::default() };
        if form.rules.is_empty() {
            form.rules.push(RuleForm::default());
        }
        Self {
            takes_focus: form.is_new,
            form,
            choice,
            outlines: View::default(),
            additions: View::default(),
            proposal: View::default(),
            shows_left_out: false,
            is_confirmed: false,
            saving: None,
        }
    }

    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> Option<Closed> {
        if let Some(ticket) = self.saving.take_if(|ticket| ticket.outcome().is_some())
            && ticket.outcome().is_some_and(Result::is_ok)
        {
            return Some(Closed::Saved(self.form.name.trim().to_owned()));
        }
        let height = (ctx.content_rect().height() - HEIGHT_AROUND_FIELDS).min(TALLEST);
        let stays_open = if self.form.is_new {
            dialogs::modal(ctx, "New cycle", 1120.0, |ui| self.new_cycle(ui, scene, height))
        } else {
            dialogs::modal(ctx, "Edit the cycle", 680.0, |ui| self.edit_cycle(ui, scene, height))
        };
        if stays_open { None } else { Some(Closed::Cancelled) }
    }

    fn edit_cycle(&mut self, ui: &mut Ui, scene: &mut Scene, height: f32) {
        ScrollArea::vertical().max_height(height).show(ui, |ui| {
            self.name_and_build(ui);
            self.testers(ui, scene);
            widgets::section(ui, "Tests");
            self.rules(ui, scene);
            self.environments(ui, scene);
        });
        if dialogs::buttons(ui, "Save", self.saving.is_none()) {
            self.saving = Some(scene.edit(Edit::save_cycle(self.form.clone())));
        }
    }

    fn new_cycle(&mut self, ui: &mut Ui, scene: &mut Scene, height: f32) {
        let mut proposal = None;
        ui.columns_const(|[left, right]| {
            left.set_height(height);
            right.set_height(height);
            widgets::scroll(left, |ui| self.choices(ui, scene));
            // No plan depends on these two, so typing them starts no search.
            let form = CycleForm { name: String::new(), build: String::new(), ..self.form.clone() };
            let choice = self.choice.clone();
            let key = (form.clone(), choice.clone());
            proposal = scene.view(&mut self.proposal, key, move |project| project.propose_cycle(&form, &choice));
            self.outcome(right, proposal.as_deref());
        });
        let is_current = self.proposal.is_current();
        let is_refused = is_current && proposal.as_deref().is_some_and(Result::is_err);
        let has_name = !self.form.name.trim().is_empty();
        self.is_confirmed |= dialogs::buttons(ui, "Make the cycle", has_name && !is_refused && self.saving.is_none());
        if is_current
            && std::mem::take(&mut self.is_confirmed)
            && let Some(Ok(proposal)) = proposal.as_deref()
        {
            self.saving = Some(scene.edit(proposal.make(&self.form, &self.choice)));
        }
    }

    fn name_and_build(&mut self, ui: &mut Ui) {
        let form = &mut self.form;
        ui.columns_const(|[name, build]| {
            name.add_enabled_ui(form.is_new, |ui| {
                // A dialog cannot keep the focus in its first frames, so it asks until it has it.
                self.takes_focus &= !ui.memory(|memory| memory.had_focus_last_frame(Field::id(ui, "Name")));
                Field::new("Name", &mut form.name)
                    .hint("It needs one: Week 12")
                    .focus_if(self.takes_focus && !ui.is_sizing_pass())
                    .show(ui);
            });
            Field::new("Build", &mut form.build).hint("4.2.0-rc1").show(build);
        });
    }

    fn testers(&mut self, ui: &mut Ui, scene: &Scene) {
        let hint = if self.form.is_new { "A number, or names between semicolons" } else { "Names between semicolons" };
        Field::new("Testers", &mut self.form.testers)
            .hint(hint)
            .completes(Completion::List(&scene.names.testers))
            .show(ui);
    }

    fn choices(&mut self, ui: &mut Ui, scene: &Scene) {
        self.name_and_build(ui);
        ui.columns_const(|[testers, time_box]| {
            self.testers(testers, scene);
            Field::new("Time box for each", &mut self.choice.time_box).hint("None; or 2h").show(time_box);
        });

        widgets::section(ui, "Tests");
        if ui.checkbox(&mut self.choice.is_for_all, "All tests").changed() && self.choice.is_for_all {
            self.form.rules = vec![RuleForm::default()];
            self.choice.requirements.clear();
        }
        let typed_before = (self.form.rules.clone(), self.choice.requirements.clone());
        self.rules(ui, scene);
        let choice = &mut self.choice;
        ui.columns_const(|[requirements, field]| {
            Field::new("And those that cover", &mut choice.requirements)
                .hint("Requirements")
                .completes(Completion::List(&scene.names.covers))
                .show(requirements);
            Field::new("But only with this field", &mut choice.field).hint("Type = Smoke").show(field);
        });
        choice.is_for_all &= typed_before == (self.form.rules.clone(), choice.requirements.clone());
        let additions = scene.view(&mut self.additions, (), |project| project.additions()).unwrap_or_default();
        let label = format!("Add the open failures and blocked tests, as musts ({})", additions.to_retest);
        ui.checkbox(&mut choice.retests, label);
        let label = format!("Add the tests that are new or changed since they last ran ({})", additions.new_or_changed);
        ui.checkbox(&mut choice.adds_new_and_changed, label);
        Field::new("What has changed in the build", &mut choice.change)
            .hint("Release notes or a list of commits. A time box prefers the tests that they concern.")
            .rows(2)
            .show(ui);
        ui.checkbox(&mut choice.puts_riskiest_first, "Run the riskiest first, and not as listed");

        let has_environments = !self.form.environments.is_empty();
        let header = egui::CollapsingHeader::new("Environments and defects").default_open(has_environments);
        header.show_unindented(ui, |ui| self.environments(ui, scene));
    }

    fn environments(&mut self, ui: &mut Ui, scene: &Scene) {
        let form = &mut self.form;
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

    /// One line is enough, until there are environments that different tests are wanted in.
    fn rules(&mut self, ui: &mut Ui, scene: &Scene) {
        let rules = &mut self.form.rules;
        let has_lines =
            !self.form.environments.trim().is_empty() || rules.len() > 1 || !rules[0].environments.is_empty();
        let may_remove = rules.len() > 1;
        let mut removed = None;
        for (index, rule) in rules.iter_mut().enumerate() {
            ui.push_id(index, |ui| {
                ui.columns(if has_lines { 3 } else { 2 }, |columns| {
                    Field::new("These areas", &mut rule.suites)
                        .hint("Suites or sections")
                        .completes(Completion::List(&scene.names.suites))
                        .show(&mut columns[0]);
                    Field::new("And these tests", &mut rule.tests)
                        .hint("Ids")
                        .completes(Completion::List(&scene.names.tests))
                        .show(&mut columns[1]);
                    let Some(last_column) = columns.get_mut(2) else { return };
                    last_column.horizontal_top(|ui| {
                        ui.scope(|ui| {
                            ui.set_width(ui.available_width() - 32.0);
                            Field::new("In these environments", &mut rule.environments).hint("All").show(ui);
                        });
                        if may_remove && widgets::icon_button(ui, icons::REMOVE, &format!("Remove line {}", index + 1))
                        {
                            removed = Some(index);
                        }
                    });
                });
            });
        }
        if let Some(index) = removed {
            rules.remove(index);
        }
        if has_lines && ui.button("Add a line").clicked() {
            rules.push(RuleForm::default());
        }
    }

    fn outcome(&mut self, ui: &mut Ui, proposal: Option<&Result<Proposal>>) {
        ui.horizontal(|ui| {
            if let Some(Ok(proposal)) = proposal {
                widgets::answer(ui, &proposal.answer);
            }
            if !self.proposal.is_current() {
                ui.spinner();
            }
        });
        let proposal = match proposal {
            Some(Ok(proposal)) => proposal,
            Some(Err(error)) => {
                widgets::note(ui, Tone::Warning, widgets::sentence(error));
                return;
            }
            None => return,
        };
        widgets::quiet(ui, proposal.remarks.join("\n"));
        match &proposal.forecast {
            Some(forecast) => plot_forecast(ui, forecast),
            None => _ = widgets::quiet(ui, "Once the project has verdicts, the failures to expect are plotted here."),
        }
        let kept = format!("In the cycle ({})", proposal.kept.rows.len());
        let left_out = format!("No time for ({})", proposal.left_out.rows.len());
        ui.horizontal(|ui| widgets::tabs(ui, &mut self.shows_left_out, &[(false, &kept), (true, &left_out)]));
        listing_table(ui, if self.shows_left_out { &proposal.left_out } else { &proposal.kept }, None);
    }
}

fn plot_forecast(ui: &mut Ui, forecast: &Forecast) {
    let [by_risk, as_listed, this_cycle, _] = Pen::all(ui);
    let axes = ["Hours in the chosen tests' own steps", "Failures expected"];
    plot::show(ui, axes, ui.available_height() * 0.45, Corner::RightBottom, |plot| {
        plot.line(by_risk.line("Likeliest first", forecast.by_risk.clone()));
        plot.line(as_listed.line("As listed", forecast.as_listed.clone()));
        plot.points(Points::new("This cycle", vec![forecast.this_cycle]).color(this_cycle.0).radius(5.0));
    });
}
