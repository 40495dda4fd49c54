//! The one move of the local search: lift a block, and drop it at a gap drawn by Boltzmann weight among all that the
//! rules allow. One such move does the work of as many ordinary proposals as there are gaps.

use std::ops::{Range, RangeInclusive};

use rand::RngExt;

use super::chains::{Chains, Twist};
use crate::plan::Rng;
use crate::plan::kernel::Kernel;
use crate::plan::price::Cost;
use crate::plan::problem::{Role, Sequence};
use crate::plan::tune;

/// A gap that is this many temperatures dearer than the best is never drawn.
const HOPELESS: f64 = 12.0;

pub struct Walk<'a> {
    pub now: Chains<'a>,
    pub rng: Rng,
    /// The positions that steps keep within.
    pub span: Range<usize>,
    shared_roles: Vec<Role>,
    has_afters: bool,
    prices: Vec<Cost>,
    weights: Vec<(f64, usize)>,
    p: [f64; 8],
}

impl<'a> Walk<'a> {
    pub fn new(kernel: &'a Kernel, sequence: Sequence, rng: Rng) -> Self {
        let problem = &kernel.chains;
        let shared_roles =
            problem.shared_roles().filter(|role| problem.tracks.iter().any(|track| track.role == *role)).collect();
        let (now, has_afters) = (Chains::new(kernel, sequence), problem.rules.has_afters());
        let p = [
            tune("SINGLE", 0.5),
            tune("RUN", 0.1),
            tune("LONG", 1.0),
            tune("REV", 0.15),
            tune("WIN", 400.0),
            tune("SWAP", 0.3),
            tune("FLAT", 1.0),
            tune("BASE", 2.0),
        ];
        Self { span: 0..kernel.len(), now, rng, shared_roles, has_afters, prices: Vec::new(), weights: Vec::new(), p }
    }

