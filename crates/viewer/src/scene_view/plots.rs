//! The inspector's plots of values against time, with a cursor at the present.

use crate::playback::PlaybackSnapshot;
use eframe::egui::{Color32, Ui};
use egui_plot::{AxisHints, GridMark, Line, Plot, VLine};
use glam::DVec3;
use motile_render::TimeSeries;
use motile_scene::{JointKind, ObjectState, Totals};
use std::ops::RangeInclusive;

/// From the colour-blind-safe palette of Okabe and Ito 2008, "Color Universal Design".
const COLORS: [Color32; 3] =
    [Color32::from_rgb(213, 94, 0), Color32::from_rgb(0, 158, 115), Color32::from_rgb(0, 114, 178)];

/// What the user has chosen to plot, for each kind of selection that offers a choice.
#[derive(Default)]
pub struct PlottedQuantities {
    pub object: PlottedQuantity,
    pub joint: JointQuantity,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum JointQuantity {
    #[default]
    Position,
    Speed,
    Force,
    Torque,
}

/// The vector that is plotted for a selected object.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum PlottedQuantity {
    #[default]
    Position,
    Velocity,
    Force,
}

impl PlottedQuantity {
    fn read(self, state: &ObjectState) -> DVec3 {
        match self {
            Self::Position => state.position,
            Self::Velocity => state.velocity,
            Self::Force => state.force,
        }
    }
}

pub fn show_energy(ui: &mut Ui, snapshot: &PlaybackSnapshot) {
    let energy = |totals: &Totals, line: usize| {
        let (kinetic, potential) = (totals.kinetic_energy, totals.potential_energy);
        [kinetic, potential, kinetic + potential][line]
    };
    show_plot(ui, snapshot, &snapshot.plots.totals, &["kinetic", "potential", "total"], energy);
}

pub fn show_object(ui: &mut Ui, snapshot: &PlaybackSnapshot, quantity: &mut PlottedQuantity) {
    ui.horizontal(|ui| {
        ui.selectable_value(quantity, PlottedQuantity::Position, "Position");
        ui.selectable_value(quantity, PlottedQuantity::Velocity, "Velocity");
        ui.selectable_value(quantity, PlottedQuantity::Force, "Force");
    });
    show_plot(ui, snapshot, &snapshot.plots.object, &["x", "y", "z"], |state, axis| {
        quantity.read(state)[axis]
    });
}

pub fn show_connection(ui: &mut Ui, snapshot: &PlaybackSnapshot) {
    show_plot(ui, snapshot, &snapshot.plots.connection, &["tension"], |state, _| state.force);
}

pub fn show_joint(
    ui: &mut Ui,
    snapshot: &PlaybackSnapshot,
    kind: JointKind,
    quantity: &mut JointQuantity,
) {
    use JointQuantity::*;
    let is_slider = kind == JointKind::Slider;
    if kind == JointKind::Weld && matches!(quantity, Position | Speed) {
        *quantity = Force;
    }
    ui.horizontal(|ui| {
        if kind != JointKind::Weld {
            ui.selectable_value(quantity, Position, if is_slider { "Distance" } else { "Angle" });
            ui.selectable_value(quantity, Speed, "Speed");
        }
        ui.selectable_value(quantity, Force, "Force");
        ui.selectable_value(quantity, Torque, "Torque");
    });
    let names: &[_] = match quantity {
        Position if is_slider => &["distance"],
        Position => &["angle"],
        Speed => &["speed"],
        Force | Torque => &["x", "y", "z"],
    };
    show_plot(ui, snapshot, &snapshot.plots.joint, names, |state, axis| match quantity {
        Position => state.position,
        Speed => state.speed,
        Force => state.force[axis],
        Torque => state.torque[axis],
    });
}

/// Draws a line for each of `names`. `value` gets a sample and the index of the line.
fn show_plot<T>(
    ui: &mut Ui,
    snapshot: &PlaybackSnapshot,
    series: &TimeSeries<T>,
    names: &[&str],
    value: impl Fn(&T, usize) -> f64,
) {
    debug_assert!(names.len() <= COLORS.len(), "a line has no colour");
    ui.horizontal(|ui| {
        for (name, color) in names.iter().zip(COLORS) {
            ui.colored_label(color, format!("— {name}"));
        }
        ui.weak("against seconds");
    });
    let plot = Plot::new(names)
        .height(150.0)
        .grid_spacing(12.0..=200.0)
        .custom_x_axes(vec![AxisHints::new_x().label_spacing(18.0..=22.0)])
        .custom_y_axes(vec![AxisHints::new_y().label_spacing(12.0..=14.0).formatter(format_tick)])
        .include_x(0.0)
        .include_x(snapshot.timeline_end.as_secs_f64())
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    plot.show(ui, |plot| {
        for (index, (name, color)) in names.iter().zip(COLORS).enumerate() {
            for points in series.polylines(|sample| value(sample, index)) {
                plot.line(Line::new(*name, points).color(color).width(1.5));
            }
        }
        plot.vline(VLine::new("now", snapshot.time.as_secs_f64()).color(Color32::GRAY));
    });
}

/// Formats an axis tick with just enough digits to tell it from its neighbours. Very large and very
/// small values get an exponent.
fn format_tick(GridMark { value, step_size }: GridMark, _: &RangeInclusive<f64>) -> String {
    // These are the decimal exponents of the first and the last digit.
    let [first, last] =
        [value.abs().max(step_size), step_size].map(|magnitude| (magnitude.log10() + 1e-9).floor());
    if value.abs() < step_size / 2.0 {
        "0".into()
    } else if (-4.0..6.0).contains(&first) {
        format!("{value:.*}", (-last).max(0.0) as usize)
    } else {
        format!("{value:.*e}", (first - last) as usize)
    }
}
