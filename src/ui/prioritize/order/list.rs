//! One tester's order as a list that draws only the lines in sight, and takes clicks and drags.

use egui::style::ScrollAnimation;
use egui::{Pos2, Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::carry::{Carry, Input};
use super::row::{self, Columns};
use super::selection::Pick;
use super::{OrderTab, Reveal};
use crate::facade::prioritize::{Gap, PlanView};
use crate::ui::theme::{ROW, palette};

/// Room above the first line and below the last, for the prices of the outermost gaps.
const PADDING: f32 = ROW / 2.0;

/// Where the lines of a list are on the screen. The heading of a setup group takes a line before its first test.
struct Lines<'a> {
    area: Rect,
    /// The positions of the tests that have a heading.
    headed: &'a [usize],
    tests: usize,
}

impl Lines<'_> {
    fn test_rect(&self, position: usize) -> Rect {
        let headings = self.headed.partition_point(|&headed| headed <= position);
        let top = self.area.top() + PADDING + (position + headings) as f32 * ROW;
        Rect::from_x_y_ranges(self.area.x_range(), top..=top + ROW)
    }

    fn gap_rect(&self, before: usize) -> Rect {
        let test = self.test_rect(before);
        test.with_max_y(test.top())
    }

    /// How many tests have their middle above `y`.
    fn gap_at(&self, y: f32) -> usize {
        let mut low = 0;
        let mut high = self.tests;
        while low < high {
            let middle = low.midpoint(high);
            if self.test_rect(middle).center().y < y {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}

impl OrderTab {
    /// Says whether a drag has begun in it.
    pub(super) fn list(&mut self, ui: &mut Ui, share: usize, plan: &PlanView) -> bool {
        ui.spacing_mut().item_spacing.y = 0.0;
        let columns = Columns::fitting(ui, plan, self.carry.is_some());
        let (headings, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::hover());
        columns.paint_headings(ui, headings);
        let scroll_area = egui::ScrollArea::vertical().id_salt(("order", share)).auto_shrink(false).animated(false);
        let content = |ui: &mut Ui, viewport: Rect| {
            let height = (plan.rows.len() + plan.setup_starts.len()) as f32 * ROW + 2.0 * PADDING;
            let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
            let lines = Lines { area, headed: &plan.setup_starts, tests: plan.rows.len() };
            let visible = viewport.translate(area.min.to_vec2());
            let first = lines.gap_at(visible.top() - ROW);
            let end = lines.gap_at(visible.bottom() + 2.0 * ROW);
            let mut begins_drag = false;
            for position in first..end {
                begins_drag |= self.test_line(ui, lines.test_rect(position), &columns, share, plan, position);
            }
            if let Some(carry) = &mut self.carry {
                follow_pointer(ui, carry, share, &lines, visible);
                paint_gaps(ui, carry, share, &lines, first..=end);
            }
            if let Some(reveal) = self.reveal.take_if(|reveal: &mut Reveal| reveal.share == share) {
                let around = lines.test_rect(reveal.position).expand2(vec2(0.0, ROW));
                ui.scroll_to_rect_animation(around, None, ScrollAnimation::none());
            }
            begins_drag
        };
        scroll_area.show_viewport(ui, content).inner
    }

    /// Says whether a drag has begun on it.
    fn test_line(
        &mut self,
        ui: &Ui,
        rect: Rect,
        columns: &Columns,
        share: usize,
        plan: &PlanView,
        position: usize,
    ) -> bool {
        let colours = palette(ui);
        let test = &plan.rows[position];
        if let Some(setup) = &test.new_setup {
            let heading = rect.translate(vec2(0.0, -ROW));
            row::paint_setup(ui, heading, setup);
            let response = ui.interact(heading, ui.scope_id().with(("setup", position)), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, setup));
            response.on_hover_text_at_pointer(setup);
        }
        // The arrow keys go through the rows, so Tab need not.
        let response = ui.interact(rect, ui.scope_id().with(position), Sense::CLICK | Sense::DRAG);
        if response.clicked() && self.carry.is_none() {
            self.selection.pick(share, position, Pick::with(ui.input(|input| input.modifiers)));
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        if response.drag_started() && !self.selection.contains(share, position) {
            self.selection.pick(share, position, Pick::Only);
        }
        let is_selected = self.selection.contains(share, position);
        let name = || format!("{}. {} {}", position + 1, test.id, test.title);
        response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_selected, name()));
        if is_selected {
            ui.painter().rect_filled(rect, 0, colours.selected);
        } else if response.hovered() && self.carry.is_none() {
            ui.painter().rect_filled(rect, 0, colours.panel);
        }
        ui.painter().hline(rect.x_range(), rect.bottom(), (1.0, colours.line));
        columns.paint_test(ui, rect, position, test);
        let begins_drag = response.drag_started();
        if self.carry.is_none() {
            row::paint_preparation(ui, rect, test);
            response.on_hover_text_at_pointer([&*test.suite, &test.title, &test.tasks].join("\n").trim());
        }
        begins_drag
    }
}

/// Aims at the gap under the pointer, and scrolls while that is near the top or the bottom.
fn follow_pointer(ui: &Ui, carry: &mut Carry, share: usize, lines: &Lines, visible: Rect) {
    /// Points a second, for each point by which the pointer is past the edge.
    const SCROLL_SPEED: f32 = 24.0;
    const LONGEST_FRAME_SECONDS: f32 = 0.1;
    let Some(Pos2 { x, y }) = ui.input(|input| input.pointer.latest_pos()) else { return };
    if carry.input != Input::Pointer || !visible.x_range().contains(x) {
        return;
    }
    carry.target = Some(Gap { share, before: lines.gap_at(visible.y_range().clamp(y)) });
    let past_edge = y - visible.y_range().shrink(ROW).clamp(y);
    if past_edge != 0.0 {
        let seconds = ui.input(|input| input.stable_dt).min(LONGEST_FRAME_SECONDS);
        ui.scroll_with_delta_animation(vec2(0.0, -past_edge * SCROLL_SPEED * seconds), ScrollAnimation::none());
        ui.ctx().request_repaint();
    }
}

fn paint_gaps(ui: &Ui, carry: &Carry, share: usize, lines: &Lines, gaps: std::ops::RangeInclusive<usize>) {
    for before in gaps {
        let gap = Gap { share, before };
        let rect = lines.gap_rect(before);
        if carry.target == Some(gap) {
            ui.painter().hline(rect.x_range(), rect.top(), (2.0, palette(ui).accent));
        }
        if let Some(price) = carry.price(gap) {
            row::paint_price(ui, rect, price);
        }
    }
}
