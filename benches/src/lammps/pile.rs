//! `gran/hooke`, and `gran/hooke/history` for friction.

use anyhow::{Context, Result};
use benches::Report;
use benches::workloads::pile::{self, *};
use std::{f64::consts::PI, fmt::Write};

/// The quickest for the settled pile. So thin a skin lists hardly any pair that does not touch.
const SKIN: f64 = 0.0005;

pub fn measure(friction: f64) -> Result<Report> {
    let settled = pile::read().context("our side has not yet settled the pile")?;
    let checked = setup(&shaken(&settled), 0.0, friction)? + "\nneigh_modify delay 0";
    let answer = crate::velocities_after(&checked, CHECKED_STEPS)?;
    let seconds = crate::seconds_a_step(&setup(&settled, DAMPING, friction)?)?;
    Ok(Report { seconds: seconds / settled.len() as f64, answer })
}

fn setup(spheres: &[Sphere], damping: f64, friction: f64) -> Result<String> {
    std::fs::write("pile.data", data(spheres)?)?;
    let is_rough = friction > 0.0;
    let (law, mover) = if is_rough { ("hooke/history", "nve/sphere") } else { ("hooke", "nve") };
    // Its damping is for a unit of reduced mass: 1/2 kg for a pair, and 1 kg at a wall.
    let contact = |mass: f64| {
        let (k, c, shear) = (STIFFNESS, damping / mass, 2.0 / 7.0);
        format!(
            "{law} {k} {} {c} {} {friction} {} limit_damping",
            shear * k,
            shear * c,
            u8::from(is_rough)
        )
    };
    let (pair, wall) = (contact(0.5), contact(1.0));
    Ok(format!(
        "atom_style sphere
        newton on
        comm_modify vel yes
        read_data pile.data
        pair_style gran/{pair}
        pair_coeff * *
        neighbor {SKIN} bin
        fix floor all wall/gran {wall} zplane 0 NULL
        fix sides all wall/gran {wall} xplane 0 {WIDTH}
        fix ends all wall/gran {wall} yplane 0 {WIDTH}
        fix weight all gravity {GRAVITY} vector 0 0 -1
        fix move all {mover}
        timestep {STEP}"
    ))
}

fn data(spheres: &[Sphere]) -> Result<String> {
    let mut text = format!("\n\n{} atoms\n1 atom types\n", spheres.len());
    for axis in ["x", "y", "z"] {
        writeln!(text, "0 {WIDTH} {axis}lo {axis}hi")?;
    }
    text += "\nAtoms\n\n";
    let (diameter, density) = (2.0 * RADIUS, 0.75 / (PI * RADIUS.powi(3)));
    for ([[x, y, z], _], id) in spheres.iter().zip(1..) {
        writeln!(text, "{id} 1 {diameter} {density} {x} {y} {z}")?;
    }
    text += "\nVelocities\n\n";
    for ([_, [x, y, z]], id) in spheres.iter().zip(1..) {
        writeln!(text, "{id} {x} {y} {z} 0 0 0")?;
    }
    Ok(text)
}
