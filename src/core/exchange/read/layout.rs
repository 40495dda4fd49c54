//! How a team's files hold their tests: what begins a case, and what each column, label or list means.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::columns::Column;
use crate::core::model::{Project, phrase, same};
use crate::error::{At, Error, Result, refuse};

/// What it leaves open is guessed. As JSON it is a file that users keep, so its words may only be added to.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    pub cases: Vec<Start>,
    /// What begins a case in a file or a sheet that differs from the others, by its name within the source.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, Vec<Start>>,
    /// Files and sheets by their names, and lines by their text. A line takes all under it along.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip: Option<Vec<String>>,
    /// Headings of columns, and labels of parts, by their [`label_key`].
    labels: BTreeMap<String, Column>,
    pub lists: BTreeMap<List, Column>,
    /// For each sign of doubt, the cases and lines at which the user found the reading right.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub confirmed: BTreeMap<String, BTreeSet<String>>,
}

/// Lines that have no label of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum List {
    Numbered,
    Bullets,
    /// Items within an item.
    Inner,
    Text,
    #[serde(rename = "text-after-list")]
    ClosingText,
    /// Those within a case, and its bold lines.
    Headings,
}

/// Something of a source that a layout can give a meaning.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    Label(String),
    List(List),
}

/// What begins a case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Start {
    /// Whatever would begin one with no layout. It differs from file to file.
    Guessed,
    /// Its top, as far as the next case.
    File,
    /// Each row with an id or a title of its own.
    Row,
    SingleRow,
    /// Each row in which this column changes.
    RowWithNew(String),
    Label(String),
    Line(Look, Sign),
    /// Each line or row that opens with these words.
    Opening(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Heading(u8),
    AnyHeading,
    BoldLine,
    PlainLine,
    Item,
    InnerItem,
    /// One with no items under it, at any depth.
    InnermostItem,
    Checkbox,
}

/// What a line has in it or under it. Steps count as a numbered list, and that as a list.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Id,
    Steps,
    NumberedList,
    List,
    /// It opens with one, as in "2.1 Lend".
    Number,
    Any,
}

pub fn label_key(name: &str) -> String {
    let key = phrase::key(name);
    if key.is_empty() { name.trim().to_owned() } else { key }
}

/// "s1" opens with "s", and "Sort" does not.
pub fn opens_with(text: &str, opening: &str) -> bool {
    let text = text.to_lowercase();
    text.strip_prefix(&opening.to_lowercase())
        .is_some_and(|rest| !(opening.ends_with(char::is_alphabetic) && rest.starts_with(char::is_lowercase)))
}

impl Layout {
    pub fn of_cases(cases: Vec<Start>) -> Self {
        Self { cases, ..Self::default() }
    }

    pub fn parse(json: &str) -> Result<Self> {
        let mut layout: Self = serde_json::from_str(json).at("it is no layout")?;
        layout.labels = layout.labels.into_iter().map(|(name, column)| (label_key(&name), column)).collect();
        Ok(layout)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a layout is plain data")
    }

    pub fn label(&self, name: &str) -> Option<Column> {
        if self.labels.is_empty() { None } else { self.labels.get(&label_key(name)).copied() }
    }

    pub fn skips(&self, text: &str) -> bool {
        !text.is_empty() && self.skip.iter().flatten().any(|skipped| same(skipped, text))
    }

    /// A sheet may be named without its workbook.
    pub fn skips_file(&self, name: &str) -> bool {
        self.skips(name) || name.rsplit_once('/').is_some_and(|(_, sheet)| !sheet.contains('.') && self.skips(sheet))
    }

    /// Whether a line or a row with this text begins a case by its opening.
    pub fn opens_a_case(&self, text: &str) -> bool {
        self.cases.iter().any(|start| matches!(start, Start::Opening(opening) if opens_with(text, opening)))
    }

    pub fn set(&mut self, subject: &Subject, meaning: Column) {
        match subject {
            Subject::Label(name) => {
                self.labels.retain(|_, known| *known != meaning || meaning.may_repeat());
                self.labels.insert(label_key(name), meaning);
            }
            Subject::List(list) => _ = self.lists.insert(*list, meaning),
        }
    }

    /// Takes all that `newer` says, and keeps the rest.
    pub fn update(&mut self, newer: &Self) {
        if !newer.cases.is_empty() {
            self.cases.clone_from(&newer.cases);
        }
        if newer.skip.is_some() {
            self.skip.clone_from(&newer.skip);
        }
        self.labels.retain(|_, known| known.may_repeat() || !newer.labels.values().any(|new| new == known));
        self.labels.extend(newer.labels.clone());
        self.lists.extend(&newer.lists);
        self.files.extend(newer.files.clone());
        for (sign, names) in &newer.confirmed {
            self.confirmed.entry(sign.clone()).or_default().extend(names.iter().cloned());
        }
    }
}

