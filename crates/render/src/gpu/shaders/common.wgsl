// What every shader shares: the camera, the instance layouts and the lighting.
//
// Lengths are in render space (`RenderSpace` in draw_list.rs). A position called `from_eye` is
// camera-relative: its origin is the eye, and its axes are the world's.

struct ViewUniforms {
    eye: vec3f,
    near: f32,
    right: vec3f,
    tan_half_fov_x: f32,
    up: vec3f,
    tan_half_fov_y: f32,
    forward: vec3f,
    // The width of a pixel at a depth of 1.
    pixel_size: f32,
    // This shifts the grid so that its lines lie at round world coordinates.
    grid_offset: vec2f,
    grid_spacing: f32,
    ground_z: f32,
    // The radius over which the shadows of height_map.wgsl are blurred.
    shadow_blur: f32,
}

@group(0) @binding(0) var<uniform> view: ViewUniforms;

struct PosedInstance {
    // The centre is in xyz, and the radius in w.
    @location(0) sphere: vec4f,
    @location(1) rotation: vec4f,
    // Alpha is 1 for a wireframe, else 0.
    @location(2) color: vec4f,
}

struct ConeInstance {
    // Each end has its centre in xyz, and its radius in w.
    @location(0) a: vec4f,
    @location(1) b: vec4f,
    // Alpha is 1 for an unlit line, else 0.
    @location(2) color: vec4f,
}

struct TriangleInstance {
    @location(0) a: vec3f,
    @location(1) b: vec3f,
    @location(2) c: vec3f,
    // Alpha is the opacity.
    @location(3) color: vec4f,
}

// A position outside the clip volume. An instance is culled by putting all its vertices here.
const CULLED = vec4f(2.0, 2.0, 2.0, 1.0);

// Reversed Z with an infinite far plane: the stored depth is near / distance, which gives a
// floating-point depth buffer nearly uniform relative precision (Reed 2015, "Depth Precision
// Visualized").
fn project(from_eye: vec3f) -> vec4f {
    let x = dot(from_eye, view.right) / view.tan_half_fov_x;
    let y = dot(from_eye, view.up) / view.tan_half_fov_y;
    return vec4f(x, y, view.near, dot(from_eye, view.forward));
}

fn pixel_size_at(from_eye: vec3f) -> f32 {
    return max(dot(from_eye, view.forward), 0.0) * view.pixel_size;
}

// Rotates a vector by a unit quaternion.
fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

fn any_perpendicular(direction: vec3f) -> vec3f {
    let other = select(vec3f(0.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0), abs(direction.z) > 0.9);
    return normalize(cross(direction, other));
}

// The corners of a quad from -1 to 1, in the order of a triangle strip.
fn quad_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

fn triangle_vertex(triangle: TriangleInstance, index: u32) -> vec3f {
    return select(select(triangle.a, triangle.b, index == 1u), triangle.c, index == 2u);
}

// Blinn-Phong shading (Blinn 1977, "Models of light reflection for computer synthesized pictures").
// A hemispherical ambient term and a key light that moves with the camera leave no side dark.
// The input and the result are sRGB, which is approximated by a gamma of 2.2.
fn shade(color: vec3f, normal: vec3f, from_eye: vec3f) -> vec3f {
    return shade_with_gloss(color, normal, from_eye, 0.22);
}

// `gloss` is the brightness of the highlight.
fn shade_with_gloss(color: vec3f, normal: vec3f, from_eye: vec3f, gloss: f32) -> vec3f {
    let to_light = normalize(view.up * 0.75 - view.right * 0.45 - view.forward * 0.6);
    let diffuse = 0.36 + 0.15 * normal.z + 0.7 * max(dot(normal, to_light), 0.0);
    let half_vector = normalize(to_light - normalize(from_eye));
    let specular = gloss * pow(max(dot(normal, half_vector), 1e-4), 60.0);
    return pow(pow(max(color, vec3f(1e-4)), vec3f(2.2)) * diffuse + specular, vec3f(1.0 / 2.2));
}
