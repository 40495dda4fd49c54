//! The edits that keep a project whole: names stay unique, renaming carries through, and what is in use stays.

use rustc_hash::{FxHashMap, FxHashSet};

use super::form::Faults;
use super::{
    Cluster, Data, DataField, Draft, Id, Key, Kind, Meaning, Named, Project, Table, TestCase, TestField, limits, same,
    some_of,
};
use crate::error::{Error, Result, refuse};

fn taken<T: Named>(table: &Table<T>, id: Option<Id>, name: &str) -> Option<Error> {
    let other = table.named(name).filter(|&(other, _)| Some(other) != id)?;
    Some(Error::new(format!("\"{}\" is there already", other.1.name())))
}

fn rename<'a>(names: impl IntoIterator<Item = &'a mut String>, old: &str, new: &str) {
    names.into_iter().filter(|name| same(name, old)).for_each(|name| new.clone_into(name));
}

/// Why `name` cannot be used as a `used` when it is a `kind`.
pub fn kind_clash(name: &str, kind: Kind, used: Kind) -> Option<Error> {
    (kind != used).then(|| Error::new(format!("{name} is a {}: {}", kind.word(), kind.usage(name))))
}

impl Project {
    /// What stands in the way of saving `test` at `id`.
    pub fn faults_of_test(&self, id: Option<Id>, test: &TestCase) -> Faults<TestField> {
        let mut faults = Vec::from_iter(taken(&self.tests, id, &test.id).map(|why| (TestField::Id, why)));
        if let Err(why) = limits::at_most(self.tests.len() + usize::from(id.is_none()), limits::TESTS, "tests") {
            faults.push((TestField::Id, why));
        }
        let mut kinds: FxHashMap<Key, Kind> = self.data.values().map(|data| (Key::of(&data.name), data.kind)).collect();
        for (field, name, used) in test.named_data() {
            faults.extend(kind_clash(name, *kinds.entry(Key::of(name)).or_insert(used), used).map(|why| (field, why)));
        }
        if !test.after.is_empty() && self.must_precede(id, test) {
            faults.push((TestField::After, Error::new(format!("one of these must itself run after {}", test.id))));
        }
        faults
    }

    /// Whether one of the tests that `test` runs after waits for it.
    fn must_precede(&self, id: Option<Id>, test: &TestCase) -> bool {
        let tests = self.tests.by_name();
        let (mut waiting, mut seen): (Vec<&String>, _) = (test.after.iter().collect(), FxHashSet::default());
        while let Some(name) = waiting.pop() {
            match tests.get(&Key::of(name)) {
                _ if same(name, &test.id) => return true,
                Some(&(other, _)) if Some(other) == id => return true,
                Some(&(other, earlier)) if seen.insert(other) => waiting.extend(&earlier.after),
                _ => {}
            }
        }
        false
    }

    /// What stands in the way of saving `data` at `id`.
    pub fn faults_of_data(&self, id: Option<Id>, data: &Data) -> Faults<DataField> {
        let mut faults = Vec::from_iter(taken(&self.data, id, &data.name).map(|why| (DataField::Name, why)));
        if let Err(why) = limits::at_most(self.data.len() + usize::from(id.is_none()), limits::DATA, "data") {
            faults.push((DataField::Name, why));
        }
        let old = id.and_then(|id| self.data.get(id)).map_or(&data.name, |old| &old.name);
        let is_it = |name: &str| same(name, old) || same(name, &data.name);
        let misuses = |test: &TestCase| test.named_data().any(|(_, name, used)| used != data.kind && is_it(name));
        let users = self.tests.values().filter(|test| misuses(test)).map(|test| &test.id);
        let inner = self.data.values().filter(|inner| data.kind != Kind::Count && is_it(&inner.within));
        let users: Vec<_> = users.chain(inner.map(|inner| &inner.name)).collect();
        if !users.is_empty() {
            faults.push((DataField::Kind, Error::new(format!("it is used as another kind by {}", some_of(users)))));
        }
        let mut outer = &data.within;
        for _ in 0..=self.data.len() {
            let why = match self.data.named(outer) {
                _ if outer.is_empty() => break,
                _ if is_it(outer) => format!("{} would be within itself", data.name),
                Some((_, next)) if next.kind == Kind::Count => {
                    outer = &next.within;
                    continue;
                }
                Some(_) => format!("{outer} is not a count"),
                None => break,
            };
            faults.push((DataField::Within, Error::new(why)));
            break;
        }
        faults
    }

    /// Refuses data that is within itself.
    pub fn check_within(&self) -> Result<()> {
        let (data, mut reached_from) = (self.data.by_name(), FxHashMap::default());
        for (start, first) in self.data.iter().filter(|(_, data)| !data.within.is_empty()) {
            let mut next = Some((start, first));
            while let Some((id, inner)) = next {
                match reached_from.insert(id, start) {
                    Some(from) if from == start => {
                        refuse!("{} is within itself, by way of {}", inner.name, inner.within)
                    }
                    Some(_) => break,
                    None => next = data.get(&Key::of(&inner.within)).copied(),
                }
            }
        }
        Ok(())
    }

    /// The kind that the tests take a name for.
    pub fn kind_used_for(&self, name: &str) -> Option<Kind> {
        self.tests
            .values()
            .flat_map(|test| test.named_data())
            .find(|(_, used, _)| same(used, name))
            .map(|(_, _, kind)| kind)
    }

