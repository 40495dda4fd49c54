//! A cycle's choices as they are typed, and the edit that saves the cycle.

use crate::core::execution::choose::save_cycle;
use crate::core::execution::list;
use crate::core::execution::names::Names;
use crate::core::execution::summary::tracker_of;
use crate::core::model::cycle::{Cycle, CycleChoices, CycleRule, EnvironmentChange};
use crate::core::model::{Millis, Project, cell};
use crate::error::{At, Result};
use crate::facade::{Edit, ProjectView};

/// Lists are typed between semicolons.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CycleForm {
    /// The name of a cycle that is there is changed by [`Edit::rename_cycle`], which leaves its tests alone.
    pub is_new: bool,
    pub name: String,
    pub build: String,
    pub environments: String,
    pub change_time: String,
    /// A change of environment means a fresh bench.
    pub change_wipes_bench: bool,
    /// An outline is run once for each of its examples.
    pub runs_examples: bool,
    pub testers: String,
    pub tracker: String,
    /// With none, every test is wanted in every environment.
    pub rules: Vec<RuleForm>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct RuleForm {
    pub suites: String,
    pub tests: String,
    pub environments: String,
}

impl ProjectView {
    pub fn cycle_form(&self, title: &str) -> CycleForm {
        let project = self.project();
        let name = list::find(project, title).map(|known| known.name).unwrap_or_default();
        let mut form = project.chosen_cycle(&name).map_or_else(CycleForm::default, |cycle| form_of(project, cycle));
        form.name = title.to_owned();
        form.tracker = tracker_of(project, &name);
        form
    }

    /// Repeats the choices of the newest cycle. They apply to the tests as those are when it is saved.
    pub fn next_cycle_form(&self) -> CycleForm {
        let project = self.project();
        let Some(last) = list::all(project).into_iter().find(|cycle| project.chosen_cycle(&cycle.name).is_some())
        else {
            return CycleForm {
                is_new: true,
                change_time: Millis::MINUTE.typed(),
                runs_examples: true,
                ..CycleForm::default()
            };
        };
        let mut form = self.cycle_form(&last.title);
        if project.chosen_cycle(&last.name).is_some_and(|cycle| cycle.choices.lists_a_plan) {
            form.rules.clear();
        }
        CycleForm { is_new: true, name: name_after(&last.title), build: String::new(), ..form }
    }

    /// How many tests have examples.
    pub fn count_outlines(&self) -> usize {
        self.project().tests.values().filter(|test| test.count_examples() > 0).count()
    }
}

fn form_of(project: &Project, cycle: &Cycle) -> CycleForm {
    let choices = &cycle.choices;
    let mut rules = Vec::new();
    for rule in &choices.rules {
        let tests: Vec<&str> =
            rule.tests.iter().filter_map(|test| project.tests.linked(test)).map(|(_, test)| test.id.as_str()).collect();
        // A rule with neither suites nor tests would mean all tests.
        if tests.is_empty() && rule.suites.is_empty() && !rule.tests.is_empty() {
            continue;
        }
        rules.push(RuleForm {
            suites: cell::write_names(&rule.suites),
            tests: cell::write_names(&tests),
            environments: cell::write_names(&rule.environments),
        });
    }
    CycleForm {
        build: cycle.build.clone(),
        environments: cell::write_names(&choices.environments),
        change_time: choices.environment_change.time.typed(),
        change_wipes_bench: choices.environment_change.is_flag,
        runs_examples: choices.runs_examples,
        testers: cell::write_names(&choices.testers),
        rules,
        ..CycleForm::default()
    }
}

/// "Week 13" after "Week 12". Empty after a name that ends in no number.
fn name_after(name: &str) -> String {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let digits = &name[stem.len()..];
    match digits.parse::<u32>() {
        Ok(number) => format!("{stem}{:0width$}", u64::from(number) + 1, width = digits.len()),
        Err(_) => String::new(),
    }
}

pub(super) fn each_once(list: &str) -> Result<Vec<String>> {
    let mut names = Names::default();
    for name in cell::read_names(list)? {
        names.index_of(&name);
    }
    Ok(names.list)
}

impl CycleForm {
    pub(super) fn choices(&self) -> Result<CycleChoices> {
        let mut rules = Vec::new();
        for rule in self.rules.iter().filter(|rule| **rule != RuleForm::default()) {
            rules.push(CycleRule {
                suites: each_once(&rule.suites)?,
                tests: cell::read_links(&rule.tests)?,
                environments: each_once(&rule.environments)?,
            });
        }
        let time = match self.change_time.trim() {
            "" => Millis(0),
            typed => Millis::parse(typed, Millis::SECOND).at("the time to change")?,
        };
        Ok(CycleChoices {
            rules,
            lists_a_plan: false,
            environments: each_once(&self.environments)?,
            environment_change: EnvironmentChange { time, is_flag: self.change_wipes_bench },
            runs_examples: self.runs_examples,
            testers: each_once(&self.testers)?,
            tracker: self.tracker.trim().to_owned(),
        })
    }
}

impl Edit {
    pub fn save_cycle(form: CycleForm) -> Self {
        Self::new(format!("save cycle {}", form.name.trim()), move |transaction| {
            if form.is_new {
                list::check_is_free(transaction, &form.name)?;
            }
            save_cycle(transaction, &form.name, &form.build, form.choices()?)?;
            Ok(None)
        })
    }
}
