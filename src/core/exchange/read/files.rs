//! Finds the files and sheets of a source, and the format of each.

use std::path::{Path, PathBuf};

use super::blocks::{Block, Document, markdown, typed, word};
use super::columns::ADDED_BY_A_PLAN;
use super::grid::{self, Grid};
use super::{gherkin, xml};
use crate::core::model::Project;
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

#[derive(Debug, Clone, PartialEq)]
pub enum Source {
    /// A file or a folder.
    Path(PathBuf),
    /// Rows copied from a spreadsheet, or Markdown.
    Pasted(String),
}

#[derive(Clone, Default)]
pub struct File {
    pub place: String,
    /// Its path within a folder, with the name of a sheet that is one of several. Empty for a file by itself.
    pub name: String,
    pub path: Option<PathBuf>,
}

pub enum Content {
    /// A layout says what it means.
    Document(Document),
    Xml(String),
    Gherkin(String),
    /// With what there is to say of its state.
    Project(Box<Project>, Option<String>),
    /// With the reason.
    NotRead(String),
}

pub fn contents_of(source: &Source) -> Result<Vec<(File, Content)>> {
    let folder = match source {
        Source::Pasted(text) => return File { place: "the pasted rows".into(), ..File::default() }.of_pasted(text),
        Source::Path(path) if !path.is_dir() => return File::at(path, String::new()).read(path),
        Source::Path(folder) => folder,
    };
    // Hidden files, and those that Office keeps beside an open one.
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with(['.', '~']);
    let mut contents = Vec::new();
    let mut text_bytes = 0;
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        let path = entry.map_err(Error::new)?.into_path();
        if path.is_file() {
            let name = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
            let more = File::at(&path, name).read_in_folder(&path)?;
            text_bytes += more.iter().map(|(_, content)| content.text_bytes()).sum::<usize>();
            input::check_text(text_bytes).at(path.display())?;
            contents.extend(more);
        }
    }
    Ok(contents)
}

impl Content {
    fn text_bytes(&self) -> usize {
        match self {
            Self::Document(document) => document.blocks.iter().map(|block| block.as_text(0).len()).sum(),
            Self::Gherkin(text) => text.len(),
            _ => 0,
        }
    }
}

impl File {
    fn at(path: &Path, name: String) -> Self {
        Self { place: path.display().to_string(), name, path: Some(path.to_owned()) }
    }

    fn holding(&self, content: Content) -> Result<Vec<(Self, Content)>> {
        Ok(vec![(self.clone(), content)])
    }

    fn of_pasted(&self, text: &str) -> Result<Vec<(Self, Content)>> {
        if text.trim_start().starts_with('|') || text.starts_with("# ") || text.lines().any(|it| it.starts_with("## "))
        {
            return self.document(|document| markdown::parse(text, document));
        }
        self.sheets(vec![Grid::from_csv(&self.place, text)?])
    }

    /// A folder has documents of all kinds, and one that cannot be read need not be tests.
    fn read_in_folder(&self, path: &Path) -> Result<Vec<(Self, Content)>> {
        let ending = ending_of(path);
        let why = match ending.as_str() {
            ending if EXPORT_ENDINGS.contains(&ending) => return self.read(path),
            ending if MARKDOWN_ENDINGS.contains(&ending) || ending == "docx" => match self.read(path) {
                Err(why) => why.to_string().trim_start_matches(&format!("{}: ", self.place)).to_owned(),
                read => return read,
            },
            other => {
                why_not_read(other).unwrap_or("only sheets, XML, Gherkin, Markdown and Word files are read".into())
            }
        };
        self.holding(Content::NotRead(why))
    }

    fn read(&self, path: &Path) -> Result<Vec<(Self, Content)>> {
        let (place, ending) = (&self.place, ending_of(path));
        let bytes = input::bytes_of(path).at(place)?;
        if store::is_project(&bytes) {
            let (project, notice) = store::read(&bytes).at(place)?;
            self.holding(Content::Project(Box::new(project), notice))
        } else if let Some(why) = why_not_read(if bytes.starts_with(b"%PDF") { "pdf" } else { &ending }) {
            refuse!("{place}: {why}")
        } else if !grid::is_workbook(&bytes) {
            // XML may have pictures in it.
            input::check_text(if ending == "xml" { 0 } else { bytes.len() }).at(place)?;
            self.of_text(&input::decode(&bytes), &ending)
        } else if let Some(body) = word::body_name(&bytes) {
            self.document(|document| word::parse(&bytes, &body, document))
        } else {
            self.sheets(Grid::from_workbook(place, &bytes).at(place)?)
        }
    }

