//! What the heading of a column, or the label of a paragraph, usually means.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::Column;
use super::results::words;
use super::text::pattern;
use crate::core::model::form::Field;
use crate::core::model::{Millis, TestField, phrase};

#[derive(Debug, Clone, Copy)]
pub struct Meaning {
    pub column: Column,
    /// Of two columns with one meaning, the one with less doubt is read first. A whole heading has its place in the list.
    pub doubt: usize,
}

pub const BY_A_PART: usize = 500;
pub const ONLY_IF_NO_OTHER: usize = 1000;
pub const UNKNOWN: usize = usize::MAX;

/// Marks an exported field whose own heading would be taken for something else.
const FIELD_MARK: &str = "field: ";
const LONGEST: usize = 120;
const MOST_WORDS: usize = 5;

#[derive(Default)]
struct Dictionary {
    /// Without spaces, so that "TestCaseName" and "Test case name" are one heading.
    whole: FxHashMap<String, Meaning>,
    parts: Vec<(String, Column)>,
    asides: FxHashSet<String>,
}

static DICTIONARY: LazyLock<Dictionary> = LazyLock::new(|| {
    let mut dictionary = Dictionary::default();
    for line in include_str!("../../../../assets/headings.txt").lines().filter(|line| !line.starts_with('#')) {
        let Some((meaning, words)) = line.split_once(['=', '~']) else { continue };
        if meaning.trim() == "aside" {
            dictionary.asides = words.split('|').map(key).collect();
            continue;
        }
        let column = Column::parse(meaning.trim().trim_end_matches('?')).expect("a known meaning");
        let least_doubt = if meaning.contains('?') { ONLY_IF_NO_OTHER } else { 0 };
        for (word, doubt) in words.trim().split('|').zip(least_doubt..) {
            if line.contains('~') {
                dictionary.parts.push((key(word), column));
            } else {
                dictionary.whole.entry(key(word).replace(' ', "")).or_insert(Meaning { column, doubt });
            }
        }
    }
    dictionary
});

fn key(heading: &str) -> String {
    if heading == "#" { heading.to_owned() } else { phrase::key(heading) }
}

/// A heading without the unit that it may end in, as `duration (min)` does; and that unit.
pub fn name_and_unit(heading: &str) -> (String, Millis) {
    let mut name = key(heading);
    let mut unit = Millis::SECOND;
    if let Some((before, last)) = name.rsplit_once(' ')
        && let Some(named) = Millis::unit(last)
    {
        unit = named;
        name = before.trim_end_matches(" in").to_owned();
    }
    if ["counts as", "opening steps", "opening needs", "go on from"].contains(&name.as_str()) {
        name = name.replace(' ', "_");
    }
    (name, unit)
}

/// The field of Runorder's own sheet that has just this heading.
pub fn own_field(heading: &str) -> Option<TestField> {
    TestField::named(&name_and_unit(heading).0)
}

/// The column that `heading` may be a misspelling of.
pub fn nearest_column<F: Field>(heading: &str) -> Option<&'static str> {
    let name = name_and_unit(heading).0;
    let is_near = |column: &&str| *column != name && strsim::damerau_levenshtein(column, &name) <= 1 + column.len() / 8;
    F::COLUMNS.iter().map(|&(_, column)| column).find(is_near)
}

/// The field that a column of Runorder's own sheet holds, and the unit of its bare numbers.
pub fn field_under(heading: &str) -> Option<(TestField, Millis)> {
    let field = match (own_field(heading), meaning_of(heading).map(|meaning| meaning.column)) {
        (Some(field), _) | (None, Some(Column::Field(field))) => field,
        _ => return None,
    };
    Some((field, name_and_unit(heading).1))
}

pub fn meaning_of(heading: &str) -> Option<Meaning> {
    if heading.starts_with(FIELD_MARK) {
        return Some(Meaning { column: Column::Keep, doubt: 0 });
    } else if heading.len() > LONGEST {
        return None;
    }
    if heading.ends_with('#') && names_a_test(heading) {
        return Some(Meaning { column: Column::ID, doubt: BY_A_PART });
    }
    let name = name_and_unit(field_name(heading)).0;
    if let Some(meaning) = DICTIONARY.whole.get(&name.replace(' ', "")) {
        return Some(*meaning);
    } else if let Some(field) = TestField::named(&name) {
        return Some(Meaning { column: Column::Field(field), doubt: 0 });
    } else if words::heading(&name).is_some_and(|of_results| of_results.is_sure) {
        return Some(Meaning { column: Column::Keep, doubt: BY_A_PART });
    } else if name.split(' ').count() > MOST_WORDS {
        // "Expected results (checks) / Hints for the tester".
        return meaning_of(heading.split_once(['(', '/', '（'])?.0);
    }
    if let Some(named) = of_a_test(&name) {
        return Some(Meaning { doubt: BY_A_PART + named.doubt, ..named });
    }
    let by_part = DICTIONARY.parts.iter().find(|(part, _)| name.contains(part)).map(|&(_, column)| column);
    // "Test scenarios" heads a column of titles, though as a heading it names a suite.
    let by_plural =
        || name.strip_suffix('s').filter(|it| it.starts_with("test ") && names_a_test(it)).map(|_| Column::TITLE);
    Some(Meaning { column: by_part.or_else(by_plural)?, doubt: BY_A_PART })
}

