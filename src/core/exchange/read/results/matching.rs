//! Tells which test of the project a row of results is about.
//!
//! An id decides, unless the row's title is that of another test: then the rows have been renumbered. Tests that
//! share an id or have none are told apart by title, section, sheet and text, and at last by their order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rows::{Block, Naming};
use super::words;
use crate::core::exchange::read::merge::{are_alike, id_in_source, is_from_file};
use crate::core::exchange::read::table::content::is_code;
use crate::core::model::attempt::REMOVED;
use crate::core::model::{Id, Key, Project, TestCase, phrase, same};

#[derive(Debug, Clone, PartialEq)]
pub enum Match {
    /// By its id, or by its title where it has no id.
    Test(Id),
    /// By its title, although the test has another id.
    Renumbered(Id),
    /// By its id, although the test has quite another title.
    Retitled(Id),
    Several(Vec<Id>),
    Removed,
    Unknown,
}

impl Match {
    pub fn test(&self) -> Option<Id> {
        match self {
            Self::Test(test) | Self::Renumbered(test) | Self::Retitled(test) => Some(*test),
            Self::Several(_) | Self::Removed | Self::Unknown => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Known<'a> {
    record: Id,
    test: &'a TestCase,
}

pub struct Tests<'a> {
    /// Also by the id that a test has in its source, and by its keys in other tools.
    by_id: FxHashMap<Key, Vec<Known<'a>>>,
    by_title: FxHashMap<String, Vec<Known<'a>>>,
    titles: FxHashMap<Id, String>,
    headings_of_fields: FxHashSet<&'a str>,
    /// The id and the title of each test that was run, and has been removed or replaced since.
    removed: FxHashSet<(Key, String)>,
    /// The name of the file of results, without its ending.
    file: &'a str,
}

/// Whether a row that has a test's title is about that test.
type Sign<'a> = &'a dyn Fn(&Naming, &Known) -> bool;

/// The id and the section under which a row has named a test by its title. No other row can mean that test too.
type Claims = FxHashMap<Id, (Key, Key)>;

impl<'a> Tests<'a> {
    pub fn of(project: &'a Project, file: &'a str) -> Self {
        let mut tests = Self {
            by_id: Default::default(),
            by_title: Default::default(),
            titles: Default::default(),
            headings_of_fields: Default::default(),
            removed: Default::default(),
            file,
        };
        for (record, test) in project.tests.iter() {
            let known = Known { record, test };
            let mut ids = vec![test.id.as_str(), id_in_source(test), &test.origin.external_id];
            // A bare number may be another test's id.
            let keys = test
                .fields
                .iter()
                .filter(|(heading, key)| is_code(key) && words::is_heading_of_any_tools_keys(heading));
            ids.extend(keys.map(|(_, key)| key.as_str()));
            for id in ids.into_iter().filter(|id| !id.is_empty()) {
                let holders = tests.by_id.entry(Key::of(id)).or_default();
                if holders.last().is_none_or(|last| last.record != record) {
                    holders.push(known);
                }
            }
            let title = phrase::key(&test.description);
            // The later parts of a split test have the title of the first.
            if !title.is_empty() && test.continues.is_empty() {
                tests.by_title.entry(title.clone()).or_default().push(known);
            }
            if !title.is_empty() {
                tests.by_title.entry(phrase::key(&format!("{} {title}", test.id))).or_default().push(known);
            }
            tests.titles.insert(record, title);
            tests.headings_of_fields.extend(test.fields.iter().map(|(heading, _)| heading.as_str()));
        }
        for attempt in project.attempts.values().filter(|attempt| project.tests.linked(&attempt.test).is_none()) {
            if let Some(text) = attempt.text.and_then(|text| project.texts.get(text)) {
                tests.removed.insert((Key::of(&attempt.test), phrase::key(&text.description)));
            }
        }
        tests
    }

    /// A report, or a sheet that was handed out earlier, still lists a test that another has replaced.
    fn is_removed(&self, naming: &Naming) -> bool {
        let is_titled = !naming.title.is_empty() && !self.has_title(&naming.title);
        naming.id.ends_with(REMOVED) && !self.has_id(&naming.id)
            || is_titled && self.removed.contains(&(Key::of(&naming.id), phrase::key(&naming.title)))
    }

