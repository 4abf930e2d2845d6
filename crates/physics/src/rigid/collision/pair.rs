//! A pair of shapes that are near each other, and its contact manifolds.
//!
//! Manifolds are *recycled*: while the two shapes hardly move relative to each other, their points
//! move with them and the narrow phase does not run. That is what makes resting contacts cheap.

use glam::{DQuat, DVec3};

use super::manifold::{self, Manifold};
use super::narrow_phase::NarrowPhase;
use super::side::{Partner, Side};
use crate::collider::ShapeRef;
use crate::definition::HardMaterial;
use crate::forces::contacts::PatchContact;
use crate::rigid::solve::Settling;
use crate::simd::prefetch;
use crate::storage::Bodies;
use crate::{Collider, Plane};

/// A point has no size, so its tolerances are those of a body of this size, in metres.
const POINT_SIZE: f64 = 0.1;

// The following are fractions of a pair's size.
/// The overlap that is left alone, and the gap within which shapes count as touching. A heap has
/// the solver's relative tolerance instead.
const SLOP: f64 = 1e-3;
/// Against a shape, a point has this radius. That keeps it on one side of a thin surface.
const POINT_RADIUS: f64 = 4.0 * SLOP;
/// The smallest margin for speculative contacts.
const MIN_MARGIN: f64 = 0.02;
/// How far shapes with flat faces may move before the narrow phase runs again. A spring would turn
/// the error of an old point into a jump of energy, so it allows less.
const RECYCLING: f64 = 5e-3;
const SPRING_RECYCLING: f64 = 2e-5;
/// An old point trails behind a shape that rolls, and would push it on. So curved shapes may not
/// move at all, except spheres and capsules in a heap: by this many times the relative tolerance.
const HEAP_RECYCLING: f64 = 2.0;
/// The narrow phase measures the gap between shapes that are apart up to this distance.
const MAX_CLEARANCE: f64 = 0.2;

/// The time scale for removing an overlap, in seconds, where no force sets one.
const DEFAULT_RECOVERY_TIME: f64 = 1.0 / 60.0;
/// The narrow phase looks this many times further than needed, so that its result can be reused.
const MARGIN_RESERVE: f64 = 1.1;

/// A loop over pairs prefetches the one that is this many places ahead.
pub(crate) const PREFETCH_DISTANCE: usize = 12;

/// Whether a pair collides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PairFilter {
    /// It has a hard contact.
    Collides,
    /// It has a spring contact, so it takes no part in the hard solves.
    Spring,
    /// The two bodies have a connection.
    Connected,
    /// They pass through each other until they no longer overlap.
    PassingThrough,
}

#[derive(Clone, Debug)]
pub(crate) struct Pair {
    /// The smaller of the two sides.
    pub body: u32,
    pub partner: Partner,
    pub filter: PairFilter,
    pub material: HardMaterial,
    /// `None` for a hard contact.
    pub spring: Option<Box<PatchContact>>,
    /// The largest rolling torque for a normal force of 1 N.
    pub rolling_arm: f64,
    /// The mean distance of the load from its centre, over that of the manifold's points.
    pub patch_factor: f64,
    /// The thickness of the thinner free body, which sets the scale of all tolerances.
    pub size: f64,

    pub manifolds: Vec<Manifold>,
    /// From the partner's centre of mass to the body's.
    pub offset: DVec3,
    /// Contact points within this distance take part in the step.
    pub margin: f64,
    /// The longest step that resolves the forces on this pair, and its typical speed. The
    /// time-step criterion sets both.
    pub time_scale: f64,
    pub speed_scale: f64,
    /// The solver's relative tolerance in the pair's latest island.
    pub tolerance: f64,
    pub settling: Settling,
    /// For shapes that touched at the start of the step, a bound on the speed that half a step along
    /// a curved path gives to their contact.
    pub curving_speed: f64,
    /// The overlap of a body that is too large for its gap.
    pub allowed_overlap: f64,
    /// Whether the manifolds are up to date with the bodies' poses.
    pub is_current: bool,
    /// Whether the present solve has taken it into a [coupled](crate::rigid::coupled) island.
    pub is_coupled: bool,

    /// The body's pose in the partner's coordinates when the narrow phase last ran, and the
    /// distance up to which it searched.
    reference: (DVec3, DQuat),
    searched: f64,
    /// If there are no manifolds, a lower bound on the gap at the latest update, and the reading of
    /// the bodies' odometers up to which they cannot touch.
    clearance: f64,
    clear_until: f64,
}

