//! Rounds on the project's own tests.

use egui::Ui;

use crate::facade::feedback::{FeedbackRound, Live, Opening, Strategy, best_of, next_round};
use crate::facade::{Edit, TestCase, cell, counted};
use crate::ui::action::{Action, Scene, View};
use crate::ui::job::Job;
use crate::ui::widgets::{self, Deadline, Field, Tone};

pub struct LiveRounds {
    live: View<(), Live>,
    /// Empty for all tests.
    suite: String,
    groups: usize,
    strategy: Strategy,
    proposing: Job<Edit>,
    deadline: Deadline,
    /// The round that shows, if it is not the last.
    round: Option<usize>,
    /// The group whose defects are being typed.
    typing: Option<(usize, String)>,
    name: String,
}

impl Default for LiveRounds {
    fn default() -> Self {
        let (live, suite, strategy, proposing, deadline, name) = Default::default();
        Self { live, suite, groups: 4, strategy, proposing, deadline, round: None, typing: None, name }
    }
}

impl LiveRounds {
    pub fn inputs(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let rounds = scene.project.rounds.len();
        ui.add_enabled_ui(rounds == 0, |ui| {
            let suites = scene.names.suites.iter().map(|name| (name.clone(), name.as_str()));
            widgets::choice(
                ui,
                "Tests in play",
                &mut self.suite,
                [(String::new(), "All tests")].into_iter().chain(suites),
            );
            widgets::number(ui, "Groups", &mut self.groups, 2..=100);
            widgets::choice(ui, "Strategy", &mut self.strategy, super::strategies());
        });
        if !widgets::progress(ui, &self.proposing, self.deadline.share())
            && widgets::primary(ui, &format!("Propose round {}", rounds + 1))
        {
            let is_in_play = |test: &&std::sync::Arc<TestCase>| self.suite.is_empty() || test.is_in_suite(&self.suite);
            let tests = scene.project.tests.values().filter(is_in_play).map(|test| test.id.clone()).collect();
            let (project, first) = (
                scene.project.clone(),
                Opening { tests, groups: self.groups, strategy: self.strategy, seed: rand::random::<u32>().into() },
            );
            (self.deadline, self.round) = (Deadline::from_now(std::time::Duration::from_secs(4)), None);
            self.proposing = scene.workers.start(move |cancel| next_round(&project, first, cancel));
        }
        scene.collect(&mut self.proposing).into_iter().for_each(|edit| scene.ask(edit));
        if widgets::button_if(ui, rounds > 0, "Start over") {
            scene.ask(Edit::remove(scene.project.rounds.iter().map(|(id, _)| id).collect()));
        }
        if let Some(first) = scene.project.rounds.values().next() {
            self.groups = first.groups.len();
            self.strategy = Strategy::named(&first.strategy);
        }
    }

    pub fn results(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let live = scene.view(&mut self.live, (), |project| Live::of(project)).unwrap_or_default();
        let Some((best_round, best_group)) = best_of(&live.rounds) else {
            let advice = "Runorder splits the tests into groups, and plans each. Run them and record the defects; the next round learns from which groups found most.";
            return widgets::empty(ui, "Find a small group that finds nearly all", advice);
        };
        let mut round = self.round.unwrap_or(usize::MAX).min(live.rounds.len() - 1);
        ui.horizontal_wrapped(|ui| {
            if widgets::combo(
                ui,
                "Round",
                110.0,
                &mut round,
                (0..live.rounds.len()).map(|round| (round, format!("Round {}", round + 1))),
            ) {
                self.round = Some(round);
            }
            widgets::quiet(
                ui,
                format!(
                    "Rates are over the {} known so far, not over all that there may be.",
                    counted(live.known_defects, "defect")
                ),
            );
        });
        if live.known_defects > 0 {
            widgets::footer(ui, |ui| {
                let (tests, rate) =
                    (&live.records[best_round].1.groups[best_group].tests, live.rounds[best_round].rates[best_group]);
                let place = format!("group {} of round {}", best_group + 1, best_round + 1);
                ui.label(widgets::strong(
                    ui,
                    format!("Selected: {place}, {} at {:.0}%", counted(tests.len(), "test"), 100.0 * rate),
                ));
                super::selected_group(
                    ui,
                    scene,
                    &mut self.name,
                    &tests.iter().map(ToString::to_string).collect::<Vec<_>>(),
                );
            });
        }
        widgets::scroll(ui, |ui| {
            for group in 0..live.rounds[round].groups.len() {
                ui.push_id((round, group), |ui| widgets::card(ui, |ui| self.group(ui, scene, &live, round, group)));
            }
        });
    }

    fn group(&mut self, ui: &mut Ui, scene: &mut Scene, live: &Live, round: usize, index: usize) {
        let (id, record) = &live.records[round];
        let (group, found) = (&record.groups[index], &live.defects[round][index]);
        ui.horizontal_wrapped(|ui| {
            ui.label(widgets::strong(ui, format!("Group {}", index + 1)));
            widgets::chip(ui, Tone::Accent, format!("{:.0}%", 100.0 * live.rounds[round].rates[index]));
            if ui.small_button("Run…").accessible_name(format!("Run group {}", index + 1)).clicked() {
                scene.ask(Action::Run(group.plan.to_string()));
            }
            widgets::quiet(
                ui,
                if found.is_empty() {
                    "No defects yet".into()
                } else {
                    format!("Found {}", crate::facade::some_of(found))
                },
            );
        });
        ui.label(crate::facade::some_of(&group.tests));
        let was_typing = self.typing.take_if(|(typed, _)| *typed == index);
        let mut text = was_typing.clone().map_or_else(|| cell::write_names(&group.defects), |(_, text)| text);
        let field = Field::new(&format!("Defects of group {}, beside those of its runs", index + 1), &mut text)
            .hint("BUG-12; BUG-15")
            .show(ui);
        if field.has_focus() && !widgets::pressed(ui, egui::Modifiers::NONE, egui::Key::Enter) {
            self.typing = Some((index, text));
        } else if was_typing.is_some() {
            let mut changed = FeedbackRound::clone(record);
            changed.groups[index].defects = cell::read_ids(&text);
            field.surrender_focus();
            scene.ask(Edit::save_round(Some(*id), changed, Vec::new()));
        }
    }
}
