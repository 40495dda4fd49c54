//! `runorder coverage`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use super::args::{one_of, time_limit};
use super::terminal::{cancel_on_ctrl_c, table, warn, with_progress};
use crate::facade::coverage::{Experiment, Method, Subject, Summary, read_subject, save_folder};
use crate::facade::{Result, counted};

#[derive(clap::Args)]
pub struct CoverageArgs {
    /// A line a test: its items' ids, or 0 and 1; LCOV; or a project whose tests list what they cover
    matrix: PathBuf,
    /// A cost a line [default: 1 each]
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,
    /// A matrix of the faults that each test reveals, to judge the order by
    #[arg(long, value_name = "FILE")]
    faults: Option<PathBuf>,
    /// How to search
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = one_of(Method::ALL, Method::name))]
    technique: Method,
    /// For the search, or for each run of an experiment
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = time_limit)]
    time_limit: Duration,
    /// The same seed gives the same order, where the search ends before its limit
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Repeat every technique, and hold each against greedy
    #[arg(long, value_name = "RUNS", num_args = 0..=1, default_missing_value = "30", conflicts_with_all = ["out", "technique"])]
    experiment: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write the order, the fitness, the curve and the log
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

pub fn run(args: &CoverageArgs) -> Result<String> {
    let (subject, cancel) =
        (read_subject(&args.matrix, args.costs.as_deref(), args.faults.as_deref())?, cancel_on_ctrl_c());
    warn(subject.coverage.doubt());
    if let Some(runs) = args.experiment {
        let (experiment, done) = (Experiment { runs, limit: args.time_limit, seed: args.seed }, AtomicUsize::new(0));
        let status = || format!("{} of {runs} runs", done.load(Ordering::Relaxed));
        let summaries = with_progress(args.time_limit.saturating_mul(3 * runs.min(1000) as u32), status, || {
            experiment.run(&subject, &done, &cancel)
        })?;
        return Ok(experiment_text(&summaries, args.json));
    }
    let ordered = with_progress(args.time_limit, String::new, || {
        subject.order(args.technique, args.time_limit, args.seed, &cancel)
    });
    args.out.iter().try_for_each(|folder| save_folder(&subject, &ordered, folder))?;
    let Subject { coverage, .. } = &subject;
    if args.json {
        let order: Vec<_> = ordered.order.iter().map(|&test| &coverage.tests[test]).collect();
        let mut answer = json!({"order": order, "area": ordered.area, "published_area": ordered.published_area, "technique": args.technique.name(), "full_coverage_after": ordered.full_after()});
        if subject.faults.is_some() {
            (answer["apfd"], answer["apfd_cost"]) = (json!(ordered.apfd), json!(ordered.apfd_cost));
        }
        return Ok(answer.to_string());
    }
    let faults = ordered
        .apfd
        .zip(ordered.apfd_cost)
        .map(|(apfd, by_cost)| format!(" APFD {apfd:.6}, by cost {by_cost:.6}."))
        .unwrap_or_default();
    let row = |(at, &test): (usize, &usize)| {
        vec![
            (at + 1).to_string(),
            coverage.tests[test].clone(),
            ordered.adds(at).to_string(),
            format!("{:.2}", ordered.curve[at].0),
        ]
    };
    let rows = [["", "Test", "Adds", "Cost spent"].map(String::from).to_vec()]
        .into_iter()
        .chain(ordered.order.iter().enumerate().map(row));
    let (items, tests) = (counted(ordered.items(), "item"), counted(ordered.full_after(), "test"));
    Ok(format!(
        "Area {:.6} (as published, {:.1}).{faults}\n{items} covered after {tests}.\n\n{}",
        ordered.area,
        ordered.published_area,
        table(rows)
    ))
}

fn experiment_text(summaries: &[Summary], as_json: bool) -> String {
    let row = |it: &Summary| {
        json!({
            "measure": it.measure.name(),
            "technique": it.method.name(),
            "runs": it.runs,
            "minimum": it.minimum,
            "median": it.median,
            "maximum": it.maximum,
            "beat_greedy": it.beat_greedy,
            "wilcoxon_p": it.wilcoxon_p,
            "effect_size": it.effect_size,
        })
    };
    if as_json {
        return json!({"experiment": summaries.iter().map(row).collect::<Vec<_>>()}).to_string();
    }
    table([Summary::HEADINGS.map(String::from).to_vec()].into_iter().chain(summaries.iter().map(Summary::cells)))
}
