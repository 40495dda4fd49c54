//! The files that tests and results were read from, and what importing them did to the ids.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::core::model::{self, DateOrder, Id};

/// The length, and the CRC-32.
type Fingerprint = Option<(u64, u32)>;

#[derive(Serialize, Deserialize)]
pub struct Source {
    name: String,
    folder: String,
    #[serde(default, skip_serializing_if = "is_default")]
    fingerprint: Fingerprint,
}

#[derive(Serialize, Deserialize)]
pub struct Recorded {
    name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    fingerprint: Fingerprint,
    cycle: String,
    verdicts: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    has_day_first: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct Renumbering {
    cycles: usize,
    old_ids: Vec<(String, u64)>,
    added_ids: Vec<String>,
}

fn store(fingerprint: Option<model::Fingerprint>) -> Fingerprint {
    fingerprint.map(|fingerprint| (fingerprint.length, fingerprint.checksum))
}

fn load(fingerprint: Fingerprint) -> Option<model::Fingerprint> {
    fingerprint.map(|(length, checksum)| model::Fingerprint { length, checksum })
}

impl From<&model::SourceFile> for Source {
    fn from(file: &model::SourceFile) -> Self {
        Self { name: file.name.clone(), folder: file.folder.clone(), fingerprint: store(file.fingerprint) }
    }
}

impl From<Source> for model::SourceFile {
    fn from(stored: Source) -> Self {
        Self { name: stored.name, folder: stored.folder, fingerprint: load(stored.fingerprint) }
    }
}

impl From<&model::RecordedFile> for Recorded {
    fn from(file: &model::RecordedFile) -> Self {
        Self {
            name: file.name.clone(),
            fingerprint: store(file.fingerprint),
            cycle: file.cycle.clone(),
            verdicts: file.verdicts.0,
            has_day_first: file.date_order.map(|order| order == DateOrder::DayFirst),
        }
    }
}

impl From<Recorded> for model::RecordedFile {
    fn from(stored: Recorded) -> Self {
        let order = |has_day_first| if has_day_first { DateOrder::DayFirst } else { DateOrder::MonthFirst };
        Self {
            name: stored.name,
            fingerprint: load(stored.fingerprint),
            cycle: stored.cycle,
            verdicts: Id(stored.verdicts),
            date_order: stored.has_day_first.map(order),
        }
    }
}

impl From<&model::Renumbering> for Renumbering {
    fn from(renumbering: &model::Renumbering) -> Self {
        let old_ids = renumbering.old_ids.iter().map(|(id, test)| (id.clone(), test.0)).collect();
        Self { cycles: renumbering.cycles, old_ids, added_ids: renumbering.added_ids.clone() }
    }
}

impl From<Renumbering> for model::Renumbering {
    fn from(stored: Renumbering) -> Self {
        let old_ids = stored.old_ids.into_iter().map(|(id, test)| (id, Id(test))).collect();
        Self { cycles: stored.cycles, old_ids, added_ids: stored.added_ids }
    }
}