    pub fn has_id(&self, id: &str) -> bool {
        !self.with_id(id).is_empty()
    }

    pub fn has_field(&self, heading: &str) -> bool {
        self.headings_of_fields.iter().any(|known| same(known, heading))
    }

    pub fn has_title(&self, title: &str) -> bool {
        self.by_title.contains_key(&phrase::key(title))
    }

    fn with_id(&self, id: &str) -> &[Known<'a>] {
        // A spreadsheet may have made 7 into 7.0.
        let whole = || self.by_id.get(&Key::of(id.strip_suffix(".0").or(id.strip_suffix(",0"))?));
        self.by_id.get(&Key::of(id)).or_else(whole).map_or(&[], Vec::as_slice)
    }

    /// The id that a title opens with, where a row has no other.
    fn id_of<'n>(&self, naming: &'n Naming) -> &'n str {
        if !naming.id.is_empty() || self.has_title(&naming.title) {
            return &naming.id;
        }
        let first_word = naming.title.split(' ').next().unwrap_or_default().trim_matches(['[', ']', ':']);
        let is_code = first_word.contains(char::is_alphabetic) || first_word == naming.title;
        if is_code && self.has_id(first_word) { first_word } else { "" }
    }

    pub fn find_all(&self, blocks: &[Block]) -> Vec<Match> {
        let namings: Vec<&Naming> = blocks.iter().map(|block| &block.naming).collect();
        let mut found: Vec<Vec<Known>> = vec![Vec::new(); blocks.len()];
        let mut claims = Claims::default();
        let is_renumbered = namings.iter().any(|naming| self.is_renumbered(naming));
        // The surest signs first, so that a weaker one cannot take a test from them.
        let signs: [Sign; 3] = [
            &|naming, known| self.with_id(&naming.id).iter().any(|holder| holder.record == known.record),
            &|naming, known| {
                is_in_suite(known.test, &naming.suite) && may_be_renamed(naming, known.test, is_renumbered)
            },
            &|naming, known| may_be_renamed(naming, known.test, is_renumbered),
        ];
        let titled: Vec<&[Known]> = namings.iter().map(|naming| self.with_title_of(naming)).collect();
        for sign in signs {
            let mut new_claims = Vec::new();
            for ((naming, titled), found) in namings.iter().zip(&titled).zip(&mut found) {
                if found.is_empty() {
                    let free = titled.iter().filter(|known| sign(naming, known) && is_free(&claims, known, naming));
                    *found = self.narrowed(free.copied().collect(), naming);
                    new_claims.extend(found.iter().map(|known| (known.record, claim_of(naming))));
                }
            }
            claims.extend(new_claims);
        }
        for (naming, found) in namings.iter().zip(&mut found).filter(|(_, found)| found.is_empty()) {
            let holders = self.with_id(self.id_of(naming)).iter();
            let free = holders.filter(|known| !naming.is_title_sure || is_free(&claims, known, naming));
            *found = self.narrowed(free.copied().collect(), naming);
        }
        take_twins_in_order(blocks, &mut found);
        namings.iter().zip(found).map(|(naming, found)| self.match_of(naming, &found)).collect()
    }

    fn with_title_of(&self, naming: &Naming) -> &[Known<'a>] {
        let titled = self.by_title.get(&phrase::key(&naming.title)).map_or(&[][..], Vec::as_slice);
        let is_holder = |known: &Known| self.with_id(&naming.id).iter().any(|holder| holder.record == known.record);
        // What may be no title at all overrules no id.
        let overrules = naming.is_title_sure || !self.has_id(&naming.id);
        let is_later_part = self.with_id(&naming.id).iter().any(|known| !known.test.continues.is_empty());
        if (overrules && !is_later_part) || titled.iter().any(is_holder) { titled } else { &[] }
    }

    /// Its id is that of one test, and its title that of another.
    fn is_renumbered(&self, naming: &Naming) -> bool {
        let (holders, title) = (self.with_id(&naming.id), phrase::key(&naming.title));
        let has_the_title = |known: &Known| self.titles[&known.record] == title;
        !holders.is_empty() && !holders.iter().any(has_the_title) && self.by_title.contains_key(&title)
    }

    fn narrowed<'k>(&self, mut tests: Vec<Known<'k>>, naming: &Naming) -> Vec<Known<'k>> {
        let scores: [&dyn Fn(&TestCase) -> usize; 4] = [
            &|test| is_in_suite(test, &naming.suite).into(),
            &|test| (is_from_file(test, &naming.sheet) || is_in_suite(test, &naming.sheet)).into(),
            &|test| is_from_file(test, self.file).into(),
            &|test| naming.cells.iter().filter(|cell| has_text(test, cell)).count(),
        ];
        for score in scores {
            if tests.len() > 1 {
                let best = tests.iter().map(|known| score(known.test)).max();
                tests.retain(|known| Some(score(known.test)) == best);
            }
        }
        tests
    }

    fn match_of(&self, naming: &Naming, found: &[Known]) -> Match {
        let own_id = found.iter().find(|known| same(&known.test.id, &naming.id));
        let known = match (found, own_id) {
            _ if self.is_removed(naming) => return Match::Removed,
            ([], _) => return Match::Unknown,
            ([only], _) | (_, Some(only)) => only,
            (several, None) => return Match::Several(several.iter().map(|known| known.record).collect()),
        };
        let has_the_id = self.with_id(&naming.id).iter().any(|holder| holder.record == known.record);
        let (title, own_title) = (&naming.title, &known.test.description);
        if !naming.id.is_empty() && !has_the_id {
            Match::Renumbered(known.record)
        } else if has_the_id && naming.is_title_sure && !title.is_empty() && !are_alike(title, own_title) {
            Match::Retitled(known.record)
        } else {
            Match::Test(known.record)
        }
    }
}

