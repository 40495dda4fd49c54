//! Some tests on one bench, in dense indices. Every technique, the builder and the guide work from this.

use super::price::{Cost, Price, Touch, Value};
use super::recipes::Recipes;
use super::rules::Rules;
use super::waits::Waits;

/// One data item on one role. It has a cell for each device of the role.
#[derive(Debug, Clone, Copy)]
pub struct Track {
    /// Its place among the suite's items.
    pub item: usize,
    pub price: Price,
    pub initial: Value,
    /// No test can tell higher values from this one.
    pub ceiling: Value,
    /// It stays from step to step. Otherwise only the test just before counts.
    pub kept: bool,
    pub role: Role,
    pub first_cell: usize,
}

impl Track {
    /// The cost of preparing `touch` from `have`, and what the test then leaves.
    #[inline]
    pub fn pass(&self, have: Value, touch: Touch) -> (Cost, Value) {
        let want = touch.want(have);
        (self.price.between(have, want), touch.left(want).min(self.ceiling))
    }

    pub fn cells(&self) -> std::ops::Range<usize> {
        self.first_cell..self.first_cell + self.role.devices
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Role {
    /// Its place among the suite's roles.
    pub name: usize,
    pub devices: usize,
    /// Where its devices stand in an assignment, if it has several.
    pub first_seat: usize,
}

impl Role {
    /// The bench device that plays a test's device `slot`, both from 0.
    #[inline]
    pub fn device(&self, assignment: &[u8], slot: u8) -> usize {
        if self.devices > 1 { assignment[self.first_seat + usize::from(slot)].into() } else { 0 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Effect {
    pub track: u32,
    /// Which of the test's own devices of the role, from 0.
    pub slot: u8,
    pub touch: Touch,
}

/// Which bench device plays each of a test's own: a permutation for each role that has several devices.
pub type Assignment = Vec<u8>;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sequence {
    pub order: Vec<usize>,
    /// By test, not by position.
    pub assignments: Vec<Assignment>,
}

#[derive(Debug, Clone, Default)]
pub struct Problem {
    /// Each test's place in the suite, in listed order.
    pub members: Vec<usize>,
    /// By test, sorted by track. Tracks are sorted by role.
    pub effects: Vec<Vec<Effect>>,
    pub tracks: Vec<Track>,
    pub roles: Vec<Role>,
    /// What each cell holds before the first test.
    pub start: Vec<Value>,
    pub rules: Rules,
    /// By track. Empty where no track has any.
    pub recipes: Vec<Option<Recipes>>,
    /// See [`Self::recipes_close_a_circle`].
    pub has_circle: bool,
    /// By test, the time of its own steps.
    pub durations: Vec<Cost>,
    pub waits: Waits,
}

impl Problem {
    pub fn len(&self) -> usize {
        self.effects.len()
    }

    #[inline]
    pub fn track(&self, effect: &Effect) -> &Track {
        &self.tracks[effect.track as usize]
    }

    #[inline]
    pub fn cell(&self, effect: &Effect, assignment: &[u8]) -> usize {
        let track = self.track(effect);
        track.first_cell + track.role.device(assignment, effect.slot)
    }

    pub fn role(&self, name: usize) -> Role {
        self.roles[self.roles.partition_point(|role| role.name < name)]
    }

    /// The roles whose devices can stand in for each other.
    pub fn shared_roles(&self) -> impl Iterator<Item = Role> + Clone {
        self.roles.iter().copied().filter(|role| role.devices > 1)
    }

    /// Every device plays itself.
    pub fn plain_assignment(&self) -> Assignment {
        self.shared_roles().flat_map(|role| 0..role.devices as u8).collect()
    }

    pub fn with_own_devices(&self, order: Vec<usize>) -> Sequence {
        Sequence { order, assignments: vec![self.plain_assignment(); self.len()] }
    }

    /// For each track, the tests that touch it and how.
    pub fn users(&self) -> Vec<Vec<(usize, Effect)>> {
        let mut users = vec![Vec::new(); self.tracks.len()];
        for (test, effects) in self.effects.iter().enumerate() {
            for effect in effects {
                users[effect.track as usize].push((test, *effect));
            }
        }
        users
    }

    /// The same tests with only the tracks that `wanted` picks by index.
    pub fn with_tracks(&self, wanted: impl Fn(usize) -> bool) -> Self {
        let mut tracks = Vec::new();
        let mut start = Vec::new();
        let mut new_index = vec![None; self.tracks.len()];
        for (index, track) in self.tracks.iter().enumerate().filter(|&(index, _)| wanted(index)) {
            new_index[index] = Some(tracks.len());
            tracks.push(Track { first_cell: start.len(), ..*track });
            start.extend_from_slice(&self.start[track.cells()]);
        }
        let mut recipes = Vec::new();
        for (own, _) in self.recipes.iter().zip(&new_index).filter(|(_, new)| new.is_some()) {
            recipes.push(own.as_ref().map(|own| own.renumbered(|track| new_index[track])));
        }
        if recipes.iter().all(Option::is_none) {
            recipes.clear();
        }
        let renumbered = |effect: &Effect| Some(Effect { track: new_index[effect.track as usize]? as u32, ..*effect });
        Self {
            members: self.members.clone(),
            effects: self.effects.iter().map(|effects| effects.iter().filter_map(renumbered).collect()).collect(),
            tracks,
            roles: self.roles.clone(),
            start,
            rules: self.rules.clone(),
            recipes,
            has_circle: self.has_circle,
            durations: self.durations.clone(),
            waits: self.waits.clone(),
        }
    }

    pub fn has_recipes(&self) -> bool {
        !self.recipes.is_empty()
    }

    /// Its cost does not add up track by track, which the fast search assumes.
    pub fn is_coupled(&self) -> bool {
        self.has_recipes() || !self.waits.is_empty()
    }

    pub fn needs_a_wider_name(&self, effect: &Effect) -> bool {
        let recipes = self.recipes_of(effect.track as usize);
        recipes.is_some_and(|recipes| !recipes.values_that_count_as(effect.touch.need.into()).is_empty())
    }

    /// A likeness that the fast search can take: no recipes, no waits, and for each wider name its first value.
    pub fn uncoupled(&self) -> Self {
        let mut effects = self.effects.clone();
        for effect in effects.iter_mut().flatten() {
            if let Some(recipes) = self.recipes_of(effect.track as usize)
                && let Some(&first) = recipes.values_that_count_as(effect.touch.need.into()).first()
            {
                effect.touch = Touch { need: first as i32, ..effect.touch }.tidied();
            }
        }
        Self { effects, recipes: Vec::new(), has_circle: false, waits: Waits::default(), ..self.with_tracks(|_| true) }
    }

    /// Every cost is a multiple of this, so a bound may be rounded up to one.
    pub fn grain(&self) -> Cost {
        fn divisor(a: Cost, b: Cost) -> Cost {
            if b == 0 { a } else { divisor(b, a % b) }
        }
        self.tracks.iter().flat_map(|track| track.price.times()).fold(0, divisor).max(1)
    }

    /// No order costs more.
    pub fn highest_cost(&self) -> i128 {
        let mut highest: i128 = self.waits.all.iter().map(|wait| i128::from(wait.time)).sum();
        for effect in self.effects.iter().flatten() {
            let track = self.track(effect);
            highest += track.price.highest_cost(effect.touch, track.initial);
            highest += self.recipes_of(effect.track as usize).map_or(0, |recipes| recipes.highest_cost);
        }
        for track in &self.tracks {
            let [_, remove, _] = track.price.times();
            highest += i128::from(self.start[track.cells()].iter().sum::<Value>() * remove);
        }
        highest
    }
}
