//! Tells whether a saved plan still fits the tests and the data.

use super::phrase::Answers;
use super::{DataField, Key, Kind, PlacedTest, Project, SavedPlan, TestField};

impl SavedPlan {
    /// Of all that decides what the steps cost and whether they keep the rules.
    ///
    /// Stored plans hold it, so a test with no wait and data with no recipe must keep the text that they have here.
    pub fn fingerprint(project: &Project, steps: &[PlacedTest]) -> u32 {
        const FIELDS: [TestField; 7] = [
            TestField::Needs,
            TestField::Leaves,
            TestField::Devices,
            TestField::Setups,
            TestField::Resources,
            TestField::Cluster,
            TestField::After,
        ];
        let (tests, data) = (project.tests.by_name(), project.data.by_name());
        let answers = Answers::of(project);
        let mut hasher = crc32fast::Hasher::new();
        let mut add = |text: String| hasher.update((text + "\n").as_bytes());
        for (_, test) in steps.iter().filter_map(|step| tests.get(&Key::of(&step.test))) {
            for field in FIELDS {
                add(test.cell(field));
            }
            for (_, data) in test.named_data().into_iter().filter_map(|(_, name, _)| data.get(&Key::of(name))) {
                let clear = data.clear.map_or(-1, |clear| clear.0);
                add(format!("{} {} {clear} {} {}", data.add.0, data.remove.0, data.initial, data.within));
            }
            for phrase in answers.open_phrases(test) {
                add(phrase.key);
            }
            if let Some(wait) = test.wait {
                add(wait.cell());
            }
        }
        for data in project.data.values().filter(|data| data.has_recipe() || data.kind == Kind::Value) {
            for field in [DataField::Name, DataField::Add, DataField::Needs, DataField::Leaves, DataField::CountsAs] {
                add(data.cell(field));
            }
        }
        hasher.finalize()
    }
}
