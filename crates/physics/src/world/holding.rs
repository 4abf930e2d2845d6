//! Dragging an object, as with a mouse.

use glam::DVec3;

use super::World;
use crate::kinematic::MouseJoint;
use crate::storage::{Law, Links};
use crate::{Error, ObjectId};

/// A point on a rod or a joint is pulled as a shape of this fraction of that link's size is.
const LINKED_POINT_RADIUS: f64 = 0.1;

impl World {
    /// Holds a free or fixed object, as when dragging it with a mouse. As time advances, the object
    /// follows `point` with a lag of about 50 ms. Call this again when the point moves. Any other
    /// held object is released.
    ///
    /// A held object acts as a [driven](crate::Object::driven) one: no load slows it, it pulls on
    /// its connections, and it pushes free objects. If it was free, it still counts toward the
    /// energy and momentum, and it stops short of a point that is behind a plane.
    ///
    /// # Errors
    /// If a number is out of range, the object is unknown or driven, or the world has stopped.
    pub fn hold(&mut self, object: ObjectId, point: impl Into<DVec3>) -> Result<(), Error> {
        let (index, _, point) = self.validate_edit(object, "point", point.into())?;
        match self.solver.drag_target.filter(|target| target.body == index) {
            Some(target) if target.point == point => return Ok(()),
            Some(_) => {}
            None => self.check_not_driven(object, "held")?,
        }
        self.edit().drag(index, point);
        Ok(())
    }

    /// Pulls a free shape toward `target` by the point `local_point`, which is in the object's own
    /// coordinates. The point follows with a lag of about 50 ms. Call this again when the target
    /// moves. Any other held object is released.
    ///
    /// The object stays free: it swings, turns and collides, and can be pushed. The force is
    /// bounded, in proportion to the object's mass, so an obstacle or a heavy load stops it.
    ///
    /// A fixed object is moved as [`hold`](Self::hold) moves it. So is a point, unless it has a rod, a
    /// string or a joint, and is not part of a soft body.
    ///
    /// # Errors
    /// As for [`hold`](Self::hold).
    pub fn hold_at(
        &mut self,
        object: ObjectId,
        local_point: impl Into<DVec3>,
        target: impl Into<DVec3>,
    ) -> Result<(), Error> {
        let (index, validator, target) = self.validate_edit(object, "target", target.into())?;
        let local_point = local_point.into();
        validator.vector("local_point", local_point)?;
        let bodies = &self.solver.bodies;
        let held = self.solver.drag_target.filter(|held| held.body == index);
        let radius = match bodies.shape(index).bounding_radius() {
            0.0 if self.solver.links.soft_bodies.place_of(index).is_none() => {
                LINKED_POINT_RADIUS * self.largest_link(index)
            }
            radius => radius,
        };
        if radius == 0.0 || !held.map_or(bodies.is_free(index), |it| it.was_free) {
            return self.hold(object, target - self.current_state(index).rotation * local_point);
        }
        let anchor = local_point - bodies.center_of_mass(index);
        let joint = MouseJoint { body: index, anchor, target, radius };
        if self.solver.mouse_joint != Some(joint) {
            self.edit().pull(joint);
        }
        Ok(())
    }

    /// The size of a body's largest rod, string or joint, or 0.
    fn largest_link(&self, body: usize) -> f64 {
        let Links { connections, joints, .. } = &self.solver.links;
        let exact = connections
            .of_body(body, 0..=u32::MAX)
            .filter(|&it| connections.material[it].law == Law::Exact);
        let lengths = exact.map(|it| connections.rest_length[it]);
        lengths.chain(joints.of_body(body).map(|it| joints.all[it].size)).fold(0.0, f64::max)
    }

    /// Releases the held object, if any. A free object keeps its velocity, and a fixed one stays
    /// where it is now.
    pub fn release(&mut self) {
        let is_holding = self.solver.drag_target.is_some() || self.solver.mouse_joint.is_some();
        if is_holding && self.failure.is_none() {
            self.edit().release();
        }
    }
}
