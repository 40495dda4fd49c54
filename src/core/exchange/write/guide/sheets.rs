//! The guide as tables. Filled in, the one with every step is read by `runorder record`.

use std::path::Path;

use super::text::{GroupText, GuideText, Job, TestText};
use crate::core::exchange::read::grids_of;
use crate::core::exchange::write::{Cell, Sheet};
use crate::core::model::{Millis, steps};
use crate::core::plan::{Guide, GuideGroup, GuideStep};

const COLUMNS: [&str; 18] = [
    "setup group",
    "position",
    "id",
    "section",
    "description",
    "devices",
    "prepare",
    "preparation (s)",
    "setup (s)",
    "already there",
    "preconditions",
    "steps",
    "expected",
    "leaves",
    "environment",
    "verdict",
    "defects",
    "note",
];

/// Whether the file is a guide with a verdict, a defect or a note in it.
pub fn is_filled_in(path: &Path) -> bool {
    let grids = if path.is_file() { grids_of(path).unwrap_or_default() } else { Vec::new() };
    for grid in grids {
        let Some((header, rows)) = grid.rows.split_first() else { continue };
        let column = |heading: &str| header.cells.iter().position(|own| own == heading);
        let mut to_fill_in = ["verdict", "defects", "note"].into_iter().filter_map(column);
        if column("prepare").is_some() && to_fill_in.any(|at| rows.iter().any(|row| !row.cell(at).is_empty())) {
            return true;
        }
    }
    false
}

pub fn totals(text: &GuideText) -> Sheet {
    let figures = text.figures.iter().map(|(name, value)| vec![Cell::from(*name), value.as_str().into()]);
    let advice = text.advice.iter().map(|line| vec![Cell::from(*line)]);
    let to_fill_in = ["Tester", "Build"].map(|name| vec![Cell::from(name)]);
    Sheet::new("Totals", ["Guide", &text.title], to_fill_in.into_iter().chain(figures).chain(advice))
}

pub fn overview(guide: &Guide) -> Sheet {
    let mut rows = Vec::new();
    for (step, position) in guide.steps().zip(1usize..) {
        let mut needs = Vec::new();
        for mark in &step.marks {
            let Some(need) = &mark.need else { continue };
            needs.push(guide.on_device(need, &mark.device) + if mark.is_reused() { " (reused)" } else { "" });
        }
        rows.push(vec![
            position.into(),
            step.test.id.as_str().into(),
            step.test.description.as_str().into(),
            needs.join("\n").into(),
            leaves(guide, step).into(),
            step.time().into(),
        ]);
    }
    Sheet::new("Overview", ["position", "id", "description", "needs", "leaves", "preparation (s)"], rows)
}

pub fn every_step(guide: &Guide, text: &GuideText) -> Sheet {
    let mut rows = Vec::new();
    for ((group, group_text), number) in guide.setup_groups.iter().zip(&text.groups).zip(1usize..) {
        if !group.clearing.is_empty() {
            rows.push(row([
                ("setup group", number.into()),
                ("description", group_text.clearing_heading.as_str().into()),
                ("prepare", lines(group_text.clearing.iter().map(Job::line)).into()),
            ]));
        }
        rows.push(row_of_group(number, guide, group, group_text));
        for (step, test_text) in group.steps.iter().zip(&group_text.tests) {
            rows.push(row_of_test(number, guide, step, test_text));
        }
    }
    Sheet::new("Steps", COLUMNS, rows)
}

fn row_of_group(number: usize, guide: &Guide, group: &GuideGroup, text: &GroupText) -> Vec<Cell> {
    let devices = if guide.has_second_device { &group.devices[..] } else { &[] };
    row([
        ("setup group", number.into()),
        ("description", text.heading.as_str().into()),
        ("devices", devices.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ").into()),
        ("prepare", lines(text.setups.iter().map(Job::line)).into()),
        ("setup (s)", group.setups.iter().map(|task| task.time).sum::<Millis>().into()),
        ("already there", text.start.join("\n").into()),
    ])
}

fn row_of_test(group: usize, guide: &Guide, step: &GuideStep, text: &TestText) -> Vec<Cell> {
    let prepare = text.jobs.iter().map(Job::line).chain([text.wait_before.clone(), text.cluster.clone()]);
    let actions = [text.opening.clone(), steps::write_actions(&step.test.steps), text.wait_after.clone()];
    row([
        ("setup group", group.into()),
        ("position", text.position.into()),
        ("id", text.id.as_str().into()),
        ("section", text.section.as_str().into()),
        ("description", text.title.as_str().into()),
        ("devices", text.devices.as_str().into()),
        ("prepare", lines(prepare).into()),
        ("preparation (s)", step.time().into()),
        ("already there", text.check.as_str().into()),
        ("preconditions", step.test.preconditions.as_str().into()),
        ("steps", lines(actions).into()),
        ("expected", steps::write_expected(&step.test.steps).into()),
        ("leaves", leaves(guide, step).into()),
    ])
}

fn row<const N: usize>(filled: [(&str, Cell); N]) -> Vec<Cell> {
    let cell = |column: &&str| filled.iter().find(|(name, _)| name == column).map(|(_, cell)| cell.clone());
    COLUMNS.iter().map(|column| Cell::from(cell(column))).collect()
}

fn lines(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

fn leaves(guide: &Guide, step: &GuideStep) -> String {
    let changed = step.marks.iter().filter(|mark| mark.is_changed());
    lines(changed.map(|mark| guide.on_device(&mark.left_in_words, &mark.device)))
}

impl Job {
    /// "Add 2 contacts (58 s). Contacts > New."
    pub fn line(&self) -> String {
        let mut line = self.what.clone();
        if !self.time.is_empty() {
            line.extend([" (", &self.time, ")"]);
        }
        if !self.how.is_empty() {
            line.extend([". ", &self.how]);
        }
        line
    }
}
