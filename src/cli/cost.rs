//! `runorder cost`: what a given order costs.

use serde_json::json;

use super::plan_args::CostArgs;
use super::sources::read;
use super::terminal::{table, warn};
use crate::facade::{self, Millis, Result, counted};

pub fn run(args: &CostArgs) -> Result<String> {
    let request = args.bench.request(&args.order);
    let (given, notices) = facade::cost_of_order(read(&args.sources)?.project(), &request)?;
    warn(notices);
    let (total, steps) =
        (Millis(given.steps.iter().sum()), request.tests.iter().zip(given.steps.iter().map(|&cost| Millis(cost))));
    if args.json {
        let steps: Vec<_> = steps.map(|(id, cost)| json!({"test": id.trim(), "seconds": cost})).collect();
        return Ok(json!({"seconds": total, "setup_seconds": Millis(given.setup), "steps": steps}).to_string());
    }
    let setup = format!("{} of setup in {}", Millis(given.setup), counted(given.setup_groups, "setup group"));
    Ok(format!(
        "{total} of preparation ({} s), {setup}\n\n{}",
        total.cell(),
        table(steps.map(|(id, cost)| vec![id.clone(), cost.to_string()]))
    ))
}
