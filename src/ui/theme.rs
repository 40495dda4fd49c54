//! Colours by role, fonts and spacing.

use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, Theme, vec2};

/// The height of a table's row, and of a button.
pub const ROW: f32 = 24.0;
/// The sizes of text.
pub const BODY: f32 = 13.0;
pub const SMALL: f32 = 11.5;
const HEADING: f32 = 18.0;

#[derive(Clone, Copy)]
pub struct Palette {
    pub page: Color32,
    pub panel: Color32,
    pub field: Color32,
    pub button: Color32,
    pub hovered: Color32,
    pub line: Color32,
    pub outline: Color32,
    pub strong: Color32,
    pub text: Color32,
    pub quiet: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub selected: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub bad: Color32,
}

const fn hex(rgb: u32) -> Color32 {
    Color32::from_rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
}

pub const LIGHT: Palette = Palette {
    page: hex(0xffffff),
    panel: hex(0xf5f6f9),
    field: hex(0xffffff),
    button: hex(0xe7eaf0),
    hovered: hex(0xdce0e9),
    line: hex(0xe0e3ea),
    outline: hex(0xbcc3d0),
    strong: hex(0x10131a),
    text: hex(0x272c37),
    quiet: hex(0x586174),
    accent: hex(0x2857c5),
    on_accent: hex(0xffffff),
    selected: hex(0xe0e9fc),
    good: hex(0x146a38),
    warning: hex(0x855400),
    bad: hex(0xb3261e),
};

pub const DARK: Palette = Palette {
    page: hex(0x15171c),
    panel: hex(0x1c1f26),
    field: hex(0x111317),
    button: hex(0x2a2e38),
    hovered: hex(0x353a47),
    line: hex(0x2b2f39),
    outline: hex(0x434957),
    strong: hex(0xf5f7fa),
    text: hex(0xd6dae3),
    quiet: hex(0x9ca5b6),
    accent: hex(0x86adff),
    on_accent: hex(0x0c1526),
    selected: hex(0x22314f),
    good: hex(0x68cf92),
    warning: hex(0xe8b658),
    bad: hex(0xff8d85),
};

pub fn palette(ui: &egui::Ui) -> Palette {
    if ui.visuals().dark_mode { DARK } else { LIGHT }
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn install(ctx: &egui::Context) {
    ctx.set_fonts(fonts());
    for (theme, colours) in [(Theme::Light, LIGHT), (Theme::Dark, DARK)] {
        ctx.style_mut_of(theme, |style| {
            set_sizes(style);
            set_colours(&mut style.visuals, &colours);
        });
    }
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let files: [(&str, &[u8]); 3] = [
        ("text", include_bytes!("../../assets/fonts/Inter-Regular.otf")),
        ("bold", include_bytes!("../../assets/fonts/Inter-SemiBold.otf")),
        ("icons", include_bytes!("../../assets/fonts/Phosphor.ttf")),
    ];
    for (name, bytes) in files {
        fonts.font_data.insert(name.to_owned(), FontData::from_static(bytes).into());
    }
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    for (family, first) in [(FontFamily::Proportional, "text"), (bold(BODY).family, "bold")] {
        let mut in_order = vec![first.to_owned(), "icons".to_owned()];
        in_order.extend_from_slice(&fallbacks);
        fonts.families.insert(family, in_order);
    }
    fonts
}

fn set_sizes(style: &mut egui::Style) {
    style.text_styles.insert(TextStyle::Body, FontId::proportional(BODY));
    style.text_styles.insert(TextStyle::Button, FontId::proportional(BODY));
    style.text_styles.insert(TextStyle::Small, FontId::proportional(SMALL));
    style.text_styles.insert(TextStyle::Heading, bold(HEADING));
    style.interaction.selectable_labels = false;
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 8.0);
    spacing.button_padding = vec2(9.0, 4.0);
    spacing.interact_size = vec2(ROW, ROW);
    spacing.icon_width = 15.0;
    spacing.icon_spacing = 6.0;
    spacing.combo_height = 400.0;
    spacing.scroll.dormant_handle_opacity = 0.35;
}

fn set_colours(visuals: &mut egui::Visuals, colours: &Palette) {
    visuals.panel_fill = colours.page;
    visuals.window_fill = colours.panel;
    visuals.window_stroke = Stroke::new(1.0, colours.outline);
    visuals.extreme_bg_color = colours.field;
    visuals.faint_bg_color = colours.panel;
    visuals.weak_text_color = Some(colours.quiet);
    visuals.hyperlink_color = colours.accent;
    visuals.warn_fg_color = colours.warning;
    visuals.error_fg_color = colours.bad;
    visuals.selection.bg_fill = colours.selected;
    visuals.selection.stroke = Stroke::new(1.0, colours.accent);
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.text_cursor.stroke.color = colours.accent;
    visuals.table.striped = false;
    visuals.table.row_stroke = Stroke::new(1.0, colours.line);
    visuals.table.header_stroke = Stroke::new(1.0, colours.outline);
    visuals.table.hovered_row_fill = Some(colours.panel);
    visuals.table.resize_stroke = Some(Stroke::NONE);
    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, colours.page, colours.line, colours.text),
        (&mut widgets.inactive, colours.button, colours.outline, colours.text),
        (&mut widgets.hovered, colours.hovered, colours.quiet, colours.strong),
        (&mut widgets.active, colours.hovered, colours.accent, colours.strong),
        (&mut widgets.open, colours.hovered, colours.outline, colours.strong),
    ];
    for (state, fill, outline, text) in states {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.expansion = 0.0;
        state.corner_radius = CornerRadius::same(4);
        state.bg_stroke = Stroke::new(1.0, outline);
        state.fg_stroke = Stroke::new(1.4, text);
    }
}
