//! The panel of values: the selection's, and the whole scene's.

use super::plots::{self, Quantity};
use crate::look::{palette, strain};
use crate::player::{Moment, Reading};
use eframe::egui::{self, Color32, Ui};
use glam::DVec3;

pub fn show(ui: &mut Ui, moment: &Moment, plotted: &mut Quantity) {
    ui.spacing_mut().interact_size.y = 17.0;
    ui.add_space(4.0);
    match &moment.selected {
        None => _ = ui.weak("Click an object or a connection to see its values."),
        Some(Reading::Object(object, state)) => {
            ui.heading(format!("Object {}", object.id()));
            let rows = [
                ("Position, m", vector(state.position)),
                ("Angles, °", vector(state.orientation)),
                ("Velocity, m/s", vector(state.velocity)),
                ("Force, N", vector(state.force)),
                ("Speed, m/s", number(state.velocity.length())),
                ("Mass, kg", number(object.mass())),
                ("Radius, m", number(object.radius())),
            ];
            table(ui, "object", &rows);
            plots::object(ui, moment, plotted);
        }
        Some(Reading::Connection(connection, [a, b], state)) => {
            ui.heading(format!("Connection {}", connection.id()));
            ui.label(format!(
                "{} {a} and {b}",
                if state.is_broken { "Broken, between" } else { "Joins" }
            ));
            let rows = [
                ("Tension, N", number(state.force)),
                ("Length, m", number(state.length)),
                ("Rest length, m", number(state.rest_length)),
                ("Strain, %", number(100.0 * strain(state))),
            ];
            table(ui, "connection", &rows);
            plots::connection(ui, moment);
        }
    }
    if moment.frame.look.has_free_objects {
        ui.separator();
        energy(ui, moment);
    }
    if !moment.frame.strains.is_empty() {
        ui.separator();
        strain_key(ui, moment.frame.look.extent.full_strain);
    }
}

fn energy(ui: &mut Ui, moment: &Moment) {
    ui.heading("Energy");
    let totals = &moment.totals;
    let rows = [
        ("Kinetic, J", number(totals.kinetic_energy)),
        ("Potential, J", number(totals.potential_energy)),
        ("Total, J", number(totals.kinetic_energy + totals.potential_energy)),
    ];
    table(ui, "totals", &rows);
    plots::energy(ui, moment);
}

fn table(ui: &mut Ui, name: &str, rows: &[(&str, String)]) {
    egui::Grid::new(name).min_col_width(82.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(*name);
            ui.label(egui::RichText::new(value).monospace().size(11.0));
            ui.end_row();
        }
    });
}

fn strain_key(ui: &mut Ui, full_strain: f64) {
    let percent = 100.0 * full_strain;
    ui.horizontal_wrapped(|ui| {
        for (word, [r, g, b]) in
            [("Stretched", palette::STRETCHED), ("Squeezed", palette::SQUEEZED)]
        {
            ui.colored_label(Color32::from_rgb(r, g, b), word);
        }
        ui.weak(format!(
            "fullest at a strain of {percent:.0$}%",
            (1.0 - percent.log10().floor()).max(0.0) as usize
        ));
    });
}

/// Eight characters wide, so that a changing value does not shake the panel.
fn number(value: f64) -> String {
    match value.abs() {
        0.0 => format!("{:8}", 0),
        0.001..1.0 => format!("{value:8.5}"),
        1.0..1e5 => format!("{value:8.*}", 4 - value.abs().log10() as usize),
        _ => format!("{value:8.1e}"),
    }
}

fn vector(vector: DVec3) -> String {
    vector.to_array().map(number).join(" ")
}
