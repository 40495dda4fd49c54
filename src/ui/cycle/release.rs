//! Can we ship? The head of the Cycle screen, and the tabs that say more.

use egui::{Context, DragValue, Label, RichText, Ui};

use crate::facade::cycle::{Listing, ReleaseView, SignOffForm};
use crate::facade::{Edit, Id, Result};
use crate::ui::action::{Scene, View};
use crate::ui::dialogs;
use crate::ui::widgets::{self, Field, Table, Tone, Width};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum Tab {
    #[default]
    Tests,
    OpenFailures,
    ClosedFailures,
    NotRun,
    Sections,
    Requirements,
    Upkeep,
    LookingBack,
}

enum Dialog {
    SignOff(SignOffForm),
    Close { test: Id, name: String, reason: String },
}

#[derive(Default)]
pub struct ReleasePanel {
    tab: Tab,
    /// These take a while, so they are made only when their tab shows.
    upkeep: View<String, Result<Listing>>,
    looking_back: View<String, Result<Listing>>,
    dialog: Option<Dialog>,
}

impl ReleasePanel {
    pub fn head(&mut self, ui: &mut Ui, release: &ReleaseView) {
        ui.horizontal(|ui| {
            widgets::at_right(ui, |ui| {
                if ui.button("Exit criteria…").on_hover_text("When the build may ship, and your remark").clicked() {
                    self.dialog = Some(Dialog::SignOff(release.sign_off.clone()));
                }
                ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| widgets::answer(ui, &release.headline));
            });
        });
        if !release.failures_in_short.is_empty() {
            ui.add(Label::new(RichText::new(&release.failures_in_short).color(Tone::Bad.colour(ui))).truncate());
        }
        if !release.criteria.is_empty() {
            ui.horizontal_wrapped(|ui| {
                for (words, is_met) in &release.criteria {
                    widgets::note(ui, if *is_met { Tone::Good } else { Tone::Bad }, words);
                }
            });
        }
        if !release.sign_off.remark.is_empty() {
            widgets::cell(ui, format!("Remark: {}", release.sign_off.remark));
        }
    }

    /// Says whether the cycle's own tests are to be shown, which is left to the caller.
    pub fn tabs(&mut self, ui: &mut Ui, scene: &mut Scene, cycle: &str, release: &ReleaseView) -> bool {
        let with_count = |name: &str, listing: &Listing| format!("{name} ({})", listing.rows.len());
        let open = with_count("Open failures", &release.open_failures.0);
        let closed = with_count("Closed", &release.closed_failures.0);
        let not_run = with_count("Not run on this build", &release.not_run);
        let mut tabs = vec![(Tab::Tests, "Tests"), (Tab::OpenFailures, &open)];
        if self.tab == Tab::ClosedFailures || !release.closed_failures.1.is_empty() {
            tabs.push((Tab::ClosedFailures, &closed));
        }
        tabs.extend([
            (Tab::NotRun, not_run.as_str()),
            (Tab::Sections, "Sections"),
            (Tab::Requirements, "Requirements"),
            (Tab::Upkeep, "Upkeep"),
            (Tab::LookingBack, "Looking back"),
        ]);
        ui.horizontal_wrapped(|ui| widgets::tabs(ui, &mut self.tab, &tabs));
        let title = cycle.to_owned();
        match self.tab {
            Tab::Tests => return true,
            Tab::OpenFailures => {
                let (listing, tests) = &release.open_failures;
                if let Some(row) = listing_table(ui, listing, Some("Close…")) {
                    let name = listing.rows[row][..2].join("  ");
                    self.dialog = Some(Dialog::Close { test: tests[row], name, reason: String::new() });
                }
            }
            Tab::ClosedFailures => {
                let (listing, tests) = &release.closed_failures;
                if let Some(row) = listing_table(ui, listing, Some("Reopen")) {
                    scene.ask(Edit::reopen_failure(title, tests[row]));
                }
            }
            Tab::NotRun => _ = listing_table(ui, &release.not_run, None),
            Tab::Sections => _ = listing_table(ui, &release.sections, None),
            Tab::Requirements => _ = listing_table(ui, &release.requirements, None),
            Tab::Upkeep => {
                let listing = scene.view(&mut self.upkeep, title.clone(), move |project| project.upkeep(&title));
                table_once_made(ui, listing.as_deref());
            }
            Tab::LookingBack => {
                let listing = scene.view(&mut self.looking_back, title.clone(), move |it| it.looking_back(&title));
                table_once_made(ui, listing.as_deref());
            }
        }
        false
    }

    /// Says whether one is open.
    pub fn show_dialog(&mut self, ctx: &Context, scene: &mut Scene, cycle: &str) -> bool {
        let stays_open = match &mut self.dialog {
            None => false,
            Some(Dialog::SignOff(form)) => sign_off(ctx, scene, cycle, form),
            Some(Dialog::Close { test, name, reason }) => dialogs::modal(ctx, "Close a failure", 480.0, |ui| {
                ui.label(name.as_str());
                widgets::quiet(
                    ui,
                    "Its verdict stays, and reports list it with your reason. It is open again if it fails in a later cycle.",
                );
                let takes_focus = reason.is_empty() && !ui.is_sizing_pass();
                Field::new("Reason", reason).hint("Accepted for this release").focus_if(takes_focus).show(ui);
                if dialogs::buttons(ui, "Close the failure", !reason.trim().is_empty()) {
                    scene.ask(Edit::close_failure(cycle.to_owned(), *test, reason.clone()));
                    ui.close();
                }
            }),
        };
        if !stays_open {
            self.dialog = None;
        }
        stays_open
    }
}

