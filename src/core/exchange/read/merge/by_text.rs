//! Finds the project's tests in a source by their text, so that they keep their verdicts when rows are renumbered.
//!
//! A text that one test and one case have joins the two, whatever their ids. Twins go by their ids, unless the rows
//! around them have been renumbered: then they go by their places between the other tests.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::exchange::read::found::PASTED;
use crate::core::model::{Id, Key, Project, TestCase, phrase, same};

/// A case of the source, with the id that it is to have. That is empty where the source gave none.
pub struct NewCase<'a> {
    pub id: &'a str,
    pub test: &'a TestCase,
}

/// What a test and a case must have in common, the surest first.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Everything,
    TitleAndSteps,
    SuiteAndTitle,
    /// For a source that has no suites or no steps.
    Title,
    /// For a test that was retitled and renumbered at once.
    Steps,
}

struct Text {
    suite: Key,
    title: String,
    preconditions: Key,
    steps: Key,
}

impl Text {
    fn of(test: &TestCase) -> Self {
        let steps: Vec<&str> = test.steps.iter().flat_map(|step| [step.action.as_str(), &step.expected]).collect();
        Self {
            suite: Key::of(&test.suite),
            title: phrase::key(&test.description),
            preconditions: Key::of(&test.preconditions),
            steps: Key::of(&steps.join("\n")),
        }
    }

    /// `None` where that says too little to know a test by.
    fn part(&self, likeness: Likeness) -> Option<[&str; 4]> {
        let (suite, title, steps) = (self.suite.as_str(), self.title.as_str(), self.steps.as_str());
        match likeness {
            Likeness::Everything if title.is_empty() && steps.is_empty() => None,
            Likeness::Everything => Some([suite, title, self.preconditions.as_str(), steps]),
            _ if title.is_empty() => None,
            Likeness::TitleAndSteps | Likeness::Steps if steps.is_empty() => None,
            Likeness::TitleAndSteps => Some(["", title, "", steps]),
            Likeness::SuiteAndTitle => Some([suite, title, "", ""]),
            Likeness::Title => Some(["", title, "", ""]),
            Likeness::Steps => Some([suite, "", "", steps]),
        }
    }
}

/// The indices of the tests and of the cases that have one text or one place, each in listed order.
#[derive(Default)]
struct Alike {
    tests: Vec<usize>,
    cases: Vec<usize>,
}

/// For each test and each case, the nearest case that was joined before the twins were looked at.
struct Neighbours {
    above_test: Vec<Option<usize>>,
    above_case: Vec<Option<usize>>,
    below_case: Vec<Option<usize>>,
}

impl Neighbours {
    /// Puts together those that follow the same joined case.
    fn by_gap(&self, tests: Vec<usize>, cases: Vec<usize>) -> impl Iterator<Item = Alike> + use<> {
        let mut gaps: BTreeMap<Option<usize>, Alike> = BTreeMap::new();
        for test in tests {
            gaps.entry(self.above_test[test]).or_default().tests.push(test);
        }
        for case in cases {
            gaps.entry(self.above_case[case]).or_default().cases.push(case);
        }
        gaps.into_values()
    }
}

struct Joiner<'a> {
    tests: Vec<(Id, &'a TestCase)>,
    cases: &'a [NewCase<'a>],
    test_of_case: Vec<Option<usize>>,
    case_of_test: Vec<Option<usize>>,
    test_by_id: FxHashMap<Key, usize>,
    case_by_id: FxHashMap<Key, usize>,
}

