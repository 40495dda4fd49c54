//! A person's decisions on the draft. Tests change only once it is accepted.

use super::vocabulary::setting_of;
use super::{Editor, Vocabulary};
use crate::core::model::draft::{Claim, DraftItem, Reader, Reading, Review, Statement};
use crate::core::model::form::{Form, first_error};
use crate::core::model::{Data, DataField, Id, Kind, Transaction, same};
use crate::error::{Result, refuse};

/// One claim, known by its test and by what it says.
#[derive(Debug, Clone, PartialEq)]
pub struct ClaimAt {
    pub test: Id,
    pub statement: Statement,
}

pub fn judge(transaction: &mut Transaction, claims: &[ClaimAt], review: Review) {
    change_claims(transaction, claims, |claim| {
        claim.review = review;
        // What runs propose is worked out anew after each run, but not what a person has confirmed.
        if claim.reader == Reader::Run && review == Review::Confirmed {
            claim.reader = Reader::Person;
        }
    });
    drop_rejected_from_recipes(transaction, claims);
}

/// The assistant is asked about the tests once more. What a person has decided of them stays.
pub fn read_again(transaction: &mut Transaction, tests: &[Id]) {
    let mut editor = Editor::new(transaction);
    for &test in tests {
        let reading = Reading { is_to_read_again: true, answers: 0, ..editor.reading(test) };
        editor.put_reading(test, reading);
    }
}

pub fn mark_as_reviewed(transaction: &mut Transaction) {
    for (id, reading) in transaction.readings.clone().iter().filter(|(_, reading)| !reading.is_reviewed) {
        transaction.put(Some(id), Reading { is_reviewed: true, ..Reading::clone(reading) });
    }
}

fn change_claims(transaction: &mut Transaction, claims: &[ClaimAt], mut change: impl FnMut(&mut Claim)) {
    let mut editor = Editor::new(transaction);
    for at in claims {
        let mut reading = editor.reading(at.test);
        if let Some(claim) = reading.claims.iter_mut().find(|claim| claim.statement == at.statement) {
            change(claim);
            editor.put_reading(at.test, reading);
        }
    }
}

/// An item whose every claim is rejected must not come back into the plan through another's recipe.
fn drop_rejected_from_recipes(transaction: &mut Transaction, judged: &[ClaimAt]) {
    let mut names: Vec<&str> = judged.iter().filter_map(|at| Some(at.statement.data()?.0.as_str())).collect();
    names.sort_unstable();
    names.dedup();
    for name in names {
        let stands = |claim: &Claim| claim.statement.names(name) && !claim.is_rejected();
        if transaction.readings.values().flat_map(|reading| &reading.claims).any(stands) {
            continue;
        }
        change_items(transaction, |data| {
            data.needs.retain(|entry| !same(&entry.name, name));
            data.leaves.retain(|entry| !same(&entry.name, name));
            if same(&data.within, name) {
                data.within = Default::default();
            }
        });
    }
}

fn change_items(transaction: &mut Transaction, change: impl Fn(&mut Data)) {
    for (id, old) in transaction.draft_items.clone().iter() {
        let mut item = DraftItem::clone(old);
        change(&mut item.data);
        if item != **old {
            transaction.put(Some(id), item);
        }
    }
}

/// Rejects the claims, and says `text` of their tests instead, each in the field of its claim.
pub fn replace(transaction: &mut Transaction, claims: &[ClaimAt], text: &str) -> Result<()> {
    let vocabulary = Vocabulary::of(transaction);
    let mut editor = Editor::new(transaction);
    for at in claims {
        let mut reading = editor.reading(at.test);
        let Some(old) = reading.claims.iter_mut().find(|claim| claim.statement == at.statement) else { continue };
        old.review = Review::Rejected;
        let words = old.words.clone();
        for statement in Statement::parse_cell(at.statement.field(), text)? {
            match (statement.data(), &statement) {
                (Some((name, kind)), _) if vocabulary.get(name).is_some() => _ = vocabulary.spelling_of(name, kind)?,
                (Some((name, kind)), _) => editor.propose_item(by_person(Data::assumed(name, kind))),
                (None, Statement::After(earlier)) if editor.transaction.tests.named(earlier).is_none() => {
                    refuse!("there is no test {earlier}")
                }
                (None, _) => {}
            }
            reading.claims.retain(|claim| !claim.statement.says_the_same_as(&statement));
            reading.claims.push(Claim { review: Review::Confirmed, ..Claim::new(statement, &words, Reader::Person) });
        }
        editor.put_reading(at.test, reading);
    }
    Ok(())
}

fn by_person(data: Data) -> DraftItem {
    DraftItem { data, reader: Reader::Person, faults: Vec::new() }
}

/// Its times, and those of its values, are no longer assumed.
pub fn confirm_times(transaction: &mut Transaction, name: &str) -> Result<()> {
    edit_item(transaction, name, &[(DataField::Assumed, String::new())])
}

