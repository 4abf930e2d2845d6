//! Opens the native window, or says what is missing.

use super::{Window, app::App, backlog::Backlog, easel::GpuEasel};
use crate::{Error, gpu};
use eframe::egui;
use eframe::egui_wgpu::{WgpuError, WgpuSetup};
use std::{path::Path, sync::Arc};

pub fn run(window: Window, scene: Option<&Path>) -> Result<(), Error> {
    #[cfg(all(unix, not(target_vendor = "apple")))]
    check_desktop()?;
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("motile")
        .with_icon(egui::IconData::default())
        .with_inner_size([1200.0, 760.0])
        .with_min_inner_size([640.0, 400.0]);
    let mut options = eframe::NativeOptions { viewport, ..Default::default() };
    if let WgpuSetup::CreateNew(setup) = &mut options.wgpu_options.wgpu_setup {
        setup.instance_descriptor = gpu::instance_descriptor();
        setup.device_descriptor = Arc::new(gpu::device_descriptor);
    }
    let create = Box::new(|creation: &eframe::CreationContext| {
        let easel = GpuEasel::new(creation.wgpu_render_state.clone().ok_or(Error::NoDriver)?)?;
        let app = App::new(&creation.egui_ctx, window, scene);
        Ok(Box::new(Native { app, easel, backlog: Backlog::default() }) as Box<dyn eframe::App>)
    });
    eframe::run_native("Motile", options, create).map_err(|error| match error {
        eframe::Error::Wgpu(WgpuError::RequestDeviceError(it)) => Error::Driver(it.to_string()),
        eframe::Error::Wgpu(_) => Error::NoDriver,
        eframe::Error::AppCreation(it) => {
            it.downcast().map_or_else(|it| Error::Driver(it.to_string()), |it| *it)
        }
        other if other.to_string().contains("shared libraries") => Error::NoLibrary {
            name: "libXcursor, libXi or libX11-xcb",
            package: "libxcursor1 libxi6 libx11-xcb1",
        },
        other => Error::NoDisplay(without_source_place(&other.to_string()).into()),
    })
}

struct Native {
    app: App,
    easel: GpuEasel,
    backlog: Backlog,
}

impl eframe::App for Native {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        if self.backlog.deal(&mut input.events) {
            context.request_repaint();
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.easel.clear_unused();
        self.app.show(ui, &mut self.easel);
    }
}

#[cfg(all(unix, not(target_vendor = "apple")))]
fn check_desktop() -> Result<(), Error> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    if !is_wayland && !is_set("DISPLAY") {
        Err(Error::NoDisplay("neither DISPLAY nor WAYLAND_DISPLAY is set".into()))
    } else if xkbcommon_dl::xkbcommon_option().is_none() {
        Err(Error::NoLibrary { name: "libxkbcommon.so.0", package: "libxkbcommon0" })
    } else if !is_wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        Err(Error::NoLibrary { name: "libxkbcommon-x11.so.0", package: "libxkbcommon-x11-0" })
    } else {
        Ok(())
    }
}

/// winit's messages open with a line of its own source code: `os error at …/mod.rs:765: words`.
fn without_source_place(message: &str) -> &str {
    let after_place = message.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": "));
    after_place.map_or(message, |(_, words)| words)
}
