//! The XML exports of TestRail, TestLink and Zephyr Scale.

use roxmltree::{Document, Node};

use super::case::{Case, names_in};
use super::columns::Column;
use super::document::cells::add_step_cells;
use super::found::Found;
use super::headings::meaning_of_label;
use super::step_cells::{self, Spread, StepCells};
use super::text::{add_line, from_html, plain, suite_path, tidy};
use super::tool_steps::add_data;
use super::xml_tree::{child, parse};
use crate::core::model::{Millis, Step};
use crate::error::{Result, refuse};

/// How one tool writes its cases.
struct Format {
    tool: &'static str,
    case_tag: &'static str,
    read_case: fn(Node, &mut Case),
}

impl Format {
    fn of(document: &Document) -> Option<Self> {
        let root = document.root_element();
        let has = |tag: &str| root.descendants().any(|node| node.has_tag_name(tag));
        // JUnit's results have suites and cases too, and Runorder's order of a plan has only links to cases.
        let is_junit = root.descendants().any(|node| node.has_attribute("classname") || node.has_attribute("failures"));
        match root.tag_name().name() {
            "suite" | "sections" if has("case") => {
                Some(Self { tool: "testrail", case_tag: "case", read_case: testrail })
            }
            "testsuite" | "testcases" | "testplan" if !is_junit && !has("executables") => {
                Some(Self { tool: "testlink", case_tag: "testcase", read_case: testlink })
            }
            "project" if has("testCases") => Some(Self { tool: "zephyr", case_tag: "testCase", read_case: zephyr }),
            _ => None,
        }
    }
}

pub fn is_export(text: &str) -> Result<bool> {
    Ok(Format::of(&parse(text)?).is_some())
}

pub fn read(text: &str, place: &str, found: &mut Found) -> Result<()> {
    let document = parse(text)?;
    let Some(format) = Format::of(&document) else {
        let root = document.root_element().tag_name().name();
        refuse!("this XML, which begins with <{root}>, is no export of cases from TestRail, TestLink or Zephyr Scale");
    };
    let mut line = 1;
    let mut counted_to = 0;
    for node in document.descendants().filter(|node| node.has_tag_name(format.case_tag)) {
        let between = document.input_text().get(counted_to..node.range().start).unwrap_or_default();
        line += between.matches('\n').count();
        counted_to = node.range().start;
        let mut case = Case::at(format!("{place}, line {line}"));
        (format.read_case)(node, &mut case);
        case.test.origin.tool = format.tool.into();
        if case.test.description.is_empty() && case.test.id.is_empty() {
            found.skip(case.place, "the case has no title and no id");
        } else {
            found.add_case(case)?;
        }
    }
    Ok(())
}

fn children<'a, 'b>(node: Node<'a, 'b>, path: &str) -> impl Iterator<Item = Node<'a, 'b>> + use<'a, 'b> {
    child(node, path).into_iter().flat_map(|parent| parent.children()).filter(Node::is_element)
}

fn text(node: Node, path: &str) -> String {
    let parts = child(node, path)
        .into_iter()
        .flat_map(|found| found.descendants())
        .filter(Node::is_text)
        .filter_map(|part| part.text());
    parts.collect::<String>().trim().to_owned()
}

fn sections(node: Node, tag: &str, name: impl Fn(Node) -> String) -> String {
    let names: Vec<String> = node.ancestors().filter(|outer| outer.has_tag_name(tag)).map(name).collect();
    suite_path(names.iter().rev().map(String::as_str))
}

/// The texts within `node`, or its `name`s where it has only those, between commas.
fn all_texts(node: Node) -> String {
    let inner = child(node, "value").unwrap_or(node);
    let texts = inner.descendants().filter(Node::is_text).filter_map(|part| part.text());
    let names = inner.children().filter_map(|part| part.attribute("name"));
    let mut parts: Vec<String> = names.map(plain).collect();
    if parts.is_empty() {
        parts = texts.map(plain).filter(|text| !text.is_empty()).collect();
    }
    parts.join(", ")
}

/// Keeps the children of `node` that are not among the `known` as fields, under their tags.
fn keep_others(node: Node, known: &str, case: &mut Case) {
    for other in node.children().filter(Node::is_element) {
        let tag = other.tag_name().name();
        if !known.split_whitespace().any(|word| word == tag) {
            case.add_field(tag, &all_texts(other));
        }
    }
}

/// A team's own field may hold preconditions or a script.
fn add_custom_field(name: &str, text: &str, case: &mut Case) {
    match meaning_of_label(name) {
        Some(Column::Script) if !text.is_empty() => step_cells::add_script(text, case),
        Some(column @ (Column::PRECONDITIONS | Column::SUMMARY | Column::Postconditions)) => {
            case.put(column, name, text)
        }
        _ => case.add_field(name, text),
    }
}

