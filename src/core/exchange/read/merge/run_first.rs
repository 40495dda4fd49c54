//! Finds preconditions that say "run test X first", by id or by link.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::exchange::read::text::pattern;
use crate::core::model::{Answer, Id, Key, Link, Meaning, Project, TestCase, Transaction, phrase, same};

/// The ids that a phrase may be telling the tester to run, each with the other ways to write it.
fn cited(phrase: &str) -> Vec<String> {
    static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"https?://\S*(?i:case|test)\S*[/=]([\pL-]*\d+)\b"));
    static SAYS_RUN: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)\b(run|ran|complet|execut|ejecut|pass|perform|finish|done|after|first|see|depend|test|case|caso|tc|realiz|conclu|durchgef|ausgef|выполн|пройд|тест|кейс)|执行|完成|用例",
        )
    });
    static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[A-Za-z\p{Cyrillic}][A-Za-z\p{Cyrillic}0-9_.-]*\d"));
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)(?:\b(?:test|teste|case|caso|tc|testfall|тест\w*|кейс\w*)|用例)[\s#№:-]*(\d+(?:\.\d+)*)")
    });
    let mut ids: Vec<String> =
        LINK.captures_iter(phrase).flat_map(|link| [format!("C{}", &link[1]), link[1].to_owned()]).collect();
    let bare = phrase.trim_matches(|c: char| !c.is_alphanumeric());
    let codes = CODE.find_iter(phrase).filter(|code| code.len() == bare.len() || SAYS_RUN.is_match(phrase));
    ids.extend(
        codes
            .map(|code| code.as_str().to_owned())
            .chain(NUMBER.captures_iter(phrase).map(|number| number[1].to_owned())),
    );
    ids
}

/// For each test, those that it runs after.
type Earlier = FxHashMap<Id, Vec<Id>>;

/// Gives `tests` the `after`s that their preconditions ask for. Returns the phrases that would close a circle.
pub fn link(transaction: &mut Transaction, tests: &[Id]) -> Vec<String> {
    let before = Project::clone(transaction);
    let with_own_ids = before.tests.iter().filter(|(_, test)| !test.origin.made_up_id);
    let known: FxHashMap<Key, Id> = with_own_ids.map(|(id, test)| (Key::of(&test.id), id)).collect();
    let answers = phrase::Answers::of(&before);
    let mut earlier = earlier_tests(&before);
    let mut circular = Vec::new();
    for (key, (wording, citers)) in phrases_with_numbers(&before, tests) {
        let mut firsts: Vec<Id> = cited(&wording).iter().filter_map(|id| known.get(&Key::of(id)).copied()).collect();
        firsts.retain(|first| citers != [*first]);
        firsts.sort_by_key(|&first| before.tests.place_of(first));
        firsts.dedup();
        if firsts.is_empty() || answers.get(&key).is_some_and(|meaning| !matches!(meaning, Meaning::After(_))) {
            continue;
        }
        if closes_a_circle(&earlier, &firsts, &citers) {
            circular.push(wording);
            continue;
        }
        let links: Vec<_> = firsts.iter().filter_map(|&first| before.tests.link_to(first)).collect();
        for &citer in &citers {
            earlier.entry(citer).or_default().extend(firsts.iter().filter(|&&first| first != citer));
            add_after(transaction, citer, &links);
        }
        if answers.get(&key).is_none() {
            transaction.put(None, Answer { phrase: wording, meaning: Meaning::After(links) });
        }
    }
    circular
}

fn earlier_tests(project: &Project) -> Earlier {
    let by_name = project.tests.by_name();
    let records = |test: &TestCase| test.after.iter().filter_map(|id| Some(by_name.get(&Key::of(id))?.0)).collect();
    project.tests.iter().map(|(record, test)| (record, records(test))).collect()
}

/// By its key, each phrase that could cite a test: its wording, and the tests that have it.
fn phrases_with_numbers(project: &Project, tests: &[Id]) -> BTreeMap<String, (String, Vec<Id>)> {
    let mut phrases: BTreeMap<String, (String, Vec<Id>)> = BTreeMap::new();
    for &record in tests {
        let Some(test) = project.tests.get(record) else { continue };
        if test.surveyed || !test.preconditions.contains(|c: char| c.is_ascii_digit()) {
            continue;
        }
        for wording in phrase::split(&test.preconditions) {
            phrases.entry(phrase::key(&wording)).or_insert((wording, Vec::new())).1.push(record);
        }
    }
    phrases
}

fn closes_a_circle(earlier: &Earlier, firsts: &[Id], citers: &[Id]) -> bool {
    let mut waiting: Vec<Id> = firsts.iter().flat_map(|first| &earlier[first]).copied().collect();
    let mut reached = FxHashSet::default();
    while let Some(test) = waiting.pop() {
        if reached.insert(test) {
            waiting.extend(&earlier[&test]);
        }
    }
    let cite_each_other = citers.iter().filter(|citer| firsts.contains(citer)).count() > 1;
    cite_each_other || citers.iter().any(|citer| reached.contains(citer))
}

fn add_after(transaction: &mut Transaction, record: Id, links: &[Link<TestCase>]) {
    let Some(old) = transaction.tests.get(record) else { return };
    let mut test = TestCase::clone(old);
    for link in links {
        if !same(&test.id, link) && !test.after.iter().any(|known| same(known, link)) {
            test.after.push(link.clone());
        }
    }
    transaction.put(Some(record), test);
}
