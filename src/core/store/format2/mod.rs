//! Migrates format 2. Format 3 only added to its types, so those read it; what changed in meaning is mended here.

mod answers;

use crate::core::model::Project;

/// Every copy of one project must come out the same, since each computer migrates its own.
pub fn migrate(project: Project) -> Project {
    answers::write_into_tests(project)
}
