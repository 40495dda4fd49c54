use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, Ordering};

use rand::RngExt;

use super::*;
use crate::facade::{Edit, Workspace};
use crate::model::{Id, Record, TestCase};
use crate::testing::{project, repeats};

/// Written by the first release. It is never written again: every later release must open it.
const FORMAT_1: &[u8] = include_bytes!("../../tests/fixtures/format-1.runorder");

fn renaming(number: usize) -> Change {
    let test = TestCase { id: format!("T{number} é\n\"x\""), ..TestCase::default() };
    Change {
        label: "edit".into(),
        edits: vec![
            (Id(1), Some(test.clone().into())),
            (Id(number as u64 + 2), Some(TestCase { id: number.to_string(), ..test }.into())),
        ],
    }
}

/// A file with a snapshot and three changes; and its length and its project after each.
fn small_file(path: &Path) -> Vec<(usize, Project)> {
    let mut project = project(&["id,needs\nA,1 Email\n"]);
    let mut store = Store::create(path, &project).unwrap();
    let mut states = vec![(fs::read(path).unwrap().len(), project.clone())];
    for change in (0..3).map(renaming) {
        store.append(&change).unwrap();
        project.apply(change);
        states.push((fs::read(path).unwrap().len(), project.clone()));
    }
    states
}

fn scratch() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("team.runorder");
    (folder, path)
}

#[test]
fn a_file_cut_at_any_byte_keeps_every_whole_change_and_goes_on() {
    let (_folder, path) = scratch();
    let (states, bytes) = (small_file(&path), fs::read(&path).unwrap());
    for length in 0..=bytes.len() {
        fs::write(&path, &bytes[..length]).unwrap();
        let Some((whole, expected)) = states.iter().rfind(|(end, _)| *end <= length) else {
            assert!(Store::open(&path).map_or(true, |opened| opened.store.why_read_only().is_some()), "{length}");
            assert_eq!(fs::read(&path).unwrap(), &bytes[..length]);
            continue;
        };
        let Opened { mut store, mut project, notice } = Store::open(&path).unwrap();
        assert_eq!((&project, notice.is_some()), (expected, *whole != length));
        store.append(&renaming(9)).unwrap();
        project.apply(renaming(9));
        assert_eq!(read(&fs::read(&path).unwrap()), Ok((project, None)));
    }
}

#[test]
fn a_file_with_windows_line_ends_opens_whole_and_goes_on() {
    let (_folder, path) = scratch();
    let mut expected = small_file(&path).pop().unwrap().1;
    fs::write(&path, fs::read_to_string(&path).unwrap().replace('\n', "\r\n")).unwrap();
    Store::open(&path).unwrap().store.append(&renaming(9)).unwrap();
    expected.apply(renaming(9));
    assert_eq!(read(&fs::read(&path).unwrap()), Ok((expected, None)));
}

#[test]
fn a_flipped_byte_is_never_wrong_in_silence() {
    let (_folder, path) = scratch();
    let (states, bytes) = (small_file(&path), fs::read(&path).unwrap());
    for (at, flip) in (0..bytes.len()).flat_map(|at| [(at, 0x01), (at, 0x20), (at, 0xff)]) {
        let mut damaged = bytes.clone();
        damaged[at] ^= flip;
        match read(&damaged) {
            Ok((project, None)) => assert_eq!(project, states[3].1, "{at}"),
            Ok((project, Some(_))) => assert!(project == states[2].1 && at >= states[2].0, "{at}"),
            Err(_) if flip == 0x01 => {
                fs::write(&path, &damaged).unwrap();
                assert!(Store::open(&path).map_or(true, |mut opened| opened.store.append(&renaming(9)).is_err()));
                assert_eq!(fs::read(&path).unwrap(), damaged);
            }
            Err(_) => {}
        }
    }
}

/// Fails one operation, or all from that one on. A failed write leaves half of its bytes, as on a full disk.
struct FailingDisk {
    until_failure: Arc<AtomicIsize>,
    stays_broken: bool,
}

