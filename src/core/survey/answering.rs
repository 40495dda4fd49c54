//! Puts answers into the project, with the data that they name.

use rustc_hash::FxHashMap;

use crate::core::model::phrase::{Answers, key};
use crate::core::model::{Answer, Data, Id, Key, Meaning, Millis, TestCase, Transaction, kind_clash, limits};
use crate::error::{At, Result, refuse};

/// An answer, and how long the preparation takes if the user knows.
#[derive(Debug, Clone)]
pub struct Reply {
    pub answer: Answer,
    pub time: Option<Millis>,
}

impl Reply {
    pub fn save_all(replies: Vec<Self>, transaction: &mut Transaction) -> Result<()> {
        let mut answers: FxHashMap<String, Id> =
            transaction.answers.iter().map(|(id, answer)| (key(&answer.phrase), id)).collect();
        let mut data: FxHashMap<Key, Id> =
            transaction.data.iter().map(|(id, data)| (Key::of(&data.name), id)).collect();
        for reply in replies {
            reply.list_data(transaction, &mut data).at(format_args!("\"{}\"", reply.answer.phrase))?;
            let key = key(&reply.answer.phrase);
            let id = transaction.put(answers.get(&key).copied(), reply.answer);
            answers.insert(key, id);
        }
        limits::at_most(transaction.data.len(), limits::DATA, "data")
    }

    fn list_data(&self, transaction: &mut Transaction, known: &mut FxHashMap<Key, Id>) -> Result<()> {
        let mut like = TestCase::default();
        match &self.answer.meaning {
            Meaning::Needs(needs) => like.needs.clone_from(needs),
            Meaning::Setup(setups) => like.setups.clone_from(setups),
            Meaning::Resource(names) => like.resources.clone_from(names),
            Meaning::After(ids) => {
                return ids
                    .iter()
                    .find(|id| transaction.tests.named(id).is_none())
                    .map_or(Ok(()), |id| refuse!("there is no test {id}"));
            }
            Meaning::SameAs(other) => return self.check_no_circle(transaction, other),
            Meaning::Nothing => {}
        }
        for (_, name, kind) in like.named_data() {
            let id = known.get(&Key::of(name)).copied();
            let mut data = id
                .and_then(|id| transaction.data.get(id))
                .map_or_else(|| Data::assumed(name, kind), |data| Data::clone(data));
            kind_clash(name, data.kind, kind).map_or(Ok(()), Err)?;
            if let Some(time) = self.time {
                let remove = if data.assumed && data.remove > Millis(0) { time } else { data.remove };
                (data.add, data.remove, data.assumed) = (time, remove, false);
            }
            known.insert(Key::of(name), transaction.put(id, data));
        }
        Ok(())
    }

    fn check_no_circle(&self, transaction: &Transaction, other: &str) -> Result<()> {
        let answers = Answers::of(transaction);
        let next =
            |known: &String| if let Some(Meaning::SameAs(next)) = answers.get(known) { Some(key(next)) } else { None };
        if std::iter::successors(Some(key(other)), next)
            .take(transaction.answers.len() + 1)
            .any(|known| known == key(&self.answer.phrase))
        {
            refuse!("\"{other}\" is itself the same as this phrase");
        }
        Ok(())
    }
}
