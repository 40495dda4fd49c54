//! After a failure, the tests that it makes likelier to fail, as offers to one tester.

mod time_box;

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use self::time_box::{Room, spare_time};
use super::evidence::evidence;
use super::history::verdicts_by_cycle;
use super::ledger::Ledger;
use super::release::failures::to_retest;
use super::run::RunView;
use super::run::job::Job;
use super::run::planner::{Planner, Standing};
use super::run::replan::Replan;
use crate::core::model::cycle::{Cycle, Status};
use crate::core::model::example::without_example;
use crate::core::model::{Id, Key, Millis, Moment, Project, RunStep, TestCase, Transaction, Verdict, same};
use crate::core::risk::{Estimate, Evidence};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};

/// A test is offered once this cycle's verdicts have raised its chance this many times.
const LEAST_RISE: f64 = 1.5;
/// The likeliest are priced from the bench, and of those the best for their time are offered.
const MOST_PRICED: usize = 20;
const MOST_OFFERED: usize = 3;
const TIME_TO_PRICE: Duration = Duration::from_millis(20);

#[derive(Debug, Clone)]
pub struct Offer {
    pub id: Id,
    pub test: Arc<TestCase>,
    pub estimate: Estimate,
    /// From the bench as it is.
    pub preparation: Millis,
    /// It needs something that is in doubt, so it may take longer.
    pub is_in_doubt: bool,
    /// Empty for a test that comes later in this share.
    pub swap: Swap,
}

/// Tests that nobody has come into a share. In a time box, open steps go for them.
#[derive(Debug, Clone, Default)]
pub struct Swap {
    pub added: Vec<Arc<TestCase>>,
    pub dropped: Vec<(Id, Arc<RunStep>)>,
}

#[derive(Debug, Clone, Default)]
pub struct Likelier {
    /// The attempts that failed in the whole cycle, whoever made them.
    pub failures: usize,
    pub offers: Vec<Offer>,
    /// The rest of the time box chosen again, where that takes in more than one test.
    pub new_choice: Option<Swap>,
}

/// What running a test may find, and what it takes with its preparation.
#[derive(Debug, Clone, Copy)]
struct Stake {
    risk: f64,
    time: Millis,
}

impl Stake {
    fn of(test: &TestCase, chance: f64, preparation: Millis) -> Self {
        Self { risk: test.priority() * chance, time: preparation + test.duration() }
    }

    fn urgency(self) -> f64 {
        self.risk / (self.time.0 + 1) as f64
    }
}

impl Likelier {
    pub fn of(project: &Project, view: &RunView, now: Moment) -> Self {
        let ledger = Ledger::of(project, &view.run.cycle);
        let attempts = ledger.executions().iter().flat_map(|execution| &execution.attempts);
        let failures = attempts.filter(|(_, attempt)| attempt.status() == Status::Fail).count();
        let mut likelier = Self { failures, ..Self::default() };
        if failures == 0 || is_in_the_middle(view) {
            return likelier;
        }
        let cycle = project.cycles.get(Cycle::id_of(&view.run.cycle));
        let cycles = verdicts_by_cycle(project);
        let mut evidence = evidence(project, &cycles, Some(&view.run.cycle));
        evidence.change = cycle.map(|cycle| cycle.change.clone()).unwrap_or_default();
        let estimates = evidence.estimates();
        let before = Evidence { this_cycle: Vec::new(), ..evidence }.estimates();
        likelier.offers = Share::of(project, view, &ledger).raised_tests(&before, &estimates, now);

        if let Some(cycle) = cycle
            && let Some(time_box) = cycle.time_box
        {
            let chances = project.tests.iter().map(|(id, _)| id).zip(estimates.iter().map(|it| it.chance)).collect();
            let spare = spare_time(project, view, time_box, now);
            let earlier_cycles = cycles.iter().take_while(|other| !same(&other.name, &cycle.name)).count();
            let retests = to_retest(project, &cycles[..earlier_cycles]);
            likelier.fit_into(Room::of(view, spare, &chances, &retests), &own_sections(project, cycle, &retests));
        }
        likelier.offers.truncate(MOST_OFFERED);
        likelier
    }

