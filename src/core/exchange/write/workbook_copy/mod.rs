//! Copies an `.xlsx` file with new texts in some cells, and all else as it was.

mod worksheet;

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::error::{At, Error, Result, refuse};

const WORKBOOK: &str = "xl/workbook.xml";
const RELATIONS: &str = "xl/_rels/workbook.xml.rels";
const NO_WORKBOOK: &str = "it cannot be read as an .xlsx workbook";

/// By the number of a row that holds something, and then by the column's index from 0.
pub type NewTexts = BTreeMap<usize, BTreeMap<usize, String>>;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub struct WorkbookCopy {
    pub bytes: Vec<u8>,
    /// The cells that were left alone because they hold a formula, as "Sheet!C4".
    pub formulas: Vec<String>,
}

/// `by_sheet` goes by the sheets' names. The caller has checked the size of `original` once unpacked.
pub fn with_texts(original: &[u8], by_sheet: BTreeMap<String, NewTexts>) -> Result<WorkbookCopy> {
    let mut archive = ZipArchive::new(Cursor::new(original)).at(NO_WORKBOOK)?;
    let workbook = text_of(&mut archive, WORKBOOK)?;
    let relations = text_of(&mut archive, RELATIONS)?;
    let mut new_parts = BTreeMap::from([(WORKBOOK.to_owned(), recalculated_on_opening(&workbook)?)]);
    let mut formulas = Vec::new();
    for (sheet, texts) in by_sheet {
        let part = part_of_sheet(&sheet, &workbook, &relations)?;
        let edited = worksheet::with_texts(&text_of(&mut archive, &part)?, texts).at(format_args!("sheet {sheet}"))?;
        formulas.extend(edited.formulas.iter().map(|cell| format!("{sheet}!{cell}")));
        new_parts.insert(part, edited.xml);
    }

    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).at(NO_WORKBOOK)?;
        match new_parts.remove_entry(String::from_utf8_lossy(part.name_raw()).as_ref()) {
            Some((name, xml)) => {
                copy.start_file(name, SimpleFileOptions::default()).map_err(Error::new)?;
                copy.write_all(xml.as_bytes()).map_err(Error::new)?;
            }
            None => copy.raw_copy_file(part).map_err(Error::new)?,
        }
    }
    Ok(WorkbookCopy { bytes: copy.finish().map_err(Error::new)?.into_inner(), formulas })
}

fn text_of(archive: &mut Archive, part: &str) -> Result<String> {
    let text = std::io::read_to_string(archive.by_name(part).at(NO_WORKBOOK)?).at(NO_WORKBOOK)?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// The path of the sheet's XML within the archive.
fn part_of_sheet(sheet: &str, workbook: &str, relations: &str) -> Result<String> {
    let relation = look_up(workbook, ("name", sheet), "id")?;
    let target = look_up(relations, ("Id", &relation), "Target")?;
    Ok(match target.strip_prefix('/') {
        Some(from_the_root) => from_the_root.to_owned(),
        None => format!("xl/{target}"),
    })
}

/// The attribute `wanted` of the first element that has it, and whose attribute `key` has this `value`.
fn look_up(xml: &str, (key, value): (&str, &str), wanted: &str) -> Result<String> {
    let mut reader = Reader::from_str(xml);
    loop {
        match reader.read_event().at(NO_WORKBOOK)? {
            Event::Start(tag) | Event::Empty(tag) if attribute(&tag, key).as_deref() == Some(value) => {
                if let Some(found) = attribute(&tag, wanted) {
                    return Ok(found);
                }
            }
            Event::Eof => refuse!("{NO_WORKBOOK}"),
            _ => {}
        }
    }
}

/// Formulas that count verdicts have their old results stored, so the copy asks for them to be worked out again.
fn recalculated_on_opening(workbook: &str) -> Result<String> {
    const ASK: &str = "fullCalcOnLoad";
    /// What the schema has just before the settings of calculation.
    const BEFORE: [&str; 4] = ["sheets", "functionGroups", "externalReferences", "definedNames"];
    let mut reader = Reader::from_str(workbook);
    let (mut place, mut prefix) = (None, String::new());
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event().at(NO_WORKBOOK)? {
            Event::Empty(tag) if tag.local_name().as_ref() == "calcPr" => {
                let before = &workbook[..start];
                let after = &workbook[reader.buffer_position() as usize..];
                return Ok(format!("{before}<{} {ASK}=\"1\"/>{after}", without_attribute(&tag, ASK)));
            }
            Event::Start(tag) if tag.local_name().as_ref() == "calcPr" => return Ok(workbook.to_owned()),
            Event::Empty(tag) if BEFORE.contains(&tag.local_name().as_ref()) => place = Some(reader.buffer_position()),
            Event::End(tag) if BEFORE.contains(&tag.local_name().as_ref()) => {
                place = Some(reader.buffer_position());
                prefix = tag.name().0.trim_end_matches(char::is_alphabetic).to_owned();
            }
            Event::Eof => {
                let Some(place) = place else { refuse!("{NO_WORKBOOK}") };
                let (before, after) = workbook.split_at(place as usize);
                return Ok(format!("{before}<{prefix}calcPr {ASK}=\"1\"/>{after}"));
            }
            _ => {}
        }
    }
}

/// `name` is without any prefix of a namespace.
fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// What stands between the brackets of `tag`, less one attribute.
fn without_attribute(tag: &BytesStart, name: &str) -> String {
    let mut text = tag.name().0.to_owned();
    for attribute in tag.attributes().flatten().filter(|attribute| attribute.key.0 != name) {
        text += &format!(" {}=\"{}\"", attribute.key.0, attribute.value.replace('"', "&quot;"));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_workbook_with_no_settings_of_calculation_gets_them_in_their_place() {
        let workbook = "<x:workbook><x:sheets></x:sheets><x:definedNames/><x:extLst/></x:workbook>";
        let with_settings = workbook.replace("<x:extLst", r#"<x:calcPr fullCalcOnLoad="1"/><x:extLst"#);
        assert_eq!(recalculated_on_opening(workbook).unwrap(), with_settings);
        assert_eq!(recalculated_on_opening(&with_settings).unwrap(), with_settings);
    }
}
