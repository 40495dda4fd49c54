//! Gives each found test its final id, and tells which test of the project it is.
//!
//! A test is known by its id. An id that several files use is made unique by the file's name, as in `login/TC001`.
//! A test with no id is known by its suite and title.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::exchange::read::{Found, FoundTest, Notation};
use crate::core::model::{Id, Key, Link, Origin, Project, TestCase, TestField, counted, phrase, same};
use crate::error::{Result, refuse};

/// What to do where a source has the ids of the project's tests, but other tests under them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum SameIds {
    #[default]
    Refuse,
    Replace,
    /// The source's tests get its name in front of their ids.
    KeepBoth,
}

/// A source that seems unrelated to the tests whose ids it has.
#[derive(Debug, Clone)]
pub struct Clash {
    /// How many ids stand for another test, and one of them.
    pub count: usize,
    pub id: String,
    pub old_title: String,
    pub new_title: String,
}

impl Clash {
    pub fn sentence(&self) -> String {
        let Self { count, id, old_title, new_title } = self;
        format!(
            "this seems to be another suite that uses the same ids ({}): {id} is \"{old_title}\" in the project \
             and \"{new_title}\" in the source",
            counted(*count, "test")
        )
    }
}

type ById<'a> = FxHashMap<Key, (Id, &'a Arc<TestCase>)>;

/// The project's record for each of `found.tests`, where it has one.
pub fn settle_ids(project: &Project, found: &mut Found, notices: &mut Vec<String>) -> Result<Vec<Option<Id>>> {
    let known = project.tests.by_name();
    let mut ids = unique_ids(&known, &found.tests, false)?;
    match (find_clash(&known, &found.tests, &ids), found.same_ids) {
        (Some(clash), SameIds::Refuse) => refuse!(
            "{}. Nothing was imported: give --replace to replace the project's tests, or --keep-both to add these",
            clash.sentence()
        ),
        (Some(_), SameIds::KeepBoth) => ids = unique_ids(&known, &found.tests, true)?,
        _ => {}
    }
    rename(&mut found.tests, ids, notices);
    give_missing_ids(project, &known, &mut found.tests);
    Ok(found.tests.iter().map(|found| Some(known.get(&Key::of(&found.test.id))?.0)).collect())
}

pub fn clash(project: &Project, found: &Found) -> Option<Clash> {
    let known = project.tests.by_name();
    find_clash(&known, &found.tests, &unique_ids(&known, &found.tests, false).ok()?)
}

/// The file or sheet that holds a test: `shop/login` for `shop/login.md`.
fn file_of(origin: &Origin) -> &str {
    let path = if origin.part.is_empty() { &origin.source } else { &origin.part };
    match path.rsplit_once('.') {
        Some((name, ending)) if !name.is_empty() && ending.bytes().all(|byte| byte.is_ascii_lowercase()) => name,
        _ => path,
    }
}

fn last_name(file: &str) -> &str {
    file.rsplit('/').next().unwrap_or(file)
}

/// A file may be read by itself one day, and as part of its folder the next.
fn is_same_file(one: &str, other: &str) -> bool {
    let ends_in = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
    one == other || ends_in(one, other) || ends_in(other, one)
}

/// Whether the test came from a file or a sheet of this name.
pub fn is_from_file(test: &TestCase, name: &str) -> bool {
    !name.is_empty() && same(last_name(file_of(&test.origin)), &name.replace('/', " "))
}

/// The id that a test's source has for it: `TC001` for `login/TC001`, and `7` for `7 (2)`.
pub fn id_in_source(test: &TestCase) -> &str {
    let mut id = test.id.as_str();
    if test.origin.external_id.is_empty() {
        return id;
    }
    if let Some((at, _)) = id.match_indices('/').find(|&(at, _)| is_same_file(&id[..at], file_of(&test.origin))) {
        id = &id[at + 1..];
    }
    match id.strip_suffix(')').and_then(|id| id.rsplit_once(" (")) {
        Some((first, count)) if count.parse::<usize>().is_ok() => first,
        _ => id,
    }
}

/// An id for each test that no other of `tests` has. It is empty where the source gave none.
fn unique_ids(known: &ById, tests: &[FoundTest], keeps_both: bool) -> Result<Vec<String>> {
    let mut files_by_id: FxHashMap<Key, FxHashSet<&str>> = FxHashMap::default();
    let mut files_by_name: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
    for FoundTest { test, .. } in tests {
        let file = file_of(&test.origin);
        files_by_id.entry(Key::of(&test.id)).or_default().insert(file);
        files_by_name.entry(last_name(file)).or_default().insert(file);
    }
    let earlier_ids = ids_made_unique_earlier(known);
    let mut ids = Vec::new();
    let mut first_places: FxHashMap<Key, (&str, usize)> = FxHashMap::default();
    for FoundTest { test, place, notation, .. } in tests {
        if test.id.is_empty() {
            ids.push(String::new());
            continue;
        }
        let (file, key) = (file_of(&test.origin), Key::of(&test.id));
        let is_shared = *notation == Notation::Foreign && files_by_id[&key].len() > 1;
        let earlier = earlier_ids.get(&key).into_iter().flatten().find(|old| is_same_file(file_of(&old.origin), file));
        // Projects that do not say which file held a test have numbered such ids, and go on doing so.
        let keeps_its_id = known.get(&key).is_some_and(|(_, old)| {
            is_same_file(file_of(&old.origin), file)
                || (old.origin.part.is_empty() && old.origin.source == test.origin.source)
        });
        let mut id = match earlier {
            Some(old) => old.id.clone(),
            None if keeps_both || (is_shared && !keeps_its_id) => {
                let name = if files_by_name[last_name(file)].len() == 1 { last_name(file) } else { file };
                format!("{name}/{}", test.id)
            }
            None => test.id.clone(),
        };
        let (first_place, count) = first_places.entry(Key::of(&id)).or_insert((place, 0));
        *count += 1;
        if *count > 1 && *notation == Notation::Own {
            refuse!("{place}, column id: \"{id}\" is the id at {first_place} too");
        } else if *count > 1 {
            id = format!("{id} ({count})");
        }
        ids.push(id);
    }
    Ok(ids)
}

