//! Hard contacts between shapes, which are constraints and not forces.
//!
//! | Stage | Where |
//! |---|---|
//! | Find the pairs and their contact points | [`collision`], [`seams`] |
//! | Choose a step that they allow | [`timestep_criterion`] |
//! | Sort the contacts into independent groups | [`islands`], [`groups`] |
//! | Correct the drift, and then the velocities | [`rattle`], with the solver in [`solve`] |
//! | Do the same where mechanisms or soft bodies take part | [`coupled`] |
//! | Release a body that has no room | [`crushing`] |
//! | Take resting bodies out of the simulation | [`sleep`] |
//! | Give a force to the pairs that are springs instead | [`spring_pairs`] |
//!
//! [`RigidContacts`] runs these in order. All tolerances are fractions of the bodies' sizes, so a
//! scene behaves alike at any scale.

mod collision;
mod contacts;
mod coupled;
mod crushing;
mod depenetration;
mod edits;
mod groups;
mod islands;
mod motion;
mod queries;
mod rattle;
mod seams;
mod sleep;
mod solve;
mod spring_pairs;
mod step_records;
mod ties;
mod timestep_criterion;

pub(crate) use collision::{Partner, Side, proximity};
pub(crate) use contacts::RigidContacts;
pub(crate) use coupled::Linked;
