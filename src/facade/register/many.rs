//! Makes one change, to a part of a test's form, in many tests.

use super::TestForm;
use super::open_form::{Checked, in_column, in_their_columns};
use super::test_form::known_tests;
use crate::core::model::form::Field;
use crate::core::model::{Id, TestCase, TestField as F, counted, same};
use crate::facade::{Edit, ProjectView};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum SharedChange {
    #[default]
    State,
    Setups,
    Resources,
    After,
    Covers,
    Cluster,
    Suite,
    Duration,
    Priority,
    Must,
    Changed,
}

impl SharedChange {
    fn fields(self) -> &'static [F] {
        match self {
            Self::State => &[F::Needs, F::Leaves],
            Self::Setups => &[F::Setups],
            Self::Resources => &[F::Resources],
            Self::After => &[F::After],
            Self::Covers => &[F::Covers],
            Self::Cluster => &[F::Cluster],
            Self::Suite => &[F::Suite],
            Self::Duration => &[F::Duration],
            Self::Priority => &[F::Priority],
            Self::Must => &[F::Must],
            Self::Changed => &[F::Changed],
        }
    }

    /// A list is added to, and what it said of the same data is replaced. Any other field is set.
    fn apply(self, given: &TestCase, test: &mut TestCase) {
        match self {
            Self::State => {
                for (own, given) in [(&mut test.needs, &given.needs), (&mut test.leaves, &given.leaves)] {
                    own.retain(|entry| given.iter().all(|new| !new.is_about_the_same(entry)));
                    own.extend_from_slice(given);
                }
            }
            Self::Setups => {
                test.setups.retain(|setup| given.setups.iter().all(|new| !same(&new.name, &setup.name)));
                test.setups.extend_from_slice(&given.setups);
            }
            Self::After => {
                for earlier in &given.after {
                    if !same(earlier, &test.id) && test.after.iter().all(|known| !same(known, earlier)) {
                        test.after.push(earlier.clone());
                    }
                }
            }
            Self::Resources => test.resources.extend_from_slice(&given.resources),
            Self::Covers => test.covers.extend_from_slice(&given.covers),
            Self::Cluster => test.cluster = given.cluster.clone(),
            Self::Suite => test.suite.clone_from(&given.suite),
            Self::Duration => test.duration = given.duration,
            Self::Priority => test.priority = given.priority,
            Self::Must => test.must = given.must,
            Self::Changed => test.changed = given.changed,
        }
        test.drop_repeats();
    }
}

impl ProjectView {
    /// Data that the form is the first to name is made with the change.
    pub fn change_tests(&self, tests: Vec<Id>, change: SharedChange, form: &TestForm) -> Checked<Edit> {
        let mut given = TestCase::default().with_fields(&form.cells()?, change.fields()).map_err(in_their_columns)?;
        in_column(F::After.column(), known_tests(self, &given.after))?;
        form.new_times.check()?;
        self.project().linker().bind(&mut given);
        let new_times = form.new_times.clone();
        Ok(Edit::new(format!("edit {}", counted(tests.len(), "test")), move |transaction| {
            for (_, data, kind) in given.named_data() {
                new_times.add_unless_listed(transaction, data, kind)?;
            }
            for id in tests {
                let Some(old) = transaction.tests.get(id) else { continue };
                let mut test = TestCase::clone(old);
                change.apply(&given, &mut test);
                transaction.put(Some(id), test);
            }
            Ok(None)
        }))
    }
}