/// The outer ones first.
const LOOKS: [(Look, &str); 7] = [
    (Look::AnyHeading, "heading"),
    (Look::BoldLine, "bold line"),
    (Look::PlainLine, "line"),
    (Look::Checkbox, "checkbox"),
    (Look::Item, "item"),
    (Look::InnerItem, "inner item"),
    (Look::InnermostItem, "innermost item"),
];

/// The surer ones first.
const SIGNS: [(Sign, &str); 6] = [
    (Sign::Id, " with an id"),
    (Sign::Steps, " with steps"),
    (Sign::NumberedList, " with a numbered list"),
    (Sign::List, " with a list"),
    (Sign::Number, " with a number"),
    (Sign::Any, ""),
];

impl Start {
    pub fn of_lines() -> impl Iterator<Item = Self> {
        let looks = (1..=6).map(Look::Heading).chain(LOOKS.map(|(look, _)| look));
        SIGNS.into_iter().flat_map(move |(sign, _)| looks.clone().map(move |look| Self::Line(look, sign)))
    }
}

impl fmt::Display for Start {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fn word<T: PartialEq>(words: &[(T, &'static str)], of: &T) -> &'static str {
            words.iter().find(|(known, _)| known == of).map_or("", |(_, word)| word)
        }
        match self {
            Self::Guessed => write!(out, "guessed case"),
            Self::File => write!(out, "file"),
            Self::Row => write!(out, "row"),
            Self::SingleRow => write!(out, "single row"),
            Self::Opening(opening) => write!(out, "line that opens with {opening}"),
            Self::RowWithNew(heading) => write!(out, "row with a new {heading}"),
            Self::Label(name) => write!(out, "label {name}"),
            Self::Line(Look::Heading(level), sign) => write!(out, "heading {level}{}", word(&SIGNS, sign)),
            Self::Line(look, sign) => write!(out, "{}{}", word(&LOOKS, look), word(&SIGNS, sign)),
        }
    }
}

impl From<Start> for String {
    fn from(start: Start) -> Self {
        start.to_string()
    }
}

impl TryFrom<String> for Start {
    type Error = Error;

    fn try_from(words: String) -> Result<Self> {
        if let Some(heading) = words.strip_prefix("row with a new ") {
            return Ok(Self::RowWithNew(heading.to_owned()));
        } else if let Some(name) = words.strip_prefix("label ") {
            return Ok(Self::Label(name.to_owned()));
        } else if let Some(opening) = words.trim_end().strip_prefix("line that opens with ") {
            return Ok(Self::Opening(opening.to_owned()));
        }
        let mut known = Self::of_lines().chain([Self::Guessed, Self::File, Self::Row, Self::SingleRow]);
        match known.find(|start| same(&start.to_string(), &words)) {
            Some(start) => Ok(start),
            None => refuse!(
                "\"{words}\" begins no case: type file, row, label NAME, heading 2, heading with an id, \
                 bold line with steps, checkbox or the like"
            ),
        }
    }
}

/// All that is known of layouts before a source is read.
#[derive(Debug, Clone, Default)]
pub struct Layouts {
    /// What the user says of this import.
    pub given: Layout,
    /// What the project remembers, by the key of a header or of a source.
    pub kept: Arc<BTreeMap<String, Layout>>,
}

impl Layouts {
    pub fn new(given: Layout, project: &Project) -> Self {
        let readable =
            project.layouts.values().filter_map(|kept| Some((kept.key.clone(), Layout::parse(&kept.json).ok()?)));
        Self { given, kept: Arc::new(readable.collect()) }
    }

    /// `tests-v2.md` is the next edition of `tests-v1.md`.
    pub fn source_key(name: &str) -> String {
        format!("source: {}", name.to_lowercase().replace(|c: char| c.is_ascii_digit(), ""))
    }

    pub fn for_file(&self, name: &str) -> Self {
        let mut layouts = self.clone();
        if let Some(cases) = self.given.files.get(name) {
            layouts.given.cases.clone_from(cases);
        }
        layouts
    }

    /// What is given, over what is kept under `key`.
    pub fn layout_for(&self, key: &str) -> Layout {
        let mut layout = self.kept.get(key).cloned().unwrap_or_default();
        layout.update(&self.given);
        layout
    }
}
