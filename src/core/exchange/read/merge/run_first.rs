//! Finds preconditions that say "run test X first", by id or by link.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::core::exchange::read::text::pattern;
use crate::core::model::{Answer, Id, Key, Meaning, Transaction, phrase, same};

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
    let codes = CODE.find_iter(phrase).filter(|code| code.len() == phrase.len() || SAYS_RUN.is_match(phrase));
    ids.extend(
        codes
            .map(|code| code.as_str().to_owned())
            .chain(NUMBER.captures_iter(phrase).map(|number| number[1].to_owned())),
    );
    ids
}

/// Gives `tests` the `after`s that their preconditions ask for. Returns the phrases that would close a circle.
pub fn link(transaction: &mut Transaction, tests: &[Id]) -> Vec<String> {
    let before = crate::core::model::Project::clone(transaction);
    let own_ids = before.tests.iter().filter(|(_, test)| !test.origin.made_up_id);
    let known: FxHashMap<Key, Id> = own_ids.map(|(id, test)| (Key::of(&test.id), id)).collect();
    let all = before.tests.by_name();
    let mut earlier: FxHashMap<Id, Vec<Id>> = before
        .tests
        .iter()
        .map(|(id, test)| (id, test.after.iter().filter_map(|other| Some(all.get(&Key::of(other))?.0)).collect()))
        .collect();
    let mut citing: BTreeMap<String, (String, Vec<Id>)> = BTreeMap::new();
    for (id, test) in
        tests.iter().filter_map(|&id| Some((id, before.tests.get(id)?))).filter(|(_, test)| !test.surveyed)
    {
        let could_cite = test.preconditions.contains(|c: char| c.is_ascii_digit());
        for wording in could_cite.then(|| phrase::split(&test.preconditions)).into_iter().flatten() {
            citing.entry(phrase::key(&wording)).or_insert((wording, Vec::new())).1.push(id);
        }
    }
    let (answers, mut circular) = (phrase::Answers::of(&before), Vec::new());
    for (key, (wording, citers)) in citing {
        let mut firsts: Vec<Id> = cited(&wording)
            .iter()
            .filter_map(|id| known.get(&Key::of(id)).copied())
            .filter(|first| citers != [*first])
            .collect();
        firsts.sort_by_key(|&first| before.tests.place_of(first));
        firsts.dedup();
        if firsts.is_empty() || answers.get(&key).is_some_and(|meaning| !matches!(meaning, Meaning::After(_))) {
            continue;
        }
        let (mut waiting, mut reached) =
            (firsts.iter().flat_map(|first| &earlier[first]).copied().collect::<Vec<_>>(), FxHashSet::default());
        while let Some(test) = waiting.pop() {
            waiting.extend(earlier[&test].iter().filter(|_| !reached.contains(&test)));
            reached.insert(test);
        }
        if citers.iter().any(|citer| reached.contains(citer))
            || citers.iter().filter(|citer| firsts.contains(citer)).count() > 1
        {
            circular.push(wording);
            continue;
        }
        let names: Vec<_> = firsts.iter().filter_map(|&first| before.tests.link_to(first)).collect();
        for &citer in &citers {
            earlier.entry(citer).or_default().extend(firsts.iter().filter(|&&first| first != citer));
            let Some(mut test) = transaction.tests.get(citer).map(|test| crate::core::model::TestCase::clone(test))
            else {
                continue;
            };
            let new: Vec<_> = names
                .iter()
                .filter(|name| !same(&test.id, name) && !test.after.iter().any(|known| same(known, name)))
                .cloned()
                .collect();
            test.after.extend(new);
            transaction.put(Some(citer), test);
        }
        if answers.get(&key).is_none() {
            transaction.put(None, Answer { phrase: wording, meaning: Meaning::After(names) });
        }
    }
    circular
}
