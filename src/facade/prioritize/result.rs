//! What came of planning: a plan for each tester, with what a search can still do to it.

use std::collections::HashSet;
use std::sync::Arc;

use super::{GroupKey, Member, PlanView};
use crate::core::model::{Millis, TestCase, counted};
use crate::core::plan::share::Limits;
use crate::core::plan::whole_order::{self, Preference};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};
use crate::facade::planning::{Plan, Planning, Shared, first_advice, put_plans};
use crate::facade::{Edit, ProjectView};

#[derive(Clone)]
pub struct ResultView {
    pub shares: Vec<Arc<PlanView>>,
    pub team: Option<TeamView>,
    pub notices: Vec<String>,
    /// "Moving W3 costs 30 s more".
    pub last_change: Option<String>,
    /// What the tester should know of how it came about, such as a pick that could not be kept.
    pub note: Option<String>,
    /// The search of a single plan.
    pub planning: Option<Arc<Planning>>,
}

#[derive(Clone)]
pub struct TeamView {
    pub(super) shared: Shared,
    pub finish: Millis,
    pub budget: Option<Millis>,
    /// Every way to share was weighed, and no time is assumed.
    pub is_proved: bool,
    /// Some need or time is, or some test's duration.
    pub is_assumed: bool,
    /// What would make the figures real.
    pub advice: Option<String>,
    pub why_uneven: Option<String>,
    /// Id, title, priority and duration.
    pub left_out: Vec<[String; 4]>,
    /// Minutes, and the priority done by then.
    pub priority_done: Vec<[f64; 2]>,
    pub all_priority: f64,
}

/// A plan that spends some preparation on the preference.
pub struct SlackOffer {
    /// Beyond the cheapest of the offers.
    pub slack: Millis,
    /// By the preference; lower is better.
    pub value: f64,
    pub result: Arc<ResultView>,
}

impl TeamView {
    fn of(shared: Shared) -> Self {
        let mut ends: Vec<_> = shared.plans.iter().flat_map(|plan| plan.solution.finishing_times()).collect();
        ends.sort_by_key(|(_, end)| *end);
        let mut done = HashSet::new();
        let mut priority = 0.0;
        let mut priority_done = vec![[0.0, 0.0]];
        for (test, end) in ends.iter().filter(|(test, _)| done.insert(&test.id)) {
            priority += test.priority();
            priority_done.push([end.seconds() / 60.0, priority]);
        }
        let row = |test: &Arc<TestCase>| {
            let duration = format!("{}{}", test.duration(), if test.duration.is_none() { ", assumed" } else { "" });
            [test.id.clone(), test.description.clone(), test.priority().to_string(), duration]
        };
        let is_assumed = shared.plans.iter().any(|plan| plan.is_assumed() || plan.basis.has_estimated_durations)
            || ends.iter().any(|(test, _)| test.duration.is_none());
        Self {
            finish: shared.finish(),
            budget: shared.team.budget,
            is_proved: shared.is_exact && !is_assumed,
            is_assumed,
            advice: shared.plans.first().and_then(|plan| first_advice(&plan.basis.suite, &plan.basis.registered)),
            why_uneven: shared.why_uneven(),
            left_out: shared.left_out.iter().map(row).collect(),
            priority_done,
            all_priority: priority + shared.left_out.iter().map(|test| test.priority()).sum::<f64>(),
            shared,
        }
    }
}

impl ResultView {
    /// `plan` is one of `planning`'s.
    pub fn of_one(mut plan: Plan, planning: &Arc<Planning>) -> Result<Self> {
        plan.solution.list_missing_ties();
        let notices = plan.notices().to_vec();
        let share = PlanView { can_be_pinned: true, ..PlanView::of(plan)? };
        Ok(Self {
            shares: vec![Arc::new(share)],
            team: None,
            notices,
            last_change: None,
            note: None,
            planning: Some(planning.clone()),
        })
    }

    pub fn of_team(mut shared: Shared) -> Result<Self> {
        for plan in &mut shared.plans {
            plan.solution.list_missing_ties();
        }
        let mut shares = Vec::new();
        let mut seen = HashSet::new();
        for (tester, plan) in shared.plans.iter().enumerate() {
            let mut share = PlanView { tester: shared.team.name_of(tester), ..PlanView::of(plan.clone())? };
            for row in &mut share.rows {
                row.is_repeated = !seen.insert(row.id.clone());
            }
            shares.push(Arc::new(share));
        }
        let notices = shared.notices.clone();
        Ok(Self { shares, team: Some(TeamView::of(shared)), notices, last_change: None, note: None, planning: None })
    }

