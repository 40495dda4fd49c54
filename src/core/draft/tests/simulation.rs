//! A tester on a bench that follows a true model, with a draft that lacks a third of it. The tests' text gives no hint.
//!
//! `RUNORDER_SUITES=10 cargo test --lib surprises_and -- --nocapture` prints the table of the manual.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::runs::{about, also_had_to, run_and_learn};
use super::*;
use crate::core::model::{Amount, Entry, RunStep, Side, Surprise, SurpriseKind, cell};
use crate::facade::Request;
use crate::{Annealing, Technique};

const TESTS: usize = 30;
const ROUNDS: usize = 6;
/// Each with the seconds to add or remove one, or to change it.
const COUNTS: [(&str, i64); 4] = [("Order", 90), ("Coupon", 60), ("Card", 45), ("Address", 30)];
const SETTINGS: [(&str, i64); 3] = [("Language", 60), ("Account", 40), ("Screen", 10)];

#[derive(Clone)]
struct Truth {
    needs: Vec<Entry>,
    leaves: Vec<Entry>,
}

fn true_model(seed: u64) -> Vec<Truth> {
    let mut rng = crate::core::random::rng(seed, 0);
    let mut tests = Vec::new();
    for _ in 0..TESTS {
        let mut needs = Vec::new();
        let mut leaves = Vec::new();
        for (name, _) in COUNTS.sample(&mut rng, 2) {
            let (need, left) = *[("at least 1", ""), ("at least 1", ""), ("at least 1", "0"), ("0", "1"), ("", "1")]
                .choose(&mut rng)
                .unwrap();
            for (list, amount) in [(&mut needs, need), (&mut leaves, left)] {
                if !amount.is_empty() {
                    list.push(format!("{amount} {name}"));
                }
            }
        }
        let (name, _) = SETTINGS.choose(&mut rng).unwrap();
        needs.push(format!("{name} = v{}", rng.random_range(0..3)));
        if rng.random_bool(0.25) {
            leaves.push(format!("{name} = v{}", rng.random_range(0..3)));
        }
        let parse = |entries: Vec<String>, side| Entry::parse_cell(&entries.join(";"), side).unwrap();
        tests.push(Truth { needs: parse(needs, Side::Needs), leaves: parse(leaves, Side::Leaves) });
    }
    tests
}

fn without_a_third(model: &[Truth], seed: u64) -> Vec<Truth> {
    let entries: usize = model.iter().map(|test| test.needs.len() + test.leaves.len()).sum();
    let mut is_kept: Vec<bool> = (0..entries).map(|index| index % 3 > 0).collect();
    is_kept.shuffle(&mut crate::core::random::rng(seed, 1));
    let mut draft = model.to_vec();
    for test in &mut draft {
        test.needs.retain(|_| is_kept.pop().unwrap());
        test.leaves.retain(|_| is_kept.pop().unwrap());
    }
    draft
}

fn accepted(draft: &[Truth]) -> Workspace {
    let titles: String = (0..TESTS).map(|test| format!("{test},Test {test}\n")).collect();
    let mut data = String::from("name,kind,add,remove\n");
    data.extend(COUNTS.map(|(name, time)| format!("{name},count,{time},{time}\n")));
    data.extend(SETTINGS.map(|(name, time)| format!("{name},setting,{time},\n")));
    let mut workspace = testing::workspace(&[&format!("ID,Title\n{titles}"), &data]);
    let row = |(index, test): (usize, &Truth)| json!([index, 0, cell::write(&test.needs), cell::write(&test.leaves)]);
    answer(&mut workspace, &json!(draft.iter().enumerate().map(row).collect::<Vec<_>>()).to_string());
    accept(&mut workspace);
    workspace
}

/// It holds one of a count at most.
#[derive(Default)]
struct Bench {
    holds: FxHashMap<String, Amount>,
    seconds: i64,
    surprises: i64,
}

impl Bench {
    fn run(&mut self, step: &RunStep, model: &[Truth]) -> Vec<Surprise> {
        let truth = &model[step.test.id.parse::<usize>().unwrap()];
        let mut surprises = Vec::new();
        for need in &truth.needs {
            let wanted = if need.amount == Amount::AtLeast(1) { Amount::Exactly(1) } else { need.amount.clone() };
            let held = self.holds.insert(need.name.to_string(), wanted.clone()).unwrap_or(Amount::Exactly(0));
            let has_work = held != wanted;
            if has_work {
                self.seconds += COUNTS.iter().chain(&SETTINGS).find(|(name, _)| need.name == *name).unwrap().1;
            }
            let is_known = step.test.needs.contains(need);
            let is_planned = step.tasks.iter().any(|task| task.data == need.name);
            match (has_work, is_planned) {
                (true, _) if !is_known => surprises.push(also_had_to(&need.to_string())),
                (true, false) => surprises.push(about(SurpriseKind::NotThere, step, &need.name)),
                (false, true) => surprises.push(about(SurpriseKind::ThereAlready, step, &need.name)),
                _ => {}
            }
        }
        self.holds.extend(truth.leaves.iter().map(|left| (left.name.to_string(), left.amount.clone())));
        self.surprises += surprises.len() as i64;
        surprises
    }
}

/// Every proposal is accepted unreviewed.
fn round(workspace: &mut Workspace, model: &[Truth]) -> Bench {
    let request = Request { technique: Technique::Annealing(Annealing::default()), ..testing::request() };
    let mut bench = Bench::default();
    run_and_learn(workspace, &request, |step| bench.run(step, model));
    accept(workspace);
    bench
}

#[test]
fn surprises_and_the_true_cost_fall_round_by_round() {
    let suites = testing::repeats("RUNORDER_SUITES", 2);
    let mut seconds = [0; ROUNDS];
    let mut surprises = [0; ROUNDS];
    let mut with_true_model = 0;
    for seed in 0..suites {
        let model = true_model(seed);
        let knowing = round(&mut accepted(&model), &model);
        assert_eq!(knowing.surprises, 0);
        with_true_model += knowing.seconds;
        let mut workspace = accepted(&without_a_third(&model, seed));
        for index in 0..ROUNDS {
            let bench = round(&mut workspace, &model);
            seconds[index] += bench.seconds;
            surprises[index] += bench.surprises;
        }
    }
    let mean = |sum: i64| sum as f64 / suites as f64;
    println!("seconds {:?}, with the true model {}", seconds.map(mean), mean(with_true_model));
    println!("surprises {:?}", surprises.map(mean));
    assert!(surprises[ROUNDS - 1] * 3 < surprises[0], "{surprises:?}");
    let excess = seconds.map(|sum| sum - with_true_model);
    assert!(excess[ROUNDS - 1] * 2 < excess[0], "{excess:?}");
}
