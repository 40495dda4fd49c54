//! Notes for the preview what became of each line, and what a layout would say to read it and all its like otherwise.

use rustc_hash::FxHashMap;

use super::labels::possible_label;
use super::outline::{Line, Outline, Span};
use super::parts::{self, Part};
use super::step_table;
use crate::core::exchange::read::blocks::{Block, Kind};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::found::{Found, Piece};
use crate::core::exchange::read::layout::{List, Look, Sign, Start, Subject, label_key};
use crate::core::exchange::read::table::pieces::show_table;
use crate::core::exchange::read::text::{before_number, counts_of, excerpt};

pub struct Pieces<'a> {
    outline: &'a Outline<'a>,
    /// How many of the document's blocks have been passed.
    passed: usize,
    /// How many headings and bold lines open with each word.
    first_words: FxHashMap<&'a str, usize>,
}

impl<'a> Pieces<'a> {
    pub fn of(outline: &'a Outline<'a>) -> Self {
        let first_words = counts_of(outline.lines.iter().filter(|line| line.level.is_some()).map(first_word));
        Self { outline, passed: 0, first_words }
    }

    /// Shows what the layout skips above a line, or else up to the end.
    pub fn show_skipped(&mut self, line: Option<usize>, found: &mut Found) {
        let blocks = &self.outline.document.blocks;
        let end = line.map_or(blocks.len(), |at| self.outline.lines[at].index);
        for block in blocks[std::mem::replace(&mut self.passed, end)..end].iter().filter(|block| block.is_skipped) {
            let place = self.outline.document.place_of(block);
            let line = Some(block.text.clone()).filter(|line| self.outline.layout().skips(line));
            if let Some(line) = &line {
                found.skip(&place, format!("the layout skips {}, with all under it", excerpt(line)));
            }
            found.show(Piece { place, text: block.as_text(0), line, ..Piece::new(Column::Ignore, None) });
        }
    }

    pub fn show_parts(&mut self, parts: &[Part], span: &Span, test: Option<usize>, found: &mut Found) {
        let (outline, lines) = (self.outline, &self.outline.lines);
        for (part, at) in parts.iter().flat_map(|part| (part.start..part.body.end).map(move |at| (part, at))) {
            let label = || Some(Subject::Label(part.label.name.to_owned()));
            let has_label = part.has_label() && !part.label.name.is_empty();
            let is_of_label = has_label && at > part.start && part.begins_like(&lines[at], outline);
            let subject = match found.pieces.as_ref().map(|_| self.own_label(lines[at].block)) {
                None => None,
                // A heading that stands only once is no label, and can only be taught with the others.
                _ if lines[at].level.is_some() && !self.comes_again(&lines[at].block.text) => {
                    Some(Subject::List(List::Headings))
                }
                _ if has_label && at == part.start => label(),
                Some(Some(own)) if !is_of_label || !lines[at].block.is_item() => Some(own),
                _ if is_of_label => label(),
                _ => parts::list_of(&lines[at], span).map(Subject::List),
            };
            self.show(at, Piece { subject, ..Piece::new(part.label.column, test) }, found);
        }
    }

    /// The likeliest first.
    fn starts_at(&self, at: usize) -> Vec<Start> {
        let line = &self.outline.lines[at];
        if let Some(label) = line.label {
            return vec![Start::Label(label.name.to_owned())];
        }
        let has_id = line.id.is_some_and(|(id, _)| !id.is_empty());
        let mut starts: Vec<Start> = Vec::new();
        starts.extend(before_number(&line.block.text).filter(|_| !has_id).map(|it| Start::Opening(it.to_owned())));
        let looks = [Look::BoldLine, Look::Checkbox, Look::Item, Look::InnerItem, Look::PlainLine];
        let heading = line.level.filter(|_| line.is_heading()).map(Look::Heading);
        if let Some(look) = heading.or(looks.into_iter().find(|&look| line.has_look(look))) {
            let has = |sign: &Sign| self.outline.has_sign(at, look, *sign);
            let signs = [
                has_id.then_some(Sign::Id),
                Some(Sign::Number).filter(has),
                [Sign::Steps, Sign::List].into_iter().find(has),
            ];
            starts.extend(signs.into_iter().flatten().chain([Sign::Any]).map(|sign| Start::Line(look, sign)));
        }
        if line.block.depth > 0 && line.has_look(Look::InnermostItem) {
            starts.push(Start::Line(Look::InnermostItem, Sign::Any));
        }
        // Such as "Variant A" and "Variant B", at whatever level.
        let word = first_word(line);
        let by_word = Start::Opening(word.to_owned());
        if line.level.is_some()
            && self.first_words.get(word) > Some(&1)
            && !word.is_empty()
            && !starts.contains(&by_word)
        {
            starts.push(by_word);
        }
        starts
    }

    /// A few plain words with no colon can be taught as a label only where they come again.
    fn own_label(&self, block: &Block) -> Option<Subject> {
        let name = possible_label(block)?;
        let is_bare = !matches!(block.kind, Kind::Heading(_)) && block.bold == 0 && !block.text.contains([':', '：']);
        (!is_bare || self.comes_again(name)).then(|| Subject::Label(name.to_owned()))
    }

    fn comes_again(&self, title: &str) -> bool {
        self.outline.titles.get(&label_key(title)).is_some_and(|&count| count > 1)
    }

    pub fn show(&mut self, at: usize, mut piece: Piece, found: &mut Found) {
        let (outline, line) = (self.outline, &self.outline.lines[at]);
        self.show_skipped(Some(at), found);
        if found.pieces.is_none() {
            return;
        } else if let Some(rows) = line.block.rows() {
            let is_steps = rows.may_be_steps && piece.meaning == Some(Column::STEPS);
            return show_table(rows, found, |row, column| match piece.meaning {
                _ if row.number == rows.grid.rows[rows.at].number => (piece.test, None),
                _ if is_steps => (piece.test, Some(step_table::meaning_of(rows, column))),
                whole => (piece.test, whole),
            });
        }
        piece.starts = self.starts_at(at);
        piece.subject = piece.subject.or_else(|| self.own_label(line.block));
        piece.line = Some(line.block.text.clone()).filter(|line| !line.is_empty());
        found.show(Piece { place: outline.place_of(at), text: line.block.as_text(0), ..piece });
    }
}

fn first_word<'a>(line: &Line<'a>) -> &'a str {
    line.block.text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default()
}
