//! The same program with no console, for shortcuts on Windows. One program cannot be both: a shell does not wait for
//! a program with no console, and Explorer opens a console for any other.

#![windows_subsystem = "windows"]

fn main() -> std::process::ExitCode {
    runorder::main()
}
