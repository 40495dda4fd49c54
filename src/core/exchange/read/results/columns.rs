//! Tells which columns of a table hold results, and for which environment. Reading and filling in a sheet both ask it.

use super::dates::Date;
use super::words::{self, Heading, Role};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::grid::Row;
use crate::core::exchange::read::headings::{ONLY_IF_NO_OTHER, meaning_of};
use crate::core::model::cycle::Status;
use crate::core::model::same;

/// The names that are environments: browsers, devices, and those that the project uses.
#[derive(Debug, Default)]
pub struct Environments(pub Vec<String>);

impl Environments {
    pub fn has(&self, name: &str) -> bool {
        !name.is_empty() && (words::names_browser_or_device(name) || self.0.iter().any(|known| same(known, name)))
    }

    /// What a heading means, and the environment that it names: "Result", "Chrome", "Comment (Chrome)".
    pub fn read_heading<'a>(&self, text: &'a str) -> Option<(Heading, &'a str)> {
        if let Some(heading) = words::heading(text) {
            return Some((heading, ""));
        } else if self.has(text) {
            return Some((Heading { role: Role::Verdict, is_sure: false, rank: usize::MAX }, text));
        }
        for (left, right) in halves_of(text) {
            for (name, environment) in [(left, right), (right, left)] {
                if let Some(heading) = words::heading(name)
                    && self.has(environment)
                {
                    return Some((heading, environment));
                }
            }
        }
        // "Status (Pass/Fail)" and "Date (dd.mm.yyyy)" explain themselves. "Result (last week)" is another thing.
        let (name, explanation) = text.split_once(['(', '（', '[', '\n'])?;
        let heading = words::heading(name)?;
        if !matches!(heading.role, Role::Verdict | Role::Status) {
            return Some((heading, ""));
        }
        let lists_verdicts = explanation.split(['/', ',', '|', ' ']).filter_map(words::bare_status).count() > 1;
        if lists_verdicts { Some((Heading { role: Role::Verdict, is_sure: true, ..heading }, "")) } else { None }
    }

    /// The environment that a sheet's name stands for, if any.
    pub fn in_name<'a>(&self, name: &'a str) -> &'a str {
        self.read_heading(name).map_or("", |(_, environment)| environment)
    }
}

/// Each way to cut a short text between two words. Chinese has no spaces, so a change of script counts as one.
fn halves_of(text: &str) -> Vec<(&str, &str)> {
    const LONGEST: usize = 80;
    let is_gap = |c: char| c.is_whitespace() || "()[]（）:：_-–/,".contains(c);
    let mut halves = Vec::new();
    if text.len() <= LONGEST {
        for ((at, next), last) in text.char_indices().skip(1).zip(text.chars()) {
            if !is_gap(last) && (is_gap(next) || last.is_ascii() != next.is_ascii()) {
                halves.push((text[..at].trim_matches(is_gap), text[at..].trim_matches(is_gap)));
            }
        }
    }
    halves
}

#[derive(Debug, Clone)]
pub struct ResultColumn {
    pub at: usize,
    /// A `Status` column that holds verdicts has the role of one.
    pub role: Role,
    /// Empty unless the column is for one environment only.
    pub environment: String,
    heading: Option<Heading>,
}

impl ResultColumn {
    fn is_sure(&self) -> bool {
        self.heading.is_some_and(|heading| heading.is_sure)
    }

    /// Only its cells say that it holds verdicts.
    pub fn is_guessed(&self) -> bool {
        self.heading.is_none()
    }
}

/// What the cells of a column hold.
#[derive(Default)]
struct Tally {
    /// Not counted are the words for a skip, since "N/A" stands in columns of every kind.
    verdicts: usize,
    skips: usize,
    others: usize,
    approvals: usize,
    /// Fail or Blocked.
    has_bad: bool,
    /// A whole word for Fail.
    has_failure: bool,
    /// A whole word for Pass or Fail. A tick or an "F" may mean anything.
    has_plain_word: bool,
}

impl Tally {
    fn of(rows: &[&Row], at: usize) -> Self {
        let mut tally = Self::default();
        for cell in rows.iter().map(|row| row.cell(at)).filter(|cell| !words::is_blank(cell)) {
            match words::status(cell) {
                None => tally.others += 1,
                Some(Status::Skip) => tally.skips += 1,
                Some(status) => {
                    let is_approval = words::may_be_approval(cell);
                    let is_word = cell.chars().filter(|c| c.is_alphabetic()).count() > 1 && !is_approval;
                    tally.verdicts += 1;
                    tally.approvals += usize::from(is_approval);
                    tally.has_bad |= status <= Status::Blocked;
                    tally.has_failure |= is_word && status == Status::Fail;
                    tally.has_plain_word |= is_word && matches!(status, Status::Pass | Status::Fail);
                }
            }
        }
        tally
    }

