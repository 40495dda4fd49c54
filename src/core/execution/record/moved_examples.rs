//! A file names an outline's examples by number, and the rows may have moved since it was written.

use rustc_hash::{FxHashMap, FxHashSet};

use super::is_twin;
use crate::core::execution::ledger::Ledger;
use crate::core::model::attempt::{Attempt, FileAttempt};
use crate::core::model::example::{Example, split_example, values_in, with_example};
use crate::core::model::{Id, Key, Project, same};

/// An attempt, with the name that its environment has today.
type Known<'a> = (&'a Attempt, &'a str);

/// The ids of the outlines for which a number in `rows` meant another example when the cycle was saved.
pub fn in_cycle(project: &Project, cycle: &str, rows: &[FileAttempt]) -> Vec<String> {
    let mut ids = Vec::new();
    let wanted_tests = project.chosen_cycle(cycle).into_iter().flat_map(|cycle| &cycle.tests);
    for wanted in wanted_tests.filter(|wanted| !wanted.examples.is_empty()) {
        let Some((id, test)) = project.tests.linked(&wanted.test) else { continue };
        let today = wanted.numbered_examples(project);
        let has_moved = |row: &FileAttempt| match split_example(row.environment.trim()).1 {
            Some(Example::Number(number)) => today.get(number - 1).is_some_and(|it| *it != Example::Number(number)),
            _ => false,
        };
        if rows.iter().any(|row| row.test == id && has_moved(row)) {
            ids.push(test.id.clone());
        }
    }
    ids
}

/// Lets a row that was recorded before its example moved mean the example that it meant then. Gives the outlines' ids.
pub fn redirect_repeats(project: &Project, ledger: &Ledger, rows: &mut [FileAttempt]) -> Vec<String> {
    let recorded = by_name_when_recorded(project, ledger);
    let mut ids = Vec::new();
    for of_one_test in rows.chunk_by_mut(|one, other| one.test == other.test) {
        let mut repeats: Vec<(usize, &str)> = Vec::new();
        let mut news = FxHashSet::default();
        for (index, row) in of_one_test.iter().enumerate() {
            let has_number = matches!(split_example(&row.environment).1, Some(Example::Number(_)));
            if row.status.is_none() || !has_number {
                continue;
            }
            let known = recorded.get(&(row.test, Key::of(&row.environment))).into_iter().flatten();
            let meant: Vec<&str> = known.filter(|(known, _)| is_twin(row, known)).map(|(_, today)| *today).collect();
            if meant.is_empty() || meant.iter().any(|today| same(today, &row.environment)) {
                news.insert(Key::of(&row.environment));
            } else {
                repeats.push((index, meant[0]));
            }
        }
        if repeats.is_empty() {
            continue;
        }
        ids.extend(project.tests.get(of_one_test[0].test).map(|test| test.id.clone()));
        // Two numbers would mean one example, so the file has today's and the likeness is by chance.
        let has_todays_numbers = repeats.iter().any(|(_, meant)| news.contains(&Key::of(meant)));
        if !has_todays_numbers {
            for (index, meant) in repeats {
                meant.clone_into(&mut of_one_test[index].environment);
            }
        }
    }
    ids
}

/// The cycle's attempts at examples, by their test and the numbered name that they were recorded under.
fn by_name_when_recorded<'a>(project: &Project, ledger: &'a Ledger) -> FxHashMap<(Id, Key), Vec<Known<'a>>> {
    let mut values_by_text: FxHashMap<Id, Vec<String>> = FxHashMap::default();
    let mut recorded: FxHashMap<_, Vec<Known>> = FxHashMap::default();
    for execution in ledger.executions() {
        for (_, attempt) in execution.kept() {
            let (environment, Some(mut example)) = split_example(&attempt.environment) else { continue };
            if let Example::Values(values) = &example
                && let Some(id) = attempt.text
                && let Some(text) = project.texts.get(id)
            {
                let rows_then = values_by_text.entry(id).or_insert_with(|| values_in(&text.summary));
                let Some(index) = rows_then.iter().position(|own| own == values) else { continue };
                example = Example::Number(index + 1);
            }
            let name = Key::of(&with_example(environment, Some(&example)));
            recorded.entry((execution.test, name)).or_default().push((attempt, &execution.environment));
        }
    }
    recorded
}
