//! A search that is watched while it runs. Its figures come out now and then, and its result at the end.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use crate::facade::planning::{Planning, Team};
use crate::facade::prioritize::ResultView;
use crate::facade::{Cancel, Millis, Request, Result, guarded};
use crate::ui::action::Scene;
use crate::ui::job::Job;
use crate::ui::widgets::Deadline;

const BETWEEN_LOOKS: Duration = Duration::from_millis(40);

#[derive(Clone, Copy)]
pub struct Sighting {
    /// Since this search began.
    pub seconds: f64,
    pub best: Millis,
    pub bound: Millis,
}

pub struct Searching {
    pub job: Job<ResultView>,
    pub sightings: mpsc::Receiver<Sighting>,
    pub deadline: Deadline,
}

impl Searching {
    /// The result keeps the picks of the `earlier` one.
    pub fn for_one(
        scene: &Scene,
        limit: Duration,
        earlier: Option<Arc<ResultView>>,
        make: impl FnOnce() -> Result<Arc<Planning>> + Send + 'static,
    ) -> Self {
        let (sender, sightings) = mpsc::channel();
        let window = scene.workers.clone();
        let report = move |sighting| {
            // Nobody listens once another search has begun.
            _ = sender.send(sighting);
            window.redraw();
        };
        let job = scene.workers.start(move |cancel| with_picks(search(&make()?, cancel, report)?, earlier));
        Self { job, sightings, deadline: Deadline::from_now(limit) }
    }

    pub fn for_team(scene: &Scene, request: Request, team: Team, earlier: Option<Arc<ResultView>>) -> Self {
        let project = scene.project.clone();
        let deadline = Deadline::from_now(request.time_limit);
        let job = scene
            .workers
            .start(move |cancel| with_picks(ResultView::of_team(project.share(&request, &team, cancel)?)?, earlier));
        Self { job, sightings: mpsc::channel().1, deadline }
    }

    pub fn for_saved_plan(scene: &Scene, name: String, limit: Duration) -> Self {
        let project = scene.project.clone();
        let job = scene.workers.start(move |cancel| project.open_saved_plan(&name, cancel));
        Self { job, sightings: mpsc::channel().1, deadline: Deadline::from_now(limit) }
    }
}

fn with_picks(result: ResultView, earlier: Option<Arc<ResultView>>) -> Result<ResultView> {
    match earlier {
        Some(earlier) => result.with_picks_of(&earlier),
        None => Ok(result),
    }
}

fn search(planning: &Arc<Planning>, cancel: &Cancel, report: impl Fn(Sighting)) -> Result<ResultView> {
    let began = Instant::now();
    let (sender, ended) = mpsc::channel();
    let plan = std::thread::scope(|scope| {
        scope.spawn(move || sender.send(guarded(|| planning.run(planning.time_limit(), cancel))));
        loop {
            let plan = ended.recv_timeout(BETWEEN_LOOKS.max(began.elapsed() / 50));
            let (best, bound) = planning.cost_and_bound();
            report(Sighting { seconds: began.elapsed().as_secs_f64(), best, bound });
            if let Ok(plan) = plan {
                return plan;
            }
        }
    })?;
    ResultView::of_one(plan, planning)
}
