//! A bound for one track that only counts. It is quick at any size.
//!
//! Draw a line through the values: "3 or more", or "is de". Each test that needs one side and leaves the other uses up a
//! crossing to its side. The crossings that neither the start nor another test supplies, the tester must make.

use crate::core::plan::ablation::is_off;
use crate::core::plan::price::{Cost, Price, Touch, Value};
use crate::core::plan::problem::{Problem, Track};

const MOST_WORK_A_TRACK: usize = 2_000_000;

pub fn of_tracks(problem: &Problem) -> Vec<Cost> {
    if is_off("crossings") {
        return vec![0; problem.tracks.len()];
    }
    let users = problem.users();
    let touches = users.iter().map(|users| users.iter().map(|(_, effect)| effect.touch).collect::<Vec<_>>());
    problem
        .tracks
        .iter()
        .zip(touches)
        .map(|(track, touches)| of_track(track, &problem.start[track.cells()], &touches))
        .collect()
}

fn of_track(track: &Track, start: &[Value], touches: &[Touch]) -> Cost {
    let stated = touches.iter().flat_map(|touch| [touch.need.into(), touch.always_leaves().unwrap_or(0)]);
    let mut values: Vec<Value> = stated.chain(start.iter().copied()).chain([track.initial]).collect();
    values.sort_unstable();
    values.dedup();
    // Leaving lines out only weakens the bound.
    let stride = 1 + values.len() * touches.len() / MOST_WORK_A_TRACK;
    let crossings =
        |is_inside: &dyn Fn(Value) -> bool, needs: &dyn Fn(Touch) -> bool, drifts_in: &dyn Fn(Touch) -> bool| {
            let leaves = |touch: Touch| touch.always_leaves().map(is_inside);
            let used_up = touches.iter().filter(|&&touch| needs(touch) && leaves(touch) == Some(false)).count();
            let wanted = used_up.max(touches.iter().any(|&touch| needs(touch)).into());
            let supplies =
                touches.iter().filter(|&&touch| !needs(touch) && leaves(touch).unwrap_or_else(|| drifts_in(touch)));
            let supplied = supplies.count() + start.iter().filter(|&&value| is_inside(value)).count();
            // What is not kept falls back to its initial value for nothing.
            if !track.kept && is_inside(track.initial) { 0 } else { wanted.saturating_sub(supplied) as Cost }
        };
    match track.price {
        Price::Count { add, remove, clear } => {
            let across = |pair: &[Value]| {
                let (low, high) = (pair[0], pair[1]);
                let up =
                    crossings(&|value| value >= high, &|t| Value::from(t.need) >= high, &|t| t.by > 0 || t.floor > 0);
                let down = crossings(&|value| value <= low, &|t| t.exact && Value::from(t.need) <= low, &|t| t.by < 0);
                (high - low) * (up * add + if clear.is_none() { down * remove } else { 0 })
            };
            values.windows(2).step_by(stride).map(across).sum()
        }
        Price::Setting { change: time } | Price::Setup { set: time } => {
            let into = |&wanted: &Value| {
                crossings(&|value| value == wanted, &|t| t.exact && Value::from(t.need) == wanted, &|_| false)
            };
            time * values.iter().step_by(stride).map(into).sum::<Cost>()
        }
    }
}
