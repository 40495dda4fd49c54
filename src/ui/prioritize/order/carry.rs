//! Tests that have been picked up and not yet dropped: where they are aimed, and the price of every gap.

use std::sync::Arc;

use egui::{Key, Modifiers, Ui};

use crate::facade::prioritize::{Block, Gap, GapPrice, ResultView};
use crate::ui::action::Scene;
use crate::ui::job::Job;
use crate::ui::widgets::{self, Tone};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Pointer,
    Keyboard,
}

pub struct Carry {
    pub block: Block,
    pub input: Input,
    /// `None` while the pointer is beside the lists.
    pub target: Option<Gap>,
    pricing: Job<Vec<Vec<GapPrice>>>,
    /// By share and gap. Empty until they are worked out.
    prices: Vec<Vec<GapPrice>>,
}

pub enum CarryEnd {
    Dropped(Gap),
    Cancelled,
}

/// The place that the keys lead to from `place`, up to `last`, if one of them is pressed.
pub fn place_by_keys(ui: &Ui, place: usize, last: usize) -> Option<usize> {
    const PAGE: usize = 10;
    let leads = [
        (Key::ArrowUp, place.saturating_sub(1)),
        (Key::ArrowDown, place + 1),
        (Key::PageUp, place.saturating_sub(PAGE)),
        (Key::PageDown, place + PAGE),
        (Key::Home, 0),
        (Key::End, last),
    ];
    let (_, new_place) = leads.into_iter().find(|&(key, _)| pressed(ui, Modifiers::NONE, key))?;
    Some(new_place.min(last))
}

/// Takes the key, so that it does not move the focus as well.
pub fn pressed(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    let is_pressed = widgets::pressed(ui, modifiers, key);
    if is_pressed {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    is_pressed
}

impl Carry {
    pub fn begin(scene: &Scene, result: &Arc<ResultView>, block: Block, input: Input) -> Self {
        let result = result.clone();
        let priced = block.clone();
        let pricing = scene.workers.start(move |_| Ok(result.gap_prices(&priced)));
        let target = Some(Gap { share: block.share, before: block.positions[0] });
        Self { block, input, target, pricing, prices: Vec::new() }
    }

    pub fn collect_prices(&mut self, scene: &mut Scene) {
        if let Some(prices) = scene.collect(&mut self.pricing) {
            self.prices = prices;
        }
    }

    pub fn price(&self, gap: Gap) -> Option<&GapPrice> {
        self.prices.get(gap.share)?.get(gap.before)
    }

    /// Says whether a key has moved the aim.
    pub fn aim_by_keys(&mut self, ui: &Ui, result: &ResultView) -> bool {
        let Some(Gap { mut share, before }) = self.target else { return false };
        if pressed(ui, Modifiers::NONE, Key::ArrowLeft) {
            share = share.saturating_sub(1);
        }
        if pressed(ui, Modifiers::NONE, Key::ArrowRight) {
            share = (share + 1).min(result.shares.len() - 1);
        }
        let last = result.shares[share].rows.len();
        let aimed = Some(Gap { share, before: place_by_keys(ui, before, last).unwrap_or(before.min(last)) });
        std::mem::replace(&mut self.target, aimed) != aimed
    }

    pub fn end(&self, ui: &Ui) -> Option<CarryEnd> {
        if pressed(ui, Modifiers::NONE, Key::Escape) {
            return Some(CarryEnd::Cancelled);
        }
        let is_let_go = match self.input {
            Input::Pointer => !ui.input(|input| input.pointer.primary_down()),
            Input::Keyboard => pressed(ui, Modifiers::NONE, Key::Enter),
        };
        if !is_let_go {
            return None;
        }
        match self.target {
            Some(gap) if !self.block.stays_in_place_at(gap) => Some(CarryEnd::Dropped(gap)),
            _ => Some(CarryEnd::Cancelled),
        }
    }

    /// What dropping here would do, and how to go on.
    pub fn explain(&self, ui: &mut Ui, result: &ResultView) {
        if let Some(gap) = self.target {
            let plan = &result.shares[gap.share];
            let mut place = match plan.rows.get(gap.before) {
                Some(row) => format!("Before {}", row.id),
                None => "At the end".to_owned(),
            };
            if result.shares.len() > 1 {
                place += &format!(", for {}", plan.tester);
            }
            let (tone, price) = match self.price(gap) {
                Some(GapPrice::Free) => (Tone::Good, "free".to_owned()),
                Some(GapPrice::Saves(time)) => (Tone::Good, format!("saves {time}")),
                Some(GapPrice::Costs(time)) => (Tone::Warning, format!("costs {time} more")),
                Some(GapPrice::Forbidden(why)) => (Tone::Bad, why.clone()),
                None => (Tone::Plain, "…".to_owned()),
            };
            widgets::note(ui, tone, format!("{place}: {price}"));
        }
        let advice = match self.input {
            Input::Pointer => "Let go to drop. Esc cancels.",
            Input::Keyboard => "The arrow keys choose the gap. Enter drops, and Esc cancels.",
        };
        widgets::quiet(ui, advice);
    }
}
