//! Gives a new soft body its thickness, and a law to each connection that has no stiffness.

use glam::DVec3;

use crate::SoftBody;
use crate::collider::ShapeRef;
use crate::storage::{Bodies, Law, Links, SpringMaterial};

/// Where there is no gravity, the laws are chosen as for this much, in m/s².
const USUAL_GRAVITY: f64 = 9.81;
/// A firm body's speed of sound c has c² = g·length/`FIRM_STRAIN`. That is the strain at the top of
/// one that hangs.
const FIRM_STRAIN: f64 = 0.008;
/// A pinned beam of length L and depth d bends by 1.5·g·L³/(c·d)² of its length. It is made stiff
/// enough for this much, unless L/d is above the limit.
const FIRM_SAG: f64 = 0.02;
const MAX_SLENDERNESS: f64 = 20.0;
/// A firm spring's damping over its stiffness, in units of the time that sound takes to cross it.
/// More would need shorter steps than the stiffness does.
const FIRM_DAMPING: f64 = 0.1;

/// The acceleration that a soft body's laws and steps are scaled to.
pub(super) fn typical_load(gravity: DVec3) -> f64 {
    if gravity == DVec3::ZERO { USUAL_GRAVITY } else { gravity.length() }
}

/// Call this once for each soft body, when the world's settings are known.
pub(crate) fn choose_materials(
    soft: usize,
    links: &mut Links,
    bodies: &mut Bodies,
    gravity: DVec3,
) {
    let data = &mut links.soft_bodies.all[soft];
    let (rank, nodes) = (data.grid.rank(), Vec::from_iter(data.nodes.iter().map(|id| id.index())));
    if !data.has_extent() {
        data.thickness = Some(0.0);
        return;
    }
    let suits_a_surface = |&body: &usize| {
        bodies.is_solid[body]
            && matches!(bodies.shape(body), ShapeRef::Sphere(_))
            && bodies.surface[body].stiffness.is_none()
    };
    let has_surface =
        nodes.iter().all(suits_a_surface) && nodes.iter().any(|&body| bodies.is_free(body));
    let default =
        if has_surface { SoftBody::default_thickness(data.grid.0, data.size) } else { 0.0 };
    if *data.thickness.get_or_insert(default) > 0.0 {
        nodes.iter().for_each(|&body| bodies.put_in_surface(body));
    }

    let (length, load) = (data.size.max_element(), typical_load(gravity));
    let mut sound_squared = load * length / FIRM_STRAIN;
    if rank == 3 && nodes.iter().any(|&body| !bodies.is_free(body)) {
        let slenderness = (length / data.size.min_element()).min(MAX_SLENDERNESS);
        sound_squared = sound_squared.max(1.5 * load * length * slenderness.powi(2) / FIRM_SAG);
    }
    let mass = nodes.iter().map(|&body| bodies.mass[body]).sum::<f64>() / nodes.len() as f64;
    let members = Vec::from_iter(links.soft_bodies.links(soft, &links.connections).map(|it| it.0));
    let connections = &mut links.connections;
    for connection in members {
        let (old, rest_length) =
            (connections.material[connection], connections.rest_length[connection]);
        let has_no_law = old.law == Law::DefaultSpring || (old.law == Law::Exact && old.is_rope);
        if !has_no_law || rest_length == 0.0 {
            continue;
        }
        let material = if rank == 3 || old.yield_force.is_finite() || (rank == 2 && old.has_route) {
            // Rounding would give each spring a material of its own, which the kernels are slow with.
            let crossing_time =
                f64::from((rest_length / sound_squared.sqrt()).log2() as f32).exp2();
            let stiffness = mass / crossing_time.powi(2);
            let damping = if old.damping > 0.0 {
                old.damping
            } else {
                FIRM_DAMPING * crossing_time * stiffness
            };
            SpringMaterial { law: Law::FirmSpring, stiffness, damping, ..old }
        } else {
            SpringMaterial {
                law: if rank == 1 { Law::Exact } else { Law::Thread },
                stiffness: 0.0,
                damping: 0.0,
                ..old
            }
        };
        connections.material.put(connection, material);
    }
}
