//! What a tester does with the first steps of a test, where those only bring about its needs.

use crate::core::model::{Amount, Device, Entry, Project, Task, TestCase, Work, same};

#[derive(Debug, Clone)]
pub struct Opening {
    /// How many steps.
    pub count: usize,
    /// What they bring about is there already.
    pub is_folded: bool,
    /// The needs that the sentence has the tester look for.
    pub checked: Vec<Entry>,
    pub sentence: String,
    /// The test says where to go on from. Otherwise the tester needs [`Opening::ADVICE`].
    pub says_where: bool,
}

impl Opening {
    pub const ADVICE: &str = "If a step uses a screen or a message that only skipped steps show, get to where it \
        leads another way. If that is the very thing under test, skip nothing.";

    /// `tasks` are the test's preparation. `None` where there are no such steps, or no need for them to bring about.
    pub fn of(project: &Project, test: &TestCase, tasks: &[Task]) -> Option<Self> {
        let count = test.opening_steps.min(test.steps.len().saturating_sub(1));
        if count == 0 || test.needs.is_empty() {
            return None;
        }
        let mut needs = test.needs.clone();
        needs.retain(|need| test.opening_needs.iter().any(|name| same(name, &need.name)));
        let are_known = !needs.is_empty() || test.needs.len() == 1;
        if needs.is_empty() {
            needs.clone_from(&test.needs);
        }
        let missing: Vec<Entry> = needs.iter().filter(|need| work_on(need, tasks).next().is_some()).cloned().collect();
        let says_where = !test.go_on_from.is_empty();
        let go_on = match test.go_on_from.trim_end_matches('.') {
            "" => format!("at step {}", count + 1),
            place => format!("from: {place}"),
        };

        if are_known && !missing.is_empty() && missing.iter().all(|need| is_made_from_nothing(need, tasks)) {
            let steps = if count == 1 { "Step 1 is".to_owned() } else { format!("Steps 1 to {count} are") };
            let mut sentence = format!("{steps} a way to prepare: {}.", in_words(project, test, &missing));
            if missing.len() < needs.len() {
                sentence += " Leave out what is there already.";
            }
            sentence += &format!(" If you have that, go on {go_on}.");
            return Some(Self { count, is_folded: false, checked: Vec::new(), sentence, says_where });
        }
        let steps = if count == 1 { "step 1".to_owned() } else { format!("steps 1 to {count}") };
        let sentence = format!("Skip {steps} if you see: {}. Go on {go_on}.", in_words(project, test, &needs));
        // Steps that add to a count would undo its removal, so they are folded then too.
        let is_folded = missing.is_empty() || are_known;
        Some(Self { count, is_folded, checked: needs, sentence, says_where })
    }

    pub fn steps_folded(&self) -> usize {
        if self.is_folded { self.count } else { 0 }
    }
}

fn work_on<'a>(need: &'a Entry, tasks: &'a [Task]) -> impl Iterator<Item = &'a Task> {
    tasks.iter().filter(|task| !task.is_check() && same(&task.data, &need.name))
}

/// Opening steps are written for a fresh bench. They would overshoot an exact count of which some is there.
fn is_made_from_nothing(need: &Entry, tasks: &[Task]) -> bool {
    match need.amount {
        Amount::Exactly(count @ 1..) => work_on(need, tasks)
            .all(|task| task.work == Work::Add && task.count == u64::from(count) && task.doubt.is_empty()),
        _ => true,
    }
}

fn in_words(project: &Project, test: &TestCase, needs: &[Entry]) -> String {
    let has_second_device = test.needs.iter().any(|need| !need.device.is(&Device::default()));
    let mut all = Vec::new();
    for need in needs {
        let words = test.need_in_words(project, need);
        all.push(if has_second_device { format!("{words} on the test's {}", need.device) } else { words });
    }
    all.join("; ")
}
