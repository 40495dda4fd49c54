//! The main move of the local search: lift a block, and drop it at a gap drawn among the cheapest of all that the
//! rules allow. One such move does the work of as many ordinary proposals as there are gaps.

use std::ops::{Range, RangeInclusive};

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::chains::{Chains, DeviceSwap};
use super::snapshot::Snapshot;
use crate::core::cooling::tolerance;
use crate::core::plan::ablation::is_off;
use crate::core::plan::kernel::Kernel;
use crate::core::plan::price::{Cost, Price};
use crate::core::plan::problem::{Effect, Role, Sequence};
use crate::core::random::Rng;

/// A draw looks at this many gaps as one, and on average takes a gap up to this many temperatures dearer than the best.
const STRETCH: usize = 8;
const GENEROSITY: f64 = 1.8;
/// The share of the blocks that swap their devices.
const SHARE_SWAPPED: f64 = 0.3;

/// Where tests are wide, a move weighs fewer gaps, so that it still ends within a moment.
const MOST_WORK_PRICING: usize = 100_000;
/// A higher share of the entries changes nothing more.
const MOSTLY_SETTINGS: f64 = 0.55;

/// How a walk moves. Settings make long runs, which have to move whole and far, so their share of the entries decides.
struct MoveMix {
    /// The shares of the moves that ruin and recreate; and of the blocks that are one test, and that are a run.
    ruins: f64,
    singles: f64,
    runs: f64,
    /// Of the power law of the other blocks' lengths.
    exponent: f64,
    /// The most gaps that one move weighs.
    window: usize,
}

impl MoveMix {
    /// The best mixes in trials on synthetic suites of counts alone, and of mostly settings.
    const FOR_COUNTS: Self = Self { ruins: 0.2, singles: 0.82, runs: 0.12, exponent: 0.6, window: 1000 };
    const FOR_SETTINGS: Self = Self { ruins: 0.64, singles: 0.545, runs: 0.2575, exponent: 1.095, window: 1220 };

    /// Between those two, by the share of the entries that are of settings.
    fn of(settings: f64) -> Self {
        let between = |low: f64, high: f64| low + (high - low) * settings / MOSTLY_SETTINGS;
        let (low, high) = (Self::FOR_COUNTS, Self::FOR_SETTINGS);
        Self {
            ruins: between(low.ruins, high.ruins),
            singles: between(low.singles, high.singles),
            runs: between(low.runs, high.runs),
            exponent: between(low.exponent, high.exponent),
            window: between(low.window as f64, high.window as f64) as usize,
        }
    }
}

pub struct Walk<'a> {
    pub now: Chains<'a>,
    pub rng: Rng,
    /// The positions that steps keep within.
    pub span: Range<usize>,
    shared_roles: Vec<Role>,
    has_afters: bool,
    prices: Vec<Cost>,
    cheapest: Vec<Cost>,
    positions: Vec<usize>,
    pub(super) snapshot: Snapshot,

    /// The share of the entries that are of settings. Those freeze early.
    pub(super) of_settings: f64,
    mix: MoveMix,
}

impl<'a> Walk<'a> {
    pub fn new(kernel: &'a Kernel, sequence: Sequence, rng: Rng) -> Self {
        let problem = &kernel.chains;
        let shared_roles =
            problem.shared_roles().filter(|role| problem.tracks.iter().any(|track| track.role == *role)).collect();
        let now = Chains::new(kernel, sequence);
        let has_afters = problem.rules.has_afters();
        let is_setting = |effect: &&Effect| matches!(problem.track(effect).price, Price::Setting { .. });
        let effects = || problem.effects.iter().flatten();
        let of_settings =
            (effects().filter(is_setting).count() as f64 / effects().count().max(1) as f64).min(MOSTLY_SETTINGS);
        let mut mix = MoveMix::of(of_settings);
        if is_off("ruin_and_recreate") {
            mix.ruins = 0.0;
        }
        if is_off("blocks") {
            mix.singles = 1.0;
        }
        let work_a_gap = now.rows.len() + kernel.neighbours.as_ref().map_or(1, |neighbours| 2 * neighbours.work());
        mix.window = mix.window.min(MOST_WORK_PRICING / work_a_gap).max(STRETCH);
        Self {
            span: 0..kernel.len(),
            now,
            rng,
            shared_roles,
            has_afters,
            prices: Vec::new(),
            cheapest: Vec::new(),
            positions: Vec::new(),
            snapshot: Snapshot::default(),
            of_settings,
            mix,
        }
    }

