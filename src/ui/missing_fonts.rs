//! Notices text that no font on this computer can show.

use std::sync::{Arc, OnceLock};

use egui::{FallbackRequest, FontInsert, FontProvider};

pub struct MissingFonts {
    first: Arc<FirstMissing>,
    has_been_said: bool,
}

/// It is asked after all other providers, so whatever reaches it has no font.
#[derive(Default)]
struct FirstMissing(OnceLock<String>);

impl FontProvider for FirstMissing {
    fn font_for(&self, request: &FallbackRequest<'_>) -> Option<FontInsert> {
        if let Some(letter) = request.cluster.chars().find(|letter| letter.is_alphabetic()) {
            self.0.get_or_init(|| format!("U+{:04X}", u32::from(letter)));
        }
        None
    }
}

impl MissingFonts {
    pub fn watch(ctx: &egui::Context) -> Self {
        let first = Arc::new(FirstMissing::default());
        ctx.add_font_provider(first.clone());
        Self { first, has_been_said: false }
    }

    /// Once, after the first such letter was drawn.
    pub fn take_message(&mut self) -> Option<String> {
        if self.has_been_said {
            return None;
        }
        let letter = self.first.0.get()?;
        self.has_been_said = true;
        Some(format!(
            "Some letters show as boxes, since this computer has no font for them (the first is {letter}). The text is \
             whole. Install a font for that script, such as one of Noto’s, and start Runorder again."
        ))
    }
}
