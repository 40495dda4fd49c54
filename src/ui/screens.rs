//! The screens of the rail, and all that they remember of one project.

use std::path::PathBuf;

use egui::{Key, Ui};

use super::action::Scene;
use super::register::{ClusterForm, DataForm, Register, TestForm};
use super::{coverage, cycle, feedback, icons, prioritize, run, survey};
use crate::facade::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Screen {
    #[default]
    Tests,
    Data,
    Setups,
    Resources,
    Clusters,
    Survey,
    Prioritize,
    Run,
    Cycle,
    Coverage,
    Feedback,
}

impl Screen {
    /// Each with its icon, its name, and the key that goes to it with Alt.
    pub const RAIL: [(Self, &str, &str, Key); 11] = [
        (Self::Tests, icons::TESTS, "Test cases", Key::Num1),
        (Self::Data, icons::DATA, "Data", Key::Num2),
        (Self::Setups, icons::SETUPS, "Setups", Key::Num3),
        (Self::Resources, icons::RESOURCES, "Resources", Key::Num4),
        (Self::Clusters, icons::CLUSTERS, "Clusters", Key::Num5),
        (Self::Survey, icons::SURVEY, "Survey", Key::Num6),
        (Self::Prioritize, icons::PRIORITIZE, "Prioritize", Key::Num7),
        (Self::Run, icons::RUN, "Run", Key::Num8),
        (Self::Cycle, icons::CYCLE, "Cycle", Key::C),
        (Self::Coverage, icons::COVERAGE, "Coverage", Key::Num9),
        (Self::Feedback, icons::FEEDBACK, "Feedback", Key::Num0),
    ];
}

pub struct Screens {
    pub current: Screen,
    pub tests: Register<TestForm>,
    /// Data, setups and resources.
    data: [Register<DataForm>; 3],
    clusters: Register<ClusterForm>,
    survey: survey::SurveyScreen,
    pub prioritize: prioritize::PrioritizeScreen,
    pub run: run::RunScreen,
    pub cycle: cycle::CycleScreen,
    pub coverage: coverage::CoverageScreen,
    pub feedback: feedback::FeedbackScreen,
}

impl Default for Screens {
    fn default() -> Self {
        Self {
            current: Screen::default(),
            tests: Register::new(TestForm::default()),
            data: [Kind::Count, Kind::Flag, Kind::Resource].map(|kind| Register::new(DataForm::blank(kind))),
            clusters: Register::new(ClusterForm::default()),
            survey: Default::default(),
            prioritize: Default::default(),
            run: Default::default(),
            cycle: Default::default(),
            coverage: Default::default(),
            feedback: Default::default(),
        }
    }
}

impl Screens {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.survey.save_answers(scene);
        ui.push_id(self.current as usize, |ui| match self.current {
            Screen::Tests => self.tests.show(ui, scene),
            Screen::Data => self.data[0].show(ui, scene),
            Screen::Setups => self.data[1].show(ui, scene),
            Screen::Resources => self.data[2].show(ui, scene),
            Screen::Clusters => self.clusters.show(ui, scene),
            Screen::Survey => self.survey.show(ui, scene),
            Screen::Prioritize => self.prioritize.show(ui, scene),
            Screen::Run => self.run.show(ui, scene),
            Screen::Cycle => self.cycle.show(ui, scene),
            Screen::Coverage => self.coverage.show(ui, scene),
            Screen::Feedback => self.feedback.show(ui, scene),
        });
    }

    pub fn show_data(&mut self, scene: &Scene, kind: Kind, name: &str) {
        let (screen, register) = match kind {
            Kind::Count | Kind::Setting | Kind::Value => (Screen::Data, &mut self.data[0]),
            Kind::Flag | Kind::Config => (Screen::Setups, &mut self.data[1]),
            Kind::Resource => (Screen::Resources, &mut self.data[2]),
        };
        self.current = screen;
        match scene.project.data.named(name) {
            Some((id, _)) => register.select(id),
            None => register.begin_with(DataForm::named(kind, name)),
        }
    }

    pub fn show_test(&mut self, scene: &Scene, name: &str) {
        self.current = Screen::Tests;
        if let Some((id, _)) = scene.project.tests.named(name) {
            self.tests.select(id);
        }
    }

    /// Says whether the current screen has a use for the files. Otherwise they are opened or imported.
    pub fn take_dropped(&mut self, paths: &[PathBuf]) -> bool {
        match self.current {
            Screen::Coverage => self.coverage.take_dropped(paths.to_vec()),
            Screen::Feedback => self.feedback.fill_path(paths[0].clone()),
            _ => return false,
        }
        true
    }

    pub fn fill_path(&mut self, field: usize, path: PathBuf) {
        if self.current == Screen::Coverage {
            self.coverage.fill_path(field, &path);
        } else {
            self.feedback.fill_path(path);
        }
    }

    pub fn half_filled_forms(&self) -> usize {
        self.tests.drafts() + self.clusters.drafts() + self.data.iter().map(Register::drafts).sum::<usize>()
    }
}
