use crate::core::exchange::read::grid::Grid;
use crate::core::exchange::read::table::head::Table;
use crate::core::model::step_list::opening_number;

#[derive(Default)]
pub struct Document {
    /// For messages: the file, and what its blocks are counted in.
    pub place: String,
    pub unit: &'static str,
    /// The name of the file without its ending, or of the sheet.
    pub name: String,
    /// The folders that it stands in, within the source.
    pub suite: String,
    /// Its source has other documents too.
    pub is_one_of_several: bool,
    /// It is one table, which is there to hold tests.
    pub is_sheet: bool,
    /// Keys and values.
    pub front_matter: Vec<(String, String)>,
    pub blocks: Vec<Block>,
    /// Runorder's tables of data, clusters and answers.
    pub own_tables: Vec<Grid>,
}

impl Document {
    pub fn place_of(&self, block: &Block) -> String {
        format!("{}, {} {}", self.place, self.unit, block.number)
    }

    /// Marks these lines, and all that stands under them.
    pub fn skip(&mut self, is_skipped: impl Fn(&str) -> bool) {
        let mut top: Option<usize> = None;
        for at in 0..self.blocks.len() {
            top = top.filter(|&top| self.blocks[at].stands_under(&self.blocks[top]));
            top = top.or(is_skipped(&self.blocks[at].text).then_some(at));
            self.blocks[at].is_skipped = top.is_some();
        }
    }
}

/// A line of text, or a table.
#[derive(Debug, Default)]
pub struct Block {
    /// The line of a text file, the paragraph of a Word file, or the row of a sheet.
    pub number: usize,
    pub kind: Kind,
    /// How many list items it stands within.
    pub depth: usize,
    pub text: String,
    /// How many bytes at the start of `text` are bold.
    pub bold: usize,
    pub has_checkbox: bool,
    /// It comes from a table of labels and their texts.
    pub is_of_a_form: bool,
    /// It is an item of a table of contents.
    pub is_of_contents: bool,
    /// A line is drawn across the page above it.
    pub follows_rule: bool,
    pub is_skipped: bool,
}

#[derive(Debug, Default)]
pub enum Kind {
    Heading(u8),
    #[default]
    Text,
    Bullet,
    Numbered(usize),
    Code,
    Table(Box<Grid>),
    /// A table whose header has been found.
    Rows(Box<Table>),
}

impl Block {
    pub fn new(number: usize, kind: Kind, text: impl Into<String>) -> Self {
        Self { number, kind, text: text.into(), ..Self::default() }
    }

    pub fn table(number: usize, grid: Grid) -> Self {
        Self::new(number, Kind::Table(Box::new(grid)), "")
    }

    /// By its format, or as it was typed.
    pub fn list_number(&self) -> Option<usize> {
        match self.kind {
            Kind::Numbered(number) => Some(number),
            Kind::Text => Some(opening_number(&self.text)?.0),
            _ => None,
        }
    }

    pub fn is_item(&self) -> bool {
        matches!(self.kind, Kind::Bullet | Kind::Numbered(_))
    }

    /// Whether it belongs to `top`, given that all blocks between them do.
    fn stands_under(&self, top: &Self) -> bool {
        match (&top.kind, &self.kind) {
            (Kind::Heading(top), Kind::Heading(own)) => own > top,
            (Kind::Heading(_), _) => true,
            (_, Kind::Heading(_)) => false,
            _ if top.is_item() || top.depth > 0 => self.depth > top.depth,
            // Up to the next line that could be a label.
            _ if top.is_all_bold() => self.depth > 0 || self.is_item() || (self.bold == 0 && !self.text.contains(':')),
            // A line that ends in a colon leads into a list.
            _ => self.depth > 0 || (self.is_item() && top.text.ends_with([':', '：'])),
        }
    }

    pub fn is_all_bold(&self) -> bool {
        self.bold == self.text.len() && self.bold > 0
    }

    pub fn rows(&self) -> Option<&Table> {
        if let Kind::Rows(rows) = &self.kind { Some(rows) } else { None }
    }

    /// As it would be typed in a cell, where items of the depth `margin` are not set in.
    pub fn as_text(&self, margin: usize) -> String {
        let indent = "   ".repeat(self.depth.saturating_sub(margin));
        match &self.kind {
            Kind::Numbered(number) => format!("{indent}{number}. {}", self.text),
            Kind::Bullet => format!("{indent}- {}", self.text),
            Kind::Code => format!("{indent}   {}", self.text),
            Kind::Table(grid) => grid.as_text(),
            Kind::Rows(rows) => rows.grid.as_text(),
            Kind::Heading(_) | Kind::Text => format!("{indent}{}", self.text),
        }
    }
}
