//! The contacts of a soft body, and their Gauss–Seidel update.
//!
//! A contact keeps a weighted sum of up to four nodes, less a point of a rigid body, from moving
//! against its normal. That one form serves a node, an edge or a triangle against a shape, a node
//! against a triangle, an edge against an edge, and the [stops](super::stops). None of them bounces.

use std::sync::OnceLock;

use glam::{DMat3, DVec3};
use rustc_hash::FxHashMap;

use super::thread_kernel::{MAX_RISE, Residual};
use super::topology::MISSING;
use crate::storage::Bodies;
use crate::{Part, PlaneId};

// These are fractions of a contact's `clearance`.
/// The overlap that is left alone, and the gap within which it touches.
const SLOP: f64 = 0.1;
/// A contact within this gap takes part even if it is not closing.
const MIN_MARGIN: f64 = 0.3;
/// An overlap above this that still grows shows that the step is too long.
const DEEP: f64 = 0.5;
/// An overlap shrinks by this fraction in each usual step.
const RECOVERY_RATE: f64 = 0.5;

/// Another contact may stop either side during the step, so this share of their own speed counts too.
pub(super) const OWN_SPEED_SHARE: f64 = 0.5;

/// Identifies a contact from step to step.
pub(super) type Key = [u32; 5];

/// What is on the other side of a contact, apart from nodes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Partner {
    pub part: Part,
    pub body: Option<usize>,
    inverse_mass: f64,
    inverse_inertia: DMat3,
}

impl Partner {
    pub fn body(body: usize, bodies: &Bodies) -> Self {
        let inverse_inertia = bodies.inverse_inertia_tensor(body, bodies.rotation[body]);
        Self {
            part: Part::object(body),
            body: Some(body),
            inverse_mass: bodies.inverse_mass[body],
            inverse_inertia,
        }
    }

    pub fn plane(index: usize) -> Self {
        Self {
            part: Part::Plane(PlaneId::from_index(index)),
            body: None,
            inverse_mass: 0.0,
            inverse_inertia: DMat3::ZERO,
        }
    }
}

/// What collision detection finds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub key: Key,
    /// Unused places at the end have the body [`MISSING`].
    pub bodies: [u32; 4],
    pub weights: [f64; 4],
    /// An index into the partners or [`MISSING`], and the point from that body's centre of mass.
    pub partner: u32,
    pub arm: DVec3,
    pub normal: DVec3,
    /// The distance that it keeps, and how much more there is.
    pub clearance: f64,
    pub gap: f64,
    pub friction: f64,
}

impl Touch {
    #[inline]
    pub fn nodes(&self) -> impl Iterator<Item = (usize, f64)> {
        self.bodies
            .into_iter()
            .zip(self.weights)
            .take_while(|it| it.0 != MISSING)
            .map(|(body, weight)| (body as usize, weight))
    }

    #[inline(always)]
    fn velocity(&self, partners: &[Partner], bodies: &Bodies) -> DVec3 {
        let own = self
            .nodes()
            .fold(DVec3::ZERO, |sum, (body, weight)| sum + bodies.velocity[body] * weight);
        match partners.get(self.partner as usize).and_then(|it| it.body) {
            Some(body) => own - bodies.motion(body).at(self.arm),
            None => own,
        }
    }

    #[inline(always)]
    fn apply(&self, impulse: DVec3, partners: &[Partner], bodies: &mut Bodies) {
        for (body, weight) in self.nodes() {
            bodies.velocity[body] += impulse * (weight * bodies.inverse_mass[body]);
        }
        if let Some(partner @ Partner { body: Some(body), .. }) =
            partners.get(self.partner as usize).filter(|it| it.inverse_mass > 0.0)
        {
            bodies.velocity[*body] -= impulse * partner.inverse_mass;
            bodies.spin[*body] -= partner.inverse_inertia * self.arm.cross(impulse);
        }
    }
}

