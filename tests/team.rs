//! Three processes record into one folder while a fourth reads. Some are killed, and a copy of the folder syncs badly.
//!
//! `RUNORDER_TEAM_SEEDS=50` runs more seeds than the usual two.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::Instant;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

const TESTERS: usize = 3;
const TESTS_EACH: usize = 12;
const CYCLE: &str = "Week 1";

type Verdicts = BTreeMap<String, String>;

fn runorder(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_runorder"));
    command.current_dir(folder).args(arguments).stderr(Stdio::null());
    command
}

fn verdict_of(test: usize) -> &'static str {
    ["pass", "fail", "blocked", "skip"][test % 4]
}

/// The tests that have a verdict. `None` while the cycle has not arrived.
fn report(folder: &Path) -> Option<Verdicts> {
    let output = runorder(folder, &["report", "team.runorder", "--cycle", CYCLE, "--json"]).output().unwrap();
    assert!(matches!(output.status.code(), Some(0 | 1)));
    let json: serde_json::Value = serde_json::from_slice(&output.stdout).ok()?;
    let mut verdicts = Verdicts::new();
    for test in json["tests"].as_array().unwrap().iter().filter(|test| test["verdict"] != "not run") {
        let id = test["id"].as_str().unwrap();
        assert_eq!(test["verdict"], verdict_of(id.parse().unwrap()));
        verdicts.insert(id.to_owned(), test["verdict"].to_string());
    }
    Some(verdicts)
}

/// Records each of a tester's verdicts until that is acknowledged. Every other try is killed at some point of its life.
fn record_all(folder: &Path, tester: usize, seed: u64, acknowledged: &Mutex<Vec<String>>) {
    let mut rng = StdRng::seed_from_u64(seed * TESTERS as u64 + tester as u64);
    let file = format!("tester-{tester}.csv");
    let mut usual_time = std::time::Duration::ZERO;
    for test in tester * TESTS_EACH..(tester + 1) * TESTS_EACH {
        fs::write(folder.join(&file), format!("id,verdict,tester\n{test},{},T{tester}\n", verdict_of(test))).unwrap();
        loop {
            let began = Instant::now();
            let mut command = runorder(folder, &["record", "team.runorder", &file, "--cycle", CYCLE]);
            let mut child = command.stdout(Stdio::null()).spawn().unwrap();
            let is_killed = rng.random_bool(0.5);
            if is_killed {
                std::thread::sleep(usual_time.mul_f64(rng.random_range(0.3..1.1)));
                child.kill().unwrap();
            }
            if child.wait().unwrap().success() {
                usual_time = began.elapsed();
                break;
            }
            assert!(is_killed, "recording failed by itself");
        }
        acknowledged.lock().unwrap().push(test.to_string());
    }
}

/// With `rng`, each file comes late, in part or under a second name. Without, all come whole.
fn sync(from: &Path, to: &Path, mut rng: Option<&mut StdRng>) {
    for entry in walkdir::WalkDir::new(from.join("team.runorder.team")).into_iter().flatten() {
        let Ok(mut bytes) = fs::read(entry.path()) else { continue };
        let mut target = to.join(entry.path().strip_prefix(from).unwrap());
        if let Some(rng) = &mut rng {
            match rng.random_range(0..4) {
                0 => continue,
                1 => bytes.truncate(rng.random_range(0..=bytes.len())),
                2 => assert!(target.set_extension("(conflicted copy).lines")),
                _ => {}
            }
        }
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::write(target, bytes).unwrap();
    }
}

fn work_together(seed: u64) {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [shared, far] = [folders[0].path(), folders[1].path()];
    let tests: String = (0..TESTERS * TESTS_EACH).map(|test| format!("{test},Test {test}\n")).collect();
    fs::write(shared.join("tests.csv"), format!("id,description\n{tests}")).unwrap();
    assert!(runorder(shared, &["import", "team.runorder", "tests.csv"]).output().unwrap().status.success());
    fs::copy(shared.join("team.runorder"), far.join("team.runorder")).unwrap();

    let acknowledged = &Mutex::new(Vec::new());
    let mut rng = StdRng::seed_from_u64(seed);
    std::thread::scope(|scope| {
        let testers: Vec<_> =
            (0..TESTERS).map(|tester| scope.spawn(move || record_all(shared, tester, seed, acknowledged))).collect();
        while !testers.iter().all(|tester| tester.is_finished()) {
            let before = acknowledged.lock().unwrap().clone();
            let seen = report(shared).unwrap_or_default();
            assert!(
                before.iter().all(|test| seen.contains_key(test)),
                "seed {seed}: an acknowledged verdict is missing"
            );
            sync(shared, far, Some(&mut rng));
            report(far);
        }
    });

    sync(shared, far, None);
    for folder in [shared, far] {
        assert_eq!(report(folder).unwrap().len(), TESTERS * TESTS_EACH, "seed {seed}");
        let text = runorder(folder, &["report", "team.runorder", "--cycle", CYCLE]).output().unwrap().stdout;
        let each_once = format!(": {TESTS_EACH} executions done");
        assert_eq!(String::from_utf8(text).unwrap().matches(&each_once).count(), TESTERS, "seed {seed}");
    }
}

#[test]
fn every_acknowledged_verdict_counts_once() {
    let seeds = std::env::var("RUNORDER_TEAM_SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        work_together(seed);
    }
}
