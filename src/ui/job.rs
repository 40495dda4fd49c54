//! Work that is done off the drawing thread: a task goes in, and a later frame picks up its result.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use crate::facade::{Cancel, Error, ErrorKind, Result, guarded};

/// Starts threads, and has the window drawn again when one has news.
#[derive(Clone)]
pub struct Workers {
    ctx: egui::Context,
    running: Arc<AtomicUsize>,
    /// Panics in views, which no screen waits for.
    unshown_errors: Arc<Mutex<Vec<Error>>>,
}

/// Counts as running until it is dropped.
pub struct Busy(Workers);

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.running.fetch_sub(1, Ordering::SeqCst);
        self.0.redraw();
    }
}

impl Workers {
    pub fn new(ctx: &egui::Context) -> Self {
        Self { ctx: ctx.clone(), running: Arc::default(), unshown_errors: Arc::default() }
    }

    pub fn redraw(&self) {
        self.ctx.request_repaint();
    }

    pub fn busy(&self) -> Busy {
        self.running.fetch_add(1, Ordering::SeqCst);
        Busy(self.clone())
    }

    pub fn is_idle(&self) -> bool {
        self.running.load(Ordering::SeqCst) == 0
    }

    pub fn start<T: Send + 'static>(&self, task: impl FnOnce(&Cancel) -> Result<T> + Send + 'static) -> Job<T> {
        let cancel = Cancel::default();
        let (sender, receiver) = mpsc::channel();
        let job = Job { running: Some(Running { result: receiver, cancel: cancel.clone() }) };
        let busy = self.busy();
        std::thread::spawn(move || {
            // Nobody listens once the job is dropped.
            _ = sender.send(guarded(|| task(&cancel)));
            drop(busy);
        });
        job
    }

    pub fn take_unshown_errors(&self) -> Vec<Error> {
        std::mem::take(&mut self.unshown_errors.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn show_later(&self, error: Error) {
        self.unshown_errors.lock().unwrap_or_else(PoisonError::into_inner).push(error);
        self.redraw();
    }
}

/// One task, or none. Dropping it cancels the task.
pub struct Job<T> {
    running: Option<Running<T>>,
}

struct Running<T> {
    result: mpsc::Receiver<Result<T>>,
    cancel: Cancel,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { running: None }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<T> Job<T> {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn cancel(&self) {
        if let Some(running) = &self.running {
            running.cancel.cancel();
        }
    }

    /// The result, once.
    pub fn take(&mut self) -> Option<Result<T>> {
        let result = self.running.as_ref()?.result.try_recv().ok()?;
        self.running = None;
        Some(result)
    }
}

/// A value that is made again whenever its key changes. The old one shows until the new one is ready.
pub struct Derived<K, T> {
    key: Option<K>,
    job: Job<T>,
    value: Option<Result<Arc<T>>>,
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { key: None, job: Job::default(), value: None }
    }
}

impl<K: PartialEq, T: Send + 'static> Derived<K, T> {
    pub fn get(
        &mut self,
        workers: &Workers,
        key: K,
        make: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Option<Result<Arc<T>>> {
        if let Some(made) = self.job.take() {
            if let Err(error) = &made
                && error.kind() == ErrorKind::Internal
            {
                workers.show_later(error.clone());
            }
            self.value = Some(made.map(Arc::new));
        }
        if !self.job.is_running() && self.key.as_ref() != Some(&key) {
            self.key = Some(key);
            self.job = workers.start(|_| make());
        }
        self.value.clone()
    }

    pub fn is_current(&self) -> bool {
        !self.job.is_running()
    }
}
