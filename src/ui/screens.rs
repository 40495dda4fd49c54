//! The screens of the rail, and all that they remember of one project.

use egui::Ui;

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
    pub const RAIL: [(Self, &str, &str); 11] = [
        (Self::Tests, icons::TESTS, "Test cases"),
        (Self::Data, icons::DATA, "Data"),
        (Self::Setups, icons::SETUPS, "Setups"),
        (Self::Resources, icons::RESOURCES, "Resources"),
        (Self::Clusters, icons::CLUSTERS, "Clusters"),
        (Self::Survey, icons::SURVEY, "Survey"),
        (Self::Prioritize, icons::PRIORITIZE, "Prioritize"),
        (Self::Run, icons::RUN, "Run"),
        (Self::Cycle, icons::DONE, "Cycle"),
        (Self::Coverage, icons::COVERAGE, "Coverage"),
        (Self::Feedback, icons::FEEDBACK, "Feedback"),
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

    pub fn half_filled_forms(&self) -> usize {
        self.tests.drafts() + self.clusters.drafts() + self.data.iter().map(Register::drafts).sum::<usize>()
    }
}
