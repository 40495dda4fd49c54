//! The three readers, each on a card.

use egui::Ui;

use super::by_assistant::ByAssistant;
use super::by_endpoint::ByEndpoint;
use super::by_hand::ByHand;
use crate::facade::draft::{DraftView, QuestionOptions};
use crate::facade::{Edit, counted};
use crate::ui::action::{Action, Scene, View};
use crate::ui::widgets::{self, Field};

#[derive(Clone, Copy, PartialEq, Eq, Default)]
enum Route {
    #[default]
    Assistant,
    ChatPage,
    Endpoint,
}

#[derive(Default)]
pub struct Readers {
    route: Route,
    options: QuestionOptions,
    to_read_again: String,
    by_assistant: ByAssistant,
    by_hand: ByHand,
    pub by_endpoint: ByEndpoint,
    news_from_runs: View<(), (usize, bool)>,
}

impl Readers {
    /// Says whether there is something new to review.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, draft: &DraftView) -> bool {
        let mut has_read = false;
        widgets::scroll(ui, |ui| {
            widgets::card(ui, |ui| has_read |= self.assistant(ui, scene, draft));
            ui.columns_const(|[left, right]| {
                // A column stretches its text and its buttons.
                left.vertical(|ui| widgets::card(ui, |ui| has_read |= built_in(ui, scene, draft)));
                right.vertical(|ui| widgets::card(ui, |ui| has_read |= self.runs(ui, scene)));
            });
        });
        has_read
    }

    fn read_again(&mut self, ui: &mut Ui, scene: &mut Scene) {
        if ui.button("Read again").clicked() {
            let typed = std::mem::take(&mut self.to_read_again);
            let ids: Vec<String> =
                typed.split([',', ';']).map(str::trim).filter(|id| !id.is_empty()).map(String::from).collect();
            match scene.project.tests_to_read_again(&ids) {
                Ok(tests) => scene.ask(Edit::read_again(tests)),
                Err(why) => scene.ask(Action::Fail(why)),
            }
        }
        Field::new("Tests to read again", &mut self.to_read_again)
            .bare()
            .hint("All tests, or those with these ids")
            .show(ui);
    }

    fn runs(&mut self, ui: &mut Ui, scene: &mut Scene) -> bool {
        let news = scene.view(&mut self.news_from_runs, (), |project| project.news_from_runs());
        let (surprises, has_news) = news.as_deref().copied().unwrap_or_default();
        ui.label(widgets::strong(ui, "Your runs"));
        let noted = format!("Testers have noted {}.", counted(surprises, "surprise"));
        widgets::quiet(
            ui,
            format!("A surprise in a run becomes a proposal, and what a run bears out is confirmed. {noted}"),
        );
        let is_asked = widgets::button_if(ui, has_news, "Learn from the runs");
        if is_asked {
            scene.ask(Edit::read_runs());
        }
        is_asked
    }

    fn assistant(&mut self, ui: &mut Ui, scene: &mut Scene, draft: &DraftView) -> bool {
        const QUESTION_SIZES: [(usize, &str); 3] = [(6_000, "Short"), (20_000, "Medium"), (60_000, "Long")];
        ui.horizontal(|ui| {
            ui.label(widgets::strong(ui, "A language model of your choice"));
            let routes = [
                (Route::Assistant, "By your assistant"),
                (Route::ChatPage, "By chat page"),
                (Route::Endpoint, "By endpoint"),
            ];
            widgets::tabs(ui, &mut self.route, &routes);
        });
        if draft.unread_by_assistant == 0 && !self.by_endpoint.is_running() {
            widgets::quiet(ui, "Every test is read, or was entered by a person. New and changed tests will show here.");
            if self.route == Route::ChatPage {
                self.by_hand.show_report(ui);
            }
            let buttons = |ui: &mut Ui| {
                let wants_review =
                    !draft.items.is_empty() && ui.add(widgets::accented(ui, "Review the draft")).clicked();
                self.read_again(ui, scene);
                wants_review
            };
            return ui.horizontal(buttons).inner;
        }
        let unread = counted(draft.unread_by_assistant, "test");
        widgets::quiet(
            ui,
            format!("Only this reader finds the needs that a test takes for granted. It has {unread} to read."),
        );
        let asks_here = self.route != Route::Assistant;
        if asks_here {
            ui.columns_const(|[left, right]| {
                let hint = "The product is deployed, and nobody is signed in";
                Field::new("What the bench holds at the start", &mut self.options.bench).hint(hint).show(left);
                widgets::choice(right, "Length of a question", &mut self.options.size, QUESTION_SIZES);
            });
        }
        match self.route {
            Route::Assistant => self.by_assistant.show(ui, scene),
            Route::ChatPage => self.by_hand.show(ui, scene, &self.options),
            Route::Endpoint => self.by_endpoint.show(ui, scene, &self.options, draft.unread_by_assistant),
        }
        if draft.unread_by_assistant < draft.tests && !self.by_endpoint.is_running() {
            ui.horizontal(|ui| self.read_again(ui, scene));
        }
        false
    }
}

fn built_in(ui: &mut Ui, scene: &mut Scene, draft: &DraftView) -> bool {
    ui.label(widgets::strong(ui, "Built in"));
    widgets::quiet(
        ui,
        "Finds shared opening steps, phrases that repeat, and signing in. It needs no network, and misses what is only implied.",
    );
    let label = match draft.unread_by_built_in {
        0 => "Nothing new to read".into(),
        unread => format!("Read {}", counted(unread, "test")),
    };
    let is_asked = widgets::button_if(ui, draft.unread_by_built_in > 0, &label);
    if is_asked {
        scene.ask(Edit::read_suite());
    }
    is_asked
}
