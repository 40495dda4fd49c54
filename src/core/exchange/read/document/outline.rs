//! What is known of the lines of a document, whatever begins a case.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::asides::Asides;
use super::labels::{Label, ids_of, label_of, meaning, possible_label, section_number, without_label};
use crate::core::exchange::read::blocks::{Block, Document, Kind};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::layout::{Layout, Layouts, Look, Sign, label_key};

/// The level of a bold line, which may stand in for a heading.
pub const BOLD_LINE: u8 = 7;

/// How often each heading, or line that could be a label, stands in the documents of a source.
pub type Titles = FxHashMap<String, usize>;

pub fn count_titles(document: &Document, titles: &mut Titles) {
    for block in document.blocks.iter().filter(|block| block.is_all_bold() || possible_label(block).is_some()) {
        *titles.entry(label_key(without_label(&block.text))).or_default() += 1;
    }
}

/// The lines of one case, or a table of cases.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Span {
    pub heading: Option<usize>,
    pub body: Range<usize>,
    /// How many list items the body stands within.
    pub margin: usize,
    pub is_table: bool,
}

impl Span {
    pub fn start(&self) -> usize {
        self.heading.unwrap_or(self.body.start)
    }
}

pub struct Line<'a> {
    pub block: &'a Block,
    /// Among the document's blocks.
    pub index: usize,
    pub label: Option<Label<'a>>,
    /// The id that it opens with, and the rest. A heading such as "Test: Lend" has an empty one.
    pub id: Option<(&'a str, &'a str)>,
    pub number: Option<usize>,
    /// Of a heading that is no label, or of a bold line.
    pub level: Option<u8>,
    /// It speaks about the tests, as a table of contents or a section on setting up does.
    pub is_aside: bool,
    /// It is what the bare label above it asks for.
    is_value: bool,
    pub has_items_under_it: bool,
    is_innermost: bool,
    /// The nearest line of a list above it.
    pub listed_above: Option<usize>,
}

impl Line<'_> {
    pub fn is_heading(&self) -> bool {
        self.level.is_some_and(|level| level < BOLD_LINE)
    }

    pub fn is_listed(&self) -> bool {
        self.block.is_item() || self.number.is_some()
    }

    pub fn means(&self, column: Column) -> bool {
        self.label.is_some_and(|label| label.column == column)
    }

    pub fn is_table_of_steps(&self) -> bool {
        self.block.rows().is_some_and(|rows| rows.may_be_steps)
    }

    pub fn opens_steps(&self) -> bool {
        self.is_table_of_steps() || self.means(Column::STEPS) || self.means(Column::Script)
    }

    pub fn has_bare_id(&self) -> bool {
        self.id.is_some_and(|(_, title)| title.is_empty())
    }

    /// An aside does so only by its own id or number, or where the user says that all its like do.
    pub fn may_begin_a_case(&self, look: Look, sign: Sign) -> bool {
        let is_meant = matches!(sign, Sign::Id | Sign::Number) || (sign == Sign::Any && look != Look::Checkbox);
        self.has_look(look) && !self.block.is_of_contents && (is_meant || !self.is_aside)
    }

    pub fn has_look(&self, look: Look) -> bool {
        let block = self.block;
        let is_free = block.depth == 0 && self.label.is_none() && !self.is_value;
        match look {
            Look::Heading(level) => self.level == Some(level),
            Look::AnyHeading => self.is_heading(),
            Look::BoldLine => is_free && block.is_all_bold() && !self.is_heading(),
            Look::PlainLine => is_free && matches!(block.kind, Kind::Text),
            Look::Item => block.is_item() && block.depth == 0,
            Look::InnerItem => block.is_item() && block.depth == 1,
            Look::InnermostItem => self.is_innermost,
            Look::Checkbox => block.has_checkbox && block.depth == 0,
        }
    }
}

pub struct Outline<'a> {
    pub document: &'a Document,
    pub layouts: Layouts,
    pub titles: &'a Titles,
    /// Without those that the layout skips.
    pub lines: Vec<Line<'a>>,
    /// The lines that are headings and labels, by their meaning and their level.
    heading_labels: FxHashMap<(&'static str, u8), Vec<usize>>,
}

