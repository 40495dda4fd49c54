//! Notices that a server cut a question in silence. Only the number of tokens that it says it read shows that.

/// A server that cuts keeps half of the question or less, and no tokenizer comes this far under the estimate.
const LEAST_SHARE_READ: f64 = 0.7;
/// Contexts are powers of two from here up. A count that is this near to one is the context's size, not the question's.
const SMALLEST_CONTEXT: u64 = 1024;
const NEAR: u64 = 6;
/// What the thriftiest tokenizers take for one letter of these scripts.
const TOKENS_AN_IDEOGRAPH: f64 = 0.6;
const TOKENS_A_FOREIGN_LETTER: f64 = 0.25;
const FIRST_IDEOGRAPH: char = '\u{2e80}';

pub fn was_cut(question: &str, tokens_read: u64) -> bool {
    // Some servers always say 0.
    if tokens_read == 0 {
        return false;
    }
    let context = tokens_read.saturating_sub(NEAR).checked_next_power_of_two().unwrap_or(0);
    let fills_a_context = context >= SMALLEST_CONTEXT && tokens_read.abs_diff(context) <= NEAR;
    fills_a_context || (tokens_read as f64) < LEAST_SHARE_READ * fewest_tokens(question)
}

/// Tokenizers part a text into words, numbers and runs of signs, and take at least one token for each.
fn fewest_tokens(text: &str) -> f64 {
    let mut tokens = 0.0;
    let mut previous = ' ';
    for character in text.chars() {
        if character.is_alphabetic() && !character.is_ascii() {
            tokens += if character >= FIRST_IDEOGRAPH { TOKENS_AN_IDEOGRAPH } else { TOKENS_A_FOREIGN_LETTER };
        } else if !character.is_whitespace() {
            let begins_a_run = previous.is_whitespace() || previous.is_alphanumeric() != character.is_alphanumeric();
            tokens += f64::from(begins_a_run);
        }
        previous = character;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_of_a_question_is_a_cut_in_any_script_and_the_whole_is_not() {
        for (sentence, tokens) in
            [("Open the list of loans. ", 6), ("Откройте список выданных книг. ", 9), ("打开借阅列表。", 6)]
        {
            let question = sentence.repeat(1000);
            assert!(was_cut(&question, tokens * 500), "{sentence}");
            assert!(!was_cut(&question, tokens * 1000), "{sentence}");
        }
    }

    #[test]
    fn a_count_that_fills_a_context_is_a_cut_and_no_count_is_none() {
        let question = "word ".repeat(2200);
        assert_eq!([2050, 2048, 2300, 0].map(|tokens| was_cut(&question, tokens)), [true, true, false, false]);
    }
}
