//! Recipes that run in a circle through what they leave.

use rand::seq::IndexedRandom;

use crate::core::model::{Amount, Model, Project};
use crate::core::plan::Guide;
use crate::core::plan::suite::Begin;
use crate::testing::{permutations, plan, project, request, suite_of};

const WALLET: &str = "name,kind,add,remove,initial,needs,leaves,counts_as\n\
    App,setting,60,,fresh,,0 Card,\nApp = locked,value,5,,,,,\nApp = guest,value,,,,,,anyone\n\
    App = owner,value,,,,,,anyone\nCard,count,30,10,,App = anyone,,\nPin,count,20,5,,App = owner,,\n";

fn guide_of(project: &Project) -> Guide {
    let plan = plan(project, &request()).unwrap();
    let tests: Vec<_> = plan.solution().tests().cloned().collect();
    Guide::replay(project, &tests, &plan.solution().placed(), &Default::default()).unwrap()
}

/// The work before the last of tests that run as listed.
fn last_work(tests: &str) -> Vec<String> {
    let guide = guide_of(&project(&[&format!("id,needs,after\n{tests}\n"), WALLET]));
    let tasks = &guide.steps().last().unwrap().tasks;
    tasks.iter().map(|task| format!("{} {}", task.data, task.time.cell())).collect()
}

#[test]
fn what_wipes_is_done_first_and_what_was_wiped_is_made_again() {
    assert_eq!(last_work("A,1 Card; App = owner,"), ["App 60", "Card 30"]);
    assert_eq!(last_work("A,2 Card,\nB,2 Card; 1 Pin,A"), ["App 60", "Pin 20", "Card 60"]);
    assert_eq!(last_work("A,2 Card,\nB,1 Card,A"), ["Card 10"]);
}

#[test]
fn needs_that_always_undo_each_other_still_end_true() {
    assert_eq!(last_work("A,1 Card; App = locked,").last().unwrap(), "Card 30");
}

#[test]
fn every_need_holds_and_the_plan_is_the_best_of_all_orders() {
    for seed in 0..25 {
        let mut rng = crate::core::random::rng(seed, 0);
        let mut one_of = |cells: &[&'static str]| *cells.choose(&mut rng).unwrap();
        let mut sheet = String::from("id,needs,leaves\n");
        for test in 0..5 {
            let app = one_of(&["App = fresh", "App = owner", "App = guest", "App = locked", ""]);
            let card = one_of(&["at least 1 Card", "2 Card", "0 Card", ""]);
            let pin = one_of(&["1 Pin", "0 Pin", ""]);
            sheet += &format!("T{test},{app};{card};{pin},{}\n", one_of(&["+1 Card", "App = fresh", ""]));
        }
        let project = project(&[&sheet, WALLET]);
        let guide = guide_of(&project);
        for step in guide.steps() {
            for need in &step.test.needs {
                let prepared = &step.marks.iter().find(|mark| mark.data == *need.name).unwrap().want.amount;
                let holds = match need.amount {
                    Amount::AtLeast(_) => *prepared != Amount::Exactly(0),
                    _ => *prepared == need.amount,
                };
                assert!(holds, "{need} of {} in\n{sheet}", step.test.id);
            }
        }
        let tests = [0, 1, 2, 3, 4];
        let problem = suite_of(&project, Model::Stateful).problem(&tests, Begin::Fresh);
        let costs = permutations(&tests).into_iter().map(|order| problem.cost(&problem.with_own_devices(order)));
        assert_eq!(Some(guide.preparation().0), costs.min(), "{sheet}");
    }
}
