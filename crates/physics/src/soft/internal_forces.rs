//! The small forces that make a rope or a cloth bend smoothly, and bring a soft body to rest.
//!
//! None of them changes the momentum. They act only on bodies that were given no stiffness.

use glam::{DMat3, DVec3};

use super::topology::Topology;
use crate::storage::Bodies;

// With m the mass of a node and ω² = g/spacing, the force on a bend a − 2·b + c is these times m·ω²
// for its depth, and times m·ω for its rate. A rope has no stiffness, so it hangs as a catenary.
const CLOTH_BENDING: [f64; 2] = [0.3, 4.0];
const FOLDS: f64 = 20.0;
const BENDING_DAMPING: f64 = 0.15;
/// A cloth's deformation decays at this times √(g/size), and a lattice's at this.
const CLOTH_DAMPING: f64 = 1.0;
const LATTICE_DAMPING: f64 = 12.0;

/// The fibres also rub, with this fraction of the weight at any speed. So the last motion ends in a finite
/// time. That is all the damping that a rope has, and it hardly changes how one runs over a pulley.
const ROPE_FRICTION: f64 = 0.01;
const FRICTION: f64 = 0.03;
/// At the lowest speeds, the friction is a damping of this times ω, which the usual step can resolve.
const MAX_FRICTION_RATE: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub(super) struct InternalForces {
    /// Three bodies in a row.
    bends: Vec<[u32; 3]>,
    bend_stiffness: f64,
    bend_damping: f64,
    /// The free bodies of each piece.
    pieces: Vec<Vec<u32>>,
    damping: f64,
    /// The force of the friction on a node, and the speed below which it fades.
    friction: f64,
    creep_speed: f64,
}

impl InternalForces {
    pub fn new(
        topology: &Topology,
        bodies: &Bodies,
        node_mass: f64,
        [spacing, size]: [f64; 2],
        load: f64,
    ) -> Self {
        let (rank, mut forces) = (topology.grid.rank(), Self::default());
        if rank < 3 {
            let bend = |node: usize, axis: usize| {
                let middle = topology.follow(node, axis)?.0;
                Some([node, middle, topology.follow(middle, axis)?.0].map(|it| topology.bodies[it]))
            };
            forces.bends.extend(
                topology
                    .nodes()
                    .flat_map(|(node, _)| (0..3).filter_map(move |axis| bend(node, axis))),
            );
            // The folds then have about the same share of any cloth, as far as the usual step allows.
            let bending =
                (size / spacing / FOLDS).powi(3).clamp(CLOTH_BENDING[0], CLOTH_BENDING[1]);
            forces.bend_stiffness =
                if rank == 2 { bending * node_mass * load / spacing } else { 0.0 };
            forces.bend_damping = BENDING_DAMPING * node_mass * (load / spacing).sqrt();
        }
        forces.pieces = vec![Vec::new(); topology.piece_count];
        for (node, body) in topology.nodes().filter(|it| bodies.is_free(it.1)) {
            forces.pieces[topology.pieces[node] as usize].push(body as u32);
        }
        forces.pieces.retain(|piece| piece.len() > 2);
        let (damping, friction) = match rank {
            1 => (0.0, ROPE_FRICTION),
            2 => (CLOTH_DAMPING, FRICTION),
            _ => (LATTICE_DAMPING, FRICTION),
        };
        forces.damping = damping * node_mass * (load / size).sqrt();
        forces.friction = friction * node_mass * load;
        forces.creep_speed = friction * (load * spacing).sqrt() / MAX_FRICTION_RATE;
        forces
    }

    pub fn add_forces(&self, bodies: &mut Bodies) {
        let Bodies { position, predicted_velocity: velocity, force, .. } = bodies;
        for bend in &self.bends {
            let [a, b, c] = bend.map(|body| body as usize);
            let push = (position[a] + position[c] - 2.0 * position[b]) * self.bend_stiffness
                + (velocity[a] + velocity[c] - 2.0 * velocity[b]) * self.bend_damping;
            force[a] -= push;
            force[b] += 2.0 * push;
            force[c] -= push;
        }
        self.pieces
            .iter()
            .for_each(|piece| self.damp_deformation(piece, position, velocity, force));
    }

    /// Resists each node's velocity against the rigid motion that fits the piece best. See Müller,
    /// Heidelberger, Hennix and Ratcliff (2007), "Position based dynamics", section 3.5.
    fn damp_deformation(
        &self,
        piece: &[u32],
        position: &[DVec3],
        velocity: &[DVec3],
        force: &mut [DVec3],
    ) {
        let (origin, share) = (position[piece[0] as usize], (piece.len() as f64).recip());
        let [mut center, mut mean, mut momentum, mut squares, mut products, mut speeds] =
            [DVec3::ZERO; 6];
        for body in piece.iter().map(|&body| body as usize) {
            let arm = position[body] - origin;
            center += arm;
            mean += velocity[body];
            momentum += arm.cross(velocity[body]);
            speeds += velocity[body] * velocity[body];
            squares += arm * arm;
            products += arm * DVec3::new(arm.y, arm.z, arm.x);
        }
        (center, mean) = (center * share, mean * share);
        let squares = squares * share - center * center;
        let products = products * share - center * DVec3::new(center.y, center.z, center.x);
        // A piece that lies on a line has no inertia about it.
        let total = squares.element_sum();
        let ([xx, yy, zz], [xy, yz, zx]) =
            ((1.000_001 - squares / total).to_array(), (-products / total).to_array());
        let inertia = DMat3::from_cols_array(&[xx, xy, zx, xy, yy, yz, zx, yz, zz]);
        let momentum = momentum * share - center.cross(mean);
        let spin = if total > 0.0 { inertia.inverse() * (momentum / total) } else { DVec3::ZERO };
        let mean_square = speeds.element_sum() * share - mean.length_squared() - spin.dot(momentum);
        let damping =
            self.damping + self.friction / mean_square.max(self.creep_speed.powi(2)).sqrt();
        for body in piece.iter().map(|&body| body as usize) {
            force[body] -=
                (velocity[body] - mean - spin.cross(position[body] - origin - center)) * damping;
        }
    }
}
