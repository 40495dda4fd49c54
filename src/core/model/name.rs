//! How names are matched, and how they are listed in messages.

use unicode_normalization::UnicodeNormalization;

/// A name without its letter case, outer spaces and Unicode normal form.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Default)]
pub struct Key(String);

impl Key {
    pub fn of(name: &str) -> Self {
        let name = name.trim();
        if name.is_ascii() {
            return Self(name.to_ascii_lowercase());
        }
        // Going through upper case makes "ß" and "SS" one.
        let spaced = name.chars().map(|c| if matches!(c, '\u{a0}' | '\u{202f}') { ' ' } else { c });
        Self(spaced.nfd().flat_map(char::to_uppercase).flat_map(char::to_lowercase).nfc().collect())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub fn same(one: &str, other: &str) -> bool {
    if one.is_ascii() && other.is_ascii() {
        return one.trim().eq_ignore_ascii_case(other.trim());
    }
    Key::of(one) == Key::of(other)
}

/// The known name that is spelt most like `name`.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let key = Key::of(name);
    let likeness = |other: &str| strsim::jaro_winkler(key.as_str(), Key::of(other).as_str());
    let scored = known.into_iter().map(|other| (likeness(other), other));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| other)
}

/// "A, B, C and 12 more".
pub fn some_of<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 12;
    let names: Vec<T> = names.into_iter().collect();
    let shown = names.iter().take(SHOWN).map(T::as_ref).collect::<Vec<_>>().join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// "1 test", "2 tests".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_across_case_spaces_and_normal_form() {
        assert!(same(" E\u{301}MAIL ", "\u{e9}mail"));
        assert!(same("IM\u{a0}contact", "im contact"));
        assert!(same("Straße", "STRASSE"));
        assert!(!same("email", "\u{e9}mail"));
    }
}
