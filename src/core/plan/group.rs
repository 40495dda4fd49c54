//! One closure group while it is searched: the best order, the bound, and the proof so far. Threads share it.

use std::sync::{Arc, Mutex, OnceLock};

use super::bound::Bound;
use super::bound::held_karp::{HeldKarp, ReducedCosts};
use super::coupled;
use super::coupled::exact::{Memory, Solver};
use super::exact::prover::{MOST_TESTS, Prover};
use super::exact::{Exact, Unfinished};
use super::kernel::Kernel;
use super::local::anneal::Best;
use super::local::successive_halving::SuccessiveHalving;
use super::local::walk::Walk;
use super::locked;
use super::price::Cost;
use super::problem::{Problem, Sequence};
use super::ties::{Narrowed, Ties};
use crate::core::cooling::Cooling;
use crate::core::random::Rng;
use crate::core::stop::Effort;

/// Situations that the exact searches of one plan may remember between them: about 300 MB.
pub const MOST_SITUATIONS: usize = 7_000_000;
/// Of the orders that tie with the best, this many are kept to look for further ties from.
const MOST_ALSO_KEPT: usize = 40;
/// The exact search of a coupled group raises its budget by this part of the best cost at a time. Each step leaves a
/// higher bound behind, in case the proof does not come.
const BUDGET_STEP_ONE_IN: Cost = 25;
/// Up to here a proof usually comes, however long nothing is gained on the way.
const MOST_TESTS_USUALLY_PROVED: usize = 32;
/// A bound is close where the gap is at most this part of the cost.
const CLOSE_WITHIN_ONE_IN: Cost = 8;

#[derive(Clone)]
pub struct Standing {
    pub best: Best,
    /// Other orders of the same cost.
    pub also: Vec<Sequence>,
    pub bound: Cost,
    pub all_ties: Option<Arc<Narrowed>>,
    /// Nothing more can be learned, and `best` does not depend on how the threads ran.
    pub is_done: bool,
    /// The last search ended because it had stopped gaining.
    pub is_idle: bool,
}

enum Proof {
    NotBegun,
    Going(Box<Prover>),
    GoingCoupled(Box<Memory>),
    Over,
}

pub struct Group {
    pub problem: Arc<Problem>,
    /// The listed order, mended.
    pub first: Sequence,
    pub halving: SuccessiveHalving,
    kernel: OnceLock<Kernel>,
    standing: Mutex<Standing>,
    bound: OnceLock<Mutex<Bound>>,
    coupled_bound: OnceLock<Mutex<coupled::bound::Bound>>,
    proof: Mutex<Proof>,
}

impl Group {
    pub fn new(problem: Problem, first: Sequence) -> Self {
        let best = Best { cost: problem.cost(&first), sequence: first.clone() };
        let most_tests = if problem.is_coupled() { coupled::space::MOST_TESTS } else { MOST_TESTS };
        let mut proof = if problem.len() <= most_tests { Proof::NotBegun } else { Proof::Over };
        let mut standing =
            Standing { best, also: Vec::new(), bound: 0, all_ties: None, is_done: false, is_idle: false };
        if problem.rules.allow_only(&first.order) && !problem.assignments_matter_later() {
            let mut ties = Ties::only(&first);
            ties.is_exact = true;
            standing.all_ties = Some(Arc::new(Narrowed::all(Arc::new(ties))));
            standing.bound = standing.best.cost;
            standing.is_done = true;
            proof = Proof::Over;
        }
        Self {
            problem: Arc::new(problem),
            first,
            halving: SuccessiveHalving::default(),
            kernel: OnceLock::new(),
            standing: Mutex::new(standing),
            bound: OnceLock::new(),
            coupled_bound: OnceLock::new(),
            proof: Mutex::new(proof),
        }
    }

    pub fn len(&self) -> usize {
        self.problem.len()
    }

    /// Only for a group that is not coupled.
    pub fn kernel(&self) -> &Kernel {
        debug_assert!(!self.problem.is_coupled());
        // Building uses the thread pool, whose waiting threads must not find this cell locked.
        self.kernel.get().unwrap_or_else(|| {
            let kernel = Kernel::new(&self.problem);
            self.kernel.get_or_init(|| kernel)
        })
    }

