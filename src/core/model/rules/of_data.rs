//! The rules for data: every test uses an item as the kind that it is, and no count is within itself.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Violation;
use crate::core::model::{DataField, Id, Key, Kind, Project, some_of};
use crate::error::Error;

/// Why `name` cannot be used as a `used` when it is a `kind`.
pub fn kind_clash(name: &str, kind: Kind, used: Kind) -> Option<Error> {
    if kind == used {
        return None;
    }
    Some(Error::new(format!("{name} is a {}: {}", kind.word(), kind.usage(name))))
}

pub fn check(project: &Project, touched: &[Id], violations: &mut Vec<Violation>) {
    let touches_data = touched.iter().any(|&id| project.data.get(id).is_some());
    let touches_tests = touched.iter().any(|&id| project.tests.get(id).is_some());
    if touches_data || touches_tests {
        check_kinds(project, touched, violations);
    }
    if touches_data {
        check_within(project, violations);
        violations.extend(project.recipe_heights().err());
        check_kinds_in_recipes(project, violations);
    }
    for &id in touched {
        let Some(data) = project.data.get(id) else { continue };
        for (field, error) in data.contradictions() {
            violations.push(Violation::new(id, field, error));
        }
    }
}

/// A clash is laid at the test if that was edited, and otherwise at the data.
fn check_kinds(project: &Project, touched: &[Id], violations: &mut Vec<Violation>) {
    let touched: FxHashSet<Id> = touched.iter().copied().collect();
    // Unlisted data has the kind that it is first used as. Tests that were not edited have the first say.
    let mut unlisted: FxHashMap<Key, Kind> = FxHashMap::default();
    let (edited, unedited): (Vec<_>, Vec<_>) = project.tests.iter().partition(|(id, _)| touched.contains(id));
    let mut misusers: FxHashMap<Id, Vec<&str>> = FxHashMap::default();
    for (id, test) in unedited.into_iter().chain(edited) {
        for (field, link, used) in test.named_data() {
            let listed = project.data.linked(link);
            let kind = match listed {
                Some((_, data)) => data.kind,
                None => *unlisted.entry(Key::of(link)).or_insert(used),
            };
            let Some(error) = kind_clash(link, kind, used) else { continue };
            match listed {
                Some((data, _)) if !touched.contains(&id) => misusers.entry(data).or_default().push(&test.id),
                _ => violations.push(Violation::new(id, field, error)),
            }
        }
    }
    for (id, _) in project.data.iter() {
        if let Some(tests) = misusers.get(&id) {
            let error = Error::new(format!("it is used as another kind by {}", some_of(tests)));
            violations.push(Violation::new(id, DataField::Kind, error));
        }
    }
}

fn check_kinds_in_recipes(project: &Project, violations: &mut Vec<Violation>) {
    let kinds: FxHashMap<Key, Kind> = project.data.values().map(|data| (Key::of(&data.name), data.kind)).collect();
    let clash = |name: &str, used: Kind| kind_clash(name, *kinds.get(&Key::of(name))?, used);
    for (id, data) in project.data.iter() {
        if let Some((setting, _)) = data.setting_and_value()
            && clash(&setting, Kind::Setting).is_some()
        {
            violations.push(Violation::new(id, DataField::Name, Error::new(format!("{setting} is not a setting"))));
        }
        for (field, entries) in [(DataField::Needs, &data.needs), (DataField::Leaves, &data.leaves)] {
            for entry in entries {
                let used = if entry.amount.is_of_setting() { Kind::Setting } else { Kind::Count };
                if let Some(error) = clash(&entry.name, used) {
                    violations.push(Violation::new(id, field, error));
                }
            }
        }
    }
}

impl Project {
    /// Only a damaged file can hold one, but writing `within` out would never end on it.
    pub fn circle_within(&self) -> Option<Violation> {
        let mut violations = Vec::new();
        check_within(self, &mut violations);
        violations.pop()
    }
}

fn check_within(project: &Project, violations: &mut Vec<Violation>) {
    // For each count, the one from which the walk outwards first reached it.
    let mut reached_from: FxHashMap<Id, Id> = FxHashMap::default();
    for (start, first) in project.data.iter() {
        if let Some((_, outer)) = project.data.linked(&first.within)
            && outer.kind != Kind::Count
        {
            let error = Error::new(format!("{} is not a count", outer.name));
            violations.push(Violation::new(start, DataField::Within, error));
        }
        let mut next = Some((start, first));
        while let Some((id, inner)) = next {
            if let Some(&from) = reached_from.get(&id) {
                if from == start {
                    let error = Error::new(format!("{} is within itself, by way of {}", inner.name, inner.within));
                    violations.push(Violation::new(id, DataField::Within, error));
                }
                break;
            }
            reached_from.insert(id, start);
            next = project.data.linked(&inner.within);
        }
    }
}
