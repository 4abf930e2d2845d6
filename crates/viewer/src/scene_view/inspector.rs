//! The inspector panel: the values and plots of the selection, and the energy of the whole scene.

use super::plots::{self, PlottedQuantities};
use crate::playback::{Neighbour, PlaybackSnapshot, Selection, SelectionDetails};
use eframe::egui::{self, Color32, Ui};
use glam::DVec3;
use motile_render::{SceneStyle, palette, strain};
use motile_scene::{Collider, Geometry, Joint, JointKind, JointState, Object};

pub fn show(
    ui: &mut Ui,
    snapshot: &PlaybackSnapshot,
    plotted: &mut PlottedQuantities,
    selection: &mut Option<Selection>,
) {
    ui.spacing_mut().interact_size.y = 17.0;
    ui.add_space(4.0);
    match &snapshot.selected {
        None => _ = ui.weak("Click an object, a connection or a joint to see its values."),
        Some(SelectionDetails::Object(object, state, joints)) => {
            ui.heading(format!("Object {}", object.id()));
            let mut rows = vec![
                ("Position, m", format_vector(state.position)),
                ("Angles, °", format_vector(state.orientation)),
                ("Velocity, m/s", format_vector(state.velocity)),
                ("Force, N", format_vector(state.force)),
                ("Speed, m/s", format_number(state.velocity.length())),
                ("Mass, kg", format_number(object.mass())),
            ];
            rows.extend(shape_rows(object));
            show_table(ui, "object", &rows);
            if !joints.is_empty() {
                show_neighbours(ui, "Joints:", joints, selection);
            }
            plots::show_object(ui, snapshot, &mut plotted.object);
        }
        Some(SelectionDetails::Connection(connection, [a, b], state)) => {
            ui.heading(format!("Connection {}", connection.id()));
            ui.label(format!(
                "{} {a} and {b}",
                if state.is_broken { "Broken, between" } else { "Joins" }
            ));
            let rows = [
                ("Tension, N", format_number(state.force)),
                ("Length, m", format_number(state.length)),
                ("Rest length, m", format_number(state.rest_length)),
                ("Strain, %", format_number(100.0 * strain(state))),
            ];
            show_table(ui, "connection", &rows);
            plots::show_connection(ui, snapshot);
        }
        Some(SelectionDetails::Joint(joint, objects, state)) => {
            ui.heading(format!("Joint {}", joint.id()));
            let title = match (state.is_broken, objects.len()) {
                (false, 1) => "Joins the world and",
                (false, _) => "Joins",
                (true, 1) => "Broken, between the world and",
                (true, _) => "Broken, between",
            };
            show_neighbours(ui, title, objects, selection);
            show_table(ui, "joint", &joint_rows(joint, state));
            plots::show_joint(ui, snapshot, joint.kind(), &mut plotted.joint);
        }
    }
    if snapshot.frame.style.has_free_objects {
        ui.separator();
        show_energy(ui, snapshot);
    }
    if snapshot.frame.style.has_load_colors.contains(&true) {
        ui.separator();
        show_load_legend(ui, &snapshot.frame.style);
    }
}

/// Buttons that move the selection. They reach a joint that is hidden inside a shape.
fn show_neighbours(
    ui: &mut Ui,
    title: &str,
    neighbours: &[Neighbour],
    selection: &mut Option<Selection>,
) {
    ui.horizontal_wrapped(|ui| {
        ui.label(title);
        for (id, neighbour) in neighbours {
            if ui.small_button(id).clicked() {
                *selection = Some(*neighbour);
            }
        }
    });
}

fn joint_rows(joint: &Joint, state: &JointState) -> Vec<(&'static str, String)> {
    let angular = Some(["Angle, °", "Speed, °/s", "Limits, °"]);
    let (name, labels) = match joint.kind() {
        JointKind::Hinge => ("hinge", angular),
        JointKind::Slider => ("slider", Some(["Distance, m", "Speed, m/s", "Limits, m"])),
        JointKind::Ball => ("ball", angular),
        _ => ("weld", None),
    };
    let mut rows =
        vec![("Type", if joint.is_driven() { format!("{name}, driven") } else { name.into() })];
    if let Some([position, speed, limits]) = labels {
        rows.extend([
            (position, format_number(state.position)),
            (speed, format_number(state.speed)),
        ]);
        rows.extend(joint.limit().map(|limit| (limits, limit.map(format_number).join(" "))));
        rows.extend(joint.cone().map(|cone| ("Cone, °", format_number(cone))));
        rows.push(("Axis", format_vector(state.axis)));
    }
    rows.extend([
        ("Anchor, m", format_vector(state.anchors[1])),
        ("Force, N", format_vector(state.force)),
        ("Torque, N·m", format_vector(state.torque)),
    ]);
    rows
}

