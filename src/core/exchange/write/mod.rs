//! Files that Runorder writes. Users' text stays text in every one of them.

pub mod coverage;
mod file;
pub mod guide;
pub mod hand_back;
mod imported_table;
mod inputs;
pub mod report;
mod sheet;
pub mod sheets;
mod workbook_copy;
mod written;

pub use file::{check_target, ending, replace, save};
pub use inputs::Inputs;
pub use sheet::{Cell, Sheet};

use crate::error::{Error, Result};

/// Fills in a template. Text is escaped for the language that `name` ends in.
pub fn render(name: &'static str, template: &'static str, content: &impl serde::Serialize) -> Result<String> {
    let mut templates = minijinja::Environment::new();
    templates.add_filter("md", markdown_text);
    templates.add_filter("xml", |text: String| {
        text.replace(|c: char| (c < ' ' && !"\t\n\r".contains(c)) || c == '\u{fffe}' || c == '\u{ffff}', "\u{fffd}")
    });
    templates.add_template("style.css", include_str!("../../../../assets/templates/style.css")).map_err(Error::new)?;
    let release = include_str!("../../../../assets/templates/release.html");
    templates.add_template("release.html", release).map_err(Error::new)?;
    templates.add_template(name, template).map_err(Error::new)?;
    templates
        .get_template(name)
        .and_then(|template| template.render(minijinja::value::Serde(content)))
        .map_err(Error::new)
}

fn markdown_text(text: String) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            '\n' => escaped.push_str("<br>"),
            '\r' => {}
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '#' | '~' | '$' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}
