//! Puts what was found into a project. Tests that are there already are updated, and keep their survey.

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::header_key;
use super::{Found, FoundTest, Skipped, run_first};
use crate::core::model::form::first_error;
use crate::core::model::{DataField, Id, Key, Kind, Mapping, Project, TestCase, TestField, Transaction, phrase};
use crate::error::{Error, Result, refuse};

/// What an import did. The lists hold test ids.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub new: Vec<String>,
    pub changed: Vec<String>,
    /// Those of `changed` whose preconditions did.
    pub to_review: Vec<String>,
    pub unchanged: usize,
    /// In the project from the same source, and no longer in it. They are kept.
    pub gone: Vec<(Id, String)>,
    pub data: usize,
    pub skipped: Vec<Skipped>,
    pub notices: Vec<String>,
}

impl Report {
    pub fn summary(&self) -> String {
        let (new, changed, gone) = (self.new.len(), self.changed.len(), self.gone.len());
        format!("Tests: {new} new, {changed} changed, {} unchanged, {gone} gone. Data: {}.", self.unchanged, self.data)
    }
}

pub fn merge(transaction: &mut Transaction, found: &Found) -> Result<Report> {
    let before = Project::clone(transaction);
    let mut report = Report {
        data: found.data.len(),
        skipped: found.skipped.clone(),
        notices: found.notices.clone(),
        ..Report::default()
    };
    let ids = merge_tests(transaction, &before, found, &mut report)?;
    merge_data(transaction, &before, found, &mut report)?;
    let answers: FxHashMap<String, Id> =
        before.answers.iter().map(|(id, answer)| (phrase::key(&answer.phrase), id)).collect();
    found
        .answers
        .iter()
        .for_each(|answer| _ = transaction.put(answers.get(&phrase::key(&answer.phrase)).copied(), answer.clone()));
    let mut clusters: FxHashMap<Key, Id> =
        before.clusters.iter().map(|(id, cluster)| (Key::of(&cluster.name), id)).collect();
    for cluster in &found.clusters {
        clusters.insert(
            Key::of(&cluster.name),
            transaction.put(clusters.get(&Key::of(&cluster.name)).copied(), cluster.clone()),
        );
    }
    for header in found.tables.iter().map(|table| &table.header).filter(|header| header.is_corrected) {
        let mapping = Mapping {
            header: header_key(&header.headings),
            columns: header.columns.iter().map(|column| column.word().into()).collect(),
        };
        transaction.put(transaction.mappings.named(&mapping.header).map(|(id, _)| id), mapping);
    }
    let foreign: Vec<Id> = ids.iter().zip(&found.tests).filter(|(_, found)| !found.is_own).map(|(&id, _)| id).collect();
    for wording in run_first::link(transaction, &foreign) {
        report
            .notices
            .push(format!("\"{wording}\" stays a precondition: as an order of tests it would run in a circle."));
    }
    transaction.allow_circles();
    if let Some(violation) = transaction.violations().into_iter().next() {
        return Err(match ids.iter().position(|&id| id == violation.record) {
            Some(index) => {
                violation.error.prefixed(format_args!("{}, column {}: ", found.tests[index].place, violation.column))
            }
            None => violation.into_error(transaction),
        });
    }
    compare(transaction, &before, &ids, &mut report);
    Ok(report)
}

/// Tests with no id are told apart by section, title, and which of those with both alike they are.
fn title_key(test: &TestCase, seen: &mut FxHashMap<(Key, Key), usize>) -> (Key, Key, usize) {
    let (suite, title) = (Key::of(&test.suite), Key::of(&test.description));
    let count = seen.entry((suite.clone(), title.clone())).or_default();
    *count += 1;
    (suite, title, *count)
}

fn merge_tests(transaction: &mut Transaction, before: &Project, found: &Found, report: &mut Report) -> Result<Vec<Id>> {
    let (by_id, mut seen) = (before.tests.by_name(), FxHashMap::default());
    let untitled = before.tests.iter().filter(|(_, test)| test.origin.made_up_id);
    let by_title: FxHashMap<_, _> = untitled.map(|(id, test)| (title_key(test, &mut seen), (id, test))).collect();
    let stated: FxHashSet<Key> = found.tests.iter().map(|found| Key::of(&found.test.id)).collect();
    let mut free_ids = (1..)
        .map(|number| format!("T{number}"))
        .filter(|id| !by_id.contains_key(&Key::of(id)) && !stated.contains(&Key::of(id)));
    let (mut places, mut titles, mut ids) =
        (FxHashMap::<Key, (&str, usize)>::default(), FxHashMap::default(), Vec::new());
    for FoundTest { test, place, stated, is_own } in &found.tests {
        let mut test = test.clone();
        let old = if test.id.is_empty() {
            let old = by_title.get(&title_key(&test, &mut titles));
            test.id = old.map(|(_, old)| old.id.clone()).or_else(|| free_ids.next()).unwrap_or_default();
            test.origin.made_up_id = true;
            old
        } else {
            let (first, count) = places.entry(Key::of(&test.id)).or_insert((place, 0));
            *count += 1;
            if *count > 1 && *is_own {
                refuse!("{place}, column id: \"{}\" is the id at {first} too", test.id);
            } else if *count > 1 {
                report
                    .notices
                    .push(format!("{place}: the id {0} is taken, so this test is \"{0} ({count})\".", test.id));
                test.id = format!("{} ({count})", test.id);
            }
            by_id.get(&Key::of(&test.id))
        };
        if let Some((_, old)) = old {
            test = updated(old, test, stated, *is_own).map_err(|why| Error::new(format!("{place}, {why}")))?;
        }
        ids.push(transaction.put(old.map(|(id, _)| *id), test));
    }
    Ok(ids)
}