/// The size that a body's tolerances are relative to.
#[inline]
pub(crate) fn body_size(shape: ShapeRef) -> f64 {
    if shape.is_point() { POINT_SIZE } else { shape.thickness() }
}

impl Pair {
    pub fn new(body: usize, partner: Partner, bodies: &Bodies, planes: &[Plane]) -> Self {
        let (own, other) = (bodies.shape(body), Side::of(partner, bodies, planes).shape);
        let is_free = [bodies.is_free(body), partner.body().is_some_and(|it| bodies.is_free(it))];
        let free_shapes =
            || [own, other].into_iter().zip(is_free).filter_map(|(it, free)| free.then_some(it));
        let mut size = free_shapes().map(body_size).fold(f64::INFINITY, f64::min);
        if own.is_point() {
            size = size.min(other.thickness());
        }
        let (surface, inverse_mass) = match partner {
            Partner::Body(other) => {
                (&bodies.surface[other as usize], bodies.inverse_mass[other as usize])
            }
            Partner::Plane(plane) => (&planes[plane as usize].surface, 0.0),
        };
        let material =
            bodies.surface[body].hard_with(surface, bodies.inverse_mass[body] + inverse_mass);
        let radius = free_shapes().map(ShapeRef::rolling_radius).fold(f64::INFINITY, f64::min);
        // A mesh has no inside, so a point could not squeeze a spring against it.
        let is_mesh = |it: usize| bodies.collider[it].as_ref().is_some_and(Collider::is_mesh);
        let can_overlap = !(own.is_point() && partner.body().is_some_and(is_mesh));
        let spring = (bodies.surface[body].is_spring_with(surface) && can_overlap).then(|| {
            let inverse_mass = bodies.inverse_mass[body] + inverse_mass;
            let law = bodies.surface[body].general_spring_with(surface, inverse_mass);
            let ends = (body, partner.body());
            Box::new(PatchContact::new(law, ends, material.rolling * radius, size))
        });
        Self {
            body: body as u32,
            partner,
            filter: if spring.is_some() { PairFilter::Spring } else { PairFilter::Collides },
            spring,
            material,
            rolling_arm: material.rolling * radius,
            patch_factor: if other.is_compound() { 1.0 } else { own.patch_factor() },
            size,
            manifolds: Vec::new(),
            offset: DVec3::ZERO,
            margin: MIN_MARGIN * size,
            time_scale: f64::INFINITY,
            speed_scale: 0.0,
            tolerance: 0.0,
            settling: Settling::default(),
            curving_speed: 0.0,
            allowed_overlap: 0.0,
            is_current: false,
            is_coupled: false,
            reference: (DVec3::ZERO, DQuat::IDENTITY),
            searched: 0.0,
            clearance: 0.0,
            clear_until: 0.0,
        }
    }

    /// The bodies of the pair: one for a plane, and otherwise two.
    #[inline]
    pub fn bodies(&self) -> impl Iterator<Item = usize> + use<> {
        std::iter::once(self.body as usize).chain(self.partner.body())
    }

    #[inline]
    pub fn slop(&self) -> f64 {
        SLOP.max(self.tolerance) * self.size
    }

    /// The radius that a point has against a shape.
    pub fn point_radius(&self) -> f64 {
        POINT_RADIUS * self.size
    }

    /// The time scale for removing an overlap.
    #[inline]
    pub fn recovery_time(&self) -> f64 {
        if self.time_scale.is_finite() { self.time_scale } else { DEFAULT_RECOVERY_TIME }
    }

    /// Makes the margin cover a step in which the shapes may close in by `travel`.
    #[inline]
    pub fn set_travel(&mut self, travel: f64) {
        self.margin = MIN_MARGIN * self.size + travel;
    }

    /// The smallest gap of any contact point, or infinity if there is none.
    #[inline]
    pub fn gap(&self) -> f64 {
        self.manifolds.iter().map(|manifold| manifold.gap).fold(f64::INFINITY, f64::min)
    }

    /// Starts to load the first manifold into the cache. Manifolds lie scattered in memory.
    #[inline]
    pub fn prefetch(&self) {
        self.manifolds.first().inspect(|&manifold| prefetch(manifold, 0));
    }

