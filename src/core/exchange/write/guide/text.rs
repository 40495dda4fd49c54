//! What the guide says. A replayed plan comes in; the sentences that change what a tester does go out.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::core::model::{Key, Millis, Task, Work, counted, some_of};
use crate::core::plan::whole_order::Certainty;
use crate::core::plan::{Guide, GuideGroup, GuideStep, Opening};

#[derive(Serialize)]
pub struct GuideText {
    pub title: String,
    /// Each a name and a value.
    pub figures: Vec<(&'static str, String)>,
    /// How to use the order, and how far its figures can be trusted.
    pub advice: Vec<&'static str>,
    pub groups: Vec<GroupText>,
}

#[derive(Serialize)]
pub struct GroupText {
    pub heading: String,
    pub setups: Vec<Job>,
    /// What each device must hold before the first test.
    pub start: Vec<String>,
    pub tests: Vec<TestText>,
}

/// One thing to prepare.
#[derive(Serialize)]
pub struct Job {
    pub what: String,
    /// Empty where it was said before.
    pub how: String,
    /// Empty where it is assumed.
    pub time: String,
}

/// A text is empty where there is nothing to say.
#[derive(Serialize)]
pub struct TestText {
    pub position: usize,
    pub id: String,
    pub title: String,
    pub section: String,
    pub summary: String,
    /// Which device plays which part, where they have changed places.
    pub devices: String,
    pub still_there: Vec<String>,
    pub jobs: Vec<Job>,
    pub wait_before: String,
    pub preconditions: String,
    /// What to do with `opening_steps`.
    pub opening: String,
    pub is_opening_done: bool,
    pub opening_steps: Vec<StepText>,
    pub steps: Vec<StepText>,
    pub wait_after: String,
}

#[derive(Serialize)]
pub struct StepText {
    pub number: usize,
    pub action: String,
    pub expected: String,
}

impl GuideText {
    pub fn of(guide: &Guide, title: &str) -> Self {
        let mut writer = Writer {
            guide,
            waits: Waits::of(guide),
            told_how: FxHashSet::default(),
            taken_over: Vec::new(),
            position: 0,
        };
        let groups = guide.setup_groups.iter().enumerate().map(|(index, group)| writer.group(index, group)).collect();
        Self { title: title.to_owned(), figures: figures(guide), advice: advice(guide), groups }
    }
}

fn figures(guide: &Guide) -> Vec<(&'static str, String)> {
    let mark = if guide.certainty == Certainty::Assumed { " (assumed)" } else { "" };
    let mut figures = vec![("Tests", guide.steps().count().to_string())];
    if guide.certainty != Certainty::NothingKnown {
        figures.push(("Preparation", format!("{}{mark}", guide.preparation())));
    }
    let durations: Option<Millis> = guide.steps().map(|step| step.test.duration).sum();
    // What is left of a wait depends on how long the tests that fill it take.
    let waiting_mark = if durations.is_none() { " (assumed)" } else { mark };
    for (name, time, mark) in [("Setup", guide.setup(), mark), ("Waiting", guide.waiting(), waiting_mark)] {
        if time > Millis(0) {
            figures.push((name, format!("{time}{mark}")));
        }
    }
    match durations {
        Some(durations) if guide.certainty == Certainty::NothingKnown => figures.push(("Steps", durations.to_string())),
        Some(durations) => {
            let round = durations + guide.preparation() + guide.setup() + guide.waiting();
            figures.push(("In all, with the steps", format!("{round}{mark}")));
        }
        None => {}
    }
    if guide.steps_spared() > 0 {
        figures.push(("Spared", counted(guide.steps_spared(), "opening step")));
    }
    figures
}

fn advice(guide: &Guide) -> Vec<&'static str> {
    const KEEP: &str = "Keep to this order, and do not clean up after a test: later ones use what it leaves.";
    match guide.certainty {
        Certainty::NothingKnown => vec!["Nothing is known yet of what these tests need, so no preparation is planned."],
        Certainty::Assumed => vec![KEEP, "Some needs or times are assumed, so check what is said to be there."],
        Certainty::Registered => vec![KEEP],
    }
}

/// By position: the wait of a test with the positions that it is counted from, and the other way round.
struct Waits {
    before: FxHashMap<usize, (Millis, Vec<usize>)>,
    after: FxHashMap<usize, Vec<usize>>,
}

impl Waits {
    fn of(guide: &Guide) -> Self {
        let mut waits = Self { before: FxHashMap::default(), after: FxHashMap::default() };
        let mut positions: FxHashMap<Key, usize> = FxHashMap::default();
        for (step, position) in guide.steps().zip(1..) {
            let earlier: Vec<usize> =
                step.test.after.iter().filter_map(|id| positions.get(&Key::of(id)).copied()).collect();
            if let Some(wait) = step.test.wait
                && wait > Millis(0)
                && !earlier.is_empty()
            {
                for &earlier in &earlier {
                    waits.after.entry(earlier).or_default().push(position);
                }
                waits.before.insert(position, (wait, earlier));
            }
            positions.insert(Key::of(&step.test.id), position);
        }
        waits
    }

    fn sentence_before(&self, position: usize, left: Millis) -> String {
        let Some((wait, earlier)) = self.before.get(&position) else { return String::new() };
        let rest = if left > Millis(0) {
            format!("About {left} of that will be left.")
        } else {
            "It should be over by now.".into()
        };
        format!("Wait until {wait} have passed since the end of {}. {rest}", tests_at(earlier))
    }

    fn sentence_after(&self, position: usize) -> String {
        match self.after.get(&position) {
            Some(later) => {
                format!("Note the time when you finish, and go on: {} counts a wait from then.", tests_at(later))
            }
            None => String::new(),
        }
    }
}

