//! What the guide says, in whichever form it is written.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::doubts::{Doubts, Places};
use crate::core::model::{Key, Millis, Task, Work, counted, same, some_of};
use crate::core::plan::whole_order::Certainty;
use crate::core::plan::{Guide, GuideGroup, GuideStep, Need, Opening, devices_in_words};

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
    /// "Clear up what the earlier tests left (1 min)", and its work. Empty where there is none.
    pub clearing_heading: String,
    pub clearing: Vec<Job>,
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
    /// Which devices it runs on, where the bench has several.
    pub devices: String,
    pub cluster: String,
    pub jobs: Vec<Job>,
    /// The needs that the plan takes to hold, but for those that `opening` names.
    pub check: String,
    pub doubts: Doubts,
    pub wait_before: String,
    pub preconditions: String,
    /// What to do with `opening_steps`.
    pub opening: String,
    pub is_folded: bool,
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
            places: Places::default(),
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
    let are_steps_timed = guide.steps().all(|step| step.test.duration.is_some());
    // What is left of a wait depends on how long the tests that fill it take.
    let waiting_mark = if are_steps_timed { mark } else { " (assumed)" };
    let parts = [
        ("Setup", guide.setup(), mark),
        ("Clearing", guide.clearing(), mark),
        ("Waiting", guide.waiting(), waiting_mark),
    ];
    for (name, time, mark) in parts {
        if time > Millis(0) {
            figures.push((name, format!("{time}{mark}")));
        }
    }
    let round = guide.time_of_steps() + guide.preparation() + guide.setup() + guide.clearing() + guide.waiting();
    let round_mark = if are_steps_timed { mark } else { " (estimated)" };
    let name = if guide.certainty == Certainty::NothingKnown { "Steps" } else { "In all, with the steps" };
    figures.push((name, format!("{round}{round_mark}")));
    if guide.steps_folded() > 0 {
        let steps = counted(guide.steps_folded(), "opening step");
        figures.push(("Folded", format!("{steps}, about {}", guide.time_folded())));
    }
    figures
}

fn advice(guide: &Guide) -> Vec<&'static str> {
    const KEEP: &str = "Keep to this order, and do not clean up after a test: later ones use what it leaves.";
    let mut advice = match guide.certainty {
        Certainty::NothingKnown => vec!["Nothing is known yet of what these tests need, so no preparation is planned."],
        Certainty::Assumed => {
            vec![KEEP, "Some needs or times are assumed, so make every check, and put right what is missing."]
        }
        Certainty::Registered => {
            vec![KEEP, "After a test that did not pass, make every check, and put right what is missing."]
        }
    };
    if guide.steps().flat_map(|step| &step.opening).any(|opening| !opening.says_where) {
        advice.push(Opening::ADVICE);
    }
    advice
}

/// By position: the wait of a test with the ids of those that it is counted from, and the other way round.
#[derive(Default)]
struct Waits<'a> {
    before: FxHashMap<usize, (Millis, Vec<&'a str>)>,
    after: FxHashMap<usize, Vec<&'a str>>,
}

impl<'a> Waits<'a> {
    fn of(guide: &'a Guide) -> Self {
        let mut waits = Self::default();
        let mut done: FxHashMap<Key, (usize, &str)> = FxHashMap::default();
        for (step, position) in guide.steps().zip(1..) {
            let test = &step.test;
            if let Some(wait @ Millis(1..)) = test.wait {
                for &(earlier, id) in test.after.iter().filter_map(|id| done.get(&Key::of(id))) {
                    waits.after.entry(earlier).or_default().push(&test.id);
                    waits.before.entry(position).or_insert((wait, Vec::new())).1.push(id);
                }
            }
            done.insert(Key::of(&test.id), (position, &test.id));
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
        format!("Wait until {wait} have passed since the end of {}. {rest}", each_of(earlier))
    }

    fn sentence_after(&self, position: usize) -> String {
        match self.after.get(&position) {
            Some(later) => {
                format!("Note the time when you finish, and go on: {} counts a wait from then.", each_of(later))
            }
            None => String::new(),
        }
    }
}

fn each_of(ids: &[&str]) -> String {
    if let [only] = ids { (*only).to_owned() } else { format!("each of {}", some_of(ids)) }
}

struct Writer<'a> {
    guide: &'a Guide,
    waits: Waits<'a>,
    told_how: FxHashSet<&'a str>,
    places: Places,
    /// Of the last test that was written.
    position: usize,
}

