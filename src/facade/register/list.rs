//! The tables of the registering screens: their columns, filters and rows.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{DataKind, matches};
use crate::core::execution::history::last_verdicts;
use crate::core::model::cycle::Status;
use crate::core::model::phrase::Answers;
use crate::core::model::{Data, DataField, Id, Key, Millis, Project, TestCase, TestField, Verdict, cell};
use crate::facade::ProjectView;
use crate::facade::widths::widest_ids;

/// Which records are listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    Tests,
    Data,
    Setups,
    Resources,
    Clusters,
}

impl Listing {
    pub fn kinds(self) -> &'static [DataKind] {
        match self {
            Self::Data => &[DataKind::Count, DataKind::Setting, DataKind::Value],
            Self::Setups => &[DataKind::Flag, DataKind::Config],
            Self::Resources => &[DataKind::Resource],
            Self::Tests | Self::Clusters => &[],
        }
    }
}

#[derive(Debug, Clone, PartialEq, Default)]
pub struct Query {
    pub text: String,
    /// One of [`List::filters`], or empty.
    pub filter: String,
    /// The path of a row of the suite tree.
    pub suite: Option<String>,
    /// A heading. `None` is the listed order.
    pub sort_by: Option<String>,
    pub is_descending: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnKind {
    /// Never cut short.
    Id,
    /// What a row is told by, so it gets more room than other text.
    Title,
    Text,
    /// A word, a number or a time.
    Short,
}

pub struct ListColumn {
    pub heading: String,
    pub kind: ColumnKind,
    /// It shows until the user chooses otherwise.
    pub is_usual: bool,
}

pub struct ListRow {
    pub id: Id,
    pub cells: Vec<ListCell>,
    /// The filters that it passes.
    tags: Vec<String>,
    /// Searched, but in no column.
    other_text: String,
}

pub struct ListCell {
    pub text: String,
    /// Sorts before the text does.
    rank: i64,
}

#[derive(Default)]
pub struct List {
    pub columns: Vec<ListColumn>,
    pub filters: Vec<String>,
    pub rows: Vec<ListRow>,
    /// How many rows there are when nothing is asked for.
    pub total: usize,
    /// The data that tests name, and that has no row yet.
    pub unlisted: Vec<(DataKind, String)>,
    /// Texts to size the first column by.
    pub widest_ids: Vec<String>,
}

impl ProjectView {
    pub fn list(&self, listing: Listing, query: &Query) -> List {
        let mut list = match listing {
            Listing::Tests => tests(self.project()),
            Listing::Clusters => clusters(self.project()),
            _ => data(self.project(), listing),
        };
        list.total = list.rows.len();
        list.widest_ids = widest_ids(list.rows.iter().map(|row| row.cells[0].text.as_str()));
        list.hide_empty_columns();
        if let Some(path) = &query.suite
            && let Some(suite) = self.suite_tree().into_iter().find(|suite| suite.path == *path)
        {
            let members: FxHashSet<Id> = suite.tests.into_iter().collect();
            list.rows.retain(|row| members.contains(&row.id));
        }
        list.rows.retain(|row| row.is_found_by(query));
        if let Some(column) = list.columns.iter().position(|column| Some(&column.heading) == query.sort_by.as_ref()) {
            list.rows.sort_by_cached_key(|row| (row.cells[column].rank, in_natural_order(&row.cells[column].text)));
        }
        if query.is_descending {
            list.rows.reverse();
        }
        list
    }
}

impl List {
    fn with(usual: &[(&str, ColumnKind)], others: &[(&str, ColumnKind)], filters: &[&str]) -> Self {
        let mut list = Self { filters: filters.iter().map(ToString::to_string).collect(), ..Self::default() };
        for (columns, is_usual) in [(usual, true), (others, false)] {
            for &(heading, kind) in columns {
                list.columns.push(ListColumn { heading: heading.to_owned(), kind, is_usual });
            }
        }
        list
    }

    /// The first names a row. Any other takes room only once it has something to show.
    fn hide_empty_columns(&mut self) {
        for (index, column) in self.columns.iter_mut().enumerate().skip(1) {
            column.is_usual &= self.rows.iter().any(|row| !row.cells[index].text.is_empty());
        }
    }

