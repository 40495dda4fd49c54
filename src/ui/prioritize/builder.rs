//! The sequence builder: a box a position, which offers the tests that stand there in some tied sequence.

use egui::{Button, Ui, vec2};
use num_bigint::BigUint;

use super::searching::Shown;
use crate::facade::{ClosureGroup, Error, Millis, in_short};
use crate::ui::action::Scene;
use crate::ui::icons;
use crate::ui::job::{Derived, Job};
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, Table, Tone};

/// Tests are the group's own, and positions count from 0.
pub enum Wish {
    Choose(Vec<Option<usize>>),
    Undo,
    Row(BigUint),
    Random,
    /// A test at a position where no tie has it.
    Pin(usize, usize),
}

#[derive(Default)]
pub struct Builder {
    /// The choices before each one that was made.
    earlier: Vec<Vec<Option<usize>>>,
    narrowing: Job<ClosureGroup>,
    step_costs: Derived<usize, Vec<i64>>,
    query: String,
}

impl Builder {
    pub fn grant(&mut self, scene: &Scene, group: &ClosureGroup, wish: Wish) {
        let wish = match wish {
            Wish::Undo => Wish::Choose(self.earlier.pop().unwrap_or_else(|| group.ties.chosen.clone())),
            wish => {
                self.earlier.push(group.narrowed.chosen.clone());
                wish
            }
        };
        let group = group.clone();
        self.narrowing = scene.workers.start(move |_| {
            let narrowed = match wish {
                Wish::Choose(chosen) => group.narrowed_to(chosen),
                Wish::Row(row) => Some(group.with_row(&row)),
                _ => Some(group.with_random_row()),
            };
            narrowed.ok_or_else(|| Error::new("no tied sequence agrees with these choices"))
        });
    }

    pub fn collect(&mut self, scene: &mut Scene) -> Option<ClosureGroup> {
        scene.collect(&mut self.narrowing)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        shown: &Shown,
        group: &ClosureGroup,
        version: usize,
    ) -> Option<Wish> {
        let mut wish = ui.horizontal_wrapped(|ui| self.toolbar(ui, group)).inner;
        let (problem, sequence) = (group.problem.clone(), group.sequence.clone());
        let costs = self
            .step_costs
            .get(&scene.workers, version, move || Ok(problem.step_costs(&sequence).into_iter().collect()))
            .and_then(Result::ok)
            .unwrap_or_default();
        let (suite, narrowed) = (&shown.plan.solution.suite, &group.narrowed);
        let columns = [
            ("", 36.0),
            ("Test", 120.0),
            ("Choice", 80.0),
            ("Description", -1.0),
            ("Equivalent", 84.0),
            ("Preparation", 84.0),
        ];
        Table::new("positions", &columns).show(ui, group.problem.len(), |ui, at, column| {
            let member = group.problem.members[group.sequence.order[at]];
            match column {
                0 => _ = widgets::quiet(ui, (at + 1).to_string()),
                1 => wish = self.position_box(ui, shown, group, at).or(wish.take()),
                2 if narrowed.chosen[at].is_some() => _ = widgets::chip(ui, Tone::Accent, "chosen"),
                2 => {
                    _ = widgets::quiet(
                        ui,
                        if let count @ 2.. = narrowed.choice_count(at) {
                            format!("any of {count}")
                        } else {
                            "only this".into()
                        },
                    )
                }
                3 => widgets::cell(ui, &suite.cases[member].test.description),
                4 => {
                    if let Some(first) = shown.equivalents[member] {
                        let why = "Tests with the same mark have the same needs, and leave what they found";
                        widgets::chip(ui, Tone::Good, format!("= {}", suite.id(first))).on_hover_text(why);
                    }
                }
                _ => widgets::cell(ui, costs.get(at).map(|&cost| Millis(cost).to_string()).unwrap_or_default()),
            }
        });
        wish.filter(|_| !self.narrowing.is_running())
    }

    fn toolbar(&self, ui: &mut Ui, group: &ClosureGroup) -> Option<Wish> {
        let (narrowed, at_least) = (&group.narrowed, if group.ties.is_exact() { "" } else { "At least " });
        let is_one = narrowed.count == BigUint::from(1u8);
        ui.label(widgets::strong(
            ui,
            format!("{at_least}{} sequence{} left", in_short(&narrowed.count), if is_one { "" } else { "s" }),
        ));
        let offers = [
            ("Undo choice", !self.earlier.is_empty()),
            ("Clear all", narrowed.chosen.iter().any(Option::is_some)),
            ("Fill the rest", narrowed.chosen.iter().any(Option::is_none)),
            ("Pick at random", !is_one),
        ];
        let pressed = offers
            .map(|(label, is_enabled)| widgets::button_if(ui, is_enabled, label))
            .iter()
            .position(|&is_pressed| is_pressed)?;
        Some(match pressed {
            0 => Wish::Undo,
            1 => Wish::Choose(group.ties.chosen.clone()),
            2 => Wish::Choose(group.sequence.order.iter().copied().map(Some).collect()),
            _ => Wish::Random,
        })
    }

    fn position_box(&mut self, ui: &mut Ui, shown: &Shown, group: &ClosureGroup, at: usize) -> Option<Wish> {
        let test = |own: usize| &shown.plan.solution.suite.cases[group.problem.members[own]].test;
        let label = (test(group.sequence.order[at]).id.as_str(), egui::Atom::grow(), icons::DOWN);
        let button = ui
            .add(Button::new(label).truncate().min_size(vec2(ui.available_width(), 20.0)))
            .accessible_name(format!("Position {}", at + 1));
        if button.clicked() {
            self.query.clear();
        }
        let with = |choice| {
            Wish::Choose(
                group
                    .narrowed
                    .chosen
                    .iter()
                    .enumerate()
                    .map(|(position, &old)| if position == at { choice } else { old })
                    .collect(),
            )
        };
        let list = |ui: &mut Ui| {
            ui.set_width(380.0);
            let search = widgets::search(ui, &mut self.query, f32::INFINITY);
            if button.clicked() {
                search.request_focus();
            }
            let mut wish =
                (group.narrowed.chosen[at].is_some() && ui.button("Leave it open").clicked()).then(|| with(None));
            let (free, tied) = (group.narrowed.choices(at), group.ties.choices(at));
            let untied: Vec<usize> = (0..group.problem.len()).filter(|own| tied.binary_search(own).is_err()).collect();
            for (heading, mut tests, is_pin) in
                [("At no extra cost", free, false), ("In no tie here: replan with it pinned", untied, true)]
            {
                tests.retain(|&own| widgets::matches(&self.query, [&*test(own).id, &test(own).description]));
                if tests.is_empty() {
                    continue;
                }
                widgets::caption(ui, heading);
                ui.spacing_mut().item_spacing.y = 0.0;
                egui::ScrollArea::vertical().id_salt(heading).max_height(6.5 * ROW).show_rows(
                    ui,
                    ROW,
                    tests.len(),
                    |ui, rows| {
                        for &own in &tests[rows] {
                            let item = Button::new(format!("{}  {}", test(own).id, test(own).description))
                                .truncate()
                                .min_size(vec2(0.0, ROW));
                            if ui
                                .add(item)
                                .accessible_name(format!("{} {}", if is_pin { "Pin" } else { "Choose" }, test(own).id))
                                .clicked()
                            {
                                wish = Some(if is_pin { Wish::Pin(own, at) } else { with(Some(own)) });
                            }
                        }
                    },
                );
                ui.add_space(6.0);
            }
            wish.inspect(|_| ui.close())
        };
        egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(list)?.inner
    }
}
