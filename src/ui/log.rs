//! The log file. It holds only Runorder's own faults and failures to start, each with its time and cause.

use std::backtrace::Backtrace;
use std::io::Write;
use std::path::{Path, PathBuf};

/// A log that has grown past this is begun anew.
const LARGEST_BYTES: u64 = 200_000;

pub fn path_in(data_folder: &Path) -> PathBuf {
    data_folder.join("runorder.log")
}

pub fn record(data_folder: &Path, event: &str) {
    let entry = format!("{:.0} Runorder {} {event}\n", jiff::Timestamp::now(), env!("CARGO_PKG_VERSION"));
    // There is nowhere left to report a failure of this.
    _ = append(&path_in(data_folder), &entry);
}

/// From now on, a panic on any thread is written to the log too.
pub fn record_panics_in(data_folder: &Path) {
    let data_folder = data_folder.to_owned();
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let mut event = panic.to_string();
        let backtrace = Backtrace::capture();
        if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
            event += &format!("\n{backtrace}");
        }
        record(&data_folder, &event);
        usual_hook(panic);
    }));
}

fn append(path: &Path, entry: &str) -> std::io::Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let mut file = std::fs::File::options().create(true).append(true).open(path)?;
    if file.metadata()?.len() > LARGEST_BYTES {
        file = std::fs::File::create(path)?;
    }
    writeln!(file, "{entry}")
}