impl<'a> Outline<'a> {
    pub fn of(document: &'a Document, layouts: Layouts, titles: &'a Titles) -> Self {
        let (indices, blocks): (Vec<usize>, Vec<&Block>) =
            document.blocks.iter().enumerate().filter(|(_, block)| !block.is_skipped).unzip();
        let mut lines: Vec<Line> = Vec::new();
        // The level and the number of the last heading.
        let mut section = None;
        let mut asides = Asides::default();
        let mut heading_labels: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        // That of the outermost open checkbox.
        let mut checkbox_depth = None;
        for (at, (&block, id)) in blocks.iter().zip(ids_of(&blocks)).enumerate() {
            let label = label_of(block, blocks.get(at + 1).copied(), &layouts.given);
            let is_value = lines.last().and_then(|above| above.label).is_some_and(|label| label.text.is_empty());
            let level = match block.kind {
                _ if label.is_some() => None,
                Kind::Heading(level) => Some(level),
                // A bold line that carries on the numbering of the headings is one of them.
                Kind::Text if block.depth == 0 && block.is_all_bold() && !is_value => match section {
                    Some((level, last)) if section_number(&block.text) == Some(last + 1) => Some(level),
                    _ => Some(BOLD_LINE),
                },
                _ => None,
            };
            if let Some(level) = level.filter(|&level| level < BOLD_LINE) {
                section = section_number(&block.text).map(|number| (level, number));
            }
            if let Kind::Heading(own) = block.kind {
                asides.pass_heading(own, &blocks[at..], label, id.is_some());
                label.inspect(|label| heading_labels.entry((label.column.word(), own)).or_default().push(at));
            }
            let listed_above =
                lines.last().and_then(|above| if above.is_listed() { Some(at - 1) } else { above.listed_above });
            checkbox_depth =
                checkbox_depth.filter(|&open| open < block.depth).or(block.has_checkbox.then_some(block.depth));
            let under = || blocks[at + 1..].iter().take_while(|next| block.is_item() && next.depth > block.depth);
            let has_items_under_it = under().any(|next| next.is_item());
            // Under a checkbox only checkboxes count, and other items are its steps.
            let is_innermost = match checkbox_depth {
                Some(_) => block.has_checkbox && !under().any(|next| next.has_checkbox),
                None => block.is_item() && !has_items_under_it,
            };
            lines.push(Line {
                block,
                index: indices[at],
                label,
                id,
                number: block.list_number(),
                level,
                is_aside: asides.is_open() || block.is_of_contents,
                is_value,
                has_items_under_it,
                is_innermost,
                listed_above,
            });
        }
        Self { document, layouts, titles, lines, heading_labels }
    }

    pub fn layout(&self) -> &Layout {
        &self.layouts.given
    }

    pub fn headings_like(&self, label: &Label) -> &[usize] {
        self.heading_labels.get(&(label.column.word(), label.level)).map_or(&[], Vec::as_slice)
    }

    pub fn place_of(&self, at: usize) -> String {
        self.lines.get(at).map_or_else(|| self.document.place.clone(), |line| self.document.place_of(line.block))
    }

    pub fn whole_file(&self) -> Span {
        Span { body: 0..self.lines.len(), ..Span::default() }
    }

    /// In its front matter, or under the label that it opens with.
    pub fn has_title(&self) -> bool {
        self.document.front_matter.iter().any(|(key, _)| meaning(self.layout(), key) == Some(Column::TITLE))
            || (0..self.lines.len()).filter(|&at| self.lines[at].means(Column::TITLE)).eq([0])
    }

    /// The lesser headings and the checkboxes within a case that have a list right under them.
    pub fn titled_lists(&self, span: &Span) -> impl Iterator<Item = &Line<'a>> {
        let is_title = |title: &Line, next: &Line| {
            (title.level.is_some() && next.is_listed()) || (title.block.has_checkbox && next.number == Some(1))
        };
        self.lines[span.body.clone()].windows(2).filter(move |pair| is_title(&pair[0], &pair[1])).map(|pair| &pair[0])
    }

    /// The lines under one of this look.
    pub fn under(&self, at: usize, look: Look) -> &[Line<'a>] {
        let ends = |next: &Line| match look {
            Look::Heading(own) => next.level.is_some_and(|level| level <= own),
            Look::AnyHeading => next.is_heading(),
            Look::BoldLine => next.is_heading() || next.has_look(look),
            Look::PlainLine => next.is_heading() || (next.has_look(look) && next.number.is_none()),
            _ => next.block.depth <= self.lines[at].block.depth,
        };
        self.lines[at + 1..].split(ends).next().unwrap_or_default()
    }

    pub fn has_sign(&self, at: usize, look: Look, sign: Sign) -> bool {
        let under = || self.under(at, look).iter().filter(|line| !line.is_aside);
        // An item with "Action" and "Expected" under it is one step.
        let is_action = |line: &Line| line.label.is_some_and(|label| label_key(label.name).starts_with("action"));
        match sign {
            Sign::Id => self.lines[at].id.is_some(),
            Sign::Steps => under().any(|it| it.opens_steps() && !(self.lines[at].block.is_item() && is_action(it))),
            Sign::NumberedList => under().any(|line| line.opens_steps() || line.number.is_some()),
            Sign::List => under().any(|line| line.opens_steps() || line.is_listed() || line.means(Column::EXPECTED)),
            Sign::Number => self.lines[at].number.or(section_number(&self.lines[at].block.text)).is_some(),
            Sign::Any => true,
        }
    }
}
