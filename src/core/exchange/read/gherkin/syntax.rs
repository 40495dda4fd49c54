//! Parses Gherkin into its sections. The grammar and keywords are Cucumber's.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::core::exchange::read::text::{add_line, pattern};
use crate::core::model::limits;
use crate::error::{At, Result, refuse};

/// What opens and closes a doc string.
const FENCES: [&str; 2] = ["\"\"\"", "```"];

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Language {
    feature: Vec<String>,
    rule: Vec<String>,
    background: Vec<String>,
    scenario: Vec<String>,
    scenario_outline: Vec<String>,
    examples: Vec<String>,
    given: Vec<String>,
    when: Vec<String>,
    then: Vec<String>,
    and: Vec<String>,
    but: Vec<String>,
}

pub static LANGUAGES: LazyLock<BTreeMap<String, Language>> = LazyLock::new(|| {
    let json: String = include_str!("../../../../../assets/gherkin-languages.json").nfc().collect();
    serde_json::from_str(&json).expect("valid JSON")
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Given,
    When,
    Then,
    /// And, But or `*`: the same as the step before.
    And,
}

#[derive(Debug, Clone)]
pub struct Step {
    pub keyword: Keyword,
    /// With its doc string on the same line, and its table on the lines below.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Feature,
    Rule,
    Background,
    Scenario,
    Examples,
}

/// A line such as `Scenario: Pay`, and all that follows up to the next.
#[derive(Debug, Clone)]
pub struct Section {
    pub kind: Kind,
    pub line: usize,
    pub name: String,
    pub tags: Vec<String>,
    pub description: String,
    pub steps: Vec<Step>,
    /// The table of `Examples`.
    pub rows: Vec<Vec<String>>,
}

impl Language {
    pub fn step(&self, line: &str) -> Option<Step> {
        let kinds = [
            (Keyword::Given, &self.given),
            (Keyword::When, &self.when),
            (Keyword::Then, &self.then),
            (Keyword::And, &self.and),
            (Keyword::And, &self.but),
        ];
        let mut longest: Option<(Keyword, usize)> = None;
        for (keyword, words) in kinds {
            for word in words.iter().filter(|word| line.starts_with(word.as_str())) {
                // Of equals the last wins, so `*`, which is in every list, is an And.
                if longest.is_none_or(|(_, length)| word.len() >= length) {
                    longest = Some((keyword, word.len()));
                }
            }
        }
        longest.map(|(keyword, length)| Step { keyword, text: line[length..].trim().to_owned() })
    }

    /// `steps` as a whole feature.
    pub fn around(&self, steps: &str, has_title: bool) -> String {
        let title = if has_title { String::new() } else { format!("{}:\n", self.scenario[0]) };
        format!("{}:\n{title}{steps}", self.feature[0])
    }

    /// The section that `line` opens, if one may open after `earlier`. Elsewhere the same words are description.
    pub fn section<'a>(&self, line: &'a str, earlier: Option<Kind>) -> Option<(Kind, &'a str)> {
        let (word, name) = line.split_once(':')?;
        let is_in = |words: &[String]| words.iter().any(|known| known == word);
        let kind = match earlier {
            None if is_in(&self.feature) => Kind::Feature,
            None => return None,
            Some(Kind::Feature | Kind::Rule) if is_in(&self.background) => Kind::Background,
            Some(Kind::Scenario | Kind::Examples) if is_in(&self.examples) => Kind::Examples,
            _ if is_in(&self.scenario) || is_in(&self.scenario_outline) => Kind::Scenario,
            _ if is_in(&self.rule) => Kind::Rule,
            _ => return None,
        };
        Some((kind, name.trim()))
    }
}

/// The code in a comment above the feature, as in `# language: de`.
pub fn stated_language(text: &str) -> Option<&str> {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^#\s*language\s*:\s*([a-zA-Z_-]+)$"));
    let mut comments = text.lines().map(str::trim).take_while(|line| line.is_empty() || line.starts_with('#'));
    comments.find_map(|line| Some(COMMENT.captures(line)?.get(1)?.as_str()))
}

