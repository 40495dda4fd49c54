//! Ties for a solution that no search has listed any for, such as one that a tester has rearranged.

use std::sync::Arc;

use super::{Narrowed, Ties};
use crate::core::plan::solution::Solution;

impl Solution {
    /// Each closure group that knows only its own order gets the ties around that.
    pub fn list_missing_ties(&mut self) {
        for group in self.setup_groups.iter_mut().flat_map(|setup_group| &mut setup_group.groups) {
            let (problem, sequence) = (&*group.problem, &*group.sequence);
            let knows_others = group.ties.is_exact() || group.ties.count > 1u8.into();
            // On a stateless bench, a test of another group in between changes what an order costs.
            if knows_others || problem.len() < 2 || problem.cost(sequence) != group.cost {
                continue;
            }
            let ties = Narrowed::all(Arc::new(Ties::near(problem, sequence)));
            if ties.count > group.ties.count {
                group.ties = Arc::new(ties);
                let narrowed = group.ties.with(group.narrowed.chosen.clone());
                group.narrowed = narrowed.map_or_else(|| group.ties.clone(), Arc::new);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::core::plan::tests::rows;
    use crate::core::plan::whole_order::Gap;
    use crate::testing::{plan, project, random_coupled_project, random_project, request, seeded};

    #[test]
    fn tests_with_the_same_sign_in_still_trade_places_after_a_dear_move() {
        let tests = "id,needs\nA,User = guest\nB,User = guest\nC,User = guest\nD,User = admin\nE,User = admin";
        let plain = "name,kind,add\nUser,setting,40";
        let with_a_recipe = "name,kind,add,needs\nUser,setting,40,Page = login\nPage,setting,5,";
        for data in [plain, with_a_recipe] {
            let plan = plan(&project(&[tests, data]), &request()).unwrap();
            let mut moved = plan.solution().rearranged(&[vec![0, 3, 4, 1, 2]]);
            moved.list_missing_ties();
            assert_eq!(rows(&moved.groups().next().unwrap().ties).len(), 12);
        }
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn every_tie_of_a_moved_order_costs_what_that_does(seed in 0..10_000u64, from in 0..6usize, to in 0..=6usize) {
            let project = if seed % 2 == 0 { random_coupled_project(seed, 6) } else { random_project(seed, 6, false) };
            let plan = plan(&project, &request()).unwrap();
            if matches!(plan.solution().gaps_for(&[from])[to], Gap::Price(_)) {
                let mut moved = plan.solution().moved(&[from], to);
                moved.list_missing_ties();
                for group in moved.groups() {
                    prop_assert!(rows(&group.ties).contains(&group.sequence.order));
                    for row in 0..usize::try_from(&group.ties.count).unwrap() {
                        let tie = group.with_row(&row.into()).sequence;
                        prop_assert!(group.problem.rules.allow(&tie.order));
                        prop_assert_eq!(group.problem.cost(&tie), group.cost);
                    }
                }
            }
        }
    }
}
