//! Which tests a request is for, and what running each is worth.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::request::unknown;
use super::{Prefer, Request};
use crate::core::execution::evidence::evidence;
use crate::core::execution::history;
use crate::core::execution::ledger::CycleVerdicts;
use crate::core::execution::release::failures;
use crate::core::execution::summary::case_of;
use crate::core::execution::{Summary, list};
use crate::core::model::cycle::Status;
use crate::core::model::{Id, Key, Project, TestCase, same};
use crate::core::plan::Suite;
use crate::core::plan::whole_order::Preference;
use crate::core::risk::{self, Estimate, Evidence};
use crate::error::{Result, refuse};

/// By the key of a test's id. Empty where the plan does not go by risk.
pub(in crate::facade) type Estimates = FxHashMap<Key, Estimate>;

/// A field may list several values.
pub(in crate::facade) fn has_field(test: &TestCase, heading: &str, wanted: &str) -> bool {
    let mut texts = test.fields.iter().filter(|(own, _)| same(own, heading)).map(|(_, text)| text);
    texts.any(|text| same(text, wanted) || text.split([',', ';', '\n']).any(|value| same(value, wanted)))
}

/// `tests` with all that they run after.
pub(in crate::facade) fn with_prerequisites(project: &Project, tests: impl IntoIterator<Item = Id>) -> FxHashSet<Id> {
    let mut all = FxHashSet::default();
    let mut to_visit: Vec<Id> = tests.into_iter().collect();
    while let Some(id) = to_visit.pop() {
        if let Some(test) = project.tests.get(id)
            && all.insert(id)
        {
            to_visit.extend(test.after.iter().filter_map(|earlier| earlier.id()));
        }
    }
    all
}

impl Request {
    /// In listed order. Those that are to be retested are musts.
    pub(super) fn chosen(&self, project: &Project) -> Result<Vec<Arc<TestCase>>> {
        let mut chosen = self.named(project)?;
        if let Some(title) = &self.cycle {
            let summary = Summary::of(project, title)?;
            let with_verdict = summary.cases.iter().filter(|case| case.status() != Status::NotRun);
            let done: FxHashSet<Id> = with_verdict.map(|case| case.id).collect();
            chosen.retain(|&test| !done.contains(&case_of(project, test)));
        }
        let mut retested = FxHashSet::default();
        if self.retest {
            retested = with_prerequisites(project, failures::to_retest(project, &history::verdicts_by_cycle(project)));
        }
        let mut tests = Vec::new();
        for (id, test) in project.tests.iter() {
            if retested.contains(&id) {
                tests.push(Arc::new(TestCase { must: true, ..TestCase::clone(test) }));
            } else if chosen.contains(&id) {
                tests.push(test.clone());
            }
        }
        if let Some(title) = &self.cycle
            && tests.is_empty()
        {
            refuse!("every chosen test has a verdict in {} already", title.trim());
        }
        Ok(tests)
    }

    /// By their ids, suites and fields.
    fn named(&self, project: &Project) -> Result<FxHashSet<Id>> {
        let known = project.tests.by_name();
        if let Some(id) = self.tests.iter().find(|id| !known.contains_key(&Key::of(id))) {
            return unknown("test", id, project.tests.names());
        }
        for suite in &self.suites {
            if !project.tests.values().any(|test| test.is_in_suite(suite)) {
                return unknown("suite", suite, project.tests.values().map(|test| test.suite.as_str()));
            }
        }
        let ids: FxHashSet<Key> = self.tests.iter().map(|id| Key::of(id)).collect();
        let mut named: Vec<_> = project.tests.iter().collect();
        if !ids.is_empty() || !self.suites.is_empty() {
            named.retain(|(_, test)| {
                ids.contains(&Key::of(&test.id)) || self.suites.iter().any(|suite| test.is_in_suite(suite))
            });
        }
        for (heading, text) in &self.fields {
            named.retain(|(_, test)| has_field(test, heading, text));
            if named.is_empty() {
                refuse!("no chosen test has \"{text}\" in a field \"{heading}\"");
            }
        }
        Ok(named.into_iter().map(|(id, _)| id).collect())
    }

