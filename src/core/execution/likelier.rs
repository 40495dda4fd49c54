//! After a failure, the tests that it makes likelier to fail, as offers to one tester.

use std::sync::Arc;
use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::evidence;
use super::history::verdicts_by_cycle;
use super::ledger::Ledger;
use super::run::RunView;
use super::run::job::Job;
use super::run::planner::{Planner, Standing};
use super::run::replan::Replan;
use crate::core::model::cycle::{Cycle, Status};
use crate::core::model::example::without_example;
use crate::core::model::{Id, Millis, Moment, Project, RunStep, TestCase, Transaction, Verdict, same};
use crate::core::risk::{Estimate, Evidence};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};

/// A test is offered once this cycle's verdicts have raised its chance this many times.
const LEAST_RISE: f64 = 1.5;
/// The likeliest are priced from the bench, and of those the best for their time are offered.
const MOST_PRICED: usize = 12;
const MOST_OFFERED: usize = 3;
const TIME_TO_PRICE: Duration = Duration::from_millis(20);

#[derive(Debug, Clone)]
pub struct Offer {
    pub id: Id,
    pub test: Arc<TestCase>,
    pub estimate: Estimate,
    /// From the bench as it is.
    pub preparation: Millis,
    /// It comes later in this share. Otherwise it is in nobody's.
    pub is_in_share: bool,
    /// The open steps that it takes the place of, in a time box.
    pub displaced: Vec<(Id, Arc<RunStep>)>,
}

#[derive(Debug, Clone, Default)]
pub struct Likelier {
    /// In the whole cycle, whoever found them.
    pub failures: usize,
    pub offers: Vec<Offer>,
}

impl Likelier {
    pub fn of(project: &Project, view: &RunView, now: Moment) -> Self {
        let ledger = Ledger::of(project, &view.run.cycle);
        let failures = ledger.executions().iter().filter(|execution| execution.status() == Status::Fail).count();
        if failures == 0 || is_in_the_middle(view) {
            return Self { failures, offers: Vec::new() };
        }
        let cycle = project.cycles.get(Cycle::id_of(&view.run.cycle));
        let mut evidence = evidence(project, &verdicts_by_cycle(project), Some(&view.run.cycle));
        evidence.change = cycle.map(|cycle| cycle.change.clone()).unwrap_or_default();
        let estimates = evidence.estimates();
        let before = Evidence { this_cycle: Vec::new(), ..evidence }.estimates();

        let share = Share::of(project, view, &ledger);
        let mut raised = Vec::new();
        for (index, (id, test)) in project.tests.iter().enumerate() {
            if estimates[index].chance >= LEAST_RISE * before[index].chance && share.may_run_next(id, test) {
                raised.push((id, test, &estimates[index]));
            }
        }
        raised
            .sort_by(|one, other| (other.1.priority() * other.2.chance).total_cmp(&(one.1.priority() * one.2.chance)));
        let chances = project.tests.iter().map(|(id, _)| id).zip(estimates.iter().map(|it| it.chance)).collect();
        let mut offers = Vec::new();
        for (id, test, estimate) in raised.into_iter().take(MOST_PRICED) {
            let Some(preparation) = share.price(id, test, now) else { continue };
            let is_in_share = open_step_of(view, id).is_some();
            let mut offer = Offer {
                id,
                test: test.clone(),
                estimate: estimate.clone(),
                preparation,
                is_in_share,
                displaced: Vec::new(),
            };
            let fits = match cycle.and_then(|cycle| cycle.time_box) {
                Some(time_box) if !is_in_share => offer.make_room(view, time_box, &chances),
                _ => true,
            };
            if fits {
                offers.push(offer);
            }
        }
        offers.sort_by(|one, other| other.urgency().total_cmp(&one.urgency()));
        offers.truncate(MOST_OFFERED);
        Self { failures, offers }
    }
}

fn urgency(test: &TestCase, chance: f64, preparation: Millis) -> f64 {
    test.priority() * chance / ((preparation + test.duration()).0 + 1) as f64
}

