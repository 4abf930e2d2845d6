//! Connections: springs, rods and strings between two objects, which may also be muscles.

use super::{BatchEntry, PackedF64, Playback, SoftBodyKind};
use glam::DVec3;
use std::time::Duration;

/// A connection as the scene describes it. [`Stage::connections`](crate::Stage::connections) gives
/// its force and length during a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Connection {
    pub(crate) ends: [u32; 2],
    pub(crate) spring: BatchEntry<SpringProperties>,
}

impl Connection {
    /// The id, or `#n` for the nth connection if it has none. It is unique among the connections.
    pub fn id(&self) -> &str {
        self.spring.id()
    }

    /// The indices of its two objects in [`Scene::objects`](crate::Scene::objects).
    pub fn ends(&self) -> [usize; 2] {
        self.ends.map(|end| end as usize)
    }

    /// How its force follows from its length.
    pub fn law(&self) -> ConnectionLaw {
        let spring = &*self.spring;
        let yields = spring.rest_length_change.as_ref().is_some_and(|it| it.playback.is_none());
        match (spring.stiffness, spring.soft_body) {
            _ if spring.is_rigid => ConnectionLaw::Rod,
            (Some(stiffness), _) => ConnectionLaw::Spring { stiffness: stiffness.get() },
            (None, None | Some(SoftBodyKind::Rope)) if spring.is_rope && !yields => {
                ConnectionLaw::String
            }
            (None, Some(SoftBodyKind::Rope)) if !yields => ConnectionLaw::Rod,
            (None, Some(_)) => ConnectionLaw::Firm,
            (None, None) => ConnectionLaw::Spring { stiffness: DEFAULT_STIFFNESS },
        }
    }

    /// Whether it only pulls.
    pub fn is_rope(&self) -> bool {
        self.spring.is_rope
    }

    /// Where it is tied, in each object's own coordinates. `None` is the centre of mass.
    pub fn anchors(&self) -> [Option<DVec3>; 2] {
        Route::or_direct(&self.spring.route).anchors
    }

    /// The fixed points that it runs over, in order from its first object.
    pub fn pulleys(&self) -> &[DVec3] {
        &Route::or_direct(&self.spring.route).pulleys
    }
}

/// The stiffness that the physics gives to a plain connection, in N/m.
const DEFAULT_STIFFNESS: f64 = 100.0;

/// How the force of a [`Connection`] follows from its length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ConnectionLaw {
    /// A damped spring.
    Spring {
        /// In N/m.
        stiffness: f64,
    },
    /// Its length is exact.
    Rod,
    /// It goes slack, but does not stretch.
    String,
    /// It has no stiffness of its own, and the physics makes it firm enough for its cloth, its
    /// lattice or its yielding rope to hold its shape.
    Firm,
}

/// Where a connection is tied, and what it runs over.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    pub anchors: [Option<DVec3>; 2],
    pub pulleys: Vec<DVec3>,
}

impl Route {
    /// The given route, or else the straight line between the centres of mass.
    pub fn or_direct(route: &Option<Box<Self>>) -> &Self {
        static DIRECT: Route = Route { anchors: [None; 2], pulleys: Vec::new() };
        route.as_deref().unwrap_or(&DIRECT)
    }

    /// Its whole length, given where its ends are in the world.
    pub fn length(&self, [start, end]: [DVec3; 2]) -> f64 {
        let step = |(length, from): (f64, DVec3), &to| (length + from.distance(to), to);
        self.pulleys.iter().chain([&end]).fold((0.0, start), step).0
    }

    /// The x of the origin of a muscle's timeline, given its `length` and where its ends are. It is
    /// clamped to the range of a timeline's coordinates.
    pub fn muscle_origin(&self, length: Option<PackedF64>, ends: [DVec3; 2]) -> f64 {
        length.map_or(self.length(ends).min(1e30), PackedF64::get)
    }
}

/// The properties that many connections commonly share. `None` means the physics' default.
#[derive(Clone, Debug, PartialEq)]
pub struct SpringProperties {
    /// The rest length. The default is the length of its route at time 0.
    pub length: Option<PackedF64>,
    pub stiffness: Option<PackedF64>,
    pub damping: Option<PackedF64>,
    pub tolerance: Option<PackedF64>,
    pub is_rope: bool,
    pub is_rigid: bool,
    /// The kind of soft body that it is a part of.
    pub soft_body: Option<SoftBodyKind>,
    /// Boxed, because most connections run straight between the centres of mass.
    pub route: Option<Box<Route>>,
    /// Boxed, because few springs have one.
    pub rest_length_change: Option<Box<RestLengthChange>>,
}

impl SpringProperties {
    /// What the spring plays, if it is a muscle.
    pub fn playback(&self) -> Option<&Playback> {
        self.rest_length_change.as_ref()?.playback.as_ref()
    }

    pub fn phase(&self) -> Duration {
        self.rest_length_change.as_ref().map_or(Duration::ZERO, |change| change.phase)
    }
}

/// How a rest length changes: by plastic yielding or by a timeline, but never by both.
#[derive(Clone, Debug, PartialEq)]
pub struct RestLengthChange {
    pub yield_force: Option<PackedF64>,
    pub hardening: Option<PackedF64>,
    /// Makes the spring a muscle, whose rest length is the timeline's x.
    pub playback: Option<Playback>,
    /// How long the muscle has already played at time 0.
    pub phase: Duration,
}
