//! Writes the guide as a page, a checklist, Markdown, a workbook or CSV.

mod doubts;
mod sheets;
#[cfg(test)]
mod tests;
mod text;

use std::path::Path;

use serde_json::json;

pub use self::text::{GuideText, Job, TestText};
use super::Sheet;
use crate::core::plan::Guide;
use crate::error::{Result, refuse};

pub const ENDINGS: [&str; 4] = ["html", "xlsx", "csv", "md"];
pub const CHECKLIST_ENDINGS: [&str; 2] = ["html", "md"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Full,
    /// What to prepare and a verdict, for a tester who knows the tests.
    Checklist,
}

pub fn save(guide: &Guide, title: &str, detail: Detail, path: &Path) -> Result<()> {
    let text = GuideText::of(guide, title);
    let ending = super::ending(path, if detail == Detail::Full { &ENDINGS } else { &CHECKLIST_ENDINGS })?;
    if matches!(ending, "csv" | "xlsx") && sheets::is_filled_in(path) {
        refuse!("{}: it is not written over, since a tester has filled it in; give another name", path.display());
    }
    match ending {
        "html" => super::save(path, html(&text, detail)?.as_bytes()),
        "md" => super::save(path, markdown(&text, detail)?.as_bytes()),
        "csv" => Sheet::save(&[sheets::every_step(guide, &text)], path),
        _ => Sheet::save(&[sheets::totals(&text), sheets::overview(guide), sheets::every_step(guide, &text)], path),
    }
}

fn html(text: &GuideText, detail: Detail) -> Result<String> {
    let content = json!({
        "guide": text,
        "is_full": detail == Detail::Full,
        // The browser keeps what is filled in under this, so that each export starts empty.
        "key": format!("{:016x}", rand::random::<u64>()),
        "style": include_str!("../../../../../assets/templates/guide.css"),
        "script": include_str!("../../../../../assets/templates/guide.js"),
    });
    super::render("guide.html", include_str!("../../../../../assets/templates/guide.html"), &content)
}

fn markdown(text: &GuideText, detail: Detail) -> Result<String> {
    let content = json!({"guide": text, "is_full": detail == Detail::Full});
    super::render("guide.md", include_str!("../../../../../assets/templates/guide.md"), &content)
}
