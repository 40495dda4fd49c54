//! Compiles the recipes of an item that is needed, and those of all that they need in turn.

use std::sync::Arc;

use super::catalogue::Catalogue;
use super::touches::Sides;
use crate::core::model::{Data, limits};
use crate::core::plan::price::Value;
use crate::core::plan::recipes::{MOST_ROUNDS_IN_A_CIRCLE, Recipe, Recipes};
use crate::error::{At, Result};

impl Catalogue {
    pub fn compile_recipes(&mut self, item: usize) -> Result<()> {
        let data = self.items[item].data.clone();
        if !data.has_recipe() && self.items[item].value_rows.is_empty() || self.most_jobs.contains_key(&item) {
            return Ok(());
        }
        let rows = self.items[item].value_rows.clone();
        let changes_cost = |row: &Data| row.has_recipe() || !row.counts_as.is_empty() || !row.takes_settings_time;
        if !data.has_recipe() && !rows.iter().any(|(_, row)| changes_cost(row)) {
            self.most_jobs.insert(item, 1);
            return Ok(());
        }
        limits::at_most(self.items[item].rank.0.0, limits::NESTING, "levels of recipes")?;
        let mut recipes = Recipes { usual: self.recipe(item, &data)?, ..Recipes::default() };
        for (value, row) in &rows {
            recipes.of_values.push((*value, self.recipe(item, row)?));
            for wider in &row.counts_as {
                let wider = self.value(item, wider);
                match recipes.wider_names.iter_mut().find(|(known, _)| *known == wider) {
                    Some((_, values)) => values.push(*value),
                    None => recipes.wider_names.push((wider, vec![*value])),
                }
            }
        }
        recipes.of_values.sort_by_key(|(value, _)| *value);
        self.measure(item, &mut recipes).at(format_args!("the recipe of {}", data.name))?;
        self.items[item].recipes = Some(Arc::new(recipes));
        Ok(())
    }

    /// `row` is the item's own, or that of one of its values. What a value leaves empty is its setting's.
    fn recipe(&mut self, item: usize, row: &Data) -> Result<Recipe> {
        let own = self.items[item].data.clone();
        let sides = Sides {
            needs: if row.needs.is_empty() { &own.needs } else { &row.needs },
            leaves: if row.leaves.is_empty() { &own.leaves } else { &row.leaves },
            role: Some(self.items[item].role),
        };
        let touches = self.touches(&sides, &[]).at(format_args!("the recipe of {}", row.name))?;
        self.count_entries(touches.len())?;
        let mut touches: Vec<_> = touches.into_iter().map(|((other, _), touch)| (other, touch)).collect();
        touches.sort_by_key(|&(other, _)| self.items[other].rank);
        for &(other, _) in &touches {
            if self.is_prepared_after(other, item) {
                self.compile_recipes(other)?;
            }
        }
        Ok(Recipe { time: if row.takes_settings_time { own.add.0 } else { row.add.0 }, touches })
    }

    /// True of all that the recipes of `item` name, but for what they leave in a circle.
    fn is_prepared_after(&self, other: usize, item: usize) -> bool {
        self.items[other].rank > self.items[item].rank
    }

    /// Finds what the recipes reach, and holds their size to the limits.
    fn measure(&mut self, item: usize, recipes: &mut Recipes) -> Result<()> {
        let mut reach = Vec::new();
        for recipe in recipes.all() {
            for &(other, _) in recipe.touches.iter().filter(|&&(other, _)| other != item) {
                reach.push(other);
                if self.is_prepared_after(other, item) {
                    reach.extend(self.items[other].recipes.iter().flat_map(|deeper| &deeper.reach));
                }
            }
        }
        self.count_entries(reach.len())?;
        reach.sort_unstable();
        reach.dedup();
        recipes.reach = reach;

        let is_in_circle = recipes.reach.iter().any(|&other| !self.is_prepared_after(other, item));
        let rounds = if is_in_circle { MOST_ROUNDS_IN_A_CIRCLE } else { 1 };
        let mut most_jobs = 0;
        for value in recipes.of_values.iter().map(|(value, _)| *value).chain([0]).collect::<Vec<_>>() {
            let (jobs, cost) = self.most_to_reach(item, recipes, value)?;
            most_jobs = most_jobs.max(jobs * rounds);
            recipes.highest_cost = recipes.highest_cost.max(cost * rounds as i128);
        }
        self.most_jobs.insert(item, most_jobs);
        Ok(())
    }

    /// The most jobs, and the highest cost, that reaching one value can take by way of other values.
    fn most_to_reach(&self, item: usize, recipes: &Recipes, value: Value) -> Result<(usize, i128)> {
        let (mut jobs, mut cost) = (0, 0);
        let mut next_value = Some(value);
        while let Some(value) = next_value.take() {
            let recipe = recipes.for_value(value);
            jobs += 1;
            cost += i128::from(recipe.time);
            for &(other, touch) in &recipe.touches {
                if other == item {
                    let need = Value::from(touch.need);
                    next_value = Some(recipes.values_that_count_as(need).first().copied().unwrap_or(need));
                    continue;
                }
                let other_item = &self.items[other];
                cost += other_item.price().highest_cost(touch, other_item.initial);
                if touch.is_need() {
                    jobs += self.most_jobs.get(&other).copied().unwrap_or(1);
                    cost += other_item.recipes.as_ref().map_or(0, |deeper| deeper.highest_cost);
                }
            }
            limits::at_most(jobs, limits::JOBS_A_NEED, "jobs to bring about one need")?;
        }
        Ok((jobs, cost))
    }
}
