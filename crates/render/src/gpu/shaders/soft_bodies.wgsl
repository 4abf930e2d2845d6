// Tubes and smooth surfaces. As in meshes.wgsl, each vertex is generated from its instance.

// The first three fields are those of ConeInstance, so a tube casts a cone's shadow.
struct TubeInstance {
    @location(0) a: vec4f,
    @location(1) b: vec4f,
    @location(2) color: vec4f,
    // Each turns Z to the tube's direction at that end.
    @location(3) frame_a: vec4f,
    @location(4) frame_b: vec4f,
    @location(5) min_pixels: f32,
}

struct SurfaceInstance {
    @location(0) a: vec3f,
    @location(1) b: vec3f,
    @location(2) c: vec3f,
    // The w of each is 1 if the vertices run counter-clockwise about the normals, else -1.
    @location(3) normal_a: vec4f,
    @location(4) normal_b: vec4f,
    @location(5) normal_c: vec4f,
    @location(6) color_a: vec4f,
    @location(7) color_b: vec4f,
    @location(8) color_c: vec4f,
}

struct SurfaceVaryings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) position: vec3f,
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    // The barycentric coordinates of the first vertex and of the last.
    @location(2) weights: vec2f,
    @location(3) @interpolate(flat) color_a: vec3f,
    @location(4) @interpolate(flat) color_b: vec3f,
    @location(5) @interpolate(flat) color_c: vec3f,
}

@vertex
fn vs_tube(tube: TubeInstance, @builtin(vertex_index) index: u32) -> MeshVaryings {
    let is_second = (index & 1u) == 1u;
    let end = select(tube.a, tube.b, is_second);
    let frame = normalize(select(tube.frame_a, tube.frame_b, is_second));
    let angle = radians(360.0) * f32(index >> 1u) / CONE_SIDES;
    let radial = rotate(frame, vec3f(cos(angle), sin(angle), 0.0));
    let center = end.xyz - view.eye;
    let from_eye = center + radial * max(end.w, tube.min_pixels * pixel_size_at(center));
    // The radius changes only in the dome at an end.
    let slope = (tube.a.w - tube.b.w) / max(length(tube.b.xyz - tube.a.xyz), 1e-9);
    let normal = radial + rotate(frame, vec3f(0.0, 0.0, slope));
    return MeshVaryings(project(from_eye), from_eye, normal, vec4f(tube.color.rgb, 1.0));
}

fn pick_corner(a: vec3f, b: vec3f, c: vec3f, index: u32) -> vec3f {
    return select(select(a, b, index == 1u), c, index == 2u);
}

@vertex
fn vs_surface(face: SurfaceInstance, @builtin(vertex_index) index: u32) -> SurfaceVaryings {
    let position = pick_corner(face.a, face.b, face.c, index);
    let normal = pick_corner(face.normal_a.xyz, face.normal_b.xyz, face.normal_c.xyz, index);
    // The flat triangle decides which side is seen. The smooth normal would flip near a silhouette.
    let front = cross(normalize(face.b - face.a), normalize(face.c - face.a)) * face.normal_a.w;
    let side = select(1.0, -1.0, dot(front, face.a - view.eye) > 0.0);
    return SurfaceVaryings(
        project(position - view.eye),
        position,
        normal * side,
        vec2f(vec2u(index) == vec2u(0u, 2u)),
        face.color_a.rgb,
        face.color_b.rgb,
        face.color_c.rgb,
    );
}

@vertex
fn vs_surface_height(
    face: SurfaceInstance,
    @builtin(vertex_index) index: u32,
) -> @builtin(position) vec4f {
    return project_from_above(pick_corner(face.a, face.b, face.c, index));
}

@fragment
fn fs_surface(in: SurfaceVaryings) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    // Each point has the colour of the nearest object of the grid, so stripes have sharp edges.
    let nearness = saturate((in.weights - 0.5) / max(fwidth(in.weights), vec2f(1e-6)) + 0.5);
    let base = mix(mix(in.color_b, in.color_a, nearness.x), in.color_c, nearness.y);
    // The surface bends away from its tangent plane, so without the lift it would shadow itself.
    let lifted = in.position + vec3f(0.0, 0.0, view.shadow_blur);
    let color = shade_with_gloss(base, normal, in.position - view.eye, 0.04);
    return vec4f(color * (1.0 - shadow_from_above(lifted, normal)), 1.0);
}
