//! A tree to tick tests in, grouped by suite, cluster, selection or a field.

use std::collections::{BTreeMap, HashSet};

use rustc_hash::FxHashMap;

use crate::core::model::{Id, Key, Project, TestCase, same};
use crate::facade::ProjectView;

/// What the tests are grouped by.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub enum Grouping {
    #[default]
    Suite,
    Feature,
    Cluster,
    Selection,
    /// The heading of one of the tests' own fields, such as `Type`.
    Field(String),
}

/// A group, or a single test in it.
#[derive(Debug, Clone)]
pub struct TickRow {
    pub depth: usize,
    pub label: String,
    pub is_group: bool,
    /// The tests that a tick here stands for.
    pub tests: Vec<Id>,
}

#[derive(Debug, Clone, Default)]
pub struct TickTree {
    /// Each group is followed by what it holds.
    pub rows: Vec<TickRow>,
    /// Every test that the search finds.
    pub found: Vec<Id>,
    /// The ways in which this project's tests can be grouped.
    pub groupings: Vec<Grouping>,
}

/// The tests that are ticked. It holds the others, so that a new test is ticked.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Ticks {
    unticked: HashSet<Id>,
}

impl Ticks {
    /// Just the tests that the team knows by these ids.
    pub fn only(view: &ProjectView, test_ids: &[String]) -> Self {
        let mut others = view.project().tests.by_name();
        for test_id in test_ids {
            others.remove(&Key::of(test_id));
        }
        Self { unticked: others.into_values().map(|(id, _)| id).collect() }
    }

    pub fn set(&mut self, tests: &[Id], is_ticked: bool) {
        for &test in tests {
            if is_ticked {
                self.unticked.remove(&test);
            } else {
                self.unticked.insert(test);
            }
        }
    }

    pub fn count_among(&self, tests: &[Id]) -> usize {
        tests.iter().filter(|test| !self.unticked.contains(test)).count()
    }

    pub fn count(&self, view: &ProjectView) -> usize {
        let tests = &view.project().tests;
        tests.len() - self.unticked.iter().filter(|&&id| tests.get(id).is_some()).count()
    }

    pub fn test_ids(&self, view: &ProjectView) -> Vec<String> {
        let ticked = view.project().tests.iter().filter(|(id, _)| !self.unticked.contains(id));
        ticked.map(|(_, test)| test.id.clone()).collect()
    }
}

impl Grouping {
    pub fn label(&self) -> &str {
        match self {
            Self::Suite => "Suite",
            Self::Feature => "Feature",
            Self::Cluster => "Cluster",
            Self::Selection => "Saved selection",
            Self::Field(heading) => heading,
        }
    }

    /// The groups that a test stands in, each as its names from the outermost inwards.
    fn paths<'a>(&self, test: &'a TestCase, selections: &[&'a str]) -> Vec<Vec<&'a str>> {
        let mut names = match self {
            Self::Suite => return vec![parts(&test.suite, &['>', '/'])],
            Self::Feature => parts(&test.feature, &[]),
            Self::Cluster => parts(&test.cluster, &[]),
            Self::Selection => selections.to_vec(),
            Self::Field(heading) => {
                let texts = test.fields.iter().filter(|(own, _)| same(own, heading));
                texts.flat_map(|(_, text)| parts(text, &[',', ';', '\n'])).collect()
            }
        };
        if names.is_empty() {
            names.push("(none)");
        }
        names.into_iter().map(|name| vec![name]).collect()
    }
}

fn parts<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    text.split(separators).map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// A row while the tree is built.
struct Node {
    row: TickRow,
    children: Vec<usize>,
}

struct TreeBuilder {
    /// The first is the root, which is not shown.
    nodes: Vec<Node>,
    group_by_parent_and_name: FxHashMap<(usize, Key), usize>,
}

impl TreeBuilder {
    const ROOT: usize = 0;

    fn new() -> Self {
        let row = TickRow { depth: 0, label: String::new(), is_group: true, tests: Vec::new() };
        Self { nodes: vec![Node { row, children: Vec::new() }], group_by_parent_and_name: FxHashMap::default() }
    }

    fn add_row(&mut self, parent: usize, row: TickRow) -> usize {
        let node = self.nodes.len();
        self.nodes.push(Node { row, children: Vec::new() });
        self.nodes[parent].children.push(node);
        node
    }

    fn add_test(&mut self, path: &[&str], id: Id, label: String) {
        let mut parent = Self::ROOT;
        for (depth, &name) in path.iter().enumerate() {
            let key = (parent, Key::of(name));
            parent = match self.group_by_parent_and_name.get(&key) {
                Some(&group) => group,
                None => self.add_row(parent, TickRow { depth, label: name.into(), is_group: true, tests: Vec::new() }),
            };
            self.group_by_parent_and_name.insert(key, parent);
            let tests = &mut self.nodes[parent].row.tests;
            if tests.last() == Some(&id) {
                // A field names one value twice.
                return;
            }
            tests.push(id);
        }
        self.add_row(parent, TickRow { depth: path.len(), label, is_group: false, tests: vec![id] });
    }

    fn rows(&self) -> Vec<TickRow> {
        let mut rows = Vec::new();
        let mut pending = vec![Self::ROOT];
        while let Some(node) = pending.pop() {
            if node != Self::ROOT {
                rows.push(self.nodes[node].row.clone());
            }
            pending.extend(self.nodes[node].children.iter().rev());
        }
        rows
    }
}

fn selections_by_test(project: &Project) -> FxHashMap<Id, Vec<&str>> {
    let mut names: FxHashMap<Id, Vec<&str>> = FxHashMap::default();
    for selection in project.selections.values() {
        for test in selection.tests.iter().filter_map(|link| link.id()) {
            names.entry(test).or_default().push(&selection.name);
        }
    }
    names
}

fn groupings(project: &Project) -> Vec<Grouping> {
    let mut groupings = vec![Grouping::Suite];
    if project.tests.values().any(|test| !test.feature.is_empty()) {
        groupings.push(Grouping::Feature);
    }
    if project.tests.values().any(|test| !test.cluster.is_empty()) {
        groupings.push(Grouping::Cluster);
    }
    if !project.selections.is_empty() {
        groupings.push(Grouping::Selection);
    }
    let mut headings = BTreeMap::new();
    for (heading, _) in project.tests.values().flat_map(|test| &test.fields) {
        headings.entry(Key::of(heading)).or_insert(heading);
    }
    groupings.extend(headings.into_values().cloned().map(Grouping::Field));
    groupings
}

impl ProjectView {
    pub fn has_tests_to_plan(&self) -> bool {
        !self.project().tests.is_empty()
    }

    /// Holds the tests that have every word of `query` in their id, their title or the names of their group.
    pub fn tick_tree(&self, grouping: &Grouping, query: &str) -> TickTree {
        let query = Key::of(query);
        let selections = selections_by_test(self.project());
        let mut builder = TreeBuilder::new();
        let mut found = Vec::new();
        for (id, test) in self.project().tests.iter() {
            let label = format!("{}  {}", test.id, test.description.replace('\n', " "));
            for path in grouping.paths(test, selections.get(&id).map_or(&[], Vec::as_slice)) {
                let searched = Key::of(&format!("{label} {}", path.join(" ")));
                if query.as_str().split_whitespace().all(|word| searched.as_str().contains(word)) {
                    builder.add_test(&path, id, label.clone());
                    found.push(id);
                }
            }
        }
        found.dedup();
        TickTree { rows: builder.rows(), found, groupings: groupings(self.project()) }
    }
}
