//! The whole order, a list for each tester, in which tests are moved and locked.

mod carry;
mod list;
mod row;
mod selection;

use std::sync::Arc;

use carry::{Carry, CarryEnd, Input};
use egui::{Key, Modifiers, Ui};
use selection::{Pick, Selection};

use super::history::Version;
use crate::facade::counted;
use crate::facade::prioritize::{Block, Direction, PlanView, Reshape, ResultView};
use crate::ui::action::Scene;
use crate::ui::job::Derived;
use crate::ui::theme::ROW;
use crate::ui::widgets;

const NARROWEST_LIST: f32 = 250.0;
/// Fixed, so that the lists do not change their height when a test is selected or picked up.
const FOOTER_HEIGHT: f32 = 2.0 * ROW + 4.0;

/// A line to scroll into sight.
struct Reveal {
    share: usize,
    position: usize,
}

#[derive(Default)]
pub struct OrderTab {
    selection: Selection,
    carry: Option<Carry>,
    reveal: Option<Reveal>,
    /// The share that has the whole width to itself.
    widened: Option<usize>,
    /// Why the selected test stands where it does, by the result's version, the share and the position.
    reason: Derived<(Version, usize, usize), String>,
}

impl OrderTab {
    pub fn with_selection(block: &Block) -> Self {
        let mut tab = Self::default();
        for &position in block.positions.iter().rev() {
            tab.selection.pick(block.share, position, Pick::Toggle);
        }
        tab.reveal_cursor();
        tab
    }

    /// To be called whenever another result is shown.
    pub fn follow(&mut self, old: &ResultView, new: &ResultView) {
        self.carry = None;
        self.selection.follow(old, new);
        self.reveal_cursor();
    }

    fn reveal_cursor(&mut self) {
        self.reveal = self.selection.cursor().map(|position| Reveal { share: self.selection.share(), position });
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: &mut Scene,
        result: &Arc<ResultView>,
        version: Version,
    ) -> Option<Reshape> {
        let mut reshape = match self.carry {
            Some(_) => self.go_on_carrying(ui, scene, result),
            None => self.read_keys(ui, scene, result),
        };
        widgets::footer(ui, |ui| {
            ui.set_height(FOOTER_HEIGHT);
            ui.spacing_mut().item_spacing.y = 4.0;
            if let Some(carry) = &self.carry {
                carry.explain(ui, result);
            } else if let Some(block) = self.selection.block() {
                self.describe_selection(ui, scene, result, version);
                reshape = ui.horizontal(|ui| self.buttons(ui, scene, result, block)).inner.or(reshape.take());
            } else {
                widgets::quiet(
                    ui,
                    "Tests with no arrow are in listed order. An arrow marks one that moved among them: select it to see why.",
                );
                widgets::quiet(
                    ui,
                    "Drag tests anywhere, or press M to move them by keyboard: each gap shows its price.",
                );
            }
        });
        if let Some(carry) = &mut self.carry
            && carry.input == Input::Pointer
        {
            // The list under the pointer sets it again.
            carry.target = None;
            ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
        }
        if self.lists(ui, result)
            && let Some(block) = self.selection.block()
        {
            self.carry = Some(Carry::begin(scene, result, block, Input::Pointer));
            // The wheel does not scroll while egui drags a widget.
            ui.ctx().stop_dragging();
        }
        reshape
    }