/// Says whether it stays open.
fn sign_off(ctx: &Context, scene: &mut Scene, cycle: &str, form: &mut SignOffForm) -> bool {
    dialogs::modal(ctx, "Exit criteria", 480.0, |ui| {
        ui.horizontal(|ui| {
            ui.checkbox(&mut form.limits_open_failures, "No open failure above priority");
            let priority = DragValue::new(&mut form.highest_open_priority).range(0.0..=1e9).speed(0.05).max_decimals(1);
            form.limits_open_failures |=
                ui.add(priority).accessible_name("Highest priority that may be open").changed();
        });
        widgets::quiet(ui, "Low is 1, and so is a test with no priority. Medium is 2, high 3, critical 4.");
        ui.checkbox(&mut form.runs_all_musts, "Every must is run");
        ui.horizontal(|ui| {
            ui.checkbox(&mut form.needs_pass_rate, "A pass rate of at least");
            let rate = DragValue::new(&mut form.least_pass_rate).range(1..=100).suffix("%");
            form.needs_pass_rate |= ui.add(rate).accessible_name("Least pass rate").changed();
        });
        widgets::quiet(ui, "Later cycles have the same criteria, until you change them there.");
        Field::new("Your remark on this cycle", &mut form.remark).rows(3).show(ui);
        if dialogs::buttons(ui, "Save", true) {
            scene.ask(Edit::sign_off(cycle.to_owned(), form.clone()));
            ui.close();
        }
    })
}

fn table_once_made(ui: &mut Ui, listing: Option<&Result<Listing>>) {
    match listing {
        Some(Ok(listing)) => _ = listing_table(ui, listing, None),
        Some(Err(error)) => _ = widgets::note(ui, Tone::Bad, widgets::sentence(error)),
        None => _ = ui.spinner(),
    }
}

/// Each row ends in a button with the label `action`, if there is one. Gives the row whose button was pressed.
pub(super) fn listing_table(ui: &mut Ui, listing: &Listing, action: Option<&str>) -> Option<usize> {
    /// A column is as wide as its longest text among this many rows, within these numbers of letters.
    const MEASURED_ROWS: usize = 100;
    const LETTERS: (usize, usize) = (8, 40);
    if !listing.note.is_empty() {
        widgets::quiet(ui, &listing.note);
    }
    if listing.rows.is_empty() {
        return None;
    }
    let mut columns = Vec::new();
    for (column, &heading) in listing.headings.iter().enumerate() {
        let lengths = listing.rows.iter().take(MEASURED_ROWS).map(|row| row[column].chars().count());
        columns
            .push((heading, Width::Share(lengths.fold(heading.len(), usize::max).clamp(LETTERS.0, LETTERS.1) as f32)));
    }
    columns.extend(action.map(|_| ("", Width::Whole(64.0))));
    let mut pressed = None;
    Table::new("listing", &columns).show(ui, listing.rows.len(), |ui, row, column| {
        let cells = &listing.rows[row];
        if listing.headings.get(column) == Some(&"Why") {
            // The weightiest reason comes first, so this is cut at its end and not in the middle.
            ui.add(Label::new(&cells[column]).truncate());
        } else if let Some(text) = cells.get(column) {
            widgets::cell(ui, text);
        } else if let Some(label) = action
            && ui.small_button(label).accessible_name(format!("{label} {}", cells[0])).clicked()
        {
            pressed = Some(row);
        }
    });
    pressed
}
