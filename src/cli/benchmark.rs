//! Measures what cannot be timed from outside. `benches/run` builds this in and calls it.

use std::path::Path;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};

use crate::facade::coverage::{Method, Subject};
use crate::facade::feedback::Matrix;
use crate::facade::register::{OpenForm, TestForm};
use crate::facade::{Cancel, Error, Planning, Request, Result, Source, Workspace};

#[derive(Default)]
struct Figures(String);

impl Figures {
    fn add(&mut self, job: &str, figure: String) {
        self.0 += &format!("{job}\t{figure}\n");
    }

    fn time<T>(&mut self, job: &str, task: impl FnOnce() -> T) -> T {
        let (began, result) = (Instant::now(), task());
        self.add(job, format!("{:.0} ms", began.elapsed().as_secs_f64() * 1000.0));
        result
    }
}

/// Takes suites of 1,000 and of 20,000 tests, and writes beside them.
pub fn run(large: &Path, huge: &Path) -> Result<String> {
    let mut figures = Figures::default();
    coverage(&mut figures)?;
    builder(&mut figures, large)?;
    import(&mut figures, &large.with_extension("runorder"))?;
    let path = huge.with_extension("runorder");
    Workspace::read(&[huge])?.save_as(&path)?;
    let mut workspace = figures.time("Open a project of 20,000 tests", || Workspace::open(&path))?;
    let view = workspace.view();
    let open = view.test_named("T9").and_then(|test| OpenForm::<TestForm>::of(&view, test));
    let mut open = open.ok_or(Error::new("there is no test T9"))?;
    open.form.description = "Edited".into();
    let edit = open.edit().map_err(|_| Error::new("T9 cannot be saved"))?;
    figures.time("Save one edit in it, with the sync", || workspace.apply(edit))?;
    drop(workspace);
    crate::ui::benchmark::frames(&path).into_iter().for_each(|(job, figure)| figures.add(job, figure));
    Ok(figures.0)
}

fn builder(figures: &mut Figures, suite: &Path) -> Result<()> {
    let workspace = Workspace::read(&[suite])?;
    let first = || Planning::new(workspace.project(), &Request::default()).inspect(|planning| drop(planning.glimpse()));
    let planning = figures.time("First plan of 1,000 tests", first)?;
    planning.run(Duration::from_secs(1), &Cancel::default())?;
    let plan = planning.plan();
    let group = plan.solution.groups().max_by_key(|group| group.problem.len()).ok_or(Error::new("no tests"))?;
    let mut chosen = group.ties.chosen.clone();
    chosen[500] = group.ties.choices(500).pop();
    figures.time("One choice in its builder", || group.narrowed_to(chosen));
    Ok(())
}

fn import(figures: &mut Figures, path: &Path) -> Result<()> {
    let row = |case: usize| {
        let preconditions =
            format!("1. Logged in as role {}\n2. At least {} orders in shop {}", case % 7, case % 3 + 1, case % 900);
        format!(
            "C{case},Case {case},Section {},\"{preconditions}\",\"1. Open it\n2. Delete the order\",It is gone\n",
            case / 50
        )
    };
    let sheet =
        "ID,Title,Section,Preconditions,Steps,Expected Result\n".to_owned() + &(0..10_000).map(row).collect::<String>();
    let mut workspace = Workspace::create(path)?;
    figures.time("Import 10,000 cases", || workspace.import_with(&[Source::Pasted(sheet)], &Default::default()))?;
    figures.time("Open the survey on them", || workspace.view().phrases());
    Ok(())
}

/// Vim's 34,049 statements in blocks, a few of which most tests run and most of which few do.
fn coverage(figures: &mut Figures) -> Result<()> {
    const STATEMENTS: usize = 34_049;
    const BLOCK: usize = 8;
    let covered = |test: usize| {
        let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(test as u64);
        let blocks =
            (0..STATEMENTS.div_ceil(BLOCK)).filter(move |&block| rng.random_bool(0.9982f64.powi(block as i32)));
        blocks.flat_map(|block| block * BLOCK..STATEMENTS.min((block + 1) * BLOCK))
    };
    let text: String =
        (0..975).flat_map(|test| covered(test).map(|item| format!("{item} ")).chain(["\n".into()])).collect();
    let (began, _) = (Instant::now(), Matrix::parse(&text)?);
    figures.add(
        "Read a matrix of Vim's size",
        format!("{:.0} MB/s", text.len() as f64 / 1e6 / began.elapsed().as_secs_f64()),
    );
    for (tests, job) in [(975, "Greedy on 975 tests by 34,049 statements"), (9750, "Greedy on ten times the tests")] {
        let coverage = Matrix::of_named((0..tests).map(|test| (test.to_string(), covered(test))))?;
        let subject = Subject { coverage, costs: (0..tests).map(|test| (test % 9 + 1) as f64).collect(), faults: None };
        figures.time(job, || subject.order(Method::Greedy, Duration::ZERO, 1, &Cancel::default()));
    }
    let status = std::fs::read_to_string("/proc/self/status").map_err(Error::new)?;
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<usize>().ok());
    figures.add("Most memory used for those", format!("{} MB", peak.unwrap_or(0) / 1024));
    Ok(())
}
