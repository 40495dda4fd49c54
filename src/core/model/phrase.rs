//! Precondition text as phrases.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::Key;
pub use super::answers::*;

/// The same for spellings that differ only in letter case, punctuation or markup.
pub fn key(phrase: &str) -> String {
    let folded: Vec<char> = Key::of(&phrase.nfkc().collect::<String>()).as_str().chars().collect();
    let digit_at = |at: usize| folded.get(at).is_some_and(char::is_ascii_digit);
    let letter_at = |at: usize| folded.get(at).is_some_and(|c| c.is_alphanumeric());
    let mut words = String::new();
    for (at, &character) in folded.iter().enumerate() {
        let before = at.wrapping_sub(1);
        // Signs that change what is said are not punctuation: 1.5, -1, x > 2, x != 2, C++.
        let means_something = match character {
            '<' | '>' | '=' | '≠' | '≤' | '≥' | '+' | '%' | '$' | '€' | '£' => true,
            '!' => folded.get(at + 1) == Some(&'='),
            '.' | ',' => digit_at(before) && digit_at(at + 1),
            '-' => !letter_at(before) && digit_at(at + 1),
            _ => character.is_alphanumeric() || unicode_normalization::char::is_combining_mark(character),
        };
        if means_something {
            words.push(character);
        } else if !words.is_empty() && !words.ends_with(' ') {
            words.push(' ');
        }
    }
    words.trim_end().to_owned()
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// A bullet or a number in front of a phrase.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:\s*(?:[-*+–—>#]+\s|[•·◦▪●・]|\(?\d{1,2}\s?[)、]|\[(?:\d{1,2}|[ x])\]|\d{1,2}(?:\.\d{1,2})*\.\s|\d{1,2}\s?-\s|[a-z]\)\s))+",
    )
});
/// The same with no space after it.
static TIGHT_MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:\d{1,2}\.|-)(\pL|\*)"));

/// The phrases of a precondition text, without numbering and markup, each once.
pub fn split(text: &str) -> Vec<String> {
    let mut keys = Vec::new();
    let mut phrases = Vec::new();
    for line in logical_lines(text) {
        for part in one_a_line(&line).lines() {
            let part = MARKER.replace(part.trim(), "");
            let part = TIGHT_MARKER.replace(&part, "$1").split_whitespace().collect::<Vec<_>>().join(" ");
            let phrase = part.trim_matches(['*', '_', ' ']).trim_end_matches(['.', ';', ',', ' ']);
            let key = key(phrase);
            if !is_none(&key) && !is_heading(&key, phrase) && !is_aside(phrase) && !keys.contains(&key) {
                keys.push(key);
                phrases.push(phrase.to_owned());
            }
            if phrases.len() >= super::limits::ENTRIES_A_TEST {
                return phrases;
            }
        }
    }
    phrases
}

/// `line` with a line break between its phrases.
fn one_a_line(line: &str) -> String {
    static NEXT_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"[.;]?\s+\d{1,2}[.)]\s+(\p{Lu}|\p{Lo})"));
    static SENTENCE_END: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(\pL{4}|\d|\)|\s(?:in|on|up|out|off|set|ist|an))\.\s+(\p{Lu})|;\s|[。；]"));
    static OTHERWISE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)[.,]\s+((?:else|otherwise)\b)"));
    let mut line = line.replace("**", "").replace("__", "").replace('`', "");
    if line.contains(['{', '|']) {
        return line;
    }
    if MARKER.is_match(&line) || TIGHT_MARKER.is_match(&line) {
        line = NEXT_NUMBER.replace_all(&MARKER.replace(&line, ""), "\n$1").into_owned();
    }
    let line = OTHERWISE.replace_all(&line, "\n$1");
    let mut phrases = Vec::new();
    for sentence in SENTENCE_END.replace_all(&line, "$1\n$2").lines() {
        phrases.push(if is_aside(sentence.trim()) { sentence.to_owned() } else { split_at_marks(sentence) });
    }
    phrases.join("\n")
}

/// These marks also join single words, as in "admin / secret" and "ユーザー・アカウント", which stay whole.
fn split_at_marks(sentence: &str) -> String {
    static MARK: LazyLock<Regex> = LazyLock::new(|| pattern(r"\s[/／]\s|[・，]"));
    /// What only a statement has: several words, or several letters of a script with no spaces, not all Katakana.
    static STATEMENT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\w\s+\w|[\p{Han}\p{Hiragana}].*\w.*\w|\w.*\w.*[\p{Han}\p{Hiragana}]"));
    let marks: Vec<_> = MARK.find_iter(sentence).collect();
    let mut text = String::new();
    let mut from = 0;
    for (index, mark) in marks.iter().enumerate() {
        let before = &sentence[from..mark.start()];
        let after = &sentence[mark.end()..marks.get(index + 1).map_or(sentence.len(), |next| next.start())];
        let is_in_brackets = before.matches(['(', '（']).count() > before.matches([')', '）']).count();
        // A Chinese clause can be very short.
        let is_statement = |text: &str| STATEMENT.is_match(text) || (mark.as_str() == "，" && !text.is_ascii());
        let parts_needs = is_statement(before) && is_statement(after) && !is_in_brackets;
        text.push_str(before);
        text.push_str(if parts_needs { "\n" } else { mark.as_str() });
        from = mark.end();
    }
    text + &sentence[from..]
}

