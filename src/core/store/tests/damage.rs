use std::fs;

use super::{read_whole, scratch, small_change, small_file};
use crate::ErrorKind;
use crate::core::store::{Store, read};

#[test]
fn a_file_cut_at_any_byte_keeps_every_whole_change_and_goes_on() {
    let (_folder, path) = scratch();
    let states = small_file(&path);
    let bytes = fs::read(&path).unwrap();
    for length in 0..=bytes.len() {
        fs::write(&path, &bytes[..length]).unwrap();
        let Some(last_whole) = states.iter().rfind(|state| state.length <= length) else {
            if let Ok(opened) = Store::open(&path) {
                assert!(opened.store.why_read_only().is_some(), "cut at {length}");
            }
            assert_eq!(fs::read(&path).unwrap(), &bytes[..length]);
            continue;
        };
        let mut opened = Store::open(&path).unwrap();
        assert_eq!(opened.project, last_whole.project);
        assert_eq!(opened.notices.is_empty(), last_whole.length == length);
        opened.store.append(&small_change(9)).unwrap();
        opened.project.apply(small_change(9));
        assert_eq!(read_whole(&path), opened.project);
    }
}

#[test]
fn a_file_with_windows_line_ends_opens_whole_and_goes_on() {
    let (_folder, path) = scratch();
    let mut expected = small_file(&path).pop().unwrap().project;
    fs::write(&path, fs::read_to_string(&path).unwrap().replace('\n', "\r\n")).unwrap();
    Store::open(&path).unwrap().store.append(&small_change(9)).unwrap();
    expected.apply(small_change(9));
    assert_eq!(read_whole(&path), expected);
}

#[test]
fn a_flipped_byte_is_never_wrong_in_silence() {
    let (_folder, path) = scratch();
    let states = small_file(&path);
    let bytes = fs::read(&path).unwrap();
    for at in 0..bytes.len() {
        for flip in [0x01, 0x20, 0xff] {
            let mut damaged = bytes.clone();
            damaged[at] ^= flip;
            match read(&damaged) {
                Ok((project, None)) => assert_eq!(project, states[3].project, "byte {at}"),
                Ok((project, Some(_))) => assert!(project == states[2].project && at >= states[2].length, "byte {at}"),
                Err(error) => assert!(matches!(error.kind(), ErrorKind::Damaged | ErrorKind::Newer), "{error}"),
            }
        }
    }
}

#[test]
fn a_damaged_file_is_never_written_to() {
    let (_folder, path) = scratch();
    let states = small_file(&path);
    let bytes = fs::read(&path).unwrap();
    for at in 0..states[2].length {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x01;
        fs::write(&path, &damaged).unwrap();
        if let Ok(mut opened) = Store::open(&path) {
            assert_eq!(opened.store.append(&small_change(9)).unwrap_err().kind(), ErrorKind::Damaged, "byte {at}");
        }
        assert_eq!(fs::read(&path).unwrap(), damaged);
    }
}