    /// Finds the room for each offer by itself, and for as many together as are worth it.
    ///
    /// Together they keep to `sections`, or an old failure elsewhere could crowd out the area that a hot-fix is about.
    fn fit_into(&mut self, room: Room, sections: &FxHashSet<Key>) {
        let mut together = Swap::default();
        let mut room_left = room.clone();
        for offer in self.offers.iter().filter(|offer| !offer.is_in_share()) {
            if sections.contains(&Key::of(&offer.test.suite)) && room_left.make_for(offer.stake(), &mut together) {
                together.added.push(offer.test.clone());
            }
        }
        if together.added.len() > 1 {
            self.new_choice = Some(together);
        }
        self.offers.retain_mut(|offer| offer.is_in_share() || room.clone().make_for(offer.stake(), &mut offer.swap));
    }
}

/// Those that a cycle has for more than a retest.
fn own_sections(project: &Project, cycle: &Cycle, retests: &FxHashSet<Id>) -> FxHashSet<Key> {
    let tests = cycle.tests.iter().filter_map(|wanted| project.tests.linked(&wanted.test));
    tests.filter(|(id, _)| !retests.contains(id)).map(|(_, test)| Key::of(&test.suite)).collect()
}

fn open_step_of(view: &RunView, test: Id) -> Option<&(Id, Arc<RunStep>)> {
    view.rows.iter().find(|(_, step)| step.is_open() && step.of.id() == Some(test))
}

/// Of a step or a cluster, neither of which may be broken off.
fn is_in_the_middle(view: &RunView) -> bool {
    let Some(current) = view.current() else { return false };
    let is_begun = |step: &RunStep| {
        step.tasks.iter().any(|task| task.measured.is_some()) || !step.outcome.step_verdicts.is_empty()
    };
    let cluster = &view.rows[current].1.test.cluster;
    let is_in_a_cluster = !cluster.is_empty() && current > 0 && view.rows[current - 1].1.test.cluster == *cluster;
    is_in_a_cluster || view.steps().any(|step| step.is_open() && is_begun(step))
}

/// One tester's share among the others of its cycle.
struct Share<'a> {
    project: &'a Project,
    view: &'a RunView,
    standing: Standing,
    /// The tests that have a verdict in the cycle, or that another tester is to run.
    taken: FxHashSet<Id>,
    has_colleagues: bool,
}

impl<'a> Share<'a> {
    fn of(project: &'a Project, view: &'a RunView, ledger: &Ledger) -> Self {
        let concluded = ledger.executions().iter().filter(|execution| execution.status() != Status::NotRun);
        let mut taken: FxHashSet<Id> = concluded.map(|execution| execution.test).collect();
        let mut has_colleagues = false;
        for other in RunView::all(project).iter().filter(|it| it.id != view.id && same(&it.run.cycle, &view.run.cycle))
        {
            has_colleagues = true;
            taken.extend(other.steps().filter_map(|step| step.of.id()));
        }
        Self { project, view, standing: Standing::in_run(project, view), taken, has_colleagues }
    }

    /// Those whose chance has risen from `before`, the most risk for the time first. Both lists are by listed test.
    fn raised_tests(&self, before: &[Estimate], estimates: &[Estimate], now: Moment) -> Vec<Offer> {
        let mut offers = Vec::new();
        for (index, (id, test)) in self.project.tests.iter().enumerate() {
            let estimate = &estimates[index];
            if estimate.chance >= LEAST_RISE * before[index].chance && self.may_run_next(id, test) {
                let mut swap = Swap::default();
                if open_step_of(self.view, id).is_none() {
                    swap.added.push(test.clone());
                }
                offers.push(Offer {
                    id,
                    test: test.clone(),
                    estimate: estimate.clone(),
                    preparation: Millis(0),
                    is_in_doubt: false,
                    swap,
                });
            }
        }
        let most_urgent_first = |one: &Offer, other: &Offer| other.stake().urgency().total_cmp(&one.stake().urgency());
        offers.sort_by(most_urgent_first);
        let cancel = Cancel::default();
        let planner = Planner::new(self.project, &self.view.run, now, &cancel);
        let bench = self.view.believed_bench(self.project);
        let mut priced = Vec::new();
        for offer in offers.into_iter().take(MOST_PRICED) {
            if let Some(step) = self.step_from_bench(&planner, offer.id, &offer.test) {
                let is_in_doubt = step.needs.iter().any(|need| bench.doubt_about(need).is_some());
                priced.push(Offer { preparation: step.planned_preparation(), is_in_doubt, ..offer });
            }
        }
        priced.sort_by(most_urgent_first);
        priced
    }

