//! Splits a test at a wait, so that others can run while it waits.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::{Id, Key, Links, Millis, Origin, TestCase, Transaction, limits};
use crate::error::{Result, refuse};

/// No test fits into a shorter wait.
const SHORTEST_WAIT: Millis = Millis(2 * Millis::MINUTE.0);

/// The time in a step such as "Wait 30 minutes", if it is long enough to be filled.
pub fn wait_in_step(action: &str) -> Option<Millis> {
    static WAITING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\b(wait|warte|abwarte|esper[ae]|aguard|attend[er]|patiente)|жд[иа]|等待").expect("valid")
    });
    static TIME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\d+(?:[.,]\d+)?|\b(?:half an?|an?|one)\b)[ -]?(分钟|小时|\p{L}+)").expect("valid")
    });
    let action = action.to_lowercase();
    for sentence in action.split(['\n', ';']).flat_map(|line| line.split(". ")) {
        if !WAITING.is_match(sentence) {
            continue;
        }
        for time in TIME.captures_iter(sentence) {
            let amount = match &time[1] {
                "half a" | "half an" => Some(0.5),
                "a" | "an" | "one" => Some(1.0),
                digits => digits.replace(',', ".").parse().ok(),
            };
            let (Some(amount), Some(unit)) = (amount, Millis::elapsed_unit(&time[2])) else { continue };
            let wait = Millis((amount * unit.0 as f64).round() as i64);
            if wait >= SHORTEST_WAIT && wait.0 <= limits::TIME_MS {
                return Some(wait);
            }
        }
    }
    None
}

impl Transaction {
    /// Moves the steps from the one with index `at` on into a new test, which waits for this one. Gives its id.
    ///
    /// Both parts have the needs and the second has the leaves, so run together they prepare what the whole did.
    pub fn split_test(&mut self, id: Id, at: usize, wait: Millis) -> Result<Id> {
        let Some(whole) = self.tests.get(id).cloned() else { refuse!("the test has been removed") };
        if at == 0 || at >= whole.steps.len() {
            refuse!("a test is split between two of its steps");
        }
        let link = self.tests.link_to(id).unwrap_or_default();
        let continues = if whole.continues.is_empty() { link.clone() } else { whole.continues.clone() };
        let (first_duration, second_duration) = durations_of_parts(&whole, at, wait).unzip();
        let first = TestCase {
            steps: whole.steps[..at].to_vec(),
            opening_steps: whole.opening_steps.min(at),
            leaves: Vec::new(),
            duration: first_duration,
            ..TestCase::clone(&whole)
        };
        let second = TestCase {
            id: self.free_id_for_part_of(&continues),
            steps: whole.steps[at..].to_vec(),
            opening_steps: 0,
            opening_needs: Vec::new(),
            go_on_from: String::new(),
            after: vec![link],
            wait: Some(wait),
            continues,
            duration: second_duration,
            origin: Origin::default(),
            ..TestCase::clone(&whole)
        };
        self.put(Some(id), first);
        let second_id = self.put(None, second);
        self.follow_second_part(id, second_id);
        Ok(second_id)
    }

    /// "T7.2", then "T7.3".
    fn free_id_for_part_of(&self, case: &str) -> String {
        let taken: FxHashSet<Key> = self.tests.names().map(Key::of).collect();
        let mut number = 2;
        while taken.contains(&Key::of(&format!("{case}.{number}"))) {
            number += 1;
        }
        format!("{case}.{number}")
    }

    /// Lists the second part behind the first. What ran after the whole now runs after the second part.
    fn follow_second_part(&mut self, first: Id, second: Id) {
        let link = self.tests.link_to(second).unwrap_or_default();
        let mut order = Vec::new();
        for (id, test) in self.tests.clone().iter() {
            if id == second {
                continue;
            }
            order.push(id);
            if id == first {
                order.push(second);
            }
            if test.after.links_to(first) {
                let mut later = TestCase::clone(test);
                later.after.retain(|earlier| earlier.id() != Some(first));
                later.after.push(link.clone());
                self.put(Some(id), later);
            }
        }
        self.list_in_order(&order);
    }
}

/// The duration is shared out by steps. One that is longer than the wait is taken to have held it.
fn durations_of_parts(whole: &TestCase, at: usize, wait: Millis) -> Option<(Millis, Millis)> {
    let duration = whole.duration?;
    let working = if duration > wait { duration.0 - wait.0 } else { duration.0 };
    let first = Millis(working * at as i64 / whole.steps.len() as i64).rounded().0.min(working);
    Some((Millis(first), Millis(working - first)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::model::cell;
    use crate::testing;

    #[test]
    fn only_long_waits_are_found_in_steps() {
        let minutes = |action| wait_in_step(action).map(|wait| wait.0 / Millis::MINUTE.0);
        assert_eq!(minutes("Wait 30 minutes"), Some(30));
        assert_eq!(minutes("Send it. Wait for about half an hour, then reload"), Some(30));
        assert_eq!(minutes("Wait 1 day"), Some(24 * 60));
        assert_eq!(minutes("Go offline and wait for a day"), Some(24 * 60));
        assert_eq!(minutes("Go offline and wait for a moment"), None);
        assert_eq!(minutes("1,5 Stunden warten"), Some(90));
        assert_eq!(minutes("Подождать 10 минут"), Some(10));
        assert_eq!(minutes("等待5分钟后刷新"), Some(5));
        for action in ["Wait 5 seconds", "Set the timeout to 30 min", "Wait for 3 mails. Set 10 min", "Wait 99 hours"] {
            assert_eq!(minutes(action), None, "{action}");
        }
    }

    #[test]
    fn a_split_keeps_the_steps_and_what_ran_after_the_whole() {
        let mut project = testing::project(&["id,needs,leaves,after,duration,steps\n\
            A,1 Mail,0 Mail,,36 min,\"1. Send\n2. Wait 30 minutes\n3. Read\"\nB,,,A,,"]);
        let (id, whole) = project.tests.named("A").map(|(id, test)| (id, test.clone())).unwrap();
        let mut transaction = project.begin();
        assert!(transaction.split_test(id, 0, Millis::HOUR).is_err());
        transaction.split_test(id, 1, Millis(30 * Millis::MINUTE.0)).unwrap();
        project.apply(transaction.commit("split").unwrap());

        let described = |test: &TestCase| {
            let (needs, leaves, after) =
                (cell::write(&test.needs), cell::write(&test.leaves), cell::write(&test.after));
            format!("{}|{needs}|{leaves}|{after}|{}|{}", test.id, test.continues, test.duration())
        };
        let tests: Vec<String> = project.tests.values().map(|test| described(test)).collect();
        assert_eq!(tests, ["A|1 Mail||||2 min", "A.2|1 Mail|0 Mail|A|A|4 min", "B|||A.2||5 min"]);
        let steps: Vec<_> = project.tests.values().flat_map(|test| test.steps.clone()).collect();
        assert_eq!(steps, whole.steps);
    }
}