    fn of_text(&self, text: &str, ending: &str) -> Result<Vec<(Self, Content)>> {
        let (place, start, is_in_folder) = (&self.place, text.trim_start(), !self.name.is_empty());
        let looks_like_markdown =
            start.starts_with(['#', '-']) && !EXPORT_ENDINGS.contains(&ending) && !gherkin::is_gherkin(text);
        if let Some((before, _)) = text.split_once('\0') {
            let line = 1 + before.matches('\n').count();
            refuse!(
                "{place}: it is no workbook, no text and no Runorder project, or it is damaged: line {line} has a NUL byte"
            );
        } else if is_in_folder && start.starts_with(GUIDE_MARK) {
            self.holding(Content::NotRead(OWN_OUTPUT.into()))
        } else if is_in_folder && ending == "xml" && start.starts_with('<') && !xml::is_export(text).at(place)? {
            self.holding(Content::NotRead("it is XML, but no export of tests".into()))
        } else if MARKDOWN_ENDINGS.contains(&ending) || start.starts_with('|') || looks_like_markdown {
            self.document(|document| markdown::parse(text, document))
        } else if start.starts_with('<') {
            self.holding(Content::Xml(text.to_owned()))
        } else if ending == "feature" || gherkin::is_gherkin(text) {
            self.holding(Content::Gherkin(text.to_owned()))
        } else {
            self.sheets(vec![Grid::from_csv(place, text).at(place)?])
        }
    }

    /// The folders that it stands in within the source, and its name without the ending.
    fn folders_and_stem(&self) -> (&str, String) {
        let stem = self.path.as_ref().and_then(|path| path.file_stem()).unwrap_or_default();
        (self.name.rsplit_once('/').unwrap_or_default().0, stem.to_string_lossy().into_owned())
    }

    fn document(&self, parse: impl FnOnce(&mut Document) -> Result<()>) -> Result<Vec<(Self, Content)>> {
        let (folders, name) = self.folders_and_stem();
        let suite = folders.replace('/', " > ");
        let mut document = Document { place: self.place.clone(), name, suite, ..Document::default() };
        parse(&mut document).at(&self.place)?;
        typed::mend(&mut document.blocks);
        self.holding(Content::Document(document))
    }

    fn sheets(&self, grids: Vec<Grid>) -> Result<Vec<(Self, Content)>> {
        if !self.name.is_empty() && grids.iter().any(is_own_output) {
            return self.holding(Content::NotRead(OWN_OUTPUT.into()));
        }
        let has_several = grids.len() > 1;
        let mut sheets = Vec::new();
        for grid in grids {
            let (folders, mut name) = self.folders_and_stem();
            let mut file = Self { place: grid.place.clone(), ..self.clone() };
            if has_several {
                file.name = [folders, &name, &grid.sheet.replace('/', " ")].join("/").trim_start_matches('/').into();
                name.clone_from(&grid.sheet);
            }
            let (place, suite) = (grid.place.clone(), grid.sheet.clone());
            let blocks = vec![Block::table(grid.rows.first().map_or(1, |row| row.number), grid)];
            let sheet = Document { place, unit: "row", name, suite, is_sheet: true, blocks, ..Document::default() };
            sheets.push((file, Content::Document(sheet)));
        }
        Ok(sheets)
    }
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
pub fn grids_of(path: &Path) -> Result<Vec<Grid>> {
    let place = path.display().to_string();
    let bytes = input::bytes_of(path).at(&place)?;
    if grid::is_workbook(&bytes) {
        return Grid::from_workbook(&place, &bytes).at(&place);
    }
    Ok(vec![Grid::from_csv(&place, &input::decode(&bytes)).at(&place)?])
}
