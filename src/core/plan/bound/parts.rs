//! A bound for the kept tracks: split them into parts, and let each part have the order that suits it alone.
//!
//! Every track begins as a part. Parts that share many tests are then merged and solved exactly, with an allowance of
//! work that grows, so the bound closes in on the optimum.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{crossings, gilmore_gomory};
use crate::core::plan::ablation::is_off;
use crate::core::plan::assignment;
use crate::core::plan::exact::pattern::Pattern;
use crate::core::plan::exact::prover::Prover;
use crate::core::plan::exact::{Exact, Unfinished};
use crate::core::plan::kernel::{Kernel, is_smooth};
use crate::core::plan::price::Cost;
use crate::core::plan::problem::{Effect, Problem, Track};
use crate::core::plan::rules::Rules;
use crate::core::stop::Effort;

const FIRST_ALLOWANCE: u64 = 100_000;
const LAST_ALLOWANCE: u64 = 500_000_000;
const MOST_TESTS_MERGED: usize = 100;

#[derive(Default)]
struct TrackSet {
    /// Empty once it has been merged into another.
    tracks: Vec<usize>,
    least: Cost,
    is_solved: bool,
}

pub struct Parts {
    users: Vec<Vec<(usize, Effect)>>,
    parts: Vec<TrackSet>,
    least: Cost,
    /// Parts to merge, or to solve where both are the same; and those that took more than the allowance.
    agenda: Vec<(usize, usize)>,
    too_hard: FxHashSet<(usize, usize)>,
    allowance: u64,
}

impl Parts {
    pub fn new(problem: &Problem) -> Self {
        let users = problem.users();
        let part = |(floor, track): (Cost, usize)| {
            let solved = gilmore_gomory::of_track(problem, &problem.tracks[track], &users[track]);
            let solved = solved.filter(|_| !is_off("gilmore_gomory"));
            TrackSet { tracks: vec![track], least: solved.unwrap_or(floor), is_solved: solved.is_some() }
        };
        let parts: Vec<TrackSet> = crossings::of_tracks(problem).into_iter().zip(0..).map(part).collect();
        Self {
            users,
            least: parts.iter().map(|part| part.least).sum(),
            parts,
            agenda: Vec::new(),
            too_hard: FxHashSet::default(),
            allowance: FIRST_ALLOWANCE,
        }
    }

    pub fn least(&self) -> Cost {
        self.least
    }

    /// Says whether more effort could raise the bound further, short of `enough`.
    pub fn raise(&mut self, problem: &Problem, enough: Cost, effort: &mut Effort) -> bool {
        while self.least < enough && self.allowance <= LAST_ALLOWANCE && !is_off("parts") {
            let Some(&(one, other)) = self.agenda.last() else {
                self.draw_up_agenda(problem);
                if self.agenda.is_empty() {
                    self.allowance *= 4;
                    self.too_hard.clear();
                }
                if effort.spend(20 * problem.len() + self.parts.len()) { continue } else { return true }
            };
            let mut tracks = [&self.parts[one].tracks[..], &self.parts[other].tracks].concat();
            tracks.sort_unstable();
            tracks.dedup();
            let known = self.parts[one].least + if one == other { 0 } else { self.parts[other].least };
            // Single tracks give most of the bound, and what is cut off is begun again.
            let allowance = self.allowance * if one == other { 100 } else { 1 };
            match effort.lend(allowance, |effort| solve(&self.alone(problem, &tracks), known, effort)) {
                Ok(least) => {
                    self.least += least - known;
                    self.parts[one] = TrackSet::default();
                    self.parts[other] = TrackSet::default();
                    self.parts.push(TrackSet { tracks, least, is_solved: true });
                }
                Err(_) if effort.is_over() => return true,
                Err(_) => _ = self.too_hard.insert((one, other)),
            }
            self.agenda.pop();
        }
        false
    }

