//! What preparing one data item itself needs and leaves, and the jobs that a need therefore takes.

use super::price::{Cost, Price, Touch, Value};
use super::problem::Problem;

/// How often [`Problem::bring_about_in_circle`] may work on one need.
pub const MOST_ROUNDS_IN_A_CIRCLE: usize = 4;

/// One way to prepare an item. It names other data by item in a suite, and by track in a problem.
#[derive(Debug, Clone, Default)]
pub struct Recipe {
    /// For a setting, the time to reach the value.
    pub time: Cost,
    /// What it needs and leaves of each, in the order in which the needs are brought about.
    pub touches: Vec<(usize, Touch)>,
}

/// The recipes of one item.
#[derive(Debug, Clone, Default)]
pub struct Recipes {
    pub usual: Recipe,
    /// The values that have a row of their own, sorted.
    pub of_values: Vec<(Value, Recipe)>,
    /// Each wider name, with the values that count as it in the order of the data table.
    pub wider_names: Vec<(Value, Vec<Value>)>,
    /// All the other data that preparing it can need or change, through any depth.
    pub reach: Vec<usize>,
    /// What the recipes' own needs can cost at most, with removing what they leave.
    pub highest_cost: i128,
}

impl Recipes {
    pub fn for_value(&self, value: Value) -> &Recipe {
        match self.of_values.binary_search_by_key(&value, |(own, _)| *own) {
            Ok(index) => &self.of_values[index].1,
            Err(_) => &self.usual,
        }
    }

    pub fn values_that_count_as(&self, wider: Value) -> &[Value] {
        match self.wider_names.iter().find(|(own, _)| *own == wider) {
            Some((_, values)) => values,
            None => &[],
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Recipe> {
        self.of_values.iter().map(|(_, recipe)| recipe).chain([&self.usual])
    }

    /// The value that the tester sets to meet a need for `want`. `None` where `have` meets it.
    fn value_to_set(&self, have: Value, want: Value) -> Option<Value> {
        let will_do = self.values_that_count_as(want);
        if have == want || will_do.contains(&have) { None } else { Some(will_do.first().copied().unwrap_or(want)) }
    }

    /// The same recipes with other numbers for the data. Data with no new number is left out.
    pub fn renumbered(&self, new_number: impl Fn(usize) -> Option<usize>) -> Self {
        let renumber = |recipe: &Recipe| Recipe {
            time: recipe.time,
            touches: recipe.touches.iter().filter_map(|&(old, touch)| Some((new_number(old)?, touch))).collect(),
        };
        Self {
            usual: renumber(&self.usual),
            of_values: self.of_values.iter().map(|(value, recipe)| (*value, renumber(recipe))).collect(),
            wider_names: self.wider_names.clone(),
            reach: self.reach.iter().filter_map(|&old| new_number(old)).collect(),
            highest_cost: self.highest_cost,
        }
    }
}

/// One change that the tester makes to one cell.
#[derive(Debug, Clone, Copy)]
pub struct Job {
    pub track: usize,
    pub cell: usize,
    pub have: Value,
    pub want: Value,
    /// Without the jobs that its recipe called for.
    pub cost: Cost,
}

/// A need on one device.
#[derive(Debug, Clone, Copy)]
pub struct Need {
    pub track: usize,
    pub device: usize,
    pub touch: Touch,
}

impl Problem {
    pub fn recipes_of(&self, track: usize) -> Option<&Recipes> {
        self.recipes.get(track)?.as_ref()
    }

    /// Whether a recipe leaves data changed that is prepared before its own.
    pub fn recipes_close_a_circle(&self) -> bool {
        for (track, recipes) in self.recipes.iter().enumerate() {
            let mut touches = recipes.iter().flat_map(Recipes::all).flat_map(|recipe| &recipe.touches);
            if touches.any(|&(other, _)| other < track) {
                return true;
            }
        }
        false
    }

    /// Makes `needs` hold, which come highest first, and gives the time that it takes. `watch` hears of each job.
    #[inline]
    pub fn bring_about_all(
        &self,
        needs: impl Iterator<Item = Need>,
        values: &mut [Value],
        watch: &mut impl FnMut(Job),
    ) -> Cost {
        if self.has_circle {
            let needs: Vec<Need> = needs.filter(|need| need.touch.is_need()).collect();
            return self.bring_about_in_circle(&needs, values, watch);
        }
        let mut cost = 0;
        for need in needs {
            cost += self.bring_about(need, values, watch);
        }
        cost
    }

    /// Here the work for one need can undo another. Where it does not, this costs what one round does.
    fn bring_about_in_circle(&self, needs: &[Need], values: &mut [Value], watch: &mut impl FnMut(Job)) -> Cost {
        let mut cost = 0;
        for (index, &need) in needs.iter().enumerate() {
            if self.would_change_any(need, &needs[..index], values) {
                cost += self.bring_about(need, values, watch);
            }
        }
        for &need in needs.iter().chain(needs) {
            cost += self.bring_about(need, values, watch);
        }
        // Needs that undo each other every time are met without their recipes, so that all hold in the end.
        for &need in needs {
            if let Some(job) = self.job_for(need, values) {
                values[job.cell] = job.want;
                watch(job);
                cost += job.cost;
            }
        }
        cost
    }

    /// Whether `need` takes work whose own recipe names one of `others`.
    fn would_change_any(&self, need: Need, others: &[Need], values: &[Value]) -> bool {
        let (Some(recipes), Some(job)) = (self.recipes_of(need.track), self.job_for(need, values)) else {
            return false;
        };
        let is_needed = |track: usize| others.iter().any(|other| other.track == track && other.device == need.device);
        recipes.for_value(job.want).touches.iter().any(|&(track, _)| track != need.track && is_needed(track))
    }

    /// `None` where the need holds.
    #[inline]
    fn job_for(&self, Need { track, device, touch }: Need, values: &[Value]) -> Option<Job> {
        let cell = self.tracks[track].first_cell + device;
        let have = values[cell];
        let want = touch.want(have);
        if have == want {
            return None;
        }
        let price = self.tracks[track].price;
        if let (Price::Setting { .. }, Some(recipes)) = (price, self.recipes_of(track)) {
            let want = recipes.value_to_set(have, want)?;
            return Some(Job { track, cell, have, want, cost: recipes.for_value(want).time });
        }
        Some(Job { track, cell, have, want, cost: price.between(have, want) })
    }

    #[inline]
    fn bring_about(&self, need: Need, values: &mut [Value], watch: &mut impl FnMut(Job)) -> Cost {
        let Some(job) = self.job_for(need, values) else { return 0 };
        if let Some(recipes) = self.recipes_of(need.track) {
            return self.follow_recipe(recipes.for_value(job.want), need, job, values, watch);
        }
        values[job.cell] = job.want;
        watch(job);
        job.cost
    }

    fn follow_recipe(
        &self,
        recipe: &Recipe,
        need: Need,
        mut job: Job,
        values: &mut [Value],
        watch: &mut impl FnMut(Job),
    ) -> Cost {
        let own_needs = recipe.touches.iter().map(|&(track, touch)| Need { track, device: need.device, touch });
        let cost = self.bring_about_all(own_needs, values, watch);
        // In a circle, the recipe's needs may have changed the very data that is being prepared.
        if self.has_circle && values[job.cell] != job.have {
            let Some(now) = self.job_for(need, values) else { return cost };
            job = now;
        }
        values[job.cell] = job.want;
        watch(job);
        for &(other, touch) in &recipe.touches {
            let cell = self.tracks[other].first_cell + need.device;
            values[cell] = touch.left(values[cell]);
        }
        cost + job.cost
    }
}
