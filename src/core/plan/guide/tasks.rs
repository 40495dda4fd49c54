//! Puts the evaluator's jobs into words: "Add 2 contacts", "Sign in as admin".

use rustc_hash::FxHashMap;

use crate::core::model::{Amount, Key, Kind, Millis, Project, Task, Work, limits};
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
        doubt: String::new(),
        makes: Vec::new(),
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

/// One task, or two where a count is cleared and then added to. Each says the need, which holds whatever was there.
pub fn of_job(item: &Item, job: &Job, is_exact: bool, device: &str) -> Vec<Task> {
    let data = &item.data;
    let &Job { have, want, cost, .. } = job;
    let mut tasks = Vec::new();
    if item.is_phrase {
        tasks.push(task(item, Work::MakeSure, Millis(cost)));
    } else if data.kind == Kind::Resource {
        tasks.push(of_resource(item));
    } else if data.kind == Kind::Setting {
        tasks.push(of_setting(item, want, Millis(cost)));
    } else if want > have {
        tasks.push(adding(item, want - have, want, is_exact));
    } else if item.price().clears(have, want) {
        let wording = format!("Clear all {}", data.several());
        tasks.push(Task { wording, how: String::new(), ..task(item, Work::Clear, data.clear.unwrap_or_default()) });
        if want > 0 {
            tasks.push(adding(item, want, want, is_exact));
        }
    } else {
        tasks.push(removing(item, have - want, want));
    }
    for task in &mut tasks {
        task.device = device.to_owned();
    }
    tasks
}

/// What brings a need about where nobody knows what the bench holds. `value` is the number of a setting's value.
pub fn remedy(item: &Item, amount: &Amount, value: Value, device: &str) -> Task {
    let several = item.data.several();
    let reworded = |wording: String| Task { wording, ..task(item, Work::Add, item.data.add) };
    let task = match *amount {
        _ if item.data.kind == Kind::Resource => of_resource(item),
        Amount::Exactly(0) => removing(item, 1, 0),
        Amount::Exactly(1) => reworded(format!("Add or remove {several} until there is exactly 1")),
        Amount::Exactly(count) => reworded(format!("Add or remove {several} until there are exactly {count}")),
        Amount::AtLeast(1) => adding(item, 1, 1, false),
        Amount::AtLeast(count) => reworded(format!("Add {several} until there are at least {count}")),
        _ => {
            let narrower = item.recipes.as_ref().and_then(|recipes| recipes.values_that_count_as(value).first());
            of_setting(item, narrower.copied().unwrap_or(value), item.data.add)
        }
    };
    Task { device: device.to_owned(), ..task }
}

fn of_resource(item: &Item) -> Task {
    Task { wording: worded(&item.data.wording, &item.data.name), ..task(item, Work::GetReady, item.data.add) }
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

fn adding(item: &Item, count: Value, want: Value, is_exact: bool) -> Task {
    let data = &item.data;
    let things = data.counted(count as u64);
    let mut wording = if data.wording.contains("{}") {
        worded(&data.wording, &things)
    } else if data.wording.is_empty() {
        format!("Add {things}")
    } else {
        format!("{} ({things})", data.wording)
    };
    if is_exact {
        wording += &format!(", to have exactly {want}");
    } else if count < want {
        wording += &format!(", to have at least {want}");
    }
    Task { count: count as u64, wording, ..task(item, Work::Add, Millis(data.add.0 * count)) }
}

fn removing(item: &Item, count: Value, want: Value) -> Task {
    let data = &item.data;
    let wording = match want {
        0 => format!("Remove all {}", data.several()),
        1 => format!("Remove {} until 1 is left", data.several()),
        _ => format!("Remove {} until {want} are left", data.several()),
    };
    Task {
        count: count as u64,
        wording,
        // A description tells how to make a thing, which is no help in removing it.
        how: String::new(),
        assumed: data.assumed || data.remove_is_assumed,
        ..task(item, Work::Remove, Millis(data.remove.0 * count))
    }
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
