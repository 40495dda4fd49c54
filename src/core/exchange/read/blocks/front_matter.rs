//! The YAML at the top of a Markdown file.

use std::sync::LazyLock;

use regex::Regex;
use yaml_rust2::parser::Event as Yaml;

use crate::core::exchange::read::text::{add_line, pattern};

/// What stands between two `---` at the top, and where the rest begins. Comments may stand above the first key.
pub fn find(text: &str) -> Option<(&str, usize)> {
    static BLOCK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?s)^\s*---[ \t]*\n((?:\s*#[^\n]*\n)*\s*[\w-]+\s*:.*?)\n---[ \t]*(?:\n|$)"));
    let block = BLOCK.captures(text)?;
    Some((block.get(1)?.as_str(), block.get(0)?.end()))
}

/// A list's items stand one a line. What is no YAML has no keys, and is text like any other.
pub fn keys_and_values(yaml: &str) -> Option<Vec<(String, String)>> {
    let mut parser = yaml_rust2::parser::Parser::new_from_str(yaml);
    let mut pairs: Vec<(String, String)> = Vec::new();
    let mut depth = 0;
    let mut is_at_key = true;
    while let Ok((event, _)) = parser.next_token() {
        match event {
            // To YAML, `title: #12 Lend` is an empty title and a comment.
            Yaml::StreamEnd if pairs.iter().any(|(key, value)| key == "title" && value.is_empty()) => break,
            Yaml::StreamEnd => return Some(pairs),
            Yaml::MappingStart(..) | Yaml::SequenceStart(..) => depth += 1,
            Yaml::MappingEnd | Yaml::SequenceEnd => {
                depth -= 1;
                is_at_key = depth == 1;
            }
            Yaml::Scalar(key, ..) if is_at_key => {
                pairs.push((key, String::new()));
                is_at_key = false;
            }
            Yaml::Scalar(value, ..) => {
                if let Some((_, text)) = pairs.last_mut()
                    && !["~", "null"].contains(&value.as_str())
                {
                    add_line(text, value.trim());
                }
                is_at_key = depth == 1;
            }
            Yaml::Alias(_) => is_at_key = depth == 1,
            _ => {}
        }
    }
    None
}
