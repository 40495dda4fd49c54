//! Records as the team folder keeps them: of all that is written about one record, the latest stamp counts.
//!
//! A stamp only tells the versions of one record apart. Two verdicts are two records, so it never decides between them.

use rustc_hash::FxHashMap;

use crate::core::model::cycle::Cycle;
use crate::core::model::{Change, Id, Listed, Moment, Place, Project, now};
use crate::core::store::checked_line;
use crate::core::store::format3::{self, StampedLine, Stored};
use crate::error::{Error, ErrorKind, Result};

/// The number on a line that holds a batch of records. It is in JSON, since RON is too slow for a year of verdicts.
pub const BATCH_FORMAT: usize = 3;

type Batch = Vec<StampedLine<(u64, Stored)>>;

pub struct Stamped {
    pub id: Id,
    pub stamp: Moment,
    /// `None` deletes the record.
    pub listed: Option<Listed>,
}

impl From<StampedLine<format3::Cycle>> for Stamped {
    fn from(StampedLine(id, stamp, stored): StampedLine<format3::Cycle>) -> Self {
        let listed = stored
            .map(|cycle| Listed { place: Place(cycle.created.unsigned_abs()), record: Cycle::from(cycle).into() });
        Self { id: Id(id), stamp, listed }
    }
}

/// One line, so that all the records count or none.
pub fn write_batch(records: &[Stamped]) -> Result<String> {
    let mut batch = Batch::new();
    for Stamped { id, stamp, listed } in records {
        let placed = listed.as_ref().map(|listed| (listed.place.0, Stored::from(&listed.record)));
        batch.push(StampedLine(id.0, *stamp, placed));
    }
    let json = serde_json::to_string(&batch).map_err(|cause| Error::of_kind(ErrorKind::Internal, cause))?;
    Ok(checked_line::of_text(BATCH_FORMAT, &json))
}

pub fn read_batch(json: &str) -> Option<Vec<Stamped>> {
    let mut records = Vec::new();
    for StampedLine(id, stamp, placed) in serde_json::from_str::<Batch>(json).ok()? {
        let listed = placed.map(|(place, stored)| Listed { place: Place(place), record: stored.into() });
        if listed.as_ref().is_some_and(|listed| !listed.record.is_the_teams()) {
            return None;
        }
        records.push(Stamped { id: Id(id), stamp, listed });
    }
    Some(records)
}

/// The latest stamp of each record.
#[derive(Default)]
pub struct Stamps(FxHashMap<Id, Moment>);

impl Stamps {
    /// A version that will count in the place of all that are known.
    pub fn next_version(&self, id: Id, listed: Option<Listed>) -> Stamped {
        Stamped { id, stamp: stamp_after(self.0.get(&id).copied()), listed }
    }

    /// Puts the versions that are news into `project`, and says whether there were any.
    pub fn merge(&mut self, versions: Vec<Stamped>, project: &mut Project) -> bool {
        let mut has_news = false;
        for Stamped { id, stamp, listed } in versions {
            let is_later = match self.0.get(&id) {
                None => true,
                Some(&known) if known != stamp => stamp > known,
                // Two writers may give one stamp. The text breaks the tie, so that every reader picks the same.
                Some(_) => {
                    let known = project.record(id);
                    listed != known && format!("{listed:?}") > format!("{known:?}")
                }
            };
            if is_later {
                self.0.insert(id, stamp);
                project.apply(Change { label: String::new(), edits: vec![(id, listed)] });
                has_news = true;
            }
        }
        has_news
    }
}

/// Another computer's clock may be ahead of this one's.
pub fn stamp_after(known: Option<Moment>) -> Moment {
    now().max(known.map_or(0, |known| known.saturating_add(1)))
}
