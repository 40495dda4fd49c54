//! The times that runs have measured, beside the registered ones.

use egui::Ui;

use crate::facade::Edit;
use crate::facade::learn::{Estimate, estimates};
use crate::ui::action::{Scene, View};
use crate::ui::icons;
use crate::ui::widgets::{self, Table, Tone};

#[derive(Default)]
pub struct Times {
    /// Empty for the team.
    tester: String,
    estimates: View<String, Vec<Estimate>>,
}

impl Times {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let tester = self.tester.clone();
        let all = scene
            .view(&mut self.estimates, tester.clone(), move |project| estimates(project, &tester))
            .unwrap_or_default();
        let is_new = |estimate: &&Estimate| estimate.registered != Some(estimate.time);
        ui.horizontal_wrapped(|ui| {
            let testers = scene.names.testers.iter().map(|name| (name.clone(), name.as_str()));
            widgets::combo(
                ui,
                "Whose times",
                180.0,
                &mut self.tester,
                [(String::new(), "The whole team")].into_iter().chain(testers),
            );
            if widgets::button_if(ui, all.iter().any(|estimate| is_new(&estimate)), "Accept all") {
                scene.ask(Edit::accept_times(all.iter().filter(is_new).cloned().collect()));
            }
            widgets::quiet(ui, "An estimate is a median, so a forgotten timer does not move it.");
        });
        if all.is_empty() {
            return widgets::empty(
                ui,
                "Nothing is measured yet",
                "Tick each item as you prepare it in a run, and its time shows here.",
            );
        }
        let columns = [
            ("Data or test", -1.0),
            ("Time of", 100.0),
            ("Registered", 100.0),
            ("Estimate", 100.0),
            ("Spread", 90.0),
            ("Samples", 70.0),
            ("", 100.0),
        ];
        Table::new("estimates", &columns).show(ui, all.len(), |ui, row, column| {
            let (it, what) =
                (&all[row], ["preparing", "removing one", "clearing", "its steps"][all[row].timed as usize]);
            let registered = it.registered.map_or("assumed".into(), |time| time.to_string());
            match [
                it.name.clone(),
                what.into(),
                registered,
                it.time.to_string(),
                format!("± {}", it.spread),
                it.samples.to_string(),
            ]
            .get(column)
            {
                Some(text) => widgets::cell(ui, text),
                None if !is_new(&it) => _ = ui.colored_label(Tone::Good.colour(ui), format!("{} In use", icons::DONE)),
                None if ui.button("Accept").accessible_name(format!("Accept {}, {what}", it.name)).clicked() => {
                    scene.ask(Edit::accept_times(vec![it.clone()]))
                }
                None => {}
            }
        });
    }
}
