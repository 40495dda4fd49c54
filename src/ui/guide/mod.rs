//! Previews and exports one guide, or one for each tester.

use std::path::Path;
use std::sync::Arc;

use egui::{Context, Label, RichText, Ui};

use super::action::Scene;
use super::dialogs::{self, AskPath};
use super::job::{Derived, Job};
use super::widgets::{self, Tone};
use crate::facade::Result;
use crate::facade::guide::{Block, GuideForm, Line, TitledGuide};

const WIDTH: f32 = 820.0;
/// What the dialog needs above and below the text.
const HEIGHT_AROUND: f32 = 210.0;
/// Wrapped text cannot be laid out only where it is in sight, so a long guide shows in parts.
const BLOCKS_A_PART: usize = 60;

const FORMS: [(GuideForm, &str); 2] = [(GuideForm::Full, "Every step"), (GuideForm::Checklist, "Checklist")];

pub struct GuidePreview {
    making: Job<Vec<TitledGuide>>,
    guides: Arc<Vec<TitledGuide>>,
    /// The index of the guide that shows.
    tester: usize,
    form: GuideForm,
    part: usize,
    blocks: Derived<(usize, GuideForm), Vec<Block>>,
}

impl GuidePreview {
    /// `make` runs off the drawing thread. It gives one guide, or one for each tester.
    pub fn new(scene: &Scene, make: impl FnOnce() -> Result<Vec<TitledGuide>> + Send + 'static) -> Self {
        Self {
            making: scene.workers.start(|_| make()),
            guides: Arc::default(),
            tester: 0,
            form: GuideForm::Full,
            part: 0,
            blocks: Derived::default(),
        }
    }

    /// Says whether it stays open.
    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> bool {
        if let Some(guides) = scene.collect(&mut self.making) {
            self.guides = Arc::new(guides);
        }
        if self.guides.is_empty() && !self.making.is_running() {
            return false;
        }
        let blocks = self.blocks(scene).unwrap_or_default();
        dialogs::modal(ctx, "The guide", WIDTH, |ui| {
            ui.horizontal_wrapped(|ui| self.choices(ui, blocks.len()));
            let height = (ctx.content_rect().height() - HEIGHT_AROUND).max(HEIGHT_AROUND);
            let shown = blocks.chunks(BLOCKS_A_PART).nth(self.part).unwrap_or_default();
            ui.push_id((self.tester, self.part), |ui| paper(ui, height, shown));
            if dialogs::buttons(ui, "Export…", !self.guides.is_empty()) {
                scene.ask(self.ask_where());
                ui.close();
            }
        })
    }

    fn blocks(&mut self, scene: &Scene) -> Option<Arc<Vec<Block>>> {
        if self.guides.is_empty() {
            return None;
        }
        let guides = self.guides.clone();
        let key @ (tester, form) = (self.tester, self.form);
        self.blocks.get(&scene.workers, key, move || Ok(guides[tester].preview(form)))?.ok()
    }

    fn choices(&mut self, ui: &mut Ui, blocks: usize) {
        widgets::tabs(ui, &mut self.form, &FORMS);
        let titles = self.guides.iter().map(|guide| &guide.title).enumerate();
        if self.guides.len() > 1 && widgets::combo(ui, "Whose guide", 220.0, &mut self.tester, titles) {
            self.part = 0;
        }
        let parts = blocks.div_ceil(BLOCKS_A_PART);
        if parts > 1 {
            let all = (0..parts).map(|part| (part, format!("Part {} of {parts}", part + 1)));
            widgets::combo(ui, "Part of the guide", 120.0, &mut self.part, all);
        }
        widgets::quiet(ui, "Exported as a page, it prints, and can be filled in with a browser.");
    }

    fn ask_where(&self) -> AskPath {
        let guides = self.guides.clone();
        let form = self.form;
        let (title, name) = match &self.guides[..] {
            [only] => ("Export the guide", only.title.as_str()),
            _ => ("Export a numbered guide for each tester", "Guide"),
        };
        let formats: &[_] = match form {
            GuideForm::Full => &[("html", "Web page"), ("xlsx", "Workbook"), ("csv", "CSV"), ("md", "Markdown")],
            GuideForm::Checklist => &[("html", "Web page"), ("md", "Markdown")],
        };
        AskPath::write(title, name, formats, move |path: &Path| TitledGuide::save_each(&guides, form, path))
    }
}

fn paper(ui: &mut Ui, height: f32, blocks: &[Block]) {
    let frame = egui::Frame::new().fill(super::theme::palette(ui).page).inner_margin(12).corner_radius(4);
    frame.show(ui, |ui| {
        let area = egui::ScrollArea::vertical().auto_shrink(false).max_height(height).min_scrolled_height(height);
        area.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            ui.spacing_mut().interact_size.y = 0.0;
            for block in blocks {
                ui.horizontal_wrapped(|ui| {
                    ui.label(widgets::strong(ui, &block.heading));
                    widgets::quiet(ui, &block.section);
                });
                for text in &block.lines {
                    line(ui, text);
                }
                ui.separator();
            }
        });
    });
}

fn line(ui: &mut Ui, line: &Line) {
    let text = match line {
        Line::Plain(text) => RichText::new(text),
        Line::Quiet(text) => RichText::new(text).weak(),
        Line::Spared(text) => RichText::new(text).color(Tone::Good.colour(ui)),
        Line::Job(text) => RichText::new(format!("• {text}")).color(Tone::Accent.colour(ui)),
        Line::Wait(text) => RichText::new(text).color(Tone::Warning.colour(ui)),
        Line::Step { number, action, expected } if expected.is_empty() => RichText::new(format!("{number}. {action}")),
        Line::Step { number, action, expected } => {
            return ui.columns_const(|[left, right]| {
                left.vertical(|ui| ui.label(format!("{number}. {action}")));
                right.vertical(|ui| ui.label(RichText::new(expected).italics()));
            });
        }
    };
    ui.add(Label::new(text).wrap());
}
