//! After a failure, offers the tests that it makes likelier to fail.

use egui::{Label, RichText, Ui};

use super::live::LiveRun;
use crate::facade::Id;
use crate::facade::run::LikelierTests;
use crate::ui::action::{Scene, View};
use crate::ui::widgets;

const SHARE_FOR_THE_TITLE: f32 = 0.35;

#[derive(Default)]
pub struct Likelier {
    tests: View<Id, LikelierTests>,
    /// Nothing is offered again until the cycle has more failures than this.
    declined_failures: usize,
    /// Nor while the test that was last accepted is the one to run.
    accepted_test: Option<String>,
}

impl Likelier {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, live: &mut LiveRun) {
        let run = live.run.line.id;
        let Some(tests) = scene.view(&mut self.tests, run, move |project| project.likelier_tests(run)) else { return };
        let current_test = live.run.current.map(|step| &live.run.rows[step].test);
        let is_answered = tests.failures <= self.declined_failures || current_test == self.accepted_test.as_ref();
        if tests.offers.is_empty() || is_answered {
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
                        self.accepted_test = Some(offer.id.clone());
                        live.send(scene, |_| offer.run_next());
                    }
                    ui.scope(|ui| {
                        ui.set_max_width(ui.available_width() * SHARE_FOR_THE_TITLE);
                        widgets::cell(ui, format!("{}  {}", offer.id, offer.title));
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
