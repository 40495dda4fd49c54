//! The tests' suites come in as paths such as `Shop > Cart`; a tree goes out.

use rustc_hash::FxHashMap;

use crate::core::model::{Id, Key};
use crate::facade::ProjectView;

#[derive(Debug, Clone, PartialEq)]
pub struct SuiteRow {
    /// `Shop > Cart`. Empty for the tests that are in no suite.
    pub path: String,
    /// `Cart`.
    pub name: String,
    /// From 0.
    pub depth: usize,
    /// With those of the suites within it, in listed order.
    pub tests: Vec<Id>,
    /// Without them.
    pub own_tests: Vec<Id>,
}

impl ProjectView {
    /// Each suite stands before those within it, and otherwise where its first test is listed.
    pub fn suite_tree(&self) -> Vec<SuiteRow> {
        // Each row with the numbers of the rows that lead to it, which sort into the order of a tree.
        let mut rows: Vec<(Vec<usize>, SuiteRow)> = Vec::new();
        let mut row_of: FxHashMap<(Option<usize>, Key), usize> = FxHashMap::default();
        for (id, test) in self.project().tests.iter() {
            let mut way: Vec<usize> = Vec::new();
            for (path, name) in levels(&test.suite) {
                let row = *row_of.entry((way.last().copied(), Key::of(name))).or_insert(rows.len());
                way.push(row);
                if row == rows.len() {
                    let suite = SuiteRow {
                        path: path.to_owned(),
                        name: name.to_owned(),
                        depth: way.len() - 1,
                        tests: Vec::new(),
                        own_tests: Vec::new(),
                    };
                    rows.push((way.clone(), suite));
                }
                rows[row].1.tests.push(id);
            }
            if let Some(&innermost) = way.last() {
                rows[innermost].1.own_tests.push(id);
            }
        }
        rows.sort_by(|(one, _), (other, _)| one.cmp(other));
        rows.into_iter().map(|(_, suite)| suite).collect()
    }
}

/// The path and the name of each suite from the outermost on.
fn levels(suite: &str) -> Vec<(&str, &str)> {
    /// Deeper levels are left inside the name of the last.
    const DEEPEST: usize = 12;
    let mut levels = Vec::new();
    let mut end = 0;
    for name in suite.splitn(DEEPEST, ['>', '/']) {
        end += name.len();
        if !name.trim().is_empty() {
            levels.push((suite[..end].trim(), name.trim()));
        }
        end += 1;
    }
    if levels.is_empty() {
        levels.push(("", "No suite"));
    }
    levels
}
