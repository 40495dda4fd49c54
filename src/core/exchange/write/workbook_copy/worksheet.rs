//! Puts new texts into some cells of a sheet's XML. The cells keep their styles.

use std::collections::BTreeMap;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::{NewTexts, attribute, without_attribute};
use crate::core::exchange::write::sheet::LONGEST_CELL;
use crate::error::{Error, Result, refuse};

const LETTERS: usize = 26;
/// The last column is XFD.
const MOST_LETTERS: usize = 3;

#[derive(Default)]
pub struct Edited {
    pub xml: String,
    /// The cells that were left alone because they hold a formula.
    pub formulas: Vec<String>,
}

/// The row that is being copied.
#[derive(Default)]
struct Row {
    number: usize,
    /// Of its tag, such as `x:`. Mostly empty.
    prefix: String,
    /// Those that are still to be written.
    texts: BTreeMap<usize, String>,
    next_column: usize,
    last_style: Option<String>,
}

pub fn with_texts(xml: &str, mut texts: NewTexts) -> Result<Edited> {
    let mut reader = Reader::from_str(xml);
    let mut edited = Edited::default();
    let mut row = Row::default();
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(Error::new)?;
        match &event {
            Event::Eof => return Ok(edited),
            // This and a row's `spans` are optional hints on the size, which added columns would make wrong.
            Event::Empty(tag) if is_named(tag, "dimension") => continue,
            Event::Empty(tag) if is_named(tag, "row") => row = row.next(tag),
            Event::Start(tag) if is_named(tag, "row") => {
                row = row.next(tag);
                row.texts = texts.remove(&row.number).unwrap_or_default();
                edited.xml += &format!("<{}>", without_attribute(tag, "spans"));
                continue;
            }
            Event::Start(tag) | Event::Empty(tag) if is_named(tag, "c") && !row.texts.is_empty() => {
                let has_formula = matches!(event, Event::Start(_)) && read_past_cell(&mut reader)?;
                row.copy_cell(tag, &xml[start..reader.buffer_position() as usize], has_formula, &mut edited)?;
                continue;
            }
            Event::End(tag) if tag.local_name().as_ref() == "row" => {
                // An added column looks like the one before it.
                for (column, text) in std::mem::take(&mut row.texts) {
                    edited.xml += &row.cell(column, row.last_style.as_deref(), &text)?;
                }
            }
            _ => {}
        }
        edited.xml += &xml[start..reader.buffer_position() as usize];
    }
}

fn is_named(tag: &BytesStart, name: &str) -> bool {
    tag.local_name().as_ref() == name
}

/// Says whether the cell holds a formula.
fn read_past_cell(reader: &mut Reader<&[u8]>) -> Result<bool> {
    let mut has_formula = false;
    loop {
        match reader.read_event().map_err(Error::new)? {
            Event::Start(tag) | Event::Empty(tag) => has_formula |= is_named(&tag, "f"),
            Event::End(tag) if tag.local_name().as_ref() == "c" => return Ok(has_formula),
            Event::Eof => refuse!("it ends in the middle of a cell"),
            _ => {}
        }
    }
}

impl Row {
    /// A row or a cell need not say where it stands. Then it follows the one before.
    fn next(&self, tag: &BytesStart) -> Self {
        let stated = attribute(tag, "r").and_then(|number| number.parse().ok());
        let prefix = tag.name().0.trim_end_matches("row").to_owned();
        Self { number: stated.unwrap_or(self.number.saturating_add(1)), prefix, ..Self::default() }
    }