/// The kind of shape, and its size.
fn shape_rows(object: &Object) -> Vec<(&'static str, String)> {
    let collider = object.collider();
    let round = |radius, length| {
        vec![("Radius, m", format_number(radius)), ("Length, m", format_number(length))]
    };
    let [min, max] = collider.map(Collider::bounds).unwrap_or_default();
    let size = vec![("Size, m", format_vector(max - min))];
    let (name, mut rows) = match collider.map(Collider::geometry) {
        None if object.radius() == 0.0 => ("point".into(), Vec::new()),
        None | Some(Geometry::Sphere { .. }) => {
            ("sphere".into(), vec![("Radius, m", format_number(object.radius()))])
        }
        Some(Geometry::Cuboid { .. }) => ("box".into(), size),
        Some(&Geometry::Cylinder { radius, length }) => ("cylinder".into(), round(radius, length)),
        Some(&Geometry::Capsule { radius, length }) => ("capsule".into(), round(radius, length)),
        Some(Geometry::Hull { vertices, .. }) => {
            (format!("hull, {} corners", vertices.len()), size)
        }
        Some(Geometry::Compound(pieces)) if pieces.len() == 1 => ("1 piece".into(), size),
        Some(Geometry::Compound(pieces)) => (format!("{} pieces", pieces.len()), size),
        Some(_) => ("mesh".into(), size),
    };
    let is_hollow = collider.is_some_and(Collider::is_hollow);
    rows.insert(0, ("Shape", if is_hollow { format!("{name}, hollow") } else { name }));
    rows
}

fn show_energy(ui: &mut Ui, snapshot: &PlaybackSnapshot) {
    ui.heading("Energy");
    let totals = &snapshot.totals;
    let rows = [
        ("Kinetic, J", format_number(totals.kinetic_energy)),
        ("Potential, J", format_number(totals.potential_energy)),
        ("Total, J", format_number(totals.kinetic_energy + totals.potential_energy)),
    ];
    show_table(ui, "totals", &rows);
    plots::show_energy(ui, snapshot);
}

fn show_table(ui: &mut Ui, id: &str, rows: &[(&str, String)]) {
    egui::Grid::new(id).min_col_width(82.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.label(*name);
            ui.label(egui::RichText::new(value).monospace().size(11.0));
            ui.end_row();
        }
    });
}

fn show_load_legend(ui: &mut Ui, style: &SceneStyle) {
    // These decimals give at least two significant digits.
    let rounded =
        |value: f64| format!("{value:.*}", (1.0 - value.log10().floor()).max(0.0) as usize);
    let [by_strain, by_force] = style.has_load_colors;
    let strain = format!("a strain of {}%", rounded(100.0 * style.extent.full_scale_strain));
    let force = format!("{} N in a rod or a string", rounded(style.extent.full_scale_force));
    let scales: Vec<_> =
        by_strain.then_some(strain).into_iter().chain(by_force.then_some(force)).collect();
    ui.horizontal_wrapped(|ui| {
        for (label, [r, g, b]) in
            [("Stretched", palette::TENSION), ("Squeezed", palette::COMPRESSION)]
        {
            ui.colored_label(Color32::from_rgb(r, g, b), label);
        }
        ui.weak(format!("fullest at {}", scales.join(", or ")));
    });
}

/// The result is padded to eight characters, so that the layout holds still as the value changes.
fn format_number(value: f64) -> String {
    match value.abs() {
        0.0 => format!("{:8}", 0),
        0.001..1.0 => format!("{value:8.5}"),
        1.0..1e5 => format!("{value:8.*}", 4 - value.abs().log10() as usize),
        _ => format!("{value:8.1e}"),
    }
}

fn format_vector(value: DVec3) -> String {
    value.to_array().map(format_number).join(" ")
}