/// The project's tests whose id begins with their file's name, by the rest of it.
fn ids_made_unique_earlier<'a>(known: &ById<'a>) -> FxHashMap<Key, Vec<&'a TestCase>> {
    let mut by_rest: FxHashMap<Key, Vec<&TestCase>> = FxHashMap::default();
    for &(_, test) in known.values() {
        for (at, _) in test.id.match_indices('/') {
            if is_same_file(&test.id[..at], file_of(&test.origin)) {
                by_rest.entry(Key::of(&test.id[at + 1..])).or_default().push(test);
            }
        }
    }
    by_rest
}

/// Most of the tests that would be updated get a title with nothing of the old one.
fn find_clash(known: &ById, tests: &[FoundTest], ids: &[String]) -> Option<Clash> {
    let mut compared = 0;
    let mut strangers = Vec::new();
    for (new, id) in tests.iter().zip(ids) {
        let Some(&(_, old)) = known.get(&Key::of(id)) else { continue };
        if old.description.is_empty() || new.test.description.is_empty() {
            continue;
        }
        compared += 1;
        if !are_alike(&old.description, &new.test.description) {
            strangers.push((old, new));
        }
    }
    let &(old, new) = strangers.first()?;
    // One test alone may just have been given a new title.
    let is_retitled = strangers.len() == 1
        && (old.origin.source == new.test.origin.source || (tests.len() == 1 && !new.states(TestField::Steps)));
    if is_retitled || 2 * strangers.len() <= compared {
        return None;
    }
    Some(Clash {
        count: strangers.len(),
        id: old.id.clone(),
        old_title: old.description.clone(),
        new_title: new.test.description.clone(),
    })
}

pub fn are_alike(one: &str, other: &str) -> bool {
    /// The share of letter pairs that two titles have in common. "Lend a book" and "Lend two books" have 0.63.
    const LEAST_LIKENESS: f64 = 0.5;
    let (one, other) = (phrase::key(one), phrase::key(other));
    one.contains(&other) || other.contains(&one) || strsim::sorensen_dice(&one, &other) >= LEAST_LIKENESS
}

/// An `after` means the test of that id in its own file.
fn rename(tests: &mut [FoundTest], ids: Vec<String>, notices: &mut Vec<String>) {
    let mut new_ids: FxHashMap<(String, Key), String> = FxHashMap::default();
    let mut renamed = Vec::new();
    for (FoundTest { test, .. }, id) in tests.iter_mut().zip(ids) {
        new_ids.entry((file_of(&test.origin).to_owned(), Key::of(&test.id))).or_insert_with(|| id.clone());
        if id != test.id {
            renamed.push(id.clone());
            let own_id = std::mem::replace(&mut test.id, id);
            if test.origin.external_id.is_empty() {
                test.origin.external_id = own_id;
            }
        }
    }
    let Some(example) = renamed.first() else { return };
    notices.push(format!(
        "Ids that are used twice were made unique for {}, as in {example}.",
        counted(renamed.len(), "test")
    ));
    for FoundTest { test, .. } in tests {
        for earlier in &mut test.after {
            if let Some(id) = new_ids.get(&(file_of(&test.origin).to_owned(), Key::of(earlier))) {
                *earlier = Link::from(id.as_str());
            }
        }
    }
}

/// Tests with no id are told apart by suite, title, and which of those with both alike they are.
#[derive(Default)]
struct TitleKeys(FxHashMap<(Key, Key), usize>);

impl TitleKeys {
    fn next(&mut self, test: &TestCase) -> (Key, Key, usize) {
        let (suite, title) = (Key::of(&test.suite), Key::of(&test.description));
        let count = self.0.entry((suite.clone(), title.clone())).or_default();
        *count += 1;
        (suite, title, *count)
    }
}

fn give_missing_ids(project: &Project, known: &ById, tests: &mut [FoundTest]) {
    let given: FxHashSet<Key> = tests.iter().map(|found| Key::of(&found.test.id)).collect();
    let mut keys = TitleKeys::default();
    let mut made_up_earlier = FxHashMap::default();
    for test in project.tests.values() {
        if test.origin.made_up_id && test.continues.is_empty() && !given.contains(&Key::of(&test.id)) {
            made_up_earlier.insert(keys.next(test), test.id.clone());
        }
    }
    let is_free = |id: &String| !known.contains_key(&Key::of(id)) && !given.contains(&Key::of(id));
    let mut free_ids = (1..).map(|number| format!("T{number}")).filter(is_free);
    let mut keys = TitleKeys::default();
    for FoundTest { test, .. } in tests.iter_mut().filter(|found| found.test.id.is_empty()) {
        test.id = made_up_earlier.remove(&keys.next(test)).or_else(|| free_ids.next()).unwrap_or_default();
        test.origin.made_up_id = true;
    }
}
