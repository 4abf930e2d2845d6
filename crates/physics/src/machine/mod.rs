//! How the kernels use the processor: its vector instructions and its cores.

pub(crate) mod simd;
pub(crate) mod threads;