/// Lines, with pasted JSON and the rows of a table kept on the line that introduces them.
fn logical_lines(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut depth = 0;
    let is_balanced = text.matches('{').count() == text.matches('}').count();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match lines.last_mut() {
            Some(last) if depth > 0 || line.trim_start_matches(['*', '`']).starts_with(['{', '|']) => {
                last.extend([" ", line])
            }
            Some(last) if is_wrapped(last, line) => last.extend([" ", line]),
            Some(last) if leads_into_list(last, line) => line.clone_into(last),
            _ => lines.push(line.to_owned()),
        }
        if is_balanced {
            depth = (depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
        }
    }
    lines
}

/// An export may break a long sentence, which then goes on in lower case.
fn is_wrapped(above: &str, line: &str) -> bool {
    const FULL_LINE: usize = 60;
    let is_open = above.trim_start_matches(|c: char| !c.is_alphabetic()).starts_with(char::is_uppercase)
        && above.ends_with(char::is_alphabetic);
    is_open && above.chars().count() >= FULL_LINE && line.starts_with(char::is_lowercase) && !MARKER.is_match(line)
}

/// "Member:" asks for nothing itself. "A member with these rights exists:" does.
fn leads_into_list(above: &str, line: &str) -> bool {
    const MOST_WORDS: usize = 2;
    let is_bare = above.split_whitespace().count() <= MOST_WORDS || above.ends_with("following:");
    is_bare && above.trim_end_matches('*').ends_with([':', '：']) && MARKER.is_match(line)
}

/// Whether a phrase's key is a word for "none".
pub fn is_none(key: &str) -> bool {
    const NONE: &str = "|n a|na|none|no|nil|null|nothing|not applicable|not required|not needed|none required|empty|\
        no precondition|no preconditions|no prerequisites|no special preconditions|keine|kein|nichts|entfällt|\
        keine vorbedingungen|нет|не требуется|не требуются|без предусловий|отсутствуют|отсутствует|немає|відсутні|няма|\
        nenhuma|nenhum|não há|não se aplica|não possui|ninguna|ninguno|no aplica|no hay|n d|sin precondiciones|aucune|aucun|\
        néant|rien|sans objet|nessuna|nessuno|niente|geen|nvt|n v t|brak|nie dotyczy|žádné|žádný|žiadne|nema|nincs|\
        niciuna|nu există|ingen|inga|ei ole|ei mitään|yok|yoktur|καμία|tidak ada|tiada|không|không có|ไม่มี|无|無|没有|沒有|\
        暂无|不适用|无前置条件|なし|無し|特になし|特に無し|不要|없음|해당 없음|해당없음|لا يوجد|لا شيء|ندارد|אין|कोई नहीं";
    NONE.split('|').any(|word| word == key)
}

fn is_heading(key: &str, phrase: &str) -> bool {
    const HEADINGS: &str = "preconditions|precondition|pre conditions|prerequisites|given";
    phrase.ends_with(':') && HEADINGS.split('|').any(|word| word == key)
}

/// A remark on the phrase before it, which asks for nothing itself.
fn is_aside(phrase: &str) -> bool {
    static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?ix)^(?:
                (?:else|otherwise|if\ not(?:,|\ then)|for\ example|for\ instance|sonst|andernfalls|ansonsten|sinon|senão
                    |caso\ contrário|de\ lo\ contrario|altrimenti|иначе|в\ противном\ случае|например)[\s,:]
                | (?:notes?|nb|hint|tip|remark|hinweis|nota|obs|remarque|примечание|uwaga|注|注意|备注|備考)\s?[:：]
                | (?:e\.g\.|i\.e\.|n\.b\.?\s|否则|例如|※)
                | [(（][^()（）]*[)）]$
            )",
        )
    });
    ASIDE.is_match(phrase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_split_into_bare_phrases() {
        let text = "Preconditions:\n1. User is **logged in**. 2. Cart is empty;\n - user is logged in!\n• Version 1.2 runs\n3.Body is\n{\n\"a\": 1\n}\nN/A";
        assert_eq!(split(text), ["User is logged in", "Cart is empty", "Version 1.2 runs", "Body is { \"a\": 1 }"]);
        assert_eq!(split("1、已登录；2、购物车为空"), ["已登录", "购物车为空"]);
        assert_eq!(split("2 users exist"), ["2 users exist"]);
    }

    #[test]
    fn marks_part_statements_but_not_single_words() {
        assert_eq!(split("A clerk is signed in / A book is lent").len(), 2);
        for whole in ["Signed in as admin / secret", "ユーザー・アカウントがある", "已登录（管理员账号，普通账号）"]
        {
            assert_eq!(split(whole), [whole]);
        }
    }

    #[test]
    fn asides_and_words_for_none_are_no_phrases() {
        assert_eq!(split("A loan exists, otherwise make one.\nNote: it is slow\n(see the wiki)"), ["A loan exists"]);
        assert_eq!(split("Không có\n없음\nNie dotyczy.\n特になし"), [""; 0]);
    }

    #[test]
    fn only_spelling_is_ignored() {
        assert_eq!(key("“Admin” is  logged-in."), key("admin is logged in"));
        for (one, other) in
            [("x > 2", "x < 2"), ("total is -1", "total is 1"), ("x != 1", "x = 1"), ("1.5 GB", "15 GB")]
        {
            assert_ne!(key(one), key(other));
        }
    }
}
