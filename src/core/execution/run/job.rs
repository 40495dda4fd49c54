//! A test in an environment, which is what cycles share out and runs are planned from.

use std::sync::Arc;

use crate::core::model::example::split_example;
use crate::core::model::{Id, Key, Link, RunStep, TestCase};

/// A test that is to be run in an environment.
#[derive(Debug, Clone)]
pub struct Job {
    pub of: Link<TestCase>,
    /// With the values of the example that the environment names.
    pub test: Arc<TestCase>,
    pub environment: String,
    /// An earlier plan put it in a later setup group than the one that the tester is in.
    pub is_for_later: bool,
    /// It comes behind all that are not.
    pub is_put_off: bool,
}

/// Tells a job from the others, and finds its steps and results.
pub type JobKey = (Option<Id>, Key);

impl Job {
    pub fn new(id: Id, test: &Arc<TestCase>, environment: &str) -> Self {
        Self {
            of: Link::new(Some(id), &test.id),
            test: Self::test_in(test, environment),
            environment: environment.to_owned(),
            is_for_later: false,
            is_put_off: false,
        }
    }

    pub fn test_in(test: &Arc<TestCase>, environment: &str) -> Arc<TestCase> {
        let (_, example) = split_example(environment);
        match example.and_then(|example| test.in_example(&example)) {
            Some(filled_in) => Arc::new(filled_in),
            None => test.clone(),
        }
    }

    pub fn key(&self) -> JobKey {
        (self.of.id(), Key::of(&self.environment))
    }
}

impl RunStep {
    pub fn job_key(&self) -> JobKey {
        (self.of.id(), Key::of(&self.environment))
    }
}
