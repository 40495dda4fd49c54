//! A plan by its groups: setup groups, closure groups, their ties and the builder's positions.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::PlanView;
use crate::core::model::{Millis, Model, TestCase, counted, limits, some_of};
use crate::core::plan::{ClosureGroup, Picks, Trial};
use crate::core::stop::{Cancel, Stop};
use crate::error::{Result, refuse};

const TRILLION: u64 = 1_000_000_000_000;

/// Names one closure group of a plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GroupKey {
    pub(super) setup_group: usize,
    pub(super) index: usize,
}

/// A closure group, or all those of a setup group that have a single test.
#[derive(Debug, Clone)]
pub struct GroupRow {
    /// Filled on the first row of a setup group.
    pub setup: String,
    pub name: String,
    /// The data that most of its tests name.
    pub data: String,
    /// `None` for the single tests.
    pub key: Option<GroupKey>,
    /// Of its tests, in the whole order.
    pub positions: Vec<usize>,
    pub preparation: Millis,
    pub ties: String,
}

/// One test of a closure group.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Member(pub(super) usize);

#[derive(Debug, Clone)]
pub struct MemberView {
    pub member: Member,
    pub id: String,
    pub title: String,
}

impl MemberView {
    pub fn id_and_title(&self) -> String {
        format!("{}  {}", self.id, self.title)
    }
}

#[derive(Debug, Clone)]
pub struct BuilderPosition {
    pub test: MemberView,
    pub is_chosen: bool,
    /// How many tests could stand here at no cost.
    pub choices: usize,
    /// The id of another test that has the same needs, where both leave what they found.
    pub same_needs_as: Option<String>,
    pub preparation: Millis,
}

#[derive(Debug, Clone)]
pub struct BuilderView {
    pub key: GroupKey,
    pub positions: Vec<BuilderPosition>,
    /// The tied sequences that agree with the choices so far.
    pub count: BigUint,
    /// "At least 24 sequences left".
    pub count_in_words: String,
    /// All the ties were counted, so a test that a box does not offer would cost more there.
    pub is_exact: bool,
    /// A position has been chosen, and not by a pin.
    pub has_choices: bool,
    pub can_be_pinned: bool,
    pub(super) group: ClosureGroup,
    members: Vec<MemberView>,
}

/// What a position's box offers.
pub struct Offers<'a> {
    pub free: Vec<&'a MemberView>,
    /// No known tie that agrees with the picks has these here.
    pub others: Vec<&'a MemberView>,
}

#[derive(Debug, Clone)]
pub struct TieRow {
    /// From 0.
    pub number: BigUint,
    /// The ids of its first tests.
    pub tests: String,
    pub is_in_use: bool,
}

/// Another of a group's tied sequences.
#[derive(Debug, Clone)]
pub enum TieChoice {
    Put {
        member: Member,
        position: usize,
    },
    /// An order that was found for a box, with the picks that it obeys.
    Found(Arc<Trial>, Picks),
    LeaveOpen {
        position: usize,
    },
    ClearAll,
    FillTheRest,
    Row(BigUint),
    Random,
}

/// "15,230,808", or "more than a trillion".
pub fn count_in_words(count: &BigUint) -> String {
    if *count > BigUint::from(TRILLION) {
        "more than a trillion".to_owned()
    } else {
        limits::with_commas(count.to_string())
    }
}

/// "at least 24 equally good sequences", where `kind` is "equally good ".
fn sequences(count: &BigUint, is_exact: bool, kind: &str) -> String {
    let number = count_in_words(count);
    let at_least = if is_exact || number.starts_with("more") { "" } else { "at least " };
    match number.as_str() {
        "1" if is_exact => "1 sequence".into(),
        "1" => "1 known sequence".into(),
        _ => format!("{at_least}{number} {kind}sequences"),
    }
}

