//! The source of an import piece by piece, with what each became, and the ways to teach it otherwise.

use std::path::Path;

use super::{Choices, Doubt, Meaning, Preview};
use crate::core::exchange::read::{Column, Layout, List, Piece, Start, Subject, label_key};
use crate::core::exchange::write;
use crate::core::model::{Step, counted, phrase, same};
use crate::error::Result;

/// A line or a cell of the source.
#[derive(Debug, Clone, Copy)]
pub struct PieceRow<'a>(&'a Piece);

/// A way to begin a case at some piece. It is shown as in "heading 2 with an id".
#[derive(Debug, Clone, Copy)]
pub struct Beginning<'a> {
    start: &'a Start,
    file: &'a str,
}

impl std::fmt::Display for Beginning<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.start.fmt(out)
    }
}

/// How far a lesson on what begins a case goes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reach {
    /// The cases that are found now stay.
    pub keeps_others: bool,
    pub is_for_one_file: bool,
}

/// A test as it was read. Each part has a name and its lines.
#[derive(Debug)]
pub struct ReadTest {
    pub title: String,
    pub parts: Vec<(&'static str, Vec<String>)>,
}

/// Another way to read the source.
#[derive(Debug, Clone, PartialEq)]
pub struct Proposal {
    pub wording: String,
    layout: Layout,
}

impl<'a> PieceRow<'a> {
    pub fn place(self) -> &'a str {
        &self.0.place
    }

    /// The name of its file or sheet, where the source has several.
    pub fn file(self) -> Option<&'a str> {
        Some(&*self.0.file).filter(|file| !file.is_empty())
    }

    /// What it can be skipped by. A cell has none.
    pub fn line(self) -> Option<&'a str> {
        self.0.line.as_deref()
    }

    pub fn text(self) -> &'a str {
        &self.0.text
    }

    /// `None` for a header, and for whatever else only shapes a table.
    pub fn meaning(self) -> Option<Meaning> {
        self.0.meaning.map(Meaning)
    }

    pub fn is_guess(self) -> bool {
        self.0.is_guess
    }

    /// The index of the test that it is a part of.
    pub fn test(self) -> Option<usize> {
        self.0.test
    }

    /// The heading of its column, or its label.
    pub fn label(self) -> &'a str {
        if let Some(Subject::Label(name)) = &self.0.subject { name } else { "" }
    }

    /// What takes a new meaning along with it. `None` where it cannot be given one.
    pub fn its_like(self) -> Option<String> {
        const LONGEST_LABEL: usize = 24;
        Some(match self.0.subject.as_ref()? {
            Subject::Label(name) if name.chars().count() > LONGEST_LABEL => {
                format!("All under \"{}…\"", name.chars().take(LONGEST_LABEL).collect::<String>())
            }
            Subject::Label(name) => format!("All under \"{name}\""),
            Subject::List(List::Numbered) => "Numbered lines with no label".into(),
            Subject::List(List::Bullets) => "Bullets with no label".into(),
            Subject::List(List::Inner) => "Items within an item".into(),
            Subject::List(List::Text) => "Text with no label".into(),
            Subject::List(List::ClosingText) => "Text after a list".into(),
            Subject::List(List::Headings) => "Headings within a case".into(),
        })
    }

    /// The ways to begin a case here and at all its like, the likeliest first.
    pub fn beginnings(self) -> impl Iterator<Item = Beginning<'a>> {
        self.0.starts.iter().map(move |start| Beginning { start, file: &self.0.file })
    }
}

fn wording(starts: &[Start]) -> String {
    const MOST_NAMED: usize = 3;
    if starts.len() > MOST_NAMED {
        return "different things in different files".into();
    }
    format!("each {}", starts.iter().map(Start::to_string).collect::<Vec<_>>().join(", and each "))
}

