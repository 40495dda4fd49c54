//! Whether a build can ship, as tables of text. The window, the page and the workbook all show these.

use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::Report;
use crate::core::exchange::write::{Cell, Sheet};
use crate::core::execution::Summary;
use crate::core::execution::release::failures::FailedTest;
use crate::core::execution::release::looking_back::{LookingBack, Modelled};
use crate::core::execution::release::upkeep::{self, Finding};
use crate::core::execution::release::{Criterion, Group, Release};
use crate::core::model::cycle::Status;
use crate::core::model::{Millis, Project, counted, some_of};

/// Stands in the place of a kinder word, where a test failed in an earlier cycle and has not passed there since.
pub const OPEN_FAILURE: &str = "Open failure";

#[derive(Debug, Clone, Serialize)]
pub struct Listing {
    pub title: &'static str,
    /// How to read it, or why it is empty.
    pub note: String,
    pub headings: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

impl Listing {
    fn sheet(&self) -> Sheet {
        let cells = |row: &Vec<String>| row.iter().map(|text| Cell::from(text.as_str())).collect();
        let mut sheet = Sheet::new(self.title, self.headings.iter().copied(), self.rows.iter().map(cells));
        sheet.rows.extend([Vec::new(), vec![self.note.as_str().into()]]);
        sheet
    }
}

fn failure_row(failed: &FailedTest) -> Vec<String> {
    let test = &failed.test;
    let mut place = failed.cycle.clone();
    for environment in &failed.environments {
        place += &format!(", {environment}");
    }
    let priority = if failed.is_removed { "Removed".to_owned() } else { test.priority().to_string() };
    let mut row = vec![test.id.clone(), test.description.clone(), priority, place];
    row.push(some_of(&failed.defects));
    row.extend(failed.closed_because.clone());
    row
}

pub fn open_failures(release: &Release) -> Listing {
    Listing {
        title: "Open failures",
        note: "A failure is carried over until its test passes in the same environment, or the lead closes it.".into(),
        headings: vec!["Test", "Title", "Priority", "Failed in", "Defects"],
        rows: release.open_failures.iter().map(failure_row).collect(),
    }
}

pub fn closed_failures(release: &Release) -> Listing {
    Listing {
        title: "Closed failures",
        note: "These have not passed since. One that fails in a later cycle is open again.".into(),
        headings: vec!["Test", "Title", "Priority", "Failed in", "Defects", "Closed because"],
        rows: release.closed_failures.iter().map(failure_row).collect(),
    }
}

pub fn not_run(release: &Release) -> Listing {
    let failing: FxHashSet<&String> = release.open_failures.iter().map(|failed| &failed.test.id).collect();
    let mut rows = Vec::new();
    for not_run in &release.not_run {
        let mut last = match &not_run.last_run {
            Some(last) => {
                format!("{} in {}, {} ago", last.status.word(), last.cycle, counted(last.cycles_ago, "cycle"))
            }
            None => "Never".to_owned(),
        };
        if failing.contains(&not_run.test.id) {
            last = format!("{OPEN_FAILURE}; {last}");
        }
        let here = not_run.status.map_or("Left out", Status::word);
        rows.push(vec![not_run.test.id.clone(), not_run.test.description.clone(), here.to_owned(), last]);
    }
    Listing {
        title: "Not run on this build",
        note: "These neither passed nor failed in this cycle, or in an earlier one of the same build.".into(),
        headings: vec!["Test", "Title", "In this cycle", "Last run"],
        rows,
    }
}

fn groups(title: &'static str, heading: &'static str, groups: &[Group], note: String) -> Listing {
    let mut rows = Vec::new();
    for group in groups {
        let name = if group.name.is_empty() { "No section" } else { &group.name };
        let is_partly_run = group.status == Status::NotRun && !group.is_untested();
        let standing = match group.status {
            Status::Fail => Status::Fail.word(),
            _ if group.open_failures > 0 => OPEN_FAILURE,
            _ if is_partly_run => "Partly run",
            Status::NotRun => "Untested",
            status => status.word(),
        };
        let mut row = vec![name.to_owned(), standing.to_owned()];
        row.extend(Status::ALL.map(|status| group.totals.of(status).to_string()));
        rows.push(row);
    }
    Listing { title, note, headings: [&[heading, "Standing"][..], &Status::ALL.map(Status::word)].concat(), rows }
}

fn note_on(groups: &[Group], noun: &str) -> String {
    let untested = groups.iter().filter(|group| group.is_untested()).count();
    let all = counted(groups.len(), noun);
    format!(
        "Untested in this cycle: {untested} of {all}. The figures are tests; those outside the cycle count as not run."
    )
}

pub fn sections(release: &Release) -> Listing {
    groups("Sections", "Section", &release.sections, note_on(&release.sections, "section"))
}

pub fn requirements(release: &Release) -> Listing {
    let note = if release.requirements.is_empty() {
        "No test says what it covers. Fill in Covers, or import a column of requirements or references.".to_owned()
    } else {
        note_on(&release.requirements, "requirement")
    };
    groups("Requirements", "Requirement", &release.requirements, note)
}

pub fn upkeep(project: &Project, summary: &Summary) -> Listing {
    let mut rows = Vec::new();
    for (test, finding) in upkeep::findings(project, summary) {
        let finding = match finding {
            Finding::Flaky => "Flaky: it both passed and failed in this cycle".to_owned(),
            Finding::ComesAndGoes { changes, cycles } => {
                format!("Its verdict changed {changes} times in {cycles} cycles")
            }
            Finding::NearTwinOf(other) => format!("Near twin of {} {}", other.id, other.description),
            Finding::NeverFails { cycles } => format!("Never failed in {cycles} cycles"),
        };
        rows.push(vec![test.id.clone(), test.description.clone(), finding]);
    }
    Listing {
        title: "Upkeep",
        note: "Flaky tests, near twins and tests that never fail. One twin often fails where the other passes, so none is dropped."
            .into(),
        headings: vec!["Test", "Title", "Finding"],
        rows,
    }
}

pub fn looking_back(project: &Project, summary: &Summary) -> Listing {
    let LookingBack { shares, modelled } = LookingBack::of(project, &summary.name);
    let mut rows = Vec::new();
    for share in &shares {
        for (work, times) in [("Preparation", share.preparation), ("The tests' steps", share.own_steps)] {
            if times.steps > 0 {
                let [planned, measured] = [times.planned, times.measured].map(|time| time.rounded().to_string());
                rows.push(vec![share.tester.clone(), work.to_owned(), times.steps.to_string(), planned, measured]);
            }
        }
    }
    let mut note = match modelled {
        Some(Modelled { as_shared, as_listed, is_assumed }) => {
            let difference = Millis((as_listed.0 - as_shared.0).abs()).rounded();
            let verb = if as_shared <= as_listed { "save" } else { "lose" };
            let doubt = if is_assumed { " That rests on needs or times that nobody has confirmed." } else { "" };
            format!(
                "Modelled, not measured: the shares take {} to prepare, and the listed order cut into equal shares {}. \
                 So they {verb} {difference}.{doubt}",
                as_shared.rounded(),
                as_listed.rounded()
            )
        }
        None if shares.is_empty() => "The cycle was not shared out, so it has no plan to look back on.".to_owned(),
        None => "No saving is modelled, since nothing is known of what these tests need.".to_owned(),
    };
    if rows.is_empty() && !shares.is_empty() {
        note += " No time has been measured yet.";
    }
    Listing {
        title: "Looking back",
        note,
        headings: vec!["Tester", "Work", "Tests timed", "Planned", "Measured"],
        rows,
    }
}

pub fn criterion_in_words(criterion: &Criterion) -> String {
    let mut words = format!("{}: {}", criterion.name, if criterion.is_met { "met" } else { "not met" });
    if !criterion.detail.is_empty() {
        words += &format!(" ({})", criterion.detail);
    }
    words
}

impl Report {
    /// What a report leads with.
    fn leading_listings(&self) -> Vec<Listing> {
        let release = &self.release;
        let mut listings = vec![open_failures(release), closed_failures(release), not_run(release)];
        listings.retain(|listing| !listing.rows.is_empty());
        listings
    }

