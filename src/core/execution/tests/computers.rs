//! Several computers record, retest, import and renumber, with wrong clocks and with files late, doubled and cut.
//! What each shows is held against a plain model that knows tests by their titles.

use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::core::model::{CLOCK_ERROR, Id, Millis};
use crate::facade::cycle::{CycleForm, Status};
use crate::facade::run::Evidence;
use crate::facade::{Cancel, Edit};
use crate::testing::seeded;

const TITLES: [&str; 6] = ["Sign in", "Lend a book", "Renew a loan", "Pay a fine", "Print a card", "Book a room"];
/// So many are there from the start. Each computer imports the others by itself.
const FIRST_TITLES: usize = 4;
const TESTERS: [&str; 3] = ["Ana", "Ben", "Chen"];
const CLOCK_ERRORS: [i64; 3] = [0, -400 * 24 * Millis::HOUR.0, 3 * Millis::HOUR.0];

#[derive(Debug, Clone)]
enum Action {
    /// The next open step of a tester's share.
    Run(&'static str, Status),
    Rule(Index, Status),
    Record {
        test: Index,
        tester: &'static str,
        status: Status,
        again: bool,
    },
    /// The suite with this many tests, numbered anew from this one on.
    Import(usize, Index),
    Reopen,
    /// Some of another computer's files, each with the share of it that arrives and whether it comes as a second copy.
    Sync(usize, Vec<(Index, f64, bool)>),
}

fn action() -> impl Strategy<Value = Action> {
    let status = || select(vec![Status::Pass, Status::Pass, Status::Fail, Status::Blocked]);
    let tester = || select(TESTERS.to_vec());
    let file = (any::<Index>(), prop_oneof![3 => Just(1.0), 1 => 0.0..1.0], any::<bool>());
    prop_oneof![
        2 => (tester(), status()).prop_map(|(tester, status)| Action::Run(tester, status)),
        2 => (any::<Index>(), status()).prop_map(|(test, status)| Action::Rule(test, status)),
        5 => (any::<Index>(), tester(), status(), prop::bool::weighted(0.2))
            .prop_map(|(test, tester, status, again)| Action::Record { test, tester, status, again }),
        2 => (FIRST_TITLES..=TITLES.len(), any::<Index>()).prop_map(|(count, first)| Action::Import(count, first)),
        1 => Just(Action::Reopen),
        5 => (0..CLOCK_ERRORS.len(), vec(file, 1..6)).prop_map(|(other, files)| Action::Sync(other, files)),
    ]
}

fn sheet(count: usize, first: usize) -> String {
    let mut sheet = String::from("No.,Title,Steps\n");
    for number in 0..count {
        let title = TITLES[(first + number) % count];
        sheet += &format!("{},{title},Go and {title}\n", number + 1);
    }
    sheet
}

struct Said {
    title: String,
    tester: &'static str,
    status: Status,
    follows: BTreeSet<Id>,
}

/// Every attempt that any computer has made.
#[derive(Default)]
struct Model(BTreeMap<Id, Said>);

impl Model {
    fn seen_by<'a>(&'a self, computer: &Computer, title: &str) -> Vec<(Id, &'a Said)> {
        let has_arrived = |id: &Id| computer.workspace.project().attempts.get(*id).is_some();
        self.0
            .iter()
            .filter(|(id, said)| said.title == title && has_arrived(id))
            .map(|(id, said)| (*id, said))
            .collect()
    }

    fn verdict(&self, computer: &Computer, title: &str) -> Status {
        let seen = self.seen_by(computer, title);
        let standing = seen.iter().filter(|(id, _)| !seen.iter().any(|(_, other)| other.follows.contains(id)));
        standing.map(|(_, said)| said.status).min().unwrap_or(Status::NotRun)
    }

    /// `write` gives the verdict. It follows what the computer has of `whose`, or with none of everyone.
    fn say(&mut self, computer: &mut Computer, mut said: Said, whose: Option<&str>, write: impl FnOnce(&mut Computer)) {
        let seen = self.seen_by(computer, &said.title);
        said.follows =
            seen.iter().filter(|(_, other)| whose.is_none_or(|it| it == other.tester)).map(|it| it.0).collect();
        let is_repeated = seen.iter().any(|(_, other)| (other.tester, other.status) == (said.tester, said.status));
        write(computer);
        let attempts = &computer.workspace.project().attempts;
        match attempts.iter().find(|(id, _)| !self.0.contains_key(id)) {
            Some((id, _)) => _ = self.0.insert(id, said),
            None => {
                assert!(is_repeated, "a verdict was dropped");
                assert!(self.verdict(computer, &said.title) <= said.status, "a worse verdict was passed over");
            }
        }
    }

