//! The route for a server. It says what would go where, and sends nothing before it is asked to.

use std::sync::mpsc;

use egui::{TextEdit, Ui};

use crate::facade::draft::{Assistant, QuestionOptions, Reply};
use crate::facade::{Error, Result, counted};
use crate::ui::action::{Action, Scene, View};
use crate::ui::job::Job;
use crate::ui::widgets::{self, Field, Tone};

const REMEMBERED: &str = "assistant";

#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Server {
    address: String,
    model: String,
}

#[derive(Default)]
pub struct ByEndpoint {
    server: Option<Server>,
    /// Typed, and not yet handed to the keyring.
    key: String,
    disclosure: View<(Server, QuestionOptions), Result<String>>,
    reading: Job<()>,
    replies: Option<mpsc::Receiver<Reply>>,
    tests_at_start: usize,
    left_out: Vec<String>,
    failure: Option<Error>,
}

impl Server {
    fn assistant(&self) -> Result<Assistant> {
        Assistant::new(&self.address, &self.model)
    }
}

impl ByEndpoint {
    pub fn is_running(&self) -> bool {
        self.reading.is_running()
    }

    pub fn save_answers(&mut self, scene: &mut Scene) {
        if let Some(Err(why)) = self.reading.take() {
            scene.ask(Action::Fail(why.clone()));
            self.failure = Some(why);
        }
        for reply in self.replies.iter().flat_map(mpsc::Receiver::try_iter) {
            self.left_out.extend(reply.report.left);
            scene.ask(reply.edit);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, options: &QuestionOptions, unread: usize) {
        if self.is_running() {
            let read = self.tests_at_start.saturating_sub(unread);
            ui.label(format!(
                "{read} of {} read. Each answer is saved as it comes.",
                counted(self.tests_at_start, "test")
            ));
            widgets::progress(ui, &self.reading, read as f32 / self.tests_at_start.max(1) as f32);
        } else {
            self.form(ui, scene, options, unread);
        }
        if let Some(why) = &self.failure {
            widgets::note(ui, Tone::Bad, format!("{why}. What was answered is kept, and is not asked for again."));
        }
        widgets::notices(ui, &self.left_out);
    }

    fn form(&mut self, ui: &mut Ui, scene: &mut Scene, options: &QuestionOptions, unread: usize) {
        let server = self.server.get_or_insert_with(|| scene.recall(REMEMBERED).unwrap_or_default());
        ui.columns_const(|[address, model, key]| {
            Field::new("Address", &mut server.address).hint("http://localhost:11434/v1").show(address);
            Field::new("Model", &mut server.model).show(model);
            widgets::labelled(key, "Key, kept in the system's keyring", |ui| {
                let edit =
                    TextEdit::singleline(&mut self.key).password(true).hint_text("If the server wants a new one");
                ui.add(edit.desired_width(f32::INFINITY).margin(egui::vec2(6.0, 4.0))).accessible_name("Key");
            });
        });
        if server.address.trim().is_empty() {
            widgets::quiet(
                ui,
                "Any server of the OpenAI chat-completions protocol, such as Ollama, llama.cpp or LM Studio.",
            );
            return;
        }
        let server = server.clone();
        let (named, asked) = (server.clone(), options.clone());
        let disclose = move |project: &_| Ok(named.assistant()?.disclosure(project, &asked));
        match scene.view(&mut self.disclosure, (server.clone(), options.clone()), disclose).as_deref() {
            Some(Ok(disclosure)) => {
                widgets::note(ui, Tone::Accent, disclosure);
                if widgets::button_if(ui, self.disclosure.is_current() && !scene.is_read_only, "Send and read") {
                    scene.remember(REMEMBERED, &server);
                    self.start(scene, server, options.clone(), unread);
                }
            }
            Some(Err(why)) => _ = widgets::quiet(ui, widgets::sentence(why)),
            None => {}
        }
    }

    fn start(&mut self, scene: &Scene, server: Server, options: QuestionOptions, unread: usize) {
        let (sender, receiver) = mpsc::channel();
        let key = std::mem::take(&mut self.key);
        let project = scene.project.clone();
        let workers = scene.workers.clone();
        self.reading = scene.workers.start(move |cancel| {
            let assistant = if key.trim().is_empty() {
                server.assistant()?.with_stored_key(false)?
            } else {
                let assistant = server.assistant()?.with_key(&key)?;
                assistant.keep_key(&key)?;
                assistant
            };
            assistant.read(&project, &options, cancel, |reply, _| {
                sender.send(reply).map_err(|_| Error::new("the project was closed"))?;
                workers.redraw();
                Ok(())
            })
        });
        self.replies = Some(receiver);
        self.tests_at_start = unread;
        self.left_out.clear();
        self.failure = None;
    }
}