impl FailingDisk {
    fn check(&self) -> io::Result<()> {
        let left = self.until_failure.fetch_sub(1, Ordering::SeqCst);
        if left == 0 || (left < 0 && self.stays_broken) { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
    }
}

impl Disk for FailingDisk {
    fn write(&self, file: &mut File, bytes: &[u8]) -> io::Result<()> {
        let outcome = self.check();
        RealDisk.write(file, &bytes[..if outcome.is_ok() { bytes.len() } else { bytes.len() / 2 }]).and(outcome)
    }

    fn sync(&self, _: &File) -> io::Result<()> {
        self.check()
    }

    fn cut(&self, file: &File, length: u64) -> io::Result<()> {
        self.check().and_then(|()| RealDisk.cut(file, length))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.check().and_then(|()| RealDisk.rename(from, to))
    }
}

#[test]
fn whichever_write_fails_what_was_acknowledged_stays() {
    for (failing, stays_broken) in (0..20).flat_map(|failing| [(failing, false), (failing, true)]) {
        let ((_folder, path), until_failure) = (scratch(), Arc::new(AtomicIsize::new(failing)));
        let disk = Box::new(FailingDisk { until_failure: until_failure.clone(), stays_broken });
        let Ok(mut store) = Store::create_on(disk, &path, &Project::default()) else {
            assert!(!path.exists());
            continue;
        };
        let (mut project, mut in_doubt) = (Project::default(), None);
        for number in 0..6 {
            let mut changed = project.clone();
            changed.apply(renaming(number));
            match store.append(&renaming(number)) {
                Ok(()) => project = changed,
                // Where the line can be neither synced nor cut off again, it may stay, whole.
                Err(_) => in_doubt = in_doubt.or(stays_broken.then_some(changed)),
            }
            if number % 3 == 2 {
                _ = store.compact(&project);
            }
        }
        drop(store);
        let opened = Store::open(&path).unwrap();
        assert!(opened.project == project || Some(opened.project) == in_doubt, "operation {failing}");
        assert!(until_failure.load(Ordering::SeqCst) < 0, "operation {failing} was never reached");
    }
}

#[test]
fn a_second_opener_reads_only() {
    let (_folder, path) = scratch();
    let states = small_file(&path);
    let (first, mut second) = (Store::open(&path).unwrap(), Store::open(&path).unwrap());
    assert_eq!(
        (first.store.why_read_only(), second.store.why_read_only()),
        (None, Some("it is open in another Runorder"))
    );
    assert!(second.project == states[3].1 && second.store.append(&renaming(9)).is_err());
}

#[test]
fn a_file_replaced_underneath_is_not_written_over() {
    let (folder, path) = scratch();
    let (mut workspace, _) = (Workspace::create(&path).unwrap(), small_file(&folder.path().join("other")));
    fs::rename(folder.path().join("other"), &path).unwrap();
    let (theirs, test) = (fs::read(&path).unwrap(), || {
        Edit::SaveTest(None, Box::new(TestCase { id: "A".into(), ..TestCase::default() }), Vec::new())
    });
    assert!(workspace.apply(test()).unwrap_err().to_string().contains("replaced"));
    assert!(fs::read(&path).unwrap() == theirs && workspace.test_ids().is_empty());
    workspace.save_as(&folder.path().join("mine.runorder")).unwrap();
    assert!(workspace.apply(test()).is_ok());
}

#[test]
fn where_no_lock_can_be_made_the_project_opens_read_only() {
    let (_folder, path) = scratch();
    let states = small_file(&path);
    // A folder in the lock's place stops root too, which a read-only folder does not.
    fs::remove_file(beside(&path, "lock")).and_then(|()| fs::create_dir(beside(&path, "lock"))).unwrap();
    let opened = Store::open(&path).unwrap();
    assert!(opened.project == states[3].1 && opened.store.why_read_only().unwrap().contains("cannot be written to"));
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let (_folder, path) = scratch();
    fs::write(&path, "runorder project, format 2\nanything").unwrap();
    assert!(Store::open(&path).err().unwrap().to_string().contains("newer Runorder"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "runorder project, format 2\nanything");
}

#[test]
fn the_first_format_opens_whole() {
    let (project, notice) = read(FORMAT_1).unwrap();
    let snapshot = read(&FORMAT_1[..lines::read(FORMAT_1).unwrap().snapshot_length]).unwrap().0;
    let kinds = |records: Vec<(Id, Record)>| {
        records.iter().map(|(_, record)| std::mem::discriminant(record)).collect::<std::collections::HashSet<_>>().len()
    };
    let of_snapshot: Vec<_> = snapshot.records().collect();
    let of_journal = project.records().filter(|record| !of_snapshot.contains(record)).collect();
    assert_eq!((kinds(of_journal), kinds(of_snapshot), notice), (10, 10, None));
    let test = project.tests.named("A").unwrap().1.to_form();
    let cells = "A|Mail > Inbox|Mail|Письмо 邮件|Signed in|1. Open|1. It opens|\
        2 Email; at least 1 Build @ AUX; Screen = home|\
        +1 Email; Screen = ?; reset @ AUX|PUT 2|DBMS = mysql; Profile|Headset|\
        Pair|B|90.5|2.5|yes|REQ-1|Reads mail|yes|yes";
    assert_eq!(test.cells().join("|"), cells);
    let runs = crate::run::RunView::all(&project);
    let (first, outcome) = (&runs[0].rows[0].1, &runs[0].rows[0].1.outcome);
    assert_eq!(
        (runs.len(), &*runs[0].run.tester, &*outcome.note, &outcome.defects[..]),
        (2, "Tester 1", "Slow", &["BUG-1".to_owned()][..])
    );
    assert_eq!(
        (first.tasks[0].sentence(), first.tasks[0].measured.map(|time| time.0)),
        ("Set up DBMS = mysql".into(), Some(7000))
    );
    assert!(project.plans.values().all(|plan| !crate::facade::is_outdated(&project, plan)));
    assert_eq!(read(&lines::snapshot(&project, 1).unwrap().0), Ok((project, None)));
}

/// An edit, an import of many tests, or a step of a run. Each keeps the count of all so far in its first record.
fn numbered_change(number: usize) -> Change {
    let test = |id: usize| TestCase { id: format!("T{id}"), description: number.to_string(), ..TestCase::default() };
    let mut edits = vec![(Id(1), Some(test(1).into()))];
    match number % 3 {
        0 => edits.extend((2..60).map(|id| (Id(id as u64), Some(test(id).into())))),
        1 => edits.extend(
            read(FORMAT_1)
                .unwrap()
                .0
                .run_steps
                .values()
                .map(|step| (Id(100), Some(crate::model::RunStep { position: number, ..(**step).clone() }.into()))),
        ),
        _ => edits.extend([(Id(2), None), (Id(100), None)]),
    }
    Change { label: String::new(), edits }
}

fn changes_in(project: &Project) -> usize {
    project.tests.get(Id(1)).map_or(0, |test| test.description.parse().unwrap())
}

#[test]
fn a_kill_at_any_moment_loses_nothing_acknowledged() {
    const CHILD: &str = "RUNORDER_WRITE_UNTIL_KILLED";
    if let Some(path) = std::env::var_os(CHILD) {
        let Opened { mut store, mut project, .. } = Store::open(Path::new(&path)).unwrap();
        for number in changes_in(&project) + 1.. {
            store.append(&numbered_change(number)).unwrap();
            project.apply(numbered_change(number));
            eprintln!("{number}");
            if number % 7 == 0 {
                store.compact(&project).unwrap();
            }
        }
    }
    let ((_folder, path), mut rng, mut expected) = (scratch(), crate::plan::rng(1, 0), Project::default());
    drop(Store::create(&path, &expected).unwrap());
    for _ in 0..repeats("RUNORDER_KILLS", 25) {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child
            .args(["a_kill_at_any_moment", "--nocapture"])
            .env(CHILD, &path)
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let mut child = child.spawn().unwrap();
        let mut said =
            BufReader::new(child.stderr.take().unwrap()).lines().map(|line| line.unwrap().parse::<usize>().unwrap());
        let first = said.next().unwrap();
        std::thread::sleep(std::time::Duration::from_micros(rng.random_range(0..60_000)));
        child.kill().and_then(|()| child.wait()).unwrap();
        let (acknowledged, found) = (said.fold(first, usize::max), read(&fs::read(&path).unwrap()).unwrap().0);
        assert!((acknowledged..=acknowledged + 1).contains(&changes_in(&found)));
        (changes_in(&expected) + 1..=changes_in(&found)).for_each(|number| _ = expected.apply(numbered_change(number)));
        assert_eq!(found, expected);
    }
}