/// Changes some fields of an item. One that the project lists already is changed there, as its own form would.
pub fn edit_item(transaction: &mut Transaction, name: &str, cells: &[(DataField, String)]) -> Result<()> {
    let vocabulary = Vocabulary::of(transaction);
    let Some(known) = vocabulary.get(name) else { refuse!("there is no data \"{name}\"") };
    let mut form = Form::default();
    let mut fields = Vec::new();
    for (field, text) in cells {
        form[*field].clone_from(text);
        fields.push(*field);
    }
    let mut data = known.with_fields(&form, &fields).map_err(first_error)?;
    for entry in data.needs.iter().chain(&data.leaves) {
        vocabulary.check_entry(entry)?;
    }
    if fields.contains(&DataField::Assumed) {
        data.remove_is_assumed &= data.assumed;
        for row in vocabulary.values_of(name).filter(|row| !row.takes_settings_time) {
            save_item(transaction, Data { assumed: data.assumed, ..row.clone() });
        }
    }
    save_item(transaction, data);
    Ok(())
}

fn save_item(transaction: &mut Transaction, data: Data) {
    let proposed = transaction.draft_items.iter().find(|(_, item)| same(&item.data.name, &data.name)).map(|(id, _)| id);
    let Some((listed, _)) = transaction.data.named(&data.name) else {
        transaction.put(proposed, by_person(data));
        return;
    };
    transaction.put(Some(listed), data);
    if let Some(id) = proposed {
        transaction.delete(id);
    }
}

/// Where another item has the new name already, the two are merged and that one's times hold.
pub fn rename(transaction: &mut Transaction, old: &str, new: &str) -> Result<()> {
    let vocabulary = Vocabulary::of(transaction);
    let Some(item) = vocabulary.get(old) else { refuse!("there is no data \"{old}\"") };
    let other = vocabulary.get(new).filter(|_| !same(old, new));
    let new = other.map_or(new.trim(), |other| &other.name);
    if new.is_empty() {
        refuse!("the name is missing");
    }
    match other {
        Some(other) if other.kind != item.kind => {
            refuse!("{old} is a {} and {new} is a {}, so they cannot be merged", item.kind.word(), other.kind.word())
        }
        Some(_) => drop_merged_items(transaction, &vocabulary, old, new),
        None => rename_listed(transaction, old, new),
    }
    change_items(transaction, |data| rename_in_item(data, old, new));
    for (id, before) in transaction.readings.clone().iter() {
        if before.claims.iter().any(|claim| claim.statement.names(old)) {
            transaction.put(Some(id), renamed_in_reading(before, old, new));
        }
    }
    Ok(())
}

fn rename_listed(transaction: &mut Transaction, old: &str, new: &str) {
    for (id, listed) in transaction.data.clone().iter() {
        if same(&setting_of(listed), old) {
            transaction.put(Some(id), Data { name: new_name(listed, new), ..Data::clone(listed) });
        }
    }
}

/// Values that only the old setting has move to the new one.
fn drop_merged_items(transaction: &mut Transaction, vocabulary: &Vocabulary, old: &str, new: &str) {
    for (id, item) in transaction.draft_items.clone().iter() {
        if same(&setting_of(&item.data), old) && vocabulary.get(&new_name(&item.data, new)).is_some() {
            transaction.delete(id);
        }
    }
}

fn new_name(data: &Data, new: &str) -> String {
    match data.setting_and_value() {
        Some((_, value)) => Data::name_of_value(new, &value),
        None => new.to_owned(),
    }
}

fn rename_in_item(data: &mut Data, old: &str, new: &str) {
    if same(&setting_of(data), old) {
        data.name = new_name(data, new);
    }
    for entry in data.needs.iter_mut().chain(&mut data.leaves) {
        if same(&entry.name, old) {
            entry.name = new.into();
        }
    }
    if same(&data.within, old) {
        data.within = new.into();
    }
    // A merge may have made an item name itself.
    if data.kind != Kind::Value {
        data.needs.retain(|entry| !same(&entry.name, &data.name));
        data.leaves.retain(|entry| !same(&entry.name, &data.name));
    }
    if same(&data.within, &data.name) {
        data.within = Default::default();
    }
}

fn renamed_in_reading(before: &Reading, old: &str, new: &str) -> Reading {
    let mut reading = Reading { claims: Vec::new(), ..before.clone() };
    for mut claim in before.claims.iter().cloned() {
        claim.statement.rename_data(old, new);
        match reading.claims.iter_mut().find(|other| other.statement.says_the_same_as(&claim.statement)) {
            Some(twin) if twin.is_rejected() => *twin = claim,
            Some(_) => {}
            None => reading.claims.push(claim),
        }
    }
    reading
}
