//! The form of a cluster.

use egui::Ui;

use super::editor::{FormContext, ShownForm};
use super::pickers::NamePicker;
use crate::facade::register::ClusterForm;
use crate::ui::widgets::Field;

impl ShownForm for ClusterForm {
    fn show(&mut self, ui: &mut Ui, context: &mut FormContext) {
        context.field("name", "Name", &mut self.name).focus_if(context.takes_focus).show(ui);
        let hint = "One that is in another cluster moves to this one";
        let picker = NamePicker { label: "Tests", hint, column: "tests", known: &context.names.tests, new: None };
        picker.show(ui, context, &mut self.tests);
        Field::new("Description", &mut self.description).rows(3).show(ui);
    }
}
