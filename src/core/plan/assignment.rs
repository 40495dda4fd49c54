//! Which bench device plays each of a test's own.

use rustc_hash::FxHashSet;

use super::bench::Bench;
use super::price::{Cost, Value};
use super::problem::{Assignment, Effect, Problem, Role, Sequence};
use crate::core::random::fingerprint;

/// Of the assignments of one test, where each has to be tried.
pub const MOST_TRIED: usize = 720;
const WORK_A_SEATING: usize = 16;
const MOST: usize = crate::core::model::limits::DEVICES_A_ROLE as usize;
type Seats = [u8; MOST];

fn used_slots(effects: &[Effect]) -> u8 {
    effects.iter().fold(0, |used, effect| used | 1 << effect.slot)
}

/// Calls `visit` with one permutation of the devices for each way to seat the `used` slots.
fn each_seating(devices: usize, used: u8, visit: &mut impl FnMut(&Seats)) {
    fn seat(seats: &mut Seats, devices: usize, used: u8, seated: u8, visit: &mut impl FnMut(&Seats)) {
        if used == seated {
            return visit(seats);
        }
        let slot = (used & !seated).trailing_zeros() as usize;
        for other in (slot..devices).chain(0..slot).filter(|other| seated >> other & 1 == 0) {
            seats.swap(slot, other);
            seat(seats, devices, used, seated | 1 << slot, visit);
            seats.swap(slot, other);
        }
    }
    seat(&mut std::array::from_fn(|slot| slot as u8), devices, used, 0, visit);
}

fn by_role<'a>(problem: &'a Problem, effects: &'a [Effect]) -> impl Iterator<Item = (Role, &'a [Effect])> {
    let runs = effects.chunk_by(|a, b| problem.track(a).role.name == problem.track(b).role.name);
    runs.map(|effects| (problem.track(&effects[0]).role, effects))
}

fn seat_into(assignment: &mut [u8], role: Role, seats: &Seats) {
    assignment[role.first_seat..][..role.devices].copy_from_slice(&seats[..role.devices]);
}

/// Every assignment that differs for these effects, unless there are more than `most`.
pub fn all(problem: &Problem, effects: &[Effect], most: usize) -> Option<Vec<Assignment>> {
    let mut assignments = vec![problem.plain_assignment()];
    for (role, effects) in by_role(problem, effects).filter(|(role, _)| role.devices > 1) {
        let seatings: usize = (role.devices + 1 - used_slots(effects).count_ones() as usize..=role.devices).product();
        if assignments.len() * seatings > most {
            return None;
        }
        let so_far = std::mem::take(&mut assignments);
        each_seating(role.devices, used_slots(effects), &mut |seats| {
            for mut assignment in so_far.iter().cloned() {
                seat_into(&mut assignment, role, seats);
                assignments.push(assignment);
            }
        });
    }
    Some(assignments)
}

/// The least that `effects` cost to prepare where `have` tells what a cell holds. Writes how into `assignment`.
pub fn cheapest(
    problem: &Problem,
    effects: &[Effect],
    have: impl Fn(&Effect, usize) -> Value,
    mut assignment: Option<&mut Assignment>,
) -> Cost {
    let cost_on = |effect: &Effect, device: usize| {
        let track = problem.track(effect);
        track.pass(have(effect, track.first_cell + device), effect.touch).0
    };
    let mut total = 0;
    for (role, effects) in by_role(problem, effects) {
        if role.devices == 1 {
            total += effects.iter().map(|effect| cost_on(effect, 0)).sum::<Cost>();
            continue;
        }
        let mut costs = [[0; MOST]; MOST];
        for effect in effects {
            for (device, cost) in costs[usize::from(effect.slot)][..role.devices].iter_mut().enumerate() {
                *cost += cost_on(effect, device);
            }
        }
        let mut best = (Cost::MAX, Seats::default());
        each_seating(role.devices, used_slots(effects), &mut |seats| {
            let cost = (0..role.devices).map(|slot| costs[slot][usize::from(seats[slot])]).sum();
            if cost < best.0 {
                best = (cost, *seats);
            }
        });
        total += best.0;
        if let Some(assignment) = &mut assignment {
            seat_into(assignment, role, &best.1);
        }
    }
    total
}

