//! The answer for one phrase. Enter takes it as it stands, and a digit picks another kind.

use egui::{Button, Key, Modifiers, RichText, Ui};

use crate::facade::{
    Amount, Answer, Edit, Entry, Error, Meaning, Millis, Phrase, Reply, Result, Survey, cell, counted, some_of,
};
use crate::ui::action::Scene;
use crate::ui::names::Completion;
use crate::ui::theme::bold;
use crate::ui::widgets::{self, Field};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Count,
    Setting,
    Flag,
    Resource,
    After,
    SameAs,
    Nothing,
}

/// Each with its key, its label, its word in an answer, and an example.
const SORTS: [(Sort, Key, &str, &str, &str); 7] = [
    (Sort::Count, Key::Num1, "A count", "needs", "at least 2 User, or 0 User"),
    (Sort::Setting, Key::Num2, "A setting's value", "needs", "Signed in as = admin"),
    (Sort::Flag, Key::Num3, "A flag", "setups", "Browser = Firefox"),
    (Sort::Resource, Key::Num4, "A resource", "resources", "Headset"),
    (Sort::After, Key::Num5, "Another test", "after", "T12"),
    (Sort::SameAs, Key::Num6, "Same as a phrase", "same as", "The other phrase"),
    (Sort::Nothing, Key::Num7, "Nothing to prepare", "nothing", ""),
];

#[derive(PartialEq, Eq)]
pub enum Outcome {
    Open,
    Answered,
}

pub struct AnswerForm {
    pub key: String,
    sort: Sort,
    text: String,
    time: String,
    alike: Vec<String>,
    faults: [Option<Error>; 2],
    takes_focus: bool,
}

fn sort_of(meaning: &Meaning) -> Sort {
    match meaning {
        Meaning::Needs(needs) if needs.iter().all(|need| need.amount.is_of_setting()) => Sort::Setting,
        other => SORTS.iter().find(|sort| sort.3 == other.cells().0).map_or(Sort::Nothing, |sort| sort.0),
    }
}

impl AnswerForm {
    pub fn of(phrase: &Phrase, survey: &Survey) -> Self {
        let meaning = phrase.answer.as_ref().map_or(&phrase.proposal, |(_, meaning)| meaning);
        let alike = survey.alike(phrase).into_iter().map(|other| other.wording.clone()).collect();
        Self {
            key: phrase.key.clone(),
            sort: sort_of(meaning),
            text: meaning.cells().1,
            time: String::new(),
            alike,
            faults: [None, None],
            takes_focus: false,
        }
    }

    /// What the proposal comes to as another sort of answer.
    fn pick(&mut self, sort: Sort, phrase: &Phrase) {
        let need = if let Meaning::Needs(needs) = &phrase.proposal { needs.first() } else { None };
        let name = need.filter(|need| !need.amount.is_of_setting()).map_or(phrase.wording.as_str(), |need| &need.name);
        self.text = match sort {
            _ if sort == sort_of(&phrase.proposal) => phrase.proposal.cells().1,
            Sort::Flag if sort_of(&phrase.proposal) == Sort::Setting => phrase.proposal.cells().1,
            Sort::Count => Entry::new(Amount::AtLeast(1), name).what(),
            Sort::Setting | Sort::Flag => Entry::new(Amount::Value("yes".into()), name).what(),
            Sort::Resource => cell::quote(name, false),
            Sort::SameAs => self.alike.first().cloned().unwrap_or_default(),
            Sort::After | Sort::Nothing => String::new(),
        };
        (self.sort, self.takes_focus, self.faults) = (sort, sort != Sort::Nothing, [None, None]);
    }

    fn reply(&mut self, phrase: &Phrase) -> Option<Reply> {
        let time: Result<_> = Some(&self.time)
            .filter(|text| !text.trim().is_empty())
            .map(|text| Millis::parse(text, Millis::SECOND))
            .transpose();
        let meaning = Meaning::parse(SORTS[self.sort as usize].3, &self.text);
        self.faults = [meaning.clone().err(), time.clone().err()];
        Some(Reply { answer: Answer { phrase: phrase.wording.clone(), meaning: meaning.ok()? }, time: time.ok()? })
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &mut Scene, phrase: &Phrase) -> Outcome {
        ui.label(RichText::new(phrase.wording.chars().take(400).collect::<String>()).font(bold(15.0)));
        let titles = phrase
            .tests
            .iter()
            .take(2)
            .filter_map(|&id| Some(format!("“{}”", scene.project.tests.get(id)?.description)));
        let place = if phrase.is_hint { "the titles or opening steps" } else { "the preconditions" };
        widgets::quiet(
            ui,
            format!("In {place} of {}, such as {}", counted(phrase.tests.len(), "test"), some_of(titles)),
        );
        widgets::section(
            ui,
            if phrase.answer.is_some() { "It is" } else { "Proposed, and in no plan until you accept it" },
        );
        let mut accepts = widgets::hotkey(ui, Key::Enter);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
            for (sort, key, label, ..) in SORTS {
                let button = Button::new((RichText::new(key.name()).weak(), label)).selected(self.sort == sort);
                if ui.add(button).accessible_name(label).clicked() || widgets::hotkey(ui, key) {
                    self.pick(sort, phrase);
                    accepts |= sort == Sort::Nothing;
                }
            }
        });
        accepts |= self.fields(ui, scene);
        ui.horizontal(|ui| {
            accepts |= ui.add(widgets::accented(ui, "Accept")).on_hover_text("Enter").clicked();
            if let Some((id, _)) = phrase.answer.as_ref().filter(|_| ui.button("Take the answer back").clicked()) {
                scene.ask(Edit::remove(vec![*id]));
            }
        });
        if !self.alike.is_empty() {
            widgets::section(ui, "Worded alike. Is it the same as one of these?");
        }
        for other in self.alike.clone() {
            if ui.add(Button::new(&other).wrap()).accessible_name(format!("Same as {other}")).clicked() {
                (self.sort, self.text, accepts) = (Sort::SameAs, other, true);
            }
        }
        let Some(reply) = accepts.then(|| self.reply(phrase)).flatten() else { return Outcome::Open };
        scene.ask(Edit::answer(vec![reply]));
        ui.memory_mut(|memory| memory.focused().into_iter().for_each(|id| memory.surrender_focus(id)));
        Outcome::Answered
    }

    /// Says whether Enter was pressed in one.
    fn fields(&mut self, ui: &mut Ui, scene: &Scene) -> bool {
        let (names, takes_focus) = (&*scene.names, std::mem::take(&mut self.takes_focus));
        let answer = Field::new("Answer", &mut self.text)
            .hint(SORTS[self.sort as usize].4)
            .fault(self.faults[0].as_ref())
            .focus_if(takes_focus);
        let mut has_focus = match self.sort {
            Sort::Count | Sort::Setting => answer.completes(Completion::Entries(names)),
            Sort::Flag => answer.completes(Completion::Setups(names)),
            Sort::Resource => answer.completes(Completion::List(&names.resources)),
            Sort::After => answer.completes(Completion::List(&names.tests)),
            Sort::SameAs => answer,
            Sort::Nothing => return false,
        }
        .show(ui)
        .has_focus();
        if !matches!(self.sort, Sort::After | Sort::SameAs) {
            let time = Field::new("How long it takes (T)", &mut self.time)
                .hint("As it is known, or else 30 s assumed")
                .fault(self.faults[1].as_ref());
            has_focus |= time.focus_if(widgets::hotkey(ui, Key::T)).show(ui).has_focus();
        }
        has_focus && widgets::pressed(ui, Modifiers::NONE, Key::Enter)
    }
}