impl<'a> Writer<'a> {
    fn group(&mut self, index: usize, group: &'a GuideGroup) -> GroupText {
        let heading = match (index, self.guide.setup_groups.len()) {
            (_, 1) => "Before you begin".to_owned(),
            (_, groups) => format!("Setup group {} of {groups}", index + 1),
        };
        let mut start = Vec::new();
        for on_one in group.checklist.chunk_by(|one, other| one.0 == other.0) {
            let held: Vec<&str> = on_one.iter().map(|(_, what)| what.as_str()).collect();
            start.push(format!("{}: {}", self.guide.on_device("At the start", &on_one[0].0), held.join("; ")));
        }
        let mut clearing_heading = String::new();
        if !group.clearing.is_empty() {
            let time: Millis = group.clearing.iter().map(|task| task.time).sum();
            let mark = if group.clearing.iter().any(|task| task.assumed) { ", assumed" } else { "" };
            clearing_heading = format!("Clear up what the earlier tests left ({time}{mark})");
        }
        let clearing = group.clearing.iter().map(|task| self.job(task)).collect();
        let setups = group.setups.iter().map(|task| self.job(task)).collect();
        let mut tests = Vec::new();
        for cluster in group.steps.chunk_by(|one, next| same(&one.test.cluster, &next.test.cluster)) {
            for (step, number) in cluster.iter().zip(1..) {
                let mut text = self.test(step, group);
                if !step.test.cluster.is_empty() && cluster.len() > 1 {
                    let name = &step.test.cluster;
                    text.cluster =
                        format!("Cluster “{name}”, {number} of {}: run no other test in between.", cluster.len());
                }
                tests.push(text);
            }
        }
        GroupText { heading, clearing_heading, clearing, setups, start, tests }
    }

    fn job(&mut self, task: &'a Task) -> Job {
        Job {
            what: self.guide.sentence(task),
            how: if self.told_how.insert(&task.how) { task.how.clone() } else { String::new() },
            time: if task.assumed || task.time == Millis(0) { String::new() } else { task.time.to_string() },
        }
    }

    fn test(&mut self, step: &'a GuideStep, group: &GuideGroup) -> TestText {
        self.position += 1;
        let test = &step.test;
        let mut steps = Vec::new();
        for (own, number) in test.steps.iter().zip(1..) {
            steps.push(StepText { number, action: own.action.clone(), expected: own.expected.clone() });
        }
        let opening = step.opening.as_ref();
        let are_preconditions_said = step.marks.iter().any(|mark| mark.is_phrase) && test.needs.is_empty();
        TestText {
            position: self.position,
            id: test.id.clone(),
            title: test.description.clone(),
            section: test.suite.clone(),
            summary: if test.summary == test.description { String::new() } else { test.summary.clone() },
            devices: if group.devices.len() > 1 { devices_in_words(&step.devices) } else { String::new() },
            cluster: String::new(),
            jobs: step.tasks.iter().map(|task| self.job(task)).collect(),
            check: self.check(step),
            doubts: self.places.doubts(self.guide, step),
            wait_before: self.waits.sentence_before(self.position, step.waiting),
            preconditions: if are_preconditions_said { String::new() } else { test.preconditions.clone() },
            opening: opening.map(|opening| opening.sentence.clone()).unwrap_or_default(),
            is_folded: opening.is_some_and(|opening| opening.is_folded),
            opening_steps: steps.drain(..opening.map_or(0, |opening| opening.count)).collect(),
            steps,
            wait_after: self.waits.sentence_after(self.position),
        }
    }

    /// It stands under every test, however often it was said: paper cannot know which test did not pass.
    fn check(&self, step: &GuideStep) -> String {
        let is_in_opening = |need: &Need| {
            step.opening.iter().flat_map(|opening| &opening.checked).any(|other| same(&other.name, &need.entry.name))
        };
        let mut things = Vec::new();
        for need in step.needs.iter().filter(|need| need.is_of_test && need.is_taken_to_hold && !is_in_opening(need)) {
            let mut thing = self.guide.on_device(&need.words, &need.remedy.device);
            if let Some(maker) = need.from.as_ref().filter(|_| need.remedy.work == Work::Add) {
                thing += &format!(" (from {})", maker.id);
            }
            things.push(thing);
        }
        let phrases = step.marks.iter().filter(|mark| mark.is_phrase && mark.work.is_none());
        things.extend(phrases.map(|mark| mark.data.trim_end_matches('.').to_owned()));
        if things.is_empty() { String::new() } else { format!("Check: {}.", things.join("; ")) }
    }
}
