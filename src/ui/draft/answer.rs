//! The answer for one phrase. Enter takes it as it stands, a digit picks another kind, and T goes to its time.

use egui::{Button, Key, Modifiers, RichText, Ui};

use crate::facade::draft::{MeaningKind, PhraseAnswer, PhraseView};
use crate::facade::{Edit, Error, Millis, counted};
use crate::ui::action::Scene;
use crate::ui::names::Completion;
use crate::ui::theme::bold;
use crate::ui::widgets::{self, Field};

/// Each with its key, its label and an example.
const KINDS: [(MeaningKind, Key, &str, &str); 7] = [
    (MeaningKind::Count, Key::Num1, "A count", "at least 2 User, or 0 User"),
    (MeaningKind::Setting, Key::Num2, "A setting's value", "Signed in as = admin"),
    (MeaningKind::Flag, Key::Num3, "A flag", "Browser = Firefox"),
    (MeaningKind::Resource, Key::Num4, "A resource", "Headset"),
    (MeaningKind::After, Key::Num5, "Another test", "T12"),
    (MeaningKind::SameAs, Key::Num6, "Same as another", "The other precondition"),
    (MeaningKind::Nothing, Key::Num7, "Nothing to prepare", ""),
];
const LONGEST_HEADING: usize = 400;

pub struct AnswerForm {
    pub wording: String,
    kind: MeaningKind,
    text: String,
    time: String,
    alike: Vec<String>,
    text_fault: Option<Error>,
    time_fault: Option<Error>,
}

impl AnswerForm {
    pub fn of(phrase: &PhraseView, all: &[PhraseView]) -> Self {
        Self {
            wording: phrase.wording.clone(),
            kind: phrase.kind,
            text: phrase.text.clone(),
            time: String::new(),
            alike: phrase.worded_alike(all),
            text_fault: None,
            time_fault: None,
        }
    }

    /// Says whether the phrase was answered.
    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, phrase: &PhraseView) -> bool {
        ui.label(RichText::new(phrase.wording.chars().take(LONGEST_HEADING).collect::<String>()).font(bold(15.0)));
        widgets::quiet(ui, format!("In {}, such as {}", counted(phrase.tests, "test"), phrase.examples));
        widgets::section(
            ui,
            if phrase.answer.is_some() { "It is" } else { "Proposed, and in no plan until you confirm it" },
        );
        let mut accepts = widgets::hotkey(ui, Key::Enter);
        accepts |= self.kinds(ui, phrase);
        accepts |= self.fields(ui, scene);
        ui.horizontal(|ui| {
            accepts |= ui.add(widgets::accented(ui, "Confirm")).on_hover_text("Enter").clicked();
            if let Some(id) = phrase.answer
                && ui.button("Take the answer back").clicked()
            {
                scene.ask(Edit::remove(vec![id]));
            }
        });
        accepts |= self.worded_alike(ui);
        if accepts && let Some(answer) = self.answer(phrase) {
            scene.ask(Edit::answer_phrases(vec![answer]));
            ui.memory_mut(egui::Memory::stop_text_input);
            return true;
        }
        false
    }

    /// The cursor stays out of the fields, so that the next key is still a command. Says whether that is the answer.
    fn kinds(&mut self, ui: &mut Ui, phrase: &PhraseView) -> bool {
        let mut picked = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            for (kind, key, label, _) in KINDS {
                let button = Button::new((RichText::new(key.name()).weak(), label)).selected(self.kind == kind);
                if ui.add(button).accessible_name(label).clicked() || widgets::hotkey(ui, key) {
                    picked = Some(kind);
                }
            }
        });
        let Some(kind) = picked else { return false };
        self.kind = kind;
        self.text = match self.alike.first() {
            Some(other) if kind == MeaningKind::SameAs => other.clone(),
            _ => phrase.proposal_as(kind),
        };
        self.text_fault = None;
        kind == MeaningKind::Nothing
    }

    /// Says whether Enter was pressed in one.
    fn fields(&mut self, ui: &mut Ui, scene: &Scene) -> bool {
        let names = &*scene.names;
        let (.., example) = KINDS[self.kind as usize];
        let answer = Field::new("Answer (A)", &mut self.text).hint(example).fault(self.text_fault.as_ref());
        let answer = match self.kind {
            MeaningKind::Count | MeaningKind::Setting => answer.completes(Completion::Entries(names)),
            MeaningKind::Flag => answer.completes(Completion::Setups(names)),
            MeaningKind::Resource => answer.completes(Completion::List(&names.resources)),
            MeaningKind::After => answer.completes(Completion::List(&names.tests)),
            MeaningKind::SameAs => answer,
            MeaningKind::Nothing => return false,
        };
        let mut has_focus = answer.focus_if(widgets::hotkey(ui, Key::A)).show(ui).has_focus();
        if !matches!(self.kind, MeaningKind::After | MeaningKind::SameAs) {
            let time = Field::new("How long it takes (T)", &mut self.time).hint("As it is known, or else 30 s assumed");
            has_focus |=
                time.fault(self.time_fault.as_ref()).focus_if(widgets::hotkey(ui, Key::T)).show(ui).has_focus();
        }
        has_focus && widgets::pressed(ui, Modifiers::NONE, Key::Enter)
    }

    /// Says whether one of them was chosen.
    fn worded_alike(&mut self, ui: &mut Ui) -> bool {
        if !self.alike.is_empty() {
            widgets::section(ui, "Worded alike. Is it the same as one of these?");
        }
        for other in &self.alike {
            if ui.add(Button::new(other).wrap()).accessible_name(format!("Same as {other}")).clicked() {
                self.kind = MeaningKind::SameAs;
                self.text.clone_from(other);
                return true;
            }
        }
        false
    }

    fn answer(&mut self, phrase: &PhraseView) -> Option<PhraseAnswer> {
        let time =
            if self.time.trim().is_empty() { Ok(None) } else { Millis::parse(&self.time, Millis::SECOND).map(Some) };
        self.time_fault = time.clone().err();
        let answer = phrase.answered(self.kind, &self.text, time.ok()?);
        self.text_fault = answer.as_ref().err().cloned();
        answer.ok()
    }
}
