//! Time integration, and interpolation between steps.

pub(crate) mod correction;
pub(crate) mod free_rotation;
pub(crate) mod hermite;
pub(crate) mod rotation;
pub(crate) mod velocity_verlet;
