//! Asks what the bench really holds, and which tests are still to come, before the rest is ordered again.

use egui::{Context, Ui};

use crate::facade::{Edit, Entry, Error, Replan, Result, RunView, Side, cell};
use crate::ui::action::{Action, Scene};
use crate::ui::dialogs;
use crate::ui::job::Job;
use crate::ui::names::Completion;
use crate::ui::widgets::{self, Field, Table};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Run,
    Block,
    Drop,
}

pub struct ReplanDialog {
    bench: String,
    /// The indices of the steps with no verdict.
    open: Vec<(usize, Fate)>,
    add: String,
    fault: Option<Error>,
    replanning: Job<Edit>,
}

impl ReplanDialog {
    pub fn new(run: &RunView) -> Self {
        let blocked = run.likely_blocked();
        let fate = |index| if blocked.contains(&index) { Fate::Block } else { Fate::Run };
        let mut open: Vec<_> = run
            .steps()
            .enumerate()
            .filter(|(_, step)| step.outcome.verdict.is_none())
            .map(|(index, _)| (index, fate(index)))
            .collect();
        open.sort_by_key(|&(_, fate)| fate != Fate::Block);
        let bench = run.believed_bench().iter().map(Entry::to_string).collect::<Vec<_>>().join("\n");
        Self { bench, open, add: String::new(), fault: None, replanning: Job::default() }
    }

    fn bench(&self) -> Result<Vec<Entry>> {
        cell::entries(&self.bench)?.into_iter().map(|entry| Entry::parse(entry, Side::Leaves)).collect()
    }

    fn replan(&self, run: &RunView) -> Result<Replan> {
        let with = |wanted| {
            self.open
                .iter()
                .filter(|(_, fate)| *fate == wanted)
                .filter_map(|(index, _)| Some(run.rows.get(*index)?.1.test.id.clone()))
                .collect()
        };
        Ok(Replan {
            bench: self.bench()?,
            block: with(Fate::Block),
            drop: with(Fate::Drop),
            add: cell::read_names(&self.add)?,
        })
    }

    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &mut Scene, run: &RunView) -> bool {
        match self.replanning.take() {
            Some(Ok(edit)) => {
                scene.ask(Action::from(edit));
                return false;
            }
            Some(Err(why)) => self.fault = Some(why),
            None => {}
        }
        dialogs::modal(ctx, "Replan from here", 600.0, |ui| {
            egui::ScrollArea::vertical()
                .max_height(ctx.content_rect().height() - 190.0)
                .show(ui, |ui| self.fields(ui, scene, run));
            self.fault.iter().for_each(|why| _ = widgets::note(ui, widgets::Tone::Bad, widgets::sentence(why)));
            if dialogs::buttons(ui, "Replan", !self.replanning.is_running()) {
                let (replan, project, run) = (self.replan(run), scene.project.clone(), run.clone());
                self.replanning =
                    scene.workers.start(move |cancel| Ok(Edit::replan(Box::new(replan?.of(&project, &run, cancel)?))));
            }
        })
    }

    fn fields(&mut self, ui: &mut Ui, scene: &Scene, run: &RunView) {
        let bench = Field::new("What the bench holds", &mut self.bench).hint("Nothing but what it holds at first");
        bench.rows(3).completes(Completion::Entries(&scene.names)).show(ui);
        widgets::quiet(
            ui,
            "This is what it is believed to hold. Correct what is wrong; what is not listed is as at first.",
        );
        let entries = self.bench().unwrap_or_default();
        let mut devices: Vec<_> = entries.iter().map(|entry| &entry.device).collect();
        devices.sort();
        devices.dedup();
        ui.horizontal_wrapped(|ui| {
            for device in devices.into_iter().filter(|device| ui.button(format!("I reset {device}")).clicked()) {
                let is_resource = |entry: &Entry| {
                    scene.names.kinds.get(&crate::facade::Key::of(&entry.name)) == Some(&crate::facade::Kind::Resource)
                };
                self.bench = entries
                    .iter()
                    .filter(|entry| !entry.device.is(device) || is_resource(entry))
                    .map(|entry| format!("{entry}\n"))
                    .collect();
            }
        });
        if self.open.iter().any(|(_, fate)| *fate == Fate::Block) {
            widgets::quiet(ui, "Tests that must run after one that did not pass are proposed as blocked.");
        }
        Table::new("open", &[("Still to come", -1.0), ("", 110.0)]).at_most(6.5).show(
            ui,
            self.open.len(),
            |ui, row, column| {
                let (index, fate) = &mut self.open[row];
                let Some(test) = run.rows.get(*index).map(|(_, step)| &step.test) else { return };
                match column {
                    0 => widgets::cell(ui, format!("{}  {}", test.id, test.description)),
                    _ => {
                        _ = widgets::combo(
                            ui,
                            &format!("What becomes of {}", test.id),
                            90.0,
                            fate,
                            [(Fate::Run, "Run"), (Fate::Block, "Blocked"), (Fate::Drop, "Drop")],
                        )
                    }
                }
            },
        );
        Field::new("Add tests", &mut self.add).hint("T7; T9").completes(Completion::List(&scene.names.tests)).show(ui);
    }
}
