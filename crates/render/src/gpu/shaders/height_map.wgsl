// The shadows that shapes and surfaces cast and receive, from a shadow map (Williams 1978, "Casting curved
// shadows on curved surfaces"). The light is straight above, so the map holds heights.
//
// A scene without them does not use it. ground.wgsl has the shadows of everything else.

// The map covers this much of render space on each side of the origin. The scene needs 0.5.
const MAP_HALF_WIDTH = 0.75;
const MAP_HEIGHT_RANGE = 64.0;
const SHADOW_SAMPLES = 16;
const GOLDEN_ANGLE = 2.3999632;

@group(1) @binding(0) var height_map: texture_2d<f32>;

fn project_from_above(position: vec3f) -> vec4f {
    return vec4f(position.xy / MAP_HALF_WIDTH, 0.5 + position.z / MAP_HEIGHT_RANGE, 1.0);
}

struct DiscVaryings {
    @builtin(position) clip: vec4f,
    @location(0) offset: vec2f,
}

// A sphere or a marker is a disc at the height of its centre. A wireframe casts no shadow here.
@vertex
fn vs_disc_height(instance: PosedInstance, @builtin(vertex_index) index: u32) -> DiscVaryings {
    let corner = quad_corner(index);
    let clip = project_from_above(instance.sphere.xyz + vec3f(corner * instance.sphere.w, 0.0));
    return DiscVaryings(select(clip, CULLED, instance.color.a > 0.5), corner);
}

@fragment
fn fs_disc_height(in: DiscVaryings) {
    if dot(in.offset, in.offset) > 1.0 {
        discard;
    }
}

// The fraction of the light that a surface loses. It is averaged over a spiral of samples
// (percentage-closer filtering: Reeves, Salesin and Cook 1987). Each is compared with the surface's
// tangent plane, so that a slope does not shadow itself.
fn shadow_from_above(position: vec3f, normal: vec3f) -> f32 {
    let to_border = 1.0 - max(abs(position.x), abs(position.y)) / MAP_HALF_WIDTH;
    let strength = smoothstep(0.1, 0.6, normal.z) * saturate(10.0 * to_border);
    if strength <= 0.0 {
        return 0.0;
    }
    let texels = f32(textureDimensions(height_map).x);
    let texel_size = 2.0 * MAP_HALF_WIDTH / texels;
    let slope = -normal.xy / normal.z;
    let bias = texel_size * (0.5 + 1.5 * length(slope));
    let blur = max(view.shadow_blur, 2.0 * texel_size);
    var direction = vec2f(1.0, 0.0);
    let turn = mat2x2f(cos(GOLDEN_ANGLE), sin(GOLDEN_ANGLE), -sin(GOLDEN_ANGLE), cos(GOLDEN_ANGLE));
    var sum = 0.0;
    for (var index = 0; index < SHADOW_SAMPLES; index++) {
        let offset = direction * blur * sqrt((f32(index) + 0.5) / f32(SHADOW_SAMPLES));
        let texel = (position.xy + offset) * vec2f(1.0, -1.0) / texel_size + 0.5 * texels;
        let depth = textureLoad(height_map, vec2i(clamp(texel, vec2f(0.0), vec2f(texels - 1.0))), 0).x;
        let height = (depth - 0.5) * MAP_HEIGHT_RANGE - position.z - dot(slope, offset);
        sum += select(0.0, shadow_opacity(height), height > bias && depth > 0.0);
        direction = turn * direction;
    }
    return strength * sum / f32(SHADOW_SAMPLES);
}

struct GroundVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

// The part of the ground that the map covers.
@vertex
fn vs_ground_under_map(@builtin(vertex_index) index: u32) -> GroundVaryings {
    let position = vec3f(quad_corner(index) * MAP_HALF_WIDTH, view.ground_z);
    return GroundVaryings(project(position - view.eye), position);
}

@fragment
fn fs_mapped_shadow(in: GroundVaryings) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, shadow_from_above(in.position, vec3f(0.0, 0.0, 1.0)));
}
