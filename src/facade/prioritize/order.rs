//! One tester's whole order as rows, with the reason for each test's place.

use std::collections::{BTreeMap, HashSet};

use crate::core::model::{Millis, Model, some_of};
use crate::core::plan::whole_order::{Figures, moved_tests};
use crate::core::plan::{Guide, GuideGroup, GuideStep};
use crate::error::Result;
use crate::facade::planning::{Plan, Summary};
use crate::facade::widths::widest_ids;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Movement {
    Stayed,
    Earlier,
    Later,
}

#[derive(Debug, Clone)]
pub struct OrderRow {
    pub id: String,
    pub title: String,
    /// `Shop > Cart`, and its last part.
    pub suite: String,
    pub section: String,
    /// "Add 2 contacts; Sign in as admin".
    pub tasks: String,
    pub preparation: Millis,
    pub waiting: Millis,
    pub movement: Movement,
    pub is_locked: bool,
    /// The id of an equivalent test: one that has the same needs, where both leave what they found.
    pub same_needs_as: Option<String>,
    /// Another tester runs it too.
    pub is_repeated: bool,
    /// On the first test of a setup group, where there are setups or several groups.
    pub new_setup: Option<String>,
}

#[derive(Debug, Clone)]
pub struct PlanView {
    pub plan: Plan,
    pub(super) guide: Guide,
    /// By test of the plan's suite.
    pub(super) listed_steps: Vec<i64>,
    pub summary: Summary,
    pub tester: String,
    /// Setup, preparation, waiting and steps.
    pub finish: Millis,
    pub rows: Vec<OrderRow>,
    /// The positions of the rows that have a `new_setup`.
    pub setup_starts: Vec<usize>,
    /// Texts to size a column of ids by.
    pub widest_ids: Vec<String>,
    pub has_sections: bool,
    pub can_be_pinned: bool,
}

impl PlanView {
    pub fn of(plan: Plan) -> Result<Self> {
        let guide = plan.guide()?;
        // One plan has one total, which is the guide's.
        let with_state =
            if plan.solution.suite.model == Model::Stateless { Some(plan.solution.with_state()) } else { None };
        let replayed = with_state.as_ref().unwrap_or(&plan.solution);
        let figures = Figures::of(replayed);
        let has_moved = moved_tests(&plan.solution.order());
        let equivalents = plan.solution.suite.equivalents();
        let mut rows: Vec<OrderRow> = Vec::new();
        let mut last_to_stay = None;
        for (step, guide_step) in replayed.steps().zip(guide.steps()) {
            let test = &guide_step.test;
            let movement = if !has_moved[rows.len()] {
                last_to_stay = Some(step.test);
                Movement::Stayed
            } else if last_to_stay.is_some_and(|last| step.test < last) {
                Movement::Later
            } else {
                Movement::Earlier
            };
            rows.push(OrderRow {
                id: test.id.clone(),
                title: test.description.replace('\n', " "),
                suite: test.suite.clone(),
                section: test.suite.rsplit(['>', '/']).next().unwrap_or_default().trim().to_owned(),
                tasks: tasks_in_words(&guide, guide_step, Millis(step.waiting)),
                preparation: Millis(step.preparation),
                waiting: Millis(step.waiting),
                movement,
                is_locked: false,
                same_needs_as: equivalents[step.test].map(|other| plan.solution.suite.id(other).to_owned()),
                is_repeated: false,
                new_setup: None,
            });
        }
        let mut setup_starts = Vec::new();
        let mut start = 0;
        for (index, group) in guide.setup_groups.iter().enumerate() {
            if guide.setup_groups.len() > 1 || !group.setups.is_empty() {
                rows[start].new_setup = Some(setups_in_words(index, group));
                setup_starts.push(start);
            }
            start += group.steps.len();
        }
        Ok(Self {
            summary: Summary::of(&plan, &guide, replayed, &figures)?,
            listed_steps: figures.listed_steps,
            tester: String::new(),
            finish: Millis(plan.solution.whole_time()),
            widest_ids: widest_ids(rows.iter().map(|row| row.id.as_str())),
            has_sections: rows.iter().any(|row| !row.section.is_empty()),
            can_be_pinned: false,
            rows,
            setup_starts,
            guide,
            plan,
        })
    }

    pub(super) fn locked_ids(&self) -> HashSet<&str> {
        self.rows.iter().filter(|row| row.is_locked).map(|row| row.id.as_str()).collect()
    }

