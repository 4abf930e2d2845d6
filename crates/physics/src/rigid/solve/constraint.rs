//! What the solver works on: bodies, and one constraint for each contact manifold.

use glam::{DMat3, DVec3};

pub(crate) use crate::twist::Twist;

/// The most points that a constraint has.
pub(crate) const MAX_POINTS: usize = 4;
/// The target speed of a point that must carry no force. Any motion satisfies it.
pub(crate) const OPEN: f64 = -1e200;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SolverBody {
    pub velocity: Twist,
    /// Both are zero for a fixed or driven body.
    pub inverse_mass: f64,
    pub inverse_inertia: DMat3,
    /// The number of a free body's island within its group, from 1. Other bodies have 0.
    pub island: u32,
}

impl SolverBody {
    /// The first body of every list. Planes and fixed bodies share it.
    pub const STATIC: Self = Self {
        velocity: Twist { linear: DVec3::ZERO, angular: DVec3::ZERO },
        inverse_mass: 0.0,
        inverse_inertia: DMat3::ZERO,
        island: 0,
    };

    /// The change of velocity from an impulse at the centre of mass.
    #[inline]
    pub fn response(&self, Twist { linear, angular }: Twist) -> Twist {
        Twist { linear: linear * self.inverse_mass, angular: self.inverse_inertia * angular }
    }
}

/// The impulses on a constraint's first body, along the constraint's axes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Impulses {
    pub normal: [f64; MAX_POINTS],
    /// Along the two tangents, and the twist divided by the patch radius.
    pub friction: [f64; 3],
    /// About the normal and the two tangents.
    pub rolling: [f64; 3],
}

impl Impulses {
    pub fn lerp(&self, other: &Self, share: f64) -> Self {
        fn lerp<const N: usize>(a: [f64; N], b: [f64; N], share: f64) -> [f64; N] {
            std::array::from_fn(|index| a[index] * (1.0 - share) + b[index] * share)
        }
        Self {
            normal: lerp(self.normal, other.normal, share),
            friction: lerp(self.friction, other.friction, share),
            rolling: lerp(self.rolling, other.rolling, share),
        }
    }
}

/// One manifold: a normal impulse at each point, and friction at their centre of pressure.
///
/// Friction has three parts: two along the surface, and a twist about the normal. They share one
/// ellipsoidal limit, so a body that slides and spins stops doing both at once. See Howe and
/// Cutkosky (1996), "Practical force-motion models for sliding manipulation", *International
/// Journal of Robotics Research* 15.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint {
    /// Indices into the solver's bodies.
    pub bodies: [u32; 2],
    /// The normal, toward the first body, and two tangents. They are right-handed.
    pub axes: [DVec3; 3],
    /// From each body's centre of mass to the centre of pressure.
    pub arms: [DVec3; 2],
    pub point_count: usize,
    /// Each point's offset from the centre of pressure, along the tangents.
    pub offsets: [[f64; 2]; MAX_POINTS],
    /// The least speed at which each point must separate, or [`OPEN`].
    pub targets: [f64; MAX_POINTS],
    /// The velocity along the tangents that counts as sticking.
    pub slip_target: [f64; 2],

    pub friction: f64,
    /// The mean distance of the load from the centre of pressure.
    pub patch_radius: f64,
    pub rolling_arm: f64,
    /// The solver stops when no impulse changes a speed by more than this.
    pub tolerance: f64,
    /// The typical length and speed of the pair.
    pub size: f64,
    pub speed_scale: f64,

    /// The starting guess, and afterwards the result.
    pub impulses: Impulses,
}

impl Constraint {
    pub const EMPTY: Self = Self {
        bodies: [0; 2],
        axes: [DVec3::ZERO; 3],
        arms: [DVec3::ZERO; 2],
        point_count: 0,
        offsets: [[0.0; 2]; MAX_POINTS],
        targets: [0.0; MAX_POINTS],
        slip_target: [0.0; 2],
        friction: 0.0,
        patch_radius: 0.0,
        rolling_arm: 0.0,
        tolerance: 0.0,
        size: 0.0,
        speed_scale: 0.0,
        impulses: Impulses { normal: [0.0; MAX_POINTS], friction: [0.0; 3], rolling: [0.0; 3] },
    };

    /// Whether it carries a load, or some point may hardly come any closer.
    #[inline]
    pub fn is_bearing(&self) -> bool {
        let least = self.min_bearing_target();
        self.is_loaded() || self.targets[..self.point_count].iter().any(|&target| target >= least)
    }

    /// The target of a point whose gap is what gravity closes in about one step.
    #[inline]
    pub fn min_bearing_target(&self) -> f64 {
        -0.1 * self.speed_scale
    }

    #[inline]
    pub fn is_loaded(&self) -> bool {
        self.impulses.normal.iter().any(|&impulse| impulse > 0.0)
    }

    /// The total of `impulses` on the first body, at the centre of pressure.
    #[inline]
    pub fn wrench(&self, impulses: &Impulses) -> Twist {
        let [along_first, along_second, twist] = impulses.friction;
        let mut force = DVec3::new(0.0, along_first, along_second);
        let mut torque = DVec3::from(impulses.rolling) + DVec3::X * (twist * self.patch_radius);
        for ([x, y], impulse) in self.offsets.into_iter().zip(impulses.normal) {
            force.x += impulse;
            torque += DVec3::new(0.0, y, -x) * impulse;
        }
        let axes = DMat3::from_cols(self.axes[0], self.axes[1], self.axes[2]);
        Twist { linear: axes * force, angular: axes * torque }
    }

    /// Each body, and what a [`wrench`](Self::wrench) comes to at its centre of mass.
    #[inline]
    pub fn on_bodies(&self, Twist { linear, angular }: Twist) -> [(usize, Twist); 2] {
        [(0, 1.0), (1, -1.0)].map(|(side, sign): (usize, f64)| {
            let angular = (self.arms[side].cross(linear) + angular) * sign;
            (self.bodies[side] as usize, Twist { linear: linear * sign, angular })
        })
    }

    /// The highest speed at which a point that may not come closer does so, or 0.
    #[inline]
    pub fn closing_speed(&self, bodies: &[SolverBody]) -> f64 {
        let velocities = self.bodies.map(|body| &bodies[body as usize].velocity);
        let closed = (0..self.point_count).filter(|&point| self.targets[point] >= 0.0);
        closed.map(|point| -self.separation_speed(point, velocities)).fold(0.0, f64::max)
    }

    /// The speed at which a point separates.
    #[inline]
    pub fn separation_speed(&self, point: usize, [first, second]: [&Twist; 2]) -> f64 {
        let [x, y] = self.offsets[point];
        let offset = self.axes[1] * x + self.axes[2] * y;
        (first.at(self.arms[0] + offset) - second.at(self.arms[1] + offset)).dot(self.axes[0])
    }
}
