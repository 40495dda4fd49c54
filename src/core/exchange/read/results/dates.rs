//! Dates as testers write them. Whether `05/03/2024` is in March is for `date_order` to say.

use std::sync::LazyLock;

use jiff::civil::{self, Time};
use jiff::tz::TimeZone;
use regex::Regex;

use super::words;
use crate::core::exchange::read::text::pattern;
use crate::core::model::{DateOrder, Moment};

/// What a cell says if its day comes first, and if its month does. The two are the same unless it is ambiguous.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Date {
    pub day_first: Moment,
    pub month_first: Moment,
    /// The order that its numbers prove, as 25/03/2024 does, or that it was settled to have.
    pub order: Option<DateOrder>,
}

impl Date {
    fn plain(moment: Moment) -> Self {
        Self { day_first: moment, month_first: moment, order: None }
    }

    pub fn is_ambiguous(self) -> bool {
        self.day_first != self.month_first
    }

    pub fn settle(&mut self, order: DateOrder) {
        if self.is_ambiguous() {
            let moment = if order == DateOrder::DayFirst { self.day_first } else { self.month_first };
            *self = Self { order: Some(order), ..Self::plain(moment) };
        }
    }

    /// Whether it is before `other` only if that, or this, was rightly read with the day first.
    pub fn only_seems_before(self, other: Moment) -> bool {
        let may_have_month_first = self.is_ambiguous() || self.order == Some(DateOrder::MonthFirst);
        may_have_month_first && self.day_first < other && self.month_first >= other.min(swapped(other))
    }

    /// Whether it is after `other` only if this, and perhaps that, was rightly read with the day first.
    pub fn only_seems_after(self, other: Moment) -> bool {
        self.is_ambiguous() && self.day_first > other && self.month_first <= other.max(swapped(other))
    }

    /// In this computer's time zone, unless the text has one.
    pub fn read(text: &str) -> Option<Self> {
        static TIME: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i)T?(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)?(?:\s*([ap])\.?m\b)?"));
        const LONGEST: usize = 60;
        if text.len() > LONGEST {
            return None;
        } else if let Ok(stamp) = text.replace(" UTC", "Z").parse::<jiff::Timestamp>() {
            return Some(Self::plain(stamp.as_millisecond()));
        } else if let Some(moment) = from_serial_number(text) {
            return Some(Self::plain(moment));
        }
        let Some(found) = TIME.captures(text) else { return Self::on_day(text, Time::midnight()) };
        let number = |group: usize| found.get(group).map_or(Some(0), |digits| digits.as_str().parse::<i8>().ok());
        let hour = match found.get(4).map(|half| half.as_str()) {
            Some("a" | "A") => number(1)? % 12,
            Some(_) => number(1)? % 12 + 12,
            None => number(1)?,
        };
        Self::on_day(&TIME.replace(text, " "), Time::new(hour, number(2)?, number(3)?, 0).ok()?)
    }

    fn on_day(text: &str, time: Time) -> Option<Self> {
        static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+|\pL+"));
        let parts: Vec<&str> = PART.find_iter(text).map(|part| part.as_str()).collect();
        let numbers: Vec<&str> = parts.iter().copied().filter(|part| part.as_bytes()[0].is_ascii_digit()).collect();
        let at = |year: &str, month: &str, day: &str| {
            let year = match year.len() {
                2 => 2000 + year.parse::<i16>().ok()?,
                4 => year.parse().ok()?,
                _ => return None,
            };
            moment_of(civil::Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()?.to_datetime(time))
        };
        match numbers[..] {
            [year, month, day] if year.len() == 4 => at(year, month, day).map(Self::plain),
            [first, second, year] => match (at(year, second, first), at(year, first, second)) {
                // Nobody who puts the month first writes points.
                (Some(day_first), Some(_)) if text.contains(&format!("{first}.")) => Some(Self::plain(day_first)),
                (Some(day_first), Some(month_first)) => Some(Self { day_first, month_first, order: None }),
                (Some(moment), None) => Some(Self { order: Some(DateOrder::DayFirst), ..Self::plain(moment) }),
                (None, Some(moment)) => Some(Self { order: Some(DateOrder::MonthFirst), ..Self::plain(moment) }),
                (None, None) => None,
            },
            [first, second] => {
                // The last, since a weekday such as "mardi" may stand before it.
                let month = parts.iter().rev().find_map(|part| words::month(part))?.to_string();
                let moment = if first.len() == 4 { at(first, &month, second) } else { at(second, &month, first) };
                moment.map(Self::plain)
            }
            [digits] if digits.len() == 8 && digits.starts_with("20") => {
                at(&digits[..4], &digits[4..6], &digits[6..]).map(Self::plain)
            }
            _ => None,
        }
    }
}

/// With day and month changed round, where that gives a date.
fn swapped(moment: Moment) -> Moment {
    let time = jiff::Timestamp::from_millisecond(moment).unwrap_or_default().to_zoned_datetime(TimeZone::system());
    let day = civil::Date::new(time.year(), time.day(), time.month()).ok();
    day.and_then(|day| moment_of(day.to_datetime(time.time()))).unwrap_or(moment)
}

fn moment_of(time: civil::DateTime) -> Option<Moment> {
    Some(TimeZone::system().to_timestamp(time).ok()?.as_millisecond())
}

/// A spreadsheet counts days from 1900, and shows that count in a cell that has lost its format.
fn from_serial_number(text: &str) -> Option<Moment> {
    const YEARS_2000_TO_2099: std::ops::Range<f64> = 36_526.0..73_051.0;
    const SECONDS_A_DAY: f64 = 86_400.0;
    let days = text.parse().ok().filter(|days| YEARS_2000_TO_2099.contains(days))?;
    let since = jiff::SignedDuration::from_secs((days * SECONDS_A_DAY).round() as i64);
    moment_of(civil::date(1899, 12, 30).to_datetime(Time::midnight()).checked_add(since).ok()?)
}