    fn is_empty(&self) -> bool {
        self.verdicts + self.skips + self.others == 0
    }

    fn is_mostly_verdicts(&self) -> bool {
        !self.is_empty() && self.verdicts >= self.others
    }

    fn is_only_verdicts(&self) -> bool {
        self.has_plain_word && self.others == 0
    }
}

/// A column before it is known whether it holds verdicts.
struct Candidate<'a> {
    at: usize,
    text: &'a str,
    heading: Option<Heading>,
    environment: &'a str,
    tally: Tally,
}

impl Candidate<'_> {
    fn has(&self, role: Role) -> bool {
        self.heading.is_some_and(|heading| heading.role == role)
    }

    fn is_sure(&self) -> bool {
        self.heading.is_some_and(|heading| heading.is_sure)
    }

    fn as_verdicts(&self) -> ResultColumn {
        let environment = self.environment.to_owned();
        ResultColumn { at: self.at, role: Role::Verdict, environment, heading: self.heading }
    }

    fn as_guessed(&self, environment: &str) -> ResultColumn {
        ResultColumn { at: self.at, role: Role::Verdict, environment: environment.replace('\n', " "), heading: None }
    }
}

#[derive(Debug, Clone, Default)]
pub struct ResultColumns {
    /// From left to right.
    columns: Vec<ResultColumn>,
}

impl ResultColumns {
    pub fn of(headings: &[String], rows: &[&Row], environments: &Environments) -> Self {
        let mut candidates = Vec::new();
        for (at, text) in headings.iter().enumerate() {
            let (heading, environment) = environments.read_heading(text).unzip();
            // "Expected result" may well hold "Pass" and "Fail".
            let is_of_the_test =
                meaning_of(text).is_some_and(|it| it.column != Column::Keep && it.doubt < ONLY_IF_NO_OTHER);
            // "Data" is a date only in some languages.
            let is_test_data = is_of_the_test
                && heading.is_some_and(|heading| heading.role == Role::Date)
                && !rows.iter().any(|row| Date::read(row.cell(at)).is_some());
            if (heading.is_some() || !is_of_the_test) && !is_test_data {
                let environment = environment.unwrap_or_default();
                candidates.push(Candidate { at, text, heading, environment, tally: Tally::of(rows, at) });
            }
        }
        let mut columns = verdict_columns(&candidates);
        columns.sort_by_key(|column| column.at);
        columns.extend(other_columns(&candidates, &columns));
        columns.sort_by_key(|column| column.at);
        Self { columns }
    }

    /// As [`Self::of`], less the columns that may hold something else and would lose it by being written to.
    pub fn to_fill_in(headings: &[String], rows: &[&Row], environments: &Environments) -> Self {
        let mut columns = Self::of(headings, rows, environments).columns;
        let has_headed_verdicts = columns.iter().any(|column| column.role == Role::Verdict && !column.is_guessed());
        let first_verdicts = columns.iter().find(|column| column.role == Role::Verdict).map(|column| column.at);
        columns.retain(|column| match column.role {
            // "Build 12" is a record of that build.
            Role::Verdict if column.is_guessed() => {
                let heading = &headings[column.at];
                let is_the_only = !has_headed_verdicts && column.environment.is_empty();
                environments.has(heading) || (is_the_only && !heading.contains(char::is_numeric))
            }
            Role::Verdict => {
                let tally = Tally::of(rows, column.at);
                column.is_sure() || !column.environment.is_empty() || tally.is_empty() || tally.is_mostly_verdicts()
            }
            // Among the columns of the case, "Date" is when it was written.
            Role::Date => column.is_sure() || first_verdicts.is_some_and(|verdicts| verdicts < column.at),
            Role::Defects | Role::Tester => column.is_sure(),
            _ => true,
        });
        // An empty "Verdict" beside the browsers' columns is for the verdicts that are in none of them.
        if !columns.iter().any(|column| column.role == Role::Verdict && column.environment.is_empty()) {
            for (at, text) in headings.iter().enumerate() {
                let heading = words::heading(text).filter(|heading| heading.role == Role::Verdict && heading.is_sure);
                if heading.is_some() {
                    columns.push(ResultColumn { at, role: Role::Verdict, environment: String::new(), heading });
                }
            }
            columns.sort_by_key(|column| column.at);
        }
        Self { columns }
    }