    pub(in crate::facade) fn evidence(&self, project: &Project, cycles: &[CycleVerdicts]) -> Result<Evidence> {
        let Some(title) = &self.cycle else {
            return Ok(Evidence { change: self.changed.clone(), ..evidence(project, cycles, None) });
        };
        let name = list::find(project, title)?.name;
        let mut change = self.changed.clone();
        if let Some(cycle) = project.chosen_cycle(&name).filter(|_| change.trim().is_empty()) {
            change.clone_from(&cycle.change);
        }
        Ok(Evidence { change, ..evidence(project, cycles, Some(&name)) })
    }

    /// Gives each test of `suite` its weight under the preference. Adds a notice where that has nothing to go by.
    pub(super) fn weigh(
        &self,
        project: &Project,
        suite: &mut Suite,
        has_time_box: bool,
    ) -> Result<(Preference, Estimates)> {
        let mut estimates = Estimates::default();
        let goes_by_risk = self.prefer == Prefer::Risk || (self.prefer == Prefer::Listed && has_time_box);
        if goes_by_risk {
            let evidence = self.evidence(project, &history::verdicts_by_cycle(project))?;
            if evidence.tells_anything() {
                estimates = weigh_by_risk(&evidence, suite);
            } else if self.prefer == Prefer::Risk {
                suite.notices.push("The project has no verdicts yet, so risk goes by priority alone.".into());
            }
        } else if !self.changed.trim().is_empty() {
            suite
                .notices
                .push("The change is not used: it counts only in an order by risk, or a time box by risk.".into());
        }
        let preference = match self.prefer {
            Prefer::Listed => Preference::Listed,
            Prefer::Risk => Preference::Risk,
            Prefer::Priority => {
                if suite.cases.windows(2).all(|pair| pair[0].test.priority() == pair[1].test.priority()) {
                    suite.notices.push("The chosen tests have the same priority, so the quickest come first.".into());
                }
                Preference::Priority
            }
            Prefer::Failed => {
                weigh_by_failures(project, suite);
                Preference::Failed
            }
            Prefer::Coverage => {
                if suite.cases.iter().all(|case| case.test.covers.is_empty()) {
                    suite.notices.push("No chosen test says what it covers, so the listed order is preferred.".into());
                }
                suite.weigh_by_coverage();
                Preference::Coverage
            }
        };
        Ok((preference, estimates))
    }
}

fn weigh_by_risk(evidence: &Evidence, suite: &mut Suite) -> Estimates {
    let estimates: Estimates = evidence.tests.iter().map(|test| Key::of(&test.id)).zip(evidence.estimates()).collect();
    let tests: Vec<Arc<TestCase>> = suite.cases.iter().map(|case| case.test.clone()).collect();
    let chances: Vec<f64> = tests.iter().map(|test| estimates[&Key::of(&test.id)].chance).collect();
    for (case, risk) in suite.cases.iter_mut().zip(risk::risks(&tests, &chances)) {
        case.weight = risk;
    }
    estimates
}