    /// Says whether a drag has begun.
    fn lists(&mut self, ui: &mut Ui, result: &ResultView) -> bool {
        if let [only] = &result.shares[..] {
            return self.list(ui, 0, only);
        }
        if let Some(widened) = self.widened {
            // The keys can lead to another tester's list.
            let share = self.reveal.as_ref().map_or(widened, |reveal| reveal.share);
            self.widened = Some(share);
            return ui.push_id(share, |ui| self.headed_list(ui, share, &result.shares[share])).inner;
        }
        let count = result.shares.len() as f32;
        let spacing = ui.spacing().item_spacing.x;
        let width = ((ui.available_width() + spacing) / count - spacing).floor().max(NARROWEST_LIST);
        let size = egui::vec2(width, ui.available_height());
        let mut begins_drag = false;
        egui::ScrollArea::horizontal().id_salt("testers").show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for (share, plan) in result.shares.iter().enumerate() {
                    ui.allocate_ui_with_layout(size, egui::Layout::top_down(egui::Align::Min), |ui| {
                        ui.set_width(width);
                        begins_drag |= ui.push_id(share, |ui| self.headed_list(ui, share, plan)).inner;
                    });
                }
            });
        });
        begins_drag
    }

    /// One tester's list among several. Says whether a drag has begun.
    fn headed_list(&mut self, ui: &mut Ui, share: usize, plan: &PlanView) -> bool {
        let heading = format!("{}: {}, {}", plan.tester, counted(plan.rows.len(), "test"), plan.finish);
        let is_widened = self.widened.is_some();
        let (label, name) = if is_widened {
            ("All testers", "All testers".into())
        } else {
            ("Widen", format!("Widen {}", plan.tester))
        };
        let (_, is_clicked) = egui::Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.label(widgets::strong(ui, heading)),
            |ui| ui.small_button(label).accessible_name(name).clicked(),
        );
        if is_clicked {
            self.widened = if is_widened { None } else { Some(share) };
            ui.ctx().request_repaint();
        }
        self.list(ui, share, plan)
    }

    fn go_on_carrying(&mut self, ui: &Ui, scene: &mut Scene, result: &ResultView) -> Option<Reshape> {
        let carry = self.carry.as_mut()?;
        carry.collect_prices(scene);
        if carry.input == Input::Keyboard && carry.aim_by_keys(ui, result) {
            self.reveal = carry.target.map(|gap| Reveal { share: gap.share, position: gap.before });
        }
        let end = carry.end(ui)?;
        let block = self.carry.take()?.block;
        match end {
            CarryEnd::Dropped(gap) => Some(Reshape::Move(block, gap)),
            CarryEnd::Cancelled => None,
        }
    }

    fn read_keys(&mut self, ui: &Ui, scene: &Scene, result: &Arc<ResultView>) -> Option<Reshape> {
        if ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx()) {
            return None;
        }
        if let Some(block) = self.selection.block() {
            for (key, direction) in [(Key::ArrowUp, Direction::Earlier), (Key::ArrowDown, Direction::Later)] {
                if carry::pressed(ui, Modifiers::ALT, key) {
                    return Some(Reshape::Nudge(block, direction));
                }
            }
            if widgets::hotkey(ui, Key::L) {
                return Some(Reshape::LockAndPlan(block));
            }
            if widgets::hotkey(ui, Key::M) {
                self.carry = Some(Carry::begin(scene, result, block, Input::Keyboard));
                return None;
            }
        }
        self.select_by_keys(ui, result);
        None
    }

    fn select_by_keys(&mut self, ui: &Ui, result: &ResultView) {
        let cursor = self.selection.cursor();
        let mut share = self.selection.share();
        let has_tests = |share: &usize| !result.shares[*share].rows.is_empty();
        if result.shares.len() > 1 && carry::pressed(ui, Modifiers::NONE, Key::ArrowLeft) {
            share = (0..share).rfind(has_tests).unwrap_or(share);
        }
        if result.shares.len() > 1 && carry::pressed(ui, Modifiers::NONE, Key::ArrowRight) {
            share = (share + 1..result.shares.len()).find(has_tests).unwrap_or(share);
        }
        let Some(last) = result.shares[share].rows.len().checked_sub(1) else { return };
        let position = match carry::place_by_keys(ui, cursor.unwrap_or(0), last) {
            Some(_) if cursor.is_none() => 0,
            Some(position) => position,
            None if share != self.selection.share() => cursor.unwrap_or(0).min(last),
            None => return,
        };
        let pick = if ui.input(|input| input.modifiers.shift) { Pick::Extend } else { Pick::Only };
        self.selection.pick(share, position, pick);
        self.reveal_cursor();
    }

    fn describe_selection(&mut self, ui: &mut Ui, scene: &Scene, result: &ResultView, version: Version) {
        let share = self.selection.share();
        let Some(position) = self.selection.cursor() else { return };
        if self.selection.len() > 1 {
            ui.label(format!("{} are selected.", counted(self.selection.len(), "test")));
            return;
        }
        let plan = result.shares[share].clone();
        match self.reason.get(&scene.workers, (version, share, position), move || Ok(plan.reason(position))) {
            Some(Ok(reason)) => widgets::cell(ui, &*reason),
            Some(Err(why)) => widgets::cell(ui, widgets::sentence(&why)),
            None => widgets::cell(ui, "…"),
        }
    }

    fn buttons(&mut self, ui: &mut Ui, scene: &Scene, result: &Arc<ResultView>, block: Block) -> Option<Reshape> {
        let mut reshape = None;
        let move_button = ui.button("Move…").on_hover_text("M. Alt+Up and Alt+Down move by one place.");
        if move_button.clicked() {
            move_button.surrender_focus();
            self.carry = Some(Carry::begin(scene, result, block.clone(), Input::Keyboard));
        }
        let lock_advice = "L. The selected tests keep their places, and the others are ordered around them.";
        if ui.button("Lock and plan the rest").on_hover_text(lock_advice).clicked() {
            reshape = Some(Reshape::LockAndPlan(block.clone()));
        }
        let rows = &result.shares[block.share].rows;
        if block.positions.iter().any(|&position| rows[position].is_locked) && ui.button("Unlock").clicked() {
            reshape = Some(Reshape::Unlock(block));
        }
        if let Some(last_change) = &result.last_change {
            ui.add(egui::Label::new(egui::RichText::new(last_change).weak()).truncate());
        }
        reshape
    }
}
