//! One plan: its totals, its groups, and the chosen group's sequences.

use std::sync::Arc;
use std::time::Duration;

use egui::Ui;
use egui_plot::Corner;

use super::builder::{Builder, Wish};
use super::exports::Exports;
use super::searching::{Searching, Shown, Sighting};
use super::ties::TieList;
use super::timeline::Timeline;
use crate::facade::{ClosureGroup, Millis, Planning, Request, Result, counted, ties_in_words};
use crate::ui::action::{Action, Scene};
use crate::ui::icons;
use crate::ui::widgets::plot::{self, Pen};
use crate::ui::widgets::{self, Table, Tone};

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Tab {
    #[default]
    Builder,
    Ties,
    Timeline,
    Search,
}

#[derive(Default)]
pub struct PlanView {
    limit: Duration,
    searching: Option<Searching>,
    planning: Option<Arc<Planning>>,
    shown: Option<Shown>,
    /// Grows whenever `shown` changes.
    version: usize,
    /// What the plan cost before any pin.
    unpinned_cost: i64,
    figures: Vec<[f64; 3]>,
    searched_before: f64,
    /// The setup group, and the closure group in it.
    chosen: (usize, usize),
    tab: Tab,
    builder: Builder,
    ties: TieList,
    timeline: Timeline,
    exports: Exports,
}

impl PlanView {
    pub fn start(scene: &Scene, request: Request) -> Self {
        let (project, limit) = (scene.project.clone(), request.time_limit);
        let searching =
            Searching::start(&scene.workers, limit, move || Planning::new(&project, &request).map(Arc::new));
        Self { limit, searching: Some(searching), ..Self::default() }
    }

    fn replace(&mut self, scene: &Scene, shown: Shown) {
        let groups = shown.plan.solution.setup_groups.get(self.chosen.0);
        self.chosen =
            Some(self.chosen).filter(|chosen| groups.is_some_and(|it| chosen.1 < it.groups.len())).unwrap_or_default();
        (self.version, self.builder) = (self.version + 1, Builder::default());
        // Freeing a plan of thousands of tests takes longer than a frame.
        let old = self.shown.replace(shown);
        scene.workers.start(move |_| Ok(old.map(drop)));
    }

    /// Fails if there is no plan at all.
    fn follow_search(&mut self, scene: &mut Scene) -> Result<()> {
        let Some(searching) = &mut self.searching else { return Ok(()) };
        let (ended, sightings) = (searching.job.take(), searching.sightings.try_iter().collect::<Vec<_>>());
        for sighting in sightings {
            match sighting {
                Sighting::Plan(shown) => self.replace(scene, *shown),
                Sighting::Figures([time, cost, bound]) => self.figures.push([self.searched_before + time, cost, bound]),
            }
        }
        self.searching.take_if(|_| ended.is_some());
        match ended {
            Some(Ok((planning, shown))) => {
                self.unpinned_cost =
                    if planning.pins().is_empty() { shown.plan.solution.cost() } else { self.unpinned_cost };
                self.planning = Some(planning);
                self.replace(scene, shown);
            }
            Some(Err(why)) if self.planning.is_some() => scene.ask(Action::Fail(why)),
            Some(Err(why)) => return Err(why),
            None => {}
        }
        Ok(())
    }

