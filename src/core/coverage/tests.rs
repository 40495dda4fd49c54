use std::sync::atomic::AtomicUsize;

use rand::RngExt;

use super::*;
use crate::testing::{NO_LIMIT, permutations};

fn random_subject(seed: u64, tests: usize) -> Subject {
    let mut rng = crate::core::random::rng(seed, 0);
    let mut row = |test: usize| {
        (test.to_string(), (0..4 * tests).filter(|&item| item == test || rng.random_bool(0.25)).collect::<Vec<_>>())
    };
    let coverage = Matrix::of_named((0..tests).map(&mut row)).unwrap();
    Subject {
        coverage,
        costs: (0..tests).map(|test| f64::from(rng.random_range(u8::from(test == 0)..9))).collect(),
        faults: None,
    }
}

fn ordered(subject: &Subject, method: Method) -> Ordered {
    subject.order(method, NO_LIMIT, 1, &Cancel::default())
}

#[test]
fn the_measures_match_a_sum_by_hand() {
    let coverage = Matrix::parse("1 2\n1 2 3\n4\n").unwrap();
    let faults = Matrix::parse("30\n10\n20\n").ok();
    let found = ordered(&Subject { coverage, costs: vec![4.0, 1.0, 3.0], faults }, Method::Greedy);
    assert_eq!((&found.order[..], found.full_after()), (&[1, 2, 0][..], 2));
    assert_eq!(
        [found.area, found.published_area, found.apfd.unwrap(), found.apfd_cost.unwrap()],
        [28.0 / 32.0, 26.5, 0.5, 15.0 / 24.0]
    );
}

#[test]
fn small_subjects_get_the_best_of_all_orders() {
    for subject in (0..12).map(|seed| random_subject(seed, 6)) {
        let areas = permutations(&[0, 1, 2, 3, 4, 5]).into_iter().map(|order| subject.judge(Method::Auto, order).area);
        let best = areas.fold(0.0, f64::max);
        for method in [Method::Auto, Method::Genetic] {
            let found = ordered(&subject, method);
            assert!(
                (found.area - best).abs() < 1e-12 && (found.log.last().unwrap().1 - best).abs() < 1e-12,
                "{method:?}"
            );
        }
    }
}

#[test]
fn auto_and_the_seeded_algorithm_are_never_worse_than_greedy() {
    let subject = random_subject(1, 25);
    let experiment = Experiment { runs: 3, limit: NO_LIMIT, seed: 1 };
    let [greedy, _, seeded, auto] = &experiment.run(&subject, &AtomicUsize::new(0), &Cancel::default()).unwrap()[..]
    else {
        panic!("four rows")
    };
    assert!(seeded.minimum >= greedy.median && auto.minimum >= greedy.median && auto.runs == 3);
    assert_eq!(subject.order(Method::Auto, Duration::ZERO, 1, &Cancel::default()).area, greedy.median);
}

/// The values are those of `scipy.stats.wilcoxon` in SciPy 1.17.1.
#[test]
fn wilcoxon_agrees_with_scipy() {
    let untied = |count: i32| (0..count).map(|at| f64::from((at + 1) * if at % 3 == 0 { -1 } else { 1 })).collect();
    let cases: [(Vec<f64>, f64); 7] = [
        (vec![1.0, 2.0, 3.0, 4.0, 5.0, -6.0, 7.0, 8.5], 0.109375),
        (vec![1.0, 1.0, 2.0, -2.0, 3.0, 0.0, 4.0, 4.0, -1.0], 0.1328125),
        (vec![3.0; 30], 4.320463057827488e-08),
        ((0..30).map(|at| f64::from(at * 7 % 11 - 3)).collect(), 0.0029150983697375458),
        (untied(30), 0.07324407435953617),
        (untied(60), 0.016733071607703435),
        (vec![0.0; 5], 1.0),
    ];
    for (differences, p) in cases {
        assert!((statistics::wilcoxon(&differences) / p - 1.0).abs() < 1e-9, "{differences:?}");
    }
    assert_eq!(statistics::effect_size(&[1.0, 2.0, 0.0, -1.0]), 0.625);
}