pub struct Parsed {
    pub sections: Vec<Section>,
    /// The first thing that Cucumber would refuse though it can be read, and its line.
    pub flaw: Option<(usize, &'static str)>,
}

pub fn parse(text: &str, language: &Language) -> Result<Parsed> {
    let mut parser =
        Parser { language, sections: Vec::new(), tags: Vec::new(), fence: None, argument: Argument::None, flaw: None };
    for (line, number) in text.lines().zip(1..) {
        limits::at_most(number, limits::LINES_A_FILE, "lines")?;
        parser.read(line.trim(), number).at(format_args!("line {number}"))?;
    }
    if parser.fence.is_some() {
        refuse!("a doc string is opened and never closed");
    }
    if !parser.tags.is_empty() {
        refuse!("it ends after a tag, so a scenario seems to be missing");
    }
    Ok(Parsed { sections: parser.sections, flaw: parser.flaw })
}

/// What the last step, or the last section, has under it so far.
#[derive(Clone, Copy, PartialEq)]
enum Argument {
    None,
    DocString,
    Table { width: usize },
}

struct Parser<'a> {
    language: &'a Language,
    sections: Vec<Section>,
    /// For the next section.
    tags: Vec<String>,
    /// What closes the doc string that is open.
    fence: Option<&'static str>,
    argument: Argument,
    flaw: Option<(usize, &'static str)>,
}

impl Parser<'_> {
    fn read(&mut self, line: &str, number: usize) -> Result<()> {
        if self.fence.is_none()
            && let Some(flaw) = self.flaw_of(line)
        {
            self.flaw.get_or_insert((number, flaw));
        }
        if let Some(fence) = self.fence {
            self.read_doc_string(line, fence);
        } else if line.starts_with('@') {
            let tags = line.split(" #").next().unwrap_or(line).split('@').map(str::trim);
            self.tags.extend(tags.filter(|tag| !tag.is_empty()).map(String::from));
        } else if let Some((kind, name)) = self.language.section(line, self.sections.last().map(|last| last.kind)) {
            self.argument = Argument::None;
            self.sections.push(Section {
                kind,
                line: number,
                name: name.to_owned(),
                tags: std::mem::take(&mut self.tags),
                description: String::new(),
                steps: Vec::new(),
                rows: Vec::new(),
            });
        } else if !line.is_empty() && !line.starts_with('#') {
            self.read_content(line)?;
        }
        Ok(())
    }

    fn flaw_of(&self, line: &str) -> Option<&'static str> {
        let without_comment = line.split(" #").next().unwrap_or(line).trim_end();
        let section = self.sections.last();
        let is_row =
            line.starts_with('|') && section.is_some_and(|it| it.kind == Kind::Examples || !it.steps.is_empty());
        if line.starts_with('@') && without_comment.split_whitespace().any(|tag| !tag.starts_with('@')) {
            Some("a tag has a space in it")
        } else if is_row && !line.ends_with('|') && !without_comment.ends_with('|') {
            Some("a row does not end with |")
        } else if is_row && matches!(self.argument, Argument::Table { width } if width != cells(line).len()) {
            Some("the rows of a table differ in their number of cells")
        } else if FENCES.iter().any(|fence| line.starts_with(fence)) && self.argument == Argument::DocString {
            Some("a step has two doc strings")
        } else if !self.tags.is_empty() && self.language.step(line).is_some() {
            Some("a tag stands above a step")
        } else {
            None
        }
    }

    /// Its words join the step's line, so that the step stays one phrase.
    fn read_doc_string(&mut self, line: &str, fence: &str) {
        if line.starts_with(fence) {
            self.fence = None;
        } else if let Some(step) = self.sections.last_mut().and_then(|section| section.steps.last_mut()) {
            step.text.extend(line.split_whitespace().flat_map(|word| [" ", word]));
        }
    }

    fn read_content(&mut self, line: &str) -> Result<()> {
        let Some(section) = self.sections.last_mut() else {
            refuse!(
                "\"{line}\" stands before the feature; a language other than English needs a line such as # language: de"
            );
        };
        let fence = FENCES.into_iter().find(|fence| line.starts_with(fence));
        if let Some(step) = self.language.step(line)
            && matches!(section.kind, Kind::Background | Kind::Scenario)
        {
            section.steps.push(step);
            self.argument = Argument::None;
        } else if line.starts_with('|') && section.kind == Kind::Examples {
            section.rows.push(cells(line));
            self.argument = Argument::Table { width: cells(line).len() };
        } else if section.steps.is_empty() && section.rows.is_empty() {
            add_line(&mut section.description, line);
        } else if let Some(step) = section.steps.last_mut()
            && line.starts_with('|')
        {
            add_line(&mut step.text, &row_text(&cells(line)));
            self.argument = Argument::Table { width: cells(line).len() };
        } else if fence.is_some() && !section.steps.is_empty() {
            self.fence = fence;
            self.argument = Argument::DocString;
        } else {
            refuse!("\"{line}\" is no step, table, doc string or scenario");
        }
        Ok(())
    }
}

/// `\|`, `\\` and `\n` are escapes. Any other backslash is itself.
fn cells(row: &str) -> Vec<String> {
    let mut cells = Vec::new();
    let mut cell = String::new();
    let mut characters = row.chars().skip(1).peekable();
    while let Some(character) = characters.next() {
        match character {
            '|' => cells.push(std::mem::take(&mut cell).trim().to_owned()),
            '\\' => match characters.next_if(|next| matches!(next, '|' | '\\' | 'n')) {
                Some('n') => cell.push(' '),
                Some(escaped) => cell.push(escaped),
                None => cell.push('\\'),
            },
            other => cell.push(other),
        }
    }
    if !cell.trim().is_empty() && !cell.trim().starts_with('#') {
        cells.push(cell.trim().to_owned());
    }
    cells
}

pub fn row_text(cells: &[String]) -> String {
    format!("| {} |", cells.join(" | "))
}