impl PlanView {
    pub fn groups(&self) -> Vec<GroupRow> {
        let mut rows: Vec<GroupRow> = Vec::new();
        let mut start = 0;
        let mut named_groups = 0;
        for (setup_group, groups) in self.plan.solution.setup_groups.iter().enumerate() {
            let mut positions_by_group = vec![Vec::new(); groups.groups.len()];
            for (offset, step) in groups.steps.iter().enumerate() {
                positions_by_group[step.group].push(start + offset);
            }
            let first_row = rows.len();
            let mut singles = Vec::new();
            for (index, positions) in positions_by_group.into_iter().enumerate() {
                if positions.len() == 1 {
                    singles.extend(positions);
                    continue;
                }
                let ties = &groups.groups[index].ties;
                named_groups += 1;
                rows.push(GroupRow {
                    key: Some(GroupKey { setup_group, index }),
                    data: self.data_in_words(&groups.groups[index]),
                    ties: sequences(&ties.count, ties.is_exact(), ""),
                    ..self.group_row(format!("Group {named_groups}"), positions)
                });
            }
            if !singles.is_empty() {
                singles.sort_unstable();
                rows.push(self.group_row(counted(singles.len(), "single test"), singles));
            }
            if let Some(first) = rows.get_mut(first_row) {
                first.setup = self.setups_in_brief(setup_group);
            }
            start += groups.steps.len();
        }
        rows
    }

    /// "2: DBMS = mysql, Operator profile". The flags come first, since they tell setup groups apart.
    fn setups_in_brief(&self, setup_group: usize) -> String {
        let solution = &self.plan.solution;
        let mut setups = solution.suite.setups_of(solution.setup_groups[setup_group].tests());
        setups.sort_by_key(|(item, value)| item.value_name(*value).is_none());
        let mut names = Vec::new();
        for (item, value) in setups {
            names.push(match item.value_name(value) {
                Some(value) => format!("{} = {value}", item.data.name),
                None => item.data.name.clone(),
            });
        }
        format!("{}: {}", setup_group + 1, if names.is_empty() { "no setups".to_owned() } else { some_of(names) })
    }

    fn data_in_words(&self, group: &ClosureGroup) -> String {
        const MOST_NAMED: usize = 3;
        let suite = &self.plan.solution.suite;
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        for effect in group.problem.members.iter().flat_map(|&test| &suite.cases[test].effects) {
            *uses.entry(&suite.items[effect.track as usize].data.name).or_default() += 1;
        }
        let mut names: Vec<&str> = uses.keys().copied().collect();
        names.sort_by_key(|name| (std::cmp::Reverse(uses[name]), *name));
        names.truncate(MOST_NAMED);
        names.join("; ")
    }

    /// "6,270,768 equally good sequences", over all the closure groups. `None` where no other order is known.
    pub fn ties_in_words(&self) -> Option<String> {
        let groups = || self.plan.solution.groups();
        let mut count = BigUint::from(1u8);
        for group in groups() {
            // Past a trillion the words stay the same, and this is asked for in every frame.
            if count <= TRILLION.into() {
                count *= &group.ties.count;
            }
        }
        let is_exact = groups().all(|group| group.ties.is_exact());
        (count > 1u8.into()).then(|| sequences(&count, is_exact, "equally good "))
    }

    /// "auto, stateful, searched for 0.4 s".
    pub fn search_in_words(&self) -> String {
        let solution = &self.plan.solution;
        let model = if solution.suite.model == Model::Stateful { "stateful" } else { "stateless" };
        let seconds = (solution.search_time.as_secs_f64() * 10.0).ceil() / 10.0;
        let end = if solution.stopped_gaining { ", until it stopped gaining" } else { "" };
        format!("{}, {model}, searched for {seconds} s{end}", solution.technique.name())
    }

    fn group_row(&self, name: String, positions: Vec<usize>) -> GroupRow {
        let preparation = positions.iter().map(|&position| self.rows[position].preparation).sum();
        GroupRow {
            setup: String::new(),
            name,
            data: String::new(),
            key: None,
            positions,
            preparation,
            ties: "can run anywhere".to_owned(),
        }
    }

    pub(super) fn group(&self, key: GroupKey) -> &ClosureGroup {
        &self.plan.solution.setup_groups[key.setup_group].groups[key.index]
    }

