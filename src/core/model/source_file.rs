//! The files that tests and results were read from, kept so that no output takes their place.
//!
//! They have names and no paths, so they hold when the folder is moved or is on another computer.

use sha2::{Digest, Sha256};

use super::{Id, Key, Transaction, links_in};

/// Knows a file under any name, until it is edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint {
    pub length: u64,
    pub checksum: u32,
}

/// A file that was imported.
#[derive(Debug, Clone, PartialEq)]
pub struct SourceFile {
    pub name: String,
    /// The name of the folder that it lay in. Empty where that is not known.
    pub folder: String,
    pub fingerprint: Option<Fingerprint>,
}

links_in!(SourceFile:);

/// A file of results that was recorded, whether or not it had anything new.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct RecordedFile {
    pub name: String,
    pub fingerprint: Option<Fingerprint>,
    /// The cycle's permanent name.
    pub cycle: String,
    /// The same for every file with these verdicts, however it was sorted or saved.
    pub verdicts: Id,
    /// Where its dates prove one.
    pub date_order: Option<DateOrder>,
}

links_in!(RecordedFile:);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl Id {
    /// The same on every computer. Stored records hold such ids, so what goes into one must not change.
    pub fn from_texts(texts: &[&str]) -> Self {
        let mut hasher = Sha256::new();
        for text in texts.iter().map(|text| Key::of(text)) {
            hasher.update((text.as_str().len() as u64).to_le_bytes());
            hasher.update(text.as_str());
        }
        let digest = hasher.finalize();
        Self(u64::from_le_bytes(std::array::from_fn(|index| digest[index])))
    }
}

impl Transaction {
    /// Two computers that read one file make one record.
    pub fn add_source_file(&mut self, file: SourceFile) {
        self.put(Some(Id::from_texts(&["imported", &file.folder, &file.name])), file);
    }

    pub fn add_recorded_file(&mut self, file: RecordedFile) {
        self.put(Some(Id::from_texts(&["recorded", &file.cycle, &file.name, &file.verdicts.0.to_string()])), file);
    }
}
