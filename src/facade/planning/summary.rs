//! What a plan saves, in words that claim no more than is known.

use super::Plan;
use crate::core::model::{Millis, Model, Project, TestCase, counted, some_of};
use crate::core::plan::whole_order::{Assumptions, Certainty, Figures, Round, least_saved};
use crate::core::plan::{Guide, Solution, Suite};
use crate::error::Result;
use crate::facade::draft::is_reviewed;

/// How far a plan's figures can be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    NothingKnown,
    Assumed,
    BestFound,
    Proved,
}

/// A whole round of testing.
#[derive(Debug, Clone, Copy, Default)]
pub struct RoundTimes {
    pub setup: Millis,
    pub clearing: Millis,
    pub preparation: Millis,
    pub waiting: Millis,
    pub steps: Millis,
}

/// One data item whose preparation the plan changes.
#[derive(Debug, Clone)]
pub struct Saving {
    pub name: String,
    pub listed: Millis,
    pub planned: Millis,
    /// "saves 2 min", or "costs 30 s more".
    pub in_words: String,
}

#[derive(Debug, Clone)]
pub struct Summary {
    pub trust: Trust,
    /// "Saves 12 min against the listed order".
    pub headline: String,
    /// What the order saves and what the folded steps do, where there are such steps.
    pub parts_of_saving: Option<String>,
    /// "1.8% of the whole round".
    pub share_of_round: Option<String>,
    /// "Proved best", "At most 3% above the best possible" or "Rests on assumptions". Empty where nothing is known.
    pub standing: String,
    /// What would make the figures real.
    pub advice: Vec<String>,
    pub planned: RoundTimes,
    pub listed: RoundTimes,
    /// What "as listed" means, where flags have regrouped the tests.
    pub regrouping: Option<String>,
    pub steps_are_assumed: bool,
    /// The largest first.
    pub savings: Vec<Saving>,
    pub jumps: usize,
}

impl RoundTimes {
    fn of(round: Round, clearing: Millis, steps: Millis) -> Self {
        let Round { setup, preparation, waiting } = round;
        Self { setup: Millis(setup), clearing, preparation: Millis(preparation), waiting: Millis(waiting), steps }
    }

