//! Tests that must run one after another, in any inner order.

use rustc_hash::FxHashSet;

use super::{Id, Link, Linkable, Named, Target, TestCase, Transaction, links_in};

/// Its tests link to it. It is a record of its own so that it can be described, or be empty.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Cluster {
    pub name: String,
    pub description: String,
}

links_in!(Cluster:);

impl Linkable for Cluster {
    const TARGET: Target = Target::Cluster;
}

impl Named for Cluster {
    fn name(&self) -> &str {
        &self.name
    }
}

impl Transaction {
    /// Gives a cluster just these tests, taking them out of any other.
    pub fn set_members(&mut self, cluster: Id, members: &[Id]) {
        let members: FxHashSet<Id> = members.iter().copied().collect();
        for (id, test) in self.tests.clone().iter() {
            let was_member = test.cluster.id() == Some(cluster);
            let link = match (was_member, members.contains(&id)) {
                (false, true) => self.clusters.link_to(cluster).unwrap_or_default(),
                (true, false) => Link::default(),
                _ => continue,
            };
            self.put(Some(id), TestCase { cluster: link, ..TestCase::clone(test) });
        }
    }
}
