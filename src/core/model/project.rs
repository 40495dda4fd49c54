//! Everything that a project holds, and the one way in which it changes: a batch of puts and deletes.

use std::sync::Arc;

use super::attempt::{Attempt, TestText};
use super::cycle::Cycle;
use super::draft::{DraftItem, Reading};
use super::example::FirstExamples;
use super::{
    Answer, Cluster, Data, Dismissal, FeedbackRound, Id, KeptLayout, LinkPolicy, Links, NamedSelection, Place, Problem,
    RecordedFile, Renumbering, Run, RunStep, SavedPlan, SourceFile, Table, Target, TeamFolderMark, TestCase,
};

/// Declares [`Project`] with a table for each kind of record, and [`Record`], which is a record of any kind.
macro_rules! tables {
    ($($table:ident: $kind:ident, $policy:ident;)*) => {
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct Project {
            $(pub $table: Table<$kind>,)*
            /// Found on reading, and never stored.
            pub problems: Vec<Problem>,
        }

        #[derive(Debug, Clone, PartialEq)]
        pub enum Record {
            $($kind(Arc<$kind>),)*
        }

        $(impl From<$kind> for Record {
            fn from(record: $kind) -> Self {
                Self::$kind(Arc::new(record))
            }
        })*

        impl Record {
            pub fn link_policy(&self) -> LinkPolicy {
                match self {
                    $(Self::$kind(_) => LinkPolicy::$policy,)*
                }
            }
        }

        impl Links for Record {
            fn each_link(&self, visit: &mut impl FnMut(Target, Option<Id>, &str)) {
                match self {
                    $(Self::$kind(record) => record.each_link(visit),)*
                }
            }

            fn each_link_mut(&mut self, visit: &mut impl FnMut(Target, &mut Option<Id>, &mut String)) {
                match self {
                    $(Self::$kind(record) => record.each_link_mut(visit),)*
                }
            }
        }

        impl Project {
            /// Every record, table by table in listed order.
            pub fn records(&self) -> Vec<(Id, Listed)> {
                let mut records = Vec::new();
                $(for (id, place, record) in self.$table.listed() {
                    records.push((id, Listed { place, record: Record::$kind(record.clone()) }));
                })*
                records
            }

            pub fn record(&self, id: Id) -> Option<Listed> {
                $(if let Some(place) = self.$table.place_of(id) {
                    return Some(Listed { place, record: Record::$kind(self.$table.get(id)?.clone()) });
                })*
                None
            }

            pub(super) fn place_for_new(&self, record: &Record) -> Place {
                match record {
                    $(Record::$kind(_) => self.$table.place_after_last(),)*
                }
            }

            pub(super) fn put(&mut self, id: Id, listed: Listed) {
                match listed.record {
                    $(Record::$kind(record) => self.$table.insert(id, listed.place, record),)*
                }
            }

            pub(super) fn delete(&mut self, id: Id) {
                $(self.$table.remove(id);)*
            }
        }
    };
}

// The table, its kind of record, and how that record's links follow what they lead to.
tables! {
    tests: TestCase, Registered;
    data: Data, Registered;
    clusters: Cluster, Registered;
    answers: Answer, Registered;
    layouts: KeptLayout, Registered;
    source_files: SourceFile, Registered;
    renumberings: Renumbering, History;
    first_examples: FirstExamples, History;
    plans: SavedPlan, Saved;
    selections: NamedSelection, Saved;
    runs: Run, Saved;
    run_steps: RunStep, History;
    rounds: FeedbackRound, Saved;
    draft_items: DraftItem, Registered;
    readings: Reading, Registered;
    cycles: Cycle, History;
    attempts: Attempt, History;
    texts: TestText, History;
    recorded_files: RecordedFile, History;
    dismissals: Dismissal, History;
    team_folder_marks: TeamFolderMark, History;
}

impl Record {
    /// Whether it is kept in the team folder, which many write to, and not in the project file.
    pub fn is_the_teams(&self) -> bool {
        matches!(
            self,
            Self::Cycle(_)
                | Self::Run(_)
                | Self::RunStep(_)
                | Self::Attempt(_)
                | Self::TestText(_)
                | Self::RecordedFile(_)
                | Self::Dismissal(_)
        )
    }
}

/// A record with its place in its table.
#[derive(Debug, Clone, PartialEq)]
pub struct Listed {
    pub place: Place,
    pub record: Record,
}

/// What one action of the user does. `None` deletes.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Change {
    pub label: String,
    pub edits: Vec<(Id, Option<Listed>)>,
}

impl Project {
    /// With this project's own records, and what `other` has of the team's.
    pub fn with_team_records_of(&self, other: &Self) -> Self {
        let Self { cycles, runs, run_steps, attempts, texts, recorded_files, dismissals, .. } = other.clone();
        Self { cycles, runs, run_steps, attempts, texts, recorded_files, dismissals, ..self.clone() }
    }

    /// As the project file holds it.
    pub fn without_team_records(&self) -> Self {
        self.with_team_records_of(&Self::default())
    }

    /// Applies `change`, and gives the change that takes it back. No rule is checked here, so any file can be replayed.
    pub fn apply(&mut self, change: Change) -> Change {
        let mut inverse = Vec::with_capacity(change.edits.len());
        for (id, listed) in change.edits {
            inverse.push((id, self.record(id)));
            match listed {
                Some(listed) => self.put(id, listed),
                None => self.delete(id),
            }
        }
        inverse.reverse();
        Change { label: change.label, edits: inverse }
    }
}
