//! Joints, rods, ropes, cloth and lattices, against textbook formulas. No test gives a time step, and
//! only those of springs give a stiffness.

mod cloth;
mod joints;
mod lattices;
mod machines;
mod oracles;
mod robustness;
mod rods_and_strings;
mod ropes;
#[path = "../rigid/support.rs"]
mod support;
mod surfaces;
