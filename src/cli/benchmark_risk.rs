//! Times the estimate of risk on the largest project that is allowed, run in full every week for a year. Needs Linux.

use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::facade::cycle::RecordRequest;
use crate::facade::planning::Planning;
use crate::facade::{Edit, Error, Prefer, Request, Result, Workspace, replace_file};

const TESTS: usize = 20_000;
const TESTS_A_SECTION: usize = 40;
const CYCLES: usize = 52;
const FAILURE_RATE: f64 = 0.04;
const WORDS_IN_THE_LANGUAGE: f64 = 5000.0;
const LINES_OF_CHANGES: usize = 50;
const REPEATS: usize = 5;

/// Writes its tables into `folder`.
pub fn run(folder: &Path) -> Result<String> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let view = a_year_of_cycles(&folder.join("table.csv"), &mut rng)?.view();
    // With one test chosen, all the time goes to the estimate, which is always of the whole project.
    let by_verdicts = Request { tests: vec!["T1".into()], prefer: Prefer::Risk, ..Request::default() };
    let changed = (0..LINES_OF_CHANGES).map(|_| words(8, &mut rng) + "\n").collect();
    let with_changes = Request { changed, ..by_verdicts.clone() };
    let mut figures = String::new();
    for (job, request) in [("Estimate every test's risk", by_verdicts), ("The same with changes", with_changes)] {
        let mut times = Vec::new();
        for _ in 0..REPEATS {
            let before = processor_seconds()?;
            Planning::new(&view, &request)?;
            times.push(processor_seconds()? - before);
        }
        times.sort_by(f64::total_cmp);
        figures += &format!("{job}\t{:.2} s of processor time\n", times[REPEATS / 2]);
    }
    Ok(figures)
}

fn a_year_of_cycles(table: &Path, rng: &mut Xoshiro256PlusPlus) -> Result<Workspace> {
    let mut tests = "id,suite,description,steps\n".to_owned();
    for test in 0..TESTS {
        tests += &format!("T{test},Area {},{},{}\n", test / TESTS_A_SECTION, words(6, rng), words(40, rng));
    }
    replace_file(table, tests.as_bytes())?;
    let mut workspace = Workspace::read(&[table])?;
    for week in 1..=CYCLES {
        let mut verdicts = "id,verdict\n".to_owned();
        for test in 0..TESTS {
            verdicts += &format!("T{test},{}\n", if rng.random_bool(FAILURE_RATE) { "fail" } else { "pass" });
        }
        replace_file(table, verdicts.as_bytes())?;
        workspace.apply(Edit::record_file(RecordRequest::new(table, &format!("Week {week}"))))?;
    }
    Ok(workspace)
}

/// A few are common and most are rare, as by Zipf's law.
fn words(count: usize, rng: &mut Xoshiro256PlusPlus) -> String {
    (0..count).map(|_| format!("w{:.0}x ", WORDS_IN_THE_LANGUAGE.powf(rng.random()))).collect()
}

/// Of all threads together, so other work on the machine hardly counts.
fn processor_seconds() -> Result<f64> {
    /// The user time is this field of `stat`, and the system time the next.
    const USER_TIME: usize = 13;
    const TICKS_A_SECOND: f64 = 100.0;
    let stat = std::fs::read_to_string("/proc/self/stat").map_err(Error::new)?;
    let ticks = stat.split(' ').skip(USER_TIME).take(2).filter_map(|field| field.parse::<f64>().ok());
    Ok(ticks.sum::<f64>() / TICKS_A_SECOND)
}