/// `order` with the best assignments that a beam of a fixed amount of work finds: the best there are, on a short order.
/// Where the work is not enough for a beam, each test takes the devices that are cheapest for itself.
pub fn for_order(problem: &Problem, order: Vec<usize>, work: usize) -> Sequence {
    let mut sequence = problem.with_own_devices(order);
    if !problem.assignments_matter_later() {
        return problem.with_best_devices(sequence);
    }
    let seatings: usize = problem.shared_roles().map(|role| (1..=role.devices).product::<usize>()).sum();
    if work / problem.len() < seatings * WORK_A_SEATING {
        let mut bench = Bench::new(problem);
        for &test in &sequence.order {
            sequence.assignments[test] = bench.cheapest_assignment(test);
            bench.run(test, &sequence.assignments[test]);
        }
        return sequence;
    }
    if problem.is_coupled() {
        return super::coupled::timed_bench::with_devices(problem, sequence.order, work);
    }
    // Roles share no cell, so each gets its devices by itself.
    for role in problem.shared_roles() {
        let own = problem.with_tracks(|track| problem.tracks[track].role == role);
        for (&test, seats) in sequence.order.iter().zip(beam(&own, role, &sequence.order, work)) {
            seat_into(&mut sequence.assignments[test], role, &seats);
        }
    }
    sequence
}

/// One way to have given devices to the tests so far.
#[derive(Clone, Copy, Default)]
struct BeamEntry {
    cost: Cost,
    /// For each device, of how it differs from the start in what is still needed.
    hashes: [u128; MOST],
    parent: usize,
    seats: Seats,
}

fn beam(problem: &Problem, role: Role, order: &[usize], work: usize) -> Vec<Seats> {
    let mut last_need = vec![0; problem.tracks.len()];
    for (at, &test) in order.iter().enumerate() {
        for e in problem.effects[test].iter().filter(|e| e.touch.is_need()) {
            last_need[e.track as usize] = at;
        }
    }
    let hash = |track: u32, value: Value| fingerprint(track.into(), value as u64);
    let mut first = BeamEntry::default();
    for (index, track) in problem.tracks.iter().enumerate() {
        for (cell, all) in track.cells().zip(&mut first.hashes) {
            *all ^= hash(index as u32, problem.start[cell]);
        }
    }
    let mut ways = vec![first];
    let mut benches = vec![problem.start.clone()];
    let mut trail = Vec::new();
    for (at, &test) in order.iter().enumerate() {
        let effects = &problem.effects[test];
        let mut next = Vec::new();
        for (parent, (way, bench)) in ways.iter().zip(&benches).enumerate() {
            each_seating(role.devices, used_slots(effects), &mut |seats| {
                let mut way = BeamEntry { parent, seats: *seats, ..*way };
                for effect in effects {
                    let track = problem.track(effect);
                    let device = usize::from(seats[usize::from(effect.slot)]);
                    let have = bench[track.first_cell + device];
                    let (cost, left) = track.pass(have, effect.touch);
                    way.cost += cost;
                    if at <= last_need[effect.track as usize] {
                        way.hashes[device] ^= hash(effect.track, have) ^ hash(effect.track, left);
                    }
                }
                for uses in effects.chunk_by(|a, b| a.track == b.track).filter(|e| last_need[e[0].track as usize] == at)
                {
                    let track = problem.track(&uses[0]);
                    for (device, cell) in track.cells().enumerate() {
                        let used = uses.iter().find(|effect| usize::from(seats[usize::from(effect.slot)]) == device);
                        way.hashes[device] ^=
                            hash(uses[0].track, used.map_or(bench[cell], |e| track.pass(bench[cell], e.touch).1));
                    }
                }
                next.push(way);
            });
        }
        let cost_of_a_way = problem.start.len() / 8 + next.len() / ways.len() * (WORK_A_SEATING + effects.len());
        next.sort_by_key(|way| way.cost);
        // Devices that have swapped their whole contents make the same bench.
        let mut seen = FxHashSet::default();
        next.retain(|way| seen.insert(way.hashes.iter().fold(0u128, |sum, hash| sum.wrapping_add(*hash))));
        next.truncate((work / order.len() / cost_of_a_way).max(1));
        let mut heirs = vec![0; ways.len()];
        for way in next.iter() {
            heirs[way.parent] += 1;
        }
        let inherit = |way: &BeamEntry| {
            heirs[way.parent] -= 1;
            let mut bench = if heirs[way.parent] == 0 {
                std::mem::take(&mut benches[way.parent])
            } else {
                benches[way.parent].clone()
            };
            for effect in effects {
                let cell =
                    &mut bench[problem.track(effect).first_cell + usize::from(way.seats[usize::from(effect.slot)])];
                *cell = problem.track(effect).pass(*cell, effect.touch).1;
            }
            bench
        };
        benches = next.iter().map(inherit).collect();
        trail.push(next.iter().map(|way| (way.parent, way.seats)).collect::<Vec<_>>());
        ways = next;
    }
    let walk_back = |way: &mut usize, step: &Vec<(usize, Seats)>| {
        let seats;
        (*way, seats) = step[*way];
        Some(seats)
    };
    let mut seats: Vec<Seats> = trail.iter().rev().scan(0, walk_back).collect();
    seats.reverse();
    seats
}
