//! Cycles and results as the team folder keeps them: of all the lines about one record, the latest stamp counts.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::core::model::cycle::{Attempt, Cycle};
use crate::core::model::{Change, Id, Listed, Moment, Place, Project, Record, now};
use crate::core::store::format3::{self, StampedLine};

/// `None` deletes the record.
pub struct Stamped {
    id: Id,
    stamp: Moment,
    record: Option<Record>,
}

impl Stamped {
    /// Two windows may give one stamp. The text breaks the tie, so that every reader picks the same line.
    fn is_later_than(&self, other: &Self) -> bool {
        if self.stamp != other.stamp || self.record == other.record {
            return self.stamp > other.stamp;
        }
        format!("{:?}", self.record) > format!("{:?}", other.record)
    }

    /// Cycles and results are listed by time, which every reader agrees on.
    fn edit(&self) -> (Id, Option<Listed>) {
        let moment = match &self.record {
            Some(Record::Cycle(cycle)) => cycle.created,
            Some(Record::Attempt(result)) => result.ended(),
            _ => 0,
        };
        (self.id, self.record.clone().map(|record| Listed { place: Place(moment.unsigned_abs()), record }))
    }

    pub fn as_cycle_line(&self) -> StampedLine<format3::Cycle> {
        let cycle = if let Some(Record::Cycle(cycle)) = &self.record { Some(cycle.as_ref().into()) } else { None };
        StampedLine(self.id.0, self.stamp, cycle)
    }

    pub fn as_result_line(&self) -> StampedLine<format3::Attempt> {
        let result = if let Some(Record::Attempt(result)) = &self.record { Some(result.as_ref().into()) } else { None };
        StampedLine(self.id.0, self.stamp, result)
    }
}

impl From<StampedLine<format3::Cycle>> for Stamped {
    fn from(StampedLine(id, stamp, cycle): StampedLine<format3::Cycle>) -> Self {
        Self { id: Id(id), stamp, record: cycle.map(|cycle| Record::Cycle(Arc::new(Cycle::from(cycle)))) }
    }
}

impl From<StampedLine<format3::Attempt>> for Stamped {
    fn from(StampedLine(id, stamp, result): StampedLine<format3::Attempt>) -> Self {
        Self { id: Id(id), stamp, record: result.map(|result| Attempt::from(result).into()) }
    }
}

/// The latest line about each record.
#[derive(Default)]
pub struct Latest(FxHashMap<Id, Stamped>);

impl Latest {
    /// A line that will count in the place of all that are known about the record.
    pub fn line_for(&self, id: Id, record: Option<Record>) -> Stamped {
        Stamped { id, stamp: stamp_after(self.0.get(&id).map(|known| known.stamp)), record }
    }

    /// Applies the lines that are news to `project`, and says whether there were any.
    pub fn merge(&mut self, lines: Vec<Stamped>, project: &mut Project) -> bool {
        let mut edits = Vec::new();
        for line in lines {
            if self.0.get(&line.id).is_none_or(|known| line.is_later_than(known)) {
                edits.push(line.edit());
                self.0.insert(line.id, line);
            }
        }
        let has_news = !edits.is_empty();
        project.apply(Change { label: String::new(), edits });
        has_news
    }
}

/// Another computer's clock may be ahead of this one's.
pub fn stamp_after(known: Option<Moment>) -> Moment {
    now().max(known.map_or(0, |known| known.saturating_add(1)))
}