    fn draw_up_agenda(&mut self, problem: &Problem) {
        let unsolved = self.parts.iter().enumerate().filter(|(_, part)| !part.is_solved && !part.tracks.is_empty());
        self.agenda = unsolved.map(|(part, _)| (part, part)).filter(|pair| !self.too_hard.contains(pair)).collect();
        // The others are worth more once the single tracks are solved, which is quick.
        if !self.agenda.is_empty() {
            return;
        }
        let mut parts_of = vec![Vec::new(); problem.len()];
        let mut sizes = vec![0; self.parts.len()];
        for (index, part) in self.parts.iter().enumerate().filter(|(_, part)| part.is_solved) {
            for &(test, _) in part.tracks.iter().flat_map(|&track| &self.users[track]) {
                if parts_of[test].last() != Some(&index) {
                    parts_of[test].push(index);
                    sizes[index] += 1;
                }
            }
        }
        let mut shared: FxHashMap<(usize, usize), usize> = FxHashMap::default();
        for parts in &parts_of {
            for (at, &one) in parts.iter().enumerate() {
                for &other in parts[at + 1..].iter().take(16) {
                    *shared.entry((one, other)).or_default() += 1;
                }
            }
        }
        let union = |(one, other): (usize, usize), shared: usize| sizes[one] + sizes[other] - shared;
        shared.retain(|pair, shared| !self.too_hard.contains(pair) && union(*pair, *shared) <= MOST_TESTS_MERGED);
        let closeness = |(pair, shared): ((usize, usize), usize)| (1000 * shared * shared / union(pair, shared), pair);
        let mut pairs: Vec<_> = shared.into_iter().map(closeness).collect();
        pairs.sort_unstable_by(|a, b| b.cmp(a));
        // A part waits for its closest partner, so that it does not grow large on a distant one.
        let mut is_spoken_for = vec![false; self.parts.len()];
        for (_, (one, other)) in pairs {
            if !is_spoken_for[one] && !is_spoken_for[other] {
                self.agenda.push((one, other));
            }
            is_spoken_for[one] = true;
            is_spoken_for[other] = true;
        }
        self.agenda.reverse();
    }

    /// The tests of `tracks` with no other track and no rule. Of tests that only read alike, one is enough.
    fn alone(&self, problem: &Problem, tracks: &[usize]) -> Problem {
        let mut alone = Problem { roles: problem.roles.clone(), ..Problem::default() };
        let mut tests = std::collections::BTreeMap::new();
        for (&index, track) in tracks.iter().zip(0..) {
            alone.tracks.push(Track { first_cell: alone.start.len(), ..problem.tracks[index] });
            alone.start.extend_from_slice(&problem.start[problem.tracks[index].cells()]);
            for &(test, effect) in &self.users[index] {
                tests.entry(test).or_insert_with(Vec::new).push(Effect { track, ..effect });
            }
        }
        let is_smooth = tracks.iter().all(|&track| is_smooth(&problem.tracks[track], &self.users[track]));
        let mut readers = FxHashSet::default();
        let matters = |effects: &Vec<Effect>| {
            !is_smooth || !effects.iter().all(|e| e.touch.only_reads()) || readers.insert(effects.clone())
        };
        alone.effects = tests.into_values().filter(matters).collect();
        Problem { rules: Rules::none(alone.len()), ..alone }
    }
}

/// The optimum of `problem`, which is at least `known`.
fn solve(problem: &Problem, known: Cost, effort: &mut Effort) -> Exact<Cost> {
    effort.spend(2000 + 200 * problem.len());
    if problem.tracks.len() == 1 {
        let assignments: Option<Vec<_>> =
            problem.effects.iter().map(|effects| assignment::all(problem, effects, 36)).collect();
        return Ok(Pattern::new(problem, &[0], &assignments.ok_or(Unfinished::TooLarge)?, None, effort)?.least);
    }
    let kernel = Kernel::new(problem);
    let mut prover = Prover::new(&kernel, None, effort)?;
    let start = prover.start.clone();
    let mut budget = (known - prover.least).max(0);
    loop {
        let regret = prover.least_regret(prover.no_progress(), &start, budget, effort)?;
        if regret <= budget {
            return Ok(prover.least + regret);
        }
        budget = regret.max(budget + budget / 4);
    }
}
