//! Gherkin features. A scenario or an outline is one test, and what is Given is its preconditions.

use gherkin::{Feature, GherkinEnv, Scenario, StepType};

use super::Found;
use super::step_cells::add_line;
use super::text::{plain, tidy};
use crate::core::input;
use crate::core::model::{Millis, Origin, Step, TestCase};
use crate::error::{At, Result};

pub fn is_gherkin(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('@'));
    lines
        .find(|line| !line.starts_with('#') || line.contains("language:"))
        .is_some_and(|line| line.starts_with("Feature:") || line.starts_with('#'))
}

fn parse(text: &str) -> Result<Feature> {
    Feature::parse(text.replace("\r\n", "\n").replace('\r', "\n") + "\n", GherkinEnv::default())
        .at("it is not valid Gherkin")
}

pub fn read(text: &str, place: &str, source: &str, found: &mut Found) -> Result<()> {
    input::check_piece(text.len(), "a Gherkin file")?;
    if text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#')) {
        found.skip(place.to_owned(), "it is empty, or holds only comments");
        return Ok(());
    }
    let feature = parse(&text.replace('\u{a0}', " "))?;
    let in_rules =
        feature.rules.iter().flat_map(|rule| rule.scenarios.iter().map(move |scenario| (Some(rule), scenario)));
    for (rule, scenario) in feature.scenarios.iter().map(|scenario| (None, scenario)).chain(in_rules) {
        let mut test = TestCase {
            suite: tidy(&feature.name),
            feature: rule.map(|rule| tidy(&rule.name)).unwrap_or_default(),
            description: tidy(&scenario.name),
            summary: tidy(scenario.description.as_deref().unwrap_or_default()),
            origin: Origin { source: source.to_owned(), ..Origin::default() },
            ..TestCase::default()
        };
        let backgrounds = feature.background.iter().chain(rule.and_then(|rule| rule.background.as_ref()));
        backgrounds
            .flat_map(|background| &background.steps)
            .for_each(|step| add_line(&mut test.preconditions, &wording(step)));
        add_steps(scenario, &mut test.preconditions, &mut test.steps);
        for table in scenario.examples.iter().filter_map(|examples| examples.table.as_ref()) {
            add_line(&mut test.summary, &format!("Examples:\n{}", rows(table)));
        }
        let tags = || scenario.tags.iter().chain(&feature.tags);
        let priority = tags().find_map(|tag| {
            tag.to_lowercase()
                .split_once("priority")
                .map(|(_, rest)| rest.trim_matches(['(', ')', ':', '=', '-', '_']).to_owned())
        });
        if tags().next().is_some() {
            add_line(
                &mut test.summary,
                &format!("Tags: {}", tags().map(String::as_str).collect::<Vec<_>>().join(", ")),
            );
        }
        found.add_foreign(
            test,
            format!("{place}, line {}", scenario.position.line),
            ("", Millis::SECOND),
            &priority.unwrap_or_default(),
        )?;
    }
    Ok(())
}

/// Steps with no scenario around them, as Zephyr and Xray keep them.
pub fn read_script(script: &str, preconditions: &mut String, steps: &mut Vec<Step>) {
    match parse(&format!("Feature: f\nScenario: s\n{script}"))
        .ok()
        .filter(|feature| matches!(&feature.scenarios[..], [only] if only.description.is_none()))
    {
        Some(feature) => add_steps(&feature.scenarios[0], preconditions, steps),
        None => steps.push(Step { action: plain(script), expected: String::new() }),
    }
}

fn add_steps(scenario: &Scenario, preconditions: &mut String, steps: &mut Vec<Step>) {
    for step in &scenario.steps {
        match (step.ty, steps.last_mut()) {
            (StepType::Given, _) => add_line(preconditions, &wording(step)),
            (StepType::When, _) => steps.push(Step { action: wording(step), expected: String::new() }),
            (StepType::Then, Some(last)) => add_line(&mut last.expected, &wording(step)),
            (StepType::Then, None) => steps.push(Step { action: String::new(), expected: wording(step) }),
        }
    }
}

fn wording(step: &gherkin::Step) -> String {
    let mut text = tidy(&step.value);
    step.table.iter().for_each(|table| add_line(&mut text, &rows(table)));
    // On one line, so that it stays one phrase.
    text.extend(step.docstring.iter().flat_map(|more| more.split_whitespace()).flat_map(|word| [" ", word]));
    text
}

fn rows(table: &gherkin::Table) -> String {
    table.rows.iter().map(|row| format!("| {} |", row.join(" | "))).collect::<Vec<_>>().join("\n")
}
