//! The folder beside a project that holds its cycles, the testers' shares of them, their attempts and attachments.
//!
//! Each process appends to files of its own. Everyone's files may arrive in any order, in part or twice, and add up to
//! the same records. `docs/project-file.md` gives the layout.

mod arrivals;
pub mod attachments;
mod copy;
mod own_file;
pub mod proposals;
mod shares;
mod stamped;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use self::arrivals::Arrivals;
pub(super) use self::copy::copy_into;
use self::own_file::OwnFile;
use self::shares::Shares;
pub(super) use self::stamped::Stamped;
use self::stamped::{BATCH_FORMAT, Stamps};
use super::format3::{self, ShareLine, StampedLine};
use super::{checked_line, format2};
use crate::core::model::cycle::Cycle;
use crate::core::model::{Change, Problem, Project, Record, TeamFolderMark, counted};
use crate::error::{At, Result};

const VERDICTS: &str = "verdicts";
const RUNS: &str = "runs";
/// Only format 2 wrote there.
const CYCLES: &str = "cycles";

/// The number on a line in RON: every line of a run, and all that format 2 wrote.
const RON_FORMAT: usize = 1;

/// The runs of older cycles are read only within these limits; their verdicts always are. That keeps a year quick to open.
const FEWEST_CYCLES_WITH_RUNS: usize = 4;
const MOST_BYTES_OF_RUNS: u64 = 8_000_000;

pub struct TeamFolder {
    path: PathBuf,
    arrivals: Arrivals,
    stamps: Stamps,
    shares: Shares,
    results_of_format_2: format2::Results,
    /// By the folder that each is in.
    own_files: BTreeMap<PathBuf, OwnFile>,
}

/// What a change comes to in the folder.
#[derive(Default)]
struct Lines {
    records: Vec<Stamped>,
    /// Each with the name of its cycle.
    of_shares: Vec<(String, shares::Line)>,
    tester: String,
}

enum VerdictLine {
    Batch(Vec<Stamped>),
    OfFormat2(Box<format2::ResultLine>),
}

impl TeamFolder {
    /// Reads the folder beside `project_file` into `project`. The folder is made only when something is written to it.
    pub fn open(project_file: &Path, project: &mut Project) -> Self {
        let mut folder = Self::unread(project_file);
        let migrated = Lines::of_migrated(project);
        *project = project.without_team_records();
        folder.stamps.merge(migrated.records, project);
        for (_, line) in migrated.of_shares {
            folder.shares.merge(line);
        }
        folder.refresh(project);
        folder.shares.put_into(project);
        folder
    }

    fn unread(project_file: &Path) -> Self {
        Self {
            path: Self::path_beside(project_file),
            arrivals: Arrivals::default(),
            stamps: Stamps::default(),
            shares: Shares::default(),
            results_of_format_2: format2::Results::default(),
            own_files: BTreeMap::new(),
        }
    }

    pub fn path_beside(project_file: &Path) -> PathBuf {
        // Two names for one project must meet at one folder.
        let project_file = project_file.canonicalize().unwrap_or_else(|_| project_file.to_owned());
        project_file.with_added_extension("team")
    }

    /// Reads what has arrived since the last call into `project`. Says whether there was anything new.
    pub fn refresh(&mut self, project: &mut Project) -> bool {
        for file in self.own_files.values_mut() {
            // A failure shows at the next write, which tries again.
            file.restore_if_changed().ok();
        }
        self.arrivals.look_again();
        let records = self.new_records();
        let mut has_news = self.stamps.merge(records, project);
        for folder in self.run_folders_to_read(project) {
            for line in self.arrivals.new_lines(&folder, read_ron::<ShareLine>) {
                has_news |= self.shares.merge(line.into());
            }
        }
        if has_news {
            self.shares.put_into(project);
        }
        has_news
    }

