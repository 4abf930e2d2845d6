// Shadows fall straight down, and grow softer and paler with height. They are drawn first, as the
// greatest alpha at each pixel, and the backdrop is then dimmed by that alpha. So they need no
// shadow map, and are sharp at any zoom.

const SKY = vec3f(0.80, 0.86, 0.94);
const HAZE = vec3f(0.93, 0.945, 0.965);
const GROUND = vec3f(0.865, 0.875, 0.885);
const GRID = vec3f(0.52, 0.56, 0.62);

struct ShadowPoint {
    @builtin(position) clip: vec4f,
    // From the middle, where 1 is the outer edge.
    @location(0) offset: vec2f,
    // The share of the way in from the edge over which it fades.
    @location(1) softness: f32,
    @location(2) darkness: f32,
}

fn darkness_at(height: f32) -> f32 {
    return 0.12 + 0.26 / (1.0 + 6.0 * max(height, 0.0));
}

fn shadow_of(point: vec3f, radius: f32, way: vec2f, offset: vec2f) -> ShadowPoint {
    let height = point.z - view.ground;
    let below = vec3f(point.xy, view.ground) - view.eye;
    let blur = 0.012 * max(height, 0.0) + 0.15 * radius + pixel_at(below);
    let clip = project(below + vec3f(way * (radius + blur), 0.0));
    // What is thinner than its blur does not hide all of the light.
    let darkness = darkness_at(height) * clamp(radius / blur, 0.3, 1.0);
    let softness = min(2.0 * blur / (radius + blur), 1.0);
    return ShadowPoint(clip, offset, softness, select(darkness, 0.0, height < -radius - 0.01));
}

@vertex
fn solid_shadow(solid: Solid, @builtin(vertex_index) index: u32) -> ShadowPoint {
    let corner = square_corner(index);
    var out = shadow_of(solid.sphere.xyz, solid.sphere.w, corner, corner);
    out.darkness *= 1.0 - 0.6 * solid.color.a;
    return out;
}

@vertex
fn rod_shadow(rod: Rod, @builtin(vertex_index) index: u32) -> ShadowPoint {
    let corner = square_corner(index);
    let along = rod.b.xy - rod.a.xy;
    let across = vec2f(-along.y, along.x) / max(length(along), 1e-20);
    let end = select(rod.a, rod.b, corner.y > 0.0);
    var out = shadow_of(end.xyz, end.w, across * corner.x, vec2f(corner.x, 0.0));
    out.clip = select(out.clip, NOWHERE, rod.color.a > 0.5);
    return out;
}

@vertex
fn triangle_shadow(face: Face, @builtin(vertex_index) index: u32) -> ShadowPoint {
    let corner = face_corner(face, index);
    let height = corner.z - view.ground;
    let clip = project(vec3f(corner.xy, view.ground) - view.eye);
    return ShadowPoint(clip, vec2f(0.0), 1.0, select(darkness_at(height), 0.0, height < -0.01));
}

@fragment
fn shadow_color(in: ShadowPoint) -> @location(0) vec4f {
    let inside = smoothstep(0.0, 1.0, (1.0 - length(in.offset)) / in.softness);
    return vec4f(0.0, 0.0, 0.0, in.darkness * inside);
}

struct BackdropPoint {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn backdrop_corner(@builtin(vertex_index) index: u32) -> BackdropPoint {
    let corner = square_corner(index);
    let aside = view.right * corner.x * view.spread_x + view.up * corner.y * view.spread_y;
    return BackdropPoint(vec4f(corner, 0.0, 1.0), view.forward + aside);
}

// Lines a pixel wide at whole `cells`, which fade out before they crowd into a moiré.
fn grid_cover(cells: vec2f) -> f32 {
    let pixel = max(fwidth(cells), vec2f(1e-9));
    let lines = saturate(1.0 - abs(cells - round(cells)) / pixel) * saturate(1.3 - pixel * 7.0);
    return max(lines.x, lines.y);
}

@fragment
fn backdrop_color(in: BackdropPoint) -> @location(0) vec4f {
    let ray = normalize(in.ray);
    let range = (view.ground - view.eye.z) / select(ray.z, 1e-9, abs(ray.z) < 1e-9);
    let point = view.eye.xy + ray.xy * range;
    let cells = (point + view.grid_shift) / view.grid_spacing;
    let lines = max(0.35 * grid_cover(cells), 0.7 * grid_cover(cells / 10.0));
    let clearness = select(0.0, 1.0 - smoothstep(0.6, 3.5, length(point)), range > 0.0);
    let far = mix(HAZE, SKY, saturate(ray.z * 2.0));
    return vec4f(mix(far, mix(GROUND, GRID, lines), clearness), 1.0);
}
