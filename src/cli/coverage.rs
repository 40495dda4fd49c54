#[derive(clap::Args)]
pub struct CoverageArgs {}
pub fn run(_: &CoverageArgs) -> crate::facade::Result<String> { todo!() }
