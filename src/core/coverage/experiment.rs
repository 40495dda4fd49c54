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
        match self {
            Self::Area => "area",
            Self::Apfd => "apfd",
            Self::ApfdCost => "apfd_cost",
        }
    }

    fn of(self, ordered: &Ordered) -> Option<f64> {
        match self {
            Self::Area => Some(ordered.area),
            Self::Apfd => ordered.apfd,
            Self::ApfdCost => ordered.apfd_cost,
        }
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
        const LEAST_P_SHOWN: f64 = 0.0001;
        let mut cells = vec![self.measure.name().to_owned(), self.method.name().to_owned()];
        cells.extend([self.minimum, self.median, self.maximum].map(|value| format!("{value:.6}")));
        if self.method != Method::Greedy {
            cells.push(format!("{} of {}", self.beat_greedy, self.runs));
            cells.push(if self.wilcoxon_p < LEAST_P_SHOWN {
                format!("< {LEAST_P_SHOWN}")
            } else {
                format!("{:.4}", self.wilcoxon_p)
            });
            cells.push(format!("{:.2}", self.effect_size));
        }
        cells.resize(Self::HEADINGS.len(), String::new());
        cells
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

    const MOST_RUNS: usize = 1000;

    /// If every search uses all its time.
    pub fn longest(self) -> Duration {
        self.limit.saturating_mul((Self::REPEATED.len() * self.runs.min(Self::MOST_RUNS)) as u32)
    }

    /// Counts finished runs of all techniques in `done`. A run that `cancel` cuts short is left out.
    pub fn run(self, subject: &Subject, done: &AtomicUsize, cancel: &Cancel) -> Result<Vec<Summary>> {
        const MEASURES: [Measure; 3] = [Measure::Area, Measure::Apfd, Measure::ApfdCost];
        if !(1..=Self::MOST_RUNS).contains(&self.runs) {
            refuse!("an experiment has from 1 to 1,000 runs");
        }
        let measured = |method, run: usize| {
            let ordered = subject.order(method, self.limit, self.seed.wrapping_add(run as u64), cancel);
            MEASURES.map(|measure| measure.of(&ordered))
        };
        // By run, technique and measure.
        let mut runs = Vec::new();
        for run in 0..self.runs {
            let values = Self::REPEATED.map(|method| measured(method, run));
            if cancel.is_cancelled() {
                break;
            }
            runs.push(values);
            done.fetch_add(1, Ordering::Relaxed);
        }
        let mut summaries = Vec::new();
        for (measure, greedy) in MEASURES.into_iter().zip(measured(Method::Greedy, 0)) {
            let Some(greedy) = greedy else { continue };
            summaries.push(summary(measure, Method::Greedy, vec![greedy], greedy));
            for (index, method) in Self::REPEATED.into_iter().enumerate() {
                let values: Vec<f64> = runs.iter().filter_map(|run| run[index][measure as usize]).collect();
                if !values.is_empty() {
                    summaries.push(summary(measure, method, values, greedy));
                }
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
