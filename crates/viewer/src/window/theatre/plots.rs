//! Values against time, with a line at the present.

use crate::player::Moment;
use crate::series::Series;
use eframe::egui::{Color32, Ui};
use egui_plot::{AxisHints, GridMark, Line, Plot, VLine};
use glam::DVec3;
use motile_scene::{ObjectState, Totals};
use std::ops::RangeInclusive;

/// From Okabe and Ito's set, which the colour-blind can tell apart.
const COLORS: [Color32; 3] =
    [Color32::from_rgb(213, 94, 0), Color32::from_rgb(0, 158, 115), Color32::from_rgb(0, 114, 178)];

/// What is plotted of an object.
#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    Position,
    Velocity,
    Force,
}

impl Quantity {
    fn of(self, state: &ObjectState) -> DVec3 {
        match self {
            Self::Position => state.position,
            Self::Velocity => state.velocity,
            Self::Force => state.force,
        }
    }
}

pub fn energy(ui: &mut Ui, moment: &Moment) {
    plot(
        ui,
        moment,
        &moment.curves.totals,
        &["kinetic", "potential", "total"],
        |it: &Totals, line| {
            [it.kinetic_energy, it.potential_energy, it.kinetic_energy + it.potential_energy][line]
        },
    );
}

pub fn object(ui: &mut Ui, moment: &Moment, quantity: &mut Quantity) {
    ui.horizontal(|ui| {
        ui.selectable_value(quantity, Quantity::Position, "Position");
        ui.selectable_value(quantity, Quantity::Velocity, "Velocity");
        ui.selectable_value(quantity, Quantity::Force, "Force");
    });
    plot(ui, moment, &moment.curves.object, &["x", "y", "z"], |it, axis| quantity.of(it)[axis]);
}

pub fn connection(ui: &mut Ui, moment: &Moment) {
    plot(ui, moment, &moment.curves.connection, &["tension"], |state, _| state.force);
}

/// `value` is given a sample and the index of a name.
fn plot<T>(
    ui: &mut Ui,
    moment: &Moment,
    series: &Series<T>,
    names: &[&str],
    value: impl Fn(&T, usize) -> f64,
) {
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
        .custom_y_axes(vec![AxisHints::new_y().label_spacing(12.0..=14.0).formatter(tick)])
        .include_x(0.0)
        .include_x(moment.span.as_secs_f64())
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false);
    plot.show(ui, |plot| {
        for (index, (name, color)) in names.iter().zip(COLORS).enumerate() {
            for points in series.stretches(|sample| value(sample, index)) {
                plot.line(Line::new(*name, points).color(color).width(1.5));
            }
        }
        plot.vline(VLine::new("now", moment.time.as_secs_f64()).color(Color32::GRAY));
    });
}

/// With the digits that tell neighbouring marks apart, and an exponent where that is shorter.
fn tick(GridMark { value, step_size }: GridMark, _: &RangeInclusive<f64>) -> String {
    let [first, last] =
        [value.abs().max(step_size), step_size].map(|it| (it.log10() + 1e-9).floor());
    match value.abs() < step_size / 2.0 {
        true => "0".into(),
        false if (-4.0..6.0).contains(&first) => format!("{value:.*}", (-last).max(0.0) as usize),
        false => format!("{value:.*e}", (first - last) as usize),
    }
}