    fn may_run_next(&self, id: Id, test: &TestCase) -> bool {
        let has_passed = |earlier| {
            self.view.steps().any(|step| step.of.id() == earlier && step.outcome.verdict == Some(Verdict::Pass))
        };
        let is_free = test.cluster.is_empty() && test.wait.is_none() && test.after.iter().all(|it| has_passed(it.id()));
        match open_step_of(self.view, id) {
            Some((step, _)) => is_free && self.view.current().is_some_and(|current| self.view.rows[current].0 != *step),
            None => is_free && !self.taken.contains(&id) && !(self.has_colleagues && self.names_scarce_data(test)),
        }
    }

    /// Another tester may be counting on it.
    fn names_scarce_data(&self, test: &TestCase) -> bool {
        let mut named = test.named_data().into_iter().filter_map(|(_, name, _)| self.project.data.linked(name));
        named.any(|(_, data)| data.shared || data.units.is_some())
    }

    /// `None` for a test that would have to wait for a fresh bench, or that cannot be planned.
    fn step_from_bench(&self, planner: &Planner, id: Id, test: &Arc<TestCase>) -> Option<RunStep> {
        let environment = match open_step_of(self.view, id) {
            Some((_, step)) if step.setup_group > self.standing.setup_group => return None,
            Some((_, step)) => &step.environment,
            None => self.view.latest_step().map_or("", |index| without_example(&self.view.rows[index].1.environment)),
        };
        let steps = planner.steps(&[Job::new(id, test, environment)], None, &self.standing, TIME_TO_PRICE).ok()?;
        steps.into_iter().next().filter(|step| step.setup_group == self.standing.setup_group)
    }
}

impl Offer {
    pub fn is_in_share(&self) -> bool {
        self.swap.added.is_empty()
    }

    fn stake(&self) -> Stake {
        Stake::of(&self.test, self.estimate.chance, self.preparation)
    }

    /// Makes the test the next step of the run.
    pub fn accept(&self, transaction: &mut Transaction, run: Id, now: Moment) -> Result<()> {
        if !self.is_in_share() {
            self.swap.apply(transaction, run, now)?;
        }
        let view = run_between_steps(transaction, run)?;
        let Some((step, _)) = open_step_of(&view, self.id) else {
            refuse!("{} is no longer to come in this run", self.test.id);
        };
        Replan { first: Some(*step), ..Replan::default() }.apply(transaction, run, now)
    }
}

impl Swap {
    /// Orders the rest of the run again, from the bench as it is.
    pub fn apply(&self, transaction: &mut Transaction, run: Id, now: Moment) -> Result<()> {
        let view = run_between_steps(transaction, run)?;
        let drop: Vec<Id> = self.dropped.iter().map(|(id, _)| *id).collect();
        let is_still_open = |id: &Id| view.rows.iter().any(|(own, step)| own == id && step.is_open());
        if !drop.iter().all(is_still_open) {
            refuse!("the run has gone on since this was offered");
        }
        let add = self.added.iter().map(|test| test.id.clone()).collect();
        Replan { add, drop, ..Replan::default() }.apply(transaction, run, now)
    }
}

fn run_between_steps(project: &Project, run: Id) -> Result<RunView> {
    let Some(view) = RunView::of(project, run) else { refuse!("the run has been removed") };
    if is_in_the_middle(&view) {
        refuse!("a step that is begun does not move: finish it first");
    }
    Ok(view)
}
