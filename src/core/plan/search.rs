//! A search over a whole suite. It can be read while it runs, and run again to go on from where it stood.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::bench::StepCost;
use super::given::steps_among;
use super::group::Group;
use super::local::anneal::Best;
use super::pins::NoOrder;
use super::price::Cost;
use super::problem::{Problem, Sequence};
use super::rules::listed;
use super::solution::{ClosureGroup, Solution};
use super::suite::{Begin, Suite};
use super::technique::Technique;
use super::ties::{Narrowed, Ties};
use super::{assignment, locked};
use crate::core::model::{counted, some_of};
use crate::core::stop::{Cancel, Stop};
use crate::error::{Result, refuse};

const USUAL_LIMIT: Duration = Duration::from_secs(10);
const MORE_PATIENCE_A_RUN: u64 = 8;

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub technique: Technique,
    pub seed: u64,
    /// A test of the suite, and its position in its closure group, from 0.
    pub pins: Vec<(usize, usize)>,
}

#[derive(Clone, Default)]
struct Layout {
    setup_groups: Vec<Vec<Arc<Group>>>,
    listed: Cost,
    /// Tests may still move between setup groups, and the pins are not yet in.
    is_provisional: bool,
    runs: u64,
    time_spent: Duration,
}

pub struct Search {
    pub suite: Arc<Suite>,
    pub options: Options,
    layout: Mutex<Layout>,
}

impl Search {
    pub fn new(suite: Arc<Suite>, options: Options) -> Result<Self> {
        options.technique.check()?;
        let mut layout = lay_out(&suite, &suite.fewest_setup_groups());
        layout.is_provisional = layout.setup_groups.len() > 1;
        if !layout.is_provisional {
            pin(&suite, &mut layout, &options.pins)?;
        }
        Ok(Self { suite, options, layout: Mutex::new(layout) })
    }

    /// Goes on from an order for each setup group, unless fewer groups will do. Takes no pins.
    pub fn from_orders(suite: Arc<Suite>, options: Options, orders: &[Vec<usize>]) -> Result<Self> {
        if orders.len() > suite.fewest_setup_groups().len() {
            return Self::new(suite, options);
        }
        Ok(Self { layout: Mutex::new(lay_out_found(&suite, orders, options.technique)), suite, options })
    }

    /// A search of the same setup groups under other pins. It keeps the work on the groups whose pins are the same.
    pub fn with_pins(&self, pins: Vec<(usize, usize)>) -> Result<Self> {
        let mut layout = Layout { runs: 0, time_spent: Duration::ZERO, ..locked(&self.layout).clone() };
        pin(&self.suite, &mut layout, &pins)?;
        Ok(Self {
            suite: self.suite.clone(),
            options: Options { pins, ..self.options.clone() },
            layout: Mutex::new(layout),
        })
    }

    /// A search of the same setup groups by another technique, from the listed order.
    pub fn with_technique(&self, technique: Technique) -> Self {
        let mut layout = Layout { runs: 0, time_spent: Duration::ZERO, ..locked(&self.layout).clone() };
        for group in layout.setup_groups.iter_mut().flatten() {
            *group = Arc::new(Group::new(Problem::clone(&group.problem), group.first.clone()));
        }
        Self {
            suite: self.suite.clone(),
            options: Options { technique, ..self.options.clone() },
            layout: Mutex::new(layout),
        }
    }

    pub fn run(&self, limit: Duration, cancel: &Cancel) -> Result<()> {
        let began = Instant::now();
        let stop = Stop::after(limit, cancel);
        let mut layout = locked(&self.layout).clone();
        if layout.is_provisional {
            layout = self.settle_split(&layout, limit, &stop)?;
            *locked(&self.layout) = layout.clone();
        }
        let seed = self.options.seed.wrapping_add(layout.runs << 32);
        // Whoever gives it longer, or asks it to go on, wants it to try harder.
        let patience = (limit.div_duration_f64(USUAL_LIMIT).round() as u64).max(1);
        let patience = patience.saturating_mul(MORE_PATIENCE_A_RUN.saturating_pow(layout.runs as u32));
        self.options.technique.search(&layout.setup_groups.concat(), seed, patience, &stop);
        *locked(&self.layout) =
            Layout { runs: layout.runs + 1, time_spent: layout.time_spent + began.elapsed(), ..layout };
        Ok(())
    }

