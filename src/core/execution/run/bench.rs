//! What a tester's bench is believed to hold, and what of that is in doubt until someone has seen it.

use std::collections::BTreeMap;

use super::RunView;
use crate::core::model::{
    Amount, Data, Device, Entry, Key, Kind, Link, Project, RunStep, SurpriseKind, Task, Verdict, limits, same,
};

/// The cause of the doubt after a need was found not to hold.
const NOT_KNOWN: &str = "What is there is not known";

/// One data item on one device.
type Place = (Key, u8, Key);

/// What is not listed is as on a fresh bench.
#[derive(Clone)]
pub struct Bench<'a> {
    project: &'a Project,
    held: BTreeMap<Place, Entry>,
    doubts: BTreeMap<Place, Doubt>,
}

#[derive(Debug, Clone)]
struct Doubt {
    /// "TC_9 failed".
    cause: String,
    /// What was seen since and does not settle it: that there is at least 1 does not show that there are 3.
    seen: Option<Amount>,
}

impl<'a> Bench<'a> {
    pub fn holding(project: &'a Project, entries: &[Entry]) -> Self {
        let mut bench = Self { project, held: BTreeMap::new(), doubts: BTreeMap::new() };
        for entry in entries {
            bench.believe(entry, entry.amount.clone());
        }
        bench
    }

    /// With the names that the data have now.
    pub fn entries(&self) -> Vec<Entry> {
        self.held.values().cloned().collect()
    }

    /// For a new plan, which knows no doubt: a setting in doubt is unknown there, and a count is left out.
    pub fn entries_to_plan_from(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for entry in self.held.values() {
            if self.doubt_about(entry).is_none() {
                entries.push(entry.clone());
            } else if entry.amount.is_of_setting() {
                entries.push(Entry { amount: Amount::Unknown, ..entry.clone() });
            }
        }
        entries
    }

    /// Why it is not known that `need` holds, even if the bench is believed to have it.
    pub fn doubt_about(&self, need: &Entry) -> Option<&str> {
        let doubt = self.doubts.get(&self.place_of(need))?;
        let was_seen = match (&doubt.seen, &need.amount) {
            (Some(Amount::AtLeast(seen)), Amount::AtLeast(least)) => seen >= least,
            (Some(Amount::Value(seen)), Amount::Value(value)) => same(seen, value),
            _ => false,
        };
        if was_seen { None } else { Some(&doubt.cause) }
    }

    fn name_now(&self, entry: &Entry) -> Link<Data> {
        entry.name.id().and_then(|id| self.project.data.link_to(id)).unwrap_or_else(|| entry.name.clone())
    }

    fn place_of(&self, entry: &Entry) -> Place {
        (Key::of(&entry.device.role), entry.device.number, Key::of(&self.name_now(entry)))
    }

    fn count_of(&self, entry: &Entry) -> u32 {
        match self.held.get(&self.place_of(entry)) {
            Some(Entry { amount: Amount::Exactly(count), .. }) => *count,
            _ => self.project.data_of(&entry.name).map_or(0, Data::initial_count),
        }
    }

    fn believe(&mut self, entry: &Entry, amount: Amount) {
        let held = Entry { name: self.name_now(entry), amount, device: entry.device.clone() };
        self.held.insert(self.place_of(entry), held);
    }

    fn doubt(&mut self, entry: &Entry, cause: &str) {
        self.doubts.insert(self.place_of(entry), Doubt { cause: cause.to_owned(), seen: None });
    }

    fn note_seen(&mut self, entry: &Entry, seen: Option<Amount>) {
        let place = self.place_of(entry);
        if let Some(doubt) = self.doubts.get_mut(&place) {
            doubt.seen = seen;
        }
    }

    /// The tester, or a test that passed, has made it so. Only an exact amount ends a doubt.
    fn make(&mut self, entry: &Entry) {
        match entry.amount {
            Amount::AtLeast(least) => {
                self.believe(entry, Amount::Exactly(self.count_of(entry).max(least)));
                if self.doubt_about(entry).is_some() {
                    self.note_seen(entry, Some(entry.amount.clone()));
                }
            }
            Amount::More(more) => {
                self.believe(entry, Amount::Exactly(self.count_of(entry).saturating_add(more).min(limits::COUNT)));
            }
            Amount::Fewer(fewer) => {
                self.believe(entry, Amount::Exactly(self.count_of(entry).saturating_sub(fewer)));
                self.note_seen(entry, None);
            }
            _ => {
                self.believe(entry, entry.amount.clone());
                self.doubts.remove(&self.place_of(entry));
            }
        }
    }

