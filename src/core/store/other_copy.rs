//! Another copy of a project: one that a syncing tool has kept after a conflict, or that a tester has sent back.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::FxHashMap;

use super::file::beside;
use super::lines::{self, Health};
use super::team::{self, TeamFolder};
use crate::core::model::attempt::TestText;
use crate::core::model::{Id, Key, Problem, Project, Record, TestCase, Transaction};
use crate::error::{At, Result, refuse};

const PROJECT_ENDING: &str = "runorder";

type TestsByName<'a> = FxHashMap<Key, (Id, &'a Arc<TestCase>)>;

pub struct OtherCopy {
    path: PathBuf,
    /// As its own file holds it.
    project: Project,
    /// The last state that both copies had, where their journals tell it.
    ancestor: Option<Project>,
}

/// The records of the other copy's file that ours lacks.
#[derive(Default)]
struct Differences {
    /// Added or changed there, and untouched here.
    only_there: Vec<(Id, Record)>,
    /// Different here, and nothing tells which is the later.
    in_both: Vec<(Id, Record)>,
}

impl OtherCopy {
    pub fn read(path: &Path, own_file: &Path) -> Result<Self> {
        let bytes = fs::read(path).at(path.display())?;
        let (project, _) = super::read(&bytes).at(path.display())?;
        // The copy may be from before our file was last compacted or upgraded.
        let own_files = [own_file.to_owned(), beside(own_file, "previous"), beside(own_file, "format-2")];
        let shared =
            own_files.iter().filter_map(|file| fs::read(file).ok()).map(|own| shared_lines(&own, &bytes)).max();
        let ancestor = match lines::read(&bytes[..shared.unwrap_or(0)]) {
            Ok(reading) if reading.health == Health::Whole => Some(reading.project),
            _ => None,
        };
        Ok(Self { path: path.to_owned(), project, ancestor })
    }

    fn differences_from(&self, ours: &Project) -> Differences {
        let own_tests = ours.tests.by_name();
        let mut differences = Differences::default();
        for (id, listed) in self.project.without_team_records().records() {
            let own = ours.record(id).map(|listed| listed.record);
            let earlier = self.ancestor.as_ref().and_then(|ancestor| ancestor.record(id)).map(|listed| listed.record);
            let theirs = Some(&listed.record);
            if own.as_ref() == theirs || earlier.as_ref() == theirs {
                continue;
            }
            if own.is_none() && has_same_test(&own_tests, &listed.record) {
                continue;
            }
            let list = if own == earlier { &mut differences.only_there } else { &mut differences.in_both };
            list.push((id, listed.record));
        }
        differences
    }

    fn count_attempts_not_in(&self, ours: &Project) -> usize {
        let mut theirs = self.project.clone();
        TeamFolder::open(&self.path, &mut theirs);
        theirs.attempts.iter().filter(|(id, _)| ours.attempts.get(*id).is_none()).count()
    }

    /// `None` where it holds nothing that ours lacks.
    pub fn problem(&self, ours: &Project) -> Option<Problem> {
        let Differences { only_there, in_both } = self.differences_from(ours);
        if only_there.is_empty() && in_both.is_empty() && self.count_attempts_not_in(ours) == 0 {
            return None;
        }
        Some(problem_of(&self.path, "has changes that this one lacks"))
    }

    /// Puts in what only its file holds. Gives how many records that was, and the names of those that stay as they are here.
    pub fn bring_in_records(&self, transaction: &mut Transaction) -> (usize, Vec<String>) {
        let before = Project::clone(transaction);
        let Differences { mut only_there, mut in_both } = self.differences_from(&before);
        let own_tests = before.tests.by_name();
        for (id, record) in &only_there {
            let is_new = before.record(*id).is_none();
            transaction.put(Some(*id), if is_new { under_a_free_id(&own_tests, record) } else { record.clone() });
        }
        transaction.allow_circles();
        loop {
            let broken: Vec<Id> = transaction.violations().iter().map(|violation| violation.record).collect();
            let refused: Vec<(Id, Record)> = only_there.extract_if(.., |(id, _)| broken.contains(id)).collect();
            if refused.is_empty() {
                break;
            }
            for (id, _) in &refused {
                match before.record(*id) {
                    Some(own) => _ = transaction.put(Some(*id), own.record),
                    None => transaction.delete(*id),
                }
            }
            in_both.extend(refused);
        }
        (only_there.len(), in_both.iter().filter_map(|(_, record)| name_of(record)).collect())
    }