    pub fn parts(self) -> [(&'static str, Millis); 5] {
        [
            ("setup", self.setup),
            ("clearing", self.clearing),
            ("preparation", self.preparation),
            ("waiting", self.waiting),
            ("steps", self.steps),
        ]
    }

    pub fn total(self) -> Millis {
        self.parts().into_iter().map(|(_, time)| time).sum()
    }
}

/// Against the listed order with every step done.
#[derive(Clone, Copy)]
struct Saved {
    /// By the order.
    least: i64,
    most: i64,
    folded: i64,
}

impl Summary {
    /// `replayed` is the plan's order with state, as `guide` has it, and `figures` are of that.
    pub(in crate::facade) fn of(plan: &Plan, guide: &Guide, replayed: &Solution, figures: &Figures) -> Result<Self> {
        let suite = &plan.solution.suite;
        let assumptions = Assumptions::of(suite);
        let steps_are_assumed = assumptions.tests_with_no_duration > 0 || plan.basis.has_estimated_durations;
        let trust = match Certainty::of(suite) {
            Certainty::NothingKnown => Trust::NothingKnown,
            Certainty::Assumed => Trust::Assumed,
            // Durations fill the waits.
            Certainty::Registered if steps_are_assumed && !suite.waits.is_empty() => Trust::Assumed,
            Certainty::Registered if plan.is_proved() => Trust::Proved,
            Certainty::Registered => Trust::BestFound,
        };
        let mut listed_clearing = Millis(0);
        let mut regrouping = None;
        if replayed.setup_groups.len() > 1 {
            let listed = Solution { setup_groups: replayed.setup_groups_as_listed(), ..replayed.clone() };
            if listed.order() != suite.as_listed(&(0..suite.cases.len()).collect::<Vec<_>>()) {
                let groups = listed.setup_groups.len();
                regrouping = Some(format!(
                    "“As listed” is regrouped by flags: the listed order within each of {groups} setup groups."
                ));
            }
            listed_clearing = plan.with_solution(listed).guide()?.clearing();
        }
        let planned = RoundTimes::of(figures.planned, guide.clearing(), guide.time_of_steps());
        let listed = RoundTimes::of(figures.listed, listed_clearing, guide.time_of_steps() + guide.time_folded());
        let folded = guide.time_folded().0;
        let most = listed.total().0 - planned.total().0 - folded;
        let saved = Saved { least: least_saved(suite, figures, most), most, folded };

        let mut savings = Vec::new();
        for (name, listed, planned) in &figures.by_data {
            savings.push(Saving::new(name, *listed, *planned));
        }
        for (name, listed, planned) in [
            ("Waiting", listed.waiting, planned.waiting),
            ("Clearing", listed.clearing, planned.clearing),
            ("Folded steps", Millis(folded), Millis(0)),
        ] {
            if listed != planned {
                savings.push(Saving::new(name, listed.0, planned.0));
            }
        }
        savings.sort_by_key(|saving| saving.planned.0 - saving.listed.0);
        let is_estimate = steps_are_assumed || folded > 0 || trust == Trust::Assumed;
        let model = if suite.model == Model::Stateless { " by the stateless model" } else { "" };
        Ok(Self {
            trust,
            headline: headline(trust, saved, plan.solution.jumps()),
            parts_of_saving: saved.parts(guide.steps_folded()),
            share_of_round: saved.share_of(listed.total().0, is_estimate),
            standing: match trust {
                Trust::NothingKnown => String::new(),
                Trust::Assumed => "Rests on assumptions".into(),
                Trust::Proved | Trust::BestFound => standing(plan.solution.cost(), plan.solution.bound()) + model,
            },
            advice: advice(trust, &assumptions, &plan.basis.registered),
            planned,
            listed,
            regrouping,
            steps_are_assumed,
            savings,
            jumps: plan.solution.jumps(),
        })
    }
}

impl Saved {
    fn parts(self, steps_folded: usize) -> Option<String> {
        if self.folded == 0 {
            return None;
        }
        let by_order =
            if self.most > 0 { format!("saves {}", range(self.least, self.most)) } else { change_in_words(-self.most) };
        let steps = counted(steps_folded, "opening step");
        Some(format!("The order {by_order}, and folding {steps} saves about {}.", Millis(self.folded)))
    }