    /// The tests, data and surveyed phrases that name a data item.
    pub fn users_of_data(&self, name: &str) -> Vec<String> {
        let tests = self.tests.values().filter(|test| test.named_data().any(|(_, named, _)| same(named, name)));
        let inner = self.data.values().filter(|data| same(&data.within, name));
        let answers = self.answers.values().filter(|answer| answer.meaning.names_data(name));
        (tests.map(|test| test.id.clone()))
            .chain(inner.map(|data| data.name.clone()))
            .chain(answers.map(|answer| format!("the phrase \"{}\"", answer.phrase)))
            .collect()
    }
}

impl Draft {
    pub fn save_test(&mut self, id: Option<Id>, test: TestCase) -> Result<Id> {
        if let Some((_, why)) = self.faults_of_test(id, &test).pop() {
            return Err(why);
        }
        if let Some(old) = id.and_then(|id| self.tests.get(id)).map(|old| old.id.clone()).filter(|old| *old != test.id)
        {
            self.rename_test(&old, &test.id);
        }
        self.list_cluster(&test.cluster);
        Ok(self.put(id, test))
    }

    fn rename_test(&mut self, old: &str, new: &str) {
        let names = |ids: &[String]| ids.iter().any(|id| same(id, old));
        self.rewrite(|p| &p.tests, |test| names(&test.after), |test| rename(&mut test.after, old, new));
        self.rewrite(|p| &p.selections, |chosen| names(&chosen.tests), |chosen| rename(&mut chosen.tests, old, new));
        self.rewrite(|p| &p.plans, |_| true, |plan| rename(plan.steps.iter_mut().map(|step| &mut step.test), old, new));
        self.rewrite(
            |p| &p.rounds,
            |_| true,
            |round| rename(round.groups.iter_mut().flat_map(|g| &mut g.tests), old, new),
        );
        self.rewrite(
            |p| &p.answers,
            |answer| matches!(&answer.meaning, Meaning::After(ids) if names(ids)),
            |answer| {
                if let Meaning::After(ids) = &mut answer.meaning {
                    rename(ids, old, new);
                }
            },
        );
    }

    pub fn list_cluster(&mut self, name: &str) {
        if !name.is_empty() && self.clusters.named(name).is_none() {
            self.put(None, Cluster { name: name.to_owned(), description: String::new() });
        }
    }

    pub fn save_data(&mut self, id: Option<Id>, data: Data) -> Result<Id> {
        if let Some((_, why)) = self.faults_of_data(id, &data).pop() {
            return Err(why);
        }
        if let Some(old) =
            id.and_then(|id| self.data.get(id)).map(|old| old.name.clone()).filter(|old| *old != data.name)
        {
            let (old, new) = (old.as_str(), data.name.as_str());
            let names_it = |test: &TestCase| test.named_data().any(|(_, name, _)| same(name, old));
            self.rewrite(|p| &p.tests, names_it, |test| rename(test.data_names_mut(), old, new));
            self.rewrite(|p| &p.data, |inner| same(&inner.within, old), |inner| new.clone_into(&mut inner.within));
            self.rewrite(
                |p| &p.answers,
                |a| a.meaning.names_data(old),
                |a| rename(a.meaning.data_names_mut(), old, new),
            );
            self.rewrite(
                |p| &p.plans,
                |_| true,
                |plan| rename(plan.start.iter_mut().map(|held| &mut held.name), old, new),
            );
        }
        Ok(self.put(id, data))
    }

    /// Saves a cluster with just these members, taking them out of any other.
    pub fn save_cluster(&mut self, id: Option<Id>, cluster: Cluster, members: &[String]) -> Result<Id> {
        if let Some(why) = taken(&self.clusters, id, &cluster.name) {
            return Err(why);
        }
        let old = id.and_then(|id| self.clusters.get(id)).map_or(&cluster.name, |old| &old.name).clone();
        let members: FxHashSet<Key> = members.iter().map(|id| Key::of(id)).collect();
        let is_member = |test: &TestCase| members.contains(&Key::of(&test.id));
        self.rewrite(
            |project| &project.tests,
            |test| same(&test.cluster, &old) || is_member(test),
            |test| test.cluster = if is_member(test) { cluster.name.clone() } else { String::new() },
        );
        Ok(self.put(id, cluster))
    }

    /// Removes records together, unless something that stays uses one of them.
    pub fn remove(&mut self, ids: &[Id]) -> Result<()> {
        let before = Project::clone(self);
        ids.iter().for_each(|&id| self.delete(id));
        let gone: FxHashMap<Key, &str> = ids
            .iter()
            .filter_map(|&id| before.tests.get(id))
            .map(|test| (Key::of(&test.id), test.id.as_str()))
            .collect();
        let waits_for = |test: &TestCase| test.after.iter().find_map(|id| gone.get(&Key::of(id)).copied());
        if let Some(first) = self.tests.values().find_map(|test| waits_for(test)) {
            let waiting = self.tests.values().filter(|test| test.after.iter().any(|id| same(id, first)));
            refuse!("{first} is in use: {} must run after it", some_of(waiting.map(|test| &test.id)));
        }
        for &id in ids {
            if let Some(data) = before.data.get(id) {
                let users = self.users_of_data(&data.name);
                if !users.is_empty() {
                    refuse!("{} is in use by {}", data.name, some_of(users));
                }
            }
            if let Some(cluster) = before.clusters.get(id) {
                self.rewrite(|p| &p.tests, |test| same(&test.cluster, &cluster.name), |test| test.cluster.clear());
            }
            for (step, _) in before.run_steps.iter().filter(|(_, step)| before.runs.get(id).is_some() && step.run == id)
            {
                self.delete(step);
            }
        }
        Ok(())
    }
}
