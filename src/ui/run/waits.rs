//! The clocks of a run's waits. They say what to do meanwhile, and call the tester back.

use std::collections::BTreeSet;

use egui::{Context, Ui, UserAttentionType, ViewportCommand};

use super::stopwatch::clock_face;
use crate::facade::Millis;
use crate::facade::cycle::Status;
use crate::facade::run::{OpenRun, Row, RunningWait};
use crate::ui::action::{Action, Scene};
use crate::ui::icons;
use crate::ui::widgets::{self, Tone};

const MOST_SHOWN: usize = 3;

#[derive(Default)]
pub struct Waits {
    /// The tests whose wait was running when it was last looked at.
    running: BTreeSet<String>,
}

impl Waits {
    pub fn watch(&mut self, ctx: &Context, scene: &mut Scene, run: &OpenRun) {
        let ran_before = std::mem::take(&mut self.running);
        for wait in run.running_waits() {
            let test = name_of(&run.rows[wait.step]);
            if wait.left > Millis(0) {
                self.running.insert(test);
                ctx.request_repaint_after_secs(1.0);
            } else if ran_before.contains(&test) {
                scene.ask(Action::Say(format!("The wait for {test} is over")));
                ctx.send_viewport_cmd(ViewportCommand::RequestUserAttention(UserAttentionType::Critical));
            }
        }
    }

    /// The step to do is prepared and has to wait, so the time that passes is not that of its steps.
    pub fn is_idle(&self, run: &OpenRun) -> bool {
        let is_holding_up = |wait: &RunningWait| Some(wait.step) == run.current && wait.left > Millis(0);
        run.running_waits().iter().any(|wait| is_holding_up(wait) && run.step(wait.step).is_prepared)
    }

    /// Gives the step that the tester wants to do next.
    pub fn show(&self, ui: &mut Ui, run: &OpenRun) -> Option<usize> {
        let mut wanted = None;
        let current = run.current?;
        for wait in run.running_waits().into_iter().take(MOST_SHOWN) {
            let test = name_of(&run.rows[wait.step]);
            ui.horizontal_wrapped(|ui| {
                if wait.left > Millis(0) {
                    widgets::chip(ui, Tone::Accent, format!("{} {}", icons::WAIT, clock_face(wait.left + Millis(999))));
                    ui.label(format!("until {test} can begin. {}", meanwhile(run, current, wait.step)));
                    return;
                }
                widgets::note(ui, Tone::Good, format!("The wait for {test} is over."));
                if wait.step != current
                    && ui.small_button("Do it next").accessible_name(format!("Do {test} next")).clicked()
                {
                    wanted = Some(wait.step);
                }
            });
        }
        wanted
    }
}

fn name_of(row: &Row) -> String {
    if row.environment.is_empty() { row.test.clone() } else { format!("{} in {}", row.test, row.environment) }
}

fn meanwhile(run: &OpenRun, current: usize, waiting: usize) -> String {
    const MOST_NAMED: usize = 4;
    let between = run.rows[current..waiting].iter().filter(|row| row.status == Status::NotRun);
    let tests: Vec<&str> = between.map(|row| row.test.as_str()).collect();
    match tests.len() {
        0 if run.step(waiting).is_prepared => "No other test is planned meanwhile.".to_owned(),
        0 => "Meanwhile, prepare it.".to_owned(),
        1..=MOST_NAMED => format!("Meanwhile: {}.", tests.join(", ")),
        count => format!("Meanwhile: {} and {} more.", tests[..MOST_NAMED].join(", "), count - MOST_NAMED),
    }
}