    /// "C15 saves 1 min 50 s against its listed place; reuses 2 contacts from C14." The end may be cut off on screen.
    pub fn reason(&self, position: usize) -> String {
        let mut steps = self.plan.solution.steps().zip(self.guide.steps()).skip(position);
        let Some((step, guide_step)) = steps.next() else { return String::new() };
        let row = &self.rows[position];
        let mut reasons = Vec::new();
        if row.is_locked {
            reasons.push("is locked here".to_owned());
        }
        reasons.extend(self.plan.risk_in_words(&row.id).map(|risk| format!("is {risk}")));
        let cost = |step: &GuideStep| (step.time() + step.waiting).0;
        match self.listed_steps[step.test] - cost(guide_step) {
            saved @ 1.. => reasons.push(format!("saves {} against its listed place", Millis(saved))),
            lost @ ..0 => reasons.push(format!("takes {} more than in its listed place", Millis(-lost))),
            0 => {}
        }
        if let Some((later, guide_later)) = steps.find(|(later, guide_later)| {
            let mut makers = guide_later.marks.iter().filter(|mark| mark.need.is_some()).flat_map(|mark| &mark.from);
            cost(guide_later) < self.listed_steps[later.test] && makers.any(|maker| maker.id == row.id)
        }) {
            let saved = Millis(self.listed_steps[later.test] - cost(guide_later));
            reasons.push(format!("leaves what {} reuses, which saves {saved}", guide_later.test.id));
        }
        let reused = reused_in_words(&self.guide, guide_step);
        if !reused.is_empty() {
            reasons.push(format!("reuses {}", some_of(reused)));
        }
        if !guide_step.test.after.is_empty() {
            reasons.push(format!("runs after {}", some_of(&guide_step.test.after)));
        }
        if row.movement == Movement::Stayed {
            reasons.insert(0, "stays in listed order".to_owned());
        } else if reasons.is_empty() {
            reasons.push("moved with its neighbours, at no cost of its own".to_owned());
        }
        reasons.extend(row.same_needs_as.iter().map(|other| format!("has the same needs as {other}")));
        format!("{} {}.", row.id, reasons.join("; "))
    }

    /// By position, the other tests that stand there in some tie of the closure group.
    pub fn other_choices(&self) -> Vec<String> {
        let solution = &self.plan.solution;
        let mut all = Vec::new();
        for setup_group in &solution.setup_groups {
            let mut done = vec![0; setup_group.groups.len()];
            for step in &setup_group.steps {
                let choices = setup_group.groups[step.group].choices_at(done[step.group]);
                all.push(some_of(
                    choices.into_iter().filter(|&test| test != step.test).map(|test| solution.suite.id(test)),
                ));
                done[step.group] += 1;
            }
        }
        all
    }
}

/// The latest maker comes first: what has been there for long says least about a test's place.
fn reused_in_words(guide: &Guide, step: &GuideStep) -> Vec<String> {
    let mut by_maker: BTreeMap<(usize, &str), Vec<String>> = BTreeMap::new();
    for mark in step.marks.iter().filter(|mark| mark.need.is_some()) {
        if let Some(maker) = &mark.from {
            let things = by_maker.entry((maker.position, &maker.id)).or_default();
            things.push(guide.on_device(&mark.have_in_words, &mark.device));
        }
    }
    by_maker.iter().rev().map(|((_, id), things)| format!("{} from {id}", things.join(" and "))).collect()
}

fn tasks_in_words(guide: &Guide, step: &GuideStep, waiting: Millis) -> String {
    let mut tasks: Vec<String> = step.tasks.iter().map(|task| guide.sentence(task)).collect();
    for (own, on_bench) in step.devices.iter().filter(|(own, on_bench)| own != on_bench) {
        tasks.push(format!("Use {on_bench} as {own}"));
    }
    if waiting > Millis(0) {
        tasks.push(format!("Wait {waiting}"));
    }
    tasks.join("; ").replace('\n', " ")
}

/// "Setup group 1: Set “Flag A” to “on” (4 min)".
fn setups_in_words(index: usize, group: &GuideGroup) -> String {
    let heading = format!("Setup group {}", index + 1);
    let mut work: Vec<String> = group.setups.iter().map(|task| task.sentence()).collect();
    if !group.clearing.is_empty() {
        work.insert(0, "Clear up".into());
    }
    if work.is_empty() {
        return heading;
    }
    let time: Millis = group.clearing.iter().chain(&group.setups).map(|task| task.time).sum();
    format!("{heading}: {} ({time})", some_of(work))
}
