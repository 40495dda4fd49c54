use std::sync::Arc;

use super::*;
use crate::core::execution::run::{self, RunView};
use crate::core::model::{Millis, Run, RunStep, Surprise, SurpriseKind, Verdict};
use crate::core::plan::{Conditions, Guide};
use crate::facade::Request;
use crate::facade::draft::ClaimState;

/// Plans, passes every test with the surprises that `tester` meets at it, and reads the runs.
pub fn run_and_learn(workspace: &mut Workspace, request: &Request, mut tester: impl FnMut(&RunStep) -> Vec<Surprise>) {
    conclude_and_learn(workspace, request, |step| (Verdict::Pass, tester(step)));
}

fn conclude_and_learn(
    workspace: &mut Workspace,
    request: &Request,
    mut tester: impl FnMut(&RunStep) -> (Verdict, Vec<Surprise>),
) {
    let project = workspace.project();
    let plan = testing::plan(project, request).unwrap();
    let tests: Vec<Arc<_>> = plan.solution().tests().cloned().collect();
    let guide = Guide::replay(project, &tests, &plan.solution().placed(), &Conditions::default()).unwrap();
    let mut transaction = project.begin();
    let started = project.runs.len() as i64;
    let run = run::start(&mut transaction, Run { started, ..Run::default() }, &guide, &[]);
    for (id, planned) in RunView::of(&transaction, run).unwrap().rows {
        let mut step = RunStep::clone(&planned);
        let (verdict, surprises) = tester(&step);
        step.outcome.surprises = surprises;
        step.outcome.verdict = Some(verdict);
        transaction.put(Some(id), step);
    }
    workspace.apply(Edit::for_tests(|own| *own = transaction)).unwrap();
    workspace.apply(Edit::read_runs()).unwrap();
}

pub fn about(kind: SurpriseKind, step: &RunStep, data: &str) -> Surprise {
    let entry = step.prepared.iter().find(|entry| entry.name == data).cloned();
    Surprise { kind, data: data.into(), entry, text: String::new(), time: Millis::MINUTE }
}

pub fn also_had_to(text: &str) -> Surprise {
    Surprise { kind: SurpriseKind::AlsoHadTo, data: "".into(), entry: None, text: text.into(), time: Millis(80_000) }
}

fn surprised_at(test: &str, surprise: impl Fn(&RunStep) -> Surprise) -> impl FnMut(&RunStep) -> Vec<Surprise> {
    move |step| if step.test.id == test { vec![surprise(step)] } else { Vec::new() }
}

const DATA: &str = "name,add,remove\nLoan,45,10\n";
const CHAIN: &str = "id,description,needs,after\nA,Renew,at least 1 Loan,\nB,Delete all loans,,A\nC,Print,,B\nD,Return,at least 1 Loan,C\n";

#[test]
fn what_was_not_there_is_laid_at_the_test_that_speaks_of_it() {
    let mut workspace = testing::workspace(&[CHAIN, DATA]);
    run_and_learn(
        &mut workspace,
        &testing::request(),
        surprised_at("D", |step| about(SurpriseKind::NotThere, step, "Loan")),
    );
    assert_eq!(item(&workspace, "Loan").claims[0].words, "In a run, 1 Loan was not there for D");
    assert_eq!(entries(&workspace, "B"), "after A");
    accept(&mut workspace);
    assert_eq!(entries(&workspace, "B"), "leaves 0 Loan; after A");
    assert_eq!(workspace.view().news_from_runs(), (1, false));
}

#[test]
fn a_later_run_clears_a_test_that_was_blamed() {
    let mut workspace = testing::workspace(&[CHAIN, DATA]);
    run_and_learn(
        &mut workspace,
        &testing::request(),
        surprised_at("D", |step| about(SurpriseKind::NotThere, step, "Loan")),
    );
    let without_c = Request { tests: ["A", "B", "D"].map(String::from).to_vec(), ..testing::request() };
    let (d, old) = workspace.project().tests.named("D").unwrap();
    let after_b = crate::core::model::TestCase { after: vec!["B".into()], ..(**old).clone() };
    workspace.apply(Edit::for_tests(move |transaction| _ = transaction.put(Some(d), after_b))).unwrap();
    run_and_learn(&mut workspace, &without_c, |_| Vec::new());
    let blamed: Vec<String> = item(&workspace, "Loan").claims.into_iter().map(|claim| claim.test).collect();
    assert_eq!(blamed, ["C"]);
}

