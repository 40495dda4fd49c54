//! After a failure, offers the tests that it makes likelier to fail.

use egui::{Label, RichText, Ui};

use super::live::LiveRun;
use crate::facade::Id;
use crate::facade::run::LikelierTests;
use crate::ui::action::{Scene, View};
use crate::ui::widgets;

#[derive(Default)]
pub struct Likelier {
    tests: View<Id, LikelierTests>,
    /// Nothing is offered again until the cycle has more failures than this.
    declined_failures: usize,
}

impl Likelier {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, live: &mut LiveRun) {
        let run = live.run.line.id;
        let Some(tests) = scene.view(&mut self.tests, run, move |project| project.likelier_tests(run)) else { return };
        if tests.offers.is_empty() || tests.failures <= self.declined_failures {
            return;
        }
        widgets::card(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.horizontal(|ui| {
                ui.label(widgets::strong(ui, "Likelier to fail now"));
                if ui.small_button("No, thanks").on_hover_text("Until the next failure").clicked() {
                    self.declined_failures = tests.failures;
                }
            });
            for offer in &tests.offers {
                ui.horizontal(|ui| {
                    let button = ui.small_button("Run next").accessible_name(format!("Run {} next", offer.id));
                    if button.clicked() && self.tests.is_current() {
                        live.send(scene, |_| offer.run_next());
                    }
                    widgets::sized(ui, ui.available_width() * 0.35, |ui| {
                        widgets::cell(ui, format!("{}  {}", offer.id, offer.title))
                    });
                    ui.add(Label::new(RichText::new(&offer.terms).weak()).truncate());
                });
            }
            if let Some(choice) = &tests.new_choice {
                ui.horizontal(|ui| {
                    if ui.small_button("Choose the rest again").clicked() && self.tests.is_current() {
                        live.send(scene, |_| choice.accept());
                    }
                    ui.add(Label::new(RichText::new(&choice.terms).weak()).truncate());
                });
            }
        });
    }
}
