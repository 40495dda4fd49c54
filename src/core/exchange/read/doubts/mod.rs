//! Looks over what one source was read as, the way a person would, for signs that its layout was taken wrongly.

mod cases;
mod left_out;
mod review;

use review::Review;
use rustc_hash::FxHashMap;

use super::found::{Doubt, Found};
use super::text::excerpt;

/// `cases` has the indices of those that were read by a layout, and `is_taught` whether that says what begins them.
pub fn of(found: &Found, cases: &[usize], is_taught: bool) -> Vec<Doubt> {
    let mut review = Review::new(found, cases);
    if let Some(first) = review.cases.first().filter(|_| !is_taught && !found.layout.cases.is_empty()) {
        let why = "the layout begins no case in this source, so that was guessed";
        review.raise(&[&first.place], why, why.into());
    }
    cases::look_at_parts(&mut review);
    cases::look_at_names(&mut review);
    cases::look_at_kinds(&mut review);
    if !is_taught {
        cases::look_at_beginnings(&mut review);
    }
    left_out::look_for_ids(&mut review);
    left_out::look_at_strays(&mut review);
    unconfirmed(review)
}

/// A doubt that the user has answered comes again only for other cases or lines.
fn unconfirmed(review: Review) -> Vec<Doubt> {
    let Review { found, cases, mut doubts, .. } = review;
    if doubts.is_empty() {
        return doubts;
    }
    let strays = found.strays.iter().map(|stray| (&*stray.place, excerpt(&stray.text).trim_matches('"').to_owned()));
    let cases = cases.iter().map(|case| (&*case.place, format!("{} {}", case.test.id, case.test.description)));
    let names: FxHashMap<&str, String> = strays.chain(cases).collect();
    for doubt in &mut doubts {
        let confirmed = found.layout.confirmed.get(&doubt.sign);
        let named =
            doubt.places.iter().map(|place| (place.clone(), names.get(&**place).unwrap_or(place).trim().to_owned()));
        (doubt.places, doubt.names) = named.filter(|(_, name)| confirmed.is_none_or(|all| !all.contains(name))).unzip();
    }
    doubts.retain(|doubt| !doubt.places.is_empty());
    doubts
}
