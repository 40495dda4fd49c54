//! Files, folders and pasted text come in. Each file or sheet goes to its reader, and goes out as a [`Part`].

use std::path::{Path, PathBuf};

use super::columns::{ADDED_BY_A_PLAN, Corrections};
use super::document::{self, Document, markdown, word};
use super::grid::{self, Grid};
use super::table::{self, Head};
use super::text::suite_path;
use super::{Evidence, Found, gherkin, own_tables, xml};
use crate::core::{input, store};
use crate::error::{At, Error, Result, refuse};

const EXPORT_ENDINGS: [&str; 8] = ["csv", "tsv", "xlsx", "xlsm", "xls", "ods", "xml", "feature"];
const MARKDOWN_ENDINGS: [&str; 3] = ["md", "markdown", "mdx"];
const GUIDE_MARK: &str = "<!-- Runorder guide -->";
const OWN_OUTPUT: &str = "it is a guide, a plan or results that Runorder wrote";

/// Formats that teams keep tests in and that are not read: endings, name, and what to do.
const NOT_READ: [(&[&str], &str, &str); 9] = [
    (&["xmind", "mm"], "a mind map (XMind or FreeMind)", "export it to Excel or Markdown"),
    (&["rst"], "reStructuredText", "convert it to Markdown, as with pandoc -t gfm"),
    (&["adoc", "asciidoc"], "AsciiDoc", "convert it to Markdown or Word"),
    (&["pdf"], "a PDF file", "import the document or the sheet that it was made from"),
    (&["doc", "odt", "rtf", "pages"], "a text document in a format other than .docx", "save it as .docx"),
    (&["html", "htm"], "a web page", "copy its table, and paste it as rows or into a spreadsheet"),
    (&["numbers"], "a Numbers file", "export it to Excel"),
    (&["json", "yaml", "yml"], "JSON or YAML", "export the tests as CSV"),
    (&["zip"], "an archive", "unpack it, and import the folder"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Genre {
    /// A sheet, a feature or an export: it is there to hold tests.
    Export,
    Document,
    /// A README or the like, which speaks about tests.
    Introduction,
}

/// What one file or sheet holds.
pub struct Part {
    pub place: String,
    pub found: Found,
    genre: Genre,
    evidence: Evidence,
}

pub struct Reader<'a> {
    corrections: &'a Corrections,
    /// The name of the file or folder that the user gave.
    source: String,
    is_folder: bool,
    /// The file that is being read, within that folder.
    file: String,
    path: Option<PathBuf>,
    parts: Vec<Part>,
    size: super::Size,
}

impl<'a> Reader<'a> {
    pub fn new(source: String, corrections: &'a Corrections) -> Self {
        let size = super::Size::default();
        Self { corrections, source, is_folder: false, file: String::new(), path: None, parts: Vec::new(), size }
    }

    /// The parts, of which those that are hardly tests, beside others that clearly are, hold only a note saying so.
    pub fn finish(mut self) -> Vec<Part> {
        let best = |genre| {
            self.parts
                .iter()
                .filter(|part| part.genre == genre && !part.found.is_empty())
                .map(|part| part.evidence)
                .max()
        };
        let (exports, documents) = (best(Genre::Export), best(Genre::Document));
        let least = match (exports, documents) {
            (Some(Evidence::Clear), _) => Evidence::Clear,
            _ => exports.max(documents).unwrap_or(Evidence::Faint).min(Evidence::Fair),
        };
        for part in self.parts.iter_mut().filter(|part| !part.found.is_empty()) {
            let is_introduction = part.genre == Genre::Introduction
                && (part.evidence < Evidence::Clear || exports.max(documents) > Some(Evidence::Faint));
            if is_introduction || part.evidence < least {
                let tables = std::mem::take(&mut part.found.tables);
                let is_sheet = part.genre == Genre::Export && !tables.is_empty();
                let advice = if is_sheet { "say what its columns mean" } else { "import it by itself" };
                part.found = Found { tables, ..Found::default() };
                part.found.skip(&part.place, format!("it seems to be no list of tests; if it is one, {advice}"));
            }
        }
        self.parts
    }

    pub fn read_path(&mut self, path: &Path) -> Result<()> {
        if path.is_dir() { self.read_folder(path) } else { self.read_file(path) }
    }

    pub fn read_pasted(&mut self, text: &str) -> Result<()> {
        const PLACE: &str = "the pasted rows";
        if text.trim_start().starts_with('|') {
            self.read_document(PLACE, |document| markdown::parse(text, document))
        } else {
            self.read_grid(&Grid::from_csv(PLACE, text)?, "")
        }
    }

    fn read_folder(&mut self, folder: &Path) -> Result<()> {
        self.is_folder = true;
        // Hidden files, and those that Office keeps beside an open one.
        let is_shown = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with(['.', '~'])
        };
        for entry in
            walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
        {
            let entry = entry.map_err(Error::new)?;
            if !entry.file_type().is_file() {
                continue;
            }
            let (path, ending) = (entry.path(), ending_of(entry.path()));
            let place = path.display().to_string();
            self.file = path.strip_prefix(folder).unwrap_or(path).to_string_lossy().replace('\\', "/");
            if EXPORT_ENDINGS.contains(&ending.as_str()) {
                self.read_file(path)?;
            } else if !MARKDOWN_ENDINGS.contains(&ending.as_str()) && ending != "docx" {
                let why = why_not_read(&ending);
                self.skip(
                    &place,
                    why.as_deref().unwrap_or("only sheets, XML, Gherkin, Markdown and Word files are read"),
                );
            } else if let Err(why) = self.read_file(path) {
                // A folder has documents of all kinds, and one that cannot be read need not be tests.
                self.size.check()?;
                self.skip(&place, why.to_string().trim_start_matches(&format!("{place}: ")));
            }
        }
        Ok(())
    }

    fn skip(&mut self, place: &str, why: &str) {
        let mut found = Found::default();
        found.skip(place, why);
        self.parts.push(Part { place: place.to_owned(), found, genre: Genre::Export, evidence: Evidence::Faint });
    }

    fn read_file(&mut self, path: &Path) -> Result<()> {
        let (place, ending) = (path.display().to_string(), ending_of(path));
        let bytes = input::bytes_of(path).at(&place)?;
        self.path = Some(path.to_owned());
        if store::is_project(&bytes) {
            let (project, notice) = store::read(&bytes).at(&place)?;
            let mut found = Found::of_project(&project, &place);
            found.notices.extend(notice.map(|notice| format!("{place}: {notice}")));
            self.parts.push(Part { place, found, genre: Genre::Export, evidence: Evidence::Clear });
            Ok(())
        } else if let Some(why) = why_not_read(if bytes.starts_with(b"%PDF") { "pdf" } else { &ending }) {
            refuse!("{place}: {why}")
        } else if let Some(body) = if grid::is_workbook(&bytes) { word::body_name(&bytes) } else { None } {
            self.read_document(&place, |document| word::parse(&bytes, &body, document))
        } else if grid::is_workbook(&bytes) {
            self.read_workbook(&Grid::from_workbook(&place, &bytes).at(&place)?)
        } else {
            self.read_text(bytes, &place, &ending)
        }
    }

    fn read_text(&mut self, bytes: Vec<u8>, place: &str, ending: &str) -> Result<()> {
        // XML may have pictures in it.
        if ending != "xml" {
            input::check_text(bytes.len()).at(place)?;
        }
        let text = input::decode(&bytes);
        let start = text.trim_start();
        let looks_like_markdown =
            start.starts_with(['#', '-']) && !EXPORT_ENDINGS.contains(&ending) && !gherkin::is_gherkin(&text);
        if text.contains('\0') {
            refuse!("{place}: it is no workbook, no text and no Runorder project, or it is damaged");
        } else if self.is_folder
            && (start.starts_with(GUIDE_MARK)
                || start.starts_with('<') && ending == "xml" && !xml::is_export(&text).at(place)?)
        {
            self.skip(place, if ending == "xml" { "it is XML, but no export of tests" } else { OWN_OUTPUT });
            Ok(())
        } else if MARKDOWN_ENDINGS.contains(&ending) || start.starts_with('|') || looks_like_markdown {
            self.read_document(place, |document| markdown::parse(&text, document))
        } else if start.starts_with('<') {
            self.read_export(place, |found| xml::read(&text, place, found))
        } else if ending == "feature" || gherkin::is_gherkin(&text) {
            self.read_export(place, |found| gherkin::read(&text, place, found))
        } else {
            let grid = Grid::from_csv(place, &text).at(place)?;
            drop(text);
            drop(bytes);
            self.read_workbook(&[grid])
        }
    }

    fn read_export(&mut self, place: &str, read: impl FnOnce(&mut Found) -> Result<()>) -> Result<()> {
        let mut found = Found::default();
        read(&mut found).at(place)?;
        self.add(Part { place: place.to_owned(), found, genre: Genre::Export, evidence: Evidence::Clear }, "")
    }

    fn read_document(&mut self, place: &str, parse: impl FnOnce(&mut Document) -> Result<()>) -> Result<()> {
        const INTRODUCTIONS: [&str; 9] =
            ["readme", "index", "guide", "contributing", "changelog", "license", "template", "templates", "howto"];
        let path = if self.is_folder { &self.file } else { &self.source };
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let name = name.rsplit_once('.').map_or(name, |(name, _)| name);
        let mut document = Document {
            place: place.to_owned(),
            name: if self.source == super::PASTED { String::new() } else { name.to_owned() },
            suite: suite_path(folders.split('/')),
            ..Document::default()
        };
        let words = crate::core::model::phrase::key(name);
        let general = words.trim_start_matches("test case ").trim_start_matches("testing ").trim_start_matches("test ");
        let is_introduction = self.is_folder && (INTRODUCTIONS.contains(&general) || words.starts_with("readme"));
        parse(&mut document).at(place)?;
        let mut found = Found::default();
        let evidence = document.read(self.corrections, &mut found)?;
        let genre = if is_introduction { Genre::Introduction } else { Genre::Document };
        self.add(Part { place: place.to_owned(), found, genre, evidence }, "")
    }

    fn read_workbook(&mut self, grids: &[Grid]) -> Result<()> {
        if self.is_folder
            && let Some(own) = grids.iter().find(|grid| is_own_output(grid))
        {
            self.skip(&own.place, OWN_OUTPUT);
            return Ok(());
        }
        for grid in grids {
            self.read_grid(grid, if grids.len() > 1 { &grid.sheet } else { "" })?;
        }
        Ok(())
    }

    fn read_grid(&mut self, grid: &Grid, sheet: &str) -> Result<()> {
        let mut found = Found::default();
        let mut evidence = Evidence::Clear;
        let head = Head::find(grid, self.corrections);
        let of_tests = head.as_ref().filter(|head| head.header.is_of_tests());
        let own_table =
            own_tables::find_header(grid).filter(|(at, _)| of_tests.is_none_or(|head| yields_to_data(head, *at)));
        if let Some((at, table)) = own_table {
            own_tables::read(grid, at, table, &mut found)?;
        } else if let Some(lines) = document::lines_of_forms(grid, head.as_ref()) {
            let (place, suite) = (grid.place.clone(), grid.sheet.clone());
            evidence = Document { place, unit: "row", suite, lines, ..Document::default() }
                .read(self.corrections, &mut found)?;
            // A sheet that explains the columns of another has labels and texts too.
            let has_true_id = |id: &str| id.is_empty() || id.contains(|c: char| c.is_ascii_digit());
            if !found.tests.iter().all(|found| has_true_id(&found.test.id)) {
                evidence = Evidence::Faint;
            }
        } else if let Some(head) = of_tests {
            table::read(grid, head, self.corrections, &mut found)?;
            if !head.header.is_surely_of_tests() {
                evidence = Evidence::Faint;
            }
        } else if grid.rows.is_empty() {
            found.skip(&grid.place, "it is empty");
        } else {
            found.tables.extend(head.map(|head| head.preview(grid)));
            let why = "no row is a header of tests (with an id or a title) or of data (with a name); say what its columns mean";
            found.skip(&grid.place, why);
        }
        self.add(Part { place: grid.place.clone(), found, genre: Genre::Export, evidence }, sheet)
    }

    fn add(&mut self, mut part: Part, sheet: &str) -> Result<()> {
        let mut within = self.file.clone();
        if !sheet.is_empty() {
            let file = if self.is_folder { &self.file } else { &self.source };
            within = format!(
                "{}/{}",
                file.rsplit_once('.').map_or(file.as_str(), |(name, _)| name),
                sheet.replace('/', " ")
            );
        }
        if !part.found.is_empty() {
            part.found.files.extend(self.path.clone());
        }
        document::share_field_headings(&mut part.found);
        for found in &mut part.found.tests {
            found.test.origin.source.clone_from(&self.source);
            found.test.origin.part.clone_from(&within);
        }
        self.size.add(&part.found.size).at(&part.place)?;
        self.parts.push(part);
        Ok(())
    }
}

