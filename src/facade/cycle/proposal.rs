//! The cycle that the choices for a build come to: its plans, what it leaves out, and what it is expected to find.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::{CycleForm, Listing};
use crate::core::execution::choose;
use crate::core::execution::history::{self, CycleVerdicts};
use crate::core::execution::release::failures;
use crate::core::execution::run::RunView;
use crate::core::execution::summary::case_of;
use crate::core::model::{Id, Key, Millis, Project, TestCase, cell, counted, limits, now, same};
use crate::core::risk::{self, Candidates, Estimate, Evidence};
use crate::error::{At, Result, refuse};
use crate::facade::planning::{Shared, Team, has_field, with_prerequisites};
use crate::facade::{Cancel, Edit, Prefer, ProjectView, Request};

/// The figures follow what is typed, so the search is short.
const TIME_TO_PLAN: Duration = Duration::from_secs(1);
/// Environments and examples make a share longer than its plan, so the plan's time box is found by trying.
const MOST_TRIES: usize = 4;
const FULL_ENOUGH: f64 = 0.8;
/// A name for the cycle that is only tried.
const TRIED_CYCLE: &str = "\0";

/// What a new cycle is chosen by, beside the lines of its [`CycleForm`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct BuildChoice {
    /// The form's lines and `requirements` do not count then.
    pub is_for_all: bool,
    pub requirements: String,
    /// Keeps only the tests that have this, as in `Type = Smoke`.
    pub field: String,
    pub retests: bool,
    pub adds_new_and_changed: bool,
    pub change: String,
    pub time_box: String,
    pub puts_riskiest_first: bool,
}

/// How many tests each tick would add.
#[derive(Debug, Clone, Copy, Default)]
pub struct Additions {
    pub to_retest: usize,
    pub new_or_changed: usize,
}

/// Each point is hours of testing, of all testers together, and the failures expected by then.
pub struct Forecast {
    pub by_risk: Vec<[f64; 2]>,
    pub as_listed: Vec<[f64; 2]>,
    pub this_cycle: [f64; 2],
}

pub struct Proposal {
    /// "24 tests, done in 1 h 55 min by 2 testers."
    pub answer: String,
    /// What is left out and assumed, and how the choice would have done before.
    pub remarks: Vec<String>,
    /// `None` until the project has verdicts.
    pub forecast: Option<Forecast>,
    /// Both the riskiest first.
    pub kept: Listing,
    pub left_out: Listing,
    shared: Shared,
    time_box: Option<Millis>,
}

/// What is worked out on the way to a [`Proposal`].
struct Choosing<'a> {
    project: &'a Project,
    choice: &'a BuildChoice,
    /// By area, requirement and field.
    in_scope: FxHashSet<Id>,
    /// With the additions.
    candidates: FxHashSet<Id>,
    to_retest: FxHashSet<Id>,
    evidence: Evidence,
    estimates: Vec<Estimate>,
}

impl BuildChoice {
    fn applied_to(&self, form: &CycleForm) -> CycleForm {
        CycleForm { rules: if self.is_for_all { Vec::new() } else { form.rules.clone() }, ..form.clone() }
    }

    fn scope(&self, project: &Project, form: &CycleForm) -> Result<FxHashSet<Id>> {
        let choices = form.choices()?;
        let mut scope = FxHashSet::default();
        if self.is_for_all || !choices.rules.is_empty() {
            scope.extend(choose::tests_wanted_by(project, choices)?);
        }
        let requirements = if self.is_for_all { Vec::new() } else { cell::read_names(&self.requirements)? };
        for requirement in requirements {
            let mut covering =
                project.tests.iter().filter(|(_, it)| it.covers.iter().any(|own| same(own, &requirement))).peekable();
            if covering.peek().is_none() {
                refuse!("no test covers \"{requirement}\"");
            }
            scope.extend(covering.map(|(id, _)| id));
        }
        if !self.field.trim().is_empty() {
            let Some((heading, text)) = self.field.split_once('=') else {
                refuse!("type a field as its heading, = and its text: Type = Smoke");
            };
            scope.retain(|&id| project.tests.get(id).is_some_and(|test| has_field(test, heading, text)));
        }
        Ok(scope)
    }
}

/// A number stands for that many testers with no names.
fn team_of(form: &CycleForm) -> Result<Team> {
    let (testers, names) = match form.testers.trim().parse() {
        Ok(testers) => (testers, Vec::new()),
        Err(_) => {
            let names = form.choices()?.testers;
            (names.len().max(1), names)
        }
    };
    limits::at_most(testers, limits::TESTERS, "testers")?;
    Ok(Team { testers, names, budget: None, repeats_prerequisites: true })
}

fn make_cycle(form: &CycleForm, shared: &Shared) -> Edit {
    let shares = shared.plans.iter().enumerate().map(|(tester, plan)| (shared.team.name_of(tester), plan.clone()));
    Edit::cycle_from_plans(form.clone(), shares.collect())
}

