//! A user's file as bytes and as text, within the limit on its size.

use std::io::Read;
use std::path::Path;

use crate::core::model::limits;
use crate::error::{Error, Result, refuse};

pub fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    let file = std::fs::File::open(path).map_err(Error::new)?;
    check_size(file.metadata().map_err(Error::new)?.len())?;
    let mut bytes = Vec::new();
    // A pipe tells no length.
    file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(Error::new)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

pub fn check_size(bytes: u64) -> Result<()> {
    if bytes > limits::FILE_BYTES {
        refuse!(OverLimit: "it is over the limit of {} MB for a file, packed or unpacked", limits::FILE_BYTES / 1_000_000);
    }
    Ok(())
}

/// Tests take far less room than the pictures and styles that a file may hold beside them.
pub fn check_text(bytes: usize) -> Result<()> {
    if bytes > limits::IMPORTED_TEXT_BYTES {
        refuse!(OverLimit: "it is over the limit of {} MB for the text of one import", limits::IMPORTED_TEXT_BYTES / 1_000_000);
    }
    Ok(())
}

/// `what` is "a row", say.
pub fn check_piece(bytes: usize, what: &str) -> Result<()> {
    if bytes as u64 > limits::PIECE_BYTES {
        refuse!(OverLimit: "it is over the limit of {} MB for {what}", limits::PIECE_BYTES / 1_000_000);
    }
    Ok(())
}

pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    let encoding = encoding_rs::Encoding::for_label(csv_nose::detect_encoding(bytes).name.as_bytes());
    encoding.unwrap_or(encoding_rs::UTF_8).decode(bytes).0
}
