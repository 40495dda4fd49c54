//! `runorder feedback`.

use std::path::PathBuf;

use serde_json::json;

use super::args::one_of;
use super::terminal::{cancel_on_ctrl_c, table, warn};
use crate::facade::feedback::{Averaged, Faults, Played, Selected, Simulation, Strategy};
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
    let simulation = Simulation { strategy, groups, target, rounds, sample, seed };
    let faults = Faults::read(&args.faults)?;
    let cancel = cancel_on_ctrl_c();
    warn(faults.doubt());
    if let Some(seeds) = args.compare {
        return Ok(comparison(&faults.compare(simulation, seeds, &cancel)?, args.json));
    }
    if let Some(size) = args.direct {
        return Ok(direct(&faults.select_directly(simulation, size)?, args.json));
    }
    let played = faults.play(simulation, &cancel)?;
    Ok(if args.json { played_json(&played) } else { played_text(&played, target) })
}

fn direct(selected: &Selected, as_json: bool) -> String {
    if as_json {
        return json!({"selected": selected.tests, "rate": selected.rate, "proved": selected.is_proved}).to_string();
    }
    let standing = if selected.is_proved { "Proved best" } else { "The best found" };
    format!(
        "{}, rate {:.3}. {standing}: {}",
        counted(selected.tests.len(), "test"),
        selected.rate,
        selected.tests.join(", ")
    )
}

fn played_json(played: &Played) -> String {
    let rounds: Vec<_> =
        played.rounds.iter().map(|round| json!({"groups": round.groups, "rates": round.rates})).collect();
    let Selected { tests, rate, .. } = &played.selected;
    json!({"rounds": rounds, "selected": tests, "rate": rate, "reached": played.is_reached}).to_string()
}

fn played_text(played: &Played, target: f64) -> String {
    let mut rows = Vec::new();
    for round in &played.rounds {
        let mut row = vec![format!("Round {}", rows.len() + 1)];
        row.extend(round.rates.iter().map(|rate| format!("{rate:.3}")));
        rows.push(row);
    }
    format!(
        "{}\nThe target of {target} was {}. The best group reveals {:.3} of {}:\n{}",
        table(rows),
        if played.is_reached { "reached" } else { "not reached" },
        played.selected.rate,
        counted(played.faults, "fault"),
        played.selected.tests.join(", ")
    )
}

fn comparison(averages: &[Averaged], as_json: bool) -> String {
    if as_json {
        let row = |average: &Averaged| json!({"strategy": average.strategy.name(), "seeds": average.seeds, "mean_rounds": average.mean_rounds, "reached": average.reached});
        return json!({"strategies": averages.iter().map(row).collect::<Vec<_>>()}).to_string();
    }
    let row = |average: &Averaged| {
        vec![
            average.strategy.name().into(),
            format!("{:.1} rounds", average.mean_rounds),
            format!("reached with {} of {} seeds", average.reached, average.seeds),
        ]
    };
    table(averages.iter().map(row))
}
