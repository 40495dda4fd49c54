//! Marked-up text as plain text.

use std::hash::Hash;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::core::model::limits;
use crate::core::model::step_list::opening_number;

pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// A field that may hold HTML or Markdown. Text such as `<name>` or `a < b` stays as it is.
pub fn plain(text: &str) -> String {
    static HTML: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)</(p|div|li|[uo]l|span|b|i|u|a|em|strong|td|h\d|font|pre)>|<br(\s[^>]*)?/?>|(^\s*|<p>.*)<p>|&nbsp;",
        )
    });
    static IMAGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"!\[([^\]]*)\]\(([^)]*)\)"));
    static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[([^\]]+)\]\((https?://[^)\s]+)\)"));
    static EMPHASIS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s)\*\*([^*\s](?:[^*]*[^*])?)\*\*|(?m:^```\w*$)"));
    static JIRA_LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\*([^*\s][^*\n]*:) ?\*(\s|$)"));
    if !text.contains(['<', '&', '[', '*', '`']) {
        return tidy(text);
    } else if HTML.is_match(text) {
        return from_html_or_lines(text);
    }
    let text = JIRA_LABEL.replace_all(text, "$1$2");
    tidy(&EMPHASIS.replace_all(&LINK.replace_all(&IMAGE.replace_all(&text, "(image $2)"), "$1 ($2)"), "$1"))
}

/// HTML in which the ends of lines count, unless it has tags that break lines.
pub fn from_html_or_lines(text: &str) -> String {
    let has_own_breaks = ["<p", "<br", "<li", "<div"].iter().any(|tag| text.to_lowercase().contains(tag));
    from_html(&if has_own_breaks { text.to_owned() } else { text.replace('\n', "<br>") })
}

pub fn from_html(html: &str) -> String {
    const NO_WRAPPING: usize = 100_000;
    static TARGET: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"(?is)<a\s[^>]*href="(https?://[^"]+)"[^>]*>([^<:]*)</a>"#));
    // Deep nesting takes the parser a time that grows with its square.
    if !html.contains(['<', '&']) || html.matches('<').count() > limits::TAGS_A_FIELD {
        return tidy(html);
    }
    let config = html2text::config::plain_no_decorate().raw_mode(true).link_footnotes(false).allow_width_overflow();
    tidy(
        &config
            .string_from_read(TARGET.replace_all(html, "$2 ($1)").as_bytes(), NO_WRAPPING)
            .unwrap_or_else(|_| html.to_owned()),
    )
}

/// A file's text with plain line ends and spaces, and without the colour codes of output that was pasted from a terminal.
pub fn with_plain_lines(text: &str) -> String {
    static COLOUR_CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;]*m"));
    COLOUR_CODE.replace_all(text, "").replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}

/// No empty lines, and no odd or trailing spaces.
pub fn tidy(text: &str) -> String {
    let text = text.replace(['\u{a0}', '\u{202f}'], " ").replace(['\u{200b}', '\u{feff}'], "").replace('\r', "\n");
    text.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n").trim().to_owned()
}

pub fn add_line(text: &mut String, line: &str) {
    if !text.is_empty() && !line.is_empty() {
        text.push('\n');
    }
    text.push_str(line);
}

pub fn without_numbers(text: &str) -> String {
    let lines = text.lines().map(|line| line.trim().trim_start_matches("- "));
    lines.map(|line| opening_number(line).map_or(line, |(_, rest)| rest)).collect::<Vec<_>>().join("\n")
}

/// Two letters of Chinese or Japanese count as a word.
pub fn words(text: &str) -> usize {
    let wide = text.chars().filter(|c| ('\u{2e80}'..='\u{9fff}').contains(c)).count();
    text.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count().max(wide / 2)
}

/// The few words before the number in "Stage 2: Pay" or "№7".
pub fn before_number(text: &str) -> Option<&str> {
    const MOST_WORDS: usize = 3;
    let opening = text[..text.find(|c: char| c.is_ascii_digit())?].trim_end();
    (!opening.is_empty() && words(opening) <= MOST_WORDS).then_some(opening)
}

/// How often each stands.
pub fn counts_of<T: Eq + Hash>(all: impl Iterator<Item = T>) -> FxHashMap<T, usize> {
    let mut counts = FxHashMap::default();
    for one in all {
        *counts.entry(one).or_default() += 1;
    }
    counts
}

/// "Shop > Cart", without the names that are empty.
pub fn suite_path<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" > ")
}

/// The start of a text, on one line, for a message.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 40;
    let start: String = text.chars().take(SHOWN).collect();
    let dots = if start.len() < text.len() { "…" } else { "" };
    format!("\"{}{dots}\"", start.replace('\n', " "))
}
