//! Clean files have gaps and odd cases too, so most signs count only where they show in a share of the cases.

use rustc_hash::FxHashSet;

use crate::core::exchange::read::case::{Case, HEADING_FIELD, SECTION_NOTE};
use crate::core::exchange::read::columns::Column;
use crate::core::exchange::read::found::{Doubt, Found};
use crate::core::exchange::read::headings::{meaning_of, meaning_of_label};
use crate::core::exchange::read::text::{counts_of, excerpt};
use crate::core::model::{TestCase, counted};

/// Shares of the cases, in percent.
pub const ANY: usize = 0;
pub const A_FEW: usize = 4;
pub const SOME: usize = 15;
pub const A_THIRD: usize = 33;
pub const HALF: usize = 50;

/// A text with so many words says something that a step or a result could.
pub const SENTENCE: usize = 4;

pub struct Review<'a> {
    pub found: &'a Found,
    pub cases: Vec<&'a Case>,
    /// The labels of fields that neither Runorder nor the layout knows, and that have not been asked about.
    pub unknown: FxHashSet<&'a str>,
    pub doubts: Vec<Doubt>,
}

impl<'a> Review<'a> {
    pub fn new(found: &'a Found, cases: &[usize]) -> Self {
        let cases: Vec<&Case> = cases.iter().map(|&at| &found.tests[at]).collect();
        let mut unknown: FxHashSet<&str> = cases.iter().flat_map(|it| &it.test.fields).map(|it| &*it.0).collect();
        unknown.retain(|label| {
            let is_usual = meaning_of(label).is_some_and(|meaning| meaning.column == Column::Keep);
            !is_usual
                && meaning_of_label(label).is_none()
                && ![HEADING_FIELD, SECTION_NOTE].contains(label)
                && found.layout.label(label).is_none()
        });
        Self { found, cases, unknown, doubts: Vec::new() }
    }

    pub fn tests(&self) -> impl Iterator<Item = &'a TestCase> {
        self.cases.iter().map(|case| &case.test)
    }

    pub fn is_common(&self, count: usize, percent: usize) -> bool {
        count > 0 && 100 * count >= percent * self.cases.len()
    }

    /// `why` is the `sign` with its counts.
    pub fn raise(&mut self, places: &[&str], sign: &str, why: String) {
        let places = places.iter().map(|place| place.to_string()).collect();
        self.doubts.push(Doubt { places, names: Vec::new(), why, sign: sign.to_owned(), label: None });
    }

    /// Raises the doubt if it shows in so many percent of the cases, and says whether it did.
    pub fn ask(&mut self, percent: usize, why: &str, shows: impl Fn(&'a Case) -> bool) -> bool {
        let places: Vec<&str> = self.cases.iter().filter(|case| shows(case)).map(|case| &*case.place).collect();
        let is_common = self.is_common(places.len(), percent);
        if is_common {
            self.raise(&places, why, format!("{} of {} {why}", places.len(), counted(self.cases.len(), "case")));
        }
        is_common
    }

    /// As `ask`, about the unknown labels whose texts fit. The commonest is named.
    pub fn ask_about_label(&mut self, percent: usize, why: &str, fits: impl Fn(&TestCase, &str) -> bool) -> bool {
        let unknown = self.unknown.clone();
        let labels = |test: &'a TestCase| -> Vec<&'a str> {
            let fields = test.fields.iter().filter(|(label, text)| unknown.contains(&**label) && fits(test, text));
            fields.map(|(label, _)| label.as_str()).collect()
        };
        let counts = counts_of(self.tests().flat_map(labels));
        let Some((label, _)) = counts.into_iter().max_by_key(|&(label, count)| (count, label)) else { return false };
        let is_asked = self.ask(percent, &format!("{why} {}", excerpt(label)), |case| !labels(&case.test).is_empty());
        if let Some(doubt) = self.doubts.last_mut().filter(|_| is_asked) {
            // It opens on a case that has the very label.
            let first = self.cases.iter().find(|case| labels(&case.test).contains(&label)).map(|case| &case.place);
            doubt.places.sort_by_key(|place| Some(place) != first);
            doubt.label = Some(label.to_owned());
            self.unknown.remove(label);
        }
        is_asked
    }

    /// The cases of one source are seldom of two kinds. Asks about those that `are` so or about the others, whichever are fewer.
    pub fn ask_about_the_fewer(&mut self, so: &str, otherwise: &str, are: fn(&TestCase) -> bool) -> bool {
        let are_fewer = 2 * self.tests().filter(|test| are(test)).count() < self.cases.len();
        let why = format!("{}, unlike the others", if are_fewer { so } else { otherwise });
        self.ask(if are_fewer { A_FEW } else { ANY }, &why, |case| are(&case.test) == are_fewer)
    }
}

/// It was not read from rows.
pub fn is_of_a_document(test: &TestCase) -> bool {
    test.origin.rows.is_empty()
}

pub fn has_results(test: &TestCase) -> bool {
    test.steps.iter().any(|step| !step.expected.is_empty())
}

/// What an id has in front of its number.
pub fn shape(id: &str) -> String {
    id.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default().to_lowercase()
}
