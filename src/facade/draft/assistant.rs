//! A language model as a reader: questions to copy by hand, or an endpoint that is asked them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::core::draft::assistant::{Asking, Conversation, Endpoint, Taken, Topic, take_answer};
use crate::core::input;
use crate::core::model::{Id, Key, counted, limits};
use crate::error::{At, Result, refuse};
use crate::facade::{Cancel, Edit, ProjectView, replace_file};

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct QuestionOptions {
    /// The most characters of the suite's text in one question.
    pub size: usize,
    /// What the bench holds at the start, in the user's words. Empty for the usual.
    pub bench: String,
}

#[derive(Debug, Clone)]
pub struct QuestionView {
    /// "The vocabulary", or "40 tests".
    pub topic: String,
    pub text: String,
}

/// What an answer comes to.
#[derive(Debug, Clone, Default)]
pub struct AnswerReport {
    pub items: usize,
    pub tests: usize,
    /// Each entry that cannot be used, with the reason.
    pub left: Vec<String>,
}

/// An answer that is ready to be taken into the draft.
pub struct Reply {
    pub edit: Edit,
    pub report: AnswerReport,
}

/// A model behind an endpoint. Nothing is sent before [`Self::read`].
#[derive(Clone)]
pub struct Assistant(Endpoint);

impl Default for QuestionOptions {
    fn default() -> Self {
        Self { size: Asking::USUAL_SIZE, bench: String::new() }
    }
}

impl QuestionOptions {
    fn asking(&self) -> Asking {
        Asking { size: self.size.max(Asking::SMALLEST_SIZE), bench: self.bench.clone() }
    }
}

impl AnswerReport {
    fn of(taken: Taken) -> Self {
        Self { items: taken.items, tests: taken.tests.len(), left: taken.left }
    }

    pub fn summary(&self) -> String {
        let (items, tests) = (counted(self.items, "data item"), counted(self.tests, "test"));
        let taken = match (self.items, self.tests) {
            (0, 0) => "nothing new".into(),
            (0, _) => tests,
            (_, 0) => items,
            _ => format!("{items} and {tests}"),
        };
        match self.left.len() {
            0 => format!("Took {taken}."),
            faults => format!("Took {taken}, with {}.", counted(faults, "fault")),
        }
    }
}

impl ProjectView {
    /// Those that are open now: first the one for the vocabulary, then those for the unread tests.
    pub fn questions(&self, options: &QuestionOptions) -> Vec<QuestionView> {
        let mut views = Vec::new();
        for question in options.asking().questions(self.project()) {
            let topic = match &question.topic {
                Topic::Vocabulary { next_part: None } => "The vocabulary".into(),
                Topic::Vocabulary { .. } => "A part of the vocabulary".into(),
                Topic::Tests(tests) => counted(tests.len(), "test"),
            };
            views.push(QuestionView { topic, text: question.text });
        }
        views
    }

    /// With no ids, all.
    pub fn tests_to_read_again(&self, ids: &[String]) -> Result<Vec<Id>> {
        let tests = &self.project().tests;
        if ids.is_empty() {
            return Ok(tests.iter().map(|(record, _)| record).collect());
        }
        let by_name = tests.by_name();
        let mut records = Vec::new();
        for id in ids {
            let Some(&(record, _)) = by_name.get(&Key::of(id)) else { refuse!("there is no test {id}") };
            records.push(record);
        }
        Ok(records)
    }

    pub fn reply_of_text(&self, answer: String) -> Result<Reply> {
        let taken = take_answer(&mut self.project().begin(), &answer)?;
        Ok(Reply { edit: Edit::take_answer(answer), report: AnswerReport::of(taken) })
    }

    /// The files are the parts of one answer, or several answers.
    pub fn reply_of_files(&self, paths: &[PathBuf]) -> Result<Reply> {
        let mut parts = Vec::new();
        for path in paths {
            let bytes = input::bytes_of(path).at(path.display())?;
            parts.push(String::from_utf8(bytes).unwrap_or_else(|other| input::decode(other.as_bytes()).into_owned()));
        }
        self.reply_of_text(parts.join("\n"))
    }
}

/// Writes `question-1.md` and so on, and removes those that are left from an earlier round.
pub fn save_questions(folder: &Path, questions: &[QuestionView]) -> Result<Vec<PathBuf>> {
    std::fs::create_dir_all(folder).at(folder.display())?;
    let path_of = |number: usize| folder.join(format!("question-{number}.md"));
    let mut paths = Vec::new();
    for (index, question) in questions.iter().enumerate() {
        replace_file(&path_of(index + 1), question.text.as_bytes())?;
        paths.push(path_of(index + 1));
    }
    let is_question = |path: &PathBuf| std::fs::read_to_string(path).is_ok_and(|text| Asking::is_question(&text));
    for stale in (questions.len() + 1..).map(path_of).take_while(is_question) {
        std::fs::remove_file(&stale).at(stale.display())?;
    }
    Ok(paths)
}

