//! All that ties bodies together.

use std::time::Duration;

use super::{Connections, Joints, SoftBodies};
use crate::Error;

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub connections: Connections,
    pub joints: Joints,
    pub soft_bodies: SoftBodies,
}

impl Links {
    /// Evaluates the muscles and the servos for the end of the coming step.
    pub fn look_ahead(&mut self, time: Duration) -> Result<(), Error> {
        self.connections.muscles.values_mut().try_for_each(|it| it.evaluate(time).map(drop))?;
        self.joints.servos.values_mut().try_for_each(|it| it.evaluate(time).map(drop))
    }

    /// Advances the muscles and the servos to `time`.
    pub fn update_targets(&mut self, time: Duration) -> Result<(), Error> {
        self.connections.update_muscles(time)?;
        self.joints.update_servos(time)
    }
}
