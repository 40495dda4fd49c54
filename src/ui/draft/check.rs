//! What cannot be right in the draft, each with the way to mend it.

use egui::Ui;

use crate::facade::draft::{DraftView, FindingView};
use crate::ui::action::{Action, Scene};
use crate::ui::widgets::{self, Table, Width};

/// Gives the finding whose data item the user wants to review.
pub fn show<'a>(
    ui: &mut Ui,
    scene: &mut Scene,
    draft: &DraftView,
    findings: &'a [FindingView],
) -> Option<&'a FindingView> {
    if findings.is_empty() {
        let advice = "No test contradicts itself, removes what nothing provides, or signs in and leaves nothing.";
        widgets::empty(ui, "Nothing looks wrong", advice);
        return None;
    }
    let columns = [
        ("Test", Width::Fixed(110.0)),
        ("Data", Width::Share(1.0)),
        ("What looks wrong", Width::Share(4.5)),
        ("", Width::Whole(70.0)),
    ];
    let mut to_review = None;
    Table::new("findings", &columns).show(ui, findings.len(), |ui, row, column| {
        let finding = &findings[row];
        if let Some(text) = [&finding.test, &finding.item, &finding.says].get(column) {
            return widgets::cell(ui, text);
        }
        let is_clicked =
            |ui: &mut Ui, verb: &str, name: &str| ui.button(verb).accessible_name(format!("{verb} {name}")).clicked();
        if let Some(split) = finding.split() {
            if is_clicked(ui, "Split", &finding.test) {
                scene.ask(split);
            }
        } else if draft.items.iter().any(|item| item.name == finding.item) {
            if is_clicked(ui, "Show", &finding.item) {
                to_review = Some(finding);
            }
        } else if !finding.test.is_empty() && is_clicked(ui, "Open", &finding.test) {
            scene.ask(Action::ShowTest(finding.test.clone()));
        }
    });
    to_review
}