/// `old` with the fields that the source states taken from `new`.
fn updated(old: &TestCase, new: TestCase, stated: &[TestField], is_own: bool) -> Result<TestCase> {
    let mut given = new.to_form();
    let mut fields = stated.to_vec();
    if is_own && stated.contains(&TestField::Needs) && !stated.contains(&TestField::Surveyed) && old.needs != new.needs
    {
        given[TestField::Surveyed].clear();
        fields.push(TestField::Surveyed);
    }
    let mut test = old.with_fields(&given, &fields).map_err(first_error)?;
    test.steps = if stated.contains(&TestField::Steps) { new.steps } else { old.steps.clone() };
    test.origin = if is_own { old.origin.clone() } else { new.origin };
    let phrases = |test: &TestCase| {
        phrase::split(&test.preconditions).iter().map(|wording| phrase::key(wording)).collect::<Vec<_>>()
    };
    if test.preconditions != old.preconditions && phrases(&test) != phrases(old) {
        test.changed = true;
        // What a dropped "run X first" asked for goes with it.
        let cites = |text: &str, id: &str| text.contains(id.trim_start_matches('C'));
        test.after.retain(|id| is_own || !cites(&old.preconditions, id) || cites(&new.preconditions, id));
    }
    Ok(test)
}

fn merge_data(transaction: &mut Transaction, before: &Project, found: &Found, report: &mut Report) -> Result<()> {
    let tests = transaction.tests.clone();
    let used: FxHashMap<Key, Kind> =
        tests.values().rev().flat_map(|test| test.named_data()).map(|(_, name, kind)| (Key::of(name), kind)).collect();
    let (known, mut places, mut untimed) = (before.data.by_name(), FxHashMap::default(), Vec::new());
    for row in &found.data {
        let key = Key::of(&row.form[DataField::Name]);
        let old = known.get(&key);
        let mut form = old.map(|(_, old)| old.to_form()).unwrap_or_default();
        if !row.form[DataField::Add].is_empty() {
            form[DataField::Assumed].clear();
        }
        row.stated.iter().for_each(|&field| form[field].clone_from(&row.form[field]));
        if form[DataField::Kind].is_empty() {
            form[DataField::Kind] = used.get(&key).copied().unwrap_or_default().word().into();
        }
        let data = row.read(&form)?;
        if let Some(first) = places.insert(key, &row.place) {
            refuse!("{}, column name: \"{}\" is the name at {first} too", row.place, data.name);
        }
        untimed.extend(form[DataField::Add].is_empty().then(|| data.name.clone()));
        transaction.put(old.map(|(id, _)| *id), data);
    }
    if !untimed.is_empty() {
        report.notices.push(format!(
            "These have no time under add, so they cost nothing: {}.",
            crate::core::model::some_of(untimed)
        ));
    }
    Ok(())
}

fn compare(after: &Project, before: &Project, ids: &[Id], report: &mut Report) {
    let mut sources = FxHashSet::default();
    for (old, new) in ids.iter().filter_map(|&id| Some((before.tests.get(id), after.tests.get(id)?))) {
        sources.extend(
            old.into_iter().chain([new]).map(|test| test.origin.source.as_str()).filter(|source| !source.is_empty()),
        );
        match old {
            None => report.new.push(new.id.clone()),
            Some(old) if old.to_form() == new.to_form() => report.unchanged += 1,
            Some(old) => {
                report.changed.push(new.id.clone());
                report
                    .to_review
                    .extend((new.changed && old.preconditions != new.preconditions).then(|| new.id.clone()));
            }
        }
    }
    let ids: FxHashSet<&Id> = ids.iter().collect();
    let gone =
        before.tests.iter().filter(|(id, test)| !ids.contains(id) && sources.contains(test.origin.source.as_str()));
    report.gone = gone.map(|(id, test)| (id, test.id.clone())).collect();
}