impl ProjectView {
    pub fn additions(&self) -> Additions {
        let project = self.project();
        Additions {
            to_retest: failures::to_retest(project, &history::verdicts_by_cycle(project)).len(),
            new_or_changed: choose::new_or_changed(project).len(),
        }
    }

    /// Takes a second or so.
    pub fn propose_cycle(&self, form: &CycleForm, choice: &BuildChoice) -> Result<Proposal> {
        let project = self.project();
        let form = CycleForm { name: TRIED_CYCLE.into(), ..choice.applied_to(form) };
        let time_box = match choice.time_box.trim() {
            "" => None,
            typed => Some(Millis::parse_unlimited(typed, Millis::MINUTE).at("the time box")?),
        };
        let choosing = Choosing::of(project, &form, choice, &history::verdicts_by_cycle(project))?;
        let tests = project.tests.iter().filter(|(id, _)| choosing.candidates.contains(id));
        let request = Request {
            tests: tests.map(|(_, test)| test.id.clone()).collect(),
            retest: choice.retests,
            changed: choice.change.clone(),
            prefer: if choice.puts_riskiest_first { Prefer::Risk } else { Prefer::Listed },
            time_limit: TIME_TO_PLAN,
            ..Request::default()
        };
        let (shared, finish) = self.fit_to_time_box(&form, &request, time_box)?;
        Ok(choosing.proposal(shared, finish, time_box))
    }

    /// With the time until the last tester is through.
    fn fit_to_time_box(
        &self,
        form: &CycleForm,
        request: &Request,
        time_box: Option<Millis>,
    ) -> Result<(Shared, Millis)> {
        let environments = form.choices()?.environments.len().max(1) as i64;
        let mut team = Team { budget: time_box.map(|time| Millis(time.0 / environments)), ..team_of(form)? };
        let mut fitting = None;
        for _ in 0..MOST_TRIES {
            let shared = self.share(request, &team, &Cancel::default())?;
            if shared.plans.iter().all(|plan| plan.order().is_empty()) {
                break;
            }
            let finish = self.finish_of(make_cycle(form, &shared))?;
            let Some(time_box) = time_box else { return Ok((shared, finish)) };
            let filled = finish.seconds() / time_box.seconds();
            team.budget = Some(Millis((shared.finish().0 as f64 / filled) as i64 - 1));
            if finish <= time_box {
                let can_grow = environments > 1 && filled < FULL_ENOUGH && !shared.left_out().is_empty();
                fitting = Some((shared, finish));
                if !can_grow {
                    break;
                }
            }
        }
        match fitting {
            Some(fitting) => Ok(fitting),
            None => refuse!("no test was found to fit the time box"),
        }
    }

    /// Makes the cycle on a copy of the project, and times its longest share.
    fn finish_of(&self, make_cycle: Edit) -> Result<Millis> {
        let mut tried = self.project().begin();
        (make_cycle.work)(&mut tried)?;
        let shares = RunView::all(&tried).into_iter().filter(|view| view.run.cycle == TRIED_CYCLE);
        Ok(shares.map(|view| view.time_left(&tried, now())).max().unwrap_or_default())
    }
}

impl Proposal {
    /// The name and the build in `form` may be newer than the plans, which do not depend on them.
    pub fn make(&self, form: &CycleForm, choice: &BuildChoice) -> Edit {
        let Edit { label, work } = make_cycle(&choice.applied_to(form), &self.shared);
        // With several environments, each plan had only a part of the time box.
        let (title, time_box, change) = (form.name.clone(), self.time_box, choice.change.clone());
        Edit::new(label, move |transaction| {
            let first_share = work(transaction)?;
            choose::note_planning(transaction, &title, time_box, &change)?;
            Ok(first_share)
        })
    }
}

impl<'a> Choosing<'a> {
    fn of(project: &'a Project, form: &CycleForm, choice: &'a BuildChoice, cycles: &[CycleVerdicts]) -> Result<Self> {
        let in_scope = choice.scope(project, form)?;
        let to_retest = failures::to_retest(project, cycles);
        let mut candidates = in_scope.clone();
        if choice.retests {
            candidates.extend(&to_retest);
        }
        if choice.adds_new_and_changed {
            candidates.extend(choose::new_or_changed(project));
        }
        if candidates.is_empty() {
            refuse!("no test is chosen yet");
        }
        let cases: FxHashSet<Id> = candidates.iter().map(|&test| case_of(project, test)).collect();
        let all_parts = project.tests.iter().map(|(id, _)| id).filter(|&id| cases.contains(&case_of(project, id)));
        let candidates = with_prerequisites(project, all_parts);
        let evidence = Request { changed: choice.change.clone(), ..Request::default() }.evidence(project, cycles)?;
        Ok(Self { project, choice, in_scope, candidates, to_retest, estimates: evidence.estimates(), evidence })
    }