    fn settle_split(&self, first: &Layout, limit: Duration, stop: &Stop) -> Result<Layout> {
        let order_of = |groups: &Vec<Arc<Group>>| {
            groups.iter().flat_map(|group| group.first.order.iter().map(|&test| group.problem.members[test])).collect()
        };
        let show = |orders: &[Vec<usize>]| {
            let found = lay_out_found(&self.suite, orders, self.options.technique);
            *locked(&self.layout) = Layout { is_provisional: true, ..found };
        };
        let orders = first.setup_groups.iter().map(order_of).collect();
        let orders = self.suite.improve_split(orders, self.options.seed, limit, stop, show);
        let mut layout = lay_out_found(&self.suite, &orders, self.options.technique);
        pin(&self.suite, &mut layout, &self.options.pins)?;
        Ok(layout)
    }

    /// The best so far. Its only ties are those that were counted.
    pub fn glimpse(&self) -> Solution {
        let layout = locked(&self.layout).clone();
        let closure_group = |group: &Arc<Group>| {
            let standing = group.standing();
            let only_the_best = || Arc::new(Narrowed::all(Arc::new(Ties::only(&standing.best.sequence))));
            let ties = standing.all_ties.clone().unwrap_or_else(only_the_best);
            ClosureGroup::new(group.problem.clone(), standing.best.cost, standing.bound, ties)
        };
        let groups = layout.setup_groups.iter().map(|groups| groups.iter().map(closure_group).collect()).collect();
        let searched = || layout.setup_groups.iter().flatten();
        Solution {
            stopped_gaining: searched().all(|group| group.is_settled()) && !searched().all(|group| group.is_done()),
            ..Solution::new(self.suite.clone(), self.options.technique, groups, layout.listed, layout.time_spent)
        }
    }

    pub(super) fn groups(&self) -> Vec<Arc<Group>> {
        locked(&self.layout).setup_groups.concat()
    }

    pub fn cost_and_bound(&self) -> (Cost, Cost) {
        let (costs, bounds): (Vec<Cost>, Vec<Cost>) = self.groups().iter().map(|group| group.cost_and_bound()).unzip();
        (costs.into_iter().sum(), bounds.into_iter().sum())
    }
}

fn lay_out(suite: &Suite, setup_groups: &[Vec<usize>]) -> Layout {
    let as_listed = |(index, members): (usize, &Vec<usize>)| {
        let order = suite.as_listed(members);
        let groups = suite.groups_in_order(&order, Begin::of_setup_group(index));
        let steps = steps_among(&order, groups.iter().map(|(problem, first)| (problem, first)));
        let cost: Cost = steps.into_iter().map(StepCost::total).sum();
        (cost, groups.into_iter().map(|(problem, first)| Arc::new(Group::new(problem, first))).collect())
    };
    let (costs, setup_groups): (Vec<Cost>, _) = setup_groups.par_iter().enumerate().map(as_listed).unzip();
    Layout { setup_groups, listed: costs.into_iter().sum(), ..Layout::default() }
}

/// The orders are a head start, but not one that a named technique could call its own.
fn lay_out_found(suite: &Suite, orders: &[Vec<usize>], technique: Technique) -> Layout {
    let mut members = orders.to_vec();
    for members in members.iter_mut() {
        members.sort_unstable();
    }
    let layout = lay_out(suite, &members);
    if technique != Technique::Auto {
        return layout;
    }
    for (index, order) in orders.iter().enumerate() {
        let found = suite.groups_in_order(order, Begin::of_setup_group(index));
        for (group, (problem, sequence)) in layout.setup_groups[index].iter().zip(found) {
            group.offer(&Best { cost: problem.cost(&sequence), sequence });
        }
    }
    layout
}

fn pin(suite: &Suite, layout: &mut Layout, pins: &[(usize, usize)]) -> Result<()> {
    for group in layout.setup_groups.iter_mut().flatten() {
        let members = &group.problem.members;
        let mut own: Vec<(usize, usize)> =
            pins.iter().filter_map(|(test, at)| Some((*at, members.binary_search(test).ok()?))).collect();
        own.sort_unstable();
        own.dedup();
        if own == group.problem.rules.pins {
            continue;
        }
        let named = some_of(own.iter().map(|&(at, test)| format!("{} at {}", suite.id(members[test]), at + 1)));
        let mut problem = Problem::clone(&group.problem);
        problem.rules.pins = own;
        let mend =
            |wish: &[usize]| problem.rules.mended(wish).map(|order| assignment::for_order(&problem, order, 1_000_000));
        let first: Sequence = match mend(&listed(problem.len())) {
            Ok(first) => first,
            Err(NoOrder::Exists) => {
                refuse!("no order obeys the pins {named}, in a group of {}", counted(members.len(), "test"))
            }
            Err(NoOrder::Found) => refuse!("no order was found that obeys the pins {named}: try fewer pins"),
        };
        let head_start =
            mend(&group.best().sequence.order).map(|sequence| Best { cost: problem.cost(&sequence), sequence });
        *group = Arc::new(Group::new(problem, first));
        for best in head_start.iter() {
            group.offer(best);
        }
    }
    Ok(())
}
