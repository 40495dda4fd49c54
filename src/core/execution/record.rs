//! Puts the verdicts of a file into a cycle: which of them are news, and what each follows.

mod moved_examples;

use rustc_hash::{FxHashMap, FxHashSet};

use super::choose::wanted_tests;
use super::ledger::{Execution, Ledger, is_dated_after};
use super::list;
use super::summary::{case_of, tracker_of};
use crate::core::model::attempt::{Attempt, FileAttempt, Made};
use crate::core::model::cycle::{Cycle, Status};
use crate::core::model::example::{Example, Outlines, split_example, with_example};
use crate::core::model::{Id, Key, Millis, Moment, Project, RecordedFile, StepResult, Transaction, now, same};
use crate::error::{Result, refuse};

/// Whose attempts those of a file follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Follows {
    /// And a row that the cycle has already changes nothing.
    #[default]
    SameTester,
    Everyone,
}

/// What a file came to.
#[derive(Debug, Clone, Default)]
pub struct Recorded {
    pub new: usize,
    /// The verdicts that the cycle had already.
    pub known: usize,
    pub overruled: Vec<Overruled>,
    /// The ids of the tests whose failure has ended by a skip, a "not run", or a pass that names no tester.
    pub no_longer_failed: Vec<String>,
    /// The ids of the outlines for which a number in the file meant another example earlier in the cycle.
    pub moved_examples: Vec<String>,
}

/// A verdict of the file in whose place another counts.
#[derive(Debug, Clone)]
pub struct Overruled {
    pub test: String,
    pub environment: String,
    pub in_file: Status,
    pub counts: Status,
    pub was_known: bool,
}

/// A cycle that is new wants every test.
///
/// A row for the first part of a split test also counts for the other parts, unless they have rows of their own.
pub fn record(
    transaction: &mut Transaction,
    title: &str,
    file: RecordedFile,
    rows: &[FileAttempt],
    follows: Follows,
) -> Result<Recorded> {
    if title.trim().is_empty() {
        refuse!("the cycle has no name");
    }
    let project = Project::clone(transaction);
    let cycle = match list::find(&project, title) {
        Ok(known) => known.name,
        Err(_) => add_cycle_of_all_tests(transaction, title),
    };
    let ledger = Ledger::of(&project, &cycle);
    let is_handed_in_twice = follows == Follows::SameTester
        && project.recorded_files.values().any(|known| known.verdicts == file.verdicts && same(&known.cycle, &cycle));
    let mut recorded = Recorded::default();
    let rows = with_later_parts(&project, rows);
    recorded.moved_examples = moved_examples::in_cycle(&project, &cycle, &rows);
    let is_repeat = |row: &FileAttempt| {
        let mut known = ledger.get(row.test, &row.environment).into_iter().flat_map(Execution::kept);
        follows == Follows::SameTester && known.any(|(_, known)| is_twin(row, known))
    };
    let mut rows = with_environments_meant(&project, &cycle, rows, is_repeat);
    if follows == Follows::SameTester {
        recorded.moved_examples.extend(moved_examples::redirect_repeats(&project, &ledger, &mut rows));
    }
    recorded.moved_examples.sort();
    recorded.moved_examples.dedup();
    let mut said: Vec<(Attempt, bool)> = Vec::new();
    for row in rows {
        let (Some(status), Some(test)) = (row.status, project.tests.get(row.test)) else { continue };
        let mut attempt = Attempt {
            cycle: cycle.clone(),
            test: project.tests.link_to(row.test).unwrap_or_default(),
            source: file.name.clone(),
            ..attempt_of(&row, status)
        };
        let execution = ledger.get(row.test, &attempt.environment);
        let counted = execution.map_or(Status::NotRun, Execution::status);
        // Its "not run" said nothing the first time, so the cycle has no attempt to know it by.
        let is_old_news = is_handed_in_twice && status == Status::NotRun && counted < Status::NotRun;
        let is_known = is_old_news || execution.is_some_and(|execution| has_already(execution, &attempt, follows));
        if let Some(execution) = execution {
            attempt.follows = followed_by(&attempt, execution, follows);
        }
        if is_known {
            recorded.known += 1;
        } else if status != Status::NotRun || takes_something_back(&attempt, execution, &said) {
            recorded.new += 1;
            transaction.add_attempt(attempt.clone(), test);
        } else {
            continue;
        }
        said.push((attempt, is_known));
    }
    let after = Ledger::of(transaction, &cycle);
    recorded.overruled = overruled(&after, &said);
    for (attempt, _) in &said {
        let status_in = |ledger: &Ledger| ledger.status(attempt.test.id().unwrap_or_default(), &attempt.environment);
        let is_no_surprise = match status_in(&after) {
            Status::Fail | Status::Blocked => true,
            Status::Pass => follows == Follows::Everyone || !attempt.tester.is_empty(),
            Status::NotRun | Status::Skip => false,
        };
        if status_in(&ledger) == Status::Fail && !is_no_surprise {
            recorded.no_longer_failed.push(attempt.test.to_string());
        }
    }
    recorded.no_longer_failed.dedup();
    transaction.add_recorded_file(RecordedFile { cycle, ..file });
    Ok(recorded)
}