    /// Searches on, under other pins if they are given.
    fn search_again(&mut self, scene: &Scene, pins: Option<Vec<(usize, usize)>>) {
        let Some(planning) = self.planning.clone() else { return };
        self.figures.retain(|_| pins.is_none());
        self.searched_before = self.figures.last().map_or(0.0, |last| last[0]);
        let again = move || pins.map_or(Ok(planning.clone()), |pins| planning.with_pins(pins).map(Arc::new));
        self.searching = Some(Searching::start(&scene.workers, self.limit, again));
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) -> Result<()> {
        self.follow_search(scene)?;
        let Some(mut shown) = self.shown.take() else {
            ui.spinner();
            return Ok(());
        };
        self.totals(ui, scene, &shown);
        ui.add_enabled_ui(self.searching.is_none() || self.tab == Tab::Search, |ui| self.groups(ui, &mut shown));
        let tabs = [
            (Tab::Builder, "Sequence"),
            (Tab::Ties, "Tied sequences"),
            (Tab::Timeline, "Timeline"),
            (Tab::Search, "Search"),
        ];
        ui.horizontal(|ui| widgets::tabs(ui, &mut self.tab, &tabs));
        if let Some(changed) = self.chosen_group(ui, scene, &shown) {
            shown.plan.solution.setup_groups[self.chosen.0].groups[self.chosen.1] = changed;
            self.version += 1;
            ui.ctx().request_repaint();
        }
        self.shown = Some(shown);
        Ok(())
    }

    fn totals(&mut self, ui: &mut Ui, scene: &mut Scene, shown: &Shown) {
        let (plan, outcome) = (&shown.plan, &shown.plan.solution);
        ui.horizontal_wrapped(|ui| {
            widgets::title(ui, format!("{} of preparation", Millis(outcome.cost())));
            plan.saving().into_iter().for_each(|saving| {
                _ = widgets::chip(ui, Tone::Accent, saving)
                    .on_hover_text(format!("As listed: {}", Millis(outcome.listed)))
            });
            widgets::chip(ui, if plan.is_proved() { Tone::Good } else { Tone::Warning }, plan.standing());
            let searched = if self.searching.is_some() {
                "Best so far".into()
            } else {
                format!("Searched for {:.2} s", outcome.search_time.as_secs_f64())
            };
            widgets::quiet(ui, format!("{} of setup. {searched}.", Millis(shown.setup_cost)));
        });
        if !self.searching.as_ref().is_some_and(|it| widgets::progress(ui, &it.job, it.deadline.share())) {
            ui.horizontal_wrapped(|ui| {
                self.exports.show(ui, scene, std::slice::from_ref(plan));
                if outcome.groups().any(|group| !group.ties.is_exact()) && ui.button("Search longer").clicked() {
                    self.search_again(scene, None);
                }
            });
        }
        if plan.is_outdated_by(&scene.project) {
            widgets::note(ui, Tone::Warning, "The tests or their data have changed since. Prioritize again.");
        }
        widgets::notices(ui, plan.notices());
        let pins = self.planning.as_ref().map(|planning| planning.pins().to_vec()).unwrap_or_default();
        if !pins.is_empty() && self.searching.is_none() {
            ui.horizontal_wrapped(|ui| {
                ui.label(format!("{} Pins add {}:", icons::PIN, Millis((outcome.cost() - self.unpinned_cost).max(0))));
                for &(test, at) in &pins {
                    if ui.button(format!("Unpin {} from {}", outcome.suite.id(test), at + 1)).clicked() {
                        self.search_again(scene, Some(pins.iter().copied().filter(|pin| pin.0 != test).collect()));
                    }
                }
            });
        }
    }

