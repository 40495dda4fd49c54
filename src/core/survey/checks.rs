//! What looks wrong in a project.

use std::collections::BTreeMap;

use super::words::singular;
use crate::core::model::{Key, Kind, Project, TestField, counted, phrase};

#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    pub about: About,
    /// Of the data item or the test.
    pub name: String,
    pub says: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum About {
    Data(Kind),
    Test,
}

pub fn findings(project: &Project) -> Vec<Finding> {
    let tests = super::surveyed_tests(project);
    // By name: how it is spelt, its kind, whether it is timed, and how many tests need it.
    let mut all: BTreeMap<Key, (&str, Kind, bool, usize)> =
        project.data.values().map(|data| (Key::of(&data.name), (&*data.name, data.kind, !data.assumed, 0))).collect();
    for (field, name, kind) in tests.iter().flat_map(|(_, test)| test.named_data()) {
        all.entry(Key::of(name)).or_insert((name, kind, false, 0)).3 += usize::from(field != TestField::Leaves);
    }
    let outers: Vec<Key> =
        project.data.values().filter(|data| !data.within.is_empty()).map(|data| Key::of(&data.within)).collect();
    let of_data = |name: &str, kind, says| Finding { about: About::Data(kind), name: name.to_owned(), says };
    let mut untimed: Vec<_> = all.values().filter(|&&(_, _, is_timed, needs)| !is_timed && needs > 0).collect();
    untimed.sort_by_key(|it| std::cmp::Reverse(it.3));
    let mut found: Vec<Finding> = untimed
        .into_iter()
        .map(|&(name, kind, _, needs)| {
            of_data(name, kind, format!("Its time is assumed, and it is needed by {}", counted(needs, "test")))
        })
        .collect();
    let mut spellings: Vec<(String, &str, Kind)> =
        all.values().map(|&(name, kind, ..)| (singular(&phrase::key(name)).replace(' ', ""), name, kind)).collect();
    spellings.sort_by(|a, b| a.0.cmp(&b.0));
    for pair in spellings.windows(2).filter(|pair| are_nearly_one(&pair[0].0, &pair[1].0)) {
        found.push(of_data(pair[1].1, pair[1].2, format!("Its name is very like \"{}\"", pair[0].1)));
    }
    let unneeded = all.iter().filter(|(key, (.., needs))| *needs == 0 && !outers.contains(key));
    found.extend(unneeded.map(|(_, &(name, kind, ..))| of_data(name, kind, "No test needs it".into())));
    let changed = project.tests.values().filter(|test| test.changed);
    found.extend(changed.map(|test| Finding {
        about: About::Test,
        name: test.id.clone(),
        says: "An import changed its preconditions".into(),
    }));
    found
}

/// Numbered names differ on purpose.
fn are_nearly_one(one: &str, other: &str) -> bool {
    let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    one == other
        || ((5..60).contains(&one.len())
            && other.len() < 60
            && digits(one) == digits(other)
            && strsim::osa_distance(one, other) == 1)
}
