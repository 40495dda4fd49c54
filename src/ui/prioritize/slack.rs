//! What each minute of slack buys, as a plot to pick a plan on.

use std::sync::Arc;
use std::time::Duration;

use egui::Ui;
use egui_plot::{Corner, Points};

use crate::facade::Millis;
use crate::facade::prioritize::{ResultView, SlackOffer};
use crate::ui::action::Scene;
use crate::ui::job::Job;
use crate::ui::widgets::plot::{self, Pen};
use crate::ui::widgets::{self, Deadline};

#[derive(Default)]
pub struct SlackTab {
    searching: Job<Vec<SlackOffer>>,
    /// `None` until the tab is first opened.
    deadline: Option<Deadline>,
    offers: Vec<SlackOffer>,
}

fn point_of(offer: &SlackOffer) -> [f64; 2] {
    [offer.slack.seconds() / 60.0, offer.value]
}

impl SlackTab {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: &mut Scene,
        result: &Arc<ResultView>,
        limit: Duration,
    ) -> Option<Arc<ResultView>> {
        let deadline = *self.deadline.get_or_insert_with(|| {
            let result = result.clone();
            self.searching = scene.workers.start(move |cancel| result.slack_offers(cancel));
            Deadline::from_now(limit)
        });
        if let Some(offers) = scene.collect(&mut self.searching) {
            self.offers = offers;
        }
        if widgets::progress(ui, &self.searching, deadline.share()) {
            return None;
        }
        if self.offers.len() < 2 {
            widgets::empty(
                ui,
                "Slack buys nothing here",
                "No dearer order was found that suits the preference better.",
            );
            return None;
        }
        widgets::quiet(
            ui,
            "Slack is extra preparation, spent on what you prefer under Options. Lower is better. Click a point to take that plan.",
        );
        let in_use = self.offers.iter().position(|offer| Arc::ptr_eq(&offer.result, result));
        let pressed = ui.horizontal_wrapped(|ui| self.buttons(ui, in_use)).inner;
        let clicked = self.plot(ui, result.slack_measure(), in_use);
        Some(self.offers[pressed.or(clicked)?].result.clone())
    }

    /// The same choice, for the keyboard.
    fn buttons(&self, ui: &mut Ui, in_use: Option<usize>) -> Option<usize> {
        let mut pressed = None;
        for (index, offer) in self.offers.iter().enumerate() {
            let label = if offer.slack == Millis(0) { "No slack".to_owned() } else { format!("+{}", offer.slack) };
            if ui.add(egui::Button::new(label).selected(in_use == Some(index))).clicked() {
                pressed = Some(index);
            }
        }
        pressed
    }

    fn plot(&self, ui: &mut Ui, measure: &str, in_use: Option<usize>) -> Option<usize> {
        let [pen, other_pen, ..] = Pen::all(ui);
        let points: Vec<[f64; 2]> = self.offers.iter().map(point_of).collect();
        let mut clicked = None;
        plot::show(ui, ["Minutes of slack", measure], ui.available_height(), Corner::RightTop, |plot| {
            plot.line(pen.line("Plans", points.clone()));
            plot.points(Points::new("Plans", points.clone()).color(pen.0).radius(4.5));
            if let Some(in_use) = in_use {
                plot.points(Points::new("In use", vec![points[in_use]]).color(other_pen.0).radius(7.0));
            }
            if let Some(pointer) = plot.response().interact_pointer_pos().filter(|_| plot.response().clicked()) {
                let distance = |index: &usize| plot.screen_from_plot(points[*index].into()).distance(pointer) as u32;
                clicked = (0..points.len()).min_by_key(distance);
            }
        });
        clicked
    }
}
