//! Sets a cycle's exit criteria and remark, and closes and reopens failures.

use super::cycles_up_to;
use crate::core::execution::ledger::{carried_over, open_failures};
use crate::core::execution::list;
use crate::core::execution::summary::case_of;
use crate::core::model::cycle::Cycle;
use crate::core::model::example::Outlines;
use crate::core::model::sign_off::{ClosedFailure, ExitCriteria};
use crate::core::model::{Id, Link, Project, Transaction, same};
use crate::error::{Result, refuse};

/// Those of the cycle with this permanent name, or else of the latest before it that has any.
pub fn criteria_of(project: &Project, name: &str) -> ExitCriteria {
    let mut this_and_earlier = list::all(project).into_iter().skip_while(|cycle| !same(&cycle.name, name));
    this_and_earlier
        .find_map(|cycle| project.cycles.get(Cycle::id_of(&cycle.name))?.sign_off.criteria)
        .unwrap_or_default()
}

pub fn set(transaction: &mut Transaction, title: &str, criteria: ExitCriteria, remark: &str) -> Result<()> {
    let mut cycle = list::record_of(transaction, &list::find(transaction, title)?.name);
    cycle.sign_off.criteria = Some(criteria);
    cycle.sign_off.remark = remark.trim().to_owned();
    list::put(transaction, cycle);
    Ok(())
}

/// Closes what is open of one case, from the cycle with this title on.
pub fn close_failure(transaction: &mut Transaction, title: &str, case: Id, reason: &str) -> Result<()> {
    if reason.trim().is_empty() {
        refuse!("a failure is closed only with a reason");
    }
    let mut cycle = list::record_of(transaction, &list::find(transaction, title)?.name);
    let cycles = cycles_up_to(transaction, &cycle.name);
    for failure in open_failures(transaction, &cycles) {
        if case_of(transaction, failure.test) == case {
            let id = transaction.tests.get(failure.test).map_or("", |test| &test.id);
            cycle.sign_off.closed_failures.push(ClosedFailure {
                test: Link::new(Some(failure.test), id),
                environment: Outlines::of(transaction).name_to_store(failure.test, failure.environment.as_str()),
                failed_in: cycles[failure.cycle].name.clone(),
                reason: reason.trim().to_owned(),
            });
        }
    }
    list::put(transaction, cycle);
    Ok(())
}

/// Takes back what closes the failures of one case in the cycle with this title, whichever cycle that was said in.
pub fn reopen_failure(transaction: &mut Transaction, title: &str, case: Id) -> Result<()> {
    let cycles = cycles_up_to(transaction, &list::find(transaction, title)?.name);
    let mut failures = carried_over(transaction, &cycles);
    failures.retain(|failure| case_of(transaction, failure.test) == case);
    let closes_one = |closed: &ClosedFailure| {
        failures.iter().any(|it| closed.test.id() == Some(it.test) && same(&closed.failed_in, &cycles[it.cycle].name))
    };
    for cycle in &cycles {
        let mut record = list::record_of(transaction, &cycle.name);
        if record.sign_off.closed_failures.iter().any(closes_one) {
            record.sign_off.closed_failures.retain(|closed| !closes_one(closed));
            list::put(transaction, record);
        }
    }
    Ok(())
}
