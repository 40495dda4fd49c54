//! The Draft screen: readers draft what tests need and leave, a person reviews the draft, and one edit accepts it.

mod answer;
mod by_assistant;
mod by_endpoint;
mod by_hand;
mod check;
mod claims;
mod entries;
mod item_form;
mod phrases;
mod readers;
mod review;

use egui::{Key, Panel, Ui};

use super::action::{Action, Scene, View};
use super::job::Derived;
use super::screens::Screen;
use super::session::Ticket;
use super::widgets::{self, Tone};
use crate::facade::draft::{DraftView, Weights};
use crate::facade::{Edit, counted};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Read,
    Review,
    Entries,
    Check,
    Preconditions,
}

#[derive(Default)]
pub struct DraftScreen {
    /// `None` until the user has chosen one.
    tab: Option<Tab>,
    draft: View<(), DraftView>,
    /// By the draft's fingerprint, so that the questions stand still while they are only confirmed.
    weights: Derived<u64, Weights>,
    readers: readers::Readers,
    review: review::Review,
    entries: entries::Entries,
    phrases: phrases::Phrases,
    /// The plan is shown once this has been done.
    accepting: Option<Ticket>,
}

impl DraftScreen {
    /// An endpoint's answers are saved as they come, whichever screen shows.
    pub fn save_answers(&mut self, scene: &mut Scene) {
        self.readers.by_endpoint.save_answers(scene);
    }

    pub fn begin_at_reading(&mut self) {
        self.tab = Some(Tab::Read);
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.go_on_once_accepted(scene);
        let Some(draft) = scene.view(&mut self.draft, (), |project| project.draft()) else {
            return widgets::page(ui, |ui| _ = ui.spinner());
        };
        if draft.tests == 0 {
            let advice =
                "Import your tests first. Runorder then drafts what each needs and leaves, and you review that.";
            return widgets::page(ui, |ui| widgets::empty(ui, "Nothing to draft", advice));
        }
        let project = scene.project.clone();
        let weighed = self.weights.get(&scene.workers, draft.fingerprint, move || project.draft_weights());
        let weights = &*weighed.clone().and_then(Result::ok).unwrap_or_default();
        let is_current = self.draft.is_current() && self.weights.is_current();
        let has_no_question = weights.questions(&draft).iter().all(|question| !question.is_open);
        let is_at_end_of_review = is_current && has_no_question && matches!(weighed, Some(Ok(_)));
        let mut tab = self.tab.unwrap_or(if draft.items.is_empty() { Tab::Read } else { Tab::Review });
        Panel::top("tabs").frame(egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(12)).show(ui, |ui| {
            ui.horizontal(|ui| {
                widgets::title(ui, "Draft");
                tabs(ui, &draft, &mut tab);
                widgets::at_right(ui, |ui| self.accept_button(ui, scene, &draft, is_at_end_of_review));
            });
            progress(ui, scene, &draft);
            if let Some(Err(why)) = &weighed {
                widgets::note(ui, Tone::Bad, format!("The draft cannot be planned: {why}"));
            }
        });
        match tab {
            Tab::Read => widgets::page(ui, |ui| {
                if self.readers.show(ui, scene, &draft) {
                    tab = Tab::Review;
                }
            }),
            Tab::Review => self.review.show(ui, scene, &draft, weights, is_current),
            Tab::Entries if !self.weights.is_current() && weights.is_empty() => {
                widgets::page(ui, |ui| _ = widgets::quiet(ui, "Ranking the items by a quick plan…"));
            }
            Tab::Entries => self.entries.show(ui, scene, &draft, weights),
            Tab::Check => widgets::page(ui, |ui| {
                if let Some(finding) = check::show(ui, scene, &draft, &draft.findings) {
                    self.entries.open(&draft, finding);
                    tab = Tab::Entries;
                }
            }),
            Tab::Preconditions => self.phrases.show(ui, scene),
        }
        self.tab = Some(tab);
    }

    fn accept_button(&mut self, ui: &mut Ui, scene: &mut Scene, draft: &DraftView, is_at_end_of_review: bool) {
        if draft.items.is_empty() {
            return;
        }
        if is_at_end_of_review && !draft.is_reviewed {
            if widgets::primary(ui, "Accept and plan") {
                self.accepting = Some(scene.edit(Edit::accept_reviewed_draft()));
            }
        } else if draft.has_changes {
            if ui.button("Accept as it is").clicked() {
                scene.ask(Edit::accept_draft());
            }
        } else {
            widgets::chip(ui, Tone::Good, "Plans use this draft");
        }
        if draft.has_changes {
            widgets::quiet(
                ui,
                format!("It goes into {}. Until then no plan uses it.", counted(draft.to_change, "test")),
            );
        }
    }

    fn go_on_once_accepted(&mut self, scene: &mut Scene) {
        let Some(outcome) = self.accepting.as_ref().and_then(Ticket::outcome) else { return };
        if outcome.is_ok() {
            scene.ask(Action::Several(vec![Action::Go(Screen::Prioritize), Action::EnsurePlan]));
        }
        self.accepting = None;
    }
}

/// A tab shows only where it has something to show.
fn tabs(ui: &mut Ui, draft: &DraftView, tab: &mut Tab) {
    let check = format!("Check ({})", draft.findings.len());
    let mut tabs = vec![(Tab::Read, "Read"), (Tab::Review, "Review")];
    let further = [
        (Tab::Entries, "All entries", !draft.items.is_empty()),
        (Tab::Check, &check, !draft.findings.is_empty()),
        (Tab::Preconditions, "Preconditions", draft.has_phrases),
    ];
    for (other, name, has_content) in further {
        if has_content || other == *tab {
            tabs.push((other, name));
        }
    }
    widgets::tabs(ui, tab, &tabs);
}

fn progress(ui: &mut Ui, scene: &mut Scene, draft: &DraftView) {
    ui.horizontal_wrapped(|ui| {
        ui.label(draft.progress());
        widgets::quiet(
            ui,
            "A reader drafts what each needs and leaves. You answer a few questions, and accept the draft.",
        );
        if draft.unknown == draft.tests && ui.button("Skip this, and plan").clicked() {
            scene.ask(Action::Several(vec![Action::Go(Screen::Prioritize), Action::EnsurePlan]));
        }
    });
    widgets::bar(ui, "Tests of which something is known", 1.0 - draft.unknown as f32 / draft.tests as f32);
}

/// A button that names its key. Says whether either was pressed.
fn key_button(ui: &mut Ui, label: &str, key: Key) -> bool {
    let button = egui::Button::new(label).shortcut_text(key.name());
    ui.add(button).accessible_name(label).clicked() || widgets::hotkey(ui, key)
}
