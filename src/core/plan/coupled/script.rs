//! What a test does to a few tracks, seen without the others.
//!
//! Nothing is known of the others, so a job on one of them may or may not be due, and takes no time. Its recipe still
//! counts where it touches the tracks in view. One of the outcomes is therefore what really happens to them.

use crate::core::plan::price::{Cost, Price, Touch, Value};
use crate::core::plan::problem::Problem;

/// The needs of a test or a recipe in the order in which they are brought about, and then its leaves.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Script {
    needs: Vec<ScriptedNeed>,
    leaves: Vec<(usize, Touch)>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct ScriptedNeed {
    /// `None` for a track that is not in view.
    target: Option<Target>,
    recipe: Script,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Target {
    cell: usize,
    touch: Touch,
    /// For a wider name, the values that count as it.
    will_do: Vec<Value>,
    price: Price,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    pub values: Vec<Value>,
    pub cost: Cost,
}

/// The tracks in view. Their cells are numbered afresh, in the order of `cells`.
pub struct View<'a> {
    pub problem: &'a Problem,
    /// Sorted.
    pub cells: &'a [usize],
}

impl View<'_> {
    pub fn script_of(&self, test: usize, assignment: &[u8]) -> Script {
        let mut script = Script::default();
        for effect in &self.problem.effects[test] {
            let device = self.problem.track(effect).role.device(assignment, effect.slot);
            let mut touch = effect.touch;
            if touch.only_reads() && !self.problem.needs_a_wider_name(effect) {
                touch = touch.need_alone();
            }
            self.add(&mut script, effect.track as usize, device, touch);
        }
        script
    }

    fn add(&self, script: &mut Script, track: usize, device: usize, touch: Touch) {
        let cell = self.cells.binary_search(&(self.problem.tracks[track].first_cell + device)).ok();
        if touch.is_need() {
            let need = self.need(track, device, cell, touch);
            if need.target.is_some() || !need.recipe.is_empty() {
                script.needs.push(need);
            }
        }
        if let Some(cell) = cell
            && touch != touch.need_alone()
        {
            script.leaves.push((cell, Touch { need: 0, exact: false, ..touch }));
        }
    }

    fn need(&self, track: usize, device: usize, cell: Option<usize>, touch: Touch) -> ScriptedNeed {
        let mut touch = touch.need_alone();
        let mut price = self.problem.tracks[track].price;
        let mut will_do = Vec::new();
        let mut script = Script::default();
        if let Some(recipes) = self.problem.recipes_of(track) {
            will_do = recipes.values_that_count_as(touch.need.into()).to_vec();
            if let Some(&first) = will_do.first() {
                touch.need = first as i32;
            }
            let recipe = recipes.for_value(touch.need.into());
            if matches!(price, Price::Setting { .. }) {
                price = Price::Setting { change: recipe.time };
            }
            for &(other, touch) in &recipe.touches {
                self.add(&mut script, other, device, touch);
            }
        }
        ScriptedNeed { target: cell.map(|cell| Target { cell, touch, will_do, price }), recipe: script }
    }
}

impl Script {
    pub fn is_empty(&self) -> bool {
        self.needs.is_empty() && self.leaves.is_empty()
    }

    /// It leaves nothing of its own, and however often it is run, no count grows without end.
    pub fn only_reads(&self) -> bool {
        self.leaves.is_empty() && !self.adds_to_a_count()
    }

    fn adds_to_a_count(&self) -> bool {
        self.leaves.iter().any(|(_, touch)| touch.keeps && touch.by > 0)
            || self.needs.iter().any(|need| need.recipe.adds_to_a_count())
    }

    /// How many needs and leaves it has, through any depth.
    pub fn size(&self) -> usize {
        self.leaves.len() + self.needs.iter().map(|need| 1 + need.recipe.size()).sum::<usize>()
    }

    pub fn outcomes(&self, values: &[Value]) -> Vec<Outcome> {
        let mut outcomes = self.prepare(vec![Outcome { values: values.to_vec(), cost: 0 }]);
        self.finish(&mut outcomes);
        outcomes
    }

    fn prepare(&self, mut outcomes: Vec<Outcome>) -> Vec<Outcome> {
        for need in &self.needs {
            let mut next = Vec::new();
            for outcome in outcomes {
                need.bring_about(outcome, &mut next);
            }
            next.sort_unstable();
            next.dedup_by(|dearer, cheaper| dearer.values == cheaper.values);
            outcomes = next;
        }
        outcomes
    }

    fn finish(&self, outcomes: &mut [Outcome]) {
        for outcome in outcomes {
            for &(cell, touch) in &self.leaves {
                outcome.values[cell] = touch.left(outcome.values[cell]);
            }
        }
    }
}

impl ScriptedNeed {
    fn bring_about(&self, from: Outcome, outcomes: &mut Vec<Outcome>) {
        let mut worked = match &self.target {
            None => {
                outcomes.push(from.clone());
                self.recipe.prepare(vec![from])
            }
            Some(target) => {
                let have = from.values[target.cell];
                let want = target.touch.want(have);
                if have == want || target.will_do.contains(&have) {
                    return outcomes.push(from);
                }
                let mut worked = self.recipe.prepare(vec![from]);
                for outcome in &mut worked {
                    outcome.cost += target.price.between(have, want);
                    outcome.values[target.cell] = want;
                }
                worked
            }
        };
        self.recipe.finish(&mut worked);
        outcomes.append(&mut worked);
    }
}
