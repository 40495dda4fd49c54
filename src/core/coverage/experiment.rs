//! Repeats the techniques with many seeds, and holds each against greedy.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::{Method, Ordered, Subject, statistics};
use crate::core::stop::Cancel;
use crate::error::{Result, refuse};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Area,
    Apfd,
    ApfdCost,
}

impl Measure {
    pub fn name(self) -> &'static str {
        ["area", "apfd", "apfd_cost"][self as usize]
    }

    fn of(self, ordered: &Ordered) -> Option<f64> {
        [Some(ordered.area), ordered.apfd, ordered.apfd_cost][self as usize]
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    pub measure: Measure,
    pub method: Method,
    pub runs: usize,
    pub minimum: f64,
    pub median: f64,
    pub maximum: f64,
    pub beat_greedy: usize,
    pub wilcoxon_p: f64,
    pub effect_size: f64,
}

impl Summary {
    pub const HEADINGS: [&str; 8] =
        ["Measure", "Technique", "Minimum", "Median", "Maximum", "Beat greedy", "Wilcoxon p", "Effect size A"];

    pub fn cells(&self) -> Vec<String> {
        let names = [self.measure.name(), self.method.name()].map(String::from);
        let spread = [self.minimum, self.median, self.maximum].map(|value| format!("{value:.6}"));
        let tests = [
            format!("{} of {}", self.beat_greedy, self.runs),
            format!("{:.1e}", self.wilcoxon_p),
            format!("{:.2}", self.effect_size),
        ];
        names
            .into_iter()
            .chain(spread)
            .chain(tests.map(|cell| if self.method == Method::Greedy { String::new() } else { cell }))
            .collect()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Experiment {
    pub runs: usize,
    /// For each run.
    pub limit: Duration,
    pub seed: u64,
}

impl Experiment {
    const REPEATED: [Method; 3] = [Method::Genetic, Method::SeededGenetic, Method::Auto];

    /// Counts finished runs of all techniques in `done`. A run that `cancel` cuts short is left out.
    pub fn run(self, subject: &Subject, done: &AtomicUsize, cancel: &Cancel) -> Result<Vec<Summary>> {
        if !(1..=1000).contains(&self.runs) {
            refuse!("an experiment has from 1 to 1,000 runs");
        }
        let measures = |method, run: usize| {
            let ordered = subject.order(method, self.limit, self.seed.wrapping_add(run as u64), cancel);
            [Measure::Area, Measure::Apfd, Measure::ApfdCost]
                .map(|measure| measure.of(&ordered).map(|value| (measure, value)))
        };
        let runs = (0..self.runs).map(|run| Self::REPEATED.map(|method| measures(method, run)));
        let runs: Vec<_> =
            runs.take_while(|_| !cancel.is_cancelled()).inspect(|_| _ = done.fetch_add(1, Ordering::Relaxed)).collect();
        let mut summaries = Vec::new();
        for (measure, greedy) in measures(Method::Greedy, 0).into_iter().flatten() {
            summaries.push(summary(measure, Method::Greedy, vec![greedy], greedy));
            for (index, method) in Self::REPEATED.into_iter().enumerate().filter(|_| !runs.is_empty()) {
                let values = runs.iter().filter_map(|run| Some(run[index][measure as usize]?.1)).collect();
                summaries.push(summary(measure, method, values, greedy));
            }
        }
        Ok(summaries)
    }
}

fn summary(measure: Measure, method: Method, mut values: Vec<f64>, greedy: f64) -> Summary {
    values.sort_by(f64::total_cmp);
    // Equal areas that were summed in another order differ in their last bits.
    let differences: Vec<f64> = values.iter().map(|value| ((value - greedy) * 1e12).round()).collect();
    let runs = values.len();
    Summary {
        measure,
        method,
        runs,
        minimum: values[0],
        median: values[(runs - 1) / 2].midpoint(values[runs / 2]),
        maximum: values[runs - 1],
        beat_greedy: differences.iter().filter(|&&difference| difference > 0.0).count(),
        wilcoxon_p: statistics::wilcoxon(&differences),
        effect_size: statistics::effect_size(&differences),
    }
}