impl Preview {
    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    pub fn piece(&self, at: usize) -> Option<PieceRow<'_>> {
        self.pieces.get(at).map(PieceRow)
    }

    /// The first piece at a place, or in a file, that a doubt names.
    pub fn piece_at(&self, place: &str) -> Option<usize> {
        let first = |is_there: &dyn Fn(&str) -> bool| self.pieces.iter().position(|piece| is_there(&piece.place));
        first(&|own| own == place).or_else(|| first(&|own| own.starts_with(place)))
    }

    /// The piece that a doubt is about, at one of its places.
    pub fn piece_in_doubt(&self, doubt: &Doubt, place: usize) -> Option<usize> {
        let first = self.piece_at(doubt.places.get(place)?)?;
        let mut of_its_case =
            (first..self.pieces.len()).take_while(|&at| self.pieces[at].test == self.pieces[first].test);
        let has_label = |&at: &usize| {
            let own = label_key(PieceRow(&self.pieces[at]).label());
            !own.is_empty() && doubt.label.as_ref().is_some_and(|label| label_key(label).starts_with(&own))
        };
        Some(of_its_case.find(has_label).unwrap_or(first))
    }

    /// Whether the layout skips a line or a file of this name.
    pub fn skips(&self, name: &str) -> bool {
        self.found.layout.skips(name)
    }

    pub fn read_test(&self, index: usize) -> Option<ReadTest> {
        let test = &self.found.tests.get(index)?.test;
        let lines = |text: &str| text.lines().map(String::from).collect();
        let step = |(step, number): (&Step, usize)| match step.expected.as_str() {
            "" => format!("{number}. {}", step.action),
            expected => format!("{number}. {}\nExpected: {expected}", step.action),
        };
        let needs = test.needs.iter().map(ToString::to_string).chain(phrase::split(&test.preconditions));
        let mut parts = vec![
            ("Suite", lines(&test.suite)),
            ("Needs", needs.collect()),
            ("Steps", test.steps.iter().zip(1..).map(step).collect()),
            ("Leaves", test.leaves.iter().map(ToString::to_string).collect()),
            ("Summary", lines(&test.summary)),
            ("Fields", test.fields.iter().map(|(heading, text)| format!("{heading}: {text}")).collect()),
        ];
        parts.retain(|(name, lines): &(_, Vec<String>)| !lines.is_empty() || *name == "Steps");
        Some(ReadTest { title: format!("{} {}", test.id, test.description).trim().to_owned(), parts })
    }

    /// What begins a case as the source is read now. `None` for a format that has no layout.
    pub fn starts(&self) -> Option<String> {
        (!self.found.starts.is_empty()).then(|| wording(&self.found.starts))
    }

    pub fn proposals(&self) -> Vec<Proposal> {
        const MOST_FOR_A_FOLDER: usize = 12;
        let mut proposals = Vec::new();
        if let Some(layout) = &self.proposed_by_assistant {
            proposals.push(Proposal { wording: "as the assistant proposed".into(), layout: layout.clone() });
        }
        // The files of a folder each propose some ways, so a way's count holds only for those files.
        let is_folder = self.found.files.len() > 1;
        let mut found: Vec<_> = self.found.proposals.iter().collect();
        if is_folder {
            found.sort_by_key(|(layout, cases)| (!layout.cases.is_empty(), std::cmp::Reverse(*cases)));
            found.truncate(MOST_FOR_A_FOLDER);
        }
        for (layout, cases) in found {
            let wording = match &layout.cases[..] {
                [] => "Inputs as needs, Outputs as leaves".into(),
                starts if is_folder => wording(starts),
                starts => format!("{} ({})", wording(starts), counted(*cases, "case")),
            };
            proposals.push(Proposal { wording, layout: layout.clone() });
        }
        proposals
    }

    pub fn save_layout(&self, path: &Path) -> Result<()> {
        self.report.save_layout(path)
    }
}

impl super::ImportReport {
    /// All that was taught or remembered, with what began the cases.
    pub fn save_layout(&self, path: &Path) -> Result<()> {
        write::ending(path, &["json"])?;
        write::save(path, self.layout.to_json().as_bytes())
    }
}

impl Choices {
    /// For this piece and all its like.
    pub fn teach(&mut self, piece: PieceRow, meaning: Meaning) {
        if let Some(subject) = &piece.0.subject {
            self.layout.set(subject, meaning.0);
        }
    }

    pub fn begin_cases_at(&mut self, Beginning { start, file }: Beginning, reach: Reach, preview: &Preview) {
        let mut starts = Vec::new();
        // A file with a lesson of its own would not hear the others'.
        let of_file = preview.found.layout.files.get(file);
        if reach.keeps_others {
            starts.clone_from(of_file.unwrap_or(&preview.found.layout.cases));
            if starts.is_empty() {
                starts.push(Start::Guessed);
            }
            starts.retain(|other| other != start);
        }
        starts.push(start.clone());
        if of_file.is_some() || (reach.is_for_one_file && !file.is_empty()) {
            self.layout.files.insert(file.to_owned(), starts);
        } else {
            self.layout.cases = starts;
        }
    }

    /// For a line with all under it, or for a file.
    pub fn set_skipped(&mut self, name: &str, is_skipped: bool, preview: &Preview) {
        let mut skipped = preview.found.layout.skip.clone().unwrap_or_default();
        skipped.retain(|other| !same(other, name));
        if is_skipped {
            skipped.push(name.to_owned());
        }
        self.layout.skip = Some(skipped);
    }

    /// The reading is right at all places of this doubt.
    pub fn confirm(&mut self, doubt: &Doubt) {
        self.layout.confirmed.entry(doubt.sign.clone()).or_default().extend(doubt.names.iter().cloned());
    }

    pub fn take(&mut self, proposal: &Proposal) {
        self.layout.update(&proposal.layout);
    }
}

impl Meaning {
    /// Those that most sources have.
    pub const USUAL: [Self; 9] = [
        Self(Column::ID),
        Self(Column::TITLE),
        Self(Column::PRECONDITIONS),
        Self(Column::STEPS),
        Self(Column::EXPECTED),
        Self(Column::NEEDS),
        Self(Column::LEAVES),
        Self::FIELD,
        Self::LEFT_OUT,
    ];
    pub const FIELD: Self = Self(Column::Keep);
    pub const LEFT_OUT: Self = Self(Column::Ignore);

    pub fn is_of_a_step(self) -> bool {
        self.0.is_of_a_step()
    }

    pub fn is_a_name(self) -> bool {
        matches!(self.0, Column::ID | Column::TITLE)
    }
}
