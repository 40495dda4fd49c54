//! `runorder feedback`.

use std::path::PathBuf;

use serde_json::json;

use super::args::one_of;
use super::terminal::{cancel_on_ctrl_c, table, warn};
use crate::facade::feedback::{Averaged, Matrix, Round, Simulation, Strategy, direct};
use crate::facade::{Result, counted};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct FeedbackArgs {
    /// A line a test: the ids of the faults that it reveals, or 0 and 1
    faults: PathBuf,
    /// How many groups a round has
    #[arg(long, value_name = "N", default_value_t = 4)]
    groups: usize,
    /// The share of the faults that a group must reveal
    #[arg(long, value_name = "RATE", default_value_t = 0.9)]
    target: f64,
    /// The most rounds
    #[arg(long, value_name = "N", default_value_t = 50)]
    rounds: usize,
    /// How to form the groups
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = one_of(Strategy::ALL, Strategy::name))]
    strategy: Strategy,
    /// Put this many tests in play, drawn by the seed
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// For every draw
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Compare all strategies, averaged over this many seeds
    #[arg(long, value_name = "SEEDS", conflicts_with_all = ["strategy", "direct"])]
    compare: Option<usize>,
    /// Use each test's own results: the smallest set that reveals every fault, or the best set of SIZE
    #[arg(long, value_name = "SIZE", num_args = 0..=1, conflicts_with = "strategy")]
    direct: Option<Option<usize>>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &FeedbackArgs) -> Result<String> {
    let &FeedbackArgs { groups, target, rounds, strategy, sample, seed, .. } = args;
    let (simulation, matrix, cancel) = (
        Simulation { strategy, groups, target, rounds, sample, seed },
        Matrix::read(&args.faults)?,
        cancel_on_ctrl_c(),
    );
    warn(matrix.doubt());
    if let Some(seeds) = args.compare {
        return Ok(comparison(&simulation.averaged(&matrix, seeds, &cancel)?, args.json));
    }
    if let Some(size) = args.direct {
        let found = direct::select(&matrix, &simulation.in_play(&matrix)?, size);
        let tests: Vec<&str> = found.tests.iter().map(|&test| matrix.tests[test].as_str()).collect();
        let standing = if found.is_proved { "Proved best" } else { "The best found" };
        let text =
            format!("{}, rate {:.3}. {standing}: {}", counted(tests.len(), "test"), found.rate, tests.join(", "));
        return Ok(if args.json {
            json!({"selected": tests, "rate": found.rate, "proved": found.is_proved}).to_string()
        } else {
            text
        });
    }
    let played = simulation.run(&matrix, &cancel)?;
    let names =
        |group: &Vec<usize>| group.iter().map(|&test| matrix.tests[played.in_play[test]].as_str()).collect::<Vec<_>>();
    if args.json {
        let round =
            |round: &Round| json!({"groups": round.groups.iter().map(names).collect::<Vec<_>>(), "rates": round.rates});
        let rounds: Vec<_> = played.rounds.iter().map(round).collect();
        return Ok(json!({"rounds": rounds, "selected": names(&played.selected), "rate": played.rate, "reached": played.is_reached}).to_string());
    }
    let row = |(round, number): (&Round, usize)| {
        [format!("Round {number}")].into_iter().chain(round.rates.iter().map(|rate| format!("{rate:.3}"))).collect()
    };
    Ok(format!(
        "{}\nThe target of {target} was {}reached. The best group reveals {:.3} of {}:\n{}",
        table(played.rounds.iter().zip(1..).map(row)),
        if played.is_reached { "" } else { "not " },
        played.rate,
        counted(played.faults, "fault"),
        names(&played.selected).join(", ")
    ))
}

fn comparison(averages: &[Averaged], as_json: bool) -> String {
    if as_json {
        let row = |it: &Averaged| json!({"strategy": it.strategy.name(), "seeds": it.seeds, "mean_rounds": it.mean_rounds, "reached": it.reached});
        return json!({"strategies": averages.iter().map(row).collect::<Vec<_>>()}).to_string();
    }
    let row = |it: &Averaged| {
        vec![
            it.strategy.name().into(),
            format!("{:.1} rounds", it.mean_rounds),
            format!("reached with {} of {} seeds", it.reached, it.seeds),
        ]
    };
    table(averages.iter().map(row))
}
