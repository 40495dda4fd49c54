//! Holds the search against a dynamic program that shares no code with it, from the sheets on.

use std::collections::HashMap;
use std::fs;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use runorder::{Cancel, Request, Workspace};

/// Two counts and a setting, each with its seconds to add or set, and to remove.
const DATA: [(&str, &str, u32, u32); 3] =
    [("Mail", "count", 10, 7), ("File", "count", 24, 5), ("User", "setting", 20, 0)];
const USER: usize = 2;

type Bench = [u32; DATA.len()];

#[derive(Clone, Copy)]
enum Need {
    Exactly(u32),
    AtLeast(u32),
}

#[derive(Clone, Copy)]
enum Left {
    Exactly(u32),
    OneFewer,
}

#[derive(Default)]
struct Test {
    needs: [Option<Need>; DATA.len()],
    leaves: [Option<Left>; DATA.len()],
    after: Option<usize>,
}

/// Every test needs a user, so all are one closure group.
fn random_test(index: usize, rng: &mut Xoshiro256PlusPlus) -> Test {
    let mut test = Test::default();
    test.needs[USER] = Some(Need::Exactly(rng.random_range(1..=3)));
    for data in 0..USER {
        let count = rng.random_range(0..3);
        test.needs[data] = [Some(Need::Exactly(count)), Some(Need::AtLeast(count)), None][rng.random_range(0..3)];
        test.leaves[data] = [Left::Exactly(2 - count), Left::OneFewer].get(rng.random_range(0..6)).copied();
    }
    if index > 0 && rng.random_bool(0.25) {
        test.after = Some(rng.random_range(0..index));
    }
    test
}

fn row(index: usize, test: &Test) -> String {
    let (mut needs, mut leaves) = (Vec::new(), Vec::new());
    for (data, (name, ..)) in DATA.iter().enumerate() {
        needs.extend(test.needs[data].map(|need| match need {
            Need::Exactly(value) if data == USER => format!("{name} = user {value}"),
            Need::Exactly(count) => format!("{count} {name}"),
            Need::AtLeast(count) => format!("at least {count} {name}"),
        }));
        leaves.extend(test.leaves[data].map(|left| match left {
            Left::Exactly(count) => format!("{count} {name}"),
            Left::OneFewer => format!("-1 {name}"),
        }));
    }
    let after = test.after.map(|earlier| format!("T{earlier}")).unwrap_or_default();
    format!("T{index},{},{},{after}\n", needs.join("; "), leaves.join("; "))
}

fn run(test: &Test, mut bench: Bench) -> (u32, Bench) {
    let mut seconds = 0;
    for (data, &(_, _, add, remove)) in DATA.iter().enumerate() {
        let have = bench[data];
        let want = match test.needs[data] {
            Some(Need::Exactly(count)) => count,
            Some(Need::AtLeast(count)) => count.max(have),
            None => have,
        };
        seconds += match want {
            _ if want == have => 0,
            _ if data == USER => add,
            _ if want > have => (want - have) * add,
            _ => (have - want) * remove,
        };
        bench[data] = match test.leaves[data] {
            Some(Left::Exactly(count)) => count,
            Some(Left::OneFewer) => want.saturating_sub(1),
            None => want,
        };
    }
    (seconds, bench)
}

/// The least seconds, and how many orders take them.
fn best_and_ties(tests: &[Test]) -> (u32, u64) {
    let mut layer: HashMap<(u32, Bench), (u32, u64)> = HashMap::from([((0, Bench::default()), (0, 1))]);
    for _ in tests {
        let mut next_layer = HashMap::new();
        for (&(done, bench), &(spent, orders)) in &layer {
            for (index, test) in tests.iter().enumerate() {
                if done >> index & 1 == 1 || test.after.is_some_and(|earlier| done >> earlier & 1 == 0) {
                    continue;
                }
                let (seconds, bench) = run(test, bench);
                let known = next_layer.entry((done | 1 << index, bench)).or_insert((u32::MAX, 0));
                if spent + seconds < known.0 {
                    *known = (spent + seconds, 0);
                }
                if spent + seconds == known.0 {
                    known.1 += orders;
                }
            }
        }
        layer = next_layer;
    }
    let best = layer.values().map(|(seconds, _)| *seconds).min().unwrap();
    (best, layer.values().filter(|(seconds, _)| *seconds == best).map(|(_, orders)| orders).sum())
}

#[test]
fn the_best_cost_and_the_ties_of_12_to_14_tests_are_the_dynamic_programs() {
    let seeds = std::env::var("RUNORDER_SEEDS").map_or(9, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let tests: Vec<Test> = (0..12 + seed as usize % 3).map(|index| random_test(index, &mut rng)).collect();
        let folder = tempfile::tempdir().unwrap();
        let rows: String = tests.iter().enumerate().map(|(index, test)| row(index, test)).collect();
        fs::write(folder.path().join("tests.csv"), format!("id,needs,leaves,after\n{rows}")).unwrap();
        let rows: String =
            DATA.iter().map(|(name, kind, add, remove)| format!("{name},{kind},{add},{remove}\n")).collect();
        fs::write(folder.path().join("data.csv"), format!("name,kind,add,remove\n{rows}")).unwrap();

        let mut request = Request::default();
        request.time_limit = std::time::Duration::from_secs(600);
        let plan = Workspace::read(&[folder.path()]).unwrap().plan(&request, &Cancel::default()).unwrap();
        let json: serde_json::Value = serde_json::from_str(&plan.to_json()).unwrap();
        let group = &json["setup_groups"][0]["groups"][0];
        let (best, ties) = best_and_ties(&tests);
        assert!(plan.is_proved() && group["ties_exact"] == true, "seed {seed}");
        assert_eq!(
            (plan.preparation().as_secs(), group["ties"].as_str()),
            (best.into(), Some(&*ties.to_string())),
            "seed {seed}"
        );
    }
}
