//! The form of a cluster. Saving edits only the fields that were changed.

use super::open_form::{Checked, Renamings, follow_fields, in_column, name_after};
use super::test_form::known_tests;
use super::{OpenForm, PickedNames, RecordForm};
use crate::core::model::{Cluster, Id};
use crate::error::refuse;
use crate::facade::{Edit, ProjectView};

#[derive(Debug, Clone, PartialEq, Default)]
pub struct ClusterForm {
    pub name: String,
    pub description: String,
    pub tests: PickedNames,
}

impl RecordForm for ClusterForm {
    fn of(view: &ProjectView, record: Id) -> Option<Self> {
        let project = view.project();
        let Cluster { name, description } = Cluster::clone(project.clusters.get(record)?);
        let members = project.tests.values().filter(|test| test.cluster.id() == Some(record));
        let ids: Vec<&str> = members.map(|test| test.id.as_str()).collect();
        Some(Self { name, description, tests: PickedNames::of(&ids) })
    }

    fn next(&self, _: &ProjectView) -> Self {
        Self::default()
    }

    /// With no tests, since a test is in one cluster at most.
    fn duplicate(&self, view: &ProjectView) -> Self {
        Self { name: name_after(&self.name, &view.project().clusters), tests: PickedNames::default(), ..self.clone() }
    }

    fn follow_renamings(&mut self, renamings: &Renamings) {
        self.tests.rename(&renamings.tests);
    }

    fn follow_fields(&mut self, before: &Self, now: &Self) {
        follow_fields!(self, before, now: name, description, tests);
    }

    fn to_edit(open: &OpenForm<Self>) -> Checked<Edit> {
        let OpenForm { form, base, record, seen } = open.clone();
        let members = in_column("tests", form.tests.all().and_then(|ids| known_tests(&seen, &ids)))?;
        Ok(Edit::new(format!("save cluster {}", form.name.trim()), move |transaction| {
            let mut cluster = match record.map(|id| transaction.clusters.get(id)) {
                None => Cluster::default(),
                Some(Some(current)) => Cluster::clone(current),
                Some(None) => refuse!("the cluster has been removed since its form was opened"),
            };
            if form.name != base.name {
                cluster.name = form.name.trim().to_owned();
            }
            if form.description != base.description {
                cluster.description = form.description.trim().to_owned();
            }
            let id = transaction.put(record, cluster);
            if form.tests != base.tests {
                transaction.set_members(id, &members);
            }
            Ok(Some(id))
        }))
    }
}