    /// Writes the new cells that belong before this one, and then this one or its new text.
    fn copy_cell(&mut self, tag: &BytesStart, old_xml: &str, has_formula: bool, edited: &mut Edited) -> Result<()> {
        let column = attribute(tag, "r").and_then(|name| column_in(&name)).unwrap_or(self.next_column);
        self.next_column = column + 1;
        self.last_style = attribute(tag, "s");
        let from_here_on = self.texts.split_off(&column);
        for (missing, text) in std::mem::replace(&mut self.texts, from_here_on) {
            edited.xml += &self.cell(missing, None, &text)?;
        }
        match self.texts.remove(&column) {
            None => edited.xml += old_xml,
            Some(_) if has_formula => {
                edited.formulas.push(self.name_of(column));
                edited.xml += old_xml;
            }
            Some(text) => edited.xml += &self.cell(column, self.last_style.as_deref(), &text)?,
        }
        Ok(())
    }

    /// The text is an inline string, which is never taken for a formula or a number.
    fn cell(&self, column: usize, style: Option<&str>, text: &str) -> Result<String> {
        let name = self.name_of(column);
        if text.encode_utf16().count() > LONGEST_CELL {
            refuse!("the cell {name} would be over Excel's limit of 32,767 characters: write CSV instead");
        }
        let x = &self.prefix;
        let style = style.and_then(|style| style.parse::<u32>().ok()).unwrap_or(0);
        if text.is_empty() {
            return Ok(format!(r#"<{x}c r="{name}" s="{style}"/>"#));
        }
        let content = format!(r#"<{x}is><{x}t xml:space="preserve">{}</{x}t></{x}is>"#, escaped(text));
        Ok(format!(r#"<{x}c r="{name}" s="{style}" t="inlineStr">{content}</{x}c>"#))
    }

    /// "C4".
    fn name_of(&self, column: usize) -> String {
        let mut letters = String::new();
        let mut rest = column + 1;
        while rest > 0 {
            letters.insert(0, char::from(b'A' + ((rest - 1) % LETTERS) as u8));
            rest = (rest - 1) / LETTERS;
        }
        format!("{letters}{}", self.number)
    }
}

/// 2 for "C4".
fn column_in(name: &str) -> Option<usize> {
    let mut number = 0;
    for letter in name.bytes().take_while(u8::is_ascii_alphabetic).take(MOST_LETTERS) {
        number = number * LETTERS + usize::from(letter.to_ascii_uppercase() - b'A') + 1;
    }
    number.checked_sub(1)
}

fn escaped(text: &str) -> String {
    let mut xml = String::new();
    for (at, character) in text.char_indices() {
        match character {
            '&' => xml += "&amp;",
            '<' => xml += "&lt;",
            '>' => xml += "&gt;",
            '\t' | '\n' => xml.push(character),
            // Excel writes what XML cannot hold as `_x0007_`, so text of that shape needs an escape too.
            '_' if text[at..].starts_with("_x") && text.as_bytes().get(at + 6) == Some(&b'_') => xml += "_x005F_",
            ..' ' | '\u{fffe}' | '\u{ffff}' => xml += &format!("_x{:04X}_", u32::from(character)),
            _ => xml.push(character),
        }
    }
    xml
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_replaced_inserted_and_added_whether_or_not_they_say_where_they_stand() {
        let xml = r#"<x:row/><x:row spans="1:5"><x:c s="1"><x:v>7</x:v></x:c><x:c s="2"/><x:c r="Z2" s="3"><x:f/></x:c></x:row>"#;
        let texts = [(0, ""), (2, ""), (25, "lost"), (26, "<\u{7}_x0041_")].map(|(column, text)| (column, text.into()));
        let edited = with_texts(xml, NewTexts::from([(2, texts.into())])).unwrap();
        let expected = [
            r#"<x:row/><x:row><x:c r="A2" s="1"/><x:c s="2"/><x:c r="C2" s="0"/><x:c r="Z2" s="3"><x:f/></x:c>"#,
            r#"<x:c r="AA2" s="3" t="inlineStr"><x:is><x:t xml:space="preserve">&lt;_x0007__x005F_x0041_</x:t></x:is>"#,
            "</x:c></x:row>",
        ];
        assert_eq!((edited.xml, edited.formulas), (expected.concat(), vec!["Z2".to_owned()]));
    }
}
