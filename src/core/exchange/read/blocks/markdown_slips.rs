//! Markdown that does not say what its author meant.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::core::exchange::read::text::pattern;

/// GitHub once took "##Steps" for a heading.
pub fn mend(text: &str) -> String {
    static CODE_HEADING_OR_TABLE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)(?s:```.*?```|~~~.*?~~~)|^(#{2,6})(\pL)|((?:^\|.*\n?)+)"));
    let mended = |found: &Captures| match (found.get(1), found.get(3)) {
        (Some(marks), _) => format!("{} {}", marks.as_str(), &found[2]),
        (_, Some(table)) => with_whole_code(table.as_str()),
        _ => found[0].to_owned(),
    };
    CODE_HEADING_OR_TABLE.replace_all(text, mended).into_owned()
}

/// A row that has more cells than the header was parted at a `|` within code.
fn with_whole_code(table: &str) -> String {
    static CODE: LazyLock<Regex> = LazyLock::new(|| pattern("`[^`]+`"));
    let bars = |row: &str| row.matches('|').count() - row.matches(r"\|").count();
    let escaped = |code: &Captures| code[0].replace(r"\|", "|").replace('|', r"\|");
    let of_the_header = table.lines().next().map_or(0, bars);
    let rows = table.split_inclusive('\n');
    rows.map(|row| if bars(row) > of_the_header { CODE.replace_all(row, escaped) } else { row.into() }).collect()
}
