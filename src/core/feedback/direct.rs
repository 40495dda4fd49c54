//! The answer where results are known test by test: the smallest set that reveals all, or the best of a size.

use fixedbitset::FixedBitSet;

use crate::core::matrix::Matrix;

/// In words of the matrix read: about a second.
const MOST_WORK: usize = 400_000_000;
const DEEPEST: usize = 500;

#[derive(Debug, Clone, PartialEq)]
pub struct Direct {
    /// Rows of the matrix.
    pub tests: Vec<usize>,
    pub rate: f64,
    /// No smaller set reveals all, or no set of the size reveals more.
    pub is_proved: bool,
}

/// With no `size`, the smallest set of `in_play` that reveals every fault that they reveal.
pub fn select(matrix: &Matrix, in_play: &[usize], size: Option<usize>) -> Direct {
    let all = matrix.covered_by(in_play.iter().copied());
    let mut search =
        Search { matrix, revealers: vec![FixedBitSet::with_capacity(matrix.rows.len()); all.len()], work: 0 };
    for &test in in_play.iter() {
        for fault in matrix.rows[test].ones() {
            search.revealers[fault].insert(test);
        }
    }
    let mut open = all.clone();
    let mut best = Vec::new();
    while !open.is_clear() && size.is_none_or(|size| best.len() < size) {
        let Some(&test) = in_play.iter().rev().max_by_key(|&&test| matrix.rows[test].intersection_count(&open)) else {
            break;
        };
        open.difference_with(&matrix.rows[test]);
        best.push(test);
    }
    let missed = |tests: &[usize]| all.difference_count(&matrix.covered_by(tests.iter().copied()));
    let mut allowed: FixedBitSet = in_play.iter().copied().collect();
    allowed.grow(matrix.rows.len());
    let next_aim = |best: &[usize]| match size {
        None => Some((best.len().checked_sub(1)?, 0)),
        Some(size) => Some((size, missed(best).checked_sub(1)?)),
    };
    while let Some(better) =
        next_aim(&best).and_then(|(places, may_miss)| search.find(&all, allowed.clone(), places, may_miss, 0))
    {
        best = better;
    }
    best.sort_unstable();
    let faults = all.count_ones(..);
    Direct { rate: (faults - missed(&best)) as f64 / faults as f64, tests: best, is_proved: search.work < MOST_WORK }
}

struct Search<'a> {
    matrix: &'a Matrix,
    /// By fault.
    revealers: Vec<FixedBitSet>,
    work: usize,
}

impl Search<'_> {
    /// At most `places` of the allowed tests that leave at most `may_miss` of the open faults.
    fn find(
        &mut self,
        open: &FixedBitSet,
        mut allowed: FixedBitSet,
        places: usize,
        may_miss: usize,
        depth: usize,
    ) -> Option<Vec<usize>> {
        let mut faults: Vec<(usize, usize)> =
            open.ones().map(|fault| (self.revealers[fault].intersection_count(&allowed), fault)).collect();
        if faults.len() <= may_miss {
            return Some(Vec::new());
        }
        self.work += faults.len() * (40 + 3 * allowed.as_slice().len()) + allowed.len() * open.as_slice().len();
        self.work += if depth > DEEPEST { MOST_WORK } else { 0 };
        faults.sort_unstable();
        let lost = faults.partition_point(|&(revealers, _)| revealers == 0);
        let mut gains: Vec<usize> =
            allowed.ones().map(|test| self.matrix.rows[test].intersection_count(open)).collect();
        gains.sort_unstable();
        let within_reach: usize = gains.iter().rev().take(places).sum();
        if self.work >= MOST_WORK
            || within_reach + may_miss < faults.len()
            || lost + self.apart(&faults[lost..], &allowed).saturating_sub(places) > may_miss
        {
            return None;
        }
        let mut revealers: Vec<usize> = self.revealers[faults.get(lost)?.1].intersection(&allowed).collect();
        revealers.sort_by_cached_key(|&test| std::cmp::Reverse(self.matrix.rows[test].intersection_count(open)));
        for test in revealers {
            allowed.remove(test);
            let mut rest = open.clone();
            rest.difference_with(&self.matrix.rows[test]);
            if let Some(mut tests) = self.find(&rest, allowed.clone(), places - 1, may_miss, depth + 1) {
                tests.push(test);
                return Some(tests);
            }
        }
        self.find(open, allowed, places, may_miss, depth + 1)
    }

    /// How many of the faults have no revealer in common, and so take a test each.
    fn apart(&self, faults: &[(usize, usize)], allowed: &FixedBitSet) -> usize {
        let mut used = FixedBitSet::with_capacity(allowed.len());
        let is_apart = |&&(_, fault): &&(usize, usize)| {
            let is_apart = used.is_disjoint(&self.revealers[fault]);
            if is_apart {
                used.union_with(&self.revealers[fault]);
                used.intersect_with(allowed);
            }
            is_apart
        };
        faults.iter().filter(is_apart).count()
    }
}
