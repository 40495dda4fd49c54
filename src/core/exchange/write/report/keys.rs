//! What another tool knows a test by. A result under a wrong key would land on another case, or make a new one.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::Tool;
use crate::core::exchange::read::results::words;
use crate::core::model::TestCase;

pub struct Keys<'a> {
    tool: Tool,
    /// The user's word that bare numbers are the tool's own, and what stands before them there. It may be empty.
    prefix: &'a str,
    /// Those with a column of the tool's keys, or with ids such as TC-01, which TC-10 then only goes on from.
    sources_with_own_ids: FxHashSet<&'a str>,
}

impl<'a> Keys<'a> {
    pub fn of(tool: Tool, prefix: &'a str, tests: impl Iterator<Item = &'a TestCase>) -> Self {
        let mut keys =
            Self { tool, prefix: prefix.trim().trim_end_matches('-'), sources_with_own_ids: Default::default() };
        let is_padded = |test: &TestCase| {
            test.origin.tool.is_empty() && test.id.rsplit_once('-').is_some_and(|(_, number)| number.starts_with('0'))
        };
        let with_own_ids = tests.filter(|test| keys.in_a_column(test).is_some() || is_padded(test));
        keys.sources_with_own_ids = with_own_ids.map(|test| test.origin.source.as_str()).collect();
        keys
    }

    pub fn of_test(&self, test: &TestCase) -> Option<String> {
        if let Some(key) = self.in_a_column(test) {
            return Some(key);
        }
        let origin = &test.origin;
        let is_from_the_tool = origin.tool == self.tool.word();
        if origin.made_up_id || (self.sources_with_own_ids.contains(origin.source.as_str()) && !is_from_the_tool) {
            return None;
        }
        let ids = || [origin.external_id.as_str(), &test.id].into_iter();
        // TestLink's BK-12 looks just like a key of Jira.
        let in_its_form =
            ids().find(|id| self.tool.has_form(id)).filter(|_| is_from_the_tool || origin.tool.is_empty());
        match in_its_form {
            Some(id) => Some(self.tool.spelt(id)),
            None => self.for_number(&test.id, is_from_the_tool),
        }
    }

    /// A column that names the tool comes before one that is just called "Key".
    fn in_a_column(&self, test: &TestCase) -> Option<String> {
        let (named, others): (Vec<_>, Vec<_>) =
            test.fields.iter().partition(|(heading, _)| words::is_heading_of_keys_in(self.tool.word(), heading));
        for (_, text) in named {
            if self.tool.has_form(text) {
                return Some(self.tool.spelt(text));
            } else if let Some(key) = self.for_number(text, true) {
                return Some(key);
            }
        }
        // A team's own TC-12 looks just like a key of Jira or TestLink, but not like TestRail's C12.
        let is_form_telling = matches!(self.tool, Tool::TestRail | Tool::Zephyr) && !self.tool.has_form(&test.id);
        let is_of_keys = if is_form_telling { words::is_heading_of_keys } else { words::is_surely_heading_of_keys };
        let mut of_keys = others.into_iter().filter(|(heading, _)| is_of_keys(heading));
        of_keys.find(|(_, text)| self.tool.has_form(text)).map(|(_, text)| self.tool.spelt(text))
    }

    /// Row 1 of a sheet is not TestRail's C1, unless the number is known to be the tool's or the user says so.
    fn for_number(&self, text: &str, is_the_tools: bool) -> Option<String> {
        let (number, prefix) = (text.parse::<u64>().ok()?, self.prefix);
        let key = match self.tool {
            Tool::TestRail if is_the_tools => format!("C{number}"),
            _ if prefix.is_empty() => return None,
            Tool::TestRail => format!("{}{number}", prefix.to_uppercase()),
            Tool::Zephyr => format!("{}-T{number}", prefix.trim_end_matches("-T")),
            Tool::TestLink | Tool::XrayJson | Tool::XrayJunit => format!("{prefix}-{number}"),
        };
        if self.tool.has_form(&key) { Some(key) } else { None }
    }
}

impl Tool {
    /// As `Origin::tool` has it.
    fn word(self) -> &'static str {
        match self {
            Self::TestRail => "testrail",
            Self::TestLink => "testlink",
            Self::XrayJson | Self::XrayJunit => "xray",
            Self::Zephyr => "zephyr",
        }
    }

    /// No tool writes a number with a 0 in front, as a team does in TC-01.
    fn has_form(self, key: &str) -> bool {
        static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [r"^[Cc][1-9][0-9]*$", r"^\S+-[1-9][0-9]*$", r"^[A-Z][A-Z0-9_]*-T[1-9][0-9]*$"]
                .map(|source| Regex::new(source).expect("a valid pattern"))
        });
        let [testrail, testlink, zephyr] = &*PATTERNS;
        match self {
            Self::TestRail => testrail.is_match(key),
            Self::TestLink => testlink.is_match(key),
            Self::XrayJson | Self::XrayJunit => issue_key(key) == Some(key),
            Self::Zephyr => zephyr.is_match(key),
        }
    }

    /// As the tool spells a key that has its form.
    fn spelt(self, key: &str) -> String {
        if self == Self::TestRail { key.to_uppercase() } else { key.to_owned() }
    }
}

/// The key of a Jira issue that is given by that key or by its address.
pub fn issue_key(text: &str) -> Option<&str> {
    static KEY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:https?://\S+/browse/)?([A-Z][A-Z0-9_]+-[1-9][0-9]*)$").expect("a valid pattern")
    });
    Some(KEY.captures(text)?.get(1)?.as_str())
}
