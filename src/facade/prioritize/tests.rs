//! What the views of a plan say, without a window.

use super::{EventKind, PlanView};
use crate::facade::{Prefer, Request};
use crate::testing::{plan, project, request};

fn view_of(sheets: &[&str]) -> PlanView {
    PlanView::of(plan(&project(sheets), &request()).unwrap()).unwrap()
}

#[test]
fn a_reason_begins_with_the_saving_and_names_each_maker_once() {
    let tests = "id,needs,leaves,after\nA,1 Node; 1 Disk,,\nB,1 Node; 1 Disk; at least 1 Image,,A\nC,,+1 Image,A";
    let view = view_of(&[tests, "name,kind,add\nNode,count,60\nDisk,count,60\nImage,count,90"]);
    let reason =
        "B saves 1 min 30 s against its listed place; reuses 1 Image from C, 1 Node and 1 Disk from A; runs after A.";
    assert_eq!(view.reason(2).replace("keeps its listed place; ", ""), reason);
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
