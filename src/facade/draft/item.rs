//! One data item of the draft, as the review shows it and as it is typed.

use super::{ClaimState, ClaimView, Role};
use crate::core::draft::{Vocabulary, is_bare_value};
use crate::core::model::form::yes_or_empty;
use crate::core::model::{Data, DataField, Kind};

/// A data item, or one of the groups of claims that name no data.
#[derive(Debug, Clone)]
pub struct ItemView {
    pub name: String,
    /// Its kind, times, recipe and description, and then a line for each value that differs from the rest.
    pub about: String,
    /// "45 s to make and 10 s to remove". Empty for a group.
    pub times: String,
    /// `None` for a group.
    pub fields: Option<ItemFields>,
    pub is_count: bool,
    pub has_recipe_fields: bool,
    pub claims: Vec<ClaimView>,
    /// The claims that nobody has decided.
    pub open: usize,
}

/// What can be typed of an item in the review.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ItemFields {
    pub name: String,
    pub add: String,
    pub remove: String,
    pub initial: String,
    pub needs: String,
    pub leaves: String,
    /// The name and time of each value that has a time of its own.
    pub value_times: Vec<(String, String)>,
    /// A person vouches for its times.
    pub is_timed: bool,
}

impl ItemView {
    pub(super) fn group(name: &str, about: &str) -> Self {
        Self {
            name: name.to_owned(),
            about: about.to_owned(),
            times: String::new(),
            fields: None,
            is_count: false,
            has_recipe_fields: false,
            claims: Vec::new(),
            open: 0,
        }
    }

    pub(super) fn of(data: &Data, vocabulary: &Vocabulary) -> Self {
        let mut about = format!("{} {}", summary(data), data.description);
        for row in vocabulary.values_of(&data.name).filter(|row| !is_bare_value(row)) {
            about += &format!("\n{}: {}", row.name, details_of_value(row));
        }
        let fields = ItemFields {
            name: data.name.clone(),
            add: data.add.typed(),
            remove: data.remove.typed(),
            initial: data.initial.clone(),
            needs: data.cell(DataField::Needs),
            leaves: data.cell(DataField::Leaves),
            value_times: timed_values(data, vocabulary).map(|row| (row.name.clone(), row.add.typed())).collect(),
            is_timed: !data.assumed && !data.remove_is_assumed,
        };
        Self {
            times: times_of(data, vocabulary),
            fields: Some(fields),
            is_count: data.kind == Kind::Count,
            has_recipe_fields: matches!(data.kind, Kind::Count | Kind::Setting),
            ..Self::group(&data.name, about.trim_end())
        }
    }

    pub fn count(&self, role: Role) -> usize {
        let stands = |claim: &&ClaimView| matches!(claim.state, ClaimState::Open | ClaimState::Confirmed);
        self.claims.iter().filter(stands).filter(|claim| claim.role == role).count()
    }

    pub fn is_untimed(&self) -> bool {
        self.fields.as_ref().is_some_and(|fields| !fields.is_timed)
    }

    pub fn is_rejected(&self) -> bool {
        self.claims.iter().all(|claim| claim.state == ClaimState::Rejected)
    }
}

fn timed_values<'a>(setting: &'a Data, vocabulary: &'a Vocabulary) -> impl Iterator<Item = &'a Data> {
    vocabulary.values_of(&setting.name).filter(|row| !row.takes_settings_time)
}

fn times_of(data: &Data, vocabulary: &Vocabulary) -> String {
    let (mut least, mut most) = (data.add, data.add);
    for row in timed_values(data, vocabulary) {
        least = least.min(row.add);
        most = most.max(row.add);
    }
    match data.kind {
        Kind::Count => format!("{} to make and {} to remove", data.add, data.remove),
        Kind::Setting if least < most => format!("between {least} and {most} to change"),
        Kind::Setting => format!("{} to change", data.add),
        _ => format!("{} to get ready", data.add),
    }
}

/// "A count within Project that takes 45 s, and 10 s to remove (assumed)."
fn summary(data: &Data) -> String {
    let mut text = format!("A {}", data.kind.word());
    if !data.within.is_empty() {
        text += &format!(" within {}", data.within);
    }
    text += &format!(" that takes {}", data.add);
    if data.kind == Kind::Count {
        text += &format!(", and {} to remove", data.remove);
    }
    text += if data.assumed { " (assumed)." } else { "." };
    let parts = [
        ("At the start:", DataField::Initial),
        ("Preparing it needs", DataField::Needs),
        ("Preparing it leaves", DataField::Leaves),
    ];
    for (words, field) in parts {
        if !data.cell(field).is_empty() {
            text += &format!(" {words} {}.", data.cell(field));
        }
    }
    text
}

fn details_of_value(row: &Data) -> String {
    let mut details = Vec::new();
    if !row.takes_settings_time {
        details.push(format!("takes {}", row.add));
    }
    for (word, field) in
        [("needs", DataField::Needs), ("leaves", DataField::Leaves), ("counts as", DataField::CountsAs)]
    {
        if !row.cell(field).is_empty() {
            details.push(format!("{word} {}", row.cell(field)));
        }
    }
    details.join(", ")
}

impl ItemFields {
    pub(super) fn changed_since(&self, shown: &Self) -> Vec<(DataField, String)> {
        let fields = [
            (DataField::Add, &self.add, &shown.add),
            (DataField::Remove, &self.remove, &shown.remove),
            (DataField::Initial, &self.initial, &shown.initial),
            (DataField::Needs, &self.needs, &shown.needs),
            (DataField::Leaves, &self.leaves, &shown.leaves),
        ];
        let mut cells = Vec::new();
        for (field, typed, shown) in fields {
            if typed != shown {
                cells.push((field, typed.clone()));
            }
        }
        // A time that was typed is no longer assumed.
        let is_timed = self.is_timed || self.add != shown.add || self.value_times != shown.value_times;
        if is_timed != shown.is_timed {
            cells.push((DataField::Assumed, yes_or_empty(!is_timed)));
        }
        cells
    }
}
