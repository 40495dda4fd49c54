//! `runorder cost`: what a given order costs.

use serde_json::json;

use super::plan_args::CostArgs;
use super::sources::read;
use super::terminal::{table, warn};
use crate::facade::{Millis, Result, counted};

pub fn run(args: &CostArgs) -> Result<String> {
    let request = args.bench.request(&args.order);
    let cost = read(&args.sources)?.view().cost_of_order(&request)?;
    warn(&cost.notices);
    let total: Millis = cost.steps.iter().copied().sum();
    let steps = request.tests.iter().zip(&cost.steps);
    if args.json {
        let steps: Vec<_> = steps.map(|(id, time)| json!({"test": id.trim(), "seconds": time})).collect();
        let answer =
            json!({"seconds": total, "setup_seconds": cost.setup, "waiting_seconds": cost.waiting, "steps": steps});
        return Ok(answer.to_string());
    }
    let what = if cost.waiting > Millis(0) { "preparation and waiting" } else { "preparation" };
    let setup = format!("{} of setup in {}", cost.setup, counted(cost.setup_groups, "setup group"));
    let steps = table(steps.map(|(id, time)| vec![id.clone(), time.to_string()]));
    Ok(format!("{total} of {what} ({} s), {setup}\n\n{steps}", total.cell()))
}
