//! Format 2 knew the files that were imported only from what each test said of its origin.

use std::collections::BTreeSet;

use crate::core::model::{Project, SourceFile};

pub fn list(old: Project) -> Project {
    let origins: BTreeSet<(&str, &str)> =
        old.tests.values().map(|test| (test.origin.source.as_str(), test.origin.part.as_str())).collect();
    let mut transaction = old.begin();
    for (source, part) in origins {
        // A folder's part is "shop/login.md", or "shop/tests/Cart" for a sheet of "shop/tests.xlsx".
        let (name, folder) = match part.rsplit('/').collect::<Vec<_>>()[..] {
            _ if source.contains('.') => (source.to_owned(), ""),
            [file, ..] if file.contains('.') => (file.to_owned(), source),
            [_, workbook, ..] => (format!("{workbook}.xlsx"), source),
            _ => continue,
        };
        transaction.add_source_file(SourceFile { name, folder: folder.to_owned(), fingerprint: None });
    }
    Project::clone(&transaction)
}