/// A normal force and a friction force, or their impulses.
#[derive(Clone, Copy, Debug, Default)]
struct Load {
    normal: f64,
    friction: DVec3,
}

#[derive(Clone, Copy, Debug)]
struct Contact {
    touch: Touch,
    /// The change of speed for a unit impulse along the normal, and an upper bound on it across.
    response: [f64; 2],
    mass: [f64; 2],
    target: f64,
    /// The closing speed at the start of the step.
    speed: f64,
    /// The force of the latest step, and the share of it that is expected to last.
    force: Load,
    lasting: f64,
    impulse: Load,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Contacts {
    rows: Vec<Contact>,
    pub partners: Vec<Partner>,
    /// The contacts of the latest step, and their places by key.
    old_rows: Vec<Contact>,
    old_places: OnceLock<FxHashMap<Key, u32>>,
    /// Contacts are mostly found in the same order, so the next is first looked for from here.
    next_old: usize,
    is_solved: bool,
    is_sinking: bool,
}

impl Contacts {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Starts a search. The contacts of the latest step are remembered, however many searches follow.
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_solved) {
            std::mem::swap(&mut self.rows, &mut self.old_rows);
            self.old_places.take();
        }
        self.next_old = 0;
        self.rows.clear();
        self.partners.clear();
    }

    /// Forgets the contacts of a body that is gone, or has been moved by hand.
    pub fn forget(&mut self, is_stale: impl Fn(usize) -> bool) {
        let partners = &self.partners;
        self.rows.retain(|Contact { touch, .. }| {
            let partner = partners.get(touch.partner as usize).and_then(|it| it.body);
            !touch.nodes().map(|it| it.0).chain(partner).any(&is_stale)
        });
    }

    /// The normal that a contact had in the latest step, if it existed.
    #[inline]
    pub fn old_normal(&self, key: &Key) -> Option<DVec3> {
        self.old_place(key).map(|place| self.old_rows[place].touch.normal)
    }

    #[inline]
    fn old_place(&self, key: &Key) -> Option<usize> {
        if self.old_rows.get(self.next_old).is_some_and(|row| row.touch.key == *key) {
            return Some(self.next_old);
        }
        let places = self.old_places.get_or_init(|| {
            self.old_rows.iter().zip(0..).map(|(row, place)| (row.touch.key, place)).collect()
        });
        places.get(key).map(|&place| place as usize)
    }

    /// An upper bound on the gap of a contact that [`add`](Self::add) takes, at this relative speed.
    #[inline]
    pub fn margin(clearance: f64, speed: f64, dt: f64) -> f64 {
        MIN_MARGIN * clearance + 1.5 * speed * dt
    }

    /// Adds a contact, if it may close during a step of `dt`.
    #[inline]
    pub fn add(&mut self, touch: Touch, bodies: &Bodies, dt: f64) {
        let (velocity, normal) = (touch.velocity(&self.partners, bodies), touch.normal);
        let speed = -velocity.dot(normal);
        let of_nodes: f64 =
            touch.nodes().map(|(body, weight)| weight * weight * bodies.inverse_mass[body]).sum();
        let mut response = [of_nodes; 2];
        if let Some(partner) =
            self.partners.get(touch.partner as usize).filter(|it| it.inverse_mass > 0.0)
        {
            let (first, second) = normal.any_orthonormal_pair();
            let [n, a, b] = [normal, first, second].map(|axis| touch.arm.cross(axis));
            let turned = |p: DVec3, q: DVec3| p.dot(partner.inverse_inertia * q);
            response[0] += partner.inverse_mass + turned(n, n);
            response[1] +=
                partner.inverse_mass + turned(a, a).max(turned(b, b)) + turned(a, b).abs();
        }
        let own_speed = bodies.velocity[touch.bodies[0] as usize].length();
        let likely_speed =
            (0.7 * speed.max(0.0) + 0.3 * velocity.length()).max(OWN_SPEED_SHARE * own_speed);
        let reach = Self::margin(touch.clearance, likely_speed, dt);
        if !(touch.gap < reach && response[0] > 0.0 && normal.is_finite()) {
            return;
        }
        let place = self.old_place(&touch.key);
        self.next_old = place.map_or(self.next_old, |place| place + 1);
        let old = place.map(|place| &self.old_rows[place]);
        // A mechanism that closes its links can move a node too, and knows nothing of contacts.
        self.is_sinking |= old.is_some_and(|old| sinks(&touch, touch.gap - old.touch.gap));
        let (mut force, lasting) = old.map_or(Default::default(), |old| (old.force, old.lasting));
        force.friction = force.friction.reject_from_normalized(normal);
        let (mass, impulse) = (response.map(f64::recip), Load::default());
        self.rows.push(Contact {
            touch,
            response,
            mass,
            target: 0.0,
            speed,
            force,
            lasting,
            impulse,
        });
    }

    /// Applies the lasting forces for half of a step of `dt`, and sets the targets. In the first half,
    /// overlaps are removed on the time scale `recovery_time`.
    pub fn warm_start(&mut self, bodies: &mut Bodies, dt: f64, recovery_time: Option<f64>) {
        let (elapsed, rate) = (if recovery_time.is_some() { 0.5 * dt } else { dt }, dt.recip());
        let recovery = recovery_time.map_or(0.0, |time| RECOVERY_RATE / time.max(dt));
        for row in &mut self.rows {
            let (Touch { gap, normal, clearance, .. }, Load { normal: force, friction }) =
                (row.touch, row.force);
            let slop = SLOP * clearance;
            let open = (gap - slop).max(0.0);
            row.target = (-gap - slop).max(0.0) * recovery - open * rate;
            row.impulse = Load {
                normal: force * row.lasting * elapsed,
                friction: friction * (row.lasting * elapsed),
            };
            if row.impulse.normal > 0.0 {
                row.touch.apply(
                    (normal * force + friction) * (row.lasting * 0.5 * dt),
                    &self.partners,
                    bodies,
                );
            }
        }
    }

    /// Slows the spin of the free partners, by a torque of `coefficient` times the arm times the normal
    /// force, for `duration`.
    pub fn resist_rolling(&self, bodies: &mut Bodies, coefficient: f64, duration: f64) {
        for Contact { touch, force, lasting, .. } in
            self.rows.iter().filter(|row| row.force.normal > 0.0)
        {
            let Some(Partner { body: Some(body), inverse_inertia, .. }) =
                self.partners.get(touch.partner as usize).filter(|it| it.inverse_mass > 0.0)
            else {
                continue;
            };
            let (axis, spin) = bodies.spin[*body].normalize_and_length();
            let (response, most) = (
                *inverse_inertia * axis,
                coefficient * touch.arm.length() * force.normal * lasting * duration,
            );
            bodies.spin[*body] -= response * most.min(spin / response.dot(axis));
        }
    }

    /// Updates each contact once. No impulse exceeds `max_impulse`, so a crushed body gives way.
    pub fn relax(
        &mut self,
        bodies: &mut Bodies,
        max_impulse: f64,
        with_friction: bool,
        is_forward: bool,
    ) -> Residual {
        let (mut residual, count) = (Residual::default(), self.rows.len());
        for turn in 0..count {
            let row = &mut self.rows[if is_forward { turn } else { count - 1 - turn }];
            let (velocity, normal, old) =
                (row.touch.velocity(&self.partners, bodies), row.touch.normal, row.impulse);
            let speed = velocity.dot(normal);
            let push = (old.normal + (row.target - speed) * row.mass[0]).max(0.0).min(max_impulse);
            if push == 0.0 && old.normal == 0.0 && old.friction == DVec3::ZERO {
                continue;
            }
            let (sticking, limit) = (
                old.friction - (velocity - normal * speed) * row.mass[1],
                row.touch.friction * push,
            );
            let friction = if !with_friction {
                old.friction
            } else if sticking.length_squared() > limit * limit {
                sticking * (limit / sticking.length())
            } else {
                sticking
            };
            row.impulse = Load { normal: push, friction };
            row.touch.apply(
                normal * (push - old.normal) + (friction - old.friction),
                &self.partners,
                bodies,
            );
            let error = ((push - old.normal) * row.response[0]).powi(2)
                + friction.distance_squared(old.friction) * row.response[1].powi(2);
            residual =
                Residual { squares: residual.squares + error, worst: residual.worst.max(error) };
        }
        Residual { worst: residual.worst.sqrt(), ..residual }
    }

    pub fn for_each_impulse(&mut self, visit: &mut impl FnMut(&mut [f64])) {
        for Contact { impulse, .. } in &mut self.rows {
            visit(std::slice::from_mut(&mut impulse.normal));
            visit(impulse.friction.as_mut());
        }
    }

    /// Moves the gaps by the drift that the bodies' velocities give. Returns whether one is sinking
    /// deep.
    pub fn follow_drift(&mut self, bodies: &Bodies, dt: f64) -> bool {
        let mut is_sinking = std::mem::take(&mut self.is_sinking);
        for Contact { touch, .. } in &mut self.rows {
            let change = touch.velocity(&self.partners, bodies).dot(touch.normal) * dt;
            touch.gap += change;
            is_sinking |= sinks(touch, change);
        }
        is_sinking
    }

    /// Turns the impulses into forces. `on_hit` gets the partner, the first node and the closing speed
    /// of each contact that has just begun.
    pub fn store_forces(
        &mut self,
        dt: f64,
        duration: f64,
        mut on_hit: impl FnMut(&Partner, usize, f64),
    ) {
        let (kept, rate) = (1.0 - dt / duration, duration.recip());
        for row in &mut self.rows {
            let (old, Load { normal, friction }) = (row.force, row.impulse);
            row.force = Load {
                normal: old.normal * kept + normal.max(0.0) * rate,
                friction: old.friction * kept + friction * rate,
            };
            // A blow is over in one step, so a force that has leapt is not expected to last.
            let most = MAX_RISE * old.normal;
            row.lasting = if row.force.normal > most { most / row.force.normal } else { 1.0 };
            if let Some(partner) = self
                .partners
                .get(row.touch.partner as usize)
                .filter(|_| old.normal == 0.0 && normal > 0.0)
            {
                on_hit(partner, row.touch.bodies[0] as usize, row.speed);
            }
        }
        self.is_solved = true;
    }

    /// The nodes that are pressed against something immovable.
    pub fn held_nodes(&self) -> impl Iterator<Item = usize> + '_ {
        let is_fixed = |touch: &Touch| {
            self.partners.get(touch.partner as usize).is_some_and(|it| it.inverse_mass == 0.0)
        };
        let pressed = self.rows.iter().filter(move |it| {
            it.force.normal > 0.0 && it.touch.bodies[1] == MISSING && is_fixed(&it.touch)
        });
        pressed.map(|row| row.touch.bodies[0] as usize)
    }

    /// The force of the latest step on a node or a partner.
    pub fn force_on(&self, body: usize) -> DVec3 {
        let on_body = |Contact { touch, force, .. }: &Contact| {
            let is_partner =
                self.partners.get(touch.partner as usize).is_some_and(|it| it.body == Some(body));
            let weight: f64 = touch.nodes().filter(|it| it.0 == body).map(|it| it.1).sum();
            (touch.normal * force.normal + force.friction) * (weight - f64::from(is_partner))
        };
        self.rows.iter().map(on_body).sum()
    }
}

/// Whether a contact is deep, and its gap has just fallen further by `change`.
#[inline]
fn sinks(touch: &Touch, change: f64) -> bool {
    touch.gap < -DEEP * touch.clearance && change < -0.1 * SLOP * touch.clearance
}
