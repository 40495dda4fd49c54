//! The screens of the rail, and all that they remember of one project.

use std::path::PathBuf;

use egui::{Key, Ui};

use super::action::Scene;
use super::register::Registers;
use super::{coverage, cycle, draft, feedback, icons, prioritize, run};
use crate::facade::register::DataKind;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Screen {
    #[default]
    Tests,
    Data,
    Setups,
    Resources,
    Clusters,
    Draft,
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
        (Self::Draft, icons::DRAFT, "Draft", Key::Num6),
        (Self::Prioritize, icons::PRIORITIZE, "Prioritize", Key::Num7),
        (Self::Run, icons::RUN, "Run", Key::Num8),
        (Self::Cycle, icons::CYCLE, "Cycle", Key::C),
        (Self::Coverage, icons::COVERAGE, "Coverage", Key::Num9),
        (Self::Feedback, icons::FEEDBACK, "Feedback", Key::Num0),
    ];
}

#[derive(Default)]
pub struct Screens {
    pub current: Screen,
    registers: Registers,
    draft: draft::DraftScreen,
    pub prioritize: prioritize::PrioritizeScreen,
    pub run: run::RunScreen,
    pub cycle: cycle::CycleScreen,
    pub coverage: coverage::CoverageScreen,
    pub feedback: feedback::FeedbackScreen,
}

impl Screens {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        self.draft.save_answers(scene);
        ui.push_id(self.current as usize, |ui| match self.current {
            Screen::Tests | Screen::Data | Screen::Setups | Screen::Resources | Screen::Clusters => {
                self.registers.show(ui, scene, self.current);
            }
            Screen::Draft => self.draft.show(ui, scene),
            Screen::Prioritize => self.prioritize.show(ui, scene),
            Screen::Run => self.run.show(ui, scene),
            Screen::Cycle => self.cycle.show(ui, scene),
            Screen::Coverage => self.coverage.show(ui, scene),
            Screen::Feedback => self.feedback.show(ui, scene),
        });
    }

    pub fn show_data(&mut self, scene: &mut Scene, kind: DataKind, name: &str) {
        self.current = self.registers.select_data(scene, kind, name);
    }

    pub fn show_test(&mut self, scene: &Scene, name: &str) {
        self.current = Screen::Tests;
        self.registers.select_test(scene, name);
    }

    pub fn go_on_after_import(&mut self, scene: &Scene) {
        if scene.project.has_unread_tests() {
            self.current = Screen::Draft;
            self.draft.begin_at_reading();
        } else {
            self.current = Screen::Tests;
        }
    }

    pub fn show_unsaved_form(&mut self) {
        if let Some(screen) = self.registers.select_unsaved_form() {
            self.current = screen;
        }
    }

    /// Says whether the current screen has a use for the files. Otherwise they are opened or imported.
    pub fn take_dropped(&mut self, paths: &[PathBuf]) -> bool {
        match self.current {
            Screen::Coverage => self.coverage.take_dropped(paths.to_vec()),
            Screen::Feedback => self.feedback.fill_path(paths[0].clone()),
            Screen::Run => return self.run.take_dropped(paths),
            Screen::Cycle => return self.cycle.fill_path(&paths[0]),
            _ => return false,
        }
        true
    }

    pub fn fill_path(&mut self, field: usize, path: PathBuf) {
        if self.current == Screen::Coverage {
            self.coverage.fill_path(field, &path);
        } else if self.current == Screen::Cycle {
            self.cycle.fill_path(&path);
        } else {
            self.feedback.fill_path(path);
        }
    }

    pub fn half_filled_forms(&self) -> usize {
        self.registers.half_filled_forms()
    }
}
