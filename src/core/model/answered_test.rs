//! Keeps each test in step with the answers for its phrases. An answer is a claim of the draft that needs no accepting.

use rustc_hash::FxHashMap;

use super::draft::{Claim, Reader, Reading, Review, Statement};
use super::phrase::Answers;
use super::{Id, Project, TestCase, Transaction};
use crate::core::random::fingerprint;

impl Transaction {
    /// For after an import. A source that lacks what an answer wrote into a test does not reject it, as a person would.
    pub fn restore_answers(&mut self) {
        for (id, old) in self.readings.clone().iter() {
            let Some((_, test)) = self.tests.linked(&old.test) else { continue };
            let lost = old.answers_missing_from(test);
            if !lost.is_empty() {
                let mut reading = Reading::clone(old);
                reading.written.retain(|statement| !lost.contains(statement));
                self.put(Some(id), reading);
            }
        }
    }

    /// `before` is the project in which a test that is new here is missing.
    pub fn write_answers(&mut self, tests: &[Id], before: &Project) {
        let project = Project::clone(self);
        let answers = Answers::of(&project);
        let readings: FxHashMap<_, _> = project.readings.iter().map(|(id, it)| (it.test.id(), (id, it))).collect();
        for &test_id in tests {
            let Some(old_test) = project.tests.get(test_id).filter(|test| !test.surveyed) else { continue };
            let (reading_id, old_reading) = match readings.get(&Some(test_id)) {
                Some(&(id, reading)) => (id, Reading::clone(reading)),
                // Every copy of an older project must give it the same id.
                None => (Id(fingerprint(test_id.0, 0) as u64), Reading::of(&project, test_id)),
            };
            let mut test = TestCase::clone(old_test);
            let mut reading = old_reading.clone();
            reading.reject_answers_missing_from(&test);
            reading.replace_answers(answers.claims_on(&test), &mut test);
            reading.write_answers(&mut test, before.tests.get(test_id).is_none());
            if test != **old_test {
                self.put(Some(test_id), test);
            }
            if reading != old_reading {
                self.put(Some(reading_id), reading);
            }
        }
    }
}

impl Reading {
    /// An empty one.
    pub fn of(project: &Project, test: Id) -> Self {
        Self { test: project.tests.link_to(test).unwrap_or_default(), ..Self::default() }
    }

    fn answers_missing_from(&self, test: &TestCase) -> Vec<Statement> {
        let mut missing = Vec::new();
        for claim in self.claims.iter().filter(|claim| claim.reader == Reader::Answer) {
            if self.written.contains(&claim.statement) && !Statement::all_in(test).contains(&claim.statement) {
                missing.push(claim.statement.clone());
            }
        }
        missing
    }

    fn reject_answers_missing_from(&mut self, test: &TestCase) {
        let missing = self.answers_missing_from(test);
        self.written.retain(|statement| !missing.contains(statement));
        for claim in self.claims.iter_mut().filter(|claim| missing.contains(&claim.statement)) {
            claim.review = Review::Rejected;
        }
    }

    fn replace_answers(&mut self, current: Vec<Claim>, test: &mut TestCase) {
        let is_outdated = |claim: &mut Claim| {
            claim.reader == Reader::Answer && current.iter().all(|other| other.statement != claim.statement)
        };
        for outdated in self.claims.extract_if(.., is_outdated) {
            if self.written.contains(&outdated.statement) {
                self.written.retain(|statement| *statement != outdated.statement);
                outdated.statement.remove_from(test);
            }
        }
        for claim in current {
            match self.claims.iter_mut().find(|known| known.statement == claim.statement) {
                Some(known) if known.reader < Reader::Answer => *known = claim,
                Some(_) => {}
                None => self.claims.push(claim),
            }
        }
    }

    /// What was typed into the test stands above an answer, and an answer above what a reader proposed.
    fn write_answers(&mut self, test: &mut TestCase, is_new: bool) {
        for (index, claim) in self.claims.iter().enumerate() {
            let statement = &claim.statement;
            if claim.reader != Reader::Answer || self.written.contains(statement) || !self.prevails(index) {
                continue;
            }
            match Statement::all_in(test).into_iter().find(|held| held.competes_with(statement)) {
                None => statement.add_to(test),
                Some(proposed) if self.written.contains(&proposed) => {
                    self.written.retain(|other| *other != proposed);
                    statement.put_in_place_of(&proposed, test);
                }
                // A copy or an export of a test has what the answer wrote into the original.
                Some(held) if is_new && held == *statement => {}
                Some(_) => continue,
            }
            self.written.push(statement.clone());
        }
    }

    /// Of competing claims a confirmed one holds, then the better reader's, and of one reader's the last.
    pub fn prevails(&self, index: usize) -> bool {
        let claim = &self.claims[index];
        // A run confirms its own proposals, so that counts for nothing here.
        let is_settled = |claim: &Claim| {
            claim.reader > Reader::Run || (claim.review == Review::Confirmed && claim.reader != Reader::Run)
        };
        let is_beaten_by = |(other_index, other): (usize, &Claim)| {
            !other.is_rejected()
                && (is_settled(other), other.reader, other_index) > (is_settled(claim), claim.reader, index)
                && other.statement.competes_with(&claim.statement)
        };
        !claim.is_rejected() && !self.claims.iter().enumerate().any(is_beaten_by)
    }
}
