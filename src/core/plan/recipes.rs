//! What preparing one data item itself needs and leaves. A bench and a need come in; the work that it takes goes out.

use super::price::{Cost, Price, Touch, Value};
use super::problem::Problem;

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
    /// The values that have a row of their own.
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
        match self.of_values.iter().find(|(own, _)| *own == value) {
            Some((_, recipe)) => recipe,
            None => &self.usual,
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

impl Problem {
    pub fn recipes_of(&self, track: usize) -> Option<&Recipes> {
        self.recipes.get(track)?.as_ref()
    }

    /// Makes the need of `touch` hold on one device, and gives the time that it takes. `watch` hears of each job.
    #[inline]
    pub fn bring_about(
        &self,
        (track, device): (usize, usize),
        touch: Touch,
        values: &mut [Value],
        watch: &mut impl FnMut(Job),
    ) -> Cost {
        let cell = self.tracks[track].first_cell + device;
        let have = values[cell];
        let want = touch.want(have);
        if have == want {
            return 0;
        }
        let job = Job { track, cell, have, want, cost: self.tracks[track].price.between(have, want) };
        if let Some(recipes) = self.recipes_of(track) {
            return self.follow_recipe(recipes, job, values, watch);
        }
        values[cell] = want;
        watch(job);
        job.cost
    }

    fn follow_recipe(
        &self,
        recipes: &Recipes,
        mut job: Job,
        values: &mut [Value],
        watch: &mut impl FnMut(Job),
    ) -> Cost {
        let will_do = recipes.values_that_count_as(job.want);
        if will_do.contains(&job.have) {
            return 0;
        }
        if let Some(&first) = will_do.first() {
            job.want = first;
        }
        let recipe = recipes.for_value(job.want);
        let track = &self.tracks[job.track];
        if matches!(track.price, Price::Setting { .. }) {
            job.cost = recipe.time;
        }
        let device = job.cell - track.first_cell;
        let mut cost = job.cost;
        for &(other, touch) in &recipe.touches {
            cost += self.bring_about((other, device), touch, values, watch);
        }
        values[job.cell] = job.want;
        watch(job);
        for &(other, touch) in &recipe.touches {
            let cell = self.tracks[other].first_cell + device;
            values[cell] = touch.left(values[cell]);
        }
        cost
    }
}
