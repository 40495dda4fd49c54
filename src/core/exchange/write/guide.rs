//! The guide as HTML, Markdown, a workbook or CSV.

use std::path::Path;

use serde_json::{Value, json};

use super::{Cell, Sheet};
use crate::core::model::{Millis, Task, steps};
use crate::core::plan::{Guide, GuideGroup, GuideStep, Mark};
use crate::error::Result;

pub const ENDINGS: [&str; 4] = ["html", "xlsx", "csv", "md"];

pub fn save(guide: &Guide, title: &str, path: &Path) -> Result<()> {
    let page = |name, template| super::save(path, super::render(name, template, &content(guide, title))?.as_bytes());
    match super::ending(path, &ENDINGS)? {
        "html" => page("guide.html", include_str!("../../../../assets/templates/guide.html")),
        "md" => page("guide.md", include_str!("../../../../assets/templates/guide.md")),
        "csv" => Sheet::save(&[every_step(guide)], path),
        _ => Sheet::save(&[totals(guide, title), overview(guide), every_step(guide)], path),
    }
}

pub fn time_of(task: &Task) -> String {
    format!("{}{}", task.time, if task.assumed { " (assumed)" } else { "" })
}

fn total_lines(guide: &Guide) -> Vec<(&'static str, String)> {
    let is_assumed = guide.steps().flat_map(|step| &step.tasks).any(|task| task.assumed);
    let mut lines = vec![
        ("Tests", guide.steps().count().to_string()),
        ("Preparation", format!("{}{}", guide.preparation(), if is_assumed { " (with assumed times)" } else { "" })),
        ("Setup", guide.setup().to_string()),
        ("Setup groups", guide.setup_groups.len().to_string()),
    ];
    let durations: Option<Millis> = guide.steps().map(|step| step.test.duration).sum();
    lines
        .extend(durations.map(|durations| {
            ("In all, with the steps", (durations + guide.preparation() + guide.setup()).to_string())
        }));
    lines
}

fn already_there(step: &GuideStep) -> Vec<String> {
    let line = |mark: &Mark| {
        let from =
            mark.from.as_ref().map_or_else(|| "from the start".to_owned(), |test| format!("from test {}", test.id));
        match (&mark.need, mark.work) {
            (Some(need), None) if mark.is_phrase => Some(format!("Check: {need} ({from})")),
            (Some(need), None) => Some(format!("{} ({from})", briefly(mark, need))),
            (Some(_), Some(_)) if mark.from.is_some() => {
                Some(format!("{} ({from})", briefly(mark, &mark.have_in_words)))
            }
            _ => None,
        }
    };
    step.marks.iter().filter_map(line).collect()
}

fn devices(step: &GuideStep) -> String {
    let device =
        |(own, bench): &(_, _)| if own == bench { format!("{bench}") } else { format!("{bench} as the test's {own}") };
    step.devices.iter().map(device).collect::<Vec<_>>().join(", ")
}

/// The usual device goes without saying in the overview.
fn briefly(mark: &Mark, what: &str) -> String {
    if mark.device == "PUT 1" || mark.device.is_empty() {
        what.to_owned()
    } else {
        format!("{what} on {}", mark.device)
    }
}

fn needs(step: &GuideStep) -> impl Iterator<Item = (String, bool)> {
    step.marks.iter().filter_map(|mark| Some((briefly(mark, mark.need.as_ref()?), mark.is_reused())))
}

fn leaves(step: &GuideStep) -> Vec<String> {
    step.marks.iter().filter(|mark| mark.left != mark.want).map(|mark| briefly(mark, &mark.left_in_words)).collect()
}

fn numbered(guide: &Guide) -> impl Iterator<Item = (usize, &GuideGroup, impl Iterator<Item = (usize, &GuideStep)>)> {
    let mut next = 1;
    guide.setup_groups.iter().enumerate().map(move |(index, group)| {
        next += group.steps.len();
        (index + 1, group, (next - group.steps.len()..).zip(&group.steps))
    })
}