    /// Makes one move, and gives the work that it took.
    pub fn step(&mut self, temperature: f64) -> usize {
        let block = self.pick_block();
        if !self.now.kernel.chains.rules.pins.is_empty() {
            self.move_among_pins(block, temperature);
        } else if self.rng.random_bool(self.mix.ruins) {
            self.ruin_and_recreate(temperature);
        } else {
            self.move_block(block, temperature);
        }
        std::mem::take(&mut self.now.work)
    }

    /// How much dearer than its best gap the next best is, for a test drawn at random.
    pub fn smallest_rise(&mut self) -> Option<Cost> {
        let at = self.rng.random_range(0..self.now.kernel.len());
        self.now.lift(at..at + 1);
        let gaps = self.window(&(at..at + 1), 0..=self.now.kernel.len() - 1);
        self.now.price(gaps, &mut self.prices);
        self.now.drop_at(at);
        let least = *self.prices.iter().min()?;
        self.prices.iter().map(|price| price - least).filter(|&rise| rise > 0).min()
    }

    /// What a test that is set aside would cost at each gap.
    pub(super) fn price_everywhere(&mut self, test: usize) -> &[Cost] {
        self.now.take_up(test);
        self.price(&(0..=self.now.kernel.len() - 1), false);
        self.now.put_down();
        &self.prices
    }

    fn pick_block(&mut self) -> Range<usize> {
        let at = self.rng.random_range(self.span.clone());
        let kind: f64 = self.rng.random();
        let MoveMix { singles, runs, exponent, .. } = self.mix;
        let block = if kind < singles {
            at..at + 1
        } else if kind < singles + runs {
            self.run_around(at)
        } else {
            // Lengths follow a power law, so that every scale gets some of the work.
            let length = ((2.0 / self.rng.random::<f64>().powf(exponent)) as usize).min(self.span.len());
            let start = at.saturating_sub(length / 2);
            start..start + length
        };
        let block = block.start.max(self.span.start)..block.end.min(self.span.end);
        let first = self.cluster_span(block.start);
        let last = self.cluster_span(block.end - 1);
        if first == last && self.rng.random() { block } else { first.start..last.end }
    }

    /// For one cell of the test `at` this position, the positions of the tests around it among which it needs no work.
    pub(super) fn run_at(&mut self, at: usize) -> Option<&[usize]> {
        let problem = &self.now.kernel.chains;
        let test = self.now.sequence.order[at];
        let cell = problem.cell(problem.effects[test].choose(&mut self.rng)?, &self.now.sequence.assignments[test]);
        self.now.run(cell, at, &mut self.positions);
        Some(&self.positions)
    }

    /// The positions of such a run, or of one side of it. Whole runs of a setting move this way.
    fn run_around(&mut self, at: usize) -> Range<usize> {
        let Some(&[start, .., last]) = self.run_at(at) else { return at..at + 1 };
        let end = last + 1;
        let run = match self.rng.random_range(0..4) {
            0 => start..at + 1,
            1 => at..end,
            _ => start..end,
        };
        if self.rng.random_range(0..run.len()) < 16 { run } else { at..at + 1 }
    }

    /// The positions of the cluster that stands at `at`.
    pub fn cluster_span(&self, at: usize) -> Range<usize> {
        let (rules, order) = (&self.now.kernel.chains.rules, &self.now.sequence.order);
        let size = rules.cluster_of(order[at]).len();
        let earliest = (at + 1).saturating_sub(size);
        let start = earliest + order[earliest..at].partition_point(|&test| rules.unit[test] != rules.unit[order[at]]);
        start..start + size
    }

