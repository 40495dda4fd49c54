//! One closure group while it is searched: the best order, the bound, and the proof so far. Threads share it.

use std::sync::{Arc, Mutex, OnceLock};

use super::bound::Bound;
use super::bound::held_karp::{HeldKarp, ReducedCosts};
use super::coupled;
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

#[derive(Clone)]
pub struct Standing {
    pub best: Best,
    /// Other orders of the same cost that a technique wants kept.
    pub also: Vec<Sequence>,
    pub bound: Cost,
    pub all_ties: Option<Arc<Narrowed>>,
    /// Nothing more can be learned, and `best` does not depend on how the threads ran.
    pub is_done: bool,
}

enum Proof {
    NotBegun,
    Going(Box<Prover>),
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
    proof: Mutex<Proof>,
}

impl Group {
    pub fn new(problem: Problem, first: Sequence) -> Self {
        let best = Best { cost: problem.cost(&first), sequence: first.clone() };
        let most_tests = if problem.is_coupled() { coupled::exact::MOST_TESTS } else { MOST_TESTS };
        let mut proof = if problem.len() <= most_tests { Proof::NotBegun } else { Proof::Over };
        let mut standing = Standing { best, also: Vec::new(), bound: 0, all_ties: None, is_done: false };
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

    /// Keeps `found` if it is better. Of equals it keeps the nearer to the listed order, whichever came first.
    pub fn offer(&self, found: &Best) {
        debug_assert!(self.problem.rules.allow(&found.sequence.order));
        let mut standing = locked(&self.standing);
        if !standing.is_done && *found < standing.best {
            standing.best = found.clone();
            standing.also = Vec::new();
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

    /// Says whether more effort could raise it further.
    pub fn raise_bound(&self, effort: &mut Effort) -> bool {
        if self.problem.is_coupled() {
            self.note_bound(coupled::bound::least(&self.problem));
            return false;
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

    /// Goes on with the exact search, remembering at most `most_situations`.
    pub fn prove(&self, most_situations: usize, effort: &mut Effort) {
        let mut proof = locked(&self.proof);
        if self.problem.is_coupled() {
            if matches!(*proof, Proof::NotBegun)
                && self.prove_coupled(most_situations, effort) != Err(Unfinished::CutOff)
            {
                *proof = Proof::Over;
            }
            return;
        }
        if let Proof::NotBegun = *proof {
            let duals = locked(self.bound()).held_karp.as_mut().map(HeldKarp::duals);
            *proof = match Prover::new(self.kernel(), duals, effort) {
                Ok(prover) => Proof::Going(Box::new(prover)),
                Err(Unfinished::CutOff) => Proof::NotBegun,
                Err(Unfinished::TooLarge) => Proof::Over,
            };
        }
        if let Proof::Going(prover) = &mut *proof {
            prover.most_known = most_situations;
            if self.prove_and_count(prover, effort) != Err(Unfinished::CutOff) {
                *proof = Proof::Over;
            }
        }
    }

    fn prove_coupled(&self, most_situations: usize, effort: &mut Effort) -> Exact<()> {
        let mut solver = coupled::exact::Solver::new(&self.problem, most_situations)?;
        let cost = solver.optimum(self.best().cost, effort)?;
        self.note_bound(cost);
        let best = Best { cost, sequence: solver.first_order(cost, effort)? };
        self.offer(&best);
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
        let ties = if self.problem.is_coupled() { Ties::only(&found[0]) } else { Ties::around(self.kernel(), found) };
        Arc::new(Narrowed::all(Arc::new(ties)))
    }
}
