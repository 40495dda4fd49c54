//! The form of a data item, a setup or a resource. Saving edits only the fields that were changed.

use super::names::setting_and_value;
use super::open_form::{Checked, Renamings, follow_fields, in_column, in_their_columns, name_after};
use super::{DataKind, NewTimes, OpenForm, PickedNames, RecordForm, Side, State};
use crate::core::model::form::{Field, Form, first_error, yes_or_empty};
use crate::core::model::{Data, DataField as F, Id, Kind, Millis, Transaction};
use crate::error::{Result, refuse};
use crate::facade::{Edit, ProjectView};

/// Times and numbers are text, as typed. What does not belong to the kind is not saved.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct DataForm {
    pub kind: DataKind,
    /// For a value, the name of its setting.
    pub name: String,
    pub value: String,
    /// Empty for a value means its setting's time, and for all else an assumed one.
    pub add: String,
    pub remove: String,
    pub clear: String,
    pub assumed: bool,
    pub initial: String,
    pub within: String,
    pub recipe: State,
    pub new_times: NewTimes,
    pub counts_as: PickedNames,
    pub shared: bool,
    pub units: String,
    pub feature: String,
    pub description: String,
    pub plural: String,
    pub wording: String,
}

impl DataForm {
    /// The name of a value is `Page = editor`.
    pub fn named(kind: DataKind, name: &str) -> Self {
        let (name, value) =
            if kind == DataKind::Value { setting_and_value(name) } else { (name.into(), String::new()) };
        Self { kind, name, value, ..Self::default() }
    }

    pub fn name_of_value(setting: &str, value: &str) -> String {
        Data::name_of_value(setting.trim(), value.trim())
    }

    pub fn can_have_recipe(&self) -> bool {
        matches!(self.kind, DataKind::Count | DataKind::Setting | DataKind::Value)
    }

    fn cells(&self) -> Checked<Form<F>> {
        let mut cells = Form::default();
        for field in F::all() {
            cells[field] = in_column(field.column(), self.cell(field))?;
        }
        Ok(cells)
    }

    fn cell(&self, field: F) -> Result<String> {
        let is_count = self.kind == DataKind::Count;
        let is_value = self.kind == DataKind::Value;
        let is_resource = self.kind == DataKind::Resource;
        Ok(match field {
            F::Remove | F::Clear | F::Within | F::Plural if !is_count => String::new(),
            F::Initial if !is_count && self.kind != DataKind::Setting => String::new(),
            F::Needs | F::Leaves if !self.can_have_recipe() => String::new(),
            F::CountsAs if !is_value => String::new(),
            F::Shared if is_value => String::new(),
            F::Units if !is_resource => String::new(),
            F::Name if is_value && (self.name.trim().is_empty() || self.value.trim().is_empty()) => {
                refuse!("choose a setting, and choose or type one of its values")
            }
            F::Name if is_value => Self::name_of_value(&self.name, &self.value),
            F::Name => self.name.clone(),
            F::Kind => Kind::from(self.kind).word().into(),
            F::Add => self.add.clone(),
            F::Assumed => yes_or_empty(self.assumed),
            F::Remove => self.remove.clone(),
            F::Clear => self.clear.clone(),
            F::Initial => self.initial.clone(),
            F::Within => self.within.clone(),
            F::Needs => self.recipe.cell(Side::Needs)?,
            F::Leaves => self.recipe.cell(Side::Leaves)?,
            F::CountsAs => self.counts_as.cell()?,
            F::Shared => yes_or_empty(self.shared),
            F::Units => self.units.clone(),
            F::Feature => self.feature.clone(),
            F::Description => self.description.clone(),
            F::Plural => self.plural.clone(),
            F::Wording => self.wording.clone(),
        })
    }
}

impl RecordForm for DataForm {
    fn of(view: &ProjectView, record: Id) -> Option<Self> {
        let data = view.project().data.get(record)?;
        let typed = |field: F, time: Millis| if data.cell(field).is_empty() { String::new() } else { time.typed() };
        Some(Self {
            add: typed(F::Add, data.add),
            remove: typed(F::Remove, data.remove),
            clear: typed(F::Clear, data.clear.unwrap_or_default()),
            assumed: data.assumed,
            initial: data.initial.clone(),
            within: data.within.to_string(),
            recipe: State::of(&data.needs, &data.leaves, &[]),
            counts_as: PickedNames::of(&data.counts_as),
            shared: data.shared,
            units: data.cell(F::Units),
            feature: data.feature.clone(),
            description: data.description.clone(),
            plural: data.plural.clone(),
            wording: data.wording.clone(),
            ..Self::named(data.kind.into(), &data.name)
        })
    }

    fn next(&self, _: &ProjectView) -> Self {
        let name = if self.kind == DataKind::Value { self.name.clone() } else { String::new() };
        Self { kind: self.kind, name, ..Self::default() }
    }

    fn duplicate(&self, view: &ProjectView) -> Self {
        if self.kind == DataKind::Value {
            return Self { value: String::new(), ..self.clone() };
        }
        Self { name: name_after(&self.name, &view.project().data), ..self.clone() }
    }

    fn follow_renamings(&mut self, renamings: &Renamings) {
        self.recipe.rename(&renamings.data);
        renamings.data.apply(&mut self.within);
        if self.kind == DataKind::Value {
            renamings.data.apply(&mut self.name);
        }
    }

    fn follow_fields(&mut self, before: &Self, now: &Self) {
        follow_fields!(self, before, now: kind, name, value, add, remove, clear, assumed, initial, within, recipe);
        follow_fields!(self, before, now: new_times, counts_as, shared, units, feature, description, plural, wording);
    }

    fn to_edit(open: &OpenForm<Self>) -> Checked<Edit> {
        let edit = open.changes(Self::cells)?;
        Data::default().with_fields(&edit.form, &F::all()).map_err(in_their_columns)?;
        open.form.new_times.check()?;
        let new_times = open.form.new_times.clone();
        Ok(Edit::new(format!("save {}", edit.form[F::Name].trim()), move |transaction| {
            let id = transaction.edit_data(&edit).map_err(first_error)?;
            add_what_it_names(transaction, id, &new_times)?;
            Ok(Some(id))
        }))
    }
}

fn add_what_it_names(transaction: &mut Transaction, id: Id, new_times: &NewTimes) -> Result<()> {
    let Some(data) = transaction.data.get(id).cloned() else { return Ok(()) };
    if data.kind == Kind::Value {
        let (setting, _) = setting_and_value(&data.name);
        new_times.add_unless_listed(transaction, &setting.into(), Kind::Setting)?;
    }
    if !data.within.is_empty() {
        new_times.add_unless_listed(transaction, &data.within, Kind::Count)?;
    }
    for entry in data.needs.iter().chain(&data.leaves).filter(|entry| !entry.name.is_empty()) {
        let kind = if entry.amount.is_of_setting() { Kind::Setting } else { Kind::Count };
        new_times.add_unless_listed(transaction, &entry.name, kind)?;
    }
    Ok(())
}

impl ProjectView {
    pub fn data_named(&self, name: &str) -> Option<Id> {
        Some(self.project().data.named(name)?.0)
    }
}
