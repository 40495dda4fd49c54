//! The lines of one case come in; its preconditions, steps and other parts go into a test.

use super::labels::{BOLD_LINE, INLINE, Role, is_body};
use super::{Kind, Line};
use crate::core::exchange::read::case::Case;
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::gherkin;
use crate::core::exchange::read::grid::Grid;
use crate::core::exchange::read::step_cells::{self, Layout, StepCells};
use crate::core::exchange::read::table::Head;
use crate::core::exchange::read::text::add_line;
use crate::core::model::TestField;
use crate::core::model::steps::expect_at_the_end;

/// A label and the lines under it.
pub struct Part<'a> {
    /// Empty for lines that have no label.
    pub name: &'a str,
    pub column: Column,
    level: u8,
    is_one_step: bool,
    /// What follows the label on its own line.
    opening: &'a str,
    lines: Vec<&'a Line>,
}

impl<'a> Part<'a> {
    fn new(name: &'a str, column: Column, level: u8) -> Self {
        Self { name, column, level, is_one_step: false, opening: "", lines: Vec::new() }
    }

    fn unlabelled() -> Self {
        Self::new("", Column::SUMMARY, INLINE)
    }

    fn steps(lines: Vec<&'a Line>) -> Self {
        Self { lines, ..Self::new("Steps", Column::STEPS, INLINE) }
    }

    pub fn text(&self) -> String {
        let margin = self.lines.iter().map(|line| line.depth).min().unwrap_or(0);
        let mut text = self.opening.to_owned();
        for line in &self.lines {
            match &line.kind {
                Kind::Table(grid) | Kind::Tests(grid, _) | Kind::Index(grid, _) | Kind::Steps(grid, _) => {
                    add_line(&mut text, &grid.as_text());
                }
                _ => add_line(&mut text, &with_marker(line, margin)),
            }
        }
        text
    }

    /// An id, a priority or a remark on its label's line is complete, and a list below it is not part of it.
    fn is_complete_before(&self, line: &Line) -> bool {
        let has_opening = !self.opening.is_empty();
        match self.column {
            _ if self.name.is_empty() || is_body(self.column) || line.depth > 0 => false,
            Column::SUMMARY | Column::Keep => self.level == INLINE && has_opening && line.is_item(),
            Column::Field(TestField::Covers) => has_opening,
            _ => has_opening || !self.lines.is_empty(),
        }
    }

    /// Steps and preconditions may have lesser headings within them.
    fn holds_heading(&self, level: u8) -> bool {
        is_body(self.column) && (level == BOLD_LINE || level > self.level)
    }

    /// The preconditions are a sentence or bullets, so numbered lines after them are something else.
    fn has_list_after_preconditions(&self) -> bool {
        let opens_with_number = self.opening.is_empty() && self.lines.first().is_some_and(|line| line.is_numbered());
        self.column == Column::PRECONDITIONS && !opens_with_number && !self.opening.ends_with(':')
    }

    fn is_only_code(&self) -> bool {
        self.lines.iter().all(|line| matches!(line.kind, Kind::Code))
    }
}

/// A line as it would be typed in a cell.
pub fn with_marker(line: &Line, margin: usize) -> String {
    let indent = "   ".repeat(line.depth.saturating_sub(margin));
    match line.kind {
        Kind::Numbered(number) => format!("{indent}{number}. {}", line.text),
        Kind::Bullet => format!("{indent}- {}", line.text),
        Kind::Code => format!("{indent}   {}", line.text),
        _ => format!("{indent}{}", line.text),
    }
}

pub fn split<'a>(lines: &'a [Line], roles: &[Role<'a>]) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    let mut part = Part::unlabelled();
    let mut is_note_among_steps = false;
    for (line, role) in lines.iter().zip(roles) {
        let next = match *role {
            Role::Label(label) => {
                is_note_among_steps = part.column == Column::STEPS && label.column == Column::Keep;
                let part = Part::new(label.name, label.column, label.level);
                Part { is_one_step: label.is_numbered, opening: label.text, ..part }
            }
            Role::Heading(level) if !part.holds_heading(level) => {
                Part::new(line.text.trim_end_matches(':'), Column::Keep, level)
            }
            _ if matches!(line.kind, Kind::Steps(..)) => Part::steps(vec![line]),
            _ if part.is_complete_before(line) && is_note_among_steps => Part::steps(vec![line]),
            _ if part.is_complete_before(line) => Part { lines: vec![line], ..Part::unlabelled() },
            _ => {
                part.lines.push(line);
                continue;
            }
        };
        parts.push(std::mem::replace(&mut part, next));
    }
    parts.push(part);
    parts.retain(|part| !part.opening.is_empty() || !part.lines.is_empty());
    parts
}

