//! The Draft screen: readers draft what tests need and leave, a person reviews the draft, and one edit accepts it.

mod answer;
mod by_endpoint;
mod by_hand;
mod check;
mod claims;
mod item_form;
mod phrases;
mod readers;
mod review;

use egui::{Panel, Ui};

use super::action::{Scene, View};
use super::job::Derived;
use super::widgets::{self, Tone};
use crate::facade::draft::{DraftView, Weights};
use crate::facade::{Edit, counted};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Read,
    Review,
    Check,
    Phrases,
}

#[derive(Default)]
pub struct DraftScreen {
    /// `None` until the user has chosen one.
    tab: Option<Tab>,
    draft: View<(), DraftView>,
    /// By the draft's fingerprint, so that the ranking stands still while items are only confirmed.
    weights: Derived<u64, Weights>,
    readers: readers::Readers,
    review: review::Review,
    phrases: phrases::Phrases,
}

impl DraftScreen {
    /// An endpoint's answers are saved as they come, whichever screen shows.
    pub fn save_answers(&mut self, scene: &mut Scene) {
        self.readers.by_endpoint.save_answers(scene);
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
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
        let findings = weights.findings(&draft);
        let mut tab = self.tab.unwrap_or(if draft.items.is_empty() { Tab::Read } else { Tab::Review });
        Panel::top("tabs").frame(egui::Frame::new().fill(ui.visuals().panel_fill).inner_margin(12)).show(ui, |ui| {
            header(ui, scene, &draft, &mut tab, findings.len());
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
            Tab::Review if !self.weights.is_current() && weights.is_empty() => {
                widgets::page(ui, |ui| _ = widgets::quiet(ui, "Ranking the items by a quick plan…"));
            }
            Tab::Review => self.review.show(ui, scene, &draft, weights),
            Tab::Check => widgets::page(ui, |ui| {
                if let Some(finding) = check::show(ui, scene, &draft, &findings) {
                    self.review.open(&draft, finding);
                    tab = Tab::Review;
                }
            }),
            Tab::Phrases => self.phrases.show(ui, scene),
        }
        self.tab = Some(tab);
    }
}

fn header(ui: &mut Ui, scene: &mut Scene, draft: &DraftView, tab: &mut Tab, findings: usize) {
    ui.horizontal(|ui| {
        widgets::title(ui, "Draft");
        let check = if findings == 0 { "Check".into() } else { format!("Check ({findings})") };
        let tabs = [(Tab::Read, "Read"), (Tab::Review, "Review"), (Tab::Check, &check), (Tab::Phrases, "Phrases")];
        widgets::tabs(ui, tab, &tabs);
        widgets::at_right(ui, |ui| {
            if draft.has_changes {
                if widgets::primary(ui, "Accept the draft") {
                    scene.ask(Edit::accept_draft());
                }
                widgets::quiet(
                    ui,
                    format!("It goes into {}. Until then no plan uses it.", counted(draft.to_change, "test")),
                );
            } else if !draft.items.is_empty() {
                widgets::chip(ui, Tone::Good, "Plans use this draft");
            }
        });
    });
    ui.horizontal_wrapped(|ui| {
        ui.label(draft.progress());
        widgets::quiet(
            ui,
            "A reader drafts needs from a test's text: “two users exist” needs 2 users. You review the draft.",
        );
    });
    widgets::bar(ui, "Tests of which something is known", 1.0 - draft.unknown as f32 / draft.tests as f32);
}