fn content(guide: &Guide, title: &str) -> Value {
    let task =
        |task: &Task| json!({"what": task.sentence(), "device": task.device, "how": task.how, "time": time_of(task)});
    let step = |(position, step): (usize, &GuideStep)| {
        json!({
            "position": position,
            "id": step.test.id,
            "title": step.test.description,
            "summary": step.test.summary,
            "preconditions": if step.marks.iter().any(|mark| mark.is_phrase) && step.test.needs.is_empty() { "" } else { &step.test.preconditions },
            "devices": devices(step),
            "time": step.time().to_string(),
            "tasks": step.tasks.iter().map(task).collect::<Vec<_>>(),
            "there": already_there(step),
            "steps": step.test.steps,
            "needs": needs(step).map(|(text, reused)| json!({"text": text, "reused": reused})).collect::<Vec<_>>(),
            "leaves_briefly": leaves(step),
            "leaves": leaves(step),
        })
    };
    let groups = numbered(guide).map(|(number, group, steps)| {
        let held = |on_one: &[(String, String)]| json!({"device": on_one[0].0, "holds": on_one.iter().map(|(_, what)| what).collect::<Vec<_>>()});
        json!({
            "number": number,
            "setups": group.setups.iter().map(task).collect::<Vec<_>>(),
            "devices": group.devices.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "checklist": group.checklist.chunk_by(|a, b| a.0 == b.0).map(held).collect::<Vec<_>>(),
            "steps": steps.map(step).collect::<Vec<_>>(),
        })
    });
    json!({"title": title, "totals": total_lines(guide), "count": guide.steps().count(), "groups": groups.collect::<Vec<_>>()})
}

fn totals(guide: &Guide, title: &str) -> Sheet {
    Sheet::new(
        "Totals",
        ["Guide", title],
        total_lines(guide).into_iter().map(|(name, value)| vec![name.into(), value.into()]),
    )
}

fn overview(guide: &Guide) -> Sheet {
    let row = |(step, position): (&GuideStep, usize)| {
        let needs: Vec<String> =
            needs(step).map(|(text, reused)| if reused { text + " (reused)" } else { text }).collect();
        let (id, title) = (step.test.id.as_str(), step.test.description.as_str());
        vec![
            position.into(),
            id.into(),
            title.into(),
            needs.join("\n").into(),
            leaves(step).join("\n").into(),
            step.time().into(),
        ]
    };
    Sheet::new(
        "Overview",
        ["position", "test", "description", "needs", "leaves", "preparation (s)"],
        guide.steps().zip(1..).map(row),
    )
}

fn every_step(guide: &Guide) -> Sheet {
    const COLUMNS: [&str; 15] = [
        "setup group",
        "position",
        "test",
        "description",
        "devices",
        "prepare",
        "preparation (s)",
        "setup (s)",
        "already there",
        "preconditions",
        "steps",
        "expected",
        "leaves",
        "verdict",
        "note",
    ];
    let lines = |tasks: &[Task]| {
        let how = |task: &Task| if task.how.is_empty() { String::new() } else { format!(": {}", task.how) };
        tasks
            .iter()
            .map(|task| format!("{}, {}{}", task.sentence_on_device(), time_of(task), how(task)))
            .collect::<Vec<_>>()
            .join("\n")
    };
    let row = |cells: Vec<(&str, Cell)>| {
        let cell = |column: &&str| cells.iter().find(|(name, _)| name == column).map(|(_, cell)| cell.clone());
        COLUMNS.iter().map(|column| Cell::from(cell(column))).collect::<Vec<_>>()
    };
    let mut rows = Vec::new();
    for (number, group, steps) in numbered(guide) {
        let checklist: Vec<String> =
            group.checklist.iter().map(|(device, what)| format!("{what} on {device}")).collect();
        rows.push(row(vec![
            ("setup group", number.into()),
            ("description", "Set up the bench".into()),
            ("devices", group.devices.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ").into()),
            ("prepare", lines(&group.setups).into()),
            ("setup (s)", group.setups.iter().map(|task| task.time).sum::<Millis>().into()),
            ("already there", checklist.join("\n").into()),
        ]));
        rows.extend(steps.map(|(position, step)| {
            row(vec![
                ("setup group", number.into()),
                ("position", position.into()),
                ("test", step.test.id.as_str().into()),
                ("description", step.test.description.as_str().into()),
                ("devices", devices(step).into()),
                ("prepare", lines(&step.tasks).into()),
                ("preparation (s)", step.time().into()),
                ("already there", already_there(step).join("\n").into()),
                ("preconditions", step.test.preconditions.as_str().into()),
                ("steps", steps::write_actions(&step.test.steps).into()),
                ("expected", steps::write_expected(&step.test.steps).into()),
                ("leaves", leaves(step).join("\n").into()),
            ])
        }));
    }
    Sheet::new("Steps", COLUMNS, rows)
}
