//! Who is there and which environments they have, and the edit that shares a cycle out among them.

use std::time::Duration;

use super::form::each_once;
use crate::core::execution::left::Left;
use crate::core::execution::list;
use crate::core::execution::share_out::SharedOut;
use crate::core::model::{cell, same};
use crate::error::Result;
use crate::facade::{Cancel, Edit, ProjectView};

const TIME_TO_SHARE_OUT: Duration = Duration::from_secs(6);

#[derive(Debug, Clone, Default)]
pub struct ShareForm {
    cycle: String,
    /// Those who are there now, between semicolons. The open tests of all others go to them too.
    pub testers: String,
    pub retests: bool,
    /// The cycle's.
    pub environments: Vec<String>,
    /// Each a tester and an environment that they do not have.
    lacking: Vec<(String, String)>,
}

impl ShareForm {
    /// None while the list cannot be read.
    pub fn names(&self) -> Vec<String> {
        each_once(&self.testers).unwrap_or_default()
    }

    pub fn has(&self, tester: &str, environment: &str) -> bool {
        !self.lacking.iter().any(|(who, what)| same(who, tester) && what == environment)
    }

    pub fn set_has(&mut self, tester: &str, environment: &str, has: bool) {
        self.lacking.retain(|(who, what)| !(same(who, tester) && what == environment));
        if !has {
            self.lacking.push((tester.to_owned(), environment.to_owned()));
        }
    }
}

impl ProjectView {
    /// A cycle that nobody has shared out yet takes over who has which environment from the one before.
    pub fn share_form(&self, title: &str) -> ShareForm {
        let project = self.project();
        let mut form = ShareForm { cycle: title.to_owned(), ..ShareForm::default() };
        let Some(cycle) = list::find(project, title).ok().and_then(|known| project.chosen_cycle(&known.name)) else {
            return form;
        };
        form.testers = cell::write_names(&cycle.choices.testers);
        form.environments.clone_from(&cycle.choices.environments);
        form.lacking.clone_from(&cycle.lacking);
        if !project.runs.values().any(|run| same(&run.cycle, &cycle.name)) {
            let earlier = project.cycles.values().filter(|other| other.created < cycle.created);
            form.lacking = earlier.max_by_key(|other| other.created).map(|it| it.lacking.clone()).unwrap_or_default();
        }
        // With one environment the form does not ask.
        form.lacking.retain(|(_, name)| form.environments.len() > 1 && form.environments.contains(name));
        form
    }

    /// Takes some seconds.
    pub fn share_out_by(&self, form: &ShareForm, cancel: &Cancel) -> Result<Edit> {
        let left = if form.retests { Left::AlsoFailedAndBlocked } else { Left::NotRun };
        let testers = each_once(&form.testers)?;
        let shared =
            SharedOut::of(self.project(), &form.cycle, &testers, &form.lacking, left, TIME_TO_SHARE_OUT, cancel)?;
        Ok(Edit::new("share out", move |transaction| {
            shared.apply(transaction);
            Ok(None)
        }))
    }

    #[cfg(test)]
    pub fn share_out(&self, cycle: &str, testers: &str, retests: bool, cancel: &Cancel) -> Result<Edit> {
        self.share_out_by(&ShareForm { testers: testers.to_owned(), retests, ..self.share_form(cycle) }, cancel)
    }
}
