//! Puts answers into the project, with the data that they name.

use rustc_hash::FxHashMap;

use crate::core::model::phrase::{Answers, key};
use crate::core::model::{Answer, Data, Id, Key, Meaning, Millis, TestCase, Transaction, kind_clash};
use crate::error::{At, Result, refuse};

/// An answer, and how long the preparation takes if the user knows.
#[derive(Debug, Clone)]
pub struct TimedAnswer {
    pub answer: Answer,
    pub time: Option<Millis>,
}

impl TimedAnswer {
    pub fn save_all(all: Vec<Self>, transaction: &mut Transaction) -> Result<()> {
        let mut answer_ids: FxHashMap<String, Id> =
            transaction.answers.iter().map(|(id, answer)| (key(&answer.phrase), id)).collect();
        let mut data_ids: FxHashMap<Key, Id> =
            transaction.data.iter().map(|(id, data)| (Key::of(&data.name), id)).collect();
        for timed in all {
            let place = format!("\"{}\"", timed.answer.phrase);
            timed.check(transaction).at(&place)?;
            timed.list_data(transaction, &mut data_ids).at(&place)?;
            let key = key(&timed.answer.phrase);
            let id = transaction.put(answer_ids.get(&key).copied(), timed.answer);
            answer_ids.insert(key, id);
        }
        Ok(())
    }

    fn check(&self, transaction: &Transaction) -> Result<()> {
        match &self.answer.meaning {
            Meaning::After(tests) => match tests.iter().find(|test| transaction.tests.named(test).is_none()) {
                Some(unknown) => refuse!("there is no test {unknown}"),
                None => Ok(()),
            },
            Meaning::SameAs(other) => self.check_no_circle(transaction, other),
            _ => Ok(()),
        }
    }

    fn check_no_circle(&self, transaction: &Transaction, other: &str) -> Result<()> {
        let answers = Answers::of(transaction);
        let own = key(&self.answer.phrase);
        let mut reached = key(other);
        for _ in 0..=transaction.answers.len() {
            if reached == own {
                refuse!("\"{other}\" is itself the same as this phrase");
            }
            let Some(Meaning::SameAs(next)) = answers.get(&reached) else { break };
            reached = key(next);
        }
        Ok(())
    }

    fn list_data(&self, transaction: &mut Transaction, data_ids: &mut FxHashMap<Key, Id>) -> Result<()> {
        let mut as_test = TestCase::default();
        match &self.answer.meaning {
            Meaning::Needs(needs) => as_test.needs.clone_from(needs),
            Meaning::Setup(setups) => as_test.setups.clone_from(setups),
            Meaning::Resource(names) => as_test.resources.clone_from(names),
            Meaning::After(_) | Meaning::SameAs(_) | Meaning::Nothing => {}
        }
        for (_, name, kind) in as_test.named_data() {
            let id = data_ids.get(&Key::of(name)).copied();
            let mut data = match id.and_then(|id| transaction.data.get(id)) {
                Some(listed) => Data::clone(listed),
                None => Data::assumed(name, kind),
            };
            if let Some(error) = kind_clash(name, data.kind, kind) {
                return Err(error);
            }
            if let Some(time) = self.time {
                if data.assumed && data.remove > Millis(0) {
                    data.remove = time;
                    data.remove_is_assumed = false;
                }
                data.add = time;
                data.assumed = false;
            }
            data_ids.insert(Key::of(name), transaction.put(id, data));
        }
        Ok(())
    }
}