fn open_step_of(view: &RunView, test: Id) -> Option<&(Id, Arc<RunStep>)> {
    view.rows.iter().find(|(_, step)| step.is_open() && step.of.id() == Some(test))
}

/// Of a step or a cluster, neither of which may be broken off.
fn is_in_the_middle(view: &RunView) -> bool {
    let Some(current) = view.current() else { return false };
    let step = &view.rows[current].1;
    let is_begun = step.tasks.iter().any(|task| task.measured.is_some()) || !step.outcome.step_verdicts.is_empty();
    let follows_its_cluster = current > 0 && view.rows[current - 1].1.test.cluster == step.test.cluster;
    is_begun || (follows_its_cluster && !step.test.cluster.is_empty())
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
    fn price(&self, id: Id, test: &Arc<TestCase>, now: Moment) -> Option<Millis> {
        let environment = match open_step_of(self.view, id) {
            Some((_, step)) if step.setup_group > self.standing.setup_group => return None,
            Some((_, step)) => &step.environment,
            None => self.view.latest_step().map_or("", |index| without_example(&self.view.rows[index].1.environment)),
        };
        let cancel = Cancel::default();
        let planner = Planner::new(self.project, &self.view.run, now, &cancel);
        let steps = planner.steps(&[Job::new(id, test, environment)], None, &self.standing, TIME_TO_PRICE).ok()?;
        let step = steps.first().filter(|step| step.setup_group == self.standing.setup_group)?;
        Some(step.planned_preparation())
    }
}

impl Offer {
    fn urgency(&self) -> f64 {
        urgency(&self.test, self.estimate.chance, self.preparation)
    }

    /// Chooses again within the time box: the open steps of least risk for their time give way. Says whether enough do.
    fn make_room(&mut self, view: &RunView, time_box: Millis, chances: &FxHashMap<Id, f64>) -> bool {
        let time_of = |step: &RunStep| {
            step.outcome.preparation.unwrap_or(step.planned_preparation())
                + step.outcome.steps.unwrap_or(step.test.duration())
        };
        let spare = (time_box.0 - view.steps().map(time_of).sum::<Millis>().0).max(0);
        let mut missing = (self.preparation + self.test.duration()).0 - spare;
        let urgency_of = |step: &RunStep| {
            let chance = step.of.id().and_then(|test| chances.get(&test)).copied().unwrap_or(0.0);
            urgency(&step.test, chance, step.planned_preparation())
        };
        let open_steps = || view.rows.iter().filter(|(_, step)| step.is_open());
        let awaited: FxHashSet<Option<Id>> =
            open_steps().flat_map(|(_, step)| &step.test.after).map(|it| it.id()).collect();
        let mut may_go: Vec<_> = open_steps().rev().collect();
        may_go.retain(|(_, step)| !step.test.must && step.test.cluster.is_empty() && !awaited.contains(&step.of.id()));
        may_go.retain(|(_, step)| urgency_of(step) < self.urgency());
        may_go.sort_by(|one, other| urgency_of(&one.1).total_cmp(&urgency_of(&other.1)));
        for (id, step) in may_go {
            if missing > 0 {
                missing -= time_of(step).0;
                self.displaced.push((*id, step.clone()));
            }
        }
        missing <= 0
    }

    /// Makes the test the next step of the run.
    pub fn accept(&self, transaction: &mut Transaction, run: Id, now: Moment) -> Result<()> {
        let Some(view) = RunView::of(transaction, run) else { refuse!("the run has been removed") };
        if is_in_the_middle(&view) {
            refuse!("a step that is begun does not move: finish it first");
        }
        if open_step_of(&view, self.id).is_none() {
            let drop = self.displaced.iter().map(|(id, _)| *id).collect();
            Replan { add: vec![self.test.id.clone()], drop, ..Replan::default() }.apply(transaction, run, now)?;
        }
        let view = RunView::of(transaction, run).unwrap_or(view);
        let first = open_step_of(&view, self.id).map(|(step, _)| *step);
        Replan { first, ..Replan::default() }.apply(transaction, run, now)
    }
}
