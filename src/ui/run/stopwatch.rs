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
        if let Some(before) = self.last_seen.replace(now)
            && is_at_work
            && !self.is_paused
        {
            self.counted += now - before;
        }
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

/// "4:07", or "1:04:07".
pub fn clock_face(time: Millis) -> String {
    let seconds = time.0 / 1000;
    if time >= Millis::HOUR {
        format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    } else {
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }
}
