//! `runorder coverage`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use super::args::{one_of, time_limit};
use super::terminal::{cancel_on_ctrl_c, table, warn, with_progress};
use crate::facade::coverage::{Coverage, CoverageOrder, CoverageSource, Experiment, Method, Summary};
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
    let source =
        CoverageSource::Files { matrix: args.matrix.clone(), costs: args.costs.clone(), faults: args.faults.clone() };
    let coverage = Coverage::read(source)?;
    let cancel = cancel_on_ctrl_c();
    warn(coverage.doubt());
    if let Some(runs) = args.experiment {
        let experiment = Experiment { runs, limit: args.time_limit, seed: args.seed };
        let done = AtomicUsize::new(0);
        let status = || format!("{} of {runs} runs", done.load(Ordering::Relaxed));
        let summaries =
            with_progress(experiment.longest(), status, || coverage.experiment(experiment, &done, &cancel))?;
        return Ok(experiment_text(&summaries, args.json));
    }
    let search = || coverage.order(args.technique, args.time_limit, args.seed, &cancel);
    let order = with_progress(args.time_limit, String::new, search)?;
    if let Some(folder) = &args.out {
        order.save(folder)?;
    }
    Ok(if args.json { order_json(&order) } else { order_text(&order) })
}

fn order_json(order: &CoverageOrder) -> String {
    let mut answer = json!({
        "order": order.steps.iter().map(|step| &step.test).collect::<Vec<_>>(),
        "area": order.area,
        "published_area": order.published_area,
        "technique": order.technique,
        "full_coverage_after": order.full_after,
    });
    if order.apfd.is_some() {
        answer["apfd"] = json!(order.apfd);
        answer["apfd_cost"] = json!(order.apfd_cost);
    }
    answer.to_string()
}

fn order_text(order: &CoverageOrder) -> String {
    let mut text = format!("Area {:.6} (as published, {:.1}).", order.area, order.published_area);
    if let (Some(apfd), Some(by_cost)) = (order.apfd, order.apfd_cost) {
        text += &format!(" APFD {apfd:.6}, by cost {by_cost:.6}.");
    }
    let mut rows = vec![["", "Test", "Adds", "Cost spent"].map(String::from).to_vec()];
    for step in &order.steps {
        rows.push(vec![
            rows.len().to_string(),
            step.test.clone(),
            step.adds.to_string(),
            format!("{:.2}", step.cost_spent),
        ]);
    }
    let (items, tests) = (counted(order.items, "item"), counted(order.full_after, "test"));
    format!("{text}\n{items} covered after {tests}.\n\n{}", table(rows))
}

fn experiment_text(summaries: &[Summary], as_json: bool) -> String {
    let row = |summary: &Summary| {
        json!({
            "measure": summary.measure.name(),
            "technique": summary.method.name(),
            "runs": summary.runs,
            "minimum": summary.minimum,
            "median": summary.median,
            "maximum": summary.maximum,
            "beat_greedy": summary.beat_greedy,
            "wilcoxon_p": summary.wilcoxon_p,
            "effect_size": summary.effect_size,
        })
    };
    if as_json {
        return json!({"experiment": summaries.iter().map(row).collect::<Vec<_>>()}).to_string();
    }
    table([Summary::HEADINGS.map(String::from).to_vec()].into_iter().chain(summaries.iter().map(Summary::cells)))
}
