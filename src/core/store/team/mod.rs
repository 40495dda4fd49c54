//! The folder beside a project that holds its cycles, the testers' shares of them, their verdicts and attachments.
//!
//! Changes to those come in, and are appended to files that only this process writes. Everyone's files come in, in any
//! order, in part or twice, and the project in memory gets the records that they add up to.
//! `docs/cycles.md` gives the layout.

mod arrivals;
pub mod attachments;
mod own_file;
mod shares;
mod stamped;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde::Serialize;

use self::arrivals::Arrivals;
use self::own_file::OwnFile;
use self::shares::Shares;
use self::stamped::{Latest, Stamped};
use crate::core::model::cycle::{Attempt, Cycle};
use crate::core::model::{Change, Id, Project, Record, Table};
use crate::core::store::format3::{self, ShareLine, StampedLine};
use crate::core::store::{Disk, RealDisk};
use crate::error::{At, Result};

const CYCLES: &str = "cycles";
const VERDICTS: &str = "verdicts";
const RUNS: &str = "runs";

/// The runs of older cycles are not read, only their verdicts. That keeps a year of cycles quick to open.
const CYCLES_WITH_RUNS: usize = 4;

pub struct TeamFolder {
    path: PathBuf,
    arrivals: Arrivals,
    shares: Shares,
    latest: Latest,
    /// By the folder that each is in.
    own_files: BTreeMap<PathBuf, OwnFile>,
}

/// A change, parted by where it has to be stored.
pub struct Parted {
    pub project_file: Change,
    pub team_folder: Change,
}

impl TeamFolder {
    /// Reads the folder beside `project_file` into `project`. The folder is made only when something is written to it.
    pub fn open(project_file: &Path, project: &mut Project) -> Self {
        let mut folder = Self {
            path: Self::path_beside(project_file),
            arrivals: Arrivals::default(),
            shares: Shares::default(),
            latest: Latest::default(),
            own_files: BTreeMap::new(),
        };
        folder.refresh(project);
        folder
    }

    pub fn path_beside(project_file: &Path) -> PathBuf {
        // Two names for one project must meet at one folder.
        let project_file = project_file.canonicalize().unwrap_or_else(|_| project_file.to_owned());
        project_file.with_added_extension("team")
    }

    /// The project as its own file holds it.
    pub fn project_file_part(project: &Project) -> Project {
        let mut edits = Vec::new();
        for id in project.runs.iter().map(|(id, _)| id).chain(project.run_steps.iter().map(|(id, _)| id)) {
            if is_of_a_share(project, id) {
                edits.push((id, None));
            }
        }
        let mut own = Project { cycles: Table::default(), results: Table::default(), ..project.clone() };
        own.apply(Change { label: String::new(), edits });
        own
    }

    pub fn part(project: &Project, change: Change) -> Parted {
        let mut new_shares = FxHashSet::default();
        for (id, listed) in &change.edits {
            if matches!(listed.as_ref().map(|listed| &listed.record), Some(Record::Run(run)) if run.is_share()) {
                new_shares.insert(*id);
            }
        }
        let empty = Change { label: change.label, edits: Vec::new() };
        let mut parted = Parted { project_file: empty.clone(), team_folder: empty };
        for (id, listed) in change.edits {
            let is_the_teams = match listed.clone().or_else(|| project.record(id)).map(|listed| listed.record) {
                Some(Record::Cycle(_) | Record::Attempt(_)) => true,
                Some(Record::Run(run)) => run.is_share(),
                Some(Record::RunStep(step)) => new_shares.contains(&step.run) || is_of_a_share(project, step.run),
                Some(_) => false,
                // Another tester has deleted it already.
                None => continue,
            };
            let part = if is_the_teams { &mut parted.team_folder } else { &mut parted.project_file };
            part.edits.push((id, listed));
        }
        parted
    }

    /// Reads what has arrived since the last call into `project`. Says whether there was anything new.
    pub fn refresh(&mut self, project: &mut Project) -> bool {
        for file in self.own_files.values_mut() {
            // A failure shows at the next write, which tries again.
            file.restore_if_changed().ok();
        }
        let mut lines = self.arrivals.new_lines::<StampedLine<format3::Cycle>, Stamped>(&self.path.join(CYCLES));
        lines.extend(self.arrivals.new_lines::<StampedLine<format3::Attempt>, Stamped>(&self.path.join(VERDICTS)));
        let has_new_records = self.latest.merge(lines, project);

        let mut has_new_shares = false;
        for folder in self.run_folders_to_read(project) {
            for line in self.arrivals.new_lines::<ShareLine, shares::Line>(&folder) {
                has_new_shares |= self.shares.merge(line);
            }
        }
        if has_new_shares {
            project.apply(self.shares.difference_from(project));
        }

        let damaged_files = self.arrivals.damaged_files();
        let has_new_damage = damaged_files != project.damaged_team_files;
        project.damaged_team_files = damaged_files;
        has_new_records || has_new_shares || has_new_damage
    }