    /// The tester has found that a need holds. A wider name, such as "anyone", does not tell which value it is.
    fn see(&mut self, need: &Entry) {
        match &need.amount {
            Amount::Value(value) if self.is_wider_name(need, value) => {
                let held = self.held.get(&self.place_of(need));
                if held.is_some_and(|held| held.amount == Amount::Unknown) {
                    self.believe(need, need.amount.clone());
                }
                self.note_seen(need, Some(need.amount.clone()));
            }
            _ => self.make(need),
        }
    }

    fn is_wider_name(&self, need: &Entry, value: &str) -> bool {
        let setting = self.name_now(need);
        self.project.data.values().any(|row| {
            row.counts_as.iter().any(|wider| same(wider, value))
                && row.setting_and_value().is_some_and(|(own, _)| same(&own, &setting))
        })
    }

    /// The tester has found that a need does not hold. What is there in its place is a guess.
    fn miss(&mut self, need: &Entry) {
        let guess = match need.amount {
            Amount::Value(_) | Amount::Unknown => Amount::Unknown,
            Amount::Exactly(0) => Amount::Exactly(1),
            _ => Amount::Exactly(0),
        };
        self.make(&Entry { amount: guess, ..need.clone() });
        if need.amount != Amount::AtLeast(1) {
            self.doubt(need, NOT_KNOWN);
        }
        let mut outer = vec![self.name_now(need)];
        while let Some(name) = outer.pop() {
            for inner in self.project.data.values().filter(|data| same(&data.within, &name)) {
                let entry = Entry { name: inner.name.as_str().into(), ..need.clone() };
                self.doubt(&entry, &format!("“{}” was not as planned", need.name));
                outer.push(entry.name);
            }
        }
    }

    /// What the tester has said at the step, and then the tasks that count as done.
    pub fn prepare(&mut self, step: &RunStep, is_done: impl Fn(&Task) -> bool) {
        if !step.outcome.surprises.is_empty() {
            for need in &step.needs {
                let cause = self.doubt_about(need).unwrap_or("The bench was not as planned").to_owned();
                self.doubt(need, &cause);
            }
        }
        for surprise in &step.outcome.surprises {
            match (surprise.kind, &surprise.entry) {
                (SurpriseKind::NotThere, Some(need)) => self.miss(need),
                (SurpriseKind::ThereAlready, Some(need)) => self.find(need),
                _ => {}
            }
        }
        for task in step.tasks.iter().filter(|task| is_done(task)) {
            self.carry_out(task, step);
        }
    }

    /// A need holds that was believed not to.
    fn find(&mut self, need: &Entry) {
        if need.amount.is_of_setting() {
            self.believe(need, Amount::Unknown);
        }
        self.see(need);
    }

    fn carry_out(&mut self, task: &Task, step: &RunStep) {
        let doubt = task.makes.first().and_then(|need| self.doubt_about(need));
        let doubt = doubt.filter(|&cause| cause != NOT_KNOWN).map(str::to_owned);
        for entry in &task.makes {
            if task.is_check() { self.see(entry) } else { self.make(entry) }
        }
        // The tester may have found nothing to do, and then the recipe has left nothing.
        if let Some(cause) = doubt {
            for entry in &task.makes[1..] {
                self.doubt(entry, &cause);
            }
        }
        // A task that an earlier format stored does not say what it makes.
        if task.makes.is_empty() && !task.is_check() {
            for entry in step.prepared.iter().filter(|entry| task.is_for(entry)) {
                self.make(entry);
            }
        }
    }

    /// The step is prepared, and its test does what it is said to do.
    pub fn pass(&mut self, step: &RunStep) {
        self.prepare(step, |_| true);
        for need in &step.needs {
            self.see(need);
        }
        for device in step.devices_reset() {
            let project = self.project;
            let (role, number) = (Key::of(&device.role), device.number);
            self.held.retain(|_, held| !held.device.is(&device) || is_resource(project, held));
            let held = &self.held;
            self.doubts.retain(|place, _| (&place.0, place.1) != (&role, number) || held.contains_key(place));
        }
        for entry in &step.left {
            self.make(entry);
        }
    }

