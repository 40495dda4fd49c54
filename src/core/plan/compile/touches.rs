//! What a test or a recipe does to each item, with `within` and `reset` written out.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::catalogue::Catalogue;
use crate::core::model::phrase::OpenPhrase;
use crate::core::model::{Amount, Entry, Kind, TestCase};
use crate::core::plan::price::Touch;
use crate::core::plan::problem::Effect;
use crate::core::plan::suite::{Case, WHOLE_BENCH};
use crate::error::Result;

/// By item and slot.
type TouchesByPlace = BTreeMap<(usize, u8), Touch>;

const AT_LEAST_ONE: Touch = Touch { need: 1, ..Touch::NONE };

/// The two sides of a test or a recipe.
pub struct Sides<'a> {
    pub needs: &'a [Entry],
    pub leaves: &'a [Entry],
    /// For a recipe, the role that is being prepared.
    pub role: Option<usize>,
}

impl Catalogue {
    pub fn case(&mut self, test: &Arc<TestCase>, phrases: &[OpenPhrase]) -> Result<Case> {
        let devices = test.needs.iter().chain(&test.leaves).map(|entry| &entry.device).chain(&test.devices);
        let mut slots: Vec<_> = devices.map(|device| self.slot(device)).collect();
        slots.sort_unstable();
        slots.dedup();
        let resets = test.leaves.iter().filter(|entry| entry.amount == Amount::Reset);
        let resets: Vec<_> = resets.map(|entry| self.slot(&entry.device)).collect();

        let mut touches = self.touches(&Sides { needs: &test.needs, leaves: &test.leaves, role: None }, &resets)?;
        let mut reach = Vec::new();
        for (&(item, _), _) in touches.iter().filter(|(_, touch)| touch.is_need()) {
            self.compile_recipes(item)?;
            if let Some(recipes) = &self.items[item].recipes {
                reach.push(item);
                reach.extend_from_slice(&recipes.reach);
            }
        }
        self.count_entries(touches.len() + reach.len())?;
        reach.sort_unstable();
        reach.dedup();
        for name in &test.resources {
            let data = self.data(name, Kind::Resource)?;
            touches.insert((self.item(data, WHOLE_BENCH), 0), AT_LEAST_ONE);
        }
        for OpenPhrase { key, wording } in phrases {
            touches.insert((self.phrase(key, wording), 0), AT_LEAST_ONE);
        }
        let mut setups = TouchesByPlace::new();
        for setup in &test.setups {
            let data = self.data(&setup.name, if setup.value.is_some() { Kind::Flag } else { Kind::Config })?;
            let item = self.item(data, WHOLE_BENCH);
            let need = setup.value.as_ref().map_or(1, |value| self.value(item, value)) as i32;
            setups.insert((item, 0), Touch { need, exact: true, ..Touch::NONE });
        }
        Ok(Case {
            test: test.clone(),
            effects: self.effects(touches),
            setups: self.effects(setups),
            reach,
            slots,
            resets,
            weight: test.priority(),
        })
    }

    fn effects(&self, touches: TouchesByPlace) -> Vec<Effect> {
        let mut effects = Vec::with_capacity(touches.len());
        for ((item, slot), touch) in touches {
            // A need for a wider name leaves whichever value it found.
            let recipes = self.items[item].recipes.as_ref();
            let is_wide = recipes.is_some_and(|recipes| !recipes.values_that_count_as(touch.need.into()).is_empty());
            effects.push(Effect { track: item as u32, slot, touch: if is_wide { touch } else { touch.tidied() } });
        }
        effects
    }

    /// A reset applies first, then what `within` empties, then what is listed under leaves.
    pub fn touches(&mut self, sides: &Sides, resets: &[(usize, u8)]) -> Result<TouchesByPlace> {
        let mut touches = self.needs(sides)?;
        for (&(item, slot), touch) in &mut touches {
            *touch = self.after_reset((item, slot), *touch, resets);
        }
        let mut emptied = Vec::new();
        for entry in sides.needs.iter().chain(sides.leaves).filter(|entry| entry.empties()) {
            emptied.push(self.place(entry, sides.role)?);
        }
        let mut seen = FxHashSet::default();
        while let Some((outer, slot)) = emptied.pop() {
            for inner in self.inner_items(outer) {
                if seen.insert((inner, slot)) {
                    let touch = touches.entry((inner, slot)).or_insert(Touch::NONE);
                    *touch = touch.leaving(0);
                    emptied.push((inner, slot));
                }
            }
        }
        for entry in sides.leaves.iter().filter(|entry| entry.amount != Amount::Reset) {
            let place = self.place(entry, sides.role)?;
            let amount = self.amount(place.0, &entry.amount);
            let touch = touches.entry(place).or_insert_with(|| self.after_reset(place, Touch::NONE, resets));
            let is_relative = matches!(entry.amount, Amount::More(_) | Amount::Fewer(_));
            *touch = if is_relative { touch.adding(amount as i32) } else { touch.leaving(amount) };
        }
        Ok(touches)
    }

    fn needs(&mut self, sides: &Sides) -> Result<TouchesByPlace> {
        let mut touches = TouchesByPlace::new();
        let mut present = Vec::new();
        for entry in sides.needs {
            let place = self.place(entry, sides.role)?;
            let need = self.amount(place.0, &entry.amount) as i32;
            touches.insert(place, Touch { need, exact: !matches!(entry.amount, Amount::AtLeast(_)), ..Touch::NONE });
            if entry.asks_for_some() {
                present.push(place);
            }
        }
        while let Some((inner, slot)) = present.pop() {
            if let Some(outer) = self.outer_item(inner)
                && !touches.contains_key(&(outer, slot))
            {
                touches.insert((outer, slot), AT_LEAST_ONE);
                present.push((outer, slot));
            }
        }
        Ok(touches)
    }

    fn after_reset(&self, (item, slot): (usize, u8), touch: Touch, resets: &[(usize, u8)]) -> Touch {
        let item = &self.items[item];
        if resets.contains(&(item.role, slot)) { touch.leaving(item.initial) } else { touch }
    }
}
