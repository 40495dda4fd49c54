//! The preview of an import: what each column means, the first cases, and all that is left out.

use egui::{Context, Ui};

use crate::facade::{
    Column, Corrections, Edit, Preview, Project, Report, Result, Source, counted, header_key, some_of,
};
use crate::ui::action::{Action, Scene, View};
use crate::ui::screens::Screen;
use crate::ui::session::Ticket;
use crate::ui::widgets::{self, Table, Tone};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tab {
    Cases,
    Columns,
    Skipped,
}

pub struct ImportDialog {
    sources: std::sync::Arc<[Source]>,
    corrections: Corrections,
    /// Grows with each correction.
    version: usize,
    preview: View<usize, Result<Previewed>>,
    tab: Option<Tab>,
    removes_gone: bool,
    importing: Option<(Ticket, String)>,
}

struct Previewed {
    preview: std::sync::Arc<Preview>,
    cases: Vec<[String; 6]>,
}

fn first_cases(project: &Project, report: &Report) -> Vec<[String; 6]> {
    const SHOWN: usize = 200;
    let case = |(id, state): (&String, &str)| {
        let test = project.tests.named(id)?.1;
        let needs = if test.needs.is_empty() {
            test.preconditions.replace('\n', "; ")
        } else {
            crate::facade::cell::write(&test.needs)
        };
        Some([
            test.id.clone(),
            test.suite.clone(),
            test.description.clone(),
            needs,
            test.steps.len().to_string(),
            state.to_owned(),
        ])
    };
    let changed =
        report.changed.iter().map(|id| (id, if report.to_review.contains(id) { "To review" } else { "Changed" }));
    changed.chain(report.new.iter().map(|id| (id, "New"))).take(SHOWN).filter_map(case).collect()
}

impl ImportDialog {
    pub fn new(sources: Vec<Source>) -> Self {
        Self {
            sources: sources.into(),
            corrections: Corrections::default(),
            version: 0,
            preview: View::default(),
            tab: None,
            removes_gone: false,
            importing: None,
        }
    }

    pub fn show(&mut self, ctx: &Context, scene: &mut Scene) -> bool {
        if let Some((outcome, summary)) =
            self.importing.as_ref().and_then(|(ticket, summary)| Some((ticket.outcome()?, summary)))
        {
            scene.actions.extend(
                outcome.is_ok().then(|| Action::Several(vec![Action::Say(summary.clone()), Action::Go(Screen::Tests)])),
            );
            return false;
        }
        let (sources, corrections) = (self.sources.clone(), self.corrections.clone());
        let previewed = scene.view(&mut self.preview, self.version, move |project| {
            let preview = Preview::of(project, &sources, &corrections)?;
            Ok(Previewed {
                cases: preview.result.iter().flat_map(|(project, report)| first_cases(project, report)).collect(),
                preview: preview.into(),
            })
        });
        super::modal(ctx, "Import", 980.0, |ui| {
            let mut ready = None;
            ui.allocate_ui(egui::vec2(ui.available_width(), (ctx.content_rect().height() - 200.0).min(460.0)), |ui| {
                ui.set_min_height(ui.available_height());
                match previewed.as_deref() {
                    None => _ = ui.spinner(),
                    Some(Err(why)) => _ = widgets::note(ui, Tone::Bad, widgets::sentence(why)),
                    Some(Ok(previewed)) => {
                        self.content(ui, previewed);
                        ready = previewed
                            .preview
                            .result
                            .as_ref()
                            .ok()
                            .map(|(_, report)| (previewed.preview.clone(), report.summary()));
                    }
                }
            });
            if super::buttons(ui, "Import", ready.is_some() && self.preview.is_current() && self.importing.is_none()) {
                self.importing =
                    ready.map(|(preview, summary)| (scene.edit(Edit::import(preview, self.removes_gone)), summary));
            }
        })
    }

    fn content(&mut self, ui: &mut Ui, Previewed { preview, cases }: &Previewed) {
        match &preview.result {
            Err(why) => _ = widgets::note(ui, Tone::Bad, widgets::sentence(why)),
            Ok((_, report)) => {
                ui.label(report.summary());
                widgets::notices(ui, &report.notices);
                if !report.gone.is_empty() {
                    let gone = some_of(report.gone.iter().map(|(_, id)| id));
                    ui.checkbox(
                        &mut self.removes_gone,
                        format!("Remove {} that the source no longer has: {gone}", counted(report.gone.len(), "test")),
                    );
                }
            }
        }
        let (skipped, tab) = (
            &preview.found.skipped,
            self.tab.get_or_insert(if preview.result.is_ok() { Tab::Cases } else { Tab::Columns }),
        );
        ui.horizontal(|ui| {
            widgets::tabs(
                ui,
                tab,
                &[
                    (Tab::Cases, "First cases"),
                    (Tab::Columns, "Columns"),
                    (Tab::Skipped, &format!("Not imported ({})", skipped.len())),
                ],
            )
        });
        match tab {
            Tab::Cases => {
                let columns = [
                    ("Id", 80.0),
                    ("Suite", -1.0),
                    ("Title", -2.0),
                    ("Preconditions", -2.0),
                    ("Steps", 50.0),
                    ("", 80.0),
                ];
                Table::new("cases", &columns).of_text(ui, cases.len(), |row| &cases[row]);
            }
            Tab::Columns if preview.found.tables.is_empty() => {
                _ = widgets::quiet(ui, "This source has no columns to choose meanings for.")
            }
            Tab::Columns => self.columns(ui, preview),
            Tab::Skipped => {
                Table::new("skipped", &[("Where", -1.0), ("Why", -1.0)])
                    .of_text(ui, skipped.len(), |row| [skipped[row].place.clone(), skipped[row].why.clone()]);
            }
        }
    }

    fn columns(&mut self, ui: &mut Ui, preview: &Preview) {
        let mut seen = std::collections::HashSet::new();
        let tables = preview.found.tables.iter().filter(|table| seen.insert(&table.header.headings));
        let rows: Vec<_> = tables
            .flat_map(|table| {
                (0..table.header.columns.len())
                    .filter(|&at| !table.header.headings[at].is_empty())
                    .map(move |at| (table, at))
            })
            .collect();
        let columns = [("Heading", -1.0), ("Means", 170.0), ("First row", -2.0), ("In", -1.0)];
        Table::new("columns", &columns).show(ui, rows.len(), |ui, row, column| {
            let (table, at) = rows[row];
            let (header, mut meaning) = (&table.header, table.header.columns[at]);
            match column {
                0 => widgets::cell(ui, &header.headings[at]),
                1 if widgets::combo(
                    ui,
                    &format!("Meaning of {}", header.headings[at]),
                    155.0,
                    &mut meaning,
                    Column::all().map(|it| (it, it.word())),
                ) =>
                {
                    self.corrections.headers.insert(header_key(&header.headings), header.columns_with(at, meaning));
                    self.version += 1;
                }
                2 => widgets::cell(ui, table.first_row.get(at).map_or("", String::as_str)),
                3 => widgets::cell(ui, table.place.rsplit(['/', '\\']).next().unwrap_or_default()),
                _ => {}
            }
        });
    }
}