    /// A test that failed is taken to have done what it should, since that is the plan to check against.
    fn conclude(&mut self, step: &RunStep, view: &RunView) {
        let Some(verdict) = step.outcome.verdict else { return };
        if verdict.was_run() {
            self.pass(step);
        } else {
            self.prepare(step, |task| task.measured.is_some());
        }
        if step.went_as_planned() {
            return;
        }
        let cause = match verdict {
            Verdict::Pass => format!("The bench was not as planned for {}", step.test.id),
            Verdict::Fail => format!("{} failed", step.test.id),
            Verdict::Blocked => format!("{} was blocked", step.test.id),
            Verdict::Skip => format!("{} was skipped", step.test.id),
        };
        for entry in step.needs.iter().chain(&step.prepared).chain(&step.left) {
            self.doubt(entry, &cause);
        }
        // What a failed test can have harmed is only as well known as what it touches.
        let may_harm_anything = verdict == Verdict::Fail && step.test.drafted;
        let reset: Vec<Device> = step.devices_reset();
        if may_harm_anything || !reset.is_empty() {
            for entry in view.steps().flat_map(|step| &step.prepared) {
                if may_harm_anything || reset.iter().any(|device| device.is(&entry.device)) {
                    self.doubt(entry, &cause);
                }
            }
        }
    }

    /// A statement ends no doubt, since most are only what was believed when the rest was ordered again.
    fn restate(&mut self, entries: &[Entry]) {
        self.held = Self::holding(self.project, entries).held;
    }

    /// `start` is what the group expects. What the clearing is to bring back is in doubt until that is done.
    pub fn begin_setup_group(&mut self, start: &[Entry]) {
        let project = self.project;
        self.held.retain(|_, held| !is_resource(project, held));
        for entry in start {
            let differs = self.held.get(&self.place_of(entry)).is_some_and(|held| held.amount != entry.amount);
            if differs {
                self.doubt(entry, "Earlier tests changed it");
            }
            self.believe(entry, entry.amount.clone());
        }
    }
}

fn is_resource(project: &Project, entry: &Entry) -> bool {
    project.data_of(&entry.name).is_some_and(|data| data.kind == Kind::Resource)
}

impl RunView {
    /// The step to do, or in a finished run the last that was run.
    pub fn latest_step(&self) -> Option<usize> {
        self.current().or_else(|| self.steps().rposition(|step| step.outcome.verdict.is_some_and(Verdict::was_run)))
    }

    /// What the bench holds now.
    pub fn believed_bench<'a>(&self, project: &'a Project) -> Bench<'a> {
        let Some(index) = self.latest_step() else { return Bench::holding(project, &[]) };
        let step = &self.rows[index].1;
        let mut bench = self.bench_before(project, index);
        if step.is_open() {
            bench.prepare(step, |task| task.measured.is_some());
        } else {
            bench.conclude(step, self);
        }
        bench
    }

    /// Before the step's preparation. From one statement of the bench to the next, steps count in the order of their verdicts.
    pub fn bench_before<'a>(&self, project: &'a Project, index: usize) -> Bench<'a> {
        let moment_of = |step: &RunStep| (step.is_open(), step.outcome.ended, step.position);
        let own = &self.rows[index].1;
        let mut bench = Bench::holding(project, &[]);
        let mut setup_group = self.rows[0].1.setup_group;
        let mut passed = 0;
        for rows in self.rows.chunk_by(|_, (_, next)| next.bench.is_none()) {
            let first = &rows[0].1;
            let stated = first.bench.as_deref().unwrap_or_default();
            if first.setup_group == setup_group {
                bench.restate(stated);
            } else {
                bench.begin_setup_group(stated);
            }
            setup_group = first.setup_group;

            passed += rows.len();
            let is_last = passed > index;
            let mut earlier: Vec<&RunStep> = rows.iter().map(|(_, step)| step.as_ref()).collect();
            earlier.retain(|step| !is_last || moment_of(step) < moment_of(own));
            earlier.sort_by_key(|step| moment_of(step));
            for step in earlier {
                bench.conclude(step, self);
            }
            if is_last {
                break;
            }
        }
        bench
    }
}
