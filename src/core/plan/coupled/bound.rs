//! A lower bound for a group with recipes or waits.
//!
//! Every track begins as a pattern of its own. Patterns that share tests are then merged and solved, the smallest
//! first, with an allowance of work that grows. So the bound closes in on the optimum.

use rustc_hash::FxHashSet;

use super::pattern::Pattern;
use super::projection::Projection;
use crate::core::plan::ablation::is_off;
use crate::core::plan::bench::Bench;
use crate::core::plan::bound::crossings;
use crate::core::plan::exact::{Exact, Unfinished, spend};
use crate::core::plan::kernel::fixed_cost;
use crate::core::plan::local::anneal::Best;
use crate::core::plan::price::{Cost, Price, Touch};
use crate::core::plan::problem::{Problem, Sequence};
use crate::core::stop::Effort;

/// A pattern's search goes as deep as it has tests.
const MOST_TESTS: usize = 400;
const FIRST_ALLOWANCE: u64 = 20_000_000;
const LAST_ALLOWANCE: u64 = 2_000_000_000;
/// In all patterns together: about 250 MB.
const MOST_SITUATIONS: usize = 5_000_000;

pub struct Bound {
    /// They share no track.
    pub patterns: Vec<Pattern>,
    /// By track, a bound that needs no search.
    floors: Vec<Cost>,
    of_waits: Cost,
    /// The tracks whose patterns are still to be made.
    unbegun: Vec<usize>,
    /// By track: no order changes its cost, so it gains nothing by a merge.
    is_fixed: Vec<bool>,
    /// The tracks of the patterns that took more than the allowance, and of those that would take too much memory.
    too_hard: FxHashSet<Vec<usize>>,
    too_large: FxHashSet<Vec<usize>>,
    allowance: u64,
}

impl Bound {
    pub fn new(problem: &Problem) -> Self {
        let mut is_in_a_recipe = vec![false; problem.tracks.len()];
        for recipe in problem.recipes.iter().flatten().flat_map(|recipes| recipes.all()) {
            for &(track, _) in &recipe.touches {
                is_in_a_recipe[track] = true;
            }
        }
        let mut unbegun = Vec::new();
        let mut is_fixed = Vec::new();
        for (index, (track, users)) in problem.tracks.iter().zip(problem.users()).enumerate() {
            // A script goes through a test's needs once, and in a circle of recipes the tester may do so again.
            let may_be_redone = problem.has_circle && is_in_a_recipe[index];
            if track.kept && !may_be_redone && problem.len() <= MOST_TESTS && !is_off("patterns") {
                unbegun.push(index);
            }
            let stands_alone = !is_in_a_recipe[index] && problem.recipes_of(index).is_none();
            is_fixed.push(stands_alone && fixed_cost(problem, track, &users).is_some());
        }
        Self {
            patterns: Vec::new(),
            floors: floors(problem),
            of_waits: unfilled_wait(problem),
            unbegun,
            is_fixed,
            too_hard: FxHashSet::default(),
            too_large: FxHashSet::default(),
            allowance: FIRST_ALLOWANCE,
        }
    }

    pub fn least(&self) -> Cost {
        let mut of_preparation: Cost = self.floors.iter().sum();
        for pattern in &self.patterns {
            let floor: Cost = pattern.tracks.iter().map(|&track| self.floors[track]).sum();
            of_preparation += (pattern.bound - floor).max(0);
        }
        of_preparation.max(self.of_waits)
    }

    /// Says whether more effort could raise it further.
    pub fn raise(&mut self, problem: &Problem, best: &Best, effort: &mut Effort) -> bool {
        effort.spend(0);
        let has_ended = !effort.is_over() && self.raise_to_the_end(problem, best, effort).is_ok();
        // The small ones are quick to ask, and leave less of a budget to the large.
        self.patterns.sort_by_cached_key(Pattern::size);
        !has_ended
    }

