//! Rounds on the project's own tests.

use std::sync::Arc;

use egui::{Key, Modifiers, Ui};

use crate::facade::feedback::{FirstRound, GroupView, LiveView, Strategy, TIME_FOR_A_ROUND};
use crate::facade::{Edit, Id, counted, some_of};
use crate::ui::action::{Action, Scene, View};
use crate::ui::job::Job;
use crate::ui::widgets::{self, Deadline, Field, Tone};

pub struct LiveRounds {
    view: View<(), LiveView>,
    first: FirstRound,
    proposing: Job<Edit>,
    deadline: Deadline,
    /// The round that shows, if it is not the last.
    round: Option<usize>,
    /// The group whose defects are being typed.
    typing: Option<(usize, String)>,
    selection_name: String,
}

impl Default for LiveRounds {
    fn default() -> Self {
        Self {
            view: View::default(),
            first: FirstRound { suite: String::new(), groups: 4, strategy: Strategy::Auto },
            proposing: Job::default(),
            deadline: Deadline::default(),
            round: None,
            typing: None,
            selection_name: String::new(),
        }
    }
}

impl LiveRounds {
    fn view(&mut self, scene: &Scene) -> Arc<LiveView> {
        scene.view(&mut self.view, (), |project| project.live_rounds()).unwrap_or_default()
    }

    pub fn has_rounds(&mut self, scene: &Scene) -> bool {
        !self.view(scene).rounds.is_empty()
    }

    pub fn inputs(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let live = self.view(scene);
        if let Some((_, groups)) = live.rounds.first() {
            self.first.groups = groups.len();
            self.first.strategy = live.strategy;
        }
        ui.add_enabled_ui(live.rounds.is_empty(), |ui| {
            let mut suites = vec![(String::new(), "All tests")];
            suites.extend(scene.names.suites.iter().map(|name| (name.clone(), name.as_str())));
            widgets::choice(ui, "Tests in play", &mut self.first.suite, suites);
            widgets::number(ui, "Groups", &mut self.first.groups, 2..=100);
            widgets::choice(ui, "Strategy", &mut self.first.strategy, super::STRATEGIES);
        });
        if !live.rounds.is_empty() {
            widgets::quiet(ui, "These stay as they were in round 1, until you start over.");
        }
        if !widgets::progress(ui, &self.proposing, self.deadline.share())
            && widgets::primary(ui, &format!("Propose round {}", live.rounds.len() + 1))
        {
            let (project, first) = (scene.project.clone(), self.first.clone());
            self.deadline = Deadline::from_now(TIME_FOR_A_ROUND);
            self.round = None;
            self.proposing = scene.workers.start(move |cancel| project.next_round(&first, cancel));
        }
        if let Some(edit) = scene.collect(&mut self.proposing) {
            scene.ask(edit);
        }
        if !live.rounds.is_empty() && ui.button("Start over").clicked() {
            scene.ask(Edit::remove(live.rounds.iter().map(|(id, _)| *id).collect()));
        }
    }

    pub fn results(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let live = self.view(scene);
        let Some((best_round, best_group)) = live.best else {
            let advice = "Runorder splits the tests into groups, and plans each. Run them and record the defects; \
                the next round learns from which groups found most. Known defects has an example to try it on.";
            return widgets::empty(ui, "Find a few tests that reveal nearly all defects", advice);
        };
        let mut round = self.round.unwrap_or(usize::MAX).min(live.rounds.len() - 1);
        if live.known_defects > 0 {
            let best = &live.rounds[best_round].1[best_group];
            let (tests, known) = (counted(best.tests.len(), "test"), counted(live.known_defects, "defect"));
            let place = format!("Group {} of round {}", best_group + 1, best_round + 1);
            widgets::answer(
                ui,
                format!("{place}, with {tests}, found {} of the {known} known so far.", best.defects.len()),
            );
            super::selected_group(ui, scene, &mut self.selection_name, &best.tests);
        } else {
            widgets::answer(ui, "Run the groups, and record the defects that each finds.");
        }
        let rounds = (0..live.rounds.len()).map(|round| (round, format!("Round {}", round + 1)));
        if widgets::combo(ui, "Round", 110.0, &mut round, rounds) {
            self.round = Some(round);
        }
        let (id, groups) = &live.rounds[round];
        widgets::scroll(ui, |ui| {
            for (index, group) in groups.iter().enumerate() {
                ui.push_id((round, index), |ui| widgets::card(ui, |ui| self.group(ui, scene, (*id, index), group)));
            }
        });
    }

    fn group(&mut self, ui: &mut Ui, scene: &mut Scene, (round, index): (Id, usize), group: &GroupView) {
        let number = index + 1;
        ui.horizontal_wrapped(|ui| {
            ui.label(widgets::strong(ui, format!("Group {number}")));
            if !group.defects.is_empty() {
                widgets::chip(ui, Tone::Accent, format!("{:.0}% of the known defects", 100.0 * group.rate));
            }
            if ui.small_button("Run…").accessible_name(format!("Run group {number}")).clicked() {
                scene.ask(Action::Run(group.plan.clone()));
            }
            if group.defects.is_empty() {
                widgets::quiet(ui, "No defects yet");
            } else {
                widgets::quiet(ui, format!("Found {}", some_of(&group.defects)));
            }
        });
        ui.label(some_of(&group.tests));
        let typed = self.typing.take_if(|(typed_in, _)| *typed_in == index);
        let was_typing = typed.is_some();
        let mut text = typed.map_or_else(|| group.typed_defects.clone(), |(_, text)| text);
        let label = format!("Defects of group {number}, beside those of its runs");
        let field = Field::new(&label, &mut text).hint("BUG-12; BUG-15").show(ui);
        if field.has_focus() && !widgets::pressed(ui, Modifiers::NONE, Key::Enter) {
            self.typing = Some((index, text));
        } else if was_typing {
            field.surrender_focus();
            scene.ask(Edit::type_defects(round, index, &text));
        }
    }
}
