//! Puts the evaluator's jobs into words: "Add 2 contacts", "Sign in as admin".

use rustc_hash::FxHashMap;

use crate::core::model::{Key, Kind, Millis, Project, Task, Work, limits};
use crate::core::plan::price::Value;
use crate::core::plan::recipes::Job;
use crate::core::plan::suite::Item;

fn task(item: &Item, work: Work, time: Millis) -> Task {
    Task {
        work,
        data: item.data.name.as_str().into(),
        count: 1,
        value: String::new(),
        device: String::new(),
        wording: String::new(),
        how: item.data.description.clone(),
        time,
        assumed: item.data.assumed,
        measured: None,
    }
}

/// A wording has `{}` where the value or the count goes.
fn worded(wording: &str, what: &str) -> String {
    wording.replace("{}", what)
}

pub fn of_setup(item: &Item, value: Value) -> Task {
    let value = item.value_name(value).unwrap_or_default().to_owned();
    Task { wording: worded(&item.data.wording, &value), value, ..task(item, Work::SetUp, item.data.add) }
}

/// One task, or two where a count is cleared and then added to.
pub fn of_job(item: &Item, job: &Job, device: &str) -> Vec<Task> {
    let data = &item.data;
    let &Job { have, want, cost, .. } = job;
    let mut tasks = Vec::new();
    if item.is_phrase {
        tasks.push(task(item, Work::MakeSure, Millis(cost)));
    } else if data.kind == Kind::Resource {
        tasks.push(Task { wording: worded(&data.wording, &data.name), ..task(item, Work::GetReady, Millis(cost)) });
    } else if data.kind == Kind::Setting {
        tasks.push(of_setting(item, want, Millis(cost)));
    } else if want > have {
        tasks.push(of_count(item, Work::Add, want - have));
    } else if item.price().clears(have, want) {
        let wording = if data.plural.is_empty() { String::new() } else { format!("Clear all {}", data.plural) };
        tasks.push(Task { wording, ..task(item, Work::Clear, data.clear.unwrap_or_default()) });
        if want > 0 {
            tasks.push(of_count(item, Work::Add, want));
        }
    } else {
        tasks.push(of_count(item, Work::Remove, have - want));
    }
    for task in &mut tasks {
        task.device = device.to_owned();
    }
    tasks
}

fn of_setting(item: &Item, value: Value, time: Millis) -> Task {
    let name = item.value_name(value).unwrap_or_default();
    let mut task =
        Task { value: name.to_owned(), wording: worded(&item.data.wording, name), ..task(item, Work::Set, time) };
    if let Some(row) = item.row_of(value) {
        if !row.wording.is_empty() {
            task.wording = worded(&row.wording, name);
        }
        if !row.description.is_empty() {
            task.how.clone_from(&row.description);
        }
        if !row.takes_settings_time {
            task.assumed = row.assumed;
        }
    }
    task
}

fn of_count(item: &Item, work: Work, count: Value) -> Task {
    let data = &item.data;
    let things = data.counted(count as u64);
    let each = if work == Work::Add { data.add } else { data.remove };
    let wording = if work == Work::Add && data.wording.contains("{}") {
        worded(&data.wording, &things)
    } else if work == Work::Add && !data.wording.is_empty() {
        format!("{} ({things})", data.wording)
    } else {
        format!("{} {things}", work.verb())
    };
    Task { count: count as u64, wording, ..task(item, work, Millis(each.0 * count)) }
}

/// How many counts each nested one is within.
pub struct Nesting(FxHashMap<String, i32>);

impl Nesting {
    pub fn of(project: &Project) -> Self {
        let nested: Vec<_> = project.data.values().filter(|data| !data.within.is_empty()).collect();
        let outer: FxHashMap<Key, Key> =
            nested.iter().map(|data| (Key::of(&data.name), Key::of(&data.within))).collect();
        let mut depths = FxHashMap::default();
        for data in nested {
            let outwards = std::iter::successors(outer.get(&Key::of(&data.name)), |name| outer.get(name));
            depths.insert(data.name.clone(), outwards.take(limits::NESTING).count() as i32);
        }
        Self(depths)
    }

    /// By the kind of work. An outer count is made before what is within it, and removed after.
    pub fn sort(&self, tasks: &mut [Task]) {
        tasks.sort_by_key(|task| {
            let depth = self.0.get(task.data.as_str()).copied().unwrap_or(0);
            (task.work, if task.work == Work::Add { depth } else { -depth })
        });
    }
}
