//! XML as a tree, within the limits on its size.

use roxmltree::{Document, Node, ParsingOptions};

use crate::core::model::limits;
use crate::error::{At, Result};

pub fn parse(text: &str) -> Result<Document<'_>> {
    check_size(text)?;
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: limits::XML_NODES as u32, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options).at("it is not well-formed XML, or has too many elements")
}

/// The parser recurses, so a file could nest deeply enough to overflow the stack; and it has no limit on attributes.
fn check_size(text: &str) -> Result<()> {
    let mut depth: usize = 0;
    let mut parts = 0;
    let mut rest = text;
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

/// The end of a path of children, such as `custom/steps`.
pub fn child<'a, 'b>(node: Node<'a, 'b>, path: &str) -> Option<Node<'a, 'b>> {
    path.split('/').try_fold(node, |node, tag| node.children().find(|child| child.has_tag_name(tag)))
}

/// Whatever its namespace.
pub fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}
