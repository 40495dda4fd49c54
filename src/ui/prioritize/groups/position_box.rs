//! The open box of one position: the tests that are free there, and the others with their prices as those are found.

use std::collections::HashMap;
use std::sync::{Arc, mpsc};

use egui::{Atom, Button, Key, RichText, Ui, vec2};

use super::GroupWish;
use crate::facade::prioritize::{BuilderView, Member, MemberView, Price, TieChoice};
use crate::ui::action::Scene;
use crate::ui::job::Job;
use crate::ui::theme::ROW;
use crate::ui::widgets;

const WIDTH: f32 = 440.0;
const MOST_ROWS_A_LIST: f32 = 6.5;
/// For the margins, the scroll bar and a price.
const ROOM_BESIDE_A_NAME: f32 = 150.0;

pub struct PositionBox {
    view: Arc<BuilderView>,
    position: usize,
    query: String,
    prices: HashMap<Member, Price>,
    news: mpsc::Receiver<(Member, Price)>,
    /// Dropping the box ends it.
    pricing: Job<()>,
}

/// One line of the box.
struct Offer<'a> {
    test: &'a MemberView,
    price: &'a str,
    /// `None` where the test costs more, or has no price yet.
    choice: Option<TieChoice>,
}

impl PositionBox {
    pub fn open(scene: &Scene, view: &Arc<BuilderView>, position: usize) -> Self {
        let (sender, news) = mpsc::channel();
        let (own_view, window) = (view.clone(), scene.workers.clone());
        let pricing = scene.workers.start(move |cancel| {
            own_view.find_prices(position, cancel, |member, price| {
                // Nobody listens once the box is closed.
                _ = sender.send((member, price));
                window.redraw();
            });
            Ok(())
        });
        Self { view: view.clone(), position, query: String::new(), prices: HashMap::new(), news, pricing }
    }

    pub fn is_of(&self, view: &Arc<BuilderView>, position: usize) -> bool {
        Arc::ptr_eq(&self.view, view) && self.position == position
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, takes_focus: bool) -> Option<GroupWish> {
        scene.collect(&mut self.pricing);
        self.prices.extend(self.news.try_iter());
        ui.set_width(WIDTH);
        let search = widgets::search(ui, &mut self.query, f32::INFINITY);
        let is_entered = search.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if takes_focus || is_entered {
            search.request_focus();
        }
        let (view, position) = (&self.view, self.position);
        if view.positions[position].is_chosen && ui.button("Leave it open").clicked() {
            return Some(GroupWish::Tie(view.key, TieChoice::LeaveOpen { position }));
        }
        let (free, others): (Vec<Offer>, Vec<Offer>) =
            self.offers().into_iter().partition(|offer| offer.choice.is_some());
        let heading =
            if view.can_be_pinned { "Other tests: choose one to plan again with it pinned" } else { "Other tests" };
        let mut taken = list(ui, "At no extra cost", &free, true);
        taken = list(ui, heading, &others, view.can_be_pinned).or(taken);
        if self.pricing.is_running() {
            ui.horizontal(|ui| {
                ui.spinner();
                widgets::quiet(ui, "Working out the prices");
            });
        }
        if is_entered {
            taken = self.single_match(free.iter().chain(&others));
        }
        let taken = taken?;
        match &taken.choice {
            Some(choice) => Some(GroupWish::Tie(view.key, choice.clone())),
            None if view.can_be_pinned => Some(GroupWish::Pin(view.key, taken.test.member, position)),
            None => None,
        }
    }

    /// Those that the search field finds.
    fn offers(&self) -> Vec<Offer<'_>> {
        let tests = self.view.offers(self.position);
        let mut offers = Vec::new();
        for test in tests.free {
            let choice = Some(TieChoice::Put { member: test.member, position: self.position });
            offers.push(Offer { test, price: "", choice });
        }
        for test in tests.others {
            offers.push(match self.prices.get(&test.member) {
                Some(price) => Offer { test, price: &price.in_words, choice: price.choice.clone() },
                None => Offer { test, price: "…", choice: None },
            });
        }
        offers.retain(|offer| widgets::matches(&self.query, [offer.test.id.as_str(), offer.test.title.as_str()]));
        offers
    }

    /// An id that is typed in full is a single match, though W1 also finds W10.
    fn single_match<'a>(&self, offers: impl Iterator<Item = &'a Offer<'a>>) -> Option<&'a Offer<'a>> {
        let offers: Vec<&Offer> = offers.collect();
        match offers[..] {
            [only] => Some(only),
            _ => offers.into_iter().find(|offer| offer.test.id.eq_ignore_ascii_case(self.query.trim())),
        }
    }
}

/// Gives the one that was clicked.
fn list<'a>(ui: &mut Ui, heading: &str, offers: &'a [Offer<'a>], is_enabled: bool) -> Option<&'a Offer<'a>> {
    if offers.is_empty() {
        return None;
    }
    widgets::caption(ui, heading);
    ui.spacing_mut().item_spacing.y = 0.0;
    let rows = (ui.ctx().content_rect().height() / ROW / 4.0).min(MOST_ROWS_A_LIST);
    let mut clicked = None;
    egui::ScrollArea::vertical().id_salt(heading).max_height(rows * ROW).show_rows(
        ui,
        ROW,
        offers.len(),
        |ui, rows| {
            for offer in &offers[rows] {
                let name = widgets::fitted(ui, &offer.test.id_and_title(), ROOM_BESIDE_A_NAME);
                let line = Button::new((name, Atom::grow(), RichText::new(offer.price).weak()));
                let line = ui.add_enabled(is_enabled, line.truncate().min_size(vec2(ui.available_width(), ROW)));
                let verb = if offer.choice.is_some() { "Choose" } else { "Pin" };
                let price = if offer.choice.is_some() { String::new() } else { format!(", {}", offer.price) };
                if line.accessible_name(format!("{verb} {}{price}", offer.test.id)).clicked() {
                    clicked = Some(offer);
                }
            }
        },
    );
    ui.add_space(6.0);
    clicked
}