/// The data table has a name and a description, and so looks like a small header of tests.
fn yields_to_data(head: &Head, data_header_at: usize) -> bool {
    let header = &head.header;
    let has_id = header.position(super::Column::ID).is_some_and(|at| header.bases[at] != super::Basis::Content);
    !header.is_corrected() && (header.meanings() <= 3 || (head.at == data_header_at && !has_id))
}

fn ending_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn why_not_read(ending: &str) -> Option<String> {
    let (_, name, advice) = NOT_READ.iter().find(|(endings, ..)| endings.contains(&ending))?;
    Some(format!("it is {name}, which Runorder does not read: {advice}"))
}

fn is_own_output(grid: &Grid) -> bool {
    const MOST_ROWS_ABOVE: usize = 10;
    let [position, _, preparation] = ADDED_BY_A_PLAN;
    grid.rows.iter().take(MOST_ROWS_ABOVE).any(|row| {
        let has = |name: &str| row.filled().any(|cell| cell == name);
        has(position) && (has(preparation) || has("verdict"))
    })
}

/// The tables of a CSV file or a workbook, as the text that their cells show.
#[cfg(test)]
pub fn grids_of(path: &Path) -> Result<Vec<Grid>> {
    let place = path.display().to_string();
    let bytes = input::bytes_of(path).at(&place)?;
    if grid::is_workbook(&bytes) {
        return Grid::from_workbook(&place, &bytes).at(&place);
    }
    Ok(vec![Grid::from_csv(&place, &input::decode(&bytes)).at(&place)?])
}
