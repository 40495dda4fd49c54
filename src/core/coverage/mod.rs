//! Orders tests so that the most is covered soonest for its cost.

mod anneal;
mod experiment;
mod genetic;
mod greedy;
mod merged;
mod statistics;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::{Duration, Instant};

pub use experiment::{Experiment, Summary};

use crate::core::matrix::Matrix;
use crate::core::model::{Key, Project};
use crate::core::stop::{Cancel, Stop};
use crate::error::{Result, refuse};

/// The tests to order.
#[derive(Debug, Clone)]
pub struct Subject {
    pub coverage: Matrix,
    pub costs: Vec<f64>,
    pub faults: Option<Matrix>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Method {
    #[default]
    Auto,
    Greedy,
    Genetic,
    SeededGenetic,
}

impl Method {
    pub const ALL: [Self; 4] = [Self::Auto, Self::Greedy, Self::Genetic, Self::SeededGenetic];

    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Greedy => "greedy",
            Self::Genetic => "genetic",
            Self::SeededGenetic => "seeded-genetic",
        }
    }
}

/// An order with its measures.
#[derive(Debug, Clone)]
pub struct Ordered {
    pub method: Method,
    pub order: Vec<usize>,
    /// For each test of the order, the cost spent and the items covered once it has run.
    pub curve: Vec<(f64, usize)>,
    pub area: f64,
    /// Not normalised, and from the first test's cost on.
    pub published_area: f64,
    pub apfd: Option<f64>,
    pub apfd_cost: Option<f64>,
    /// The area of the best order at each generation or round that improved it.
    pub log: Vec<(usize, f64)>,
    pub search_time: Duration,
}

impl Ordered {
    pub fn items(&self) -> usize {
        self.curve.last().map_or(0, |point| point.1)
    }

    /// How many tests it takes to cover all that can be covered.
    pub fn full_after(&self) -> usize {
        self.curve.partition_point(|point| point.1 < self.items()) + 1
    }

    /// The items that the test at `position` is the first to cover.
    pub fn adds(&self, position: usize) -> usize {
        self.curve[position].1 - position.checked_sub(1).map_or(0, |before| self.curve[before].1)
    }
}

/// What a search found: the tests that matter, in order, and its log of the sum of all items' waits.
type Found = (Vec<usize>, Vec<(usize, f64)>);

impl Subject {
    pub fn read(coverage: &Path, costs: Option<&Path>, faults: Option<&Path>) -> Result<Self> {
        let coverage = Matrix::read(coverage)?;
        let costs = costs.map_or_else(|| Ok(vec![1.0; coverage.tests.len()]), |path| coverage.read_costs(path))?;
        let faults = faults.map(|path| coverage.read_beside(path)).transpose()?;
        Self { coverage, costs, faults }.checked()
    }

    /// The requirements that a project's tests list, with their durations in seconds as costs.
    pub fn of_project(project: &Project) -> Result<Self> {
        let coverage = Matrix::of_named(
            project.tests.values().map(|test| (test.id.clone(), test.covers.iter().map(|name| Key::of(name)))),
        )?;
        if coverage.width() == 0 {
            refuse!("no test lists a requirement under covers");
        }
        Self { coverage, costs: project.tests.values().map(|test| test.duration().seconds()).collect(), faults: None }
            .checked()
    }

    fn checked(self) -> Result<Self> {
        if self.coverage.covered().is_clear() {
            refuse!("no test of the coverage matrix covers anything");
        } else if self.faults.as_ref().is_some_and(|faults| faults.covered().is_clear()) {
            refuse!("no test of the fault matrix reveals a fault");
        } else if self.costs.iter().all(|&cost| cost == 0.0) {
            refuse!("every cost is 0, so no order is sooner than another");
        }
        Ok(self)
    }

    pub fn order(&self, method: Method, limit: Duration, seed: u64, cancel: &Cancel) -> Ordered {
        let began = Instant::now();
        let stop = Stop::after(limit, cancel);
        let merged = || merged::Merged::of(self);
        let (first, log) = match method {
            Method::Greedy => (greedy::prefix(self), Vec::new()),
            Method::Genetic => genetic::search(&merged(), None, seed, &stop),
            Method::SeededGenetic => {
                genetic::search(&merged(), Some(greedy::completed(self, greedy::prefix(self))), seed, &stop)
            }
            Method::Auto => anneal::search(&merged(), greedy::prefix(self), seed, &stop),
        };
        let mut ordered = self.judge(method, greedy::completed(self, first));
        let whole = self.costs.iter().sum::<f64>() * ordered.items() as f64;
        ordered.log = log.into_iter().map(|(step, wait)| (step, 1.0 - wait / whole)).collect();
        ordered.search_time = began.elapsed();
        ordered
    }

    fn judge(&self, method: Method, order: Vec<usize>) -> Ordered {
        let covering = curve(&self.coverage, &order, |test| self.costs[test]);
        let of_faults =
            |cost: &dyn Fn(usize) -> f64| self.faults.as_ref().map(|faults| area(&curve(faults, &order, cost)));
        Ordered {
            method,
            area: area(&covering),
            published_area: trapezoids(&covering),
            apfd: of_faults(&|_| 1.0),
            apfd_cost: of_faults(&|test| self.costs[test]),
            curve: covering,
            order,
            log: Vec::new(),
            search_time: Duration::ZERO,
        }
    }
}

fn curve(matrix: &Matrix, order: &[usize], cost: impl Fn(usize) -> f64) -> Vec<(f64, usize)> {
    let mut open = matrix.covered();
    let all = open.count_ones(..);
    let mut spent = 0.0;
    let mut covered = 0;
    let point = |&test: &usize| {
        if covered < all {
            open.difference_with(&matrix.rows[test]);
            covered = all - open.count_ones(..);
        }
        spent += cost(test);
        (spent, covered)
    };
    order.iter().map(point).collect()
}

fn trapezoids(curve: &[(f64, usize)]) -> f64 {
    curve.windows(2).map(|pair| (pair[1].0 - pair[0].0) * (pair[0].1 + pair[1].1) as f64 / 2.0).sum()
}

/// From the origin, as a share of all cost times all items.
fn area(curve: &[(f64, usize)]) -> f64 {
    let (first, last) = (curve[0], curve[curve.len() - 1]);
    (trapezoids(&[(0.0, 0), first]) + trapezoids(curve)) / (last.0 * last.1 as f64)
}
