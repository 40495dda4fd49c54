//! The styles, the lists and the symbol fonts of a Word file.

use roxmltree::Node;
use rustc_hash::FxHashMap;

use crate::core::exchange::read::xml_tree::{self as xml, attribute, child};
use crate::core::model::limits;
use crate::error::Result;

const DEEPEST_HEADING: u8 = 6;

/// What a style says, or a paragraph by itself. `None` leaves it to the style that it is based on.
#[derive(Default, Clone)]
pub struct Look {
    pub heading: Option<u8>,
    pub list: Option<String>,
    pub list_level: Option<u8>,
    pub is_bold: Option<bool>,
    is_hidden: Option<bool>,
    is_struck_out: Option<bool>,
    /// A line of a table of contents.
    pub is_contents: bool,
    based_on: Option<String>,
}

impl Look {
    /// Of a style, a paragraph or a run.
    fn of(node: Node) -> Self {
        let name = value(node, "name").unwrap_or_default().to_lowercase();
        let outline_level = value(node, "pPr/outlineLvl").and_then(|level| level.parse::<u8>().ok());
        let based_on = value(node, "basedOn").or(value(node, "pPr/pStyle")).or(value(node, "rPr/rStyle"));
        Self {
            heading: heading_level(&name)
                .or(outline_level.filter(|&level| level < DEEPEST_HEADING).map(|level| level + 1)),
            list: value(node, "pPr/numPr/numId").map(String::from),
            list_level: value(node, "pPr/numPr/ilvl").and_then(|level| level.parse().ok()),
            is_bold: switch(node, "b"),
            is_hidden: switch(node, "vanish"),
            is_struck_out: switch(node, "strike").max(switch(node, "dstrike")),
            is_contents: name.starts_with("toc "),
            based_on: based_on.map(String::from),
        }
    }

    /// Whether a run of this look is to be read, in a paragraph of that look.
    pub fn shows_in(&self, paragraph: &Self) -> bool {
        self.is_hidden.or(paragraph.is_hidden) != Some(true)
            && self.is_struck_out.or(paragraph.is_struck_out) != Some(true)
    }
}

pub fn value<'a>(node: Node<'a, '_>, path: &str) -> Option<&'a str> {
    attribute(child(node, path)?, "val")
}