    /// The gaps that keep `after`, and the block's own cluster if it is a part of one.
    pub(super) fn allowed_gaps(
        &mut self,
        block: &Range<usize>,
        is_inside: Option<&Range<usize>>,
    ) -> RangeInclusive<usize> {
        let rules = &self.now.kernel.chains.rules;
        let span = is_inside.cloned().unwrap_or(self.span.clone());
        let mut first = span.start;
        let mut last = span.end - block.len();
        if !self.has_afters {
            return first..=last;
        }
        for &test in &self.now.sequence.order[block.clone()] {
            for at in rules.earlier[test].iter().chain(&rules.later[test]).map(|&other| self.now.place[other] as usize)
            {
                match at {
                    _ if at < block.start => first = first.max(at + 1),
                    _ if at >= block.end => last = last.min(at - block.len()),
                    _ => {}
                }
            }
            self.now.work += rules.earlier[test].len() + rules.later[test].len();
        }
        first..=last
    }

    /// On a long order, only the gaps around a test that shares a cell with the lifted block.
    pub(super) fn window(&mut self, block: &Range<usize>, gaps: RangeInclusive<usize>) -> RangeInclusive<usize> {
        let (first, last) = gaps.into_inner();
        let width = self.mix.window;
        if last - first <= width {
            return first..=last;
        }
        let problem = &self.now.kernel.chains;
        let test = self.now.sequence.order[self.rng.random_range(block.clone())];
        let effects = &problem.effects[test];
        let cell = effects.get(self.rng.random_range(0..=effects.len()));
        let cell = cell.map(|effect| problem.cell(effect, &self.now.sequence.assignments[test]));
        let anchor = match cell.and_then(|cell| self.now.chains[cell].links.split_last()?.1.choose(&mut self.rng)) {
            Some(link) => self.now.gap_before(link.test as usize),
            None => self.rng.random_range(first..=last),
        };
        let start = anchor.saturating_sub(width / 2).clamp(first, last - width);
        start..=start + width
    }

    fn pick_swap(&mut self) -> Option<DeviceSwap> {
        if self.shared_roles.is_empty() || !self.rng.random_bool(SHARE_SWAPPED) {
            return None;
        }
        let role = self.shared_roles[self.rng.random_range(0..self.shared_roles.len())];
        let one = self.rng.random_range(0..role.devices);
        let other = (one + self.rng.random_range(1..role.devices)) % role.devices;
        Some(DeviceSwap { role, one: one as u8, other: other as u8 })
    }

    fn splits_a_cluster(&self, gap: usize) -> bool {
        let (before, behind) = self.now.sides(gap);
        let unit = &self.now.kernel.chains.rules.unit;
        before < unit.len() && unit.get(before) == unit.get(behind)
    }

    /// Gives the gap that the block went to, and the devices that it swapped.
    fn move_block(&mut self, block: Range<usize>, temperature: f64) -> (usize, Option<DeviceSwap>) {
        let cluster = self.cluster_span(block.start);
        let is_inside = Some(&cluster).filter(|cluster| block.len() < cluster.len());
        let gaps = self.allowed_gaps(&block, is_inside);
        let before = self.now.cost;
        self.now.lift(block.clone());
        let gaps = self.window(&block, gaps);
        let swap = self.pick_swap();
        if let Some(swap) = swap {
            self.now.swap_devices(swap);
        }
        self.price(&gaps, is_inside.is_some());
        // Staying as it was is always one of the options.
        self.prices.push(before - self.now.cost);
        let drawn = self.draw(temperature);
        let stays = drawn == self.prices.len() - 1;
        let expected = self.now.cost + self.prices[drawn];
        if stays && let Some(swap) = swap {
            self.now.swap_devices(swap);
        }
        let gap = if stays { block.start } else { gaps.start() + drawn };
        self.now.drop_at(gap);
        debug_assert_eq!(self.now.cost, expected);
        (gap, if stays { None } else { swap })
    }

    fn price(&mut self, gaps: &RangeInclusive<usize>, is_inside_cluster: bool) {
        self.now.price(gaps.clone(), &mut self.prices);
        if !is_inside_cluster && self.now.kernel.chains.rules.has_clusters() {
            for gap in gaps.clone() {
                if self.splits_a_cluster(gap) {
                    self.prices[gap - gaps.start()] = Cost::MAX;
                }
            }
        }
    }

