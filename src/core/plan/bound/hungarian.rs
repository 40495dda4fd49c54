//! The assignment relaxation of the cost between neighbours, by the Hungarian method.
//!
//! Each test gets a predecessor of its own, and cycles are allowed. The Held-Karp bound could match this, but where
//! most costs are equal it stalls short of it.

use crate::core::plan::price::Cost;
use crate::core::stop::Effort;

/// Rows are the tests and the end of the order. Columns are what comes before them: the tests and the start.
pub struct Hungarian {
    row_prices: Vec<Cost>,
    column_prices: Vec<Cost>,
    row_of_column: Vec<Option<usize>>,
}

impl Hungarian {
    pub fn new(size: usize) -> Self {
        Self { row_prices: Vec::new(), column_prices: vec![0; size], row_of_column: vec![None; size] }
    }

    /// The cheapest assignment of the rows so far.
    pub fn least(&self) -> Cost {
        self.row_prices.iter().chain(&self.column_prices).sum()
    }

    /// Goes on where it stopped. `cost` is `None` for a forbidden pair.
    pub fn raise(&mut self, cost: impl Fn(usize, usize) -> Option<Cost>, effort: &mut Effort) {
        while self.row_prices.len() < self.column_prices.len() && effort.spend(0) {
            let work = self.add_row(&cost);
            effort.spend(work);
        }
    }

    /// Finds the cheapest way to a free column, as Dijkstra would, and shifts the rows along it. Gives the work done.
    fn add_row(&mut self, cost: &impl Fn(usize, usize) -> Option<Cost>) -> usize {
        let size = self.column_prices.len();
        let new_row = self.row_prices.len();
        self.row_prices.push(0);
        let mut distances = vec![Cost::MAX; size];
        let mut column_before: Vec<Option<usize>> = vec![None; size];
        let mut open: Vec<usize> = (0..size).collect();
        let mut closed: Vec<usize> = Vec::new();
        let mut row = new_row;
        let mut reached = 0;
        loop {
            for &column in &open {
                let Some(cost) = cost(row, column) else { continue };
                let distance = reached + cost - self.row_prices[row] - self.column_prices[column];
                if distance < distances[column] {
                    distances[column] = distance;
                    column_before[column] = closed.last().copied();
                }
            }
            // Of equally near columns a free one ends the search at once.
            let nearness = |&at: &usize| (distances[open[at]], self.row_of_column[open[at]].is_some());
            let nearest = (0..open.len()).min_by_key(nearness).filter(|&at| distances[open[at]] < Cost::MAX);
            let Some(nearest) = nearest else { return size };
            let column = open.swap_remove(nearest);
            closed.push(column);
            reached = distances[column];
            match self.row_of_column[column] {
                Some(next_row) => row = next_row,
                None => break,
            }
        }

        self.row_prices[new_row] += reached;
        for &column in &closed {
            self.column_prices[column] -= reached - distances[column];
            if let Some(row) = self.row_of_column[column] {
                self.row_prices[row] += reached - distances[column];
            }
        }
        let mut column = closed[closed.len() - 1];
        while let Some(before) = column_before[column] {
            self.row_of_column[column] = self.row_of_column[before];
            column = before;
        }
        self.row_of_column[column] = Some(new_row);
        2 * size * closed.len()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use proptest::prelude::*;

    use super::*;
    use crate::core::stop::{Cancel, Stop};

    const SIZE: usize = 6;

    fn cheapest_by_brute_force(costs: &[Vec<Cost>], taken: &mut Vec<usize>) -> Cost {
        let Some(row) = costs.get(taken.len()) else { return 0 };
        let mut cheapest = Cost::MAX;
        for (column, cost) in row.iter().enumerate() {
            if !taken.contains(&column) {
                taken.push(column);
                cheapest = cheapest.min(cost + cheapest_by_brute_force(costs, taken));
                taken.pop();
            }
        }
        cheapest
    }

    proptest! {
        #[test]
        fn the_bound_is_the_cheapest_assignment(
            costs in prop::collection::vec(prop::collection::vec(0..20 as Cost, SIZE), SIZE)
        ) {
            let effort = &mut Stop::after(Duration::MAX, &Cancel::default()).all_the_time();
            let mut hungarian = Hungarian::new(SIZE);
            hungarian.raise(|row, column| Some(costs[row][column]), effort);
            prop_assert_eq!(hungarian.least(), cheapest_by_brute_force(&costs, &mut Vec::new()));
        }
    }
}