    pub fn builder(&self, key: GroupKey) -> BuilderView {
        let suite = &self.plan.solution.suite;
        let group = self.group(key);
        let view_of = |(member, &test): (usize, &usize)| {
            let TestCase { id, description, .. } = &*suite.cases[test].test;
            MemberView { member: Member(member), id: id.clone(), title: description.replace('\n', " ") }
        };
        let members: Vec<MemberView> = group.problem.members.iter().enumerate().map(view_of).collect();
        let equivalents = suite.equivalents();
        let mut positions = Vec::new();
        for step in self.plan.solution.setup_groups[key.setup_group].steps.iter().filter(|step| step.group == key.index)
        {
            positions.push(BuilderPosition {
                test: members[step.member].clone(),
                is_chosen: group.narrowed.chosen[positions.len()].is_some(),
                choices: group.narrowed.choice_count(positions.len()),
                same_needs_as: equivalents[step.test].map(|other| suite.id(other).to_owned()),
                preparation: Millis(step.preparation),
            });
        }
        BuilderView {
            key,
            positions,
            count: group.narrowed.count.clone(),
            count_in_words: format!("{} left", sequences(&group.narrowed.count, group.ties.is_exact(), "")),
            is_exact: group.ties.is_exact(),
            has_choices: group.narrowed.chosen != group.ties.chosen,
            can_be_pinned: self.can_be_pinned,
            group: group.clone(),
            members,
        }
    }
}

impl BuilderView {
    pub fn offers(&self, position: usize) -> Offers<'_> {
        let tied = self.group.narrowed.choices(position);
        let (free, others) = self.members.iter().partition(|test| tied.binary_search(&test.member.0).is_ok());
        Offers { free, others }
    }

    /// Up to `count` of the tied sequences, from the one with the number `first`.
    pub fn tie_rows(&self, first: &BigUint, count: usize) -> Vec<TieRow> {
        const MOST_IDS: usize = 60;
        /// Of a beginning that all the rows share, this many ids are kept before the dots.
        const KEPT_OF_SHARED: usize = 3;
        const SHORTEST_TO_CUT: usize = 7;
        let numbers: Vec<BigUint> = (0..count).map(|row| first + row).filter(|number| *number < self.count).collect();
        let orders: Vec<Vec<usize>> = numbers.iter().map(|number| self.group.narrowed.row(number).order).collect();
        let is_shared = |&at: &usize| orders.len() > 1 && orders.iter().all(|order| order[at] == orders[0][at]);
        let shared = (0..self.members.len()).take_while(is_shared).count();
        let mut rows = Vec::new();
        for (number, order) in numbers.into_iter().zip(&orders) {
            let mut ids: Vec<&str> = order.iter().map(|&member| self.members[member].id.as_str()).collect();
            if shared >= SHORTEST_TO_CUT {
                ids.splice(KEPT_OF_SHARED..shared - 1, ["…"]);
            }
            ids.truncate(MOST_IDS);
            rows.push(TieRow { number, tests: ids.join("  "), is_in_use: *order == self.group.sequence.order });
        }
        rows
    }
}

impl TieChoice {
    /// Where the ties are not counted, it looks for more that agree with the picks as they then are.
    pub(super) fn applied_to(&self, group: &ClosureGroup, cancel: &Cancel) -> Result<ClosureGroup> {
        const WORK_TO_EXPLORE: u64 = 10_000_000;
        const LONGEST_WAIT: Duration = Duration::from_millis(300);
        let mut chosen = self.among_the_known(group)?;
        if chosen.narrowed.chosen != group.narrowed.chosen {
            chosen.explore_ties(&[], WORK_TO_EXPLORE, &Stop::after(LONGEST_WAIT, cancel));
        }
        Ok(chosen)
    }

    fn among_the_known(&self, group: &ClosureGroup) -> Result<ClosureGroup> {
        let mut chosen = group.narrowed.chosen.clone();
        match self {
            Self::Row(number) => return Ok(group.with_row(number)),
            Self::Random => return Ok(group.with_random_row()),
            Self::Found(trial, picks) => return Ok(group.in_order(&trial.best, picks.clone())),
            Self::Put { member, position } => chosen[*position] = Some(member.0),
            Self::LeaveOpen { position } => chosen[*position] = None,
            Self::ClearAll => chosen.clone_from(&group.ties.chosen),
            Self::FillTheRest => chosen = group.sequence.order.iter().copied().map(Some).collect(),
        }
        match group.narrowed_to(chosen) {
            Some(narrowed) => Ok(narrowed),
            None => refuse!("no tied sequence agrees with these choices"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vast_count_is_said_in_words() {
        let vast = BigUint::from(10u8).pow(247);
        assert_eq!(sequences(&vast, false, "equally good "), "more than a trillion equally good sequences");
        assert_eq!(sequences(&BigUint::from(15_230_808u32), false, ""), "at least 15,230,808 sequences");
        assert_eq!(sequences(&BigUint::from(1u8), true, "equally good "), "1 sequence");
        assert_eq!(sequences(&BigUint::from(1u8), false, ""), "1 known sequence");
    }
}
