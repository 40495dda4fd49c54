//! Times as testers type and read them.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use super::limits;
use crate::error::{Result, refuse};

/// A time in whole milliseconds, so that ties are exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Millis(pub i64);

impl Millis {
    pub const SECOND: Self = Self(1000);
    pub const MINUTE: Self = Self(60_000);
    pub const HOUR: Self = Self(3_600_000);
    /// What `1d` means in an estimate, as in Jira.
    const WORKING_DAY: Self = Self(8 * Self::HOUR.0);
    const DAY: Self = Self(24 * Self::HOUR.0);
    /// The price of data that nobody has timed.
    pub const ASSUMED: Self = Self(30_000);

    /// Reads `57`, `2 min`, `1m 30s`, `0:57`, `00:00:57` or `1,5`. A bare number counts in `unit`.
    pub fn parse(text: &str, unit: Self) -> Result<Self> {
        let millis = Self::parse_unlimited(text, unit)?;
        if millis.0 > limits::TIME_MS {
            refuse!(OverLimit: "\"{}\" is over the limit of 24 h", text.trim());
        }
        Ok(millis)
    }

    /// As [`Self::parse`], but a wait goes on overnight, so a working day would be the wrong length.
    pub fn parse_wait(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        if lower.split(|c: char| !c.is_alphabetic()).any(|word| Self::unit(word) == Some(Self::WORKING_DAY)) {
            refuse!("a day in \"{text}\" may be 8 hours or 24: give the wait in hours");
        }
        Self::parse(text, Self::SECOND)
    }

    /// As [`Self::parse`], for a time that passes by itself, so that a day has 24 hours.
    pub fn parse_elapsed(text: &str) -> Result<Self> {
        match with_units(&text.trim().to_lowercase(), Self::elapsed_unit) {
            Some(millis) => Self::parse(&(millis / 1000.0).to_string(), Self::SECOND),
            None => Self::parse(text, Self::SECOND),
        }
    }

    pub fn elapsed_unit(word: &str) -> Option<Self> {
        let unit = Self::unit(word)?;
        Some(if unit == Self::WORKING_DAY { Self::DAY } else { unit })
    }

    pub fn parse_unlimited(text: &str, unit: Self) -> Result<Self> {
        static THOUSANDS: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(^|[^\d:])[1-9]\d{0,2},\d{3}($|\D)").expect("valid"));
        let text = text.trim();
        if text.contains(',') && THOUSANDS.is_match(text) {
            refuse!("the comma in \"{text}\" may mark decimals or thousands: leave it out, or use a point");
        }
        let plain = text.to_lowercase().replace(',', ".");
        let millis = number(&plain)
            .map(|amount| amount * unit.0 as f64)
            .or_else(|| clock(&plain))
            .or_else(|| with_units(&plain, Self::unit));
        match millis {
            Some(millis) => Ok(Self(millis.round() as i64)),
            None => refuse!("\"{text}\" is not a time: type 57, 57 s, 2 min, 1m 30s or 0:57"),
        }
    }

    /// The length of a unit such as `min`.
    pub fn unit(word: &str) -> Option<Self> {
        Some(match word.trim_end_matches('.') {
            "ms" | "msec" | "millisecond" | "milliseconds" | "мс" => Self(1),
            "s" | "sec" | "secs" | "second" | "seconds" | "seg" | "segundos" | "sek" | "sekunden" | "с" | "сек"
            | "секунд" | "秒" => Self::SECOND,
            "m" | "min" | "mins" | "minute" | "minutes" | "minuten" | "minuto" | "minutos" | "м" | "мин" | "минут"
            | "минуты" | "分" | "分钟" => Self::MINUTE,
            "h" | "hr" | "hrs" | "hour" | "hours" | "hora" | "horas" | "std" | "stunden" | "ч" | "час" | "小时" => {
                Self::HOUR
            }
            "d" | "day" | "days" => Self::WORKING_DAY,
            _ => return None,
        })
    }

    /// To the second.
    pub fn rounded(self) -> Self {
        Self(self.0.saturating_add(500) / 1000 * 1000)
    }

    pub fn seconds(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    /// As it is shown, where that reads back the same.
    pub fn typed(self) -> String {
        let shown = self.to_string();
        if Self::parse(&shown, Self::SECOND) == Ok(self) { shown } else { self.cell() }
    }

    /// Seconds as a bare number that reads back the same.
    pub fn cell(self) -> String {
        self.seconds().to_string()
    }
}

fn number(text: &str) -> Option<f64> {
    // A spreadsheet may save 29 as 2.9E+01.
    let digits = text.split_once("e+").or(text.split_once("e-")).map_or(text, |(digits, _)| digits);
    if digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') { text.parse().ok() } else { None }
}

fn clock(text: &str) -> Option<f64> {
    let parts: Vec<f64> = text.split(':').map(number).collect::<Option<_>>()?;
    if !matches!(parts.len(), 2 | 3) || parts[1..].iter().any(|&part| part >= 60.0) {
        return None;
    }
    Some(parts.iter().fold(0.0, |sum, part| sum * 60.0 + part) * 1000.0)
}

fn with_units(text: &str, length_of: fn(&str) -> Option<Millis>) -> Option<f64> {
    let mut rest = text;
    let mut sum = None;
    while !rest.is_empty() {
        let (amount, tail) = rest.split_at(rest.find(char::is_alphabetic)?);
        let (unit, tail) = tail.split_at(tail.find(|c: char| c.is_ascii_digit()).unwrap_or(tail.len()));
        *sum.get_or_insert(0.0) += number(amount.trim())? * length_of(unit.trim())?.0 as f64;
        rest = tail;
    }
    sum
}

/// "1 h 5 min", "4 min 22 s" or "1.5 s".
impl fmt::Display for Millis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.saturating_add(500) / 1000;
        f.pad(&match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
            (0, 0, _) => format!("{} s", self.cell()),
            (0, minutes, 0) => format!("{minutes} min"),
            (0, minutes, seconds) => format!("{minutes} min {seconds} s"),
            (hours, 0, _) => format!("{hours} h"),
            (hours, minutes, _) => format!("{hours} h {minutes} min"),
        })
    }
}

impl std::ops::Add for Millis {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl std::iter::Sum for Millis {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self(0), std::ops::Add::add)
    }
}

/// In JSON a time is seconds: an integer where it is whole.
impl serde::Serialize for Millis {
    fn serialize<S: serde::Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        if self.0 % 1000 == 0 { out.serialize_i64(self.0 / 1000) } else { out.serialize_f64(self.seconds()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_reads() {
        let spellings = [
            ("57", 57_000),
            (" 57 S ", 57_000),
            ("2 min", 120_000),
            ("1m 30s", 90_000),
            ("1h30m", 5_400_000),
            ("1d 2h", 36_000_000),
            ("0:57", 57_000),
            ("00:00:57", 57_000),
            ("1,5", 1_500),
            ("0,125", 125),
            ("2.9E+01", 29_000),
            ("5 мин.", 300_000),
        ];
        for (text, millis) in spellings {
            assert_eq!(Millis::parse(text, Millis::SECOND), Ok(Millis(millis)), "{text}");
        }
        assert_eq!(Millis::parse("2", Millis::MINUTE), Ok(Millis(120_000)));
    }

    #[test]
    fn what_is_no_time_is_refused() {
        for text in ["", "-5", "soon", "1:75", "1e3", "NaN", "25 h", "1,000", "5 min 3", "1:2:3:4"] {
            assert!(Millis::parse(text, Millis::SECOND).is_err(), "{text}");
        }
        assert!(Millis::parse_wait("1 day").is_err());
    }
}
