//! Runs the window where there is no OpenGL, as over Remote Desktop. It does the little of eframe's work that we use.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use egui::{ViewportBuilder, ViewportCommand, ViewportEvent, ViewportId, ViewportInfo};
use egui_winit::accesskit_winit;
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::{Window as NativeWindow, WindowId};

use super::canvas::Canvas;
use crate::facade::{Error, Result};
use crate::ui::settings::Settings;
use crate::ui::window::Window;

pub enum Wake {
    FrameAt(Instant),
    ScreenReader(accesskit_winit::WindowEvent),
}

impl From<accesskit_winit::Event> for Wake {
    fn from(event: accesskit_winit::Event) -> Self {
        Self::ScreenReader(event.window_event)
    }
}

pub fn run(
    events: EventLoop<Wake>,
    viewport: ViewportBuilder,
    settings: Settings,
    path: Option<PathBuf>,
) -> Result<()> {
    let ctx = egui::Context::default();
    ctx.add_font_provider(Arc::new(egui_system_font_provider::SystemFontProvider::new()));
    let waker = events.create_proxy();
    ctx.set_request_repaint_callback(move |request| {
        if let Some(time) = Instant::now().checked_add(request.delay) {
            // It fails only once the window is closed.
            _ = waker.send_event(Wake::FrameAt(time));
        }
    });
    let window = Window::new(&ctx, settings, path);
    let waker = events.create_proxy();
    let mut app = App { ctx, window, viewport, waker, display: None, next_frame: None, outcome: Ok(()) };
    events.run_app(&mut app).map_err(Error::new)?;
    app.outcome
}

struct App {
    ctx: egui::Context,
    window: Window,
    viewport: ViewportBuilder,
    waker: EventLoopProxy<Wake>,
    display: Option<Display>,
    next_frame: Option<Instant>,
    outcome: Result<()>,
}

/// The system's window, and what carries input from it and pixels to it.
struct Display {
    native: Rc<NativeWindow>,
    surface: softbuffer::Surface<Rc<NativeWindow>, Rc<NativeWindow>>,
    input: egui_winit::State,
    info: ViewportInfo,
    canvas: Canvas,
}

impl App {
    fn open_display(&self, events: &ActiveEventLoop) -> Result<Display> {
        // A screen reader must be connected before the window shows.
        let hidden = self.viewport.clone().with_visible(false);
        let native = Rc::new(egui_winit::create_window(&self.ctx, events, &hidden).map_err(Error::new)?);
        let scale = Some(native.scale_factor() as f32);
        let mut input = egui_winit::State::new(self.ctx.clone(), ViewportId::ROOT, events, scale, native.theme(), None);
        input.init_accesskit(events, &native, self.waker.clone());
        native.set_visible(true);
        let context = softbuffer::Context::new(native.clone()).map_err(Error::new)?;
        let surface = softbuffer::Surface::new(&context, native.clone()).map_err(Error::new)?;
        Ok(Display { native, surface, input, info: ViewportInfo::default(), canvas: Canvas::default() })
    }

    fn frame(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(display) = &mut self.display else { return Ok(()) };
        self.next_frame = None;
        egui_winit::update_viewport_info(&mut display.info, &self.ctx, &display.native, false);
        let mut input = display.input.take_egui_input(&display.native);
        let wants_to_close = display.info.close_requested();
        input.viewports.insert(ViewportId::ROOT, display.info.clone());
        display.info.events.clear();

        let mut output = self.ctx.run_ui(input, |ui| {
            self.window.keep_watch(ui.ctx());
            self.window.show(ui);
        });

        display.canvas.load(&output.textures_delta);
        let meshes = self.ctx.tessellate(output.shapes, output.pixels_per_point);
        let shown = display.present(&meshes, output.pixels_per_point);
        display.canvas.free(&output.textures_delta);
        output.textures_delta.clear();

        display.input.handle_platform_output(&display.native, output.platform_output);
        let commands = output.viewport_output.remove(&ViewportId::ROOT).map(|root| root.commands).unwrap_or_default();
        if wants_to_close && !commands.contains(&ViewportCommand::CancelClose) {
            events.exit();
        }
        egui_winit::process_viewport_commands(&self.ctx, &mut display.info, commands, &display.native, &mut Vec::new());
        if display.info.close_requested() {
            self.ctx.request_repaint();
        }
        shown
    }

    fn end_on_failure(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }

    /// A minimized window is not asked to draw, and must still keep watch and be closed.
    fn ask_for_frame(&mut self, events: &ActiveEventLoop) {
        let Some(display) = &self.display else { return };
        self.next_frame = None;
        if display.native.is_minimized() == Some(true) {
            let outcome = self.frame(events);
            self.end_on_failure(events, outcome);
        } else {
            display.native.request_redraw();
        }
    }
}

impl Display {
    fn present(&mut self, meshes: &[egui::ClippedPrimitive], pixels_per_point: f32) -> Result<()> {
        let size = self.native.inner_size();
        let (Some(width), Some(height)) = (NonZeroU32::new(size.width), NonZeroU32::new(size.height)) else {
            return Ok(());
        };
        self.surface.resize(width, height).map_err(Error::new)?;
        let mut pixels = self.surface.buffer_mut().map_err(Error::new)?;
        self.canvas.paint(meshes, pixels_per_point, &mut pixels, size.width as usize);
        self.native.pre_present_notify();
        pixels.present().map_err(Error::new)
    }
}

impl ApplicationHandler<Wake> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.display.is_none() {
            let opened = self.open_display(events).map(|display| self.display = Some(display));
            self.end_on_failure(events, opened);
            self.ask_for_frame(events);
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, _: StartCause) {
        if self.next_frame.is_some_and(|time| time <= Instant::now()) {
            self.ask_for_frame(events);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(display) = &mut self.display else { return };
        let needs_frame = display.input.on_window_event(&display.native, &event).repaint;
        match event {
            WindowEvent::RedrawRequested => {
                let outcome = self.frame(events);
                self.end_on_failure(events, outcome);
            }
            WindowEvent::CloseRequested => {
                display.info.events.push(ViewportEvent::Close);
                self.ask_for_frame(events);
            }
            _ if needs_frame => self.ask_for_frame(events),
            _ => {}
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, wake: Wake) {
        match wake {
            Wake::FrameAt(time) => self.next_frame = Some(self.next_frame.map_or(time, |next| next.min(time))),
            Wake::ScreenReader(event) => {
                match event {
                    accesskit_winit::WindowEvent::InitialTreeRequested => self.ctx.enable_accesskit(),
                    accesskit_winit::WindowEvent::AccessibilityDeactivated => self.ctx.disable_accesskit(),
                    accesskit_winit::WindowEvent::ActionRequested(request) => {
                        if let Some(display) = &mut self.display {
                            display.input.on_accesskit_action_request(request);
                        }
                    }
                }
                self.ctx.request_repaint();
            }
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(self.next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window.finish();
        // On Wayland the clipboard must go before the event loop does.
        self.display = None;
    }
}
