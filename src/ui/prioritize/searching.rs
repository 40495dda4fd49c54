//! A search that is watched while it runs.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use crate::facade::{Cancel, Plan, Planning, Result, setups_in_words};
use crate::ui::job::{Job, Workers};
use crate::ui::widgets::Deadline;

/// A plan with what takes too long to work out while drawing.
#[derive(Clone)]
pub struct Shown {
    pub plan: Plan,
    /// By test of the suite, the first that is equivalent to it.
    pub equivalents: Arc<[Option<usize>]>,
    /// By setup group.
    pub setups: Vec<Option<String>>,
    pub setup_cost: i64,
}

impl Shown {
    fn of(plan: Plan, equivalents: Arc<[Option<usize>]>) -> Self {
        let outcome = &plan.solution;
        let setups = outcome.setup_groups.iter().map(|group| setups_in_words(&outcome.suite, group)).collect();
        Self { setups, setup_cost: outcome.setup_cost(), equivalents, plan }
    }
}

pub enum Sighting {
    Plan(Box<Shown>),
    /// Seconds since this search began, and the cost and the bound in minutes.
    Figures([f64; 3]),
}

pub struct Searching {
    pub job: Job<(Arc<Planning>, Shown)>,
    pub sightings: mpsc::Receiver<Sighting>,
    pub deadline: Deadline,
}

impl Searching {
    pub fn start(
        workers: &Workers,
        limit: Duration,
        planning: impl FnOnce() -> Result<Arc<Planning>> + Send + 'static,
    ) -> Self {
        let ((sender, sightings), window) = (mpsc::channel(), workers.clone());
        let report = move |sighting| {
            _ = sender.send(sighting);
            window.redraw();
        };
        Self {
            job: workers.start(move |cancel| search(planning()?, limit, cancel, report)),
            sightings,
            deadline: Deadline::from_now(limit),
        }
    }
}

fn search(
    planning: Arc<Planning>,
    limit: Duration,
    cancel: &Cancel,
    report: impl Fn(Sighting),
) -> Result<(Arc<Planning>, Shown)> {
    const BETWEEN_LOOKS: Duration = Duration::from_millis(40);
    let (began, equivalents) = (Instant::now(), Arc::<[_]>::from(planning.equivalents()));
    let figures = || {
        let (cost, bound) = planning.cost_and_bound();
        report(Sighting::Figures([began.elapsed().as_secs_f64(), cost.seconds() / 60.0, bound.seconds() / 60.0]));
        (cost, bound)
    };
    let (running, ended) = mpsc::channel();
    std::thread::scope(|scope| {
        let planning = &planning;
        scope.spawn(move || running.send(crate::facade::guarded(|| planning.run(limit, cancel))));
        let (mut seen, mut wait) = (None, Duration::ZERO);
        loop {
            if let Ok(outcome) = ended.recv_timeout(wait) {
                return outcome;
            }
            let looked = Instant::now();
            if seen.replace(figures()) != seen {
                report(Sighting::Plan(Box::new(Shown::of(planning.glimpse(), equivalents.clone()))));
            }
            // Looking must not take the search's time.
            wait = (10 * looked.elapsed()).max(BETWEEN_LOOKS).max(began.elapsed() / 50);
        }
    })?;
    figures();
    let shown = Shown::of(planning.plan(), equivalents);
    Ok((planning, shown))
}
