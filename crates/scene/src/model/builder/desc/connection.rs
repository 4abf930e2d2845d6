//! The description of a connection.

use super::PlaybackDesc;
use crate::model::builder::{Animation, BuildError, ranges, rules};
use crate::model::{PackedF64, RestLengthChange, Route, SpringProperties};
use glam::DVec3;
use std::time::Duration;

/// Describes a connection for [`SceneBuilder::connect`](crate::SceneBuilder::connect): a damped
/// spring whose force is k·e + c·de/dt, where e is the distance minus the rest length. It can also be
/// a [rod](Self::rigid) or a [string](Self::rope).
///
/// The default has k = 100 N/m and no damping, is at rest at time 0, and never breaks. Two objects
/// do not collide with each other while they are connected.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct ConnectionDesc {
    pub(in crate::model::builder) id: Option<String>,
    pub(in crate::model::builder) spring: SpringDesc,
}

/// Describes a connection's [`SpringProperties`]. Connections with equal descriptions share one
/// copy.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpringDesc {
    pub length: Option<PackedF64>,
    stiffness: Option<PackedF64>,
    damping: Option<PackedF64>,
    tolerance: Option<PackedF64>,
    /// `None` is `true` in a rope generator, and `false` elsewhere.
    pub is_rope: Option<bool>,
    pub is_rigid: bool,
    pub route: Option<Box<Route>>,
    yield_force: Option<PackedF64>,
    hardening: Option<PackedF64>,
    pub playback: Option<PlaybackDesc>,
    phase: Duration,
}