    /// With other plans, one for each share. The tests that `is_locked` picks are marked.
    pub(super) fn with_plans(&self, mut plans: Vec<Plan>, is_locked: impl Fn(usize, &str) -> bool) -> Result<Self> {
        if let Some(plan) = plans.first()
            && let Some(limit) = Limits::of(&plan.basis.suite).broken_by(plans.iter().map(|it| &*it.solution.suite))
        {
            refuse!("{}, so its tests go to {} at most", limit.in_words(), counted(limit.most_testers, "tester"));
        }
        let mut result = match (&self.team, &self.planning) {
            (Some(team), _) => Self::of_team(Shared { plans, is_exact: false, ..team.shared.clone() })?,
            (None, Some(planning)) => Self::of_one(plans.remove(0), planning)?,
            (None, None) => unreachable!("a result is a team's or a search's"),
        };
        for (index, share) in result.shares.iter_mut().enumerate() {
            for row in &mut Arc::make_mut(share).rows {
                row.is_locked = is_locked(index, &row.id);
            }
        }
        Ok(result)
    }

    pub fn is_of_the_same_request_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shares[0].plan.basis, &other.shares[0].plan.basis)
    }

    pub fn plans(&self) -> Vec<Plan> {
        self.shares.iter().map(|share| share.plan.clone()).collect()
    }

    /// `name` for a single plan, and otherwise with each tester's.
    pub fn plan_names(&self, name: &str) -> Vec<String> {
        if self.shares.len() == 1 {
            return vec![name.trim().to_owned()];
        }
        self.shares.iter().map(|share| format!("{}, {}", name.trim(), share.tester)).collect()
    }

    /// Whether saving under `name` would replace a plan.
    pub fn would_replace(&self, view: &ProjectView, name: &str) -> bool {
        self.plan_names(name).iter().any(|name| view.project().plans.named(name).is_some())
    }

    pub fn save_as(&self, name: &str) -> Edit {
        let (plans, names) = (self.plans(), self.plan_names(name));
        Edit::new("save plan", move |transaction| {
            let saved = plans.iter().zip(&names).map(|(plan, name)| plan.to_saved(name));
            Ok(put_plans(transaction, saved.filter(|plan| !plan.steps.is_empty()).collect()))
        })
    }

    /// More time may find a better order, a proof or more ties.
    pub fn can_search_longer(&self) -> bool {
        self.planning.is_some() && self.shares[0].plan.solution.groups().any(|group| !group.ties.is_exact())
    }

    /// Each pinned test with its position in its closure group, from 1.
    pub fn pins(&self) -> Vec<(String, usize)> {
        let Some(planning) = &self.planning else { return Vec::new() };
        let pins = planning.search.options.pins.iter();
        pins.map(|&(test, position)| (planning.basis.suite.id(test).to_owned(), position + 1)).collect()
    }

    pub fn pinned(&self, key: GroupKey, member: Member, position: usize) -> Result<Planning> {
        let Some(planning) = &self.planning else { refuse!("only a single plan can have pins") };
        let members = &self.shares[0].group(key).problem.members;
        let test = members[member.0];
        let mut pins = planning.search.options.pins.clone();
        pins.retain(|&(other, place)| other != test && !(place == position && members.contains(&other)));
        pins.push((test, position));
        planning.with_pins(pins)
    }

    pub fn unpinned(&self, id: &str) -> Result<Planning> {
        let Some(planning) = &self.planning else { refuse!("only a single plan can have pins") };
        let mut pins = planning.search.options.pins.clone();
        pins.retain(|&(test, _)| planning.basis.suite.id(test) != id);
        planning.with_pins(pins)
    }

    /// What the value of a [`SlackOffer`] measures.
    pub fn slack_measure(&self) -> &'static str {
        match self.shares[0].plan.basis.tie_break.preference {
            Preference::Listed => "Jumps from the listed order",
            Preference::Priority => "Minutes until a test is done, weighted by priority",
            Preference::Risk => "Minutes until a test is done, weighted by risk",
            Preference::Failed => "Minutes until a test that failed is done",
            Preference::Coverage => "Minutes until a requirement is covered",
        }
    }

    /// Plans with more and more slack, each better by the preference than the one before.
    pub fn slack_offers(&self, cancel: &Cancel) -> Result<Vec<SlackOffer>> {
        let Some(planning) = &self.planning else { return Ok(Vec::new()) };
        let basis = &planning.basis;
        let points = whole_order::slack_curve(&planning.search, &basis.tie_break, basis.time_limit, cancel)?;
        let least = points.first().map_or(0, |point| point.solution.cost());
        let mut offers = Vec::new();
        for point in points {
            let slack = Millis(point.solution.cost() - least);
            let mut plans = vec![self.shares[0].plan.with_solution(point.solution)];
            self.pass_on_picks(&mut plans);
            let mut result = Self::of_one(plans.remove(0), planning)?;
            result.note = result.lost_picks_in_words(self);
            offers.push(SlackOffer { slack, value: point.value, result: Arc::new(result) });
        }
        Ok(offers)
    }
}