    /// Draws one of `gaps` for the lifted block, which is no part of a cluster; unless each would split one.
    pub fn draw_open_gap(&mut self, gaps: RangeInclusive<usize>, temperature: f64) -> Option<usize> {
        self.price(&gaps, false);
        if self.prices.iter().all(|&price| price == Cost::MAX) {
            return None;
        }
        Some(gaps.start() + self.draw(temperature))
    }

    /// Draws one of `gaps`, which lie within the lifted block's own cluster.
    pub(super) fn draw_gap_in_cluster(&mut self, gaps: RangeInclusive<usize>, temperature: f64) -> usize {
        self.price(&gaps, true);
        gaps.start() + self.draw(temperature)
    }

    /// Draws how much dearer than the best a gap may be, then a stretch that has such gaps, then one of them. Unlike
    /// Boltzmann weights, this does not favour a wide plateau over a narrow dip.
    fn draw(&mut self, temperature: f64) -> usize {
        let (stretches, rest) = self.prices.as_chunks::<STRETCH>();
        let cheapest = |prices: &[Cost]| prices.iter().fold(Cost::MAX, |least, &price| least.min(price));
        self.cheapest.clear();
        self.cheapest.extend(stretches.iter().map(|prices| cheapest(prices)).chain([cheapest(rest)]));
        let dearest = cheapest(&self.cheapest).saturating_add(self.tolerance(temperature * GENEROSITY));
        let from = STRETCH * any_up_to(dearest, &self.cheapest, &mut self.positions, &mut self.rng);
        from + any_up_to(
            dearest,
            &self.prices[from..self.prices.len().min(from + STRETCH)],
            &mut self.positions,
            &mut self.rng,
        )
    }

    /// How much dearer a move may come out.
    pub(super) fn tolerance(&mut self, temperature: f64) -> Cost {
        tolerance(temperature, &mut self.rng) as Cost
    }

    /// Moves as if there were no pins, puts the pinned tests back, and undoes it all if that fails or costs too much.
    fn move_among_pins(&mut self, block: Range<usize>, temperature: f64) {
        let pins = &self.now.kernel.chains.rules.pins;
        let (gap, swap) = self.move_block(block.clone(), temperature);
        let mut undo = vec![(gap..gap + block.len(), block.start, swap)];
        let cost_unpinned = self.now.cost;
        let strays = |now: &Chains, &(at, test): &(usize, usize)| now.place[test] as usize != at;
        for _ in 0..2 * pins.len() {
            // Tests that were pushed back are fetched from the front, and the others from the back.
            let pushed_back = pins.iter().find(|&&(at, test)| self.now.place[test] as usize > at);
            let Some(&(at, test)) = pushed_back.or_else(|| pins.iter().rfind(|pin| strays(&self.now, pin))) else {
                break;
            };
            let stands = self.now.place[test] as usize;
            let unit = self.cluster_span(stands);
            let gaps = self.allowed_gaps(&unit, None);
            let Some(gap) = (unit.start + at).checked_sub(stands).filter(|gap| gaps.contains(gap)) else { break };
            self.now.lift(unit.clone());
            if self.splits_a_cluster(gap) {
                self.now.drop_at(unit.start);
                break;
            }
            self.now.drop_at(gap);
            undo.push((gap..gap + unit.len(), unit.start, None));
        }
        let is_too_dear = self.now.cost - cost_unpinned > self.tolerance(temperature);
        if is_too_dear || pins.iter().any(|pin| strays(&self.now, pin)) {
            for (block, gap, swap) in undo.into_iter().rev() {
                self.now.lift(block);
                if let Some(swap) = swap {
                    self.now.swap_devices(swap);
                }
                self.now.drop_at(gap);
            }
        }
    }
}

/// The index of one of the `prices` that are at most `dearest`, of which there is one at least.
#[inline]
fn any_up_to(dearest: Cost, prices: &[Cost], scratch: &mut Vec<usize>, rng: &mut Rng) -> usize {
    scratch.resize(scratch.len().max(prices.len()), 0);
    let mut count = 0;
    let open = &mut scratch[..];
    for (at, &price) in prices.iter().enumerate() {
        open[count] = at;
        count += usize::from(price <= dearest);
    }
    open[rng.random_range(0..count)]
}