/// For each case, the test whose text it has. Where the user replaces the suite, a title alone is not enough.
pub fn find(project: &Project, cases: &[NewCase], is_replacing: bool) -> Vec<Option<Id>> {
    if project.tests.is_empty() {
        return vec![None; cases.len()];
    }
    let case_texts: Vec<Text> = cases.iter().map(|case| Text::of(case.test)).collect();
    let tests = tests_that_may_be_meant(project, cases, &case_texts);
    let test_texts: Vec<Text> = tests.iter().map(|(_, test)| Text::of(test)).collect();
    let mut joiner = Joiner {
        test_of_case: vec![None; cases.len()],
        case_of_test: vec![None; tests.len()],
        test_by_id: tests.iter().enumerate().map(|(index, (_, test))| (Key::of(&test.id), index)).collect(),
        case_by_id: cases.iter().enumerate().map(|(index, case)| (Key::of(case.id), index)).collect(),
        tests,
        cases,
    };
    use Likeness as L;
    let likenesses = [L::Everything, L::TitleAndSteps, L::SuiteAndTitle, L::Title, L::Steps];
    for &likeness in if is_replacing { &likenesses[..2] } else { &likenesses } {
        let mut by_text: BTreeMap<[&str; 4], Alike> = BTreeMap::new();
        for (test, text) in test_texts.iter().enumerate() {
            if let Some(part) = text.part(likeness) {
                by_text.entry(part).or_default().tests.push(test);
            }
        }
        for (case, text) in case_texts.iter().enumerate().filter(|(case, _)| cases[*case].test.continues.is_empty()) {
            if let Some(alike) = text.part(likeness).and_then(|part| by_text.get_mut(&part)) {
                alike.cases.push(case);
            }
        }
        joiner.join_all(by_text.into_values().collect(), likeness);
    }
    if !is_replacing {
        joiner.join_reworded();
    }
    joiner.test_of_case.iter().map(|test| Some(joiner.tests[(*test)?].0)).collect()
}

/// "Sign in with card 3" and "Sign in with card 4" are two tests.
pub fn is_reworded(old: &TestCase, new: &TestCase) -> bool {
    let is_whole = new.continues.is_empty();
    let (old, new) = (Text::of(old), Text::of(new));
    let digits = |text: &Text| text.title.replace(|c: char| !c.is_numeric(), "");
    is_whole
        && !old.title.is_empty()
        && !new.title.is_empty()
        && digits(&old) == digits(&new)
        && are_alike(&old.title, &new.title)
        && are_alike(old.steps.as_str(), new.steps.as_str())
}

/// Another team's file may have the same text under ids of its own, and must not take this suite's tests.
fn tests_that_may_be_meant<'a>(project: &'a Project, cases: &[NewCase], texts: &[Text]) -> Vec<(Id, &'a TestCase)> {
    let ids: FxHashSet<Key> = cases.iter().map(|case| Key::of(case.id)).collect();
    let with_texts = || cases.iter().zip(texts);
    let titles: FxHashSet<(&str, &str)> =
        with_texts().map(|(case, text)| (case.test.origin.source.as_str(), text.title.as_str())).collect();
    let steps: FxHashSet<(&str, &Key)> =
        with_texts().map(|(case, text)| (case.test.origin.source.as_str(), &text.steps)).collect();
    let without_ids: FxHashSet<(&Key, &str)> = with_texts()
        .filter(|(case, _)| case.id.is_empty())
        .map(|(_, text)| (&text.suite, text.title.as_str()))
        .collect();

    let mut tests = Vec::new();
    // For each earlier source, how many more of its tests this one has than lacks.
    let mut leads: FxHashMap<&str, isize> = FxHashMap::default();
    for (record, test) in project.tests.iter().filter(|(_, test)| test.continues.is_empty()) {
        let (source, title) = (test.origin.source.as_str(), phrase::key(&test.description));
        let is_named = ids.contains(&Key::of(&test.id))
            || (test.origin.made_up_id && without_ids.contains(&(&Key::of(&test.suite), title.as_str())));
        let has_same_steps =
            || test.origin.made_up_id && !test.steps.is_empty() && steps.contains(&(source, &Text::of(test).steps));
        let is_in_same_file = source != PASTED && (titles.contains(&(source, title.as_str())) || has_same_steps());
        *leads.entry(source).or_default() += if is_named || is_in_same_file { 1 } else { -1 };
        tests.push((record, test.as_ref(), is_named));
    }
    tests.retain(|(_, test, is_named)| *is_named || leads[test.origin.source.as_str()] >= 0);
    tests.into_iter().map(|(record, test, _)| (record, test)).collect()
}