    /// A column for each heading among the tests' fields, and a filter for each value of one that has few.
    fn add_fields(&mut self, project: &Project) {
        const MOST_VALUES: usize = 20;
        const LONGEST_VALUE: usize = 60;
        const MOST_HEADINGS: usize = 60;
        let mut headings: Vec<&String> = Vec::new();
        for (heading, _) in project.tests.values().flat_map(|test| &test.fields) {
            if headings.len() < MOST_HEADINGS && !headings.contains(&heading) {
                headings.push(heading);
            }
        }
        for heading in headings {
            let mut values = std::collections::BTreeSet::new();
            for (row, test) in self.rows.iter_mut().zip(project.tests.values()) {
                let value = test.fields.iter().find(|(own, _)| own == heading).map_or("", |(_, value)| value);
                row.cells.push(text(value));
                if !value.is_empty() && value.len() <= LONGEST_VALUE {
                    row.tags.push(format!("{heading}: {value}"));
                    values.insert(value);
                }
            }
            if values.len() <= MOST_VALUES {
                self.filters.extend(values.iter().map(|value| format!("{heading}: {value}")));
            }
            let is_taken = self.columns.iter().any(|column| column.heading == *heading);
            let heading = if is_taken { format!("{heading} (source)") } else { heading.clone() };
            self.columns.push(ListColumn { heading, kind: ColumnKind::Text, is_usual: false });
        }
    }
}

impl ListRow {
    fn is_found_by(&self, query: &Query) -> bool {
        let texts = self.cells.iter().map(|cell| cell.text.as_str()).chain([self.other_text.as_str()]);
        (query.filter.is_empty() || self.tags.contains(&query.filter)) && matches(&query.text, texts)
    }
}

const NOTHING_KNOWN: &str = "No needs or leaves yet";
const CHANGED: &str = "Preconditions changed";
const DRAFTED: &str = "Drafted, not confirmed";
const NEVER_RUN: &str = "Never run";
const ASSUMED: &str = "Time is assumed";
const UNUSED: &str = "No test names it";

fn verdict_filter(verdict: Status) -> String {
    format!("Last verdict: {}", verdict.word())
}

fn tests(project: &Project) -> List {
    use ColumnKind::{Short, Text};
    let usual = [("Id", ColumnKind::Id), ("Description", ColumnKind::Title), ("Needs", Text)];
    let others = [
        ("Leaves", Text),
        ("Suite", Text),
        ("Feature", Text),
        ("Setups", Text),
        ("Resources", Text),
        ("Runs after", Short),
        ("Cluster", Short),
        ("Covers", Text),
        ("Duration", Short),
        ("Priority", Short),
        ("Verdict", Short),
    ];
    let mut list = List::with(&usual, &others, &[NOTHING_KNOWN, CHANGED, DRAFTED, NEVER_RUN]);
    list.filters.extend(Verdict::ALL.map(|verdict| verdict_filter(Status::of(Some(verdict)))));
    let verdicts = last_verdicts(project);
    let answers = Answers::of(project);
    for (id, test) in project.tests.iter() {
        let phrases = answers.open_phrases(test).into_iter().map(|phrase| format!("“{}”", phrase.wording));
        let needs = cell::write(test.needs.iter().map(ToString::to_string).chain(phrases));
        list.rows.push(test_row(id, test, needs, verdicts.get(&id).copied()));
    }
    list.add_fields(project);
    list
}

fn test_row(id: Id, test: &TestCase, needs: String, verdict: Option<Status>) -> ListRow {
    use TestField::{After, Cluster, Covers, Feature, Leaves, Resources, Setups, Suite};
    const PRIORITY_SCALE: f64 = 1000.0;
    let mut cells = vec![text(&test.id), text(&test.description), text(needs)];
    cells.extend(
        [Leaves, Suite, Feature, Setups, Resources, After, Cluster, Covers].map(|field| text(test.cell(field))),
    );
    cells.push(time(test.duration));
    cells.push(ListCell { text: test.cell(TestField::Priority), rank: (test.priority() * PRIORITY_SCALE) as i64 });
    cells.push(text(verdict.map_or("", Status::word)));
    let is_unknown = test.needs.is_empty() && test.leaves.is_empty();
    let mut tags = tags([(NOTHING_KNOWN, is_unknown), (CHANGED, test.changed), (DRAFTED, test.drafted)]);
    tags.push(verdict.map_or(NEVER_RUN.to_owned(), verdict_filter));
    let mut other_text = format!("{}\n{}", test.summary, test.preconditions);
    for step in &test.steps {
        other_text.extend(["\n", &step.action, "\n", &step.expected]);
    }
    for (_, value) in &test.fields {
        other_text.extend(["\n", value]);
    }
    ListRow { id, cells, tags, other_text }
}

fn data(project: &Project, listing: Listing) -> List {
    use ColumnKind::{Short, Text};
    let usual = [("Name", Text), ("Kind", Short), ("Tests", Short), ("Time", Short)];
    let others = [("Feature", Text), ("Description", Text), ("To remove", Short), ("Recipe needs", Text)];
    let others = if listing == Listing::Data { &others[..] } else { &others[..2] };
    let mut list = List::with(&usual, others, &[ASSUMED, UNUSED]);
    list.unlisted = unlisted_data(project, listing);
    let users = tests_naming_each_item(project);
    for (id, data) in project.data.iter().filter(|(_, data)| listing.kinds().contains(&data.kind.into())) {
        let users = users.get(&Key::of(&data.name)).copied().unwrap_or(0);
        let kind = DataKind::from(data.kind);
        let cells = vec![
            text(&data.name),
            text(kind.word()),
            count(users),
            time_to_prepare(data),
            text(&data.feature),
            text(&data.description),
            time(if kind == DataKind::Count { Some(data.remove) } else { None }),
            text(data.cell(DataField::Needs)),
        ];
        let tags = tags([(ASSUMED, data.assumed), (UNUSED, users == 0)]);
        list.rows.push(ListRow { id, cells, tags, other_text: data.plural.clone() });
    }
    list
}

fn unlisted_data(project: &Project, listing: Listing) -> Vec<(DataKind, String)> {
    let mut seen: FxHashSet<Key> = project.data.names().map(Key::of).collect();
    let mut unlisted = Vec::new();
    for (_, name, kind) in project.tests.values().flat_map(|test| test.named_data()) {
        if listing.kinds().contains(&kind.into()) && seen.insert(Key::of(name)) {
            unlisted.push((kind.into(), name.to_string()));
        }
    }
    unlisted
}

fn time_to_prepare(data: &Data) -> ListCell {
    let text = if data.cell(DataField::Add).is_empty() {
        "as its setting".to_owned()
    } else if data.assumed {
        format!("{}, assumed", data.add)
    } else {
        data.add.to_string()
    };
    ListCell { text, rank: data.add.0 }
}

fn tests_naming_each_item(project: &Project) -> FxHashMap<Key, usize> {
    let mut users = FxHashMap::default();
    for test in project.tests.values() {
        let mut names: FxHashSet<Key> = test.named_data().into_iter().map(|(_, name, _)| Key::of(name)).collect();
        // The row of a value has the name that an entry for it has.
        names.extend(test.needs.iter().chain(&test.leaves).map(|entry| Key::of(&entry.what())));
        for name in names {
            *users.entry(name).or_default() += 1;
        }
    }
    users
}

fn clusters(project: &Project) -> List {
    use ColumnKind::{Short, Text};
    let mut list = List::with(&[("Name", Text), ("Size", Short), ("Tests", Text), ("Description", Text)], &[], &[]);
    let mut members: FxHashMap<Option<Id>, Vec<&str>> = FxHashMap::default();
    for test in project.tests.values() {
        members.entry(test.cluster.id()).or_default().push(&test.id);
    }
    for (id, cluster) in project.clusters.iter() {
        let tests = members.remove(&Some(id)).unwrap_or_default();
        let cells = vec![text(&cluster.name), count(tests.len()), text(tests.join(", ")), text(&cluster.description)];
        list.rows.push(ListRow { id, cells, tags: Vec::new(), other_text: String::new() });
    }
    list
}

fn tags<const N: usize>(filters: [(&str, bool); N]) -> Vec<String> {
    filters.into_iter().filter(|(_, passes)| *passes).map(|(filter, _)| filter.to_owned()).collect()
}

fn text(text: impl Into<String>) -> ListCell {
    ListCell { text: text.into(), rank: 0 }
}

fn count(count: usize) -> ListCell {
    ListCell { text: count.to_string(), rank: count as i64 }
}

fn time(time: Option<Millis>) -> ListCell {
    match time {
        Some(time) => ListCell { text: time.to_string(), rank: time.0 },
        None => ListCell { text: String::new(), rank: -1 },
    }
}

/// "T2" before "T10": a run of digits sorts by its length first.
fn in_natural_order(text: &str) -> Vec<(usize, String)> {
    const LETTERS_COMPARED: usize = 60;
    let letters: Vec<char> = Key::of(text).as_str().chars().take(LETTERS_COMPARED).collect();
    let mut runs = Vec::new();
    for run in letters.chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit()) {
        runs.push((if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.iter().collect()));
    }
    runs
}
