// Cubes, rods and triangles. Their vertices are worked out from their indices, so there is no mesh
// to store.

const ROD_SIDES = 8.0;

struct MeshPoint {
    @builtin(position) clip: vec4f,
    @location(0) seen: vec3f,
    // Zero for what is not lit. Without `centroid`, a rod thinner than a pixel would look dashed.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(flat) color: vec4f,
}

@vertex
fn cube_corner(solid: Solid, @builtin(vertex_index) index: u32) -> MeshPoint {
    let center = solid.sphere.xyz - view.eye;
    let half_side = max(solid.sphere.w, 1.2 * pixel_at(center));
    let side = index / 6u;
    let axis = vec3f(vec3u(side % 3u) == vec3u(0u, 1u, 2u));
    let normal = axis * select(1.0, -1.0, side >= 3u);
    // Two triangles: corners 0 1 2 and 1 2 3.
    let corner = square_corner(index % 3u + index % 6u / 3u);
    let own = normal + axis.yzx * corner.x + axis.zxy * corner.y;
    let seen = center + rotate(solid.rotation, own) * half_side;
    // The front, which faces +Y, is paler.
    let color = mix(solid.color.rgb, vec3f(1.0), select(0.0, 0.55, side == 1u));
    let clip = select(project(seen), NOWHERE, length(center) < half_side * 1.75);
    return MeshPoint(clip, seen, rotate(solid.rotation, normal), vec4f(color, 1.0));
}

@vertex
fn rod_corner(rod: Rod, @builtin(vertex_index) index: u32) -> MeshPoint {
    let span = length(rod.b.xyz - rod.a.xyz);
    let along = (rod.b.xyz - rod.a.xyz) / max(span, 1e-20);
    let side = perpendicular(select(vec3f(0.0, 0.0, 1.0), along, span > 0.0));
    let angle = radians(360.0) * f32(index >> 1u) / ROD_SIDES;
    let outward = side * cos(angle) + cross(along, side) * sin(angle);
    let end = select(rod.a, rod.b, (index & 1u) == 1u);
    let center = end.xyz - view.eye;
    let seen = center + outward * max(end.w, 0.6 * pixel_at(center));
    let normal = outward + along * (rod.a.w - rod.b.w) / max(span, 1e-6);
    return MeshPoint(project(seen), seen, normal * (1.0 - rod.color.a), vec4f(rod.color.rgb, 1.0));
}

@vertex
fn triangle_corner(face: Face, @builtin(vertex_index) index: u32) -> MeshPoint {
    let seen = face_corner(face, index) - view.eye;
    let normal = cross(normalize(face.b - face.a), normalize(face.c - face.a));
    return MeshPoint(project(seen), seen, faceForward(normal, seen, normal), face.color);
}

@fragment
fn mesh_color(in: MeshPoint) -> @location(0) vec4f {
    if all(in.normal == vec3f(0.0)) {
        return in.color;
    }
    return vec4f(shade(in.color.rgb, normalize(in.normal), in.seen), in.color.a);
}
