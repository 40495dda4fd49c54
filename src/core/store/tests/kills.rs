use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use rand::RngExt;

use super::{put, scratch};
use crate::core::model::{Change, Id, Project, TestCase};
use crate::core::random::rng;
use crate::core::store::{Store, read};
use crate::testing::repeats;

/// Set for the child process, to the project that it writes.
const CHILD: &str = "RUNORDER_WRITE_UNTIL_KILLED";

/// A large change, a small one or a removal. Each keeps its own number in the first test.
fn numbered_change(number: u64) -> Change {
    let test = |id: u64| TestCase { id: format!("T{id}"), description: number.to_string(), ..TestCase::default() };
    let mut edits = vec![put(1, test(1))];
    match number % 3 {
        0 => edits.extend((2..60).map(|id| put(id, test(id)))),
        1 => edits.push(put(100, test(100))),
        _ => edits.extend([(Id(2), None), (Id(100), None)]),
    }
    Change { label: String::new(), edits }
}

fn changes_in(project: &Project) -> u64 {
    project.tests.get(Id(1)).map_or(0, |test| test.description.parse().unwrap())
}

/// Prints the number of each change once it is acknowledged.
fn write_until_killed(path: &Path) {
    let mut opened = Store::open(path).unwrap();
    for number in changes_in(&opened.project) + 1.. {
        opened.store.append(&numbered_change(number)).unwrap();
        opened.project.apply(numbered_change(number));
        eprintln!("{number}");
        if number % 7 == 0 {
            opened.store.compact(&opened.project).unwrap();
        }
    }
}

/// Gives the number of the last change that the child acknowledged.
fn write_and_kill(path: &Path, delay: Duration) -> u64 {
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args(["a_kill_at_any_moment_loses_nothing_acknowledged", "--nocapture"])
        .env(CHILD, path)
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut numbers = lines.map(|line| line.unwrap().parse::<u64>().unwrap());
    let first = numbers.next().unwrap();
    std::thread::sleep(delay);
    child.kill().unwrap();
    child.wait().unwrap();
    numbers.fold(first, u64::max)
}

#[test]
fn a_kill_at_any_moment_loses_nothing_acknowledged() {
    if let Some(path) = std::env::var_os(CHILD) {
        write_until_killed(Path::new(&path));
    }
    let (_folder, path) = scratch();
    let mut expected = Project::default();
    drop(Store::create(&path, &expected).unwrap());
    let mut rng = rng(1, 0);
    for _ in 0..repeats("RUNORDER_KILLS", 25) {
        let acknowledged = write_and_kill(&path, Duration::from_micros(rng.random_range(0..60_000)));
        let (found, _) = read(&fs::read(&path).unwrap()).unwrap();
        assert!((acknowledged..=acknowledged + 1).contains(&changes_in(&found)));
        for number in changes_in(&expected) + 1..=changes_in(&found) {
            expected.apply(numbered_change(number));
        }
        assert_eq!(found, expected);
    }
}