    fn raise_to_the_end(&mut self, problem: &Problem, best: &Best, effort: &mut Effort) -> Exact<()> {
        while let Some(&track) = self.unbegun.last() {
            match Pattern::of_track(problem, track, effort) {
                Ok(pattern) => self.patterns.push(pattern),
                Err(Unfinished::CutOff) => return Err(Unfinished::CutOff),
                Err(Unfinished::TooLarge) => {}
            }
            self.unbegun.pop();
        }
        let paid = paid_by_track(problem, &best.sequence);
        while self.least() < best.cost && self.patterns.iter().map(Pattern::size).sum::<usize>() < MOST_SITUATIONS {
            spend(effort, self.patterns.len().pow(2))?;
            let is_open = |pattern: &Pattern| !pattern.is_solved && self.may_try(&pattern.tracks);
            if let Some(index) = self.patterns.iter().position(is_open) {
                self.solve(index, effort)?;
            } else if let Some(pair) = self.smallest_pair(&paid) {
                self.merge(problem, pair, effort)?;
            } else if !self.too_hard.is_empty() && self.allowance < LAST_ALLOWANCE {
                self.too_hard.clear();
                self.allowance *= 4;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn may_try(&self, tracks: &[usize]) -> bool {
        !self.too_hard.contains(tracks) && !self.too_large.contains(tracks)
    }

    /// A merged pattern that is too much falls apart again.
    fn solve(&mut self, index: usize, effort: &mut Effort) -> Exact<()> {
        let Err(why) = effort.lend(self.allowance, |effort| self.patterns[index].solve(effort)) else { return Ok(()) };
        spend(effort, 0)?;
        let tracks = self.patterns[index].tracks.clone();
        if tracks.len() > 1 {
            let parts = self.patterns.remove(index).into_parts();
            self.patterns.extend(parts);
        }
        match why {
            Unfinished::CutOff => self.too_hard.insert(tracks),
            Unfinished::TooLarge => self.too_large.insert(tracks),
        };
        Ok(())
    }

    /// Two solved patterns that share a test, where the best order pays more than the bound for at least one.
    fn smallest_pair(&self, paid: &[Cost]) -> Option<(usize, usize)> {
        let may_merge = |pattern: &Pattern| pattern.is_solved && !self.is_fixed[pattern.tracks[0]];
        let has_gap = |pattern: &Pattern| pattern.tracks.iter().map(|&track| paid[track]).sum::<Cost>() > pattern.bound;
        let mut pairs = Vec::new();
        for (later, one) in self.patterns.iter().enumerate().filter(|(_, pattern)| may_merge(pattern)) {
            for (earlier, other) in self.patterns[..later].iter().enumerate() {
                if may_merge(other) && (has_gap(one) || has_gap(other)) && one.shares_a_test_with(other) {
                    pairs.push((one.difficulty_with(other), (earlier, later)));
                }
            }
        }
        pairs.sort_unstable();
        pairs.into_iter().map(|(_, pair)| pair).find(|&pair| self.may_try(&self.tracks_of(pair)))
    }

    fn tracks_of(&self, (one, other): (usize, usize)) -> Vec<usize> {
        let mut tracks = [&self.patterns[one].tracks[..], &self.patterns[other].tracks].concat();
        tracks.sort_unstable();
        tracks
    }

    fn merge(&mut self, problem: &Problem, (earlier, later): (usize, usize), effort: &mut Effort) -> Exact<()> {
        let tracks = self.tracks_of((earlier, later));
        match Projection::new(problem, &tracks, effort) {
            Ok(projection) => {
                let parts = vec![self.patterns.remove(later), self.patterns.remove(earlier)];
                self.patterns.push(Pattern::new(tracks, projection, parts));
            }
            Err(Unfinished::CutOff) => return Err(Unfinished::CutOff),
            Err(Unfinished::TooLarge) => _ = self.too_large.insert(tracks),
        }
        Ok(())
    }
}

fn paid_by_track(problem: &Problem, sequence: &Sequence) -> Vec<Cost> {
    let mut paid = vec![0; problem.tracks.len()];
    let mut bench = Bench::new(problem);
    for &test in &sequence.order {
        bench.prepare(test, &sequence.assignments[test], |job| paid[job.track] += job.cost);
        bench.finish(test, &sequence.assignments[test]);
    }
    paid
}

/// What the tests' own steps cannot fill of the longest chain of waits is spent on preparing or idling.
fn unfilled_wait(problem: &Problem) -> Cost {
    let tails = problem.tails();
    let mut longest = tails.iter().copied().max().unwrap_or(0);
    for wait in problem.waits.all.iter().filter(|wait| wait.after.is_none()) {
        longest = longest.max(wait.time + tails[wait.test]);
    }
    longest - problem.durations.iter().sum::<Cost>()
}

/// By track, a bound that only counts, and so is quick at any size. It takes a setting at its lowest time, ignores the
/// needs for wider names, and is 0 for a track that a recipe supplies.
fn floors(problem: &Problem) -> Vec<Cost> {
    let mut is_supplied = vec![false; problem.tracks.len()];
    for recipe in problem.recipes.iter().flatten().flat_map(|recipes| recipes.all()) {
        for &(track, touch) in &recipe.touches {
            let only_needs = touch == touch.need_alone();
            // A stateless bench is left with a recipe's needs whether or not they were paid for.
            is_supplied[track] |= !only_needs || !problem.tracks[track].kept;
        }
    }
    let mut countable = problem.clone();
    for (index, track) in countable.tracks.iter_mut().enumerate() {
        let Some(recipes) = problem.recipes_of(index) else { continue };
        if matches!(track.price, Price::Setting { .. }) {
            track.price = Price::Setting { change: recipes.all().map(|recipe| recipe.time).min().unwrap_or(0) };
        }
        is_supplied[index] |= !track.kept && !recipes.wider_names.is_empty();
    }
    for effect in countable.effects.iter_mut().flatten() {
        if problem.needs_a_wider_name(effect) {
            effect.touch = Touch { need: 0, exact: false, ..effect.touch };
        }
    }
    let mut floors = crossings::of_tracks(&countable);
    for (floor, is_supplied) in floors.iter_mut().zip(is_supplied) {
        if is_supplied {
            *floor = 0;
        }
    }
    floors
}
