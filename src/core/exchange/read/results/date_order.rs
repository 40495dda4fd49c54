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
    let order = if !in_file.is_empty() {
        agreed(&in_file)
    } else if entries.iter().any(|(test, entry)| is_known_with_month_first(&dated, *test, entry)) {
        Some(DateOrder::MonthFirst)
    } else {
        order_of_earlier_files(entries, project, remarks)
    };
    if let Some(order) = order {
        entries.iter_mut().filter_map(|(_, entry)| entry.date.as_mut()).for_each(|date| date.settle(order));
    } else if let Some((_, entry)) = entries.iter().find(|(_, entry)| entry.date.is_some_and(Date::is_ambiguous)) {
        remarks.doubt(&entry.place, "the dates are read with the day first; if the month is, write them as 2024-03-25");
    }
    drop_dates_that_may_hide_failures(entries, &dated, remarks);
    agreed(&in_file)
}

/// It is said, since another tester's computer may write dates the other way.
fn order_of_earlier_files(entries: &[(Id, Entry)], project: &Project, remarks: &mut Remarks) -> Option<DateOrder> {
    let (_, entry) = entries.iter().find(|(_, entry)| entry.date.is_some_and(Date::is_ambiguous))?;
    let orders: Vec<DateOrder> = project.recorded_files.values().filter_map(|file| file.date_order).collect();
    let order = agreed(&orders)?;
    let file = &project.recorded_files.values().rfind(|file| file.date_order.is_some())?.name;
    let (first, second) = if order == DateOrder::DayFirst { ("day", "month") } else { ("month", "day") };
    let advice = format!("if the {second} is, write them as 2024-03-25");
    remarks.doubt(&entry.place, format!("the dates are read with the {first} first, as in {file}; {advice}"));
    Some(order)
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
    is_known_at(date.month_first) && !is_known_at(date.day_first)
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
