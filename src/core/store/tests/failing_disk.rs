use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering};

use super::{read_whole, scratch, small_change};
use crate::core::model::Project;
use crate::core::store::Store;
use crate::core::store::disk::{Disk, RealDisk};

#[derive(Clone, Copy, PartialEq)]
enum Failure {
    Once,
    ForGood,
}

/// Fails an operation. A failed write leaves half of its bytes, as on a full disk.
struct FailingDisk {
    until_failure: Arc<AtomicIsize>,
    failure: Failure,
}

impl FailingDisk {
    fn check(&self) -> io::Result<()> {
        let left = self.until_failure.fetch_sub(1, Ordering::SeqCst);
        if left == 0 || (left < 0 && self.failure == Failure::ForGood) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        Ok(())
    }
}

impl Disk for FailingDisk {
    fn write(&self, file: &mut File, bytes: &[u8]) -> io::Result<()> {
        let outcome = self.check();
        let length = if outcome.is_ok() { bytes.len() } else { bytes.len() / 2 };
        RealDisk.write(file, &bytes[..length])?;
        outcome
    }

    fn full_sync(&self, _: &File) -> io::Result<()> {
        self.check()
    }

    fn plain_sync(&self, _: &File) -> io::Result<()> {
        panic!("a sync that failed was tried again");
    }

    fn cut(&self, file: &File, length: u64) -> io::Result<()> {
        self.check()?;
        RealDisk.cut(file, length)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.check()?;
        RealDisk.rename(from, to)
    }
}

#[test]
fn whichever_write_fails_what_was_acknowledged_stays() {
    for operation in 0..20 {
        edit_while_failing(operation, Failure::Once);
        edit_while_failing(operation, Failure::ForGood);
    }
}

fn edit_while_failing(operation: isize, failure: Failure) {
    let (_folder, path) = scratch();
    let until_failure = Arc::new(AtomicIsize::new(operation));
    let disk = Box::new(FailingDisk { until_failure: until_failure.clone(), failure });
    let Ok(mut store) = Store::create_on(disk, &path, &Project::default()) else {
        assert!(!path.exists());
        return;
    };
    let mut acknowledged = Project::default();
    let mut in_doubt = None;
    for number in 0..6 {
        let mut changed = acknowledged.clone();
        changed.apply(small_change(number));
        if store.append(&small_change(number)).is_ok() {
            acknowledged = changed;
        } else if failure == Failure::ForGood && in_doubt.is_none() {
            // Where the line can be neither synced nor cut off again, it may stay, whole.
            in_doubt = Some(changed);
        }
        if number % 3 == 2 {
            _ = store.compact(&acknowledged);
        }
    }
    drop(store);
    let found = Store::open(&path).unwrap().project;
    assert!(found == acknowledged || Some(found) == in_doubt, "operation {operation}");
    assert!(until_failure.load(Ordering::SeqCst) < 0, "operation {operation} was never reached");
}

/// Refuses a full sync and the sync of a folder, as SMB does on macOS.
struct Share {
    plain_syncs: Arc<AtomicUsize>,
}

impl Disk for Share {
    fn full_sync(&self, _: &File) -> io::Result<()> {
        #[cfg(unix)]
        return Err(rustix::io::Errno::NOTSUP.into());
        #[cfg(not(unix))]
        return Err(io::ErrorKind::Unsupported.into());
    }

    fn plain_sync(&self, file: &File) -> io::Result<()> {
        self.plain_syncs.fetch_add(1, Ordering::SeqCst);
        RealDisk.plain_sync(file)
    }

    fn sync_folder(&self, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::InvalidInput.into())
    }
}

#[test]
fn a_share_that_refuses_full_and_folder_syncs_still_takes_changes() {
    let (_folder, path) = scratch();
    let plain_syncs = Arc::new(AtomicUsize::new(0));
    let mut project = Project::default();
    let mut store = Store::create_on(Box::new(Share { plain_syncs: plain_syncs.clone() }), &path, &project).unwrap();
    store.append(&small_change(0)).unwrap();
    project.apply(small_change(0));
    store.compact(&project).unwrap();
    assert_eq!(read_whole(&path), project);
    assert_eq!(plain_syncs.load(Ordering::SeqCst), 3);
}
