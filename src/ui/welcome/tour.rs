//! The short tour: a strip above the screens that leads through the example to a plan and a guide.

use egui::{Frame, Margin, Panel, Ui};

use crate::ui::action::{Action, Scene};
use crate::ui::command::Command;
use crate::ui::screens::Screen;
use crate::ui::widgets::{self, Tone};

const REMEMBERED_AS: &str = "tour";

const STOPS: [(Screen, &str, &str); 4] = [
    (
        Screen::Tests,
        "Tests need things and leave things",
        "Click a test. Its form says what it needs before its first step, and what it leaves for the tests after it.",
    ),
    (
        Screen::Data,
        "Each thing takes time to prepare",
        "Click Order. It takes minutes to make one, and its page shows which tests need one and which leave one.",
    ),
    (
        Screen::Prioritize,
        "Runorder finds the order that prepares least",
        "Press the Prioritize button at the bottom left. The plan says what to prepare before each test.",
    ),
    (
        Screen::Prioritize,
        "Take the plan to work",
        "When the plan is there, press Guide… above it, to print it or to fill it in with a browser.",
    ),
];

#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
enum Tour {
    /// At this stop, in the project with this file.
    At(usize, std::path::PathBuf),
    Over,
}

pub fn was_taken(scene: &Scene) -> bool {
    scene.recall(REMEMBERED_AS) == Some(Tour::Over)
}

pub fn begin(scene: &mut Scene, example: &std::path::Path) {
    scene.remember(REMEMBERED_AS, &Tour::At(0, example.to_owned()));
}

/// Draws nothing unless the tour is under way in the open project.
pub fn show(ui: &mut Ui, scene: &mut Scene) {
    let Some(Tour::At(stop, example)) = scene.recall(REMEMBERED_AS) else { return };
    let Some(&(_, heading, advice)) = STOPS.get(stop) else { return };
    if example != scene.path {
        return;
    }
    let frame = Frame::new().fill(Tone::Accent.tint(ui)).inner_margin(Margin::symmetric(12, 8));
    Panel::top("tour").frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal(|ui| {
            ui.label(widgets::strong(ui, format!("{} of {}: {heading}", stop + 1, STOPS.len())));
            widgets::at_right(ui, |ui| buttons(ui, scene, stop));
        });
        ui.label(advice);
    });
}

fn buttons(ui: &mut Ui, scene: &mut Scene, stop: usize) {
    let is_last = stop + 1 == STOPS.len();
    if ui.button(if is_last { "End the tour" } else { "Skip the tour" }).clicked() {
        scene.remember(REMEMBERED_AS, &Tour::Over);
    }
    if !is_last && ui.add(widgets::accented(ui, "Next")).clicked() {
        go_to(scene, stop + 1);
    }
    // An import would go into the example while that is open.
    if is_last && ui.add(widgets::accented(ui, "Begin with my own tests")).clicked() {
        scene.remember(REMEMBERED_AS, &Tour::Over);
        scene.ask(Command::Close);
    }
    if stop > 0 && ui.button("Back").clicked() {
        go_to(scene, stop - 1);
    }
}

fn go_to(scene: &mut Scene, stop: usize) {
    let (screen, ..) = STOPS[stop];
    scene.remember(REMEMBERED_AS, &Tour::At(stop, scene.path.clone()));
    scene.ask(Action::Go(screen));
    if stop + 1 == STOPS.len() {
        scene.ask(Action::EnsurePlan);
    }
}