fn weigh_by_failures(project: &Project, suite: &mut Suite) {
    let weights = history::failure_weights(project);
    if weights.is_empty() {
        suite.notices.push("No test has failed yet, so the listed order is preferred.".into());
    }
    let known = project.tests.by_name();
    for case in &mut suite.cases {
        let (id, _) = known[&Key::of(&case.test.id)];
        case.weight = weights.get(&id).copied().unwrap_or(0.0);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use crate::core::model::Millis;
    use crate::facade::planning::Team;
    use crate::facade::{Cancel, Edit, Prefer, Request, Workspace};
    use crate::testing::{plan, record, request, workspace};

    const LIBRARY: &str = "id,description,covers\nC1,Lend a book,R1\nC2,Renew a loan,R1\nC3,Search by author,R2\n\
        C4,Print a card,R3\nC5,Pay a fine,R4\nC6,Book a room,R5\nC7,Waive a fine,R4\nC8,Close an account,R5; R6\n";

    /// C6 failed and C8 was blocked. With `more` tests the choice is no longer made by weighing every one.
    fn after_a_week(more: usize) -> Workspace {
        let others = || (0..more).map(|number| format!("X{number}"));
        let mut team = workspace(&[&(LIBRARY.to_owned() + &others().map(|id| id + ",Other,\n").collect::<String>())]);
        let verdicts = "id,verdict\nC1,pass\nC2,pass\nC3,pass\nC4,pass\nC5,pass\nC6,fail\nC7,pass\nC8,blocked\n";
        record(&mut team, "W1", &(verdicts.to_owned() + &others().map(|id| id + ",pass\n").collect::<String>()));
        team
    }

    fn boxed(team: &Workspace, minutes: i64, request: &Request) -> Vec<String> {
        let budget = Some(Millis(minutes * Millis::MINUTE.0));
        let one = Team { testers: 1, names: Vec::new(), budget, repeats_prerequisites: false };
        let shared = team.view().share(request, &one, &Cancel::default()).unwrap();
        let mut ids: Vec<String> = shared.plans[0].order().into_iter().map(String::from).collect();
        ids.sort();
        ids
    }

    #[test]
    fn a_time_box_goes_by_the_weights_of_the_preference() {
        for more in [0, 30] {
            let team = after_a_week(more);
            assert_eq!(boxed(&team, 5, &request()), ["C6"]);
            let by_failures = boxed(&team, 15, &Request { prefer: Prefer::Failed, ..request() });
            assert!(by_failures.len() == 3 && by_failures.contains(&"C6".into()), "{by_failures:?}");
            let changed = Request { changed: "Fines are rounded".into(), ..request() };
            assert_eq!(boxed(&team, 15, &changed), ["C5", "C6", "C7"]);
            assert_eq!(boxed(&team, 10, &Request { retest: true, ..changed }), ["C6", "C8"]);
            let covering = boxed(&team, 25, &Request { prefer: Prefer::Coverage, ..request() });
            assert!(["C3", "C4", "C8"].iter().all(|id| covering.contains(&(*id).into())), "{covering:?}");
        }
    }

    #[test]
    fn a_cycle_leaves_its_open_tests_and_its_failures_pull_their_neighbours_forward() {
        let mut team = after_a_week(0);
        record(&mut team, "W2", "id,verdict\nC1,pass\nC2,fail\nC6,pass\nC8,skip\n");
        let rest = Request { cycle: Some("w2".into()), prefer: Prefer::Risk, ..request() };
        let rest_planned = plan(team.project(), &rest).unwrap();
        assert_eq!((rest_planned.order()[0], rest_planned.order().len()), ("C3", 4));
        assert!(rest_planned.risk_in_words("C3").unwrap().contains("next to C2"));
        assert_eq!(plan(team.project(), &Request { retest: true, ..rest }).unwrap().order().len(), 5);
    }

    #[test]
    fn the_rest_of_a_cycle_goes_by_the_change_that_it_was_made_for() {
        let mut team = after_a_week(0);
        let for_the_build = Request { changed: "Fines are rounded".into(), prefer: Prefer::Risk, ..request() };
        let plans = vec![(String::new(), plan(team.project(), &for_the_build).unwrap())];
        team.apply(Edit::cycle_from_plans(team.view().cycle_form("W2"), plans)).unwrap();
        let rest = plan(team.project(), &Request { cycle: Some("W2".into()), prefer: Prefer::Risk, ..request() });
        assert!(rest.unwrap().risk_in_words("C5").unwrap().contains("the change mentions “Fines”"));
    }

    #[test]
    fn with_no_needs_known_the_order_is_by_risk_for_the_time() {
        let team = workspace(&[
            "id,priority,duration,preconditions,after\nA,1,60,Online,\nB,5,60,,D\nC,4,120,Online,\nD,1,600,,\n",
        ]);
        let by_risk = plan(team.project(), &Request { prefer: Prefer::Risk, ..request() }).unwrap();
        assert_eq!(by_risk.order(), ["D", "B", "C", "A"]);
    }

    #[test]
    fn a_box_is_filled_although_recipes_make_tests_dearer_than_they_seem() {
        let project = crate::testing::random_coupled_project(1, 150);
        let budget = Millis(60 * Millis::MINUTE.0);
        let team = Team { testers: 2, names: Vec::new(), budget: Some(budget), repeats_prerequisites: false };
        let request = Request { time_limit: Duration::from_millis(300), ..request() };
        let shared =
            crate::facade::ProjectView::for_tests(&project).share(&request, &team, &Cancel::default()).unwrap();
        for plan in &shared.plans {
            assert!((budget.0 * 85 / 100..=budget.0).contains(&plan.solution().whole_time()));
        }
    }
}
