//! The sequence builder: a box a position, which offers the tests that stand there in some tied sequence.

use std::sync::Arc;

use egui::{Atom, Button, Popup, PopupCloseBehavior, Ui, vec2};

use super::GroupWish;
use super::position_box::PositionBox;
use crate::facade::prioritize::{BuilderView, TieChoice};
use crate::ui::action::Scene;
use crate::ui::icons;
use crate::ui::widgets::{self, Table, Tone, Width};

/// For a box's margins and its arrow.
const ROOM_BESIDE_A_NAME: f32 = 36.0;

#[derive(Default)]
pub struct Builder {
    open: Option<PositionBox>,
}

impl Builder {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, view: &Arc<BuilderView>) -> Option<GroupWish> {
        if !Popup::is_any_open(ui.ctx()) {
            self.open = None;
        }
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
                    if let Some(picked) = self.position_box(ui, scene, view, at) {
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
        scene: &mut Scene,
        view: &Arc<BuilderView>,
        position: usize,
    ) -> Option<GroupWish> {
        let name = widgets::fitted(ui, &view.positions[position].test.id_and_title(), ROOM_BESIDE_A_NAME);
        let button =
            Button::new((name, Atom::grow(), icons::DOWN)).truncate().min_size(vec2(ui.available_width(), 20.0));
        let button = ui.add(button).accessible_name(format!("Position {}", position + 1));
        let list = |ui: &mut Ui| {
            self.open.take_if(|open| !open.is_of(view, position));
            let is_new = self.open.is_none();
            let open = self.open.get_or_insert_with(|| PositionBox::open(scene, view, position));
            let wish = open.show(ui, scene, is_new);
            if wish.is_some() {
                self.open = None;
                ui.close();
            }
            wish
        };
        Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(list)?.inner
    }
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
