//! The times that runs have measured, beside the registered ones. Those that are accepted go out as an edit.

use egui::Ui;

use crate::facade::Edit;
use crate::facade::run::LearnedTime;
use crate::ui::action::{Scene, View};
use crate::ui::icons;
use crate::ui::widgets::{self, Column, Table, Tone, Width};

const COLUMNS: [Column; 7] = [
    ("Data or test", Width::Share(1.0)),
    ("Time of", Width::Fixed(100.0)),
    ("Registered", Width::Fixed(100.0)),
    ("Estimate", Width::Fixed(100.0)),
    ("Spread", Width::Fixed(90.0)),
    ("Samples", Width::Fixed(70.0)),
    ("", Width::Whole(100.0)),
];

#[derive(Default)]
pub struct Times {
    /// Empty for the team.
    tester: String,
    times: View<String, Vec<LearnedTime>>,
}

impl Times {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene) {
        let tester = self.tester.clone();
        let times = scene
            .view(&mut self.times, tester.clone(), move |project| project.learned_times(&tester))
            .unwrap_or_default();
        let new_times = times.iter().filter(|time| !time.is_in_use());
        ui.horizontal_wrapped(|ui| {
            let mut whose = vec![(String::new(), "The whole team".to_owned())];
            whose.extend(scene.names.testers.iter().map(|name| (name.to_string(), name.to_string())));
            widgets::combo(ui, "Whose times", 180.0, &mut self.tester, whose);
            if widgets::button_if(ui, new_times.clone().next().is_some(), "Accept all") {
                scene.ask(Edit::accept_times(new_times));
            }
            widgets::quiet(ui, "An estimate is a median, so a forgotten timer does not move it.");
        });
        if times.is_empty() {
            widgets::empty(
                ui,
                "Nothing is measured yet",
                "Tick each item as you prepare it in a run, and its time shows here.",
            );
            return;
        }
        Table::new("estimates", &COLUMNS).show(ui, times.len(), |ui, row, column| {
            let time = &times[row];
            match column {
                0 => widgets::cell(ui, &time.name),
                1 => widgets::cell(ui, time.what),
                2 => widgets::cell(ui, time.registered.map_or("assumed".to_owned(), |time| time.to_string())),
                3 => widgets::cell(ui, time.time.to_string()),
                4 => widgets::cell(ui, format!("± {}", time.spread)),
                5 => widgets::cell(ui, time.samples.to_string()),
                _ if time.is_in_use() => {
                    ui.colored_label(Tone::Good.colour(ui), format!("{} In use", icons::DONE));
                }
                _ => {
                    if ui.button("Accept").accessible_name(format!("Accept {}, {}", time.name, time.what)).clicked() {
                        scene.ask(Edit::accept_times([time]));
                    }
                }
            }
        });
    }
}
