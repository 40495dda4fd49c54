//! A plan by its groups: setup groups, closure groups, their ties and the builder's positions.

use num_bigint::BigUint;

use super::PlanView;
use crate::core::model::{Millis, TestCase, counted, limits};
use crate::core::plan::ClosureGroup;
use crate::error::{Result, refuse};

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
    /// `None` for the single tests.
    pub key: Option<GroupKey>,
    /// Of its tests, in the whole order.
    pub positions: Vec<usize>,
    pub preparation: Millis,
    pub ties: String,
}

/// One test of a closure group.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Member(pub(super) usize);

#[derive(Debug, Clone)]
pub struct MemberView {
    pub member: Member,
    pub id: String,
    pub title: String,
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
    group: ClosureGroup,
    members: Vec<MemberView>,
}

/// What a position's box offers.
pub struct Offers<'a> {
    pub free: Vec<&'a MemberView>,
    /// No known tie has these here.
    pub by_pin: Vec<&'a MemberView>,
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
    Put { member: Member, position: usize },
    LeaveOpen { position: usize },
    ClearAll,
    FillTheRest,
    Row(BigUint),
    Random,
}

/// "15,230,808", or "more than a trillion".
pub fn count_in_words(count: &BigUint) -> String {
    const TRILLION: u64 = 1_000_000_000_000;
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
                    ties: sequences(&ties.count, ties.is_exact(), "equally good "),
                    ..self.group_row(format!("Group {named_groups}"), positions)
                });
            }
            if !singles.is_empty() {
                singles.sort_unstable();
                rows.push(self.group_row(counted(singles.len(), "single test"), singles));
            }
            if let Some(first) = rows.get_mut(first_row) {
                first.setup = self.rows[start].new_setup.clone().unwrap_or_else(|| "No setups".to_owned());
            }
            start += groups.steps.len();
        }
        rows
    }

    fn group_row(&self, name: String, positions: Vec<usize>) -> GroupRow {
        let preparation = positions.iter().map(|&position| self.rows[position].preparation).sum();
        GroupRow { setup: String::new(), name, key: None, positions, preparation, ties: "can run anywhere".to_owned() }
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
            let first_alike = equivalents[step.test].filter(|&first| first != step.test);
            positions.push(BuilderPosition {
                test: members[step.member].clone(),
                is_chosen: group.narrowed.chosen[positions.len()].is_some(),
                choices: group.narrowed.choice_count(positions.len()),
                same_needs_as: first_alike.map(|first| suite.id(first).to_owned()),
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
            group: group.clone(),
            members,
        }
    }
}

impl BuilderView {
    pub fn offers(&self, position: usize) -> Offers<'_> {
        let tied = self.group.ties.choices(position);
        Offers {
            free: self.group.narrowed.choices(position).into_iter().map(|member| &self.members[member]).collect(),
            by_pin: self.members.iter().filter(|test| tied.binary_search(&test.member.0).is_err()).collect(),
        }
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
    pub(super) fn applied_to(&self, group: &ClosureGroup) -> Result<ClosureGroup> {
        let mut chosen = group.narrowed.chosen.clone();
        match self {
            Self::Row(number) => return Ok(group.with_row(number)),
            Self::Random => return Ok(group.with_random_row()),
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
