//! Gherkin features. Each scenario or outline is one test, whose first Givens are its preconditions.

mod syntax;

use syntax::{Keyword, Kind, LANGUAGES, Language, Parsed, Section, row_text};
use unicode_normalization::UnicodeNormalization;

use super::case::Case;
use super::found::Found;
use super::text::{add_line, with_plain_lines};
use crate::core::input;
use crate::core::model::steps::expect_at_the_end;
use crate::core::model::{Step, TestCase};
use crate::error::{At, Result, refuse};

const ENGLISH: &str = "en";

pub fn is_gherkin(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with(['@', '#']));
    syntax::stated_language(text).is_some() || first.is_some_and(|line| line.starts_with("Feature:"))
}

pub fn read(text: &str, place: &str, found: &mut Found) -> Result<()> {
    input::check_piece(text.len(), "a Gherkin file")?;
    let text: String = with_plain_lines(text).nfc().collect();
    let code = syntax::stated_language(&text).unwrap_or(ENGLISH);
    let Some(language) = LANGUAGES.get(code) else { refuse!("Gherkin has no language \"{code}\"") };
    let Parsed { sections, flaw } = syntax::parse(&text, language).at("it is not valid Gherkin")?;
    if let Some((line, flaw)) = flaw {
        found
            .notices
            .push(format!("{place}, line {line}: {flaw}. It is read as it stands, but Cucumber would refuse it."));
    }
    let Some(feature) = sections.first() else {
        found.skip(place, "it is empty, or holds only comments");
        return Ok(());
    };
    if !sections.iter().any(|section| section.kind == Kind::Scenario) {
        found.skip(place, "the feature has no scenario");
    }
    let mut rule: Option<&Section> = None;
    let mut feature_background = None;
    let mut rule_background = None;
    for (at, section) in sections.iter().enumerate() {
        match section.kind {
            Kind::Rule => {
                rule = Some(section);
                rule_background = None;
            }
            Kind::Background if rule.is_some() => rule_background = Some(section),
            Kind::Background => feature_background = Some(section),
            Kind::Scenario => {
                let mut case = Case::at(format!("{place}, line {}", section.line));
                case.test.suite.clone_from(&feature.name);
                case.test.feature = rule.map(|rule| rule.name.clone()).unwrap_or_default();
                case.test.description.clone_from(&section.name);
                case.test.summary.clone_from(&section.description);
                for background in [feature_background, rule_background].into_iter().flatten() {
                    for step in &background.steps {
                        add_line(&mut case.test.preconditions, &step.text);
                    }
                }
                add_scenario(&sections[at..], &mut case.test);
                add_tags([Some(section), rule, Some(feature)].into_iter().flatten(), &mut case);
                found.add_case(case)?;
            }
            Kind::Feature | Kind::Examples => {}
        }
    }
    Ok(())
}

fn add_tags<'a>(sections: impl Iterator<Item = &'a Section>, case: &mut Case) {
    let tags: Vec<&str> = sections.flat_map(|section| &section.tags).map(String::as_str).collect();
    case.add_field("Tags", &tags.join(", "));
    for tag in tags {
        if let Some((_, priority)) = tag.to_lowercase().split_once("priority") {
            case.set_priority(priority.trim_matches(['(', ')', ':', '=', '-', '_']));
            break;
        }
    }
}

/// Adds steps that have no feature around them, as tools keep them in a cell. Says whether `script` is such steps.
pub fn add_script(script: &str, test: &mut TestCase) -> bool {
    let mut lines = script.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '@']));
    let Some(first) = lines.next() else { return false };
    for language in std::iter::once(&LANGUAGES[ENGLISH]).chain(LANGUAGES.values()) {
        if let Some(sections) = script_in(language, script, first) {
            add_line(&mut test.summary, &sections[0].description);
            add_scenario(&sections, test);
            return true;
        }
    }
    false
}

/// One scenario, and its examples.
fn script_in(language: &Language, script: &str, first_line: &str) -> Option<Vec<Section>> {
    let has_title = language.section(first_line, Some(Kind::Feature)).is_some_and(|(kind, _)| kind == Kind::Scenario);
    if !has_title && language.step(first_line)?.keyword == Keyword::And {
        return None;
    }
    let mut sections = syntax::parse(&language.around(script, has_title), language).ok()?.sections;
    sections.remove(0);
    let (scenario, others) = sections.split_first()?;
    // A plain sentence may begin with "When" too.
    let has = |keyword| scenario.steps.iter().any(|step| step.keyword == keyword);
    let keywords = [Keyword::Given, Keyword::When, Keyword::Then].into_iter().filter(|&keyword| has(keyword)).count();
    if keywords >= 2 && others.iter().all(|other| other.kind == Kind::Examples) { Some(sections) } else { None }
}

/// `sections` begins with the scenario, and its examples follow.
fn add_scenario(sections: &[Section], test: &mut TestCase) {
    let mut placeholders = Vec::new();
    for examples in sections[1..].iter().take_while(|section| section.kind == Kind::Examples) {
        placeholders.extend(examples.rows.first().into_iter().flatten().map(|name| format!("<{name}>")));
        add_line(&mut test.summary, format!("Examples: {}", examples.name).trim_end());
        add_line(&mut test.summary, &examples.description);
        for row in &examples.rows {
            add_line(&mut test.summary, &row_text(row));
        }
    }
    let steps = &sections[0].steps;
    // Where every step opens with `*`, they are what the tester does.
    let mut keyword =
        if steps.iter().all(|step| step.keyword == Keyword::And) { Keyword::When } else { Keyword::Given };
    let mut has_begun = false;
    for step in steps {
        if step.keyword != Keyword::And {
            keyword = step.keyword;
        }
        has_begun |= keyword != Keyword::Given;
        // What changes from one example to the next cannot be prepared once.
        let varies = placeholders.iter().any(|placeholder| step.text.contains(placeholder));
        if keyword == Keyword::Then {
            expect_at_the_end(&mut test.steps, &step.text);
        } else if has_begun || varies {
            test.steps.push(Step { action: step.text.clone(), expected: String::new() });
        } else {
            add_line(&mut test.preconditions, &step.text);
        }
    }
}
