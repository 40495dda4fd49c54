//! Reads a priority as people write it. A higher number is more important.

use super::same;
use crate::error::{Result, refuse};

const WORDS: [(f64, &str); 6] = [
    (0.5, "lowest|trivial|very low|muy baja|muito baixa|最低"),
    (
        1.0,
        "low|minor|baixa|baixo|baja|bajo|niedrig|basse|faible|bassa|laag|niski|düşük|rendah|thấp|низкий|низький|低|낮음",
    ),
    (
        2.0,
        "medium|med|normal|moderate|média|médio|media|medio|mittel|moyenne|średni|orta|sedang|trung bình|средний|середній|中|보통",
    ),
    (3.0, "high|major|alta|alto|hoch|haute|élevée|hoog|wysoki|yüksek|tinggi|cao|высокий|високий|高|높음"),
    (
        4.0,
        "critical|highest|very high|urgent|crítica|crítico|muy alta|kritisch|critique|krytyczny|kritik|критический|критичный|最高|紧急",
    ),
    (5.0, "blocker|блокирующий"),
];
const HIGHEST_NUMBER: f64 = 1e9;

/// A number, or a word that test-management tools use for one. In "1 - Critical" the word counts.
pub fn read_priority(text: &str) -> Result<f64> {
    let plain_number = text.replace(',', ".").parse().ok();
    let by_code = || Some(priority_of_rank(first_word(text).strip_prefix(['P', 'p'])?.parse().ok()?));
    // TestRail writes "4 - Must Test".
    let by_first_number = || text.split_once(" - ")?.0.parse().ok();
    match plain_number.or_else(by_code).or_else(|| priority_of_word(text)).or_else(by_first_number) {
        Some(priority) if (0.0..=HIGHEST_NUMBER).contains(&priority) => Ok(priority),
        _ => refuse!("\"{text}\" is not a priority: type a number from 0 up, higher for more important"),
    }
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()).unwrap_or_default()
}

/// What the letters of `text` say, whatever numbers and signs stand around them.
pub fn priority_of_word(text: &str) -> Option<f64> {
    let word = text.trim_matches(|c: char| !c.is_alphabetic());
    WORDS.iter().find(|(_, words)| words.split('|').any(|known| same(known, word))).map(|(priority, _)| *priority)
}

/// For a scale on which 1 is the most important, as P1 is. Ranks 1 to 4 come out as critical to low.
pub fn priority_of_rank(rank: u32) -> f64 {
    const LOW: u32 = 4;
    if rank <= LOW { f64::from(LOW + 1 - rank) } else { 1.0 / f64::from(rank - LOW + 1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_more_important_gets_the_higher_number() {
        for scale in [["Blocker", "1 - Critical", "4 - Low"], ["P0", "P1 (High)", "p7"], ["4 - Must Test", "2,5", "低"]]
        {
            let numbers = scale.map(|text| read_priority(text).unwrap());
            assert!(numbers.is_sorted_by(|a, b| a > b), "{scale:?}: {numbers:?}");
        }
    }
}