impl Assistant {
    const KEY_VARIABLE: &str = "RUNORDER_ASSISTANT_KEY";
    /// The address of the server that the key is for.
    const SERVER_VARIABLE: &str = "RUNORDER_ASSISTANT_KEY_FOR";

    pub fn new(address: &str, model: &str) -> Result<Self> {
        Endpoint::new(address, model).map(Self)
    }

    pub fn with_time_limit(mut self, for_one_reply: Duration) -> Self {
        self.0.time_limit = for_one_reply;
        self
    }

    /// The environment's key if it is for this server, and otherwise the one that the keyring has for it.
    ///
    /// A key that names no server is for that of the command line. In the window an address is only a slip of the
    /// hand away from another, so such a key is not used there.
    pub fn with_stored_key(self, is_of_command_line: bool) -> Result<Self> {
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let is_for_this_server = match variable(Self::SERVER_VARIABLE) {
            Some(address) => self.is_at(&address).at(Self::SERVER_VARIABLE)?,
            None => is_of_command_line,
        };
        let from_environment = if is_for_this_server { variable(Self::KEY_VARIABLE) } else { None };
        match from_environment.or_else(|| self.key_in_keyring()) {
            Some(key) => self.with_key(&key),
            None => Ok(self),
        }
    }

    pub fn with_key(mut self, key: &str) -> Result<Self> {
        self.0.set_key(key)?;
        Ok(self)
    }

    fn is_at(&self, address: &str) -> Result<bool> {
        Ok(Endpoint::new(address, &self.0.model)?.origin().eq_ignore_ascii_case(&self.0.origin()))
    }

    /// What would be sent, where to, and how much.
    pub fn disclosure(&self, view: &ProjectView, options: &QuestionOptions) -> String {
        let questions = options.asking().foreseen_questions(view.project());
        if questions.is_empty() {
            return "Every test is read, so nothing is sent.".into();
        }
        let characters: usize = questions.iter().map(|question| question.text.chars().count()).sum();
        let place = match (self.0.is_on_this_computer(), self.0.is_encrypted()) {
            (true, _) if self.0.is_forwarded() => "which passes them on to its maker's cloud, outside this computer",
            (true, _) => "a server on this computer (Runorder cannot see whether it passes them on)",
            (false, true) => "outside this computer",
            (false, false) => "outside this computer, without encryption",
        };
        format!(
            "The tests' ids, titles, preconditions, steps and expected results, and the project's data, go to the model \
             {} at {}, {place}: about {} characters in {}, and more where an answer has to be asked for again.",
            self.0.model,
            self.0.origin(),
            limits::with_commas(u32::try_from(characters).unwrap_or(u32::MAX)),
            counted(questions.len(), "question"),
        )
    }

    /// Hands each reply to `take` as it comes, with the number of tests that are left, so that none is paid for twice.
    pub fn read(
        self,
        view: &ProjectView,
        options: &QuestionOptions,
        cancel: &Cancel,
        mut take: impl FnMut(Reply, usize) -> Result<()>,
    ) -> Result<()> {
        let mut conversation = Conversation::new(self.0, options.asking(), view.project().clone());
        while let Some(answered) = conversation.next_answer(cancel)? {
            let reply = Reply { edit: Edit::take_answer(answered.text), report: AnswerReport::of(answered.taken) };
            take(reply, answered.tests_left)?;
        }
        Ok(())
    }
}

#[cfg(feature = "window")]
impl Assistant {
    fn keyring_entry(&self) -> keyring::Result<keyring::Entry> {
        keyring::Entry::new("runorder", &self.0.origin())
    }

    fn key_in_keyring(&self) -> Option<String> {
        self.keyring_entry().ok()?.get_password().ok()
    }

    /// Keeps the key in the system's keyring, for this server alone.
    pub fn keep_key(&self, key: &str) -> Result<()> {
        let kept = self.keyring_entry().and_then(|entry| entry.set_password(key.trim()));
        let (key, server) = (Self::KEY_VARIABLE, Self::SERVER_VARIABLE);
        kept.at(format_args!("the system's keyring did not take the key, so set {key} and {server} instead"))
    }
}

#[cfg(not(feature = "window"))]
impl Assistant {
    /// A build with no window has no keyring.
    fn key_in_keyring(&self) -> Option<String> {
        None
    }
}