/// What a sign shows as. Symbol fonts have their own codes, which Word may store from U+F000 on.
pub fn symbol(sign: char, font: Option<&str>) -> char {
    /// Each font's signs from some code on. A space stands for one that has no plain form.
    const FONTS: [(&str, u32, &str); 7] = [
        ("Symbol", 0x40, "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_ αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"),
        ("Symbol", 0xa2, "′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
        ("Symbol", 0xc6, "∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"),
        ("Wingdings", 0x4a, "☺ ☹"),
        ("Wingdings", 0x6c, "●❍■□□❑❒"),
        ("Wingdings", 0xa7, "▪☐"),
        ("Wingdings", 0xd7, "◄►▲▼    ←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳      ✗✓☒☑"),
    ];
    let code = u32::from(sign) & !0xf000;
    let Some(font) =
        font.filter(|font| code <= 0xff && (*font == "Symbol" || font.ends_with("dings") || font.contains("dings ")))
    else {
        return if sign == '\u{a0}' { ' ' } else { sign };
    };
    let mut ranges = FONTS.iter().filter(|(name, first, _)| *name == font && *first <= code);
    match ranges.find_map(|(_, first, signs)| signs.chars().nth((code - first) as usize).filter(|shown| *shown != ' '))
    {
        Some(shown) => shown,
        None if code == 0x20 || (font == "Symbol" && code < 0x40) => char::from(code as u8),
        None => char::REPLACEMENT_CHARACTER,
    }
}

/// A property of text that is on unless its value says otherwise, such as `b` for bold.
fn switch(node: Node, name: &str) -> Option<bool> {
    let property = child(child(node, "rPr")?, name)?;
    Some(!matches!(attribute(property, "val"), Some("0" | "false" | "off")))
}

fn heading_level(style: &str) -> Option<u8> {
    Some(style.to_lowercase().strip_prefix("heading")?.trim().parse::<u8>().ok()?.min(DEEPEST_HEADING))
}

/// By their ids, which are in the author's language. Their names are in English.
pub struct Styles(FxHashMap<String, Look>);

impl Styles {
    pub fn parse(text: &str) -> Result<Self> {
        let mut styles = FxHashMap::default();
        for style in xml::parse(text)?.descendants().filter(|node| node.has_tag_name("style")) {
            styles.insert(attribute(style, "styleId").unwrap_or_default().to_owned(), Look::of(style));
        }
        Ok(Self(styles))
    }

    /// Of a paragraph or a run, with all that it takes from its styles.
    pub fn look_of(&self, node: Node) -> Look {
        let mut look = Look::of(node);
        // Styles could be based on each other in a circle.
        for _ in 0..limits::NESTING {
            let Some(id) = look.based_on.take() else { break };
            let Some(style) = self.0.get(&id) else {
                look.heading = look.heading.or(heading_level(&id));
                break;
            };
            look.heading = look.heading.or(style.heading);
            look.list = look.list.or(style.list.clone());
            look.list_level = look.list_level.or(style.list_level);
            look.is_bold = look.is_bold.or(style.is_bold);
            look.is_hidden = look.is_hidden.or(style.is_hidden);
            look.is_struck_out = look.is_struck_out.or(style.is_struck_out);
            look.is_contents |= style.is_contents;
            look.based_on.clone_from(&style.based_on);
        }
        look
    }
}

/// What stands in front of an item.
pub enum Marker {
    Bullet,
    Number(usize),
    /// A number among letters, such as `TC-01`.
    Code(String),
}

#[derive(Default, Clone)]
struct Level {
    format: String,
    /// As in `TC-%1`.
    pattern: String,
    start: Option<u16>,
}

/// Word stores no numbers, so the items of each list and level are counted.
pub struct Lists {
    levels: FxHashMap<(String, u8), Level>,
    counts: FxHashMap<(String, u8), usize>,
}

impl Lists {
    pub fn parse(text: &str) -> Result<Self> {
        const LEVELS: usize = 9;
        let numbering = xml::parse(text)?;
        let named = |name| numbering.root_element().children().filter(move |node| node.has_tag_name(name));
        let kinds: FxHashMap<_, _> =
            named("abstractNum").map(|kind| (attribute(kind, "abstractNumId"), kind)).collect();
        let mut levels = FxHashMap::default();
        for list in named("num") {
            let Some(kind) = kinds.get(&value(list, "abstractNumId")) else { continue };
            let id = attribute(list, "numId").unwrap_or_default();
            for (level, depth) in kind.children().filter(|node| node.has_tag_name("lvl")).take(LEVELS).zip(0..) {
                let own = list.children().find(|own| attribute(*own, "ilvl") == attribute(level, "ilvl"));
                let start = own.and_then(|own| value(own, "startOverride")).or(value(level, "start"));
                let short_text =
                    |name| value(level, name).filter(|text| text.len() < 40).unwrap_or_default().to_owned();
                let start = start.and_then(|start| start.parse().ok());
                let level = Level { format: short_text("numFmt"), pattern: short_text("lvlText"), start };
                levels.insert((id.to_owned(), depth), level);
            }
        }
        Ok(Self { levels, counts: FxHashMap::default() })
    }

    pub fn next_marker(&mut self, list: &str, depth: u8) -> Marker {
        let key = (list.to_owned(), depth);
        let level = self.levels.get(&key).cloned().unwrap_or_default();
        if level.format == "bullet" {
            return Marker::Bullet;
        }
        self.counts.remove(&(list.to_owned(), depth.saturating_add(1)));
        let number = self.counts.get(&key).map_or(usize::from(level.start.unwrap_or(1)), |last| last + 1);
        self.counts.insert(key, number);
        if !level.pattern.contains(char::is_alphabetic) {
            return Marker::Number(number);
        }
        let width = if level.format == "decimalZero" { 2 } else { 1 };
        let mut code = level.pattern;
        for outer in 0..=depth {
            let count = self.counts.get(&(list.to_owned(), outer)).copied().unwrap_or(1);
            code = code.replace(&format!("%{}", usize::from(outer) + 1), &format!("{count:0width$}"));
        }
        Marker::Code(code)
    }
}