impl Joiner<'_> {
    fn has_same_id(&self, test: usize, case: usize) -> bool {
        same(&self.tests[test].1.id, self.cases[case].id)
    }

    fn is_renumbered(&self, case: usize) -> bool {
        !self.cases[case].id.is_empty() && self.test_of_case[case].is_some_and(|test| !self.has_same_id(test, case))
    }

    /// Unless either is taken.
    fn join(&mut self, test: usize, case: usize) {
        if self.case_of_test[test].is_none() && self.test_of_case[case].is_none() {
            self.case_of_test[test] = Some(case);
            self.test_of_case[case] = Some(test);
        }
    }

    fn join_all(&mut self, all: Vec<Alike>, likeness: Likeness) {
        let is_any_renumbered = (0..self.cases.len()).any(|case| self.is_renumbered(case));
        let mut twins = Vec::new();
        for alike in all {
            let (&[test], &[case]) = (&alike.tests[..], &alike.cases[..]) else {
                twins.push(alike);
                continue;
            };
            let (old, new) = (self.tests[test].1, &self.cases[case]);
            let is_enough = match likeness {
                Likeness::Title => {
                    let lacks = |test: &TestCase| test.suite.is_empty() || test.steps.is_empty();
                    (lacks(old) || lacks(new.test)) && (is_any_renumbered || self.is_title_enough(test, case))
                }
                Likeness::SuiteAndTitle => is_any_renumbered || self.is_title_enough(test, case),
                Likeness::Steps => {
                    let has_lost_its_id = new.id.is_empty() || (is_any_renumbered && !self.has_same_id(test, case));
                    (has_lost_its_id && are_alike(&old.description, &new.test.description))
                        || (old.origin.made_up_id && has_as_other_text(old, &new.test.description))
                }
                _ => true,
            };
            if is_enough {
                self.join(test, case);
            }
        }
        if likeness != Likeness::Steps {
            let neighbours = self.neighbours();
            for alike in twins {
                self.join_twins(&alike, &neighbours, likeness);
            }
        }
    }

    /// Where nothing else was renumbered, a case with other steps and an id of its own is a namesake, and no more.
    fn is_title_enough(&self, test: usize, case: usize) -> bool {
        let (old, new) = (self.tests[test].1, &self.cases[case]);
        if new.id.is_empty() || old.origin.made_up_id || old.steps.is_empty() || new.test.steps.is_empty() {
            return true;
        }
        match self.case_by_id.get(&Key::of(&old.id)) {
            Some(&holder) => holder == case || self.cases[holder].test.steps != old.steps,
            None => self.test_by_id.contains_key(&Key::of(new.id)),
        }
    }

    /// Among renumbered rows, a test that was reworded too is known by its place and by what is left of its text.
    fn join_reworded(&mut self) {
        /// Among more rows than this, a place says nothing.
        const MOST_ROWS: usize = 10;
        let neighbours = self.neighbours();
        let tests = (0..self.tests.len()).filter(|&test| self.case_of_test[test].is_none()).collect();
        let cases = (0..self.cases.len()).filter(|&case| self.test_of_case[case].is_none()).collect();
        let mut pairs = Vec::new();
        for gap in neighbours.by_gap(tests, cases).filter(|gap| gap.tests.len().max(gap.cases.len()) <= MOST_ROWS) {
            let is_beside_renumbered = gap.cases.first().is_some_and(|&case| {
                let beside = [neighbours.above_case[case], neighbours.below_case[case]];
                beside.into_iter().flatten().any(|case| self.is_renumbered(case))
            });
            for &test in gap.tests.iter().filter(|_| is_beside_renumbered) {
                let cases: Vec<usize> =
                    gap.cases.iter().copied().filter(|&case| self.is_reworded(test, case)).collect();
                if let [case] = cases[..]
                    && gap.tests.iter().all(|&other| other == test || !self.is_reworded(other, case))
                {
                    pairs.push((test, case));
                }
            }
        }
        for (test, case) in pairs {
            self.join(test, case);
        }
    }

    fn is_reworded(&self, test: usize, case: usize) -> bool {
        is_reworded(self.tests[test].1, self.cases[case].test)
    }

    fn neighbours(&self) -> Neighbours {
        /// Each place gets the last that is `Some` before it.
        fn latest(cases: impl Iterator<Item = Option<usize>>) -> Vec<Option<usize>> {
            let mut last = None;
            let mut before = Vec::new();
            for case in cases {
                before.push(last);
                last = case.or(last);
            }
            before
        }
        let joined = || self.test_of_case.iter().enumerate().map(|(case, test)| test.map(|_| case));
        let mut below_case = latest(joined().rev());
        below_case.reverse();
        Neighbours { above_test: latest(self.case_of_test.iter().copied()), above_case: latest(joined()), below_case }
    }

    fn join_twins(&mut self, twins: &Alike, neighbours: &Neighbours, likeness: Likeness) {
        let free_tests =
            |joiner: &Self| twins.tests.iter().copied().filter(|&it| joiner.case_of_test[it].is_none()).collect();
        let free_cases =
            |joiner: &Self| twins.cases.iter().copied().filter(|&it| joiner.test_of_case[it].is_none()).collect();
        let (tests, cases): (Vec<usize>, Vec<usize>) = (free_tests(self), free_cases(self));
        let by_id: FxHashMap<Key, usize> = tests.iter().map(|&test| (Key::of(&self.tests[test].1.id), test)).collect();
        let namesakes: Vec<(usize, usize)> =
            cases.iter().filter_map(|&case| Some((*by_id.get(&Key::of(self.cases[case].id))?, case))).collect();

        let is_renumbered = |case: Option<usize>| case.is_some_and(|case| self.is_renumbered(case));
        let may_have_shifted = |&case: &usize| {
            let id = self.cases[case].id;
            let (above, below) = (neighbours.above_case[case], neighbours.below_case[case]);
            // The last rows have no neighbour below to show that a row was put in above them.
            let is_last_numbered = below.is_none() && !id.contains(char::is_alphabetic);
            id.is_empty() || is_renumbered(above) || is_renumbered(below) || is_last_numbered
        };
        let are_as_many = tests.len() == cases.len();
        let has_same_ids = are_as_many && namesakes.len() == cases.len();
        let goes_by_place = !has_same_ids && cases.iter().any(may_have_shifted);
        let keeps_its_id =
            |case: usize| !goes_by_place || (!are_as_many && !is_renumbered(neighbours.above_case[case]));
        let namesakes: Vec<_> = namesakes.into_iter().filter(|&(_, case)| keeps_its_id(case)).collect();
        for (test, case) in namesakes {
            self.join(test, case);
        }
        if !goes_by_place || likeness == Likeness::Title {
            return;
        }

        // With only a title in common, one more or one fewer leaves no way to tell which is which.
        let is_whole_text = likeness == Likeness::Everything;
        for alike in neighbours
            .by_gap(free_tests(self), free_cases(self))
            .filter(|it| is_whole_text || it.tests.len() == it.cases.len())
        {
            for (test, case) in alike.tests.into_iter().zip(alike.cases) {
                self.join(test, case);
            }
        }
        let (tests, cases): (Vec<usize>, Vec<usize>) = (free_tests(self), free_cases(self));
        if is_whole_text && tests.len() == cases.len() {
            for (test, case) in tests.into_iter().zip(cases) {
                self.join(test, case);
            }
        }
    }
}

/// As where the title was read from the wrong column or label.
fn has_as_other_text(test: &TestCase, title: &str) -> bool {
    let fields = test.fields.iter().map(|(_, text)| text);
    fields.chain([&test.summary]).any(|text| text.contains(title))
}

pub fn are_alike(one: &str, other: &str) -> bool {
    /// The share of letter pairs that two titles have in common. "Lend a book" and "Lend two books" have 0.63.
    const LEAST_LIKENESS: f64 = 0.5;
    let (one, other) = (phrase::key(one), phrase::key(other));
    one.contains(&other) || other.contains(&one) || strsim::sorensen_dice(&one, &other) >= LEAST_LIKENESS
}
