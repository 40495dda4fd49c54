//! What the views of a plan say, without a window.

use std::sync::{Arc, Mutex};

use proptest::prelude::*;

use super::{EventKind, PlanView, Reshape, ResultView, TieChoice};
use crate::facade::planning::Planning;
use crate::facade::{Cancel, Prefer, ProjectView, Request, Technique};
use crate::testing::{self, edit_test, permutations, plan, project, request, seeded};

fn view_of(sheets: &[&str]) -> PlanView {
    PlanView::of(plan(&project(sheets), &request()).unwrap()).unwrap()
}

#[test]
fn a_reason_begins_with_the_saving_and_names_each_maker_once() {
    let tests = "id,needs,leaves,after\nA,1 Node; 1 Disk,,\nB,1 Node; 1 Disk; at least 1 Image,,A\nC,,+1 Image,A";
    let view = view_of(&[tests, "name,kind,add\nNode,count,60\nDisk,count,60\nImage,count,90"]);
    let reason =
        "B saves 1 min 30 s against its listed place; reuses 1 Image from C, 1 Node and 1 Disk from A; runs after A.";
    assert_eq!(view.reason(2).replace("stays in listed order; ", ""), reason);
}

#[test]
fn a_test_that_makes_the_first_of_something_has_not_reused_it() {
    let view = view_of(&["id,needs,leaves\nA,0 Card,+1 Card\nB,1 Card,"]);
    let kinds: Vec<EventKind> = view.timeline().items[0].events.iter().map(|event| event.kind).collect();
    assert_eq!(kinds, [EventKind::Left, EventKind::Reused]);
}

#[test]
fn important_first_says_so_where_no_test_is_more_important() {
    let request = Request { prefer: Prefer::Priority, ..request() };
    let notices = |tests| plan(&project(&[tests]), &request).unwrap().notices().join(" ");
    assert!(notices("id,duration\nA,60\nB,30").contains("the same priority"));
    assert!(!notices("id,duration,priority\nA,60,2\nB,30,").contains("the same priority"));
}

fn result_of(view: &ProjectView, request: &Request) -> ResultView {
    let planning = Arc::new(Planning::new(view, request).unwrap());
    ResultView::of_one(planning.run(request.time_limit, &Cancel::default()).unwrap(), &planning).unwrap()
}

/// Picks the last test that the first group's box offers at `position`.
fn with_a_pick(result: &ResultView, position: usize) -> ResultView {
    let Some(key) = result.shares[0].groups().iter().find_map(|group| group.key) else { return result.clone() };
    let member = result.shares[0].builder(key).offers(position).free.last().unwrap().member;
    result.reshaped(&Reshape::Tie(0, key, TieChoice::Put { member, position }), &Cancel::default()).unwrap().1
}

#[test]
fn a_saved_plan_says_that_its_tests_have_changed() {
    let mut workspace = testing::workspace(&["id,needs\nA,1 Card\nB,1 Card\nC,0 Card\n"]);
    let picked = with_a_pick(&result_of(&workspace.view(), &request()), 1);
    assert!(picked.has_unsaved_work(&workspace.view()));
    workspace.apply(picked.save_as("Monday")).unwrap();
    assert!(!picked.has_unsaved_work(&workspace.view()));
    let open = |view: ProjectView| view.open_saved_plan("Monday", &Cancel::default()).unwrap();
    assert_eq!(open(workspace.view()).note, None);

    edit_test(&mut workspace, "A", |form| form.cluster = "Cards".into());
    let opened = open(workspace.view());
    assert!(opened.note.as_ref().unwrap().contains("have changed"));
    assert_eq!((opened.plans()[0].order(), opened.count_picks()), (vec!["C", "B", "A"], 1));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_saved_plan_opens_in_its_order_with_its_picks(seed in 0..10_000u64) {
        let project = if seed % 2 == 0 { testing::random_recipes(seed, 6) } else { testing::random_project(seed, 6, true) };
        let picked = with_a_pick(&result_of(&ProjectView::for_tests(&project), &request()), 1);
        let saved = picked.plans()[0].to_saved("Monday");
        let mut with_plan = project.begin();
        with_plan.put(None, saved.clone());
        let opened = ProjectView::for_tests(&with_plan).open_saved_plan("Monday", &Cancel::default()).unwrap();
        let (opened, picked) = (&opened.plans()[0], &picked.plans()[0]);
        prop_assert_eq!((opened.order(), opened.to_saved("").picks), (picked.order(), saved.picks));
        prop_assert!(opened.preparation() <= picked.preparation());
    }

    /// Annealing counts no ties, so all that its builder knows comes from walks and from opening the box.
    #[test]
    fn a_box_gives_every_test_the_price_of_brute_force(seed in 0..10_000u64, position in 0..2usize) {
        let project = testing::random_recipes(seed, 5);
        let request = Request { technique: Technique::Annealing(Default::default()), ..request() };
        let result = result_of(&ProjectView::for_tests(&project), &request);
        let Some(key) = result.shares[0].groups().iter().find_map(|group| group.key) else { return Ok(()) };
        let builder = result.shares[0].builder(key);
        let (problem, cost) = (&builder.group.problem, builder.group.cost);
        let cost_of = |order: Vec<usize>| problem.rules.allow(&order).then(|| problem.cost(&problem.with_own_devices(order)));
        for row in 0..usize::try_from(&builder.count).unwrap() {
            prop_assert_eq!(cost_of(builder.group.narrowed.row(&row.into()).order), Some(cost));
        }
        let prices = Mutex::new(std::collections::HashMap::new());
        builder.find_prices(position, &Cancel::default(), |member, price| _ = prices.lock().unwrap().insert(member, price));
        for test in builder.offers(position).others {
            let orders = permutations(&(0..problem.len()).collect::<Vec<_>>());
            let least = orders.into_iter().filter(|order| order[position] == test.member.0).filter_map(cost_of).min();
            let price = prices.lock().unwrap()[&test.member].clone();
            prop_assert_eq!(price.choice.is_some(), least.is_some_and(|least| least <= cost), "{}", price.in_words);
            if let Some(least) = least.filter(|&least| least > cost && !price.in_words.ends_with("at most")) {
                prop_assert_eq!(price.in_words, format!("+{}", crate::facade::Millis(least - cost)));
            }
        }
    }
}