    /// Whether the pair takes part in the step.
    #[inline]
    pub fn is_near(&self) -> bool {
        self.filter == PairFilter::Collides && self.gap() <= self.margin
    }

    /// Drops the manifolds of a pair that is known to stay apart during the step.
    pub fn set_apart(&mut self) {
        self.set_travel(0.0);
        if !self.manifolds.is_empty() {
            self.manifolds.clear();
            self.searched = 0.0;
        }
    }

    /// Whether the shapes are certainly further apart than the margin. `odometer` is the sum of the
    /// distances that they have moved.
    #[inline]
    pub fn is_clear(&self, odometer: f64) -> bool {
        odometer + self.margin < self.clear_until && self.manifolds.is_empty()
    }

    #[inline]
    pub fn update_unless_clear(
        &mut self,
        odometer: f64,
        bodies: &Bodies,
        planes: &[Plane],
        narrow_phase: &mut NarrowPhase,
    ) {
        if !self.is_clear(odometer) {
            self.update(bodies, planes, narrow_phase);
            self.clear_until = odometer + self.clearance;
        }
    }

    /// Brings the manifolds up to date with the bodies' poses and with the margin.
    pub fn update(&mut self, bodies: &Bodies, planes: &[Plane], narrow_phase: &mut NarrowPhase) {
        if self.filter == PairFilter::Connected {
            return;
        }
        let has_manifolds = !self.manifolds.is_empty();
        if self.is_current && has_manifolds && self.margin <= self.searched {
            return;
        }
        let (mut own, other) =
            (Side::body(self.body as usize, bodies), Side::of(self.partner, bodies, planes));
        self.offset = own.position - other.position;
        self.is_current = true;

        let to_partner = other.rotation.inverse();
        let is_sphere = matches!(own.shape, ShapeRef::Sphere(_));
        if is_sphere {
            own.rotation = other.rotation;
        }
        let pose = (to_partner * self.offset, to_partner * own.rotation);
        // The chord between two unit quaternions is about half the angle between them.
        let angle = 2.0 * (pose.1 - self.reference.1).length();
        let mut moved = pose.0.distance(self.reference.0) + angle * own.shape.swing_radius();
        let rounding = own.shape.rounding();
        let is_reusable = if has_manifolds {
            let tolerance = if !(own.shape.is_curved() || other.shape.is_curved()) {
                if self.spring.is_some() { SPRING_RECYCLING } else { RECYCLING }
            } else if rounding.and(other.shape.rounding()).is_some() {
                HEAP_RECYCLING * self.tolerance
            } else {
                0.0
            };
            moved <= tolerance * self.size && self.margin <= self.searched
        } else {
            self.margin + moved <= self.searched
        };

        if !is_reusable {
            if own.shape.is_point() && !matches!(other.shape, ShapeRef::Plane(_)) {
                own.shape = ShapeRef::Sphere(POINT_RADIUS * self.size);
            }
            let margin = MARGIN_RESERVE * self.margin;
            let reach = if has_manifolds { margin } else { margin.max(MAX_CLEARANCE * self.size) };
            self.searched =
                narrow_phase.collide_within(own.shape, other.shape, pose, margin, reach);
            (self.reference, moved) = (pose, 0.0);
            let NarrowPhase { candidates, loads, .. } = narrow_phase;
            manifold::rebuild(
                &mut self.manifolds,
                candidates,
                loads,
                pose,
                self.size,
                rounding.unwrap_or(0.0),
            );
        }
        self.clearance = if self.manifolds.is_empty() { self.searched - moved } else { 0.0 };
        for manifold in &mut self.manifolds {
            manifold.follow(self.offset, [own.rotation, other.rotation], rounding.unwrap_or(0.0));
        }
        if self.allowed_overlap > 0.0 {
            self.allowed_overlap = self.allowed_overlap.min(-self.gap()).max(0.0);
        }
        if self.filter == PairFilter::PassingThrough && self.gap() >= 0.0 {
            self.filter =
                if self.spring.is_some() { PairFilter::Spring } else { PairFilter::Collides };
        }
    }

    /// Whether this is a point that lies inside a shape. Call [`update`](Self::update) first.
    pub fn is_point_inside_shape(&self, bodies: &Bodies) -> bool {
        bodies.shape(self.body as usize).is_point()
            && self.partner.body().is_some()
            && self.gap() < -(POINT_RADIUS + SLOP) * self.size
    }
}
