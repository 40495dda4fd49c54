//! How a technique's repeated results compare with one fixed result.

/// The two-sided p of Wilcoxon's signed-rank test, by the method that SciPy picks. Zeros are dropped.
pub fn wilcoxon(differences: &[f64]) -> f64 {
    let mut sorted: Vec<f64> = differences.iter().copied().filter(|&difference| difference != 0.0).collect();
    sorted.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    // Ranks are doubled, so that the mean rank of a tie is whole.
    let mut ranks = Vec::new();
    let mut above = 0;
    let mut tie_term = 0.0;
    for tie in sorted.chunk_by(|a, b| a.abs() == b.abs()) {
        let rank = 2 * ranks.len() + tie.len() + 1;
        above += rank * tie.iter().filter(|&&difference| difference > 0.0).count();
        ranks.extend(std::iter::repeat_n(rank, tie.len()));
        tie_term += (tie.len().pow(3) - tie.len()) as f64;
    }
    let count = ranks.len() as f64;
    let all = ranks.iter().sum::<usize>();
    let smaller = above.min(all - above);
    let is_untied = tie_term == 0.0 && ranks.len() == differences.len();
    if ranks.is_empty() || differences.len() <= if is_untied { 50 } else { 13 } {
        let mut ways = vec![0.0; smaller + 1];
        ways[0] = 1.0;
        for &rank in ranks.iter() {
            for sum in (rank..=smaller).rev() {
                ways[sum] += ways[sum - rank];
            }
        }
        return (2.0 * ways.iter().sum::<f64>() / count.exp2()).min(1.0);
    }
    let variance = (count * (count + 1.0) * (2.0 * count + 1.0) - tie_term / 2.0) / 24.0;
    libm::erfc((all as f64 / 4.0 - smaller as f64 / 2.0) / (2.0 * variance).sqrt())
}

/// Vargha and Delaney's A: the chance that a run is the better, with a draw counting half.
pub fn effect_size(differences: &[f64]) -> f64 {
    let score = |&difference: &f64| if difference == 0.0 { 0.5 } else { f64::from(difference > 0.0) };
    differences.iter().map(score).sum::<f64>() / differences.len() as f64
}
