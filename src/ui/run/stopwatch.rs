//! Times the laps between a tester's ticks.

use crate::facade::Millis;

/// Times are egui's, in seconds.
#[derive(Default)]
pub struct Stopwatch {
    counted: f64,
    last_seen: Option<f64>,
    pub is_paused: bool,
}

impl Stopwatch {
    /// Counts the time since the last frame, if the tester was at work in it.
    pub fn advance(&mut self, now: f64, is_at_work: bool) {
        let since = self.last_seen.replace(now).unwrap_or(now);
        self.counted += if is_at_work && !self.is_paused { now - since } else { 0.0 };
    }

    pub fn lap(&self) -> Millis {
        Millis((self.counted * 1000.0) as i64)
    }

    pub fn take_lap(&mut self) -> Millis {
        let lap = self.lap();
        self.counted = 0.0;
        lap
    }
}
