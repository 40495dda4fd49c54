//! The guide as the window previews it: the sentences of the exported page, as plain lines.

use super::{GuideForm, TitledGuide};
use crate::core::exchange::write::guide::{GuideText, Job, TestText};

#[derive(Debug, Clone, PartialEq)]
pub enum Line {
    Plain(String),
    Quiet(String),
    /// What is there or done already.
    Spared(String),
    Job(String),
    Wait(String),
    Step {
        number: usize,
        action: String,
        expected: String,
    },
}

/// The opening of the guide, a setup group's, or a test.
#[derive(Debug, Clone, PartialEq)]
pub struct Block {
    pub heading: String,
    pub section: String,
    pub lines: Vec<Line>,
}

impl TitledGuide {
    pub fn preview(&self, form: GuideForm) -> Vec<Block> {
        let text = GuideText::of(&self.guide, &self.title);
        let figures: Vec<String> = text.figures.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        let lines = vec![Line::Plain(figures.join("  ·  ")), Line::Quiet(text.advice.join(" "))];
        let mut blocks = vec![Block { heading: text.title, section: String::new(), lines }];
        let has_several_groups = text.groups.len() > 1;
        for group in text.groups {
            if !group.clearing.is_empty() {
                let lines = group.clearing.iter().map(|job| job_line(job, form)).collect();
                blocks.push(Block { heading: group.clearing_heading, section: String::new(), lines });
            }
            let mut lines: Vec<Line> = group.setups.iter().map(|job| job_line(job, form)).collect();
            lines.extend(group.start.into_iter().map(Line::Plain));
            if has_several_groups || !lines.is_empty() {
                blocks.push(Block { heading: group.heading, section: String::new(), lines });
            }
            blocks.extend(group.tests.into_iter().map(|test| test_block(test, form)));
        }
        blocks
    }
}

fn job_line(job: &Job, form: GuideForm) -> Line {
    Line::Job(if form == GuideForm::Full { job.line() } else { job.what.clone() })
}

fn test_block(test: TestText, form: GuideForm) -> Block {
    let is_full = form == GuideForm::Full;
    let mut lines = Vec::new();
    if is_full {
        lines.push(Line::Quiet(test.summary));
    }
    lines.push(Line::Plain(test.devices));
    lines.push(Line::Plain(test.cluster));
    lines.extend(test.jobs.iter().map(|job| job_line(job, form)));
    lines.push(Line::Spared(test.check));
    lines.push(Line::Wait(test.wait_before));
    if is_full && !test.preconditions.is_empty() {
        lines.push(Line::Quiet(format!("Preconditions as written: {}", test.preconditions)));
    }
    lines.push(Line::Spared(test.opening));
    if is_full {
        let unfolded = if test.is_folded { Vec::new() } else { test.opening_steps };
        for step in unfolded.into_iter().chain(test.steps) {
            lines.push(Line::Step { number: step.number, action: step.action, expected: step.expected });
        }
    }
    lines.push(Line::Wait(test.wait_after));
    lines.retain(|line| !matches!(line, Line::Plain(text) | Line::Quiet(text) | Line::Spared(text) | Line::Wait(text) if text.is_empty()));
    Block { heading: format!("{}. {} [{}]", test.position, test.title, test.id), section: test.section, lines }
}