    fn new_records(&mut self) -> Vec<Stamped> {
        let mut records = Vec::new();
        for folder in self.folders_named(CYCLES) {
            let lines = self.arrivals.new_lines(&folder, read_ron::<StampedLine<format3::Cycle>>);
            records.extend(lines.into_iter().map(Stamped::from));
        }
        let mut results = Vec::new();
        for folder in self.folders_named(VERDICTS) {
            for line in self.arrivals.new_lines(&folder, read_verdict_line) {
                match line {
                    VerdictLine::Batch(batch) => records.extend(batch),
                    VerdictLine::OfFormat2(result) => results.push(*result),
                }
            }
        }
        records.extend(self.results_of_format_2.attempts_of(results));
        records
    }

    /// Where two computers made a folder at once, a syncing tool may keep both: `verdicts` and `verdicts (1)`.
    fn folders_named(&self, name: &str) -> Vec<PathBuf> {
        let mut folders = vec![self.path.join(name)];
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if entry.file_name() != name && entry.file_name().display().to_string().starts_with(name) {
                folders.push(entry.path());
            }
        }
        folders
    }

    /// What could not be read, and the verdicts that other lines speak of and that are not here.
    pub fn problems(&self, project: &Project) -> Vec<Problem> {
        let mut problems = self.arrivals.problems(&self.path);
        if !project.team_folder_marks.is_empty() && project.dismissals.get(TeamFolderMark::PROBLEM).is_none() {
            let name = self.path.file_name().unwrap_or_default().display();
            let cause = format!("The team folder \"{name}\" has not come with the project");
            problems.push(Problem { id: TeamFolderMark::PROBLEM, ..Problem::new(&cause, 0) });
        }
        let mut missing = self.shares.steps_with_lost_verdicts();
        for attempt in project.attempts.values() {
            missing.extend(attempt.follows.iter().filter(|&&id| project.attempts.get(id).is_none()));
        }
        missing.sort_unstable();
        missing.dedup();
        if !missing.is_empty() {
            let bytes: Vec<u8> = missing.iter().flat_map(|id| id.0.to_le_bytes()).collect();
            let cause = format!("The team folder lacks {} that a tester has seen", counted(missing.len(), "verdict"));
            problems.push(Problem::new(&cause, crc32fast::hash(&bytes)));
        }
        problems
    }

    /// Stores a change to the team's records and applies it. Gives the change that takes it back.
    pub fn store(&mut self, project: &mut Project, change: Change) -> Result<Change> {
        let mut lines = Lines::default();
        let mut runs_and_steps = Vec::new();
        for (id, listed) in &change.edits {
            match listed.clone().or_else(|| project.record(*id)).map(|listed| listed.record) {
                Some(Record::Run(_) | Record::RunStep(_)) => runs_and_steps.push(*id),
                _ => lines.records.push(self.stamps.next_version(*id, listed.clone())),
            }
        }
        let mut after = project.clone();
        let inverse = after.apply(change);
        for (run, line) in self.shares.lines_for(project, &after, &runs_and_steps) {
            lines.tester.clone_from(&run.tester);
            lines.of_shares.push((run.cycle.clone(), line));
        }

        // Verdicts go before runs, so that a kill in between loses at most a tick.
        self.write_records(&lines)?;
        self.stamps.merge(std::mem::take(&mut lines.records), project);
        let written = self.write_shares(&lines);
        if written.is_ok() {
            for (_, line) in lines.of_shares {
                self.shares.merge(line);
            }
        }
        self.shares.put_into(project);
        written.map(|()| inverse)
    }

    /// Gives a new project file a folder with all that `project` has of the team's, and with all that `old` holds.
    pub fn create(project_file: &Path, project: &mut Project, old: Option<&Self>) -> Result<Self> {
        let target = Self::path_beside(project_file);
        if let Some(old) = old {
            copy_into(&old.path, &target).at(target.display())?;
        }
        let mut stored = project.without_team_records();
        let mut folder = Self::open(project_file, &mut stored);
        // The old folder may be out of reach, which is one reason to save elsewhere.
        let mut missing = Change::default();
        for (id, listed) in project.records() {
            if stored.record(id).is_none() {
                missing.edits.push((id, Some(listed)));
            }
        }
        folder.store(&mut stored, missing)?;
        *project = stored;
        Ok(folder)
    }

    fn write_records(&mut self, lines: &Lines) -> Result<()> {
        if lines.records.is_empty() {
            return Ok(());
        }
        self.append(self.path.join(VERDICTS), &lines.tester, &stamped::write_batch(&lines.records)?)
    }

    fn write_shares(&mut self, lines: &Lines) -> Result<()> {
        let mut by_folder: BTreeMap<PathBuf, String> = BTreeMap::new();
        for (cycle, line) in &lines.of_shares {
            let text = checked_line::write(RON_FORMAT, &ShareLine::from(line))?;
            by_folder.entry(self.run_folder(cycle)).or_default().push_str(&text);
        }
        for (folder, text) in by_folder {
            self.append(folder, &lines.tester, &text)?;
        }
        Ok(())
    }

    /// The lines are on disk when this returns `Ok`.
    fn append(&mut self, folder: PathBuf, tester: &str, lines: &str) -> Result<()> {
        let file = self.own_files.entry(folder.clone()).or_insert_with(|| OwnFile::new(folder, tester));
        file.append(lines).at(format_args!("the change was not saved in {}", self.path.display()))
    }

    fn run_folder(&self, cycle: &str) -> PathBuf {
        self.path.join(RUNS).join(format!("{:016x}", Cycle::id_of(cycle).0))
    }

    /// The runs of a cycle that has no record are always read, since its age is not known.
    fn run_folders_to_read(&self, project: &Project) -> Vec<PathBuf> {
        let mut folders = FxHashSet::default();
        for runs in self.folders_named(RUNS) {
            match fs::read_dir(&runs) {
                Ok(entries) => folders.extend(entries.flatten().filter(|it| !it.path().is_file()).map(|it| it.path())),
                // Reading it names the fault, if it is there at all.
                Err(_) => _ = folders.insert(runs),
            }
        }
        let mut newer_cycles = 0;
        let mut bytes = 0;
        for cycle in project.cycles.values().rev() {
            let folder = self.run_folder(&cycle.name);
            if newer_cycles >= FEWEST_CYCLES_WITH_RUNS && bytes > MOST_BYTES_OF_RUNS {
                folders.remove(&folder);
            } else if folders.contains(&folder) && cycle.removed_with.is_none() {
                newer_cycles += 1;
                bytes += bytes_in(&folder);
            }
        }
        folders.into_iter().collect()
    }
}

