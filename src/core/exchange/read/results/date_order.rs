//! Settles whether a file's dates have the day or the month first. A later date hides an earlier failure, so it matters.

use rustc_hash::FxHashMap;

use super::Remarks;
use super::dates::Date;
use super::rows::Entry;
use crate::core::model::attempt::Attempt;
use crate::core::model::cycle::Status;
use crate::core::model::{DateOrder, Id, Millis, Project, same};

/// By test, the cycle's attempts that have a date from a file.
type Dated<'a> = FxHashMap<Id, Vec<&'a Attempt>>;

/// Gives the order that the file itself proves. `cycle` is the permanent name.
pub fn settle(
    entries: &mut [(Id, Entry)],
    project: &Project,
    cycle: Option<&str>,
    remarks: &mut Remarks,
) -> Option<DateOrder> {
    let mut dated = Dated::default();
    for attempt in project.attempts.values().filter(|attempt| attempt.has_date_from_a_file()) {
        if cycle.is_some_and(|cycle| same(cycle, &attempt.cycle)) {
            dated.entry(attempt.test.id().unwrap_or_default()).or_default().push(attempt);
        }
    }
    let in_file: Vec<DateOrder> = entries.iter().filter_map(|(_, entry)| entry.date?.order).collect();
    let proved = agreed(&in_file);
    if let Some(order) = proved {
        dates_of(entries).for_each(|date| date.settle(order));
    } else if let Some((_, entry)) = entries.iter().find(|(_, entry)| entry.date.is_some_and(Date::is_ambiguous)) {
        let place = entry.place.clone();
        if in_file.is_empty() && entries.iter().any(|(test, entry)| is_known_with_month_first(&dated, *test, entry)) {
            dates_of(entries).for_each(|date| date.settle(DateOrder::MonthFirst));
            remarks
                .doubt(&place, "the dates are read with the month first, since the cycle has such a verdict already");
        } else {
            // Another tester's computer may write them the other way, so earlier files prove nothing.
            let earlier = order_of_earlier_files(project).filter(|_| in_file.is_empty());
            let order = earlier.map_or(DateOrder::DayFirst, |(order, _)| order);
            dates_of(entries).for_each(|date| date.assume(order));
            let (first, second) = if order == DateOrder::DayFirst { ("day", "month") } else { ("month", "day") };
            let like = earlier.map(|(_, file)| format!(", as in {file}")).unwrap_or_default();
            let advice = format!("if the {second} is, write them as 2024-03-25");
            remarks.doubt(&place, format!("the dates are read with the {first} first{like}; {advice}"));
        }
    }
    drop_dates_that_may_hide_failures(entries, &dated, remarks);
    proved
}

fn dates_of(entries: &mut [(Id, Entry)]) -> impl Iterator<Item = &mut Date> {
    entries.iter_mut().filter_map(|(_, entry)| entry.date.as_mut())
}

/// With the name of a file that proves it.
fn order_of_earlier_files(project: &Project) -> Option<(DateOrder, &str)> {
    let orders: Vec<DateOrder> = project.recorded_files.values().filter_map(|file| file.date_order).collect();
    let last = project.recorded_files.values().rfind(|file| file.date_order.is_some())?;
    Some((agreed(&orders)?, &last.name))
}

fn agreed(orders: &[DateOrder]) -> Option<DateOrder> {
    orders.first().copied().filter(|first| orders.iter().all(|order| order == first))
}

/// The file was recorded before, and a spreadsheet has since saved 2024-03-05 10:00:30 as 3/5/2024 10:00.
fn is_known_with_month_first(dated: &Dated, test: Id, entry: &Entry) -> bool {
    let Some(date) = entry.date.filter(|date| date.is_ambiguous()) else { return false };
    let is_known_at = |moment| {
        let mut attempts = dated.get(&test).into_iter().flatten();
        attempts.any(|known| {
            Some(known.status()) == entry.status && (0..Millis::MINUTE.0).contains(&(known.ended() - moment))
        })
    };
    is_known_at(date.other_way) && !is_known_at(date.taken)
}

/// A failure that is dated before a pass is old news. That must not rest on a guess.
fn drop_dates_that_may_hide_failures(entries: &mut [(Id, Entry)], dated: &Dated, remarks: &mut Remarks) {
    for (test, entry) in entries {
        let (Some(status), Some(date)) = (entry.status, entry.date) else { continue };
        let mut known = dated.get(test).into_iter().flatten();
        let may_hide_a_failure = if status <= Status::Blocked {
            known.any(|pass| pass.status() > Status::Blocked && date.only_seems_before(pass.ended()))
        } else {
            known.any(|failure| failure.status() <= Status::Blocked && date.only_seems_after(failure.ended()))
        };
        if may_hide_a_failure {
            entry.date = None;
            remarks.leave_out(&entry.place, "the date, since the order of day and month decides which verdict counts");
        }
    }
}
