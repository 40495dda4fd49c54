//! The headings and words of results in every language, as `assets/results.txt` lists them.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::model::cycle::Status;
use crate::core::model::phrase;

/// Longer text is no heading, no verdict and no name of an environment.
const LONGEST: usize = 80;

/// What a column of results holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Verdict,
    /// Verdicts, or whether the case is approved.
    Status,
    Environment,
    Tester,
    Date,
    Defects,
    Note,
    Actual,
    /// The test, by its id or its title.
    Test,
    /// The build, the time taken, or whatever else differs between two attempts and is not kept.
    Occasion,
}

const ROLES: [(&str, Role); 10] = [
    ("verdict", Role::Verdict),
    ("status", Role::Status),
    ("environment", Role::Environment),
    ("tester", Role::Tester),
    ("date", Role::Date),
    ("defects", Role::Defects),
    ("note", Role::Note),
    ("actual", Role::Actual),
    ("test", Role::Test),
    ("occasion", Role::Occasion),
];

#[derive(Debug, Clone, Copy)]
pub struct Heading {
    pub role: Role,
    /// It means nothing else.
    pub is_sure: bool,
    /// Of two columns with one role, the one with the lower rank is the likelier.
    pub rank: usize,
}

#[derive(Default)]
struct Words {
    headings: FxHashMap<String, Heading>,
    statuses: FxHashMap<String, Status>,
    approvals: FxHashSet<String>,
    /// Each with whether it means nothing else.
    headings_of_keys: FxHashMap<String, bool>,
    earlier: Vec<&'static str>,
    environments: FxHashSet<String>,
    beside_environments: FxHashSet<String>,
    /// For each month, how its names begin.
    months: Vec<Vec<&'static str>>,
}

static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let mut words = Words::default();
    for line in include_str!("../../../../../assets/results.txt").lines().filter(|line| !line.starts_with('#')) {
        let Some((name, list)) = line.split_once(" = ") else { continue };
        let is_sure = !name.ends_with('?');
        let name = name.trim_end_matches('?');
        let keys = list.split('|').map(key);
        if let Some(&(_, role)) = ROLES.iter().find(|(word, _)| *word == name) {
            for key in keys {
                let rank = words.headings.len();
                words.headings.entry(key).or_insert(Heading { role, is_sure, rank });
            }
        } else if let Some(status) = Status::ALL.into_iter().find(|status| status.word().eq_ignore_ascii_case(name)) {
            if !is_sure {
                words.approvals.extend(keys.clone());
            }
            words.statuses.extend(keys.map(|key| (key, status)));
        } else if name == "key" {
            words.headings_of_keys.extend(keys.map(|key| (key, is_sure)));
        } else if name == "earlier" {
            words.earlier.extend(list.split('|'));
        } else if name == "browser or device" {
            words.environments.extend(keys);
        } else if name == "beside it" {
            words.beside_environments.extend(keys);
        } else {
            words.months.push(list.split('|').collect());
        }
    }
    words
});

/// Its letters and digits. A mark such as a tick has none, and is its own key.
fn key(text: &str) -> String {
    const EMOJI_STYLE: char = '\u{fe0f}';
    let text = text.replace(EMOJI_STYLE, "");
    let letters = phrase::key(&text).replace(' ', "");
    if letters.is_empty() { text.trim().to_owned() } else { letters }
}

pub fn heading(text: &str) -> Option<Heading> {
    if text.len() > LONGEST { None } else { WORDS.headings.get(&key(text)).copied() }
}

pub fn is_heading_of_keys(text: &str) -> bool {
    text.len() <= LONGEST && WORDS.headings_of_keys.contains_key(&key(text))
}

/// "Test key" is, and "Test ID" may be the team's own.
pub fn is_surely_heading_of_keys(text: &str) -> bool {
    text.len() <= LONGEST && WORDS.headings_of_keys.get(&key(text)) == Some(&true)
}

/// As "Last week" and "Previous result" do.
pub fn speaks_of_earlier(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    heading.split(|c: char| !c.is_alphabetic()).any(|word| WORDS.earlier.iter().any(|start| word.starts_with(start)))
}

/// Whether a heading is that of this tool's keys. "TestRail ID" is, and "TestRail run" is not.
pub fn is_heading_of_keys_in(tool: &str, text: &str) -> bool {
    let text = text.to_lowercase().replace("test rail", "testrail").replace("zephyr scale", "zephyr");
    let Some((before, after)) = text.split_once(tool) else { return false };
    let rest = format!("{before} {after}");
    !rest.contains(char::is_alphanumeric) || is_heading_of_keys(&rest)
}

pub fn is_heading_of_any_tools_keys(text: &str) -> bool {
    const TOOLS: [&str; 4] = ["testrail", "testlink", "xray", "zephyr"];
    is_heading_of_keys(text) || TOOLS.iter().any(|tool| is_heading_of_keys_in(tool, text))
}

/// Empty, or only a dash.
pub fn is_blank(cell: &str) -> bool {
    cell.chars().all(|c| "-–—_ ".contains(c))
}

/// The status that the cell holds, with nothing beside it.
pub fn bare_status(cell: &str) -> Option<Status> {
    // "OK?" is no pass.
    if cell.len() > LONGEST || cell.contains(['?', '？']) { None } else { WORDS.statuses.get(&key(cell)).copied() }
}

/// Also where a remark follows, as in "Fail (BUG-7)". Of several verdicts it gives the worst.
pub fn status(cell: &str) -> Option<Status> {
    if let Some(status) = bare_status(cell) {
        return Some(status);
    }
    let parts =
        cell.split(['\n', '(', ')', '（', '）', ':', '：', ',', ';', '–', '—']).flat_map(|part| part.split(" - "));
    let parts: Vec<&str> = parts.map(str::trim).filter(|part| !part.is_empty()).collect();
    let first = parts.first()?;
    let is_initial = first.len() == 1;
    if is_initial || bare_status(first).is_none() {
        return None;
    }
    let worst = parts.iter().filter_map(|part| bare_status(part)).min()?;
    // What follows "Pass, but" may well be a failure.
    let has_remark = parts.iter().any(|part| bare_status(part).is_none());
    if worst == Status::Pass && has_remark { None } else { Some(worst) }
}

/// A word for a pass that also says that a case was reviewed.
pub fn may_be_approval(cell: &str) -> bool {
    cell.len() <= LONGEST && WORDS.approvals.contains(&key(cell))
}

/// "Firefox 120" and "Galaxy S24 Ultra" do, and "Edge cases" does not.
pub fn names_browser_or_device(text: &str) -> bool {
    if text.len() > LONGEST {
        return false;
    }
    let mut has_name = false;
    for word in phrase::key(text).split(' ') {
        let without_version = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        if WORDS.environments.contains(without_version) {
            has_name = true;
        } else if !WORDS.beside_environments.contains(word) && !word.contains(|c: char| c.is_ascii_digit()) {
            return false;
        }
    }
    has_name
}

/// From 1.
pub fn month(word: &str) -> Option<i8> {
    let word = word.to_lowercase();
    let mut months = WORDS.months.iter().zip(1..);
    months.find(|(beginnings, _)| beginnings.iter().any(|start| word.starts_with(start))).map(|(_, number)| number)
}
