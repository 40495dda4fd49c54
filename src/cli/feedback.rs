#[derive(clap::Args)]
pub struct FeedbackArgs {}
pub fn run(_: &FeedbackArgs) -> crate::facade::Result<String> { todo!() }
