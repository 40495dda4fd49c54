use std::fs;

use super::{scratch, small_change, small_file};
use crate::ErrorKind;
use crate::core::model::Project;
use crate::core::store::Store;
use crate::core::store::file::beside;

#[test]
fn a_second_opener_reads_only() {
    let (_folder, path) = scratch();
    let states = small_file(&path);
    let first = Store::open(&path).unwrap();
    let mut second = Store::open(&path).unwrap();
    assert_eq!(first.store.why_read_only(), None);
    assert_eq!(second.store.why_read_only(), Some("it is open in another Runorder"));
    assert_eq!(second.project, states[3].project);
    assert_eq!(second.store.append(&small_change(9)).unwrap_err().kind(), ErrorKind::Locked);
}

#[test]
fn a_file_replaced_underneath_is_not_written_over() {
    let (folder, path) = scratch();
    let mut store = Store::create(&path, &Project::default()).unwrap();
    small_file(&folder.path().join("other"));
    fs::rename(folder.path().join("other"), &path).unwrap();
    let theirs = fs::read(&path).unwrap();
    assert!(store.append(&small_change(0)).unwrap_err().to_string().contains("replaced"));
    assert_eq!(fs::read(&path).unwrap(), theirs);
}

#[test]
fn a_new_time_alone_does_not_stop_writing_and_other_bytes_of_the_same_length_do() {
    let (_folder, path) = scratch();
    small_file(&path);
    let touch = |days: u64| {
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(days * 86_400);
        fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    };
    let mut opened = Store::open(&path).unwrap();
    touch(10_000);
    opened.store.append(&small_change(7)).unwrap();
    touch(10_001);
    opened.store.compact(&opened.project).unwrap();
    touch(10_002);
    opened.store.append(&small_change(8)).unwrap();

    let mut bytes = fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() = b' ';
    fs::write(&path, bytes).unwrap();
    touch(10_003);
    assert!(opened.store.append(&small_change(9)).unwrap_err().to_string().contains("changed"));
}

#[test]
fn where_no_lock_can_be_made_the_project_opens_read_only() {
    let (_folder, path) = scratch();
    let states = small_file(&path);
    // A folder in the lock's place stops root too, which a read-only folder does not.
    fs::remove_file(beside(&path, "lock")).unwrap();
    fs::create_dir(beside(&path, "lock")).unwrap();
    let opened = Store::open(&path).unwrap();
    assert_eq!(opened.project, states[3].project);
    assert!(opened.store.why_read_only().unwrap().contains("cannot be written to"));
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_to_a_project_stays_one_through_compaction() {
    let (folder, path) = scratch();
    small_file(&path);
    let link = folder.path().join("link.runorder");
    std::os::unix::fs::symlink(&path, &link).unwrap();
    let mut opened = Store::open(&link).unwrap();
    opened.store.append(&small_change(9)).unwrap();
    opened.project.apply(small_change(9));
    opened.store.compact(&opened.project).unwrap();
    assert!(link.is_symlink());
    assert_eq!(super::read_whole(&path), opened.project);
}
