//! Lists and rules that were typed as plain text.

use std::sync::LazyLock;

use regex::Regex;

use super::block::{Block, Kind};
use crate::core::exchange::read::text::pattern;

/// Gives them the form that they would have had with the format's own means.
pub fn mend(blocks: &mut Vec<Block>) {
    static BOX: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[☐☑☒□❏❑]\s*"));
    static WITHIN_A_SECTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(\d+\.\d+)[.)]?\s+"));
    // Under the heading "2. Lend", a paragraph "2.1" is the first step.
    let (mut section, mut next_step) = (String::new(), 1);
    let mut follows_rule = false;
    blocks.retain_mut(|block| {
        block.follows_rule = std::mem::replace(&mut follows_rule, is_rule(block));
        if matches!(block.kind, Kind::Heading(_)) {
            (section, next_step) = (block.text.chars().take_while(char::is_ascii_digit).collect(), 1);
        } else if !matches!(block.kind, Kind::Text) || block.is_all_bold() {
            return !follows_rule;
        } else if let Some(mark) = BOX.find(&block.text).filter(|mark| !BOX.is_match(&block.text[mark.end()..])) {
            block.has_checkbox = true;
            make_item(block, Kind::Bullet, mark.end());
        } else if let Some(found) = WITHIN_A_SECTION.captures(&block.text)
            && found[1] == format!("{section}.{next_step}")
        {
            make_item(block, Kind::Numbered(next_step), found[0].len());
            next_step += 1;
        }
        !follows_rule
    });
}

fn make_item(block: &mut Block, kind: Kind, mark_length: usize) {
    block.kind = kind;
    block.text.drain(..mark_length);
    block.bold = block.bold.saturating_sub(mark_length);
}

fn is_rule(block: &Block) -> bool {
    matches!(block.kind, Kind::Text) && block.text.len() > 2 && block.text.chars().all(|c| "-–—_=─*".contains(c))
}
