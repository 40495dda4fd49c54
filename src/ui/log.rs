//! The log file. It holds only Runorder's own faults, each with its time, cause and place in the source.

use std::backtrace::Backtrace;
use std::io::Write;
use std::path::{Path, PathBuf};

/// A log that has grown past this is begun anew.
const LARGEST_BYTES: u64 = 200_000;

pub fn path_in(data_folder: &Path) -> PathBuf {
    data_folder.join("runorder.log")
}

/// From now on, a panic on any thread is written to the log too.
pub fn record_panics_in(data_folder: &Path) {
    let path = path_in(data_folder);
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let version = env!("CARGO_PKG_VERSION");
        let mut entry = format!("{:.0} Runorder {version} {panic}\n", jiff::Timestamp::now());
        let backtrace = Backtrace::capture();
        if backtrace.status() == std::backtrace::BacktraceStatus::Captured {
            entry += &backtrace.to_string();
        }
        // There is nowhere left to report a failure of this.
        _ = append(&path, &entry);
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
