//! The XML exports of TestRail, TestLink and Zephyr Scale.

use roxmltree::{Document, Node, ParsingOptions};

use super::Found;
use super::step_cells::{self, add_data, add_line};
use super::text::{from_html, plain, tidy};
use crate::core::model::{Millis, Origin, Step, TestCase, limits};
use crate::error::{At, Result, refuse};

pub fn parse(text: &str) -> Result<Document<'_>> {
    check_size(text)?;
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: limits::XML_NODES as u32, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options).at("it is not well-formed XML, or has too many elements")
}

pub fn read(text: &str, place: &str, source: &str, found: &mut Found) -> Result<()> {
    let document = parse(text)?;
    let (tag, read_case): (&str, fn(Node) -> Case) = match document.root_element().tag_name().name() {
        "suite" | "sections" => ("case", testrail),
        "testsuite" | "testcases" => ("testcase", testlink),
        "project" => ("testCase", zephyr),
        other => refuse!("XML that begins with <{other}> is no export of TestRail, TestLink or Zephyr Scale"),
    };
    let (mut line, mut counted_to) = (1, 0);
    for node in document.descendants().filter(|node| node.has_tag_name(tag)) {
        line += document
            .input_text()
            .get(counted_to..node.range().start)
            .map_or(0, |between| between.matches('\n').count());
        counted_to = node.range().start;
        let (mut case, place) = (read_case(node), format!("{place}, line {line}"));
        if case.test.description.is_empty() && case.test.id.is_empty() {
            found.skip(place, "the case has no title and no id");
            continue;
        }
        case.test.origin.source = source.to_owned();
        case.test.origin.tool = match tag {
            "case" => "testrail".into(),
            "testcase" => "testlink".into(),
            _ => "zephyr".into(),
        };
        found.add_foreign(case.test, place, (&case.estimate.0, case.estimate.1), &case.priority)?;
    }
    Ok(())
}

/// The parser recurses, so a file could nest deeply enough to overflow the stack; and it has no limit on attributes.
fn check_size(text: &str) -> Result<()> {
    let (mut depth, mut parts, mut rest) = (0usize, 0, text);
    while let Some((_, tag)) = rest.split_once('<') {
        let end = [("![CDATA[", "]]>"), ("!--", "-->")]
            .into_iter()
            .find(|(start, _)| tag.starts_with(start))
            .map_or(">", |(_, end)| end);
        let (inside, after) = tag.split_once(end).unwrap_or((tag, ""));
        depth = if inside.starts_with('/') {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!inside.starts_with(['!', '?']) && !inside.ends_with('/'))
        };
        limits::at_most(depth, limits::NESTING, "levels of nesting")?;
        if !inside.starts_with(['/', '!', '?']) {
            parts += 1 + inside.matches('=').count();
            limits::at_most(parts, limits::XML_NODES, "elements and attributes")?;
        }
        rest = after;
    }
    Ok(())
}

struct Case {
    test: TestCase,
    estimate: (String, Millis),
    priority: String,
}

fn child<'a, 'b>(node: Node<'a, 'b>, path: &str) -> Option<Node<'a, 'b>> {
    path.split('/').try_fold(node, |node, tag| node.children().find(|child| child.has_tag_name(tag)))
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
    let mut names: Vec<String> =
        node.ancestors().filter(|outer| outer.has_tag_name(tag)).map(name).filter(|name| !name.is_empty()).collect();
    names.reverse();
    names.join(" > ")
}

fn steps_in_two_fields(actions: &str, expected: &str) -> Vec<Step> {
    let filled = |text| Vec::from_iter(Some(text).filter(|text: &&str| !text.is_empty()));
    step_cells::read(&filled(actions), &filled(expected), &[])
}

fn testrail(case: Node) -> Case {
    let mut steps = steps_in_two_fields(&text(case, "custom/steps"), &text(case, "custom/expected"));
    for step in children(case, "custom/steps_separated") {
        let mut action = plain(&text(step, "content"));
        add_line(&mut action, &plain(&text(step, "additional_info")));
        steps.push(Step { action, expected: plain(&text(step, "expected")) });
    }
    steps.extend(steps_in_two_fields(&text(case, "custom/mission"), &text(case, "custom/goals")));
    let test = TestCase {
        id: text(case, "id"),
        suite: sections(case, "section", |section| text(section, "name")),
        description: tidy(&text(case, "title")),
        preconditions: plain(&text(case, "custom/preconds")),
        covers: text(case, "references").split(',').map(tidy).filter(|name| !name.is_empty()).collect(),
        steps,
        ..TestCase::default()
    };
    Case { test, estimate: (text(case, "estimate"), Millis::SECOND), priority: text(case, "priority") }
}

fn testlink(case: Node) -> Case {
    let html = |node, path| from_html(&text(node, path));
    let mut steps: Vec<Step> = children(case, "steps")
        .map(|step| Step { action: html(step, "actions"), expected: html(step, "expectedresults") })
        .collect();
    // Before version 1.9 a case had one field for all its steps.
    if steps.is_empty() {
        steps = steps_in_two_fields(&html(case, "steps"), &html(case, "expectedresults"));
    }
    let test = TestCase {
        id: text(case, "externalid"),
        suite: sections(case, "testsuite", |suite| tidy(suite.attribute("name").unwrap_or_default())),
        description: tidy(case.attribute("name").unwrap_or_default()),
        summary: html(case, "summary"),
        preconditions: html(case, "preconditions"),
        covers: children(case, "requirements")
            .map(|requirement| text(requirement, "doc_id"))
            .filter(|id| !id.is_empty())
            .collect(),
        steps,
        origin: Origin {
            version: text(case, "version"),
            external_id: text(case, "fullexternalid"),
            ..Origin::default()
        },
        ..TestCase::default()
    };
    Case { test, estimate: (text(case, "estimated_exec_duration"), Millis::MINUTE), priority: text(case, "importance") }
}

fn zephyr(case: Node) -> Case {
    let (mut preconditions, mut steps) = (plain(&text(case, "precondition")), Vec::new());
    for node in children(case, "testScript/steps") {
        let mut step =
            Step { action: plain(&text(node, "description")), expected: plain(&text(node, "expectedResult")) };
        add_data(&mut step, &plain(&text(node, "testData")));
        steps.push(step);
    }
    match (child(case, "testScript").and_then(|script| script.attribute("type")), text(case, "testScript/details")) {
        (Some("bdd"), script) => super::gherkin::read_script(&script, &mut preconditions, &mut steps),
        (_, script) => steps.extend(steps_in_two_fields(&script, "")),
    }
    let test = TestCase {
        id: tidy(case.attribute("key").unwrap_or_default()),
        suite: tidy(&text(case, "folder")),
        feature: tidy(&text(case, "component")),
        description: tidy(&text(case, "name")),
        summary: plain(&text(case, "objective")),
        covers: children(case, "issues").map(|issue| text(issue, "key")).filter(|key| !key.is_empty()).collect(),
        preconditions,
        steps,
        ..TestCase::default()
    };
    Case { test, estimate: (text(case, "estimatedTime"), Millis(1)), priority: text(case, "priority") }
}