/// With only what the row's cells say.
fn attempt_of(row: &FileAttempt, status: Status) -> Attempt {
    Attempt {
        made: made_on(row.date),
        outcome: StepResult { verdict: status.verdict(), ended: row.date.or(Some(now())), ..row.outcome.clone() },
        environment: row.environment.clone(),
        tester: row.tester.clone(),
        ..Attempt::default()
    }
}

fn made_on(date: Option<Moment>) -> Made {
    let Some(date) = date else { return Made::FromFile };
    let moment = jiff::Timestamp::from_millisecond(date).unwrap_or_default();
    let time_of_day = moment.to_zoned_datetime(jiff::tz::TimeZone::system()).time();
    if time_of_day == jiff::civil::Time::MIN { Made::OnDay } else { Made::OnDate }
}

fn followed_by(attempt: &Attempt, execution: &Execution, follows: Follows) -> Vec<Id> {
    // It is old news, and must not hide what was said after the later one.
    if execution.kept().any(|(_, known)| is_dated_after(known, attempt)) {
        return Vec::new();
    }
    let mut followed = Vec::new();
    for (id, known) in execution.kept() {
        if follows == Follows::Everyone || same(&known.tester, &attempt.tester) {
            followed.push(*id);
        }
    }
    followed
}

/// `said` is what the file has said so far.
fn takes_something_back(not_run: &Attempt, execution: Option<&Execution>, said: &[(Attempt, bool)]) -> bool {
    if !not_run.follows.is_empty() {
        return execution.is_some_and(|execution| execution.status() != Status::NotRun || execution.is_disputed());
    }
    if !not_run.has_date_from_a_file() {
        return false;
    }
    let in_cycle = execution.into_iter().flat_map(Execution::kept).map(|(_, known)| known.as_ref());
    let in_file =
        said.iter().rev().map(|(attempt, _)| attempt).take_while(|other| other.test.id() == not_run.test.id());
    in_cycle
        .chain(in_file)
        .any(|other| same(&other.environment, &not_run.environment) && is_dated_after(not_run, other))
}

/// So a file can be handed in twice, or come back from a report, and undoes nothing.
fn has_already(execution: &Execution, new: &Attempt, follows: Follows) -> bool {
    let is_the_same = |known: &Attempt| same(&known.tester, &new.tester) && known.status() == new.status();
    let standing = execution.standing();
    let repeats_one_that_stands = standing.iter().any(|(_, known)| is_the_same(known) && adds_nothing(new, known));
    if follows == Follows::Everyone {
        return repeats_one_that_stands && !execution.is_disputed();
    }
    if repeats_one_that_stands {
        return true;
    }
    let twin = execution.kept().find(|(_, known)| is_the_same(known) && has_same_cells(new, known));
    match twin {
        None => false,
        // Nothing tells this from a test that has failed again in the same way.
        Some((_, twin)) if new.date().is_none() || twin.made == Made::InFormat2 => new.status() >= execution.status(),
        Some(_) => true,
    }
}

fn is_twin(row: &FileAttempt, known: &Attempt) -> bool {
    row.status == Some(known.status())
        && same(&row.tester, &known.tester)
        && has_same_cells(&attempt_of(row, known.status()), known)
}

fn has_same_cells(new: &Attempt, known: &Attempt) -> bool {
    // Format 2 read no dates.
    words_of(&new.outcome) == words_of(&known.outcome) && (known.made == Made::InFormat2 || has_same_date(new, known))
}

/// They stay the same when a file's rows are sorted, or it is saved with other line ends.
fn words_of(evidence: &StepResult) -> FxHashSet<&str> {
    let texts = [&evidence.note, &evidence.actual].into_iter().chain(&evidence.defects);
    texts.flat_map(|text| text.split_whitespace()).collect()
}

fn has_same_date(new: &Attempt, known: &Attempt) -> bool {
    let (Some(one), Some(other)) = (new.date(), known.date()) else { return new.date() == known.date() };
    // A report gives times to the minute.
    one == other || one == other - other.rem_euclid(Millis::MINUTE.0)
}

/// Each of its cells is empty or as known.
fn adds_nothing(new: &Attempt, known: &Attempt) -> bool {
    let (one, other) = (&new.outcome, &known.outcome);
    (one.note.is_empty() || one.note == other.note)
        && (one.actual.is_empty() || one.actual == other.actual)
        && (one.defects.is_empty() || one.defects == other.defects)
        && (new.date().is_none() || has_same_date(new, known))
}