const WORDS_FOR_A_TEST: &str = "testfall|testgeval|teste?s?|cas[eo]?|e?sc[eé]nario|cen[aá]rio|szenario|prueba|uji|тест[ау]?|кейса?|\
    сценарий|ケース|テスト|シナリオ|用例|案例|测试|測試|场景|테스트|케이스|시나리오";

/// Such as "Test case", "Scenario" or "Test title".
pub fn names_a_test(label: &str) -> bool {
    static ANY: LazyLock<Regex> = LazyLock::new(|| pattern(WORDS_FOR_A_TEST));
    static ONLY: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^(?:manual )?(?:(?:{WORDS_FOR_A_TEST}) ?)+$")));
    let name = key(label);
    ONLY.is_match(&name) || (ANY.is_match(&name) && meaning_of_label(label) == Some(Column::TITLE))
}

/// In "Testfall ID", "Nome caso test" or "ケースNo", words for a test stand beside one for an id, a title or a summary.
fn of_a_test(name: &str) -> Option<Meaning> {
    static BESIDE_A_TEST: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!("^(?:{WORDS_FOR_A_TEST})*(.+?)(?:(?:d[eiou]l?|of|ofa|ofthe)?(?:{WORDS_FOR_A_TEST}))*$"))
    });
    let joined = Some(name).filter(|name| name.split(' ').count() <= MOST_WORDS)?.replace(' ', "");
    let meaning = *DICTIONARY.whole.get(&BESIDE_A_TEST.captures(&joined)?[1])?;
    [Column::ID, Column::TITLE, Column::SUMMARY].contains(&meaning.column).then_some(meaning)
}

/// Stricter than [`meaning_of`], since a title or a sentence may stand where a label does.
pub fn meaning_of_label(label: &str) -> Option<Column> {
    const MOST_WORDS: usize = 3;
    const LONGEST_WORD: usize = 24;
    if label.len() > LONGEST {
        return None;
    }
    // "Name/Title".
    if let Some((one, other)) = label.split_once('/')
        && let Some(column) = meaning_of_label(one).filter(|column| Some(*column) == meaning_of_label(other))
    {
        return Some(column);
    }
    // "2. Steps (Android)", "Expected result / Forventet resultat".
    let name = key(label.split(['(', '（']).flat_map(|first| first.split(" / ")).next().unwrap_or(label));
    let name = name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ' ');
    if let Some(meaning) = DICTIONARY.whole.get(&name.replace(' ', "")) {
        return Some(meaning.column);
    } else if let Some(meaning) = of_a_test(name) {
        return Some(meaning.column);
    }
    // "Resultado esperado de la prueba".
    let is_filler =
        |word: &str| ["of", "the", "test", "de", "del", "la", "do", "du", "prueba", "teste"].contains(&word);
    let mut words: Vec<&str> = name.split(' ').collect();
    while words.len() > MOST_WORDS && words.pop_if(|last| is_filler(last)).is_some() {}
    if words.len() > MOST_WORDS || (words.len() == 1 && name.len() > 2 * LONGEST_WORD) {
        return None;
    }
    let mut starts_of_words = vec![name];
    starts_of_words.extend(name.match_indices(' ').map(|(at, _)| &name[at + 1..]));
    // Chinese and Japanese have no spaces, and put the telling word last.
    let has = |part: &str| {
        let ends_short_word = !part.is_ascii() && name.len() <= LONGEST_WORD && name.ends_with(part);
        starts_of_words.iter().any(|rest| rest.starts_with(part)) || ends_short_word
    };
    let (_, column) = DICTIONARY.parts.iter().find(|(part, _)| has(part))?;
    if [Column::PRECONDITIONS, Column::STEPS, Column::EXPECTED].contains(column) { Some(*column) } else { None }
}

/// Such as "Expected after a restart".
pub fn opens_with_expected(label: &str) -> bool {
    let opening = key(&label.split(' ').take(2).collect::<Vec<_>>().join(" "));
    label.split(' ').next().and_then(meaning_of_label) == Some(Column::EXPECTED)
        && DICTIONARY.parts.iter().any(|(part, column)| *column == Column::EXPECTED && opening.contains(part))
}

/// As after Given, When or Then. It means what the label or the column before it does.
pub fn is_and(label: &str) -> bool {
    ["and", "und", "et", "y", "e", "и"].contains(&key(label).as_str())
}

/// Whether a section with this heading speaks about the tests, as "7. Troubleshooting" does.
pub fn names_an_aside(heading: &str) -> bool {
    let name = key(heading.split(['(', ':']).next().unwrap_or(heading));
    DICTIONARY.asides.contains(name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ' '))
}

/// What a column is called as a field of a test. Jira writes "Custom field (Team)".
pub fn field_name(heading: &str) -> &str {
    let from_jira = || heading.strip_prefix("Custom field (")?.strip_suffix(')');
    heading.strip_prefix(FIELD_MARK).or_else(from_jira).unwrap_or(heading)
}

/// The heading under which a field reads back as that field.
pub fn field_heading(name: &str) -> String {
    let is_plain = field_name(name) == name
        && meaning_of(name).is_none_or(|meaning| meaning.column == Column::Keep)
        && !super::columns::ADDED_BY_A_PLAN.contains(&name);
    if is_plain { name.to_owned() } else { format!("{FIELD_MARK}{name}") }
}