#[test]
fn what_was_there_already_was_left_by_an_earlier_test() {
    let mut workspace =
        testing::workspace(&["id,description,needs,after\nA,Add a loan,,\nB,Print,,A\nC,Renew,1 Loan,B\n", DATA]);
    run_and_learn(
        &mut workspace,
        &testing::request(),
        surprised_at("C", |step| about(SurpriseKind::ThereAlready, step, "Loan")),
    );
    accept(&mut workspace);
    assert_eq!(entries(&workspace, "A"), "leaves 1 Loan");
}

#[test]
fn extra_work_becomes_a_need_for_known_data_or_for_new_data_with_its_time() {
    let mut workspace = testing::workspace(&[CHAIN, DATA]);
    run_and_learn(&mut workspace, &testing::request(), |step| match step.test.id.as_str() {
        "B" => vec![also_had_to("make two loans")],
        "C" => vec![also_had_to("fill the printer")],
        _ => Vec::new(),
    });
    accept(&mut workspace);
    assert_eq!(entries(&workspace, "B"), "needs at least 1 Loan; after A");
    assert_eq!(entries(&workspace, "C"), "needs at least 1 Fill the printer; after B");
    assert_eq!(workspace.project().data.named("Fill the printer").unwrap().1.add, Millis(80_000));
}

#[test]
fn a_run_confirms_only_what_it_has_shown() {
    let mut workspace = drafted();
    accept(&mut workspace);
    run_and_learn(&mut workspace, &testing::request(), |_| Vec::new());
    let open = item(&workspace, "Loan").claims.into_iter().filter(|claim| claim.state == ClaimState::Open);
    // B runs last, so nobody has looked at what it leaves.
    assert_eq!(open.map(|claim| claim.says).collect::<Vec<_>>(), ["-1 Loan"]);
}

#[test]
fn a_surprise_that_a_test_which_did_not_pass_explains_teaches_nothing() {
    let tests = "id,needs,leaves,after\nA,,+1 Loan,\nB,,,A\nC,at least 1 Loan,,B\n";
    for (test, verdict, teaches) in [
        ("A", Verdict::Pass, true),
        ("A", Verdict::Fail, false),
        ("A", Verdict::Blocked, false),
        ("A", Verdict::Skip, false),
        ("B", Verdict::Fail, false),
    ] {
        let mut workspace = testing::workspace(&[tests, DATA]);
        conclude_and_learn(&mut workspace, &testing::request(), |step| match step.test.id.as_str() {
            "C" if test == "B" => {
                (Verdict::Pass, vec![about(SurpriseKind::NotThere, step, "Loan"), also_had_to("restart")])
            }
            "C" => (Verdict::Pass, vec![about(SurpriseKind::NotThere, step, "Loan")]),
            id if id == test => (verdict, Vec::new()),
            _ => (Verdict::Pass, Vec::new()),
        });
        let has_proposal = workspace.project().readings.values().any(|reading| !reading.claims.is_empty());
        assert_eq!(has_proposal, teaches, "{test}: {verdict:?}");
    }
}

#[test]
fn a_proposal_does_not_overrule_what_is_confirmed() {
    use crate::core::model::draft::{Claim, Reader, Reading, Review, Statement};
    use crate::core::model::{Amount, Entry};

    let claim = |amount, reader| Claim::new(Statement::Leaves(Entry::new(amount, "Loan")), "", reader);
    for (review, holds) in [(Review::Open, [false, true]), (Review::Confirmed, [true, false])] {
        let drafted = Claim { review, ..claim(Amount::More(1), Reader::Assistant) };
        let reading = Reading { claims: vec![drafted, claim(Amount::Exactly(0), Reader::Run)], ..Reading::default() };
        assert_eq!([reading.prevails(0), reading.prevails(1)], holds);
    }
}