fn claim_of(naming: &Naming) -> (Key, Key) {
    (Key::of(&naming.id), Key::of(&naming.suite))
}

fn is_free(claims: &Claims, known: &Known, naming: &Naming) -> bool {
    claims.get(&known.record).is_none_or(|claim| *claim == claim_of(naming))
}

/// Whether a row with the test's title and another id can be that test. `C9` with the title of `C1` is its twin.
fn may_be_renamed(naming: &Naming, test: &TestCase, is_file_renumbered: bool) -> bool {
    let letters = |id: &str| id.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let is_code_of_same_kind = !letters(&naming.id).is_empty() && letters(&naming.id) == letters(&test.id);
    is_file_renumbered || test.origin.made_up_id || !is_code_of_same_kind
}

fn is_in_suite(test: &TestCase, suite: &str) -> bool {
    let innermost = test.suite.rsplit(['>', '/']).next().unwrap_or_default();
    !suite.is_empty() && (same(&test.suite, suite) || same(innermost, suite))
}

pub fn has_text(test: &TestCase, cell: &str) -> bool {
    let steps = test.steps.iter().flat_map(|step| [&step.action, &step.expected]);
    let mut texts = test.origin.rows.iter().flatten().chain(steps).chain([&test.preconditions]);
    !cell.is_empty() && texts.any(|text| text == cell)
}

/// Tests that nothing tells apart are taken in their order, as the importer did, if the file has a row for each.
fn take_twins_in_order(blocks: &[Block], found: &mut [Vec<Known>]) {
    let mut rows_by_twins: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, (block, twins)) in blocks.iter().zip(&*found).enumerate().filter(|(_, (_, twins))| twins.len() > 1) {
        let environment = block.entries.first().map(|entry| Key::of(&entry.environment));
        let step = block.entries.first().and_then(|entry| entry.step_number);
        rows_by_twins.entry((twins[0].record, twins.len(), environment, step)).or_default().push(index);
    }
    for ((_, count, ..), rows) in rows_by_twins {
        if rows.len() == count {
            for (twin, index) in rows.into_iter().enumerate() {
                found[index] = vec![found[index][twin]];
            }
        }
    }
}
