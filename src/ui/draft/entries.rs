//! All entries of the draft, by data item. Enter confirms the item in sight and Delete rejects it; ticked items are decided together.

use std::collections::BTreeSet;

use egui::{Key, Panel, Ui};

use super::claims::Claims;
use super::item_form::ItemForm;
use super::key_button;
use crate::facade::draft::{ClaimKey, ClaimState, DraftView, FindingView, ItemView, Role, Weights};
use crate::facade::{Edit, Millis, counted};
use crate::ui::action::Scene;
use crate::ui::widgets::{self, Table, Tone, Width};

const MOST_NAMED: usize = 12;
const TALLEST_ABOUT: f32 = 100.0;

#[derive(Default)]
pub struct Entries {
    /// The name of the item in sight.
    current: String,
    ticked: BTreeSet<String>,
    /// The draft shows a decision only a moment later, and the next key must not land on the same item.
    decided: BTreeSet<String>,
    form: Option<ItemForm>,
    claims: Claims,
    must_reveal: bool,
}

impl Entries {
    pub fn open(&mut self, draft: &DraftView, finding: &FindingView) {
        self.ticked.clear();
        self.go_to(&finding.item);
        if let Some(item) = draft.items.iter().find(|item| item.name == finding.item)
            && let Some(claim) = item.claims.iter().find(|claim| claim.test == finding.test)
        {
            self.claims.select(claim);
        }
    }

    fn go_to(&mut self, name: &str) {
        self.current = name.to_owned();
        self.form = None;
        self.claims = Claims::default();
        self.must_reveal = true;
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, draft: &DraftView, weights: &Weights) {
        let items = weights.ranked(draft);
        if items.is_empty() {
            let advice = "Let one of the readers under Read draft what the tests need and leave.";
            return widgets::page(ui, |ui| widgets::empty(ui, "No entries yet", advice));
        }
        let first_open = items.iter().position(|item| item.open > 0);
        let row = items.iter().position(|item| item.name == self.current).or(first_open).unwrap_or(0);
        let mut next = None;
        widgets::side(ui, Panel::left("items"), 350.0, |ui| {
            next = self.list(ui, &items, weights, row);
        });
        let ticked: Vec<&ItemView> = items.iter().copied().filter(|item| self.ticked.contains(&item.name)).collect();
        widgets::page(ui, |ui| {
            let chosen = if ticked.is_empty() { &items[row..=row] } else { &ticked[..] };
            heading(ui, chosen, weights);
            if self.decide(ui, scene, chosen) {
                self.ticked.clear();
                self.decided.extend(chosen.iter().map(|item| item.name.clone()));
                next = items.iter().position(|item| item.open > 0 && !self.decided.contains(&item.name));
            }
            if let [item] = chosen {
                self.claims.show(ui, scene, item);
            }
        });
        if let Some(next) = next {
            self.go_to(&items[next].name);
            ui.ctx().request_repaint();
        }
    }

    /// Gives the row that the user moves to.
    fn list(&mut self, ui: &mut Ui, items: &[&ItemView], weights: &Weights, current: usize) -> Option<usize> {
        let columns = [
            ("", Width::Whole(18.0)),
            ("Data", Width::Share(1.0)),
            ("At stake", Width::Whole(78.0)),
            ("", Width::Whole(70.0)),
        ];
        let is_selected = |row| row == current;
        let reveal = if std::mem::take(&mut self.must_reveal) { Some(current) } else { None };
        let stepped = widgets::step_through(ui, None, Some(current), items.len());
        let table = Table::new("items", &columns).selected(&is_selected).reveal(reveal);
        let clicked = table.show(ui, items.len(), |ui, row, column| {
            let item = items[row];
            match column {
                0 => {
                    let mut is_ticked = self.ticked.contains(&item.name);
                    if ui.checkbox(&mut is_ticked, "").accessible_name(format!("Tick {}", item.name)).changed() {
                        self.form = None;
                        if !self.ticked.remove(&item.name) {
                            self.ticked.insert(item.name.clone());
                        }
                    }
                }
                1 => widgets::cell(ui, &item.name),
                2 if item.fields.is_some() => widgets::cell(ui, weights.at_stake(item).rounded().to_string()),
                2 => {}
                _ if item.open > 0 => _ = widgets::quiet(ui, format!("{} open", item.open)),
                _ if item.is_rejected() => _ = widgets::chip(ui, Tone::Plain, "rejected"),
                _ => _ = widgets::chip(ui, Tone::Good, "done"),
            }
        });
        clicked.or(stepped)
    }

    /// Says whether the items were confirmed or rejected.
    fn decide(&mut self, ui: &mut Ui, scene: &mut Scene, items: &[&ItemView]) -> bool {
        if let Some(form) = &mut self.form {
            if let Some(name) = form.show(ui, scene) {
                self.ticked.clear();
                self.go_to(&name);
            }
            return false;
        }
        let keys = |is_wanted: fn(ClaimState) -> bool| -> Vec<ClaimKey> {
            let claims = items.iter().flat_map(|item| &item.claims);
            claims.filter(|claim| is_wanted(claim.state)).map(|claim| claim.key.clone()).collect()
        };
        let buttons = |ui: &mut Ui| {
            let mut is_decided = false;
            if items.iter().all(|item| item.is_rejected()) {
                if ui.button("Confirm after all").clicked() {
                    scene.ask(Edit::confirm_claims(keys(|_| true)));
                }
            } else {
                if key_button(ui, &label_to_confirm(items), Key::Enter) {
                    scene.ask(Edit::confirm_items(items));
                    is_decided = true;
                }
                if key_button(ui, "Reject", Key::Delete) {
                    scene.ask(Edit::reject_claims(keys(|state| state != ClaimState::Rejected)));
                    is_decided = true;
                }
            }
            let has_fields = items.iter().any(|item| item.fields.is_some());
            if has_fields && key_button(ui, "Rename, merge or retime", Key::F2) {
                self.form = Some(ItemForm::of(items));
            }
            is_decided
        };
        ui.horizontal_wrapped(buttons).inner
    }
}

fn label_to_confirm(items: &[&ItemView]) -> String {
    match items {
        [item] if item.is_untimed() => format!("Confirm, with {}", item.times),
        _ if items.iter().any(|item| item.is_untimed()) => "Confirm, with their times".into(),
        _ => "Confirm".into(),
    }
}

fn heading(ui: &mut Ui, items: &[&ItemView], weights: &Weights) {
    let [item] = items else {
        widgets::title(ui, format!("{} ticked", counted(items.len(), "item")));
        for item in items.iter().take(MOST_NAMED) {
            widgets::quiet(ui, format!("{}  {}", item.name, item.times));
        }
        return;
    };
    ui.add(egui::Label::new(egui::RichText::new(&item.name).heading()).truncate());
    // A setting with many values must leave room for its tests.
    egui::ScrollArea::vertical()
        .id_salt("about")
        .max_height(TALLEST_ABOUT)
        .show(ui, |ui| widgets::quiet(ui, &item.about));
    if item.fields.is_some() {
        let [need, make, destroy] = [Role::Needs, Role::Makes, Role::Destroys].map(|role| item.count(role));
        let saving = weights.saving(item).rounded();
        let saved = if saving > Millis(0) { format!(" The order saves {saving} on it.") } else { String::new() };
        ui.label(format!("Needed by {}, made by {make}, destroyed by {destroy}.{saved}", counted(need, "test")));
    }
}