fn tests_at(positions: &[usize]) -> String {
    let each = if positions.len() == 1 { "test" } else { "each of tests" };
    format!("{each} {}", some_of(positions.iter().map(ToString::to_string)))
}

struct Writer<'a> {
    guide: &'a Guide,
    waits: Waits,
    told_how: FxHashSet<&'a str>,
    /// What the last test took over, each with the position of its maker.
    taken_over: Vec<(usize, String)>,
    /// Of the last test that was written.
    position: usize,
}

impl<'a> Writer<'a> {
    fn group(&mut self, index: usize, group: &'a GuideGroup) -> GroupText {
        let heading = match (index, self.guide.setup_groups.len()) {
            (_, 1) => "Before you begin".to_owned(),
            (0, groups) => format!("Setup group 1 of {groups}"),
            (_, groups) => format!("Setup group {} of {groups}: start afresh", index + 1),
        };
        let mut start = Vec::new();
        for on_one in group.checklist.chunk_by(|one, other| one.0 == other.0) {
            let held: Vec<&str> = on_one.iter().map(|(_, what)| what.as_str()).collect();
            start.push(format!("{}: {}", self.guide.on_device("At the start", &on_one[0].0), held.join("; ")));
        }
        let setups = group.setups.iter().map(|task| self.job(task)).collect();
        GroupText { heading, setups, start, tests: group.steps.iter().map(|step| self.test(step)).collect() }
    }

    fn job(&mut self, task: &'a Task) -> Job {
        // A description tells how to make a thing, which is no help in removing it.
        let is_making = !matches!(task.work, Work::Remove | Work::Clear);
        Job {
            what: self.guide.on_device(&task.sentence(), &task.device),
            how: if is_making && self.told_how.insert(&task.how) { task.how.clone() } else { String::new() },
            time: if task.assumed || task.time == Millis(0) { String::new() } else { task.time.to_string() },
        }
    }

    fn test(&mut self, step: &'a GuideStep) -> TestText {
        self.position += 1;
        let test = &step.test;
        let mut steps = Vec::new();
        for (own, number) in test.steps.iter().zip(1..) {
            steps.push(StepText { number, action: own.action.clone(), expected: own.expected.clone() });
        }
        let opening = step.opening();
        let opening_count = match opening {
            Opening::None => 0,
            Opening::Done(count) | Opening::WayToPrepare(count) => count,
        };
        let are_preconditions_said = step.marks.iter().any(|mark| mark.is_phrase) && test.needs.is_empty();
        let mut opening_advice = opening.sentence().unwrap_or_default();
        if matches!(opening, Opening::WayToPrepare(_)) && step.marks.iter().any(|mark| mark.from.is_some()) {
            opening_advice.push_str("; skip what is still there");
        }
        TestText {
            position: self.position,
            id: test.id.clone(),
            title: test.description.clone(),
            section: test.suite.clone(),
            summary: if test.summary == test.description { String::new() } else { test.summary.clone() },
            devices: devices(step),
            still_there: self.still_there(step),
            jobs: step.tasks.iter().map(|task| self.job(task)).collect(),
            wait_before: self.waits.sentence_before(self.position, step.waiting),
            preconditions: if are_preconditions_said { String::new() } else { test.preconditions.clone() },
            opening: opening_advice,
            is_opening_done: matches!(opening, Opening::Done(_)),
            opening_steps: steps.drain(..opening_count).collect(),
            steps,
            wait_after: self.waits.sentence_after(self.position),
        }
    }

    /// What the test takes over from earlier ones. What has been there from the start was said there, and what the
    /// test before took over too is not said again: on a real suite that would be the same line under every test.
    fn still_there(&mut self, step: &GuideStep) -> Vec<String> {
        let mut said_before = std::mem::take(&mut self.taken_over);
        // The tester is to skip the opening steps that make these, and so must be told of all.
        if matches!(step.opening(), Opening::WayToPrepare(_)) {
            said_before.clear();
        }
        let mut checks = Vec::new();
        for mark in step.marks.iter().filter(|mark| mark.need.is_some()) {
            // A recipe may have brought it about on the way, and then it is not what the earlier test made.
            let is_kept = mark.work.is_some() || mark.have == mark.want;
            if mark.is_phrase && mark.work.is_none() {
                checks.push(format!("Check: {}", mark.data));
            } else if let Some(maker) = &mark.from
                && is_kept
            {
                self.taken_over.push((maker.position, self.guide.on_device(&mark.have_in_words, &mark.device)));
            }
        }
        let mut by_maker = std::collections::BTreeMap::<usize, Vec<&str>>::new();
        for (maker, thing) in self.taken_over.iter().filter(|taken| !said_before.contains(taken)) {
            by_maker.entry(*maker).or_default().push(thing);
        }
        let mut sentences = Vec::new();
        for (maker, things) in by_maker {
            let lead = if sentences.is_empty() { "Still there from" } else { "From" };
            sentences.push(format!("{lead} test {maker}: {}.", things.join("; ")));
        }
        let mut lines = if sentences.is_empty() { Vec::new() } else { vec![sentences.join(" ")] };
        lines.extend(checks);
        lines
    }
}

fn devices(step: &GuideStep) -> String {
    let moved = step.devices.iter().filter(|(own, on_bench)| own != on_bench);
    let parts: Vec<String> = moved.map(|(own, on_bench)| format!("{on_bench} as the test's {own}")).collect();
    if parts.is_empty() { String::new() } else { format!("Use {}.", parts.join(", and ")) }
}
