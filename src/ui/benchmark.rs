//! Times frames with no display: laying out and tessellating, but not the graphics card's part.

use std::path::Path;
use std::time::{Duration, Instant};

use egui::{Context, Event, Key, Modifiers, RawInput};

use super::settings::Settings;
use super::window::Window;

const FRAME: Duration = Duration::from_micros(16_667);

struct Driver {
    ctx: Context,
    window: Window,
    began: Instant,
}

impl Driver {
    /// Presses a key and draws for some seconds. Gives each frame's time, and whether the last asked for another.
    fn draw(&mut self, (modifiers, key): (Modifiers, Key), seconds: u32) -> (Vec<Duration>, bool) {
        let mut events = [true, false]
            .map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
            .to_vec();
        let mut times = Vec::new();
        let mut wants_more = false;
        for _ in 0..60 * seconds {
            let began = Instant::now();
            let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1280.0, 720.0)));
            let input = RawInput {
                screen_rect,
                time: Some(self.began.elapsed().as_secs_f64()),
                events: std::mem::take(&mut events),
                ..RawInput::default()
            };
            let mut output = self.ctx.run_ui(input, |ui| self.window.show(ui));
            output.textures_delta.clear();
            wants_more = output.viewport_output.values().any(|viewport| viewport.repaint_delay < Duration::MAX);
            self.ctx.tessellate(output.shapes, output.pixels_per_point);
            times.push(began.elapsed());
            std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
        }
        (times, wants_more)
    }
}

pub fn frames(project: &Path) -> [(&'static str, String); 2] {
    let ctx = Context::default();
    let window = Window::new(&ctx, Settings::load(project.with_extension("settings")), Some(project.to_owned()));
    let mut driver = Driver { ctx, window, began: Instant::now() };
    driver.draw((Modifiers::ALT, Key::Num1), 2);
    driver.draw((Modifiers::ALT, Key::Num7), 1);
    let mut times = driver.draw((Modifiers::COMMAND, Key::Enter), 9).0;
    times.sort_unstable();
    let [middle, slow] = [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1000.0);
    let wants_more = driver.draw((Modifiers::ALT, Key::Num7), 6).1;
    [
        ("A frame while it is searched: median, 99th percentile", format!("{middle:.1} ms, {slow:.1} ms")),
        ("Frames that the window asks for afterwards", if wants_more { "some" } else { "none" }.into()),
    ]
}

/// Steps through the tests of the Cycle screen, so that their evidence and history are looked up too.
pub fn cycle_frames(project: &Path) -> String {
    const MOST_SECONDS_TO_OPEN: usize = 60;
    const TESTS_LOOKED_AT: usize = 8;
    let ctx = Context::default();
    let window = Window::new(&ctx, Settings::load(project.with_extension("settings")), Some(project.to_owned()));
    let mut driver = Driver { ctx, window, began: Instant::now() };
    for _ in 0..MOST_SECONDS_TO_OPEN {
        if driver.window.session.opened.is_none() {
            driver.draw((Modifiers::ALT, Key::Num1), 1);
        }
    }
    if driver.window.session.opened.is_none() {
        return "The project did not open".to_owned();
    }
    let mut times = driver.draw((Modifiers::ALT, Key::C), 2).0;
    for _ in 0..TESTS_LOOKED_AT {
        times.extend(driver.draw((Modifiers::NONE, Key::ArrowDown), 1).0);
    }
    times.sort_unstable();
    let [middle, slow] = [50, 99].map(|percent| times[times.len() * percent / 100].as_secs_f64() * 1000.0);
    format!("A frame of the Cycle screen: median, 99th percentile\t{middle:.1} ms, {slow:.1} ms")
}
