//! Always the test that is cheapest to prepare now, once from each first test.

use rayon::prelude::*;

use crate::core::plan::bench::Bench;
use crate::core::plan::group::Group;
use crate::core::plan::local::anneal::Best;
use crate::core::plan::price::Cost;
use crate::core::plan::problem::{Effect, Problem};
use crate::core::stop::{Effort, Stop};

pub fn search(group: &Group, stop: &Stop) {
    let (problem, users) = (&*group.problem, group.problem.users());
    let can_be_first = |&test: &usize| problem.rules.earlier[test].is_empty() && waits(problem, test) == 0;
    let firsts: Vec<usize> = (0..problem.len()).filter(can_be_first).collect();
    let from = |&first: &usize| {
        (first == firsts[0] || !stop.is_due()).then(|| run(problem, &users, first, &mut stop.all_the_time()))?
    };
    let keep_best = |mut kept: Vec<Best>, more: Vec<Best>| {
        kept.extend(more);
        let least = kept.iter().map(|found| found.cost).min();
        kept.retain(|found| Some(found.cost) == least);
        kept
    };
    let mut ties = firsts.par_iter().filter_map(from).map(|found| vec![found]).reduce(Vec::new, keep_best).into_iter();
    if let Some(best) = ties.next() {
        group.replace(best, ties.map(|found| found.sequence).collect());
    }
}

/// A cluster can begin only when all that its tests wait for outside it is done.
fn waits(problem: &Problem, test: usize) -> usize {
    problem.rules.linked_units(problem.rules.unit[test], &problem.rules.earlier).count()
}

fn run(problem: &Problem, users: &[Vec<(usize, Effect)>], first: usize, effort: &mut Effort) -> Option<Best> {
    let rules = &problem.rules;
    let (mut bench, mut sequence) = (Bench::new(problem), problem.with_own_devices(Vec::new()));
    let mut unit_waits: Vec<usize> = rules.units.iter().map(|unit| waits(problem, unit[0])).collect();
    let mut test_waits: Vec<usize> = rules.earlier.iter().map(Vec::len).collect();
    // A test is priced again only once something that it names has changed.
    let mut costs: Vec<Option<Cost>> = vec![None; problem.len()];
    let (mut left, mut next) = (crate::core::plan::rules::listed(problem.len()), Some(first));
    let mut fleeting: Vec<u32> =
        (0..).zip(&problem.tracks).filter(|(_, track)| !track.kept).map(|(index, _)| index).collect();
    while let Some(test) = next.filter(|_| effort.spend(left.len())) {
        let mut changed = std::mem::take(&mut fleeting);
        sequence.assignments[test] = bench.cheapest_assignment(test);
        bench.run_watched(test, &sequence.assignments[test], |passage| {
            changed.extend((passage.left != passage.have).then_some(passage.effect.track));
            fleeting.extend((!problem.track(passage.effect).kept).then_some(passage.effect.track));
        });
        changed
            .iter()
            .chain(&fleeting)
            .flat_map(|&track| &users[track as usize])
            .for_each(|&(user, _)| costs[user] = None);
        sequence.order.push(test);
        left.retain(|&other| other != test);
        for &later in &rules.later[test] {
            test_waits[later] -= 1;
            unit_waits[rules.unit[later]] -= usize::from(rules.unit[later] != rules.unit[test]);
        }
        let is_cluster_open = rules.cluster_of(test).iter().any(|member| left.binary_search(member).is_ok());
        let is_ready = |&other: &usize| {
            test_waits[other] == 0
                && if is_cluster_open {
                    rules.unit[other] == rules.unit[test]
                } else {
                    unit_waits[rules.unit[other]] == 0
                }
        };
        next = left
            .iter()
            .copied()
            .filter(is_ready)
            .min_by_key(|&other| *costs[other].get_or_insert_with(|| bench.cheapest_cost(other)));
    }
    let wish = [&sequence.order[..], &left].concat();
    sequence.order = rules.mended(&wish).ok()?;
    let sequence = problem.with_best_devices(sequence);
    Some(Best { cost: problem.cost(&sequence), sequence })
}
