//! The points that a node passes through.

use crate::Error;
use crate::space::check_range;
use glam::Vec3;
use std::sync::Arc;

/// A smooth curve from where the object is, through some points, for
/// [`Node::follow`](crate::Node::follow).
///
/// It is a centripetal Catmull-Rom spline, which makes no loops or cusps between two points. Two
/// points in a row count as one if they are within a millimetre, and within a hundredth of the
/// longest step. So the first may be the start.
///
/// ```
/// use motile_timeline::{Easing, Node, Path, Pose, Timeline};
/// use std::time::Duration;
///
/// let track = Path::by([[5.0, 5.0, 0.0], [0.0, 10.0, 0.0], [-5.0, 5.0, 0.0]]).closed().facing();
/// let lap = Timeline::from_nodes([Node::follow(track, Duration::from_secs(8), Easing::Linear)])?;
/// let far_side = lap.sample(Pose::default(), Duration::from_secs(4));
/// assert!(far_side.position.abs_diff_eq([0.0, 10.0, 0.0].into(), 1e-5));
/// assert!((far_side.rotation.z - 90.0).abs() < 1e-4);
/// # Ok::<(), motile_timeline::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub(crate) points: Arc<[Vec3]>,
    pub(crate) is_relative: bool,
    pub(crate) is_closed: bool,
    /// The heading of the model's front, if it faces the way it goes.
    pub(crate) front: Option<f32>,
}

impl Path {
    /// The most points that a path has.
    pub const MAX_POINTS: usize = 10_000;

    /// Through these positions.
    pub fn to(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        Self { points, is_relative: false, is_closed: false, front: None }
    }

    /// Through these offsets from the start, along the world's axes.
    pub fn by(offsets: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        Self { is_relative: true, ..Self::to(offsets) }
    }

    /// Goes on from the last point back to the start, with no kink there.
    #[must_use]
    pub fn closed(self) -> Self {
        Self { is_closed: true, ..self }
    }

    /// Points the object's +Y the way it goes, from the node's first instant. It has no roll,
    /// except that it goes smoothly through the vertical, and so over the top of a loop upside down.
    #[must_use]
    pub fn facing(self) -> Self {
        self.facing_with(0.0)
    }

    /// As [`facing`](Self::facing), for a model whose front is turned so many degrees about Z from
    /// +Y: −90 for one that is built along +X.
    #[must_use]
    pub fn facing_with(self, front: f32) -> Self {
        Self { front: Some(front), ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let range = 1.0..=Self::MAX_POINTS as f32;
        Error::check(self.points.len() as f32, range, "a path must have 1 to 10,000 points")?;
        let front = Vec3::splat(self.front.unwrap_or(0.0));
        self.points.iter().chain([&front]).try_for_each(|point| check_range(point.as_dvec3()))
    }
}
