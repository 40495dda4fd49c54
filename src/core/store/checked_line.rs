//! One line of a file that is only ever appended to: a checksum, a number, and a value.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, ErrorKind, Result};

const CHECKSUM_DIGITS: usize = 8;

pub fn checksum(body: &str) -> String {
    format!("{:0CHECKSUM_DIGITS$x}", crc32fast::hash(body.as_bytes()))
}

/// The checksum covers the line's number, so that a line that is lost or out of place is noticed.
pub fn write(number: usize, value: &impl Serialize) -> Result<String> {
    let value = ron::to_string(value).map_err(|cause| Error::of_kind(ErrorKind::Internal, cause))?;
    Ok(of_text(number, &value))
}

/// `text` has no line break.
pub fn of_text(number: usize, text: &str) -> String {
    let body = format!("{number} {text}");
    format!("{} {body}\n", checksum(&body))
}

/// The value of a whole, undamaged line that has this number. `line` includes its line break.
pub fn read<T: DeserializeOwned>(line: &[u8], number: usize) -> Option<T> {
    let (found, value) = number_and_value(line)?;
    if found == number { ron::from_str(value).ok() } else { None }
}

/// `None` unless the line is whole and undamaged.
pub fn number_and_value(line: &[u8]) -> Option<(usize, &str)> {
    let line = str::from_utf8(line).ok()?.strip_suffix('\n')?;
    // Git on Windows turns line ends into CRLF.
    let line = line.strip_suffix('\r').unwrap_or(line);
    let (sum, body) = line.split_once(' ')?;
    if sum != checksum(body) {
        return None;
    }
    let (number, value) = body.split_once(' ')?;
    Some((number.parse().ok()?, value))
}

/// Also true where damage to a line break has joined a good line to the one before it.
pub fn ends_in_a_whole_line(bytes: &[u8]) -> bool {
    /// Each try reads the rest of the line, which may be long.
    const MOST_TRIES: usize = 64;
    let could_begin = |&start: &usize| {
        let end = start + CHECKSUM_DIGITS;
        bytes.get(end) == Some(&b' ') && bytes[start..end].iter().all(u8::is_ascii_hexdigit)
    };
    let mut starts = (0..bytes.len()).filter(could_begin).take(MOST_TRIES);
    starts.any(|start| number_and_value(&bytes[start..]).is_some())
}
