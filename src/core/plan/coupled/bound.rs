//! A lower bound for a group with recipes or waits. It leaves out all that it cannot count, so it is true but loose.

use crate::core::plan::bound::crossings;
use crate::core::plan::price::{Cost, Price, Touch};
use crate::core::plan::problem::Problem;

pub fn least(problem: &Problem) -> Cost {
    let of_preparation = crossings::of_tracks(&countable(problem)).into_iter().sum();
    // What the other tests' steps cannot fill of a wait is spent on preparing or idling.
    let all_steps: Cost = problem.durations.iter().sum();
    let mut least: Cost = of_preparation;
    for wait in &problem.waits.all {
        let own_steps = problem.durations[wait.test] + wait.after.map_or(0, |awaited| problem.durations[awaited]);
        least = least.max(wait.time - (all_steps - own_steps));
    }
    least
}

/// The tracks that no recipe supplies for nothing, each at its lowest time and without its needs for wider names.
fn countable(problem: &Problem) -> Problem {
    let mut is_supplied = vec![false; problem.tracks.len()];
    for recipe in problem.recipes.iter().flatten().flat_map(|recipes| recipes.all()) {
        for &(track, touch) in &recipe.touches {
            let only_needs = touch == Touch { need: touch.need, exact: touch.exact, ..Touch::NONE };
            // A stateless bench is left with a recipe's needs whether or not they were paid for.
            is_supplied[track] |= !only_needs || !problem.tracks[track].kept;
        }
    }
    let mut countable = problem.clone();
    for (index, track) in countable.tracks.iter_mut().enumerate() {
        let Some(recipes) = problem.recipes_of(index) else { continue };
        if matches!(track.price, Price::Setting { .. }) {
            track.price = Price::Setting { change: recipes.all().map(|recipe| recipe.time).min().unwrap_or(0) };
        }
        is_supplied[index] |= !track.kept && !recipes.wider_names.is_empty();
    }
    for effect in countable.effects.iter_mut().flatten() {
        if problem.needs_a_wider_name(effect) {
            effect.touch = Touch { need: 0, exact: false, ..effect.touch };
        }
    }
    countable.with_tracks(|track| !is_supplied[track])
}
