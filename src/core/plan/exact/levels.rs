//! Nested parts of the patterns. Solved alone, the parts of one level bound those of the next.

use super::prover::Tests;

/// Merges the patterns that share most tests, first into small parts and then into larger ones.
pub fn levels(users: &[Tests]) -> Vec<Vec<Vec<usize>>> {
    let all = users.iter().fold(0, |all, users| all | users).count_ones();
    let mut parts: Vec<(Tests, Vec<usize>)> =
        users.iter().zip(0..).map(|(&users, pattern)| (users, vec![pattern])).collect();
    let mut levels = Vec::new();
    let sizes = std::iter::successors(Some(all as f64 * 0.95), |size| Some(size * 0.8)).take_while(|&size| size >= 8.0);
    for most_tests in sizes.collect::<Vec<_>>().into_iter().rev().filter(|_| users.len() <= 300) {
        loop {
            let pairs = (0..parts.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
            let sizes = pairs.map(|(one, other)| {
                ((parts[one].0 & parts[other].0).count_ones(), (parts[one].0 | parts[other].0).count_ones(), one, other)
            });
            let fitting = sizes.filter(|&(shared, union, ..)| shared > 1 && f64::from(union) <= most_tests);
            let Some((.., one, other)) = fitting.max_by_key(|&(shared, union, ..)| 1000 * shared * shared / union)
            else {
                break;
            };
            let (users, patterns) = parts.swap_remove(one);
            parts[other].0 |= users;
            parts[other].1.extend(patterns);
        }
        levels.push(parts.iter().map(|(_, patterns)| patterns.clone()).filter(|patterns| patterns.len() > 1).collect());
    }
    levels.dedup();
    levels
}