fn add_steps_of_two_fields(actions: &str, expected: &str, case: &mut Case) {
    add_step_cells(&StepCells::two(actions, expected), Spread::OneCell, case);
}

fn set_estimate_and_priority(case: &mut Case, estimate: &str, unit: Millis, priority: &str) {
    case.set_estimate(estimate, Millis::parse(estimate, unit));
    case.set_priority(priority);
}

fn testrail(node: Node, case: &mut Case) {
    const STEP_FIELDS: [&str; 5] = ["steps", "expected", "steps_separated", "mission", "goals"];
    case.test.id = text(node, "id");
    case.test.suite = sections(node, "section", |section| text(section, "name"));
    case.test.description = tidy(&text(node, "title"));
    case.test.covers = names_in(&text(node, "references")).map(tidy).collect();
    set_estimate_and_priority(case, &text(node, "estimate"), Millis::SECOND, &text(node, "priority"));
    keep_others(node, "id title references estimate priority custom", case);
    for field in children(node, "custom").filter(|field| !STEP_FIELDS.contains(&field.tag_name().name())) {
        add_custom_field(field.tag_name().name(), &all_texts(field), case);
    }
    add_steps_of_two_fields(&text(node, "custom/steps"), &text(node, "custom/expected"), case);
    for step in children(node, "custom/steps_separated") {
        let mut action = plain(&text(step, "content"));
        add_line(&mut action, &plain(&text(step, "additional_info")));
        case.test.steps.push(Step { action, expected: plain(&text(step, "expected")) });
    }
    add_steps_of_two_fields(&text(node, "custom/mission"), &text(node, "custom/goals"), case);
}

fn testlink(node: Node, case: &mut Case) {
    const KNOWN: &str = "externalid fullexternalid version summary preconditions importance estimated_exec_duration steps \
        expectedresults requirements custom_fields node_order exec_order attachments is_open active";
    let html = |node, path| from_html(&text(node, path));
    case.test.id = text(node, "externalid");
    case.test.suite = sections(node, "testsuite", |suite| tidy(suite.attribute("name").unwrap_or_default()));
    case.test.description = tidy(node.attribute("name").unwrap_or_default());
    case.test.summary = html(node, "summary");
    case.test.preconditions = html(node, "preconditions");
    let requirements = children(node, "requirements").map(|requirement| text(requirement, "doc_id"));
    case.test.covers = requirements.filter(|id| !id.is_empty()).collect();
    case.test.origin.version = text(node, "version");
    case.test.origin.external_id = text(node, "fullexternalid");
    // The export of a plan gives the project's prefix once.
    let prefix = text(node.document().root_element(), "testproject/prefix");
    if case.test.origin.external_id.is_empty() && !prefix.is_empty() {
        case.test.origin.external_id = format!("{prefix}-{}", case.test.id);
    }
    set_estimate_and_priority(case, &text(node, "estimated_exec_duration"), Millis::MINUTE, &text(node, "importance"));
    for step in children(node, "steps") {
        case.test.steps.push(Step { action: html(step, "actions"), expected: html(step, "expectedresults") });
    }
    // Before version 1.9 a case had one field for all its steps.
    if case.test.steps.is_empty() {
        add_steps_of_two_fields(&html(node, "steps"), &html(node, "expectedresults"), case);
    }
    keep_others(node, KNOWN, case);
    for field in children(node, "custom_fields") {
        add_custom_field(&text(field, "name"), &html(field, "value"), case);
    }
}

fn zephyr(node: Node, case: &mut Case) {
    const KNOWN: &str =
        "folder component name objective issues precondition estimatedTime priority testScript customFields";
    case.test.id = tidy(node.attribute("key").unwrap_or_default());
    case.test.suite = tidy(&text(node, "folder"));
    case.test.feature = tidy(&text(node, "component"));
    case.test.description = tidy(&text(node, "name"));
    case.test.summary = plain(&text(node, "objective"));
    case.test.preconditions = plain(&text(node, "precondition"));
    case.test.covers = children(node, "issues").map(|issue| text(issue, "key")).filter(|key| !key.is_empty()).collect();
    set_estimate_and_priority(case, &text(node, "estimatedTime"), Millis(1), &text(node, "priority"));
    for inner in children(node, "testScript/steps") {
        let mut step =
            Step { action: plain(&text(inner, "description")), expected: plain(&text(inner, "expectedResult")) };
        add_data(&mut step, &plain(&text(inner, "testData")));
        case.test.steps.push(step);
    }
    step_cells::add_script(&text(node, "testScript/details"), case);
    keep_others(node, KNOWN, case);
    for field in children(node, "customFields") {
        add_custom_field(field.attribute("name").unwrap_or("customField"), &all_texts(field), case);
    }
}
