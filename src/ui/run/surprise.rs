//! The three keys for a bench that is not as planned. What was wrong, and the time to put it right, go out as an edit.

use egui::{Button, Key, Modifiers, Ui};

use super::live::LiveRun;
use super::stopwatch::clock_face;
use crate::facade::run::{PossibleSurprise, SurpriseKind};
use crate::facade::{Id, Millis};
use crate::ui::action::{Action, Scene};
use crate::ui::widgets::{self, Field, Tone};

const NUMBER_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

#[derive(Default)]
pub struct Surprises {
    open: Option<Open>,
}

struct Open {
    step: Id,
    /// On egui's clock.
    since: f64,
    stage: Stage,
}

enum Stage {
    Choosing(SurpriseKind, Vec<PossibleSurprise>),
    Mending(PossibleSurprise),
    Typing { text: String, takes_focus: bool },
}

impl Surprises {
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, live: &mut LiveRun, at: usize) {
        let step = live.run.rows[at].id;
        let now = ui.input(|input| input.time);
        let Some(open) = self.open.as_mut().filter(|open| open.step == step) else {
            self.open = keys(ui, scene, live, at).map(|stage| Open { step, since: now, stage });
            return;
        };
        let time = Millis(((now - open.since) * 1000.0) as i64);
        let mut done = None;
        let mut is_cancelled = widgets::pressed(ui, Modifiers::NONE, Key::Escape);
        widgets::card(ui, |ui| {
            done = open.stage.show(ui, time);
            is_cancelled |= ui.small_button("Never mind").clicked();
        });
        ui.ctx().request_repaint_after_secs(1.0);
        if let Some((surprise, time)) = &done {
            live.send(scene, |run| run.note_surprise(at, surprise, *time));
        }
        if done.is_some() || is_cancelled {
            self.open = None;
        }
    }
}

fn keys(ui: &mut Ui, scene: &mut Scene, live: &LiveRun, at: usize) -> Option<Stage> {
    let mut stage = None;
    ui.horizontal_wrapped(|ui| {
        let mut is_pressed = |name: &str, key: Key| {
            let button = Button::new(name).shortcut_text(key.name()).small();
            ui.add(button).accessible_name(name).clicked() || widgets::hotkey(ui, key)
        };
        for (name, key, kind, if_none) in [
            (
                "It was not there",
                Key::M,
                SurpriseKind::NotThere,
                "The plan took nothing to be there. For other work, press O.",
            ),
            ("It was there already", Key::A, SurpriseKind::ThereAlready, "The plan asks for no work here."),
        ] {
            if is_pressed(name, key) {
                match live.run.possible_surprises(at, kind) {
                    possible if possible.is_empty() => scene.ask(Action::Say(if_none.to_owned())),
                    possible => stage = Some(Stage::Choosing(kind, possible)),
                }
            }
        }
        if is_pressed("I also had to…", Key::O) {
            stage = Some(Stage::Typing { text: String::new(), takes_focus: true });
        }
    });
    if stage.is_some() {
        ui.ctx().request_repaint();
    }
    stage
}

impl Stage {
    /// Gives the surprise and its time once the tester is through with it.
    fn show(&mut self, ui: &mut Ui, time: Millis) -> Option<(PossibleSurprise, Millis)> {
        match self {
            Self::Choosing(kind, possible) => {
                let chosen = choose(ui, *kind, possible)?;
                if *kind == SurpriseKind::ThereAlready || chosen.is_about_data() {
                    return Some((chosen, Millis(0)));
                }
                *self = Self::Mending(chosen);
                ui.ctx().request_repaint();
                None
            }
            Self::Mending(surprise) => {
                ui.label(format!("Bring it about now: {}", surprise.text));
                let is_done = done_button(ui, time, true) || widgets::hotkey(ui, Key::Enter);
                if is_done { Some((surprise.clone(), time)) } else { None }
            }
            Self::Typing { text, takes_focus } => {
                let field = Field::new("What else had to be done", text).hint("Sign in as admin");
                let has_focus = field.focus_if(std::mem::take(takes_focus)).show(ui).has_focus();
                let is_said = !text.trim().is_empty();
                let is_entered = has_focus && is_said && widgets::pressed(ui, Modifiers::NONE, Key::Enter);
                if done_button(ui, time, is_said) || is_entered {
                    Some((PossibleSurprise::also_had_to(text), time))
                } else {
                    None
                }
            }
        }
    }
}

/// With only one, there is nothing to ask.
fn choose(ui: &mut Ui, kind: SurpriseKind, possible: &[PossibleSurprise]) -> Option<PossibleSurprise> {
    if let [only] = possible {
        return Some(only.clone());
    }
    ui.label(if kind == SurpriseKind::NotThere { "Which was not there?" } else { "Which was there already?" });
    let mut chosen = None;
    for (index, surprise) in possible.iter().enumerate() {
        let key = NUMBER_KEYS.get(index);
        let button = Button::new(&surprise.text).shortcut_text(key.map_or("", |key| key.name()));
        if ui.add(button).accessible_name(&surprise.text).clicked() || key.is_some_and(|key| widgets::hotkey(ui, *key))
        {
            chosen = Some(surprise.clone());
        }
    }
    chosen
}

fn done_button(ui: &mut Ui, time: Millis, is_enabled: bool) -> bool {
    let row = |ui: &mut Ui| {
        widgets::chip(ui, Tone::Accent, format!("Timing {}", clock_face(time)));
        ui.add_enabled(is_enabled, Button::new("Done").shortcut_text("Enter")).accessible_name("Done").clicked()
    };
    ui.horizontal(row).inner
}