/// Where no label says "Steps", a list is the steps: a numbered one before bullets, an unlabelled one before others.
fn label_a_list_as_steps(parts: &mut Vec<Part>) {
    let find = |may_hold_steps: fn(&Part) -> bool, is_step: fn(&Line) -> bool| {
        let first_step = |part: &Part| part.lines.iter().position(|line| line.depth == 0 && is_step(line));
        let mut candidates = parts.iter().enumerate().filter(|(_, part)| may_hold_steps(part));
        candidates.find_map(|(at, part)| Some((at, first_step(part)?)))
    };
    let list = find(|part| part.name.is_empty(), Line::is_numbered)
        .or_else(|| find(|part| matches!(part.column, Column::Keep | Column::SUMMARY), Line::is_numbered))
        .or_else(|| find(|part| part.has_list_after_preconditions(), Line::is_numbered))
        .or_else(|| find(|part| part.name.is_empty(), Line::is_item))
        .or_else(|| find(|part| part.column == Column::Keep && part.level <= BOLD_LINE, Line::is_item));
    let Some((at, first)) = list else { return };
    let is_stage = |part: &Part| part.column == Column::Keep && part.level <= BOLD_LINE;
    let (stage_level, is_numbered) = (parts[at].level, parts[at].lines[first].is_numbered());
    // Steps under one heading go on under the next of its level.
    if is_stage(&parts[at]) && is_numbered {
        for later in parts[at + 1..].iter_mut().filter(|later| is_stage(later) && later.level == stage_level) {
            if later.lines.iter().any(|line| line.is_numbered()) {
                later.column = Column::STEPS;
                later.opening = later.name;
            }
        }
    }
    let lines = parts[at].lines.split_off(first);
    parts.insert(at + 1, Part::steps(lines));
}

pub fn fill(case: &mut Case, lines: &[Line], roles: &[Role]) {
    let mut parts = split(lines, roles);
    if !parts.iter().any(|part| matches!(part.column, Column::STEPS | Column::Script)) {
        label_a_list_as_steps(&mut parts);
    }
    let mut data = Vec::new();
    let mut parts = parts.iter().peekable();
    while let Some(part) = parts.next() {
        let text = part.text();
        match part.column {
            Column::STEPS => {
                while let Some(more) = parts.next_if(|next| next.column == Column::StepData && !part.is_one_step) {
                    data.push(more);
                }
                let expected = parts.next_if(|next| next.column == Column::EXPECTED).map(Part::text);
                add_steps(part, &expected.unwrap_or_default(), case);
            }
            Column::EXPECTED => expect_at_the_end(&mut case.test.steps, without_lone_bullet(&text)),
            Column::Script => step_cells::add_script(&text, case),
            Column::StepData => data.push(part),
            Column::SUMMARY
                if (part.name.is_empty() || part.is_only_code()) && gherkin::add_script(&text, &mut case.test) => {}
            column => case.put(column, part.name, without_lone_bullet(&text)),
        }
    }
    // The tester needs it at hand, and the summary is shown with the steps.
    for part in data {
        add_line(&mut case.test.summary, &format!("{}: {}", part.name, without_lone_bullet(&part.text())));
    }
}

fn without_lone_bullet(text: &str) -> &str {
    if text.contains('\n') { text.trim_start() } else { text.trim_start().trim_start_matches("- ") }
}

fn add_steps(part: &Part, expected: &str, case: &mut Case) {
    if let Some((table, below)) = part.lines.split_first()
        && let Kind::Steps(grid, head) = &table.kind
    {
        add_table_of_steps(grid, head, case);
        let below = Part { lines: below.to_vec(), ..Part::unlabelled() };
        case.put(Column::SUMMARY, "", &below.text());
        expect_at_the_end(&mut case.test.steps, expected);
        return;
    }
    let text = part.text();
    if part.is_one_step && !part.lines.first().is_some_and(|line| line.is_numbered()) {
        let one_step = format!("1. {}", without_lone_bullet(&text).replace('\n', "\n   "));
        step_cells::add_listed(&one_step, expected, Layout::RowAStep, &mut case.test.steps);
    } else if gherkin::add_script(&step_cells::without_numbers(&text), &mut case.test) {
        expect_at_the_end(&mut case.test.steps, expected);
    } else {
        step_cells::add_listed(&text, expected, Layout::AllInOneCell, &mut case.test.steps);
    }
}

fn add_table_of_steps(grid: &Grid, Head { at, header }: &Head, case: &mut Case) {
    for row in &grid.rows[at + 1..] {
        let mut cells = StepCells::of(header, row);
        if cells.actions.is_empty() {
            cells.actions = header.cells(row, Column::TITLE);
        }
        step_cells::add(&cells, Layout::RowAStep, case);
        for (at, cell) in row.cells.iter().enumerate() {
            let column = header.columns.get(at).copied().unwrap_or(Column::Keep);
            if column == Column::PRECONDITIONS {
                case.put(column, "", cell);
            } else if !column.is_of_a_step() && column != Column::ID && !cells.actions.contains(&cell.as_str()) {
                case.add_field(&header.field_name(at), cell);
            }
        }
    }
}