    fn share_of(self, round: i64, is_estimate: bool) -> Option<String> {
        if self.most + self.folded <= 0 {
            return None;
        }
        let [least, most] = [self.least, self.most].map(|saved| percentage(saved + self.folded, round));
        Some(match most.as_str() {
            "0%" => "under 0.1% of the whole round".into(),
            _ if least != most => format!("{least} to {most} of the whole round"),
            _ if is_estimate => format!("about {most} of the whole round"),
            _ => format!("{most} of the whole round"),
        })
    }
}

fn range(least: i64, most: i64) -> String {
    match least {
        _ if least == most => Millis(most).to_string(),
        0 => format!("up to {}", Millis(most)),
        _ => format!("{} to {}", Millis(least), Millis(most)),
    }
}

impl Saving {
    fn new(name: &str, listed: i64, planned: i64) -> Self {
        Self {
            name: name.to_owned(),
            listed: Millis(listed),
            planned: Millis(planned),
            in_words: change_in_words(planned - listed),
        }
    }
}

/// "saves 2 min", "costs 30 s more" or "costs the same".
pub fn change_in_words(change: i64) -> String {
    match change {
        ..0 => format!("saves {}", Millis(-change)),
        0 => "costs the same".into(),
        1.. => format!("costs {} more", Millis(change)),
    }
}

fn headline(trust: Trust, saved: Saved, jumps: usize) -> String {
    let (least, most) = (saved.least + saved.folded, saved.most + saved.folded);
    match (trust, most) {
        (Trust::NothingKnown, _) => "Nothing is known yet about what these tests need".into(),
        (_, 0) if jumps == 0 => "Keep the listed order".into(),
        (_, 0) => "Takes as long as the listed order".into(),
        (Trust::Assumed, 1..) => format!("May save {} against the listed order", range(least, most)),
        (Trust::Assumed, ..0) => format!("May take {} longer than the listed order", Millis(-most)),
        (_, 1..) if saved.folded > 0 => format!("Saves about {} against the listed order", Millis(most)),
        (_, 1..) => format!("Saves {} against the listed order", Millis(most)),
        (_, ..0) => format!("Takes {} longer than the listed order", Millis(-most)),
    }
}

/// Rounded down.
fn percentage(part: i64, whole: i64) -> String {
    let tenths = i128::from(part) * 1000 / i128::from(whole);
    if (1..100).contains(&tenths) { format!("{}.{}%", tenths / 10, tenths % 10) } else { format!("{}%", tenths / 10) }
}

/// The distance from the bound is rounded up. From a tenth on it is a time, since 85% of very little would only alarm.
pub fn standing(cost: i64, bound: i64) -> String {
    let tenths = (1000.0 * (cost - bound) as f64 / bound as f64).ceil();
    match cost - bound {
        0 => "Proved best".into(),
        gap if 10 * gap >= bound => format!("At most {} above the best possible", Millis(gap)),
        _ => format!("At most {}% above the best possible", tenths / 10.0),
    }
}

fn advice(trust: Trust, assumed: &Assumptions, project: &Project) -> Vec<String> {
    let mut advice = Vec::new();
    if trust == Trust::NothingKnown {
        advice.push("Say what each test needs and leaves, or have that drafted, and plan again.".into());
        return advice;
    }
    if assumed.phrases > 0 {
        let phrases = counted(assumed.phrases, "precondition");
        advice.push(format!(
            "Have the tests read on the Draft screen: nobody has read {phrases}. Until then their tests move only for a clear gain."
        ));
    }
    if assumed.drafted_tests > 0 && is_reviewed(project) {
        advice.push("The draft is reviewed. Runs confirm the rest of it, and measure its times.".into());
    } else if assumed.drafted_tests > 0 {
        advice.push("Review the draft: it asks only what the order turns on.".into());
    } else if !assumed.untimed_data.is_empty() {
        advice.push(format!("Time these, or let a run measure them: {}.", some_of(&assumed.untimed_data)));
    }
    if assumed.tests_with_no_duration > 0 {
        let tests = counted(assumed.tests_with_no_duration, "test");
        advice.push(format!(
            "Give {tests} a duration. The round has estimates; a time box or a share counts {} each.",
            TestCase::ASSUMED_DURATION
        ));
    }
    advice
}

/// For tests that are shared out, where no single plan has them all.
pub(in crate::facade) fn first_advice(suite: &Suite, project: &Project) -> Option<String> {
    advice(Trust::Assumed, &Assumptions::of(suite), project).into_iter().next()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facade::Request;
    use crate::facade::prioritize::PlanView;
    use crate::testing::{plan, project, request};

    fn summary(sheets: &[&str]) -> Summary {
        let plan = plan(&project(sheets), &request()).unwrap();
        PlanView::of(plan).unwrap().summary
    }

    const TESTS: &str = "id,needs,duration\nA,User = a,10 min\nB,User = b,10 min\nC,User = a,10 min\n";

    #[test]
    fn a_saving_is_minutes_and_their_share_of_the_whole_round() {
        let summary = summary(&[TESTS, "name,kind,add\nUser,setting,60\n"]);
        assert_eq!(summary.headline, "Saves 1 min against the listed order");
        assert_eq!(summary.share_of_round.as_deref(), Some("3.0% of the whole round"));
        assert_eq!((summary.standing.as_str(), summary.savings[0].name.as_str()), ("Proved best", "User"));
    }

    #[test]
    fn the_range_narrows_as_entries_and_times_are_confirmed() {
        let tests = |drafted: &str| {
            format!(
                "id,needs,surveyed,drafted\nA,User = a,yes,{drafted}\nB,User = b,yes,{drafted}\nC,User = a,yes,{drafted}\n"
            )
        };
        let data = |assumed: &str| format!("name,kind,add,assumed\nUser,setting,40,{assumed}\n");
        let headlines = [("yes", "yes"), ("yes", ""), ("", "yes"), ("", "")]
            .map(|(drafted, assumed)| summary(&[&tests(drafted), &data(assumed)]).headline);
        let saved = ["May save 5 s to 40 s", "May save 10 s to 40 s", "May save 20 s to 40 s", "Saves 40 s"];
        assert_eq!(headlines, saved.map(|saved| format!("{saved} against the listed order")));
    }

    #[test]
    fn an_empty_time_is_assumed_where_an_order_could_need_it() {
        let trust = |needs: &str, data: &str| summary(&[&format!("id,needs\nA,2 Order\nB,{needs}\n"), data]).trust;
        assert_eq!(trust("2 Order", "name,plural\nOrder,orders\n"), Trust::Assumed);
        assert_eq!(trust("0 Order", "name,add\nOrder,5\n"), Trust::Assumed);
        assert_eq!(trust("0 Order", "name,add,remove\nOrder,5,0\n"), Trust::Proved);
        assert_eq!(trust("at least 1 Order", "name,add\nOrder,5\n"), Trust::Proved);
    }

    #[test]
    fn folded_steps_are_added_to_the_saving_and_estimated_where_a_test_has_no_duration() {
        let steps = "2,\"1. Open\n2. Sign in\n3. Look\"";
        let tests =
            format!("id,needs,opening_steps,steps\nA,User = a,{steps}\nB,User = b,{steps}\nC,User = a,{steps}\n");
        let summary = summary(&[&tests, "name,kind,add\nUser,setting,60\n"]);
        assert_eq!(summary.headline, "Saves about 1 min 10 s against the listed order");
        let parts = "The order saves 1 min, and folding 2 opening steps saves about 10 s.";
        assert_eq!(summary.parts_of_saving.as_deref(), Some(parts));
        assert_eq!((summary.listed.steps, summary.planned.steps), (Millis(75_000), Millis(65_000)));
        assert_eq!(summary.share_of_round.as_deref(), Some("about 27% of the whole round"));
    }

    #[test]
    fn the_screen_has_the_total_of_the_guide_in_both_models() {
        for seed in 0..12 {
            let project = crate::testing::random_project(seed, 6, true);
            for model in [Model::Stateful, Model::Stateless] {
                let plan = plan(&project, &Request { model: Some(model), ..request() }).unwrap();
                let guide = plan.guide().unwrap();
                let planned = PlanView::of(plan).unwrap().summary.planned;
                assert_eq!((planned.preparation, planned.setup), (guide.preparation(), guide.setup()), "seed {seed}");
            }
        }
    }

    #[test]
    fn a_listed_order_that_flags_regroup_is_said_to_be() {
        let is_said = |setups: [&str; 3]| {
            summary(&[&format!("id,setups\nA,F = {}\nB,F = {}\nC,F = {}\n", setups[0], setups[1], setups[2])])
                .regrouping
                .is_some()
        };
        assert_eq!([is_said(["a", "b", "a"]), is_said(["a", "a", "b"])], [true, false]);
    }

    #[test]
    fn of_orders_that_tie_in_a_draft_the_one_that_leans_least_on_it_is_taken() {
        // Both orders change the user once and have two jumps. In each, the first of a pair must leave it alone.
        for (unconfirmed, order) in [("BC", ["A", "C", "D", "B"]), ("AD", ["C", "A", "B", "D"])] {
            let mut tests = "id,needs,surveyed,drafted\n".to_owned();
            for (id, user) in [("A", "a"), ("B", "b"), ("C", "a"), ("D", "b")] {
                tests += &format!("{id},User = {user},yes,{}\n", unconfirmed.contains(id));
            }
            assert_eq!(plan(&project(&[&tests]), &request()).unwrap().order(), order);
        }
    }

    #[test]
    fn a_wide_gap_to_the_bound_is_a_time() {
        assert_eq!(standing(370_000, 200_000), "At most 2 min 50 s above the best possible");
        assert_eq!(standing(204_000, 200_000), "At most 2% above the best possible");
    }

    #[test]
    fn tests_with_no_needs_prove_nothing() {
        let summary = summary(&["id,description,duration\nA,One,60\nB,Two,60\n"]);
        assert_eq!((summary.trust, summary.standing.as_str()), (Trust::NothingKnown, ""));
    }
}