    /// The range in which the group freezes, judged by the moves away from `near`.
    pub fn cooling(&self, near: Sequence, rng: Rng) -> Cooling {
        if self.problem.is_coupled() {
            return coupled::annealing::cooling(&self.problem);
        }
        Walk::new(self.kernel(), near, rng).cooling()
    }

    /// One run of the annealing that suits the group. `report` hears of the best so far, and may end the run.
    pub fn anneal(
        &self,
        from: Sequence,
        cooling: Cooling,
        rng: Rng,
        effort: &mut Effort,
        report: &mut dyn FnMut(&Best) -> bool,
    ) -> Best {
        if self.problem.is_coupled() {
            return coupled::annealing::anneal(&self.problem, from, cooling, rng, effort, report);
        }
        Walk::new(self.kernel(), from, rng).anneal(cooling, effort, report)
    }

    pub fn standing(&self) -> Standing {
        locked(&self.standing).clone()
    }

    pub fn best(&self) -> Best {
        locked(&self.standing).best.clone()
    }

    pub fn cost_and_bound(&self) -> (Cost, Cost) {
        let standing = locked(&self.standing);
        (standing.best.cost, standing.bound)
    }

    pub fn gap(&self) -> Cost {
        let (cost, bound) = self.cost_and_bound();
        cost - bound
    }

    pub fn is_done(&self) -> bool {
        locked(&self.standing).is_done
    }

    pub fn set_idle(&self, is_idle: bool) {
        locked(&self.standing).is_idle = is_idle;
    }

    /// This search has no more to do on it.
    pub fn is_settled(&self) -> bool {
        let standing = locked(&self.standing);
        standing.is_done || standing.is_idle
    }

    /// Keeps `found` if it is better. Of equals it keeps the nearer to the listed order, whichever came first.
    pub fn offer(&self, found: &Best) {
        debug_assert!(self.problem.rules.allow(&found.sequence.order));
        let mut standing = locked(&self.standing);
        if standing.is_done || found.cost > standing.best.cost || *found == standing.best {
            return;
        }
        let other =
            if *found < standing.best { std::mem::replace(&mut standing.best, found.clone()) } else { found.clone() };
        if other.cost > standing.best.cost {
            standing.also = Vec::new();
        } else if standing.also.len() < MOST_ALSO_KEPT && !standing.also.contains(&other.sequence) {
            standing.also.push(other.sequence);
        }
    }

    /// Takes these orders of one cost as the answer, even if the listed order is better.
    pub fn replace(&self, best: Best, also: Vec<Sequence>) {
        let mut standing = locked(&self.standing);
        standing.best = best;
        standing.also = also;
    }

    pub fn finish_with(&self, best: Best) {
        let mut standing = locked(&self.standing);
        standing.best = best;
        standing.also = Vec::new();
        standing.is_done = true;
    }

    fn note_bound(&self, bound: Cost) {
        let bound = if self.problem.is_coupled() { bound } else { self.kernel().round_up(bound) };
        let mut standing = locked(&self.standing);
        standing.bound = standing.bound.max(bound);
    }

    fn bound(&self) -> &Mutex<Bound> {
        let kernel = self.kernel();
        self.bound.get_or_init(|| Mutex::new(Bound::new(kernel)))
    }

    fn coupled_bound(&self) -> &Mutex<coupled::bound::Bound> {
        self.coupled_bound.get_or_init(|| Mutex::new(coupled::bound::Bound::new(&self.problem)))
    }

    /// Says whether more effort could raise it further.
    pub fn raise_bound(&self, effort: &mut Effort) -> bool {
        if self.problem.is_coupled() {
            let mut bound = locked(self.coupled_bound());
            let goes_on = bound.raise(&self.problem, &self.best(), effort);
            self.note_bound(bound.least());
            return goes_on;
        }
        let mut bound = locked(self.bound());
        let best = self.best();
        let goes_on = self.gap() > 0 && bound.raise(self.kernel(), best.cost, &best.sequence.order, effort);
        self.note_bound(bound.least(self.kernel()));
        goes_on
    }

    pub fn reduced_costs(&self) -> Option<ReducedCosts> {
        locked(self.bound()).held_karp.as_mut().map(HeldKarp::reduced_costs)
    }

    pub fn can_be_proved(&self) -> bool {
        !matches!(*locked(&self.proof), Proof::Over)
    }

    pub fn is_usually_proved(&self) -> bool {
        self.len() <= MOST_TESTS_USUALLY_PROVED
    }

