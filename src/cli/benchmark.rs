//! Measures what cannot be timed from outside. `benches/run` builds this in and calls it.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};

use crate::facade::coverage::{Coverage, CoverageSource, Method};
use crate::facade::planning::Planning;
use crate::facade::prioritize::{Block, Reshape, ResultView, TieChoice};
use crate::facade::register::{OpenForm, TestForm};
use crate::facade::{Cancel, Error, Request, Result, Source, Workspace, replace_file};

const MIDDLE_POSITION: usize = 500;

#[derive(Default)]
struct Figures(String);

impl Figures {
    fn add(&mut self, job: &str, figure: String) {
        self.0 += &format!("{job}\t{figure}\n");
    }

    fn time<T>(&mut self, job: &str, task: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let result = task();
        self.add(job, format!("{:.0} ms", began.elapsed().as_secs_f64() * 1000.0));
        result
    }
}

/// Takes suites of 1,000 and of 20,000 tests, and writes beside them.
pub fn run(large: &Path, huge: &Path) -> Result<String> {
    let mut figures = Figures::default();
    coverage(&mut figures, &large.with_extension("txt"))?;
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
    for (job, figure) in crate::ui::benchmark::frames(&path) {
        figures.add(job, figure);
    }
    Ok(figures.0)
}

fn builder(figures: &mut Figures, suite: &Path) -> Result<()> {
    let view = Workspace::read(&[suite])?.view();
    let cancel = Cancel::default();
    let first = || Planning::new(&view, &Request::default()).inspect(|planning| drop(planning.glimpse()));
    let planning = Arc::new(figures.time("First plan of 1,000 tests", first)?);
    let result = ResultView::of_one(planning.run(Duration::from_secs(1), &cancel)?, &planning)?;
    for (tests, job) in [(1, "Price every gap for one dragged test"), (20, "Price every gap for a block of 20")] {
        let block = Block { share: 0, positions: (MIDDLE_POSITION..MIDDLE_POSITION + tests).collect() };
        figures.time(job, || result.gap_prices(&block));
    }
    let plan = &result.shares[0];
    let largest = plan.groups().into_iter().max_by_key(|group| group.positions.len());
    let key = largest.and_then(|group| group.key).ok_or(Error::new("the suite has no closure group"))?;
    let member = plan.builder(key).offers(MIDDLE_POSITION).free[0].member;
    let choice = Reshape::Tie(0, key, TieChoice::Put { member, position: MIDDLE_POSITION });
    figures.time("One choice in its builder", || result.reshaped(&choice, &cancel))?;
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
    figures.time("List their preconditions", || workspace.view().phrases());
    Ok(())
}

/// Vim's 34,049 statements in blocks, a few of which most tests run and most of which few do.
fn coverage(figures: &mut Figures, matrix: &Path) -> Result<()> {
    const TESTS: u64 = 975;
    const STATEMENTS: usize = 34_049;
    const BLOCK: usize = 8;
    const RARER_EACH_BLOCK: f64 = 0.9982;
    let mut text = String::new();
    for test in 0..TESTS {
        let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(test);
        for block in 0..STATEMENTS.div_ceil(BLOCK) {
            if rng.random_bool(RARER_EACH_BLOCK.powi(block as i32)) {
                for statement in block * BLOCK..STATEMENTS.min((block + 1) * BLOCK) {
                    text += &format!("{statement} ");
                }
            }
        }
        text.push('\n');
    }
    replace_file(matrix, text.as_bytes())?;
    let source = CoverageSource::Files { matrix: matrix.to_owned(), costs: None, faults: None };
    let coverage = figures.time("Read a matrix of 975 tests by 34,049 statements", || Coverage::read(source))?;
    figures.time("Greedy on it", || coverage.order(Method::Greedy, Duration::ZERO, 1, &Cancel::default()))?;
    Ok(())
}
