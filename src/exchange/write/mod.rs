//! Files that Runorder writes. Users' text stays text in every one of them.

pub mod coverage;
pub mod guide;
pub mod hand_back;
pub mod results;
mod sheet;
pub mod sheets;

use std::io::Write;
use std::path::Path;

pub use sheet::{Cell, Sheet};

use crate::error::{At, Error, Result, refuse};

pub fn check_target(path: &Path) -> Result<()> {
    if crate::store::is_project_file(path) {
        refuse!("{}: it is a Runorder project, and is not written over", path.display());
    }
    if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        refuse!("{}: there is no such folder", path.display());
    }
    Ok(())
}

/// Writes the whole file or none of it, and never over a project.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    check_target(path)?;
    let write = || {
        let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().at(path.display())
}

/// The file's ending in lower case, if it is one of `known`.
pub fn ending<'a>(path: &Path, known: &[&'a str]) -> Result<&'a str> {
    match known.iter().find(|known| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(known))) {
        Some(ending) => Ok(ending),
        None => refuse!("{}: the name must end in .{}", path.display(), known.join(", .")),
    }
}

/// Fills in a template. Text is escaped for the language that `name` ends in.
pub fn render(name: &'static str, template: &'static str, content: &impl serde::Serialize) -> Result<String> {
    let mut templates = minijinja::Environment::new();
    templates.add_filter("md", markdown_text);
    templates.add_filter("xml", |text: String| {
        text.replace(|c: char| (c < ' ' && !"\t\n\r".contains(c)) || c == '\u{fffe}' || c == '\u{ffff}', "\u{fffd}")
    });
    templates.add_template("style.css", include_str!("../../../assets/templates/style.css")).map_err(Error::new)?;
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
