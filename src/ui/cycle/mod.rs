//! The Cycle screen.

use egui::Ui;

use super::action::Scene;

#[derive(Default)]
pub struct CycleScreen {}

impl CycleScreen {
    pub fn show(&mut self, _ui: &mut Ui, _scene: &mut Scene) {}
}