    pub fn all(&self) -> &[ResultColumn] {
        &self.columns
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &ResultColumn> {
        self.columns.iter().filter(move |column| column.role == role)
    }

    /// The columns with this role that go with a column of verdicts, the likeliest first.
    pub fn beside(&self, verdicts: &ResultColumn, role: Role) -> Vec<usize> {
        let mut columns: Vec<&ResultColumn> = self.with_role(role).collect();
        columns.retain(|column| column.environment.is_empty() || same(&column.environment, &verdicts.environment));
        columns.sort_by_key(|column| (column.environment.is_empty(), column.heading.map(|heading| heading.rank)));
        columns.into_iter().map(|column| column.at).collect()
    }

    pub fn has(&self, at: usize) -> bool {
        self.columns.iter().any(|column| column.at == at)
    }

    /// Leaves a column out, since it has turned out to hold something else.
    pub fn remove(&mut self, at: usize) {
        self.columns.retain(|column| column.at != at);
    }
}

fn verdict_columns(candidates: &[Candidate]) -> Vec<ResultColumn> {
    let mut chosen: Vec<&Candidate> = Vec::new();
    let results: Vec<&Candidate> = candidates.iter().filter(|column| column.has(Role::Verdict)).collect();
    for &column in &results {
        if column.tally.is_mostly_verdicts() || (column.is_sure() && !column.tally.is_empty()) {
            chosen.push(column);
        }
    }
    // Beside "Result", "Status" says whether a case is approved, unless it has a failure to tell.
    let has_results = !chosen.is_empty();
    for column in candidates.iter().filter(|column| column.has(Role::Status) && column.tally.is_mostly_verdicts()) {
        let Tally { approvals, has_bad, has_failure, others, .. } = column.tally;
        let is_only_approvals = approvals > 0 && !has_bad && !results.is_empty();
        let tells_a_failure = has_failure || (has_bad && others == 0);
        if tells_a_failure || !column.environment.is_empty() || (!has_results && !is_only_approvals) {
            chosen.push(column);
        }
    }
    // One browser's column vouches for those of the others, whatever they hold.
    let has_environments = chosen.iter().any(|column| !column.environment.is_empty());
    let may_hold_verdicts = || candidates.iter().filter(|column| column.has(Role::Verdict) || column.has(Role::Status));
    for column in may_hold_verdicts().filter(|column| !column.environment.is_empty()) {
        let is_wanted = has_environments || (chosen.iter().all(|it| it.tally.is_empty()) && column.tally.is_empty());
        if is_wanted && !chosen.iter().any(|known| same(known.environment, column.environment)) {
            chosen.push(column);
        }
    }
    let mut columns: Vec<ResultColumn> = chosen.iter().map(|column| column.as_verdicts()).collect();

    let is_open = |column: &&Candidate| column.heading.is_none() || column.has(Role::Actual);
    let guesses: Vec<&Candidate> = candidates.iter().filter(is_open).filter(|it| it.tally.is_only_verdicts()).collect();
    match guesses[..] {
        [only] if columns.is_empty() => columns.push(only.as_guessed("")),
        _ if columns.is_empty() || has_environments => {
            columns.extend(guesses.iter().map(|column| column.as_guessed(column.text)));
        }
        // Behind "Result", a failure under "Retest" or "Round 2" must not be left out.
        _ => {
            let first = columns.iter().map(|column| column.at).min();
            let later = guesses.iter().filter(|it| Some(it.at) > first && !words::speaks_of_earlier(it.text));
            columns.extend(later.filter(|column| column.tally.has_failure).map(|column| column.as_guessed("")));
        }
    }

    if columns.is_empty() {
        // A column with a failure among other text is read, so that its other cells are refused by name.
        let with_failure = may_hold_verdicts().find(|column| column.tally.has_bad);
        let empty = may_hold_verdicts().filter(|column| column.tally.is_empty());
        let likeliest = empty.min_by_key(|column| column.heading.map(|heading| heading.rank));
        let with_some = may_hold_verdicts().find(|column| column.tally.has_plain_word);
        columns.extend(with_failure.or(likeliest).or(with_some).map(Candidate::as_verdicts));
    }
    columns
}

/// Who, when, where, and what was seen.
fn other_columns(candidates: &[Candidate], verdicts: &[ResultColumn]) -> Vec<ResultColumn> {
    let mut columns = Vec::new();
    for column in candidates.iter().filter(|column| !verdicts.iter().any(|known| known.at == column.at)) {
        let Some(heading) = column.heading else { continue };
        let verdicts_before = verdicts.iter().rfind(|verdicts| verdicts.at < column.at);
        let counts = match heading.role {
            Role::Verdict | Role::Status | Role::Test | Role::Occasion => false,
            // Among the columns of the case, "Ticket" is what it tests.
            Role::Defects => heading.is_sure || verdicts_before.is_some(),
            Role::Environment | Role::Tester | Role::Date | Role::Note | Role::Actual => true,
        };
        // In "Chrome, Comment, Firefox, Comment" each comment goes with the browser before it.
        let is_repeated = candidates.iter().filter(|other| same(other.text, column.text)).count() > 1;
        let environment = match verdicts_before {
            Some(verdicts) if is_repeated => verdicts.environment.clone(),
            _ => column.environment.to_owned(),
        };
        if counts {
            columns.push(ResultColumn { at: column.at, role: heading.role, environment, heading: Some(heading) });
        }
    }
    columns
}
