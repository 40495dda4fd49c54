//! Printing, progress and Ctrl-C.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::facade::{Cancel, Error, Result};

/// A file's text must not be able to steer the terminal.
fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ")
}

pub fn print(text: &str) -> Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    // JSON has escaped what it must, and has to stay as it is.
    let text = if text.starts_with('{') { text.to_owned() } else { harmless(text) };
    match writeln!(io::stdout().lock(), "{}", text.trim_end()) {
        // Whoever closed the pipe has read all they wanted.
        Err(why) if why.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("the result could not be written: {why}")))
        }
        _ => Ok(()),
    }
}

pub fn say(line: &str) {
    _ = writeln!(io::stderr().lock(), "{}", harmless(line));
}

pub fn warn<T: AsRef<str>>(notices: impl IntoIterator<Item = T>) {
    for notice in notices {
        say(&format!("note: {}", notice.as_ref()));
    }
}

/// Columns padded to their widest cell.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    const WIDEST_PADDED: usize = 48;
    let rows: Vec<Vec<String>> = rows.into_iter().collect();
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .max()
            .unwrap_or(0)
            .min(WIDEST_PADDED)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(cell, &width)| format!("  {:width$}", cell.replace('\n', " ")))
            .collect::<String>()
    };
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

/// The first Ctrl-C ends the search with the best so far. A second ends the program.
pub fn cancel_on_ctrl_c() -> Cancel {
    let cancel = Cancel::default();
    let pressed = cancel.clone();
    _ = ctrlc::set_handler(move || if pressed.is_cancelled() { std::process::exit(130) } else { pressed.cancel() });
    cancel
}

/// Runs `search` under a progress bar, which shows only on a terminal.
pub fn with_progress<T>(limit: Duration, status: impl Fn() -> String + Sync, search: impl FnOnce() -> T) -> T {
    let style =
        ProgressStyle::with_template("{bar:30} {elapsed:>3}  {msg}").unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(limit.as_millis() as u64).with_style(style);
    let began = Instant::now();
    let (searching, ended) = std::sync::mpsc::channel::<()>();
    let result = std::thread::scope(|scope| {
        let bar = &bar;
        let status = &status;
        let _searching = searching;
        scope.spawn(move || {
            while !bar.is_hidden()
                && ended.recv_timeout(Duration::from_millis(100)) == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
            {
                bar.set_message(status());
                bar.set_position(began.elapsed().as_millis() as u64);
            }
        });
        search()
    });
    bar.finish_and_clear();
    result
}
