use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Change, Part, Replay};
use crate::core::model::Model;
use crate::core::plan::problem::Sequence;
use crate::core::plan::rules::listed;
use crate::core::plan::suite::Begin;
use crate::core::random::rng;
use crate::testing::{random_coupled_project, random_project, repeats, suite_of};

#[test]
fn every_change_and_undo_costs_what_a_full_replay_does() {
    const TESTS: usize = 30;
    for seed in 0..repeats("RUNORDER_SEEDS", 24) {
        let project =
            if seed % 2 == 0 { random_project(seed, TESTS, false) } else { random_coupled_project(seed, TESTS) };
        let model = if seed % 3 == 0 { Model::Stateless } else { Model::Stateful };
        let problem = suite_of(&project, model).problem(&listed(TESTS), Begin::Fresh);
        let first = problem.with_own_devices(listed(TESTS));
        let parts = [Part::new(&problem, &first, listed(TESTS))];
        let mut replay = Replay::new(&parts, listed(TESTS));
        let mut rng = rng(seed, 0);
        for _ in 0..200 {
            let start = rng.random_range(0..TESTS - 1);
            let mut tests = replay.order()[start..rng.random_range(start + 1..=TESTS)].to_vec();
            if rng.random_bool(0.3) {
                tests.shuffle(&mut rng);
            } else {
                let turn = rng.random_range(0..tests.len());
                tests.rotate_left(turn);
            }
            replay.apply(&Change { first: start, tests });
            if rng.random_bool(0.5) {
                replay.undo();
            }
            let sequence = problem.with_best_devices(Sequence { order: replay.order().to_vec(), ..first.clone() });
            assert_eq!(replay.cost(), problem.cost(&sequence), "seed {seed}");
        }
    }
}
