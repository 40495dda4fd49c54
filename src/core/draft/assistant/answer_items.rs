//! Takes the data items of a reply into the draft, without the fields that cannot be right.

use rustc_hash::FxHashSet;

use super::answer::{LONGEST_TEXT, Taken, short};
use super::question::DATA_FIELDS;
use super::reply::{self, Object};
use crate::core::draft::accept::clear_broken_fields;
use crate::core::draft::vocabulary::is_bare_value;
use crate::core::draft::{Editor, Vocabulary};
use crate::core::model::draft::{DraftItem, Reader};
use crate::core::model::form::{Field, Form};
use crate::core::model::{Data, DataField, Key, Kind, Millis, Project, cell};
use crate::error::{Result, refuse};

pub fn take(editor: &mut Editor, objects: &[Object], taken: &mut Taken) {
    // Faults are sent back once, with the question that this answers.
    for (id, item) in editor.transaction.draft_items.clone().iter() {
        if !item.faults.is_empty() {
            editor.transaction.put(Some(id), DraftItem { faults: Vec::new(), ..DraftItem::clone(item) });
        }
    }
    let mut names = Vec::new();
    for object in objects {
        match read_item(object) {
            Ok(item) => {
                names.push(item.data.name.clone());
                let values = value_rows(&item.data, object);
                editor.propose_item(item);
                for data in values {
                    if editor.item(&data.name).is_none() {
                        editor.propose_item(DraftItem { data, reader: Reader::Assistant, faults: Vec::new() });
                    }
                }
            }
            Err(error) => taken.left.push(short(&format!("data {}: {error}", reply::cell(object, "name")))),
        }
    }
    if names.is_empty() {
        return;
    }
    drop_unknown_names(editor, &names, taken);
    drop_broken_fields(editor);
    let mut seen = FxHashSet::default();
    for name in names.iter().filter(|name| seen.insert(Key::of(name))) {
        let Some((_, item)) = editor.item(name) else { continue };
        taken.items += 1;
        taken.left.extend(item.faults.iter().map(|fault| format!("data {name}: {fault}")));
    }
}

/// A field that cannot be read is left empty, and noted as a fault.
fn read_item(object: &Object) -> Result<DraftItem> {
    let kind = Kind::parse(&reply::cell(object, "kind"))?;
    let name = reply::cell(object, "name");
    if name.chars().count() > LONGEST_TEXT {
        refuse!("the name is too long");
    }
    let mut data = Data { name, kind, assumed: true, ..Data::default() };
    if kind == Kind::Value {
        let Some((setting, value)) = data.setting_and_value() else { refuse!("a value is named like Screen = editor") };
        data.name = Data::name_of_value(&setting, &value);
    }
    let mut faults = Vec::new();
    for field in DATA_FIELDS {
        let mut form = Form::default();
        form[field] = reply::cell(object, field.column());
        // A server that enforces the answer's shape has a model fill every field, with 0 where it has nothing to say.
        let is_optional = matches!(field, DataField::Clear | DataField::Units);
        let says_nothing = form[field].is_empty() || (is_optional && form[field] == "0");
        let is_for_another_kind = match field {
            DataField::Remove | DataField::Clear | DataField::Within => kind != Kind::Count,
            DataField::Units => kind != Kind::Resource,
            DataField::Shared => kind == Kind::Value,
            _ => false,
        };
        if says_nothing || is_for_another_kind {
            continue;
        }
        match data.with_fields(&form, &[field]) {
            Ok(filled) => data = filled,
            Err(errors) => {
                faults.extend(errors.iter().map(|(_, error)| short(&format!("{}: {error}", field.column()))))
            }
        }
    }
    if kind == Kind::Value {
        data.takes_settings_time = data.add == Millis(0);
        data.assumed = !data.takes_settings_time;
    } else if data.add == Millis(0) {
        data.add = Millis::ASSUMED;
    }
    if kind == Kind::Count && reply::cell(object, "remove").is_empty() {
        data.remove = data.add.min(Millis::ASSUMED);
    }
    Ok(DraftItem { data, reader: Reader::Assistant, faults })
}

fn value_rows(setting: &Data, object: &Object) -> Vec<Data> {
    let mut rows = Vec::new();
    if setting.kind == Kind::Setting {
        for value in reply::list(object, "values") {
            let name = Data::name_of_value(&setting.name, &short(&cell::unquote(&value)));
            rows.push(Data { name, kind: Kind::Value, takes_settings_time: true, ..Data::default() });
        }
    }
    rows
}

/// Takes out of recipes and `within` what names no item of the right kind, and drops values of no setting.
fn drop_unknown_names(editor: &mut Editor, names: &[String], taken: &mut Taken) {
    let vocabulary = Vocabulary::of(editor.transaction);
    for name in names {
        let Some((id, mut item)) = editor.item(name) else { continue };
        if let Some((setting, _)) = item.data.setting_and_value()
            && let Err(error) = vocabulary.spelling_of(&setting, Kind::Setting)
        {
            taken.left.push(format!("data {name}: {error}"));
            editor.transaction.delete(id);
            continue;
        }
        for recipe in [&mut item.data.needs, &mut item.data.leaves] {
            recipe.retain(|entry| match vocabulary.check_entry(entry) {
                Ok(()) => true,
                Err(error) => {
                    item.faults.push(short(&format!("recipe: {error}")));
                    false
                }
            });
        }
        if !item.data.within.is_empty()
            && let Err(error) = vocabulary.spelling_of(&item.data.within, Kind::Count)
        {
            item.faults.push(short(&format!("within: {error}")));
            item.data.within = Default::default();
        }
        editor.transaction.put(Some(id), item);
    }
}

/// Lists all proposed items on trial, to find those that break a rule of the project.
fn drop_broken_fields(editor: &mut Editor) {
    let project = Project::clone(editor.transaction);
    let listed = project.data.by_name();
    let mut trial = project.begin();
    let mut ids = Vec::new();
    for item in project.draft_items.values() {
        if !listed.contains_key(&Key::of(&item.data.name)) && !is_bare_value(&item.data) {
            ids.push(trial.put(None, item.data.clone()));
        }
    }
    for (name, fault) in clear_broken_fields(&mut trial, &ids) {
        let (Some((id, mut item)), Some((_, mended))) = (editor.item(&name), trial.data.named(&name)) else { continue };
        item.data = Data::clone(mended);
        item.faults.push(short(&fault));
        editor.transaction.put(Some(id), item);
    }
}
