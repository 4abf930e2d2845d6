// What every shader shares: the lens, the light and the instances. Positions called `seen` are
// counted from the eye, along the world's axes.

struct View {
    eye: vec3f,
    near: f32,
    right: vec3f,
    // The tangents of half the field of view, across and upward.
    spread_x: f32,
    up: vec3f,
    spread_y: f32,
    forward: vec3f,
    // The width of a pixel at a distance of 1.
    pixel: f32,
    // Moves the grid so that its lines lie at round coordinates.
    grid_shift: vec2f,
    grid_spacing: f32,
    ground: f32,
}

@group(0) @binding(0) var<uniform> view: View;

struct Solid {
    @location(0) sphere: vec4f,
    @location(1) rotation: vec4f,
    @location(2) color: vec4f,
}

struct Rod {
    @location(0) a: vec4f,
    @location(1) b: vec4f,
    @location(2) color: vec4f,
}

struct Face {
    @location(0) a: vec3f,
    @location(1) b: vec3f,
    @location(2) c: vec3f,
    @location(3) color: vec4f,
}

// Outside the picture, for what is not to be drawn.
const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

// Depth is near / distance, which has no far limit and suits floating point.
fn project(seen: vec3f) -> vec4f {
    let across = vec2f(dot(seen, view.right) / view.spread_x, dot(seen, view.up) / view.spread_y);
    return vec4f(across, view.near, dot(seen, view.forward));
}

fn pixel_at(seen: vec3f) -> f32 {
    return max(dot(seen, view.forward), 0.0) * view.pixel;
}

fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn perpendicular(direction: vec3f) -> vec3f {
    let other = select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(direction.z) > 0.9);
    return normalize(cross(direction, other));
}

// The corners of a square from -1 to 1, as a strip.
fn square_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

fn face_corner(face: Face, index: u32) -> vec3f {
    return select(select(face.a, face.b, index == 1u), face.c, index == 2u);
}

// Light from the sky, and a lamp above the left shoulder, so that no side is ever dark.
// Colours come and go in sRGB, taken as a power of 2.2.
fn shade(color: vec3f, normal: vec3f, seen: vec3f) -> vec3f {
    let lamp = normalize(view.up * 0.75 - view.right * 0.45 - view.forward * 0.6);
    let diffuse = 0.36 + 0.15 * normal.z + 0.7 * max(dot(normal, lamp), 0.0);
    let gleam = 0.22 * pow(max(dot(normal, normalize(lamp - normalize(seen))), 1e-4), 60.0);
    return pow(pow(max(color, vec3f(1e-4)), vec3f(2.2)) * diffuse + gleam, vec3f(1.0 / 2.2));
}