impl ConnectionDesc {
    /// The default connection.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the id: 1 to 1,000 bytes, unique among the connections, with no control character but
    /// tab. The nth connection without an id is called `#n`.
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.id = Some(id.into());
        self
    }

    /// Sets the rest length in metres. The default is its length at time 0.
    pub fn length(mut self, length: f64) -> Self {
        self.spring.length = Some(PackedF64::new(length));
        self
    }

    /// Sets the stiffness k, in N/m. The default is 100, except in a [rope](Self::rope) or a
    /// [generator](crate::GeneratorDesc::connections).
    pub fn stiffness(mut self, stiffness: f64) -> Self {
        self.spring.stiffness = Some(PackedF64::new(stiffness));
        self
    }

    /// Sets the damping c, in N·s/m. The default is 0. A rod or a string ignores it.
    pub fn damping(mut self, damping: f64) -> Self {
        self.spring.damping = Some(PackedF64::new(damping));
        self
    }

    /// Sets the force in newtons, pulling or pushing, above which it breaks permanently. The
    /// default is infinite.
    pub fn tolerance(mut self, force: f64) -> Self {
        self.spring.tolerance = Some(PackedF64::new(force));
        self
    }

    /// Sets whether it only pulls. The default is `false`, except in a
    /// [rope generator](crate::GeneratorDesc::rope).
    ///
    /// With no stiffness and no yield force, a rope is a string: it does not stretch, and does not
    /// bounce when it comes taut.
    pub fn rope(mut self, is_rope: bool) -> Self {
        self.spring.is_rope = Some(is_rope);
        self
    }

    /// Sets whether it is a rod, whose length is exact. A rod can break or be a muscle, but it
    /// cannot have a stiffness or a yield force, or be a rope.
    pub fn rigid(mut self, is_rigid: bool) -> Self {
        self.spring.is_rigid = is_rigid;
        self
    }

    /// Ties it to this point in the first object's own coordinates, so that it also turns the
    /// object. The default is the centre of mass.
    pub fn first_anchor(mut self, point: impl Into<DVec3>) -> Self {
        self.spring.route.get_or_insert_default().anchors[0] = Some(point.into());
        self
    }

    /// Like [`first_anchor`](Self::first_anchor), for the second object.
    pub fn second_anchor(mut self, point: impl Into<DVec3>) -> Self {
        self.spring.route.get_or_insert_default().anchors[1] = Some(point.into());
        self
    }

    /// Has a [rope](Self::rope) run over a fixed, smooth point in the world. Call it for each of up
    /// to 32 points, in order from the first object.
    pub fn over(mut self, point: impl Into<DVec3>) -> Self {
        self.spring.route.get_or_insert_default().pulleys.push(point.into());
        self
    }

    /// Sets the force in newtons above which the rest length changes permanently (plastic
    /// deformation). The default is infinite.
    pub fn yield_force(mut self, force: f64) -> Self {
        self.spring.yield_force = Some(PackedF64::new(force));
        self
    }

    /// Sets the fraction of its stiffness that it keeps while it yields, from 0 to below 1. The
    /// default is 0. It has no effect without a [`yield_force`](Self::yield_force).
    pub fn hardening(mut self, fraction: f64) -> Self {
        self.spring.hardening = Some(PackedF64::new(fraction));
        self
    }

    /// Makes it a muscle, whose rest length is the x of an animation. That x starts at the
    /// [`length`](Self::length). A muscle cannot yield.
    ///
    /// No node of the animation may end at a negative length. Within a node, such as an easing that
    /// overshoots or a [nested timeline](crate::Node::nest), the length is clamped to 0.
    pub fn muscle(mut self, playback: impl Into<PlaybackDesc>) -> Self {
        self.spring.playback = Some(playback.into());
        self
    }

    /// Sets how long a [muscle](Self::muscle) has already played at time 0. It has no effect on
    /// other connections.
    pub fn phase(mut self, phase: Duration) -> Self {
        self.spring.phase = phase;
        self
    }

    pub(in crate::model::builder) fn validate(&self) -> Result<(), BuildError> {
        let spring = &self.spring;
        ranges::check_id(self.id.as_deref(), ranges::MAX_ID_BYTES)?;
        ranges::LENGTH.check("length", spring.length)?;
        ranges::COEFFICIENT.check("stiffness", spring.stiffness)?;
        ranges::COEFFICIENT.check("damping", spring.damping)?;
        ranges::THRESHOLD.check("tolerance", spring.tolerance)?;
        ranges::THRESHOLD.check("yield_force", spring.yield_force)?;
        ranges::HARDENING.check("hardening", spring.hardening)?;
        ranges::check_time("phase", spring.phase)?;
        spring.playback.iter().try_for_each(|muscle| muscle.validate_for("a muscle"))?;

        let (Route { anchors, pulleys }, is_rope) =
            (Route::or_direct(&spring.route), spring.is_rope == Some(true));
        ranges::COORDINATE.check_vector("first_anchor", anchors[0])?;
        ranges::COORDINATE.check_vector("second_anchor", anchors[1])?;
        pulleys.iter().try_for_each(|&point| ranges::COORDINATE.check_vector("over", point))?;
        rules::check_pulley_count(pulleys.len())?;
        rules::check_pulleys(!pulleys.is_empty(), is_rope)?;
        for (property, is_given) in [
            ("stiffness", spring.stiffness.is_some()),
            ("rope", is_rope),
            ("yield_force", spring.yields()),
        ] {
            rules::check_exclusive(spring.is_rigid && is_given, ["rigid", property])?;
        }
        rules::check_muscle_yield(spring.playback.is_some(), spring.yield_force.map(PackedF64::get))
    }
}

impl SpringDesc {
    fn yields(&self) -> bool {
        self.yield_force.is_some_and(|force| force.get().is_finite())
    }

    pub fn resolve(&self, animations: &[Animation]) -> SpringProperties {
        let change = || RestLengthChange {
            yield_force: self.yield_force,
            hardening: self.hardening,
            playback: self.playback.as_ref().map(|playback| playback.resolve(animations)),
            phase: self.phase,
        };
        SpringProperties {
            length: self.length,
            stiffness: self.stiffness,
            damping: self.damping,
            tolerance: self.tolerance,
            is_rope: self.is_rope.unwrap_or(false),
            is_rigid: self.is_rigid,
            soft_body: None,
            route: self.route.clone(),
            rest_length_change: (self.yields() || self.playback.is_some()).then(|| change().into()),
        }
    }
}