/// Of several attempts that the file has for one execution, only the latest can be overruled.
fn overruled(ledger: &Ledger, said: &[(Attempt, bool)]) -> Vec<Overruled> {
    let key_of = |attempt: &Attempt| (attempt.test.id(), Key::of(&attempt.environment));
    let mut latest: FxHashMap<_, Moment> = FxHashMap::default();
    for (attempt, _) in said {
        let known = latest.entry(key_of(attempt)).or_insert(attempt.ended());
        *known = attempt.ended().max(*known);
    }
    let mut overruled = Vec::new();
    for (attempt, was_known) in said {
        let counts = ledger.status(attempt.test.id().unwrap_or_default(), &attempt.environment);
        if counts != attempt.status() && latest[&key_of(attempt)] == attempt.ended() {
            overruled.push(Overruled {
                test: attempt.test.to_string(),
                environment: attempt.environment.clone(),
                in_file: attempt.status(),
                counts,
                was_known: *was_known,
            });
        }
    }
    overruled
}

/// The attempts of each test stand together, the earliest first.
fn with_later_parts(project: &Project, rows: &[FileAttempt]) -> Vec<FileAttempt> {
    let mut all = rows.to_vec();
    let mut first_rows: FxHashMap<Id, usize> = FxHashMap::default();
    for (index, row) in rows.iter().enumerate() {
        first_rows.entry(row.test).or_insert(index);
    }
    for (part, test) in project.tests.iter() {
        if !test.continues.is_empty() && !first_rows.contains_key(&part) {
            let case = case_of(project, part);
            all.extend(rows.iter().filter(|row| row.test == case).map(|row| FileAttempt { test: part, ..row.clone() }));
        }
    }
    all.sort_by_key(|row| (first_rows.get(&row.test).copied().unwrap_or(rows.len()), project.tests.place_of(row.test)));
    for of_one_test in all.chunk_by_mut(|one, other| one.test == other.test) {
        of_one_test.sort_by_key(|row| row.date);
    }
    all
}

/// Where the cycle runs an outline's examples, a row that names none counts for those that the cycle wants and for
/// today's, unless they have rows of their own.
fn with_environments_meant(
    project: &Project,
    cycle: &str,
    rows: Vec<FileAttempt>,
    is_repeat: impl Fn(&FileAttempt) -> bool,
) -> Vec<FileAttempt> {
    let mut examples_by_test = FxHashMap::default();
    for wanted in project.chosen_cycle(cycle).iter().flat_map(|cycle| &cycle.tests) {
        examples_by_test.insert(wanted.test.id(), wanted.numbered_examples(project));
    }
    let named: FxHashSet<(Id, Key)> = rows.iter().map(|row| (row.test, Key::of(&row.environment))).collect();
    let mut outlines = Outlines::of(project);
    let mut meant = Vec::new();
    for row in rows {
        let (environment, example) = split_example(row.environment.trim());
        let environment = environment_meant(project, cycle, environment);
        let wanted = examples_by_test.get(&Some(row.test)).map_or(&[][..], Vec::as_slice);
        if example.is_some() || wanted.is_empty() {
            let stored = outlines.name_to_store(row.test, &with_example(environment, example.as_ref()));
            meant.push(FileAttempt { environment: outlines.name_to_show(row.test, &stored), ..row });
            continue;
        }
        let copy_for = |example: &Example| {
            let name = with_example(environment, Some(example));
            let has_own_row = named.contains(&(row.test, Key::of(&name)));
            if has_own_row { None } else { Some(FileAttempt { environment: name, ..row.clone() }) }
        };
        let mut copies: Vec<FileAttempt> = wanted.iter().filter_map(copy_for).collect();
        // A row that comes a second time says nothing of examples that were added since.
        if copies.is_empty() || !copies.iter().all(&is_repeat) {
            let today = (1..=outlines.values(row.test).len()).map(Example::Number);
            copies.extend(today.filter(|example| !wanted.contains(example)).filter_map(|example| copy_for(&example)));
        }
        meant.extend(copies);
    }
    meant
}

/// A row that names no environment means the cycle's, if that has just one.
pub fn environment_meant<'a>(project: &'a Project, cycle: &str, named: &'a str) -> &'a str {
    if named.trim().is_empty()
        && let Some([only]) = project.cycles.get(Cycle::id_of(cycle)).map(|cycle| cycle.choices.environments.as_slice())
    {
        return only;
    }
    named.trim()
}

/// Gives its name.
fn add_cycle_of_all_tests(transaction: &mut Transaction, title: &str) -> String {
    let mut cycle = list::new_record(transaction, title);
    cycle.choices.tracker = tracker_of(transaction, &cycle.name);
    cycle.tests = wanted_tests(transaction, &cycle.choices);
    let name = cycle.name.clone();
    list::put(transaction, cycle);
    name
}
