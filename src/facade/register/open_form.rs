//! A form while it is being filled. It follows what else happens to the project, and saves only what was changed in it.

use rustc_hash::FxHashMap;

use crate::core::model::form::{Field, FieldErrors, Form};
use crate::core::model::{FormEdit, Id, Key, Named, Table};
use crate::error::Result;
use crate::facade::{Edit, FieldError, ProjectView};

pub type Checked<T> = std::result::Result<T, Vec<FieldError>>;

/// What the forms of tests, data and clusters have in common.
pub trait RecordForm: Clone + PartialEq + Send + 'static {
    fn of(view: &ProjectView, record: Id) -> Option<Self>;
    /// The blank form that comes after this one was added.
    fn next(&self, view: &ProjectView) -> Self;
    /// This blank form, as suits the project now.
    fn refreshed(&self, _: &ProjectView) -> Self {
        self.clone()
    }
    fn duplicate(&self, view: &ProjectView) -> Self;
    fn follow_renamings(&mut self, renamings: &Renamings);
    /// Each field that is still as in `before` becomes as in `now`.
    fn follow_fields(&mut self, before: &Self, now: &Self);
    fn to_edit(open: &OpenForm<Self>) -> Checked<Edit>;
}

/// The body of [`RecordForm::follow_fields`].
macro_rules! follow_fields {
    ($form:ident, $before:ident, $now:ident: $($field:ident),*) => {
        $(if $form.$field == $before.$field {
            $form.$field.clone_from(&$now.$field);
        })*
    };
}
pub(super) use follow_fields;

#[derive(Clone)]
pub struct OpenForm<F> {
    pub form: F,
    /// The form as it was before anything was typed.
    pub(super) base: F,
    /// `None` while the record is still to be added.
    pub(super) record: Option<Id>,
    /// The project whose names the form uses.
    pub(super) seen: ProjectView,
}

impl<F: RecordForm> OpenForm<F> {
    pub fn of(view: &ProjectView, record: Id) -> Option<Self> {
        Some(Self { record: Some(record), ..Self::blank(view, F::of(view, record)?) })
    }

    pub fn blank(view: &ProjectView, form: F) -> Self {
        Self { base: form.clone(), form, record: None, seen: view.clone() }
    }

    pub fn is_changed(&self) -> bool {
        self.form != self.base
    }

    pub fn revert(&mut self) {
        self.form = self.base.clone();
    }

    /// What was typed since `saved` was sent off still counts as changed.
    pub fn mark_saved(&mut self, saved: F) {
        self.base = saved;
    }

    /// Takes over what has changed in the project, and keeps what was typed. False once the record is gone.
    pub fn follow(&mut self, view: &ProjectView) -> bool {
        let renamings = Renamings::between(&self.seen, view);
        self.form.follow_renamings(&renamings);
        self.base.follow_renamings(&renamings);
        self.seen = view.clone();
        let Some(record) = self.record else { return true };
        let Some(now) = F::of(view, record) else { return false };
        self.form.follow_fields(&self.base, &now);
        self.base = now;
        true
    }

    /// The edit that saves it, or all that stands in its way.
    pub fn edit(&self) -> Checked<Edit> {
        let errors = self.seen.errors_of(F::to_edit(self)?);
        if errors.is_empty() { F::to_edit(self) } else { Err(errors) }
    }

    /// `cells` writes a form as a row of a sheet.
    pub(super) fn changes<C: Field>(&self, cells: impl Fn(&F) -> Checked<Form<C>>) -> Checked<FormEdit<C>> {
        let form = cells(&self.form)?;
        let changed = match (self.record, cells(&self.base)) {
            (Some(_), Ok(base)) => form.changed_since(&base),
            _ => C::all(),
        };
        Ok(FormEdit { record: self.record, form, changed, seen: self.seen.project().clone() })
    }
}

/// The new names of records, by their old ones.
pub struct Renamings {
    pub(super) tests: NewNames,
    pub(super) data: NewNames,
    pub(super) clusters: NewNames,
}

pub(super) struct NewNames(FxHashMap<Key, String>);

impl Renamings {
    fn between(before: &ProjectView, now: &ProjectView) -> Self {
        let (before, now) = (before.project(), now.project());
        Self {
            tests: NewNames::between(&before.tests, &now.tests),
            data: NewNames::between(&before.data, &now.data),
            clusters: NewNames::between(&before.clusters, &now.clusters),
        }
    }
}

impl NewNames {
    fn between<T: Named>(before: &Table<T>, now: &Table<T>) -> Self {
        let mut names = FxHashMap::default();
        if !before.is_same_as(now) {
            for (id, old) in before.iter() {
                if let Some(new) = now.get(id)
                    && new.name() != old.name()
                {
                    names.insert(Key::of(old.name()), new.name().to_owned());
                }
            }
        }
        Self(names)
    }

    pub fn apply(&self, name: &mut String) {
        if let Some(new_name) = self.0.get(&Key::of(name)) {
            name.clone_from(new_name);
        }
    }
}

pub(super) fn in_column<T>(column: &'static str, result: Result<T>) -> Checked<T> {
    result.map_err(|error| vec![FieldError { column, error }])
}

pub(super) fn in_their_columns<C: Field>(errors: FieldErrors<C>) -> Vec<FieldError> {
    errors.into_iter().map(|(field, error)| FieldError { column: field.column(), error }).collect()
}

/// The first name after `name` that the table does not have: "T10" after "T9", "Email 2" after "Email".
pub(super) fn name_after<T: Named>(name: &str, table: &Table<T>) -> String {
    let name = name.trim();
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let digits = &name[stem.len()..];
    let taken = table.by_name();
    let mut number = digits.parse::<u32>().map_or(1, u64::from);
    loop {
        number += 1;
        let candidate = match digits.len() {
            0 => format!("{name} {number}"),
            width => format!("{stem}{number:0width$}"),
        };
        if !taken.contains_key(&Key::of(&candidate)) {
            return candidate;
        }
    }
}