    /// Puts what has been read so far, which `old` holds, into a project whose file was read again.
    pub fn carry_over(&self, old: &Project, new: &mut Project) {
        new.cycles = old.cycles.clone();
        new.results = old.results.clone();
        new.damaged_team_files = old.damaged_team_files.clone();
        new.apply(self.shares.difference_from(new));
    }

    /// Stores the folder's part of a change and applies it. Gives the change that takes it back.
    pub fn store(&mut self, project: &mut Project, change: Change) -> Result<Change> {
        let mut after = project.clone();
        let touched: Vec<Id> = change.edits.iter().map(|(id, _)| *id).collect();
        let inverse = after.apply(change);

        let mut cycles = Vec::new();
        let mut results = Vec::new();
        let mut runs_and_steps = Vec::new();
        for id in touched {
            let record = || after.record(id).map(|listed| listed.record);
            if after.cycles.get(id).or(project.cycles.get(id)).is_some() {
                cycles.push(self.latest.line_for(id, record()));
            } else if after.results.get(id).or(project.results.get(id)).is_some() {
                results.push(self.latest.line_for(id, record()));
            } else {
                runs_and_steps.push(id);
            }
        }
        let share_lines = self.shares.lines_for(project, &after, &runs_and_steps);
        for (run, line) in &share_lines {
            let shares::Line::Progress(progress) = line else { continue };
            let Some(step) = after.run_steps.get(progress.step) else { continue };
            let id = Attempt::id_of_step(progress.step);
            if !step.is_open() {
                results.push(self.latest.line_for(id, Some(Attempt::of_step(run, step).into())));
            } else if project.run_steps.get(progress.step).is_some_and(|old| !old.is_open()) {
                results.push(self.latest.line_for(id, None));
            }
        }
        let tester = share_lines.first().map(|(run, _)| run.tester.clone()).unwrap_or_default();

        self.append(self.path.join(CYCLES), &tester, cycles.iter().map(Stamped::as_cycle_line).collect())?;
        self.latest.merge(cycles, project);
        // Verdicts go before runs: a kill in between leaves a step to be concluded again, and never a verdict uncounted.
        self.append(self.path.join(VERDICTS), &tester, results.iter().map(Stamped::as_result_line).collect())?;
        self.latest.merge(results, project);

        let mut by_cycle: BTreeMap<PathBuf, Vec<ShareLine>> = BTreeMap::new();
        for (run, line) in &share_lines {
            by_cycle.entry(self.run_folder(&run.cycle)).or_default().push(line.into());
        }
        for (folder, lines) in by_cycle {
            self.append(folder, &tester, lines)?;
        }
        for (_, line) in share_lines {
            self.shares.merge(line);
        }
        project.apply(self.shares.difference_from(project));
        Ok(inverse)
    }

    /// Gives a new project file a folder with all that `project` has of cycles, and with all that `old` holds.
    pub fn create(project_file: &Path, project: &mut Project, old: Option<&Self>) -> Result<Self> {
        let target = Self::path_beside(project_file);
        if let Some(old) = old.filter(|old| old.path.is_dir()) {
            copy_folder(&old.path, &target).at(target.display())?;
        }
        let mut stored = Self::project_file_part(project);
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

    /// The lines are on disk when this returns `Ok`.
    fn append(&mut self, folder: PathBuf, tester: &str, lines: Vec<impl Serialize>) -> Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        let file = self.own_files.entry(folder.clone()).or_insert_with(|| OwnFile::new(folder, tester));
        file.append(&lines).at(format_args!("the change was not saved in {}", self.path.display()))
    }

    fn run_folder(&self, cycle: &str) -> PathBuf {
        self.path.join(RUNS).join(format!("{:016x}", Cycle::id_of(cycle).0))
    }

    /// A cycle whose own line has not arrived is a new one.
    fn run_folders_to_read(&self, project: &Project) -> Vec<PathBuf> {
        let Ok(entries) = fs::read_dir(self.path.join(RUNS)) else { return Vec::new() };
        let mut folders: FxHashSet<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        let mut newer_cycles = 0;
        for cycle in project.cycles.values().rev() {
            let folder = self.run_folder(&cycle.name);
            if newer_cycles == CYCLES_WITH_RUNS {
                folders.remove(&folder);
            } else if folders.contains(&folder) && cycle.removed_with.is_none() {
                newer_cycles += 1;
            }
        }
        folders.into_iter().collect()
    }
}

/// Whether `id` is a share, or a step of one.
fn is_of_a_share(project: &Project, id: Id) -> bool {
    let run = project.run_steps.get(id).map_or(id, |step| step.run);
    project.runs.get(run).is_some_and(|run| run.is_share())
}

fn copy_folder(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &target)?;
        } else if entry.file_type()?.is_file() {
            let mut copy = fs::File::create(&target)?;
            std::io::copy(&mut fs::File::open(entry.path())?, &mut copy)?;
            RealDisk.sync(&copy)?;
        }
    }
    Ok(())
}