/// Writes the runs and attempts that migrating a project file has left in `project`. Doing so twice changes nothing.
pub(super) fn keep_migrated(project_file: &Path, project: &Project) -> Result<()> {
    let mut folder = TeamFolder::unread(project_file);
    let lines = Lines::of_migrated(project);
    folder.write_records(&lines)?;
    folder.write_shares(&lines)
}

impl Lines {
    /// With stamps that are the same on every computer, and before any that a clock gives.
    fn of_migrated(project: &Project) -> Self {
        let mut records = Vec::new();
        for (id, listed) in Project::default().with_team_records_of(project).records() {
            if matches!(listed.record, Record::Attempt(_) | Record::TestText(_)) {
                records.push(Stamped { id, stamp: 0, listed: Some(listed) });
            }
        }
        Self { records, of_shares: shares::lines_of_migrated(project), tester: String::new() }
    }
}

fn read_ron<T: serde::de::DeserializeOwned>(number: usize, value: &str) -> Option<T> {
    if number == RON_FORMAT { ron::from_str(value).ok() } else { None }
}

fn read_verdict_line(number: usize, value: &str) -> Option<VerdictLine> {
    if number == BATCH_FORMAT {
        return stamped::read_batch(value).map(VerdictLine::Batch);
    }
    read_ron(number, value).map(VerdictLine::OfFormat2)
}

fn bytes_in(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    files.filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
}
