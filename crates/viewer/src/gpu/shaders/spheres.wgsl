// A sphere is a square that faces the eye, on which each pixel casts a ray. So it is round at any
// size, and costs four vertices.

const SMALLEST_RADIUS_IN_PIXELS = 1.5;
const WIRES_PER_TURN = 12.0;

struct SpherePoint {
    @builtin(position) clip: vec4f,
    @location(0) seen: vec3f,
    @location(1) @interpolate(flat) sphere: vec4f,
    @location(2) @interpolate(flat) rotation: vec4f,
    @location(3) @interpolate(flat) color: vec4f,
}

struct SphereHit {
    // Alpha is the share of the pixel that is covered.
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

@vertex
fn sphere_corner(solid: Solid, @builtin(vertex_index) index: u32) -> SpherePoint {
    let center = solid.sphere.xyz - view.eye;
    let radius = max(solid.sphere.w, SMALLEST_RADIUS_IN_PIXELS * pixel_at(center));
    let range = length(center);
    var out = SpherePoint(NOWHERE, center, vec4f(center, radius), solid.rotation, solid.color);
    // A camera inside a sphere, as a mounted one is, sees out.
    if range > radius * 1.001 {
        let side = perpendicular(center / range);
        let corner = square_corner(index);
        // The radius of the cone of tangents, where it passes the centre.
        let reach = radius / sqrt(1.0 - (radius / range) * (radius / range)) + pixel_at(center);
        out.seen += (side * corner.x + cross(center / range, side) * corner.y) * reach;
        out.clip = project(out.seen);
    }
    return out;
}

// How much of a pixel, `blur` radians wide, lies on a meridian or a parallel.
fn wire_cover(own: vec3f, blur: f32) -> f32 {
    let gap = radians(360.0) / WIRES_PER_TURN;
    let angles = vec2f(atan2(own.y, own.x), asin(clamp(own.z, -1.0, 1.0))) / gap;
    let away = abs(angles - round(angles)) * gap * vec2f(length(own.xy), 1.0);
    return saturate(1.2 - min(away.x, away.y) / blur);
}

@fragment
fn sphere_color(in: SpherePoint) -> SphereHit {
    let center = in.sphere.xyz;
    let radius = in.sphere.w;
    let ray = normalize(in.seen);
    let along = dot(center, ray);
    let miss = length(center - ray * along);
    let pixel = max(along, radius * 1e-3) * view.pixel;
    var cover = saturate((radius - miss) / pixel + 0.5);
    let half_chord = sqrt(max((radius - miss) * (radius + miss), 0.0));
    var hit = ray * (along - half_chord);
    let normal = normalize(hit - center);
    let undo = vec4f(-in.rotation.xyz, in.rotation.w);
    let own = rotate(undo, normal);
    let blur = pixel / radius;

    // Alternate eighths are darker, which shows spin about any axis.
    let sides = clamp(own / blur, vec3f(-1.0), vec3f(1.0));
    var color = shade(in.color.rgb * (0.92 + 0.08 * sides.x * sides.y * sides.z), normal, hit);
    if in.color.a > 0.5 {
        let far_hit = ray * (along + half_chord);
        let front = max(wire_cover(own, blur), saturate(1.7 - (radius - miss) / pixel));
        let back = wire_cover(rotate(undo, normalize(far_hit - center)), blur) * 0.5;
        hit = select(hit, far_hit, back > front);
        cover *= max(front, back);
        color = in.color.rgb * 0.85;
    }
    if cover <= 0.0 {
        discard;
    }
    return SphereHit(vec4f(color, cover), view.near / max(dot(hit, view.forward), view.near));
}
