use rand::RngExt;

use super::*;

/// Common faults, and rare ones that a test or two reveal.
fn matrix(seed: u64, tests: usize) -> Matrix {
    let mut rng = rng(seed, 0);
    let mut row = |test: usize| {
        (
            test.to_string(),
            (0..30).filter(|&fault| rng.random_bool(if fault < 18 { 0.2 } else { 0.02 })).collect::<Vec<_>>(),
        )
    };
    Matrix::of_named((0..tests).map(&mut row)).unwrap()
}

const USUAL: Simulation =
    Simulation { strategy: Strategy::Auto, groups: 4, target: 0.95, rounds: 50, sample: None, seed: 1 };

#[test]
fn auto_cannot_see_results_test_by_test() {
    let long = Simulation { target: 1.0, groups: 8, ..USUAL };
    let seen = long.run(&matrix(1, 100), &Cancel::default()).unwrap().rounds;
    // No test has a result here: there are only the groups' rates, played back in turn.
    let mut rates = seen.iter().flat_map(|round| round.rates.clone());
    assert!(seen.len() > 3);
    assert_eq!(long.play(100, |_| rates.next().unwrap(), &Cancel::default()), seen);
}

#[test]
fn auto_needs_fewer_rounds_than_the_others() {
    let [auto, published, random] = &USUAL.averaged(&matrix(2, 100), 20, &Cancel::default()).unwrap()[..] else {
        panic!("three strategies")
    };
    assert!(auto.mean_rounds <= 0.8 * published.mean_rounds.min(random.mean_rounds));
}

#[test]
fn the_published_strategy_follows_the_paper_on_uneven_groups() {
    let rounds = Simulation { strategy: Strategy::Feedback, target: 1.0, rounds: 8, ..USUAL }
        .run(&matrix(3, 103), &Cancel::default())
        .unwrap()
        .rounds;
    let shared = |one: &[usize], other: &[usize]| one.iter().filter(|test| other.contains(test)).count();
    let ranked = |round: usize, rank: usize| &rounds[round].groups[rounds[round].ranking()[rank]];
    assert_eq!(
        (rounds.len(), shared(&rounds[1].groups[0], ranked(0, 0)), shared(&rounds[1].groups[0], ranked(0, 1))),
        (8, 13, 13)
    );
    for round in 2..8 {
        let first = &rounds[round].groups[0];
        let set = feedback_set(&rounds[..round]);
        assert!(
            shared(first, &set) >= set.len().min(13)
                && first.iter().all(|test| set.contains(test) || ranked(round - 1, 0).contains(test))
        );
        assert_eq!(rounds[round].groups.iter().map(Vec::len).collect::<Vec<_>>(), [26, 26, 26, 25]);
    }
}

#[test]
fn the_direct_answers_are_what_brute_force_finds() {
    for matrix in (0..20).map(|seed| matrix(seed, 11)) {
        let revealed = |set: usize| matrix.covered_by((0..11).filter(|test| set >> test & 1 == 1)).count_ones(..);
        let (all, tests): (_, Vec<usize>) = (revealed(2047), (0..11).collect());
        let smallest = direct::select(&matrix, &tests, None);
        assert_eq!(
            Some(smallest.tests.len() as u32),
            (0..2048).filter(|&set| revealed(set) == all).map(usize::count_ones).min()
        );
        let best = (0..2048usize).filter(|set| set.count_ones() == 3).map(revealed).max().unwrap();
        let of_three = direct::select(&matrix, &tests, Some(3));
        assert!(
            of_three.rate == best as f64 / all as f64
                && of_three.is_proved
                && smallest.is_proved
                && smallest.rate == 1.0
        );
    }
}

#[test]
fn what_cannot_be_played_is_refused() {
    let why = |simulation: Simulation, text| {
        simulation.run(&Matrix::parse(text).unwrap(), &Cancel::default()).unwrap_err().to_string()
    };
    assert!(why(USUAL, "\n\n\n\n").contains("no test in play reveals a fault"));
    assert!(why(USUAL, "4\n5\n").contains("2 tests cannot be split into 4 groups"));
    assert!(why(Simulation { target: f64::NAN, ..USUAL }, "4\n").contains("from 0 to 1"));
}
