//! The registering screens: a table of records, and the form of the selected one.

mod cluster_form;
mod data_form;
mod editor;
mod grid;
mod many;
mod pickers;
mod screen;
mod state_rows;
mod steps;
mod table;
mod test_form;

use egui::Ui;

use self::screen::Register;
use super::action::Scene;
use super::screens::Screen;
use crate::facade::register::{ClusterForm, DataForm, DataKind, Listing, TestForm};

/// The five screens.
pub struct Registers {
    tests: Register<TestForm>,
    data: Register<DataForm>,
    setups: Register<DataForm>,
    resources: Register<DataForm>,
    clusters: Register<ClusterForm>,
}

impl Default for Registers {
    fn default() -> Self {
        let of_data = |listing: Listing| Register::new(listing, DataForm::named(listing.kinds()[0], ""));
        Self {
            tests: Register::new(Listing::Tests, TestForm::default()),
            data: of_data(Listing::Data),
            setups: of_data(Listing::Setups),
            resources: of_data(Listing::Resources),
            clusters: Register::new(Listing::Clusters, ClusterForm::default()),
        }
    }
}

impl Registers {
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, screen: Screen) {
        match screen {
            Screen::Data => self.data.show(ui, scene),
            Screen::Setups => self.setups.show(ui, scene),
            Screen::Resources => self.resources.show(ui, scene),
            Screen::Clusters => self.clusters.show(ui, scene),
            _ => self.tests.show(ui, scene),
        }
    }

    pub fn select_test(&mut self, scene: &Scene, id: &str) {
        if let Some(record) = scene.project.test_named(id) {
            self.tests.select(record);
        }
    }

    /// Data that is not listed gets a new form. Gives the screen that it is on.
    pub fn select_data(&mut self, scene: &mut Scene, kind: DataKind, name: &str) -> Screen {
        let (screen, register) = match kind {
            DataKind::Count | DataKind::Setting | DataKind::Value => (Screen::Data, &mut self.data),
            DataKind::Flag | DataKind::Config => (Screen::Setups, &mut self.setups),
            DataKind::Resource => (Screen::Resources, &mut self.resources),
        };
        match scene.project.data_named(name) {
            Some(record) => register.select(record),
            None => register.begin_with(scene, DataForm::named(kind, name)),
        }
        screen
    }

    /// Gives the screen that it is on.
    pub fn select_unsaved_form(&mut self) -> Option<Screen> {
        if self.tests.select_unsaved_form() {
            Some(Screen::Tests)
        } else if self.data.select_unsaved_form() {
            Some(Screen::Data)
        } else if self.setups.select_unsaved_form() {
            Some(Screen::Setups)
        } else if self.resources.select_unsaved_form() {
            Some(Screen::Resources)
        } else if self.clusters.select_unsaved_form() {
            Some(Screen::Clusters)
        } else {
            None
        }
    }

    pub fn half_filled_forms(&self) -> usize {
        let of_data: usize = [&self.data, &self.setups, &self.resources].map(Register::half_filled_forms).iter().sum();
        of_data + self.tests.half_filled_forms() + self.clusters.half_filled_forms()
    }
}

/// What a screen calls its records, and says that they are.
struct Words {
    title: &'static str,
    noun: &'static str,
    meaning: &'static str,
    /// Shown while there are none.
    advice: &'static str,
}

impl Words {
    fn of(listing: Listing) -> Self {
        const NAMED_IN_TESTS: &str = "Add one in the form, or just name it in a test.";
        match listing {
            Listing::Tests => Self {
                title: "Test cases",
                noun: "test",
                meaning: "A test needs things and leaves things: “Delete a contact” needs 1 contact, and leaves none.",
                advice: "Type a test into the form, or bring your suite with File > Import. You can also paste \
                         rows from a spreadsheet.",
            },
            Listing::Data => Self {
                title: "Data",
                noun: "data item",
                meaning: "What tests need and leave: a count such as contacts, or a setting such as the language.",
                advice: NAMED_IN_TESTS,
            },
            Listing::Setups => Self {
                title: "Setups",
                noun: "setup",
                meaning: "What is done once before a run of tests and never changed in it, such as the choice of database.",
                advice: NAMED_IN_TESTS,
            },
            Listing::Resources => Self {
                title: "Resources",
                noun: "resource",
                meaning: "Equipment that stays ready once it is, such as a headset.",
                advice: NAMED_IN_TESTS,
            },
            Listing::Clusters => Self {
                title: "Clusters",
                noun: "cluster",
                meaning: "Tests that must run one after another in any inner order, such as all that need the lab.",
                advice: NAMED_IN_TESTS,
            },
        }
    }
}