    pub fn has_a_close_bound(&self) -> bool {
        let (cost, bound) = self.cost_and_bound();
        (cost - bound).saturating_mul(CLOSE_WITHIN_ONE_IN) <= cost
    }

    /// Goes on with the exact search, remembering at most `most_situations`.
    pub fn prove(&self, most_situations: usize, effort: &mut Effort) {
        let mut proof = locked(&self.proof);
        if let Proof::NotBegun = *proof {
            *proof = match self.begin_proof(effort) {
                Ok(begun) => begun,
                Err(Unfinished::CutOff) => Proof::NotBegun,
                Err(Unfinished::TooLarge) => Proof::Over,
            };
        }
        let outcome = match &mut *proof {
            Proof::NotBegun | Proof::Over => return,
            Proof::Going(prover) => {
                prover.most_known = most_situations;
                self.prove_and_count(prover, effort)
            }
            Proof::GoingCoupled(memory) => {
                let patterns = &mut locked(self.coupled_bound()).patterns;
                self.prove_and_count_coupled(Solver::new(&self.problem, memory, patterns, most_situations), effort)
            }
        };
        if outcome != Err(Unfinished::CutOff) {
            *proof = Proof::Over;
        }
    }

    fn begin_proof(&self, effort: &mut Effort) -> Exact<Proof> {
        if self.problem.is_coupled() {
            return Ok(Proof::GoingCoupled(Box::new(Memory::new(&self.problem)?)));
        }
        let duals = locked(self.bound()).held_karp.as_mut().map(HeldKarp::duals);
        Ok(Proof::Going(Box::new(Prover::new(self.kernel(), duals, effort)?)))
    }

    fn prove_and_count_coupled(&self, mut solver: Solver, effort: &mut Effort) -> Exact<()> {
        while let (cost, bound) = self.cost_and_bound()
            && bound < cost
        {
            let is_nearly_proved = self.is_usually_proved() && self.has_a_close_bound();
            let budget = if is_nearly_proved { cost } else { cost.min(bound + cost / BUDGET_STEP_ONE_IN) };
            let least = solver.optimum(budget, effort)?;
            self.note_bound(least.min(cost));
            if least <= budget {
                self.offer(&Best { cost: least, sequence: solver.first_order(least, effort)? });
            }
        }
        let cost = self.cost_and_bound().0;
        let best = Best { cost, sequence: solver.first_order(cost, effort)? };
        self.finish_with_ties(best, solver.all_ties(cost, effort))
    }

    /// Too many ties to hold still leave the group proved.
    fn finish_with_ties(&self, best: Best, ties: Exact<Ties>) -> Exact<()> {
        match ties {
            Ok(ties) => locked(&self.standing).all_ties = Some(Arc::new(Narrowed::all(Arc::new(ties)))),
            Err(Unfinished::CutOff) => return Err(Unfinished::CutOff),
            Err(Unfinished::TooLarge) => {}
        }
        self.finish_with(best);
        Ok(())
    }

    fn prove_and_count(&self, prover: &mut Prover, effort: &mut Effort) -> Exact<()> {
        let (kernel, start) = (self.kernel(), prover.start.clone());
        self.note_bound(prover.least);
        // Each step of the budget takes several times the work of the one before, and leaves a higher bound behind.
        while let (cost, bound) = self.cost_and_bound()
            && bound < cost
        {
            let budget = (bound + (bound - prover.least) / 4).min(cost - kernel.grain) - prover.least;
            let regret = prover.least_regret(prover.no_progress(), &start, budget, effort)?;
            self.note_bound((prover.least.saturating_add(regret)).min(cost));
            if regret <= budget {
                self.offer(&Best { sequence: prover.first_order(regret, effort)?, cost: prover.least + regret });
            }
        }
        let cost = self.cost_and_bound().0;
        let sequence = prover.first_order(cost - prover.least, effort)?;
        self.finish_with_ties(Best { sequence, cost }, prover.all_ties(kernel, cost - prover.least, effort))
    }

    /// The ties that are known without a count: those around `found`, which all cost the same.
    pub fn ties_around(&self, found: &[Sequence]) -> Arc<Narrowed> {
        let ties = if self.problem.is_coupled() {
            Ties::near(&self.problem, &found[0])
        } else {
            Ties::around(self.kernel(), found)
        };
        Arc::new(Narrowed::all(Arc::new(ties)))
    }
}
