//! Tests of the ledger, of recording into a cycle, and of what it adds up to.

mod computers;
mod from_plans;
mod ledger;
mod summary;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::Summary;
use crate::facade::cycle::{ExecutionView, RecordRequest, ReportRequest};
use crate::facade::{Source, Workspace};
use crate::testing::workspace;

const TESTS: &str = "id,description,steps\nC1,Pay,1. Pay\nC2,Search,1. Type\nC3,Refund,1. Ask\n";
const CYCLE: &str = "Week 1";

/// A project in a folder of its own.
struct Computer {
    workspace: Workspace,
    folder: TempDir,
}

impl Computer {
    fn with(sheets: &[&str]) -> Self {
        let mut computer = Self { workspace: workspace(sheets), folder: tempfile::tempdir().unwrap() };
        computer.workspace.save_as(&computer.path()).unwrap();
        computer
    }

    /// Another computer that has all that this one has now.
    fn another(&self) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("team.runorder");
        fs::copy(self.path(), &path).unwrap();
        let mut other = Self { workspace: Workspace::open(path).unwrap(), folder };
        other.syncs_from(self);
        other
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("team.runorder")
    }

    /// Within the computer's folder.
    fn team_files(&self) -> Vec<PathBuf> {
        let entries = walkdir::WalkDir::new(self.folder.path().join("team.runorder.team")).into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.map(|entry| entry.path().strip_prefix(self.folder.path()).unwrap().to_owned()).collect()
    }

    fn bytes_of(&self, file: &Path) -> Vec<u8> {
        fs::read(self.folder.path().join(file)).unwrap_or_default()
    }

    fn gets(&self, file: &Path, bytes: &[u8]) {
        let target = self.folder.path().join(file);
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::write(target, bytes).unwrap();
    }

    fn syncs_from(&mut self, other: &Self) {
        for file in other.team_files() {
            if other.bytes_of(&file).len() > self.bytes_of(&file).len() {
                self.gets(&file, &other.bytes_of(&file));
            }
        }
        self.workspace.refresh();
    }

    fn reopens(&mut self) {
        self.workspace = Workspace::in_memory();
        self.workspace = Workspace::open(self.path()).unwrap();
    }

    fn imports(&mut self, sheet: &str) {
        self.gets(Path::new("tests.csv"), sheet.as_bytes());
        self.workspace.import_with(&[Source::Path(self.folder.path().join("tests.csv"))], &Default::default()).unwrap();
    }

    fn request(&self, cycle: &str, table: &str) -> RecordRequest {
        self.gets(Path::new("results.csv"), table.as_bytes());
        RecordRequest::new(&self.folder.path().join("results.csv"), cycle)
    }

    fn records_in(&mut self, cycle: &str, table: &str) -> &mut Self {
        self.workspace.record(&self.request(cycle, table)).unwrap();
        self
    }

    fn records(&mut self, table: &str) -> &mut Self {
        self.records_in(CYCLE, table)
    }

    fn summary(&self, cycle: &str) -> Summary {
        Summary::of(self.workspace.project(), cycle).unwrap()
    }

    /// "C1 Fail, C2 Pass?", where the mark says that testers disagree.
    fn verdicts_in(&self, cycle: &str) -> String {
        let mut verdicts = Vec::new();
        for case in self.summary(cycle).cases {
            let mark = if case.cells.iter().any(|cell| cell.is_disputed) { "?" } else { "" };
            verdicts.push(format!("{} {}{mark}", case.test.id, case.status().word()));
        }
        verdicts.join(", ")
    }

    fn verdicts(&self) -> String {
        self.verdicts_in(CYCLE)
    }

    /// As the Cycle screen shows the test's worst environment.
    fn execution(&self, test: &str) -> ExecutionView {
        let view = self.workspace.view();
        let overview = view.cycle_overview(&ReportRequest { cycle: CYCLE.into(), ..Default::default() }).unwrap();
        overview.executions_of(self.workspace.project().tests.named(test).unwrap().0).remove(0)
    }
}
