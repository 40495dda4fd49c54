//! Migrates format 2. Format 3 only added to its types, so those read it; what changed in meaning is mended here.

mod answers;
mod columns;
mod results;
mod runs;
mod source_files;

pub use self::columns::layout_of_columns;
pub use self::results::{ResultLine, Results};
pub use self::runs::name_environments;
use crate::core::model::Project;

/// Every copy of one project must come out the same, since each computer migrates its own.
pub fn migrate(project: Project) -> Project {
    runs::into_shares(answers::write_into_tests(source_files::list(project)))
}
