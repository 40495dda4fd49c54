mod error;
mod model;
mod plan;
