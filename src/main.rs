//! The `runorder` program.

fn main() -> std::process::ExitCode {
    runorder::main()
}
