//! Drives the window as a user would.

use std::path::{Path, PathBuf};

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use crate::core::model::Project;
use crate::ui::settings::Settings;
use crate::ui::window::Window;

/// Uses the window by the names that a screen reader gives.
pub struct User(pub Harness<'static, Option<Window>>);

impl User {
    pub fn starts(folder: &Path) -> Self {
        let settings = Settings::load(folder.to_owned());
        let draw = move |ui: &mut egui::Ui, window: &mut Option<Window>| match window {
            Some(window) => {
                window.keep_watch(ui.ctx());
                window.show(ui);
            }
            // Fonts are there from the next frame on.
            None => *window = Some(Window::new(ui.ctx(), settings.clone(), None)),
        };
        let mut user =
            Self(Harness::builder().with_size([1280.0, 1400.0]).with_step_dt(0.01).build_ui_state(draw, None));
        user.waits();
        user
    }

    pub fn window(&self) -> &Window {
        self.0.state().as_ref().unwrap()
    }

    pub fn project(&self) -> Project {
        self.window().scene.project.records_for_tests().clone()
    }

    pub fn waits(&mut self) -> &mut Self {
        let mut calm_frames = 0;
        while calm_frames < 4 {
            self.0.step();
            calm_frames = if self.window().scene.workers.is_idle() { calm_frames + 1 } else { 0 };
            while !self.window().scene.workers.is_idle() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
        }
        self.0.check_accessibility();
        self
    }

    pub fn clicks(&mut self, name: &str) -> &mut Self {
        self.0
            .get_all_by_label(name)
            .rfind(|node| node.accesskit_node().role() != Role::Label)
            .unwrap()
            .click_accesskit();
        self.waits()
    }

    pub fn presses(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.0.key_press_modifiers(modifiers, key);
        self.waits()
    }

    /// A tab or a line break is that key.
    pub fn types(&mut self, keys: &str) -> &mut Self {
        for part in keys.split_inclusive(['\t', '\n']) {
            self.0.event(egui::Event::Text(part.trim_end_matches(['\t', '\n']).into()));
            self.waits();
            [('\t', Key::Tab), ('\n', Key::Enter)]
                .into_iter()
                .filter(|key| part.ends_with(key.0))
                .for_each(|key| _ = self.presses(Modifiers::NONE, key.1));
        }
        self
    }

    pub fn fills(&mut self, field: &str, keys: &str) -> &mut Self {
        self.0.get_all_by_label(field).rfind(|node| node.accesskit_node().role() != Role::Label).unwrap().focus();
        self.waits().presses(Modifiers::COMMAND, Key::A).types(keys)
    }

    pub fn gives_path(&mut self, path: &Path) -> &mut Self {
        self.types(&format!("{}\n", path.display()))
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        assert!(
            self.0.query_all_by_label_contains(text).next().is_some(),
            "\"{text}\" does not show in {:#?}",
            self.0.root()
        );
        self
    }

    #[track_caller]
    pub fn does_not_see(&mut self, text: &str) -> &mut Self {
        assert!(self.0.query_all_by_label_contains(text).next().is_none(), "\"{text}\" shows");
        self
    }

    pub fn quits(mut self) {
        self.0.state_mut().as_mut().unwrap().finish();
    }
}

pub fn scratch() -> (tempfile::TempDir, impl Fn(&str) -> PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_owned();
    (folder, move |name: &str| path.join(name))
}