    fn groups(&mut self, ui: &mut Ui, shown: &mut Shown) {
        let setup_groups = &mut shown.plan.solution.setup_groups;
        let rows: Vec<(usize, usize)> = setup_groups
            .iter()
            .enumerate()
            .flat_map(|(index, it)| (0..it.groups.len()).map(move |group| (index, group)))
            .collect();
        let (before, mut swap) = (self.chosen, None);
        let is_selected = |row: usize| rows[row] == before;
        let columns = [
            ("Setup group", -1.3),
            ("Closure group", 96.0),
            ("Tests", 44.0),
            ("Preparation", 90.0),
            ("Ties", -1.5),
            ("", 56.0),
        ];
        let clicked = Table::new("groups", &columns).at_most(4.4).selected(&is_selected).show(
            ui,
            rows.len(),
            |ui, row, column| {
                let (setup, index) = rows[row];
                let (groups, group) = (&setup_groups[setup].groups, &setup_groups[setup].groups[index]);
                match column {
                    0 if index == 0 => widgets::cell(
                        ui,
                        format!("{}  {}", setup + 1, shown.setups[setup].as_deref().unwrap_or("No setups")),
                    ),
                    1 if ui.add(egui::Button::new(format!("Group {}", row + 1)).frame(false)).clicked() => {
                        self.chosen = rows[row]
                    }
                    2 => widgets::cell(ui, group.problem.len().to_string()),
                    3 => widgets::cell(ui, Millis(group.cost).to_string()),
                    4 => widgets::cell(ui, ties_in_words(group)),
                    5 => {
                        for (icon, name, other) in
                            [(icons::UP, "earlier", index.wrapping_sub(1)), (icons::DOWN, "later", index + 1)]
                        {
                            let name = format!("Run group {} {name}", row + 1);
                            swap = swap.or(ui
                                .add_enabled_ui(other < groups.len(), |ui| widgets::icon_button(ui, icon, &name))
                                .inner
                                .then_some((setup, index, other)));
                        }
                    }
                    _ => {}
                }
            },
        );
        self.chosen = clicked.map_or(self.chosen, |row| rows[row]);
        if let Some((setup, index, other)) = swap {
            setup_groups[setup].groups.swap(index, other);
            self.chosen = (setup, other);
        }
        if self.chosen != before || swap.is_some() {
            (self.builder, self.ties, self.version) = (Builder::default(), TieList::default(), self.version + 1);
        }
    }

    /// Gives the group as the tester has changed it.
    fn chosen_group(&mut self, ui: &mut Ui, scene: &mut Scene, shown: &Shown) -> Option<ClosureGroup> {
        let outcome = &shown.plan.solution;
        let group = outcome.setup_groups.get(self.chosen.0)?.groups.get(self.chosen.1)?;
        let (changed, is_settled) = (self.builder.collect(scene), self.searching.is_none());
        let wish = match self.tab {
            Tab::Builder => {
                ui.add_enabled_ui(is_settled, |ui| self.builder.show(ui, scene, shown, group, self.version)).inner
            }
            Tab::Ties => {
                ui.add_enabled_ui(is_settled, |ui| self.ties.show(ui, scene, &outcome.suite, group, self.version)).inner
            }
            Tab::Timeline => {
                let before: usize = outcome.setup_groups[..self.chosen.0].iter().map(|it| it.groups.len()).sum();
                self.timeline.show(ui, scene, &shown.plan, before + self.chosen.1, self.version);
                None
            }
            Tab::Search => {
                self.plot(ui, outcome.tests().count());
                None
            }
        };
        match wish {
            Some(Wish::Pin(test, at)) => {
                let (test, pins) = (group.problem.members[test], self.planning.as_ref()?.pins());
                let stays = |&(other, place): &(usize, usize)| {
                    other != test && !(place == at && group.problem.members.contains(&other))
                };
                self.search_again(scene, Some(pins.iter().copied().filter(stays).chain([(test, at)]).collect()));
            }
            Some(wish) => self.builder.grant(scene, group, wish),
            None => {}
        }
        changed
    }

    fn plot(&self, ui: &mut Ui, tests: usize) {
        widgets::quiet(ui, format!("No order of these {} can cost less than the bound.", counted(tests, "test")));
        let ([best, bound, ..], line) =
            (Pen::all(ui), |which: usize| self.figures.iter().map(|point| [point[0], point[which]]).collect());
        plot::show(
            ui,
            ["Seconds searched", "Minutes of preparation"],
            ui.available_height(),
            Corner::RightTop,
            |plot| {
                plot.line(best.line("Best so far", line(1)));
                plot.line(bound.line("Bound", line(2)));
            },
        );
    }
}
