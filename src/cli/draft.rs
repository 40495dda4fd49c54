//! The commands for drafts.

use clap::Subcommand;

use crate::facade::Result;

#[derive(Subcommand)]
pub enum Command {}

pub fn run(command: Command) -> Result<String> {
    match command {}
}
