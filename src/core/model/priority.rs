//! A priority as people write it comes in; a number, higher for more important, goes out.

use super::same;
use crate::error::{Result, refuse};

/// A number, or a word that test-management tools use for one.
pub fn read_priority(text: &str) -> Result<f64> {
    const WORDS: [(f64, &str); 5] = [
        (0.5, "lowest trivial"),
        (1.0, "low minor baixa baja niedrig basse низкий 低"),
        (2.0, "medium normal média media mittel moyenne средний 中"),
        (3.0, "high major alta hoch haute высокий 高"),
        (4.0, "critical highest blocker urgent crítica kritisch критический критичный"),
    ];
    let by_word =
        || WORDS.iter().find(|(_, words)| words.split(' ').any(|word| same(word, text))).map(|(rank, _)| *rank);
    // P0 and P1 are the most important, and TestRail writes "4 - Must Test".
    let by_code =
        || text.strip_prefix(['P', 'p'])?.parse::<u8>().ok().map(|code| f64::from(5u8.saturating_sub(code)).max(0.5));
    let number = text.split(" - ").next().unwrap_or(text).replace(',', ".");
    match number.parse::<f64>().ok().or_else(by_word).or_else(by_code) {
        Some(priority) if (0.0..=1e9).contains(&priority) => Ok(priority),
        _ => refuse!("\"{text}\" is not a priority: type a number from 0 up, higher for more important"),
    }
}
