//! Plots that fit their data and stay put.

use egui::{Color32, Ui};
use egui_plot::{Corner, GridMark, Legend, Line, LineStyle, Plot, PlotUi};

use crate::ui::theme::palette;

/// Tells lines apart by dashes as well as by colour.
#[derive(Clone, Copy)]
pub struct Pen(pub Color32, LineStyle);

impl Pen {
    pub fn all(ui: &Ui) -> [Self; 4] {
        let colours = palette(ui);
        [
            Self(colours.accent, LineStyle::Solid),
            Self(colours.warning, LineStyle::dashed_dense()),
            Self(colours.good, LineStyle::dotted_dense()),
            Self(colours.bad, LineStyle::dashed_loose()),
        ]
    }

    pub fn line<'a>(self, name: &str, points: Vec<[f64; 2]>) -> Line<'a> {
        Line::new(name, points).color(self.0).style(self.1).width(1.8)
    }
}

/// A handful of round numbers.
fn marks((low, high): (f64, f64)) -> Vec<GridMark> {
    const MOST: f64 = 6.0;
    let decade = 10f64.powf(((high - low) / MOST).log10().floor());
    let step_size = [1.0, 2.0, 5.0, 10.0]
        .map(|step| step * decade)
        .into_iter()
        .find(|step| (high - low) / step <= MOST)
        .unwrap_or(1.0);
    let mark = |at: u32| GridMark { value: ((low / step_size).ceil() + f64::from(at)) * step_size, step_size };
    (0..=MOST as u32).map(mark).filter(|mark| mark.value <= high).collect()
}

pub fn show<'a>(
    ui: &mut Ui,
    [across, up]: [&str; 2],
    height: f32,
    legend: Corner,
    draw: impl FnOnce(&mut PlotUi<'a>) + 'a,
) {
    let plot = Plot::new(up)
        .height(height)
        .x_axis_label(across)
        .y_axis_label(up)
        .legend(Legend::default().position(legend))
        .show_background(false);
    let plot = plot
        .allow_drag(false)
        .allow_scroll(false)
        .allow_zoom(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .grid_color(palette(ui).outline);
    let number = |mark: GridMark, _: &_| ((mark.value * 1e6).round() / 1e6 + 0.0).to_string();
    plot.x_axis_formatter(number)
        .y_axis_formatter(number)
        .x_grid_spacer(|axis| marks(axis.bounds))
        .y_grid_spacer(|axis| marks(axis.bounds))
        .y_axis_min_width(36.0)
        .show(ui, draw)
        .response
        .accessible_name(format!("Plot of {up} against {across}"));
}