    fn check(&self, computer: &Computer) {
        let cases = computer.summary(CYCLE).cases;
        for title in TITLES {
            let shown: Vec<Status> =
                cases.iter().filter(|case| case.test.description == title).map(|case| case.status().into()).collect();
            assert!(shown.len() <= 1, "{title} counts twice");
            assert_eq!(shown.first().copied().unwrap_or(Status::NotRun), self.verdict(computer, title), "{title}");
        }
    }
}

fn act(model: &mut Model, computers: &mut [Computer], own: usize, action: Action) {
    let tests: Vec<_> = computers[own].workspace.project().tests.values().cloned().collect();
    let said = |title: &str, tester, status| Said { title: title.into(), tester, status, follows: BTreeSet::new() };
    let computer = &mut computers[own];
    match action {
        Action::Run(tester, status) => {
            let view = computer.workspace.view();
            let Some(mut run) = view.run_list().share_of(tester).and_then(|share| view.open_run(share.id)) else {
                return;
            };
            let step = run.current.unwrap();
            let said = said(&run.rows[step].title, tester, status);
            let edit = run.conclude(step, status, None, &Evidence::default());
            model.say(computer, said, None, |computer| _ = computer.workspace.apply(edit).unwrap());
        }
        Action::Rule(test, status) => {
            let test = test.get(&tests);
            if TITLES[..FIRST_TITLES].contains(&test.description.as_str()) {
                let edit = computer.execution(&test.id).rule(status, "Lead");
                let said = said(&test.description, "Lead", status);
                model.say(computer, said, None, |computer| _ = computer.workspace.apply(edit).unwrap());
            }
        }
        Action::Record { test, tester, status, again } => {
            let test = test.get(&tests);
            let table = format!("id,verdict,tester\n{},{},{tester}\n", test.id, status.word());
            let request = RecordRequest { again, has_old_ids: Some(false), ..computer.request(CYCLE, &table) };
            let whose = if again { None } else { Some(tester) };
            let said = said(&test.description, tester, status);
            model.say(computer, said, whose, |computer| _ = computer.workspace.record(&request).unwrap());
        }
        Action::Import(count, first) => {
            let count = count.max(tests.len());
            computer.imports(&sheet(count, first.index(count)));
        }
        Action::Reopen => computer.reopens(),
        Action::Sync(other, _) if other == own => {}
        Action::Sync(other, copies) => {
            let mut files = computers[other].team_files();
            // Their names are random, so they are picked by their age.
            files.sort_by_key(|file| {
                fs::metadata(computers[other].folder.path().join(file)).unwrap().modified().unwrap()
            });
            for (file, share, is_second_copy) in copies {
                let mut file = file.get(&files).clone();
                let mut bytes = computers[other].bytes_of(&file);
                bytes.truncate((bytes.len() as f64 * share) as usize);
                if is_second_copy {
                    file.set_extension("(conflicted copy).lines");
                }
                if bytes.len() >= computers[own].bytes_of(&file).len() {
                    computers[own].gets(&file, &bytes);
                }
            }
            computers[own].workspace.refresh();
        }
    }
}

/// Half a line that is whole in no other file.
fn lacks_the_end_of_a_line(computer: &Computer) -> bool {
    let files: Vec<Vec<u8>> = computer.team_files().iter().map(|file| computer.bytes_of(file)).collect();
    let is_whole_elsewhere = |cut: &[u8]| files.iter().any(|other| other.ends_with(b"\n") && other.starts_with(cut));
    files.iter().any(|file| !file.ends_with(b"\n") && !is_whole_elsewhere(file))
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn no_failure_is_hidden_but_by_an_attempt_whose_writer_saw_it(
        actions in vec((0..CLOCK_ERRORS.len(), action()), 20..60),
    ) {
        CLOCK_ERROR.set(0);
        let mut lead = Computer::with(&[&sheet(FIRST_TITLES, 0)]);
        lead.workspace.apply(Edit::save_cycle(CycleForm { name: CYCLE.into(), ..CycleForm::default() })).unwrap();
        let shares = lead.workspace.view().share_out(CYCLE, "Ana; Ben", false, &Cancel::default()).unwrap();
        lead.workspace.apply(shares).unwrap();
        let mut computers = [lead.another(), lead.another(), lead];
        let mut model = Model::default();
        for (own, action) in actions {
            CLOCK_ERROR.set(CLOCK_ERRORS[own]);
            act(&mut model, &mut computers, own, action);
            model.check(&computers[own]);
            let is_said = !computers[own].summary(CYCLE).problems.is_empty();
            prop_assert!(is_said || !lacks_the_end_of_a_line(&computers[own]));
        }

        for _ in 0..2 * computers.len() {
            let [first, _, last] = &mut computers;
            first.syncs_from(last);
            computers.rotate_left(1);
        }
        for computer in &mut computers {
            computer.reopens();
            model.check(computer);
            prop_assert_eq!(computer.workspace.project().attempts.len(), model.0.len());
            prop_assert_eq!(computer.summary(CYCLE).problems, Vec::<String>::new());
        }
    }
}