    fn further_listings(&self) -> Vec<Listing> {
        let mut listings =
            vec![sections(&self.release), requirements(&self.release), upkeep(&self.project, &self.summary)];
        listings.retain(|listing| !listing.rows.is_empty());
        listings.push(looking_back(&self.project, &self.summary));
        listings
    }

    /// The headline, the criteria, the remark and the open failures, a line each.
    pub fn release_text(&self) -> Vec<String> {
        let mut lines = vec![self.release.headline()];
        lines.extend(self.release.criteria.iter().map(criterion_in_words));
        if !self.release.remark.is_empty() {
            lines.push(format!("Remark: {}", self.release.remark));
        }
        for FailedTest { test, cycle, .. } in &self.release.open_failures {
            lines.push(format!("  Open failure  {}  {}  in {cycle}", test.id, test.description));
        }
        lines
    }

    pub(super) fn release_for_page(&self) -> Value {
        let criterion = |it: &Criterion| json!({"words": criterion_in_words(it), "is_met": it.is_met});
        json!({
            "headline": self.release.headline(),
            "criteria": self.release.criteria.iter().map(criterion).collect::<Vec<_>>(),
            "remark": self.release.remark,
            "leading": self.leading_listings(),
            "further": self.further_listings(),
        })
    }

    /// The first says in a few lines whether the build can ship.
    pub(super) fn release_sheets(&self) -> Vec<Sheet> {
        let lines = self.release_text().into_iter().map(|line| vec![Cell::from(line.trim())]);
        let mut sheets = vec![Sheet::new("Release", [self.summary.title.as_str()], lines)];
        sheets.extend(self.leading_listings().iter().chain(&self.further_listings()).map(Listing::sheet));
        sheets
    }

    pub(super) fn release_json(&self) -> Map<String, Value> {
        let release = &self.release;
        let verdicts = |groups: &[Group]| -> Map<String, Value> {
            groups.iter().map(|group| (group.name.clone(), group.status.word().to_lowercase().into())).collect()
        };
        let criterion = |it: &Criterion| json!({"name": it.name, "met": it.is_met, "detail": it.detail});
        let closed = |it: &FailedTest| json!({"id": it.test.id, "reason": it.closed_because});
        let mut json = Map::new();
        json.insert("open_failures".into(), release.open_failures.iter().map(|it| it.test.id.as_str()).collect());
        json.insert("closed_failures".into(), release.closed_failures.iter().map(closed).collect());
        json.insert("not_in_cycle".into(), release.not_in_cycle.iter().map(|test| test.id.as_str()).collect());
        json.insert("requirements".into(), verdicts(&release.requirements).into());
        json.insert("sections".into(), verdicts(&release.sections).into());
        json.insert("exit_criteria".into(), release.criteria.iter().map(criterion).collect());
        json.insert("remark".into(), release.remark.as_str().into());
        json
    }
}
