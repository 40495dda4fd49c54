//! The name, times and recipe of drafted items. With several, a field that is filled holds for them all.

use egui::{Key, Modifiers, Ui};

use crate::facade::Edit;
use crate::facade::draft::{ItemFields, ItemView};
use crate::ui::action::Scene;
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Field};

const COLUMNS: usize = 3;

pub struct ItemForm {
    shown: Vec<ItemFields>,
    typed: ItemFields,
    has_remove: bool,
    has_recipe: bool,
    takes_focus: bool,
    begins_at_time: bool,
    saving: Option<Ticket>,
}

impl ItemForm {
    pub fn of(items: &[&ItemView]) -> Self {
        let shown: Vec<ItemFields> = items.iter().filter_map(|item| item.fields.clone()).collect();
        // The times begin empty, so that one is typed in place of the old and not behind it.
        let mut typed = match &shown[..] {
            [only] => ItemFields { add: String::new(), remove: String::new(), ..only.clone() },
            _ => ItemFields::default(),
        };
        for (_, time) in &mut typed.value_times {
            time.clear();
        }
        Self {
            typed,
            has_remove: items.iter().all(|item| item.is_count),
            has_recipe: matches!(items, [only] if only.has_recipe_fields),
            takes_focus: true,
            begins_at_time: false,
            saving: None,
            shown,
        }
    }

    /// With the cursor in the time, and not in the name.
    pub fn for_time(item: &ItemView) -> Self {
        Self { begins_at_time: true, ..Self::of(&[item]) }
    }

    /// Once it closes, gives the name that the first item has now.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) -> Option<String> {
        if let Some(Ok(_)) = self.saving.as_ref().and_then(Ticket::outcome) {
            return self.changes().into_iter().next().map(|(_, typed)| typed.name.trim().to_owned());
        }
        self.fields(ui);
        ui.checkbox(&mut self.typed.is_timed, "These times are right");
        widgets::quiet(ui, "The name of another item merges the two. A time that you type is no longer assumed.");
        let buttons = |ui: &mut Ui| {
            let is_saving = self.saving.as_ref().is_some_and(|ticket| ticket.outcome().is_none());
            let is_asked = ui.button("Save").clicked() || widgets::pressed(ui, Modifiers::NONE, Key::Enter);
            if is_asked && !is_saving {
                self.saving = Some(scene.edit(Edit::change_draft_items(self.changes())));
            }
            ui.button("Cancel").clicked() || widgets::pressed(ui, Modifiers::NONE, Key::Escape)
        };
        if ui.horizontal(buttons).inner { self.shown.first().map(|shown| shown.name.clone()) } else { None }
    }

    fn fields(&mut self, ui: &mut Ui) {
        let takes_focus = std::mem::take(&mut self.takes_focus);
        let typed = &mut self.typed;
        let (add_now, remove_now) = match &self.shown[..] {
            [only] => (only.add.as_str(), only.remove.as_str()),
            _ => ("As they are", "As they are"),
        };
        ui.columns_const(|[name, add, remove]| {
            Field::new("Name", &mut typed.name)
                .hint("One name for all")
                .focus_if(takes_focus && !self.begins_at_time)
                .show(name);
            Field::new("Time to prepare", &mut typed.add)
                .hint(add_now)
                .focus_if(takes_focus && self.begins_at_time)
                .show(add);
            if self.has_remove {
                Field::new("Time to remove one", &mut typed.remove).hint(remove_now).show(remove);
            }
        });
        if let [only] = &self.shown[..] {
            for (row, shown_row) in typed.value_times.chunks_mut(COLUMNS).zip(only.value_times.chunks(COLUMNS)) {
                ui.columns(COLUMNS, |columns| {
                    for (index, (value, time)) in row.iter_mut().enumerate() {
                        Field::new(&format!("Time for {value}"), time)
                            .hint(&shown_row[index].1)
                            .show(&mut columns[index]);
                    }
                });
            }
        }
        if self.has_recipe {
            ui.columns_const(|[initial, needs, leaves]| {
                Field::new("At the start", &mut typed.initial).show(initial);
                Field::new("Preparing it needs", &mut typed.needs).show(needs);
                Field::new("Preparing it leaves", &mut typed.leaves).show(leaves);
            });
        }
    }

    fn changes(&self) -> Vec<(ItemFields, ItemFields)> {
        let is_one = self.shown.len() == 1;
        let changed = |shown: &ItemFields| ItemFields {
            name: or_as_it_is(&self.typed.name, &shown.name),
            add: or_as_it_is(&self.typed.add, &shown.add),
            remove: or_as_it_is(&self.typed.remove, &shown.remove),
            value_times: self.value_times_of(shown),
            is_timed: self.typed.is_timed || (shown.is_timed && !is_one),
            ..if is_one { self.typed.clone() } else { shown.clone() }
        };
        self.shown.iter().map(|shown| (shown.clone(), changed(shown))).collect()
    }

    fn value_times_of(&self, shown: &ItemFields) -> Vec<(String, String)> {
        let mut times = shown.value_times.clone();
        for ((_, time), (_, typed)) in times.iter_mut().zip(&self.typed.value_times) {
            *time = or_as_it_is(typed, time);
        }
        times
    }
}

fn or_as_it_is(typed: &str, shown: &str) -> String {
    if typed.trim().is_empty() { shown.to_owned() } else { typed.to_owned() }
}