    fn proposal(&self, shared: Shared, finish: Millis, time_box: Option<Millis>) -> Proposal {
        let planned: FxHashSet<Key> = shared.plans.iter().flat_map(|plan| plan.order()).map(Key::of).collect();
        let mut kept = Vec::new();
        let mut left_out = Vec::new();
        let mut not_retested = 0;
        for (index, (id, test)) in self.project.tests.iter().enumerate() {
            if planned.contains(&Key::of(&test.id)) {
                kept.push(index);
                continue;
            }
            not_retested += usize::from(self.to_retest.contains(&id));
            if self.candidates.contains(&id) {
                left_out.push(index);
            }
        }
        let testers = shared.plans.iter().filter(|plan| !plan.order().is_empty()).count();
        let answer =
            format!("{}, done in {} by {}.", counted(kept.len(), "test"), finish.rounded(), counted(testers, "tester"));

        let mut remarks = Vec::new();
        let not_chosen = self.project.tests.len() - kept.len() - left_out.len();
        if left_out.len() + not_chosen > 0 {
            remarks
                .push(format!("Left out: {} for lack of time, and {not_chosen} that are not chosen.", left_out.len()));
        }
        if not_retested > 0 {
            remarks.push(format!("Not retested: {} that failed or were blocked.", counted(not_retested, "test")));
        }
        if let untimed @ 1.. = kept.iter().filter(|&&test| self.evidence.tests[test].duration.is_none()).count() {
            let assumed = TestCase::ASSUMED_DURATION;
            remarks.push(format!("{assumed} is assumed for each of {} with no duration.", counted(untimed, "test")));
        }
        if left_out.len() + not_chosen > 0 {
            remarks.extend(self.on_the_past(time_box.map(|_| self.duration_of(&kept))));
        }
        Proposal {
            answer,
            remarks,
            forecast: self.forecast(&kept, &left_out),
            kept: self.listing(kept),
            left_out: self.listing(left_out),
            shared,
            time_box,
        }
    }

    fn has_verdicts(&self) -> bool {
        self.evidence.past_cycles.iter().any(|cycle| !cycle.is_empty())
    }

    fn duration_of(&self, tests: &[usize]) -> Millis {
        tests.iter().map(|&test| self.evidence.tests[test].duration()).sum()
    }

    /// `time` is for the tests' own steps, where there is a time box.
    fn on_the_past(&self, time: Option<Millis>) -> Option<String> {
        let candidates = Candidates {
            is_in_scope: self.project.tests.iter().map(|(id, _)| self.in_scope.contains(&id)).collect(),
            adds_failed: self.choice.retests,
            adds_new: self.choice.adds_new_and_changed,
        };
        let past = risk::backtest(&self.evidence, &candidates, time.unwrap_or(Millis(i64::MAX)))?;
        let (cycles, failures) = (counted(past.cycles, "past cycle"), counted(past.failures, "failure"));
        let mut remark =
            format!("In {cycles}, choosing like this would have found {} of {failures}", past.found_by_risk);
        if time.is_some() {
            remark += &format!(", and the same time in listed order {}", past.found_as_listed);
        }
        Some(remark + ".")
    }

    fn forecast(&self, kept: &[usize], left_out: &[usize]) -> Option<Forecast> {
        if !self.has_verdicts() {
            return None;
        }
        let curve = |order: &[usize]| {
            let mut points = vec![[0.0, 0.0]];
            for &test in order {
                let [hours, failures] = points[points.len() - 1];
                let own_hours = self.duration_of(&[test]).seconds() / Millis::HOUR.seconds();
                points.push([hours + own_hours, failures + self.estimates[test].chance]);
            }
            points
        };
        let mut tests = [kept, left_out].concat();
        tests.sort_unstable();
        let as_listed = curve(&tests);
        let urgency = |test: usize| self.estimates[test].chance / (self.duration_of(&[test]).0 + 1) as f64;
        tests.sort_by(|&one, &other| urgency(other).total_cmp(&urgency(one)));
        Some(Forecast { by_risk: curve(&tests), as_listed, this_cycle: curve(kept)[kept.len()] })
    }

    fn listing(&self, mut tests: Vec<usize>) -> Listing {
        tests.sort_by(|&one, &other| self.estimates[other].chance.total_cmp(&self.estimates[one].chance));
        let mut rows = Vec::new();
        for index in tests {
            let (test, estimate) = (&self.evidence.tests[index], &self.estimates[index]);
            let chance = if self.has_verdicts() { estimate.percent() } else { String::new() };
            rows.push(vec![test.id.clone(), test.description.clone(), chance, estimate.why()]);
        }
        Listing { note: String::new(), headings: vec!["Test", "Title", "May fail", "Why"], rows }
    }
}
