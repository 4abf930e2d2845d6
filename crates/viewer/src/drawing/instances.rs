//! The records that the shaders read, one for each thing drawn. Lengths are in a
//! [`Setting`](super::Setting)'s units.

use bytemuck::{Pod, Zeroable};

/// Red, green and blue, in sRGB.
pub type Color = [u8; 3];

/// A sphere or a cube.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Solid {
    pub center: [f32; 3],
    pub radius: f32,
    pub rotation: [f32; 4],
    pub color: Color,
    /// 255 for a sphere's wireframe, else 0.
    pub is_wireframe: u8,
}

/// A cylinder or a cone.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Rod {
    /// Each end's position, then its radius.
    pub ends: [[f32; 4]; 2],
    pub color: Color,
    /// 255 for a stroke, which is unlit and casts no shadow, else 0.
    pub is_stroke: u8,
}

/// A triangle.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Face {
    pub corners: [[f32; 3]; 3],
    pub color: Color,
    pub opacity: u8,
}
