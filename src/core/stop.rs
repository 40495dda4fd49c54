//! When a search stops: after an amount of work, which repeats exactly, or at a deadline, which does not.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Roughly what one core gets through in a second. Only sizes budgets; nothing relies on it.
pub const WORK_A_SECOND: u64 = 200_000_000;
const WORK_BETWEEN_LOOKS: u64 = 50_000;

/// Ends a search from another thread. The best found so far is kept.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Asks the search to end.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Debug, Clone)]
pub struct Stop {
    deadline: Instant,
    cancels: Vec<Cancel>,
}

impl Stop {
    pub fn after(limit: Duration, cancel: &Cancel) -> Self {
        const FOR_EVER: Duration = Duration::from_secs(365 * 24 * 3600);
        Self { deadline: Instant::now() + limit.min(FOR_EVER), cancels: vec![cancel.clone()] }
    }

    pub fn is_due(&self) -> bool {
        self.cancels.iter().any(Cancel::is_cancelled) || Instant::now() >= self.deadline
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Due once `share` of the time left has passed.
    pub fn share(&self, share: f64) -> Self {
        Self {
            deadline: Instant::now() + self.time_left().mul_f64(share.clamp(0.0, 1.0)),
            cancels: self.cancels.clone(),
        }
    }

    /// Due also when `cancel` says so.
    pub fn or(mut self, cancel: &Cancel) -> Self {
        self.cancels.push(cancel.clone());
        self
    }

    pub fn work(&self, allowed: u64) -> Effort {
        let began = Instant::now();
        Effort { stop: self.clone(), began, allowed, spent: 0, next_look: 0, is_over: false, share_before_clock: 0.0 }
    }

    pub fn all_the_time(&self) -> Effort {
        self.work(u64::MAX)
    }
}

#[derive(Debug)]
pub struct Effort {
    stop: Stop,
    began: Instant,
    allowed: u64,
    spent: u64,
    next_look: u64,
    is_over: bool,
    share_before_clock: f64,
}

impl Effort {
    /// Counts `work` as done, and says whether to go on.
    #[inline]
    pub fn spend(&mut self, work: usize) -> bool {
        self.spent += work as u64;
        if self.spent >= self.next_look {
            self.next_look = (self.spent + WORK_BETWEEN_LOOKS).min(self.allowed);
            self.is_over |= self.spent >= self.allowed || self.stop.is_due();
        }
        !self.is_over
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Runs `task` on at most `work` of this effort.
    pub fn lend<T>(&mut self, work: u64, task: impl FnOnce(&mut Self) -> T) -> T {
        let mut part = self.stop.work(work.min(self.allowed.saturating_sub(self.spent)));
        let result = task(&mut part);
        self.spend(part.spent as usize);
        result
    }

    /// From 0 to 1. It goes by work, unless half the time has passed and the work would not be done in the rest.
    pub fn share_used(&mut self) -> f64 {
        let by_clock =
            self.began.elapsed().div_duration_f64(self.stop.deadline.saturating_duration_since(self.began)).min(1.0);
        if self.allowed == u64::MAX {
            return self.share_before_clock + (1.0 - self.share_before_clock) * by_clock;
        }
        let by_work = (self.spent as f64 / self.allowed as f64).min(1.0);
        if by_clock > by_work.max(0.5) {
            (self.allowed, self.began, self.share_before_clock) = (u64::MAX, Instant::now(), by_work);
        }
        by_work
    }
}
