//! The sequence builder: a box a position, which offers the tests that stand there in some tied sequence.

use egui::{Atom, Button, Popup, PopupCloseBehavior, Ui, vec2};

use super::GroupWish;
use crate::facade::prioritize::{BuilderView, Member, MemberView, TieChoice};
use crate::ui::icons;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, Table, Tone, Width};

#[derive(Default)]
pub struct Builder {
    /// Typed into the open box.
    query: String,
}

impl Builder {
    pub fn show(&mut self, ui: &mut Ui, view: &BuilderView, offers_pins: bool) -> Option<GroupWish> {
        let choice = ui.horizontal_wrapped(|ui| toolbar(ui, view)).inner;
        let mut wish = choice.map(|choice| GroupWish::Tie(view.key, choice));
        let columns = [
            ("", Width::Fixed(36.0)),
            ("Test", Width::Share(2.2)),
            ("Choice", Width::Fixed(100.0)),
            ("", Width::Share(1.0)),
            ("Preparation", Width::Fixed(84.0)),
        ];
        Table::new("positions", &columns).show(ui, view.positions.len(), |ui, at, column| {
            let position = &view.positions[at];
            match column {
                0 => _ = widgets::quiet(ui, (at + 1).to_string()),
                1 => {
                    if let Some(picked) = self.position_box(ui, view, at, offers_pins) {
                        wish = Some(picked);
                    }
                }
                2 if position.is_chosen => _ = widgets::chip(ui, Tone::Accent, "chosen"),
                2 if position.choices > 1 => _ = widgets::quiet(ui, format!("any of {}", position.choices)),
                2 if view.is_exact => _ = widgets::quiet(ui, "only this"),
                2 => _ = widgets::quiet(ui, "no other known"),
                3 => {
                    if let Some(other) = &position.same_needs_as {
                        let why = "The two need the same, and leave what they found";
                        widgets::chip(ui, Tone::Plain, format!("same needs as {other}")).on_hover_text(why);
                    }
                }
                _ => widgets::cell(ui, position.preparation.to_string()),
            }
        });
        wish
    }

    fn position_box(
        &mut self,
        ui: &mut Ui,
        view: &BuilderView,
        position: usize,
        offers_pins: bool,
    ) -> Option<GroupWish> {
        const LIST_WIDTH: f32 = 440.0;
        let label = (id_and_title(&view.positions[position].test), Atom::grow(), icons::DOWN);
        let button = Button::new(label).truncate().min_size(vec2(ui.available_width(), 20.0));
        let button = ui.add(button).accessible_name(format!("Position {}", position + 1));
        let list = |ui: &mut Ui| {
            ui.set_width(LIST_WIDTH);
            let search = widgets::search(ui, &mut self.query, f32::INFINITY);
            if button.clicked() {
                self.query.clear();
                search.request_focus();
            }
            let mut wish = None;
            if view.positions[position].is_chosen && ui.button("Leave it open").clicked() {
                wish = Some(GroupWish::Tie(view.key, TieChoice::LeaveOpen { position }));
            }
            let offers = view.offers(position);
            if let Some(member) = self.offer(ui, "At no extra cost", "Choose", offers.free) {
                wish = Some(GroupWish::Tie(view.key, TieChoice::Put { member, position }));
            }
            let heading = "In no tie here: plan again with it pinned";
            if offers_pins && let Some(member) = self.offer(ui, heading, "Pin", offers.by_pin) {
                wish = Some(GroupWish::Pin(view.key, member, position));
            }
            if wish.is_some() {
                ui.close();
            }
            wish
        };
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(list)?.inner
    }

    /// Lists those of `tests` that the search finds. Gives the one that was clicked.
    fn offer(&self, ui: &mut Ui, heading: &str, verb: &str, mut tests: Vec<&MemberView>) -> Option<Member> {
        const MOST_ROWS: f32 = 6.5;
        tests.retain(|test| widgets::matches(&self.query, [test.id.as_str(), test.title.as_str()]));
        if tests.is_empty() {
            return None;
        }
        widgets::caption(ui, heading);
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut clicked = None;
        let area = egui::ScrollArea::vertical().id_salt(heading).max_height(MOST_ROWS * ROW);
        area.show_rows(ui, ROW, tests.len(), |ui, rows| {
            for test in &tests[rows] {
                let item = Button::new(id_and_title(test)).truncate().min_size(vec2(0.0, ROW));
                if ui.add(item).accessible_name(format!("{verb} {}", test.id)).clicked() {
                    clicked = Some(test.member);
                }
            }
        });
        ui.add_space(6.0);
        clicked
    }
}

fn id_and_title(test: &MemberView) -> String {
    format!("{}  {}", test.id, test.title)
}

fn toolbar(ui: &mut Ui, view: &BuilderView) -> Option<TieChoice> {
    ui.label(widgets::strong(ui, widgets::sentence(&view.count_in_words)));
    let buttons = [
        ("Clear all", view.has_choices, TieChoice::ClearAll),
        ("Fill the rest", view.positions.iter().any(|position| !position.is_chosen), TieChoice::FillTheRest),
        ("Pick at random", view.count > 1u8.into(), TieChoice::Random),
    ];
    let mut pressed = None;
    for (label, is_enabled, choice) in buttons {
        if widgets::button_if(ui, is_enabled, label) {
            pressed = Some(choice);
        }
    }
    pressed
}
