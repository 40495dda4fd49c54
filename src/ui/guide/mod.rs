//! The guide's preview, from which it is exported.

use egui::Context;

use super::action::Scene;
use super::dialogs::AskPath;
use super::job::Job;
use crate::facade::Result;
use crate::facade::guide::TitledGuide;

pub struct GuidePreview {
    making: Job<Vec<TitledGuide>>,
}

impl GuidePreview {
    /// `make` runs off the drawing thread. It gives one guide, or one for each tester.
    pub fn new(scene: &Scene, make: impl FnOnce() -> Result<Vec<TitledGuide>> + Send + 'static) -> Self {
        Self { making: scene.workers.start(|_| make()) }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, _: &Context, scene: &mut Scene) -> bool {
        if let Some(guides) = scene.collect(&mut self.making) {
            let formats = [("html", "Page"), ("xlsx", "Workbook"), ("csv", "CSV"), ("md", "Markdown")];
            scene.ask(AskPath::write("Export the guide", "Guide", &formats, move |path| guides[0].save_guide(path)));
        }
        self.making.is_running()
    }
}
