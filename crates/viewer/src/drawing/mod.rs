//! One picture's worth of shapes, ready for the graphics card and free of any camera.

mod instances;

pub use instances::{Color, Face, Rod, Solid};

use glam::{DQuat, DVec3, EulerRot};

/// Where a drawing stands.
///
/// The card works in `f32`, so positions are counted from the middle of the action and in units of
/// its size. A gate at map coordinates and a solar system in metres are then as sharp as a toy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    pub origin: DVec3,
    /// Metres.
    pub unit: f64,
    /// The z of the grid that takes the shadows.
    pub ground: f64,
}

impl Setting {
    pub fn local(&self, point: DVec3) -> [f32; 3] {
        ((point - self.origin) / self.unit).as_vec3().to_array()
    }

    /// Metres between the grid's lines: a power of ten that gives the action 4 to 40 of them.
    pub fn grid_spacing(&self) -> f64 {
        10_f64.powf((self.unit / 4.0).log10().floor())
    }
}

/// The rotation of Euler angles in degrees, which compose as Rz·Rx·Ry.
pub fn rotation(degrees: DVec3) -> DQuat {
    let radians = degrees.map(|angle| (angle % 360.0).to_radians());
    DQuat::from_euler(EulerRot::ZXY, radians.z, radians.x, radians.y)
}

/// Its methods take metres.
#[derive(Clone, Debug)]
pub struct Drawing {
    pub setting: Setting,
    pub spheres: Vec<Solid>,
    pub cubes: Vec<Solid>,
    pub rods: Vec<Rod>,
    pub faces: Vec<Face>,
    /// Faces that can be seen through.
    pub panes: Vec<Face>,
}

impl Drawing {
    pub fn new(setting: Setting) -> Self {
        Self { setting, spheres: vec![], cubes: vec![], rods: vec![], faces: vec![], panes: vec![] }
    }

    pub fn sphere(&mut self, at: (DVec3, DQuat), radius: f64, color: Color, is_wireframe: bool) {
        let is_wireframe = if is_wireframe { u8::MAX } else { 0 };
        self.spheres.push(Solid { is_wireframe, ..self.solid(at, radius, color) });
    }

    pub fn cube(&mut self, at: (DVec3, DQuat), half_side: f64, color: Color) {
        self.cubes.push(self.solid(at, half_side, color));
    }

    /// However small the radius, a rod is a pixel wide.
    pub fn rod(&mut self, [a, b]: [DVec3; 2], radius: f64, color: Color) {
        self.cone([(a, radius), (b, radius)], color);
    }

    /// A rod that is unlit and casts no shadow.
    pub fn stroke(&mut self, [a, b]: [DVec3; 2], radius: f64, color: Color) {
        let ends = [self.end(a, radius), self.end(b, radius)];
        self.rods.push(Rod { ends, color, is_stroke: u8::MAX });
    }

    pub fn arrow(&mut self, from: DVec3, vector: DVec3, radius: f64, color: Color) {
        let Some(along) = vector.try_normalize() else { return };
        let head = (radius * 8.0).min(vector.length() / 2.0);
        let (tip, brim) = (from + vector, head * 0.4);
        let neck = tip - along * head;
        self.rod([from, neck], radius.min(brim / 2.0), color);
        self.cone([(neck - along * head * 0.05, 0.0), (neck, brim)], color);
        self.cone([(neck, brim), (tip, 0.0)], color);
    }

    pub fn face(&mut self, corners: [DVec3; 3], color: Color) {
        let corners = corners.map(|corner| self.setting.local(corner));
        self.faces.push(Face { corners, color, opacity: u8::MAX });
    }

    pub fn pane(&mut self, corners: [DVec3; 3], color: Color, opacity: u8) {
        let corners = corners.map(|corner| self.setting.local(corner));
        self.panes.push(Face { corners, color, opacity });
    }

    fn cone(&mut self, ends: [(DVec3, f64); 2], color: Color) {
        let ends = ends.map(|(point, radius)| self.end(point, radius));
        self.rods.push(Rod { ends, color, is_stroke: 0 });
    }

    fn end(&self, point: DVec3, radius: f64) -> [f32; 4] {
        let [x, y, z] = self.setting.local(point);
        [x, y, z, (radius / self.setting.unit) as f32]
    }

    fn solid(&self, (center, rotation): (DVec3, DQuat), radius: f64, color: Color) -> Solid {
        Solid {
            center: self.setting.local(center),
            radius: (radius / self.setting.unit) as f32,
            rotation: rotation.as_quat().to_array(),
            color,
            is_wireframe: 0,
        }
    }
}
