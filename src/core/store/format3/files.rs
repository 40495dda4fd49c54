//! The files that tests and results were read from.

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