    /// Adds its cycles, runs, attempts and attachments to the team folder of `own_file`.
    pub fn bring_in_team_folder(&self, own_file: &Path) -> Result<()> {
        let (from, to) = (TeamFolder::path_beside(&self.path), TeamFolder::path_beside(own_file));
        if from == to {
            refuse!("{}: it is the project itself", self.path.display());
        }
        team::copy_into(&from, &to).at(to.display())?;
        team::keep_migrated(own_file, &self.project)
    }
}

/// The length of the whole lines that both begin with.
fn shared_lines(one: &[u8], other: &[u8]) -> usize {
    let shared = one.iter().zip(other).take_while(|(one, other)| one == other).count();
    one[..shared].iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1)
}

/// A test that was typed on both sides is one test, although each gave it a permanent id of its own.
fn has_same_test(own_tests: &TestsByName, record: &Record) -> bool {
    let Record::TestCase(theirs) = record else { return false };
    own_tests.get(&Key::of(&theirs.id)).is_some_and(|(_, own)| TestText::of(own) == TestText::of(theirs))
}

/// Where both sides gave one id to different new tests, both tests are kept.
fn under_a_free_id(own_tests: &TestsByName, record: &Record) -> Record {
    match record {
        Record::TestCase(test) if own_tests.contains_key(&Key::of(&test.id)) => {
            TestCase { id: format!("{} (copy)", test.id), ..TestCase::clone(test) }.into()
        }
        _ => record.clone(),
    }
}

fn name_of(record: &Record) -> Option<String> {
    Some(match record {
        Record::TestCase(test) => test.id.clone(),
        Record::Data(data) => data.name.clone(),
        Record::Cluster(cluster) => cluster.name.clone(),
        Record::SavedPlan(plan) => plan.name.clone(),
        Record::NamedSelection(selection) => selection.name.clone(),
        _ => return None,
    })
}

fn problem_of(copy: &Path, what: &str) -> Problem {
    let name = copy.file_name().unwrap_or_default().display();
    let cause = format!("Beside the project, the conflicted copy \"{name}\" {what}");
    let state = crc32fast::hash(&fs::read(copy).unwrap_or_default());
    Problem { copy: Some(copy.to_owned()), ..Problem::new(&cause, state) }
}

/// Watches for conflicted copies beside a project file.
#[derive(Default)]
pub struct ConflictedCopies {
    /// The files that may be such, as they were last seen.
    candidates: Vec<(PathBuf, u64, Option<SystemTime>)>,
    pub problems: Vec<Problem>,
}

impl ConflictedCopies {
    /// Reads them again only where one has come, gone or changed.
    pub fn refresh(&mut self, own_file: &Path, ours: &Project) {
        let candidates = named_like(own_file);
        if candidates == self.candidates {
            return;
        }
        self.candidates = candidates;
        self.problems.clear();
        let own_id = project_id_of(own_file);
        for (path, ..) in self.candidates.iter().filter(|(path, ..)| own_id.is_some() && project_id_of(path) == own_id)
        {
            match OtherCopy::read(path, own_file) {
                Ok(copy) => self.problems.extend(copy.problem(ours)),
                Err(_) => self.problems.push(problem_of(path, "cannot be read")),
            }
        }
    }
}

/// Every syncing tool keeps the start of the name and the ending: `team (conflicted copy).runorder`, `team-PC7.runorder`.
fn named_like(own_file: &Path) -> Vec<(PathBuf, u64, Option<SystemTime>)> {
    let Ok(own_file) = own_file.canonicalize() else { return Vec::new() };
    let stem = own_file.file_stem().unwrap_or_default().display().to_string();
    let mut found = Vec::new();
    for entry in own_file.parent().and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_named_like = entry.file_name().display().to_string().starts_with(&stem)
            && path.extension().is_some_and(|ending| ending == PROJECT_ENDING);
        if is_named_like
            && path != own_file
            && let Ok(metadata) = entry.metadata()
            && metadata.is_file()
        {
            found.push((path, metadata.len(), metadata.modified().ok()));
        }
    }
    found.sort();
    found
}

fn project_id_of(path: &Path) -> Option<u64> {
    /// More than the two lines of the header take.
    const HEAD_BYTES: u64 = 256;
    let mut start = Vec::new();
    fs::File::open(path).ok()?.take(HEAD_BYTES).read_to_end(&mut start).ok()?;
    lines::project_id(&start)
}