    /// Makes one move, and gives the work that it took.
    pub fn step(&mut self, temperature: f64) -> usize {
        let block = self.pick_block();
        if !self.now.kernel.chains.rules.pins.is_empty() {
            self.move_among_pins(block, temperature);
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

    fn pick_block(&mut self) -> Range<usize> {
        let at = self.rng.random_range(self.span.clone());
        let kind: f64 = self.rng.random();
        let block = if kind < self.p[0] {
            at..at + 1
        } else if kind < self.p[0] + self.p[1] {
            self.run_around(at)
        } else {
            // Twice as long is half as likely, so that every scale gets about the same work.
            let length = ((self.p[7] / self.rng.random::<f64>().powf(self.p[2])) as usize).min(self.span.len());
            let start = at.saturating_sub(length / 2);
            start..start + length
        };
        let block = block.start.max(self.span.start)..block.end.min(self.span.end);
        let (first, last) = (self.cluster_span(block.start), self.cluster_span(block.end - 1));
        if first == last && self.rng.random() { block } else { first.start..last.end }
    }

    /// The stretch around `at` in which one of that test's cells needs no work. Whole runs of a setting move this way.
    fn run_around(&mut self, at: usize) -> Range<usize> {
        let (problem, test) = (&self.now.kernel.chains, self.now.sequence.order[at]);
        let effects = &problem.effects[test];
        let Some(effect) = effects.get(self.rng.random_range(0..effects.len().max(1))) else { return at..at + 1 };
        let cell = problem.cell(effect, &self.now.sequence.castings[test]);
        let (links, own) = (&self.now.chains[cell].links, self.now.link_at(cell, at));
        let is_seam = |&index: &usize| links[index].touch.want(links[index].have) != links[index].have;
        let first = (0..=own).rev().find(is_seam).unwrap_or(0);
        let last = (own + 1..links.len() - 1).find(is_seam).unwrap_or(links.len() - 1) - 1;
        let place = |index: usize| self.now.place[links[index].test as usize] as usize;
        self.now.work += last - first;
        let run = match self.rng.random_range(0..4) {
            0 => place(first)..at + 1,
            1 => at..place(last) + 1,
            _ => place(first)..place(last) + 1,
        };
        if self.rng.random_range(0..run.len()) < 16 { run } else { at..at + 1 }
    }

    /// The positions of the cluster that stands at `at`.
    pub fn cluster_span(&self, at: usize) -> Range<usize> {
        let cluster = self.now.kernel.chains.rules.cluster_of(self.now.sequence.order[at]);
        let start = cluster.iter().map(|&test| self.now.place[test] as usize).min().unwrap_or(at);
        start..start + cluster.len()
    }

    /// The gaps that keep `after`, and the block's own cluster if it is a part of one; and whether it may be reversed.
    fn allowed_gaps(
        &mut self,
        block: &Range<usize>,
        is_inside: Option<&Range<usize>>,
    ) -> (RangeInclusive<usize>, bool) {
        let (rules, span) = (&self.now.kernel.chains.rules, is_inside.cloned().unwrap_or(self.span.clone()));
        let (mut first, mut last, mut is_reversible) = (span.start, span.end - block.len(), true);
        for &test in self.now.sequence.order[block.clone()].iter().filter(|_| self.has_afters) {
            for at in rules.earlier[test].iter().chain(&rules.later[test]).map(|&other| self.now.place[other] as usize)
            {
                match at {
                    _ if at < block.start => first = first.max(at + 1),
                    _ if at >= block.end => last = last.min(at - block.len()),
                    _ => is_reversible = false,
                }
            }
            self.now.work += rules.earlier[test].len() + rules.later[test].len();
        }
        (first..=last, is_reversible)
    }

    /// On a long order, only the gaps around a test that shares a cell with the lifted block.
    fn window(&mut self, block: &Range<usize>, gaps: RangeInclusive<usize>) -> RangeInclusive<usize> {
        let ((first, last), width) = (gaps.into_inner(), self.p[4] as usize);
        if last - first <= width {
            return first..=last;
        }
        let (problem, test) = (&self.now.kernel.chains, self.now.sequence.order[self.rng.random_range(block.clone())]);
        let effects = &problem.effects[test];
        let anchor = match effects.get(self.rng.random_range(0..=effects.len())) {
            Some(effect) => {
                let links = &self.now.chains[problem.cell(effect, &self.now.sequence.castings[test])].links;
                self.now.gap_before(links[self.rng.random_range(0..(links.len() - 1).max(1))].test as usize)
            }
            None => self.rng.random_range(first..=last),
        };
        let start = anchor.saturating_sub(width / 2).clamp(first, last - width);
        start..=start + width
    }

    fn pick_twist(&mut self, block: &Range<usize>, is_reversible: bool) -> Option<Twist> {
        if !self.shared_roles.is_empty() && self.rng.random_bool(self.p[5]) {
            let role = self.shared_roles[self.rng.random_range(0..self.shared_roles.len())];
            let one = self.rng.random_range(0..role.devices);
            let other = (one + self.rng.random_range(1..role.devices)) % role.devices;
            return Some(Twist::SwapDevices(role, one as u8, other as u8));
        }
        (is_reversible && block.len() > 1 && self.rng.random_bool(self.p[3])).then_some(Twist::Reverse)
    }

    fn splits_a_cluster(&self, gap: usize) -> bool {
        let ((before, behind), unit) = (self.now.sides(gap), &self.now.kernel.chains.rules.unit);
        before < unit.len() && unit.get(before) == unit.get(behind)
    }

    /// Gives the gap that the block went to, and how it was twisted.
    fn move_block(&mut self, block: Range<usize>, temperature: f64) -> (usize, Option<Twist>) {
        let cluster = self.cluster_span(block.start);
        let is_inside = Some(&cluster).filter(|cluster| block.len() < cluster.len());
        let (gaps, is_reversible) = self.allowed_gaps(&block, is_inside);
        let before = self.now.cost;
        self.now.lift(block.clone());
        let gaps = self.window(&block, gaps);
        let twist = self.pick_twist(&block, is_reversible);
        twist.into_iter().for_each(|twist| self.now.twist(twist));
        self.price(&gaps, is_inside.is_some());
        // Staying as it was is always one of the options.
        self.prices.push(before - self.now.cost);
        let drawn = self.draw(temperature);
        let stays = drawn == self.prices.len() - 1;
        let expected = self.now.cost + self.prices[drawn];
        twist.into_iter().filter(|_| stays).for_each(|twist| self.now.twist(twist));
        let gap = if stays { block.start } else { gaps.start() + drawn };
        self.now.drop_at(gap);
        debug_assert_eq!(self.now.cost, expected);
        (gap, twist.filter(|_| !stays))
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

    /// Draws one of `gaps` for the lifted block, which is no part of a cluster. The last gap must be open to it.
    pub fn draw_gap(&mut self, gaps: RangeInclusive<usize>, temperature: f64) -> usize {
        self.price(&gaps, false);
        gaps.start() + self.draw(temperature)
    }

    fn draw(&mut self, temperature: f64) -> usize {
        let least = self.prices.iter().copied().min().unwrap_or(0);
        let dearest = least.saturating_add((temperature * HOPELESS).min(1e17) as Cost);
        self.weights.clear();
        let (mut total, mut at) = (0.0, 0);
        for run in self.prices.chunk_by(|a, b| a == b) {
            if run[0] <= dearest {
                let weight = if run[0] == least {
                    1.0
                } else {
                    f64::from((((least - run[0]) as f64 / temperature) as f32).exp())
                };
                total += weight * if self.p[6] > 0.5 { run.len() as f64 } else { 1.0 };
                self.weights.push((total, at));
            }
            at += run.len();
        }
        self.now.work += 2 * self.weights.len();
        let drawn = self.rng.random::<f64>() * total;
        let (_, first) =
            self.weights[self.weights.partition_point(|&(sum, _)| sum <= drawn).min(self.weights.len() - 1)];
        let run = self.prices[first..].iter().take_while(|&&price| price == self.prices[first]).count();
        first + self.rng.random_range(0..run)
    }

    /// Moves as if there were no pins, puts the pinned tests back, and undoes it all if that fails or costs too much.
    fn move_among_pins(&mut self, block: Range<usize>, temperature: f64) {
        let pins = &self.now.kernel.chains.rules.pins;
        let (gap, twist) = self.move_block(block.clone(), temperature);
        let (mut undo, cost_unpinned) = (vec![(gap..gap + block.len(), block.start, twist)], self.now.cost);
        let strays = |now: &Chains, &(at, test): &(usize, usize)| now.place[test] as usize != at;
        for _ in 0..2 * pins.len() {
            // Tests that were pushed back are fetched from the front, and the others from the back.
            let pushed_back = pins.iter().find(|&&(at, test)| self.now.place[test] as usize > at);
            let Some(&(at, test)) = pushed_back.or_else(|| pins.iter().rfind(|pin| strays(&self.now, pin))) else {
                break;
            };
            let stands = self.now.place[test] as usize;
            let unit = self.cluster_span(stands);
            let gaps = self.allowed_gaps(&unit, None).0;
            let Some(gap) = (unit.start + at).checked_sub(stands).filter(|gap| gaps.contains(gap)) else { break };
            self.now.lift(unit.clone());
            if self.splits_a_cluster(gap) {
                self.now.drop_at(unit.start);
                break;
            }
            self.now.drop_at(gap);
            undo.push((gap..gap + unit.len(), unit.start, None));
        }
        let is_too_dear = (self.now.cost - cost_unpinned) as f64 > -temperature * self.rng.random::<f64>().ln();
        if is_too_dear || pins.iter().any(|pin| strays(&self.now, pin)) {
            for (block, gap, twist) in undo.into_iter().rev() {
                self.now.lift(block);
                twist.into_iter().for_each(|twist| self.now.twist(twist));
                self.now.drop_at(gap);
            }
        }
    }
}
