//! The render pipelines: the shaders, blend state and depth state of each draw batch.

use super::batches::{BATCHES, BatchMaterial, DrawBatch, InstanceKind, SHAPE_VERTEX_LAYOUT};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, ColorWrites, TextureFormat};

/// This is not an `Srgb` format, because the shaders encode sRGB themselves.
pub const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
/// WebGPU guarantees only the sample counts 1 and 4.
pub const MSAA_SAMPLES: u32 = 4;

const SHADERS: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/ground.wgsl"),
    include_str!("shaders/height_map.wgsl"),
    include_str!("shaders/meshes.wgsl"),
    include_str!("shaders/shapes.wgsl"),
    include_str!("shaders/soft_bodies.wgsl"),
    include_str!("shaders/spheres.wgsl"),
);

pub struct Pipelines {
    pub bind_group_layout: wgpu::BindGroupLayout,
    pub height_map_layout: wgpu::BindGroupLayout,
    pub by_batch: [wgpu::RenderPipeline; BATCHES.len()],
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let source = wgpu::ShaderSource::Wgsl(SHADERS.into());
        let module =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let bind_group_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            }],
        });
        let height_map_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::FRAGMENT,
                // GLSL cannot load from a depth texture, so the map is bound as plain floats.
                ty: wgpu::BindingType::Texture {
                    sample_type: wgpu::TextureSampleType::Float { filterable: false },
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled: false,
                },
                count: None,
            }],
        });
        let groups = [Some(&bind_group_layout), Some(&height_map_layout)];
        let [height_layout, image_layout] = [&groups[..1], &groups].map(|bind_group_layouts| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts,
                ..Default::default()
            })
        });
        let by_batch = BATCHES.each_ref().map(|batch| {
            let is_height = batch.material.writes_height_map();
            create_pipeline(
                device,
                &module,
                if is_height { &height_layout } else { &image_layout },
                batch,
            )
        });
        Self { bind_group_layout, height_map_layout, by_batch }
    }
}

fn create_pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    batch: &DrawBatch,
) -> wgpu::RenderPipeline {
    let (fragment_shader, blend, write_mask) = fragment_state(batch.material);
    let skips_depth_test = matches!(
        batch.material,
        BatchMaterial::Shadow | BatchMaterial::MappedShadow | BatchMaterial::Background
    );
    let is_height = batch.material.writes_height_map();
    let is_shape = batch.instances == Some(InstanceKind::Shapes);
    let layouts =
        [batch.instances.map(InstanceKind::layout), is_shape.then_some(SHAPE_VERTEX_LAYOUT)];
    let buffers: Vec<_> = layouts.into_iter().filter(Option::is_some).collect();
    let target = [Some(wgpu::ColorTargetState { format: COLOR_FORMAT, blend, write_mask })];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(batch.vertex_shader),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(batch.vertex_shader),
            compilation_options: Default::default(),
            buffers: &buffers,
        },
        primitive: wgpu::PrimitiveState {
            topology: batch.topology,
            // Culling also lets a camera see out of the shape that it is mounted in.
            cull_mode: is_shape.then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(
                !skips_depth_test && batch.material != BatchMaterial::Translucent,
            ),
            depth_compare: Some(match skips_depth_test {
                true => wgpu::CompareFunction::Always,
                // With reversed Z, a greater depth is nearer. In the height map it is higher.
                false => wgpu::CompareFunction::Greater,
            }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState {
            count: if is_height { 1 } else { MSAA_SAMPLES },
            mask: !0,
            alpha_to_coverage_enabled: batch.material == BatchMaterial::SphereImpostor,
        },
        fragment: fragment_shader.map(|entry_point| wgpu::FragmentState {
            module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            targets: if is_height { &[] } else { &target },
        }),
        multiview_mask: None,
        cache: None,
    })
}

/// The fragment shader, the blend state and the write mask of a material.
///
/// Shadows accumulate in the alpha channel. The background is darkened by that alpha and then sets
/// it to 1, and later batches do not write it.
fn fragment_state(
    material: BatchMaterial,
) -> (Option<&'static str>, Option<BlendState>, ColorWrites) {
    let max = BlendComponent {
        src_factor: BlendFactor::One,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Max,
    };
    let darkened_by_shadow =
        BlendComponent { src_factor: BlendFactor::OneMinusDstAlpha, ..BlendComponent::REPLACE };
    let blend = |color, alpha| Some(BlendState { color, alpha });
    match material {
        BatchMaterial::ShapeHeight => (None, None, ColorWrites::empty()),
        BatchMaterial::DiscHeight => (Some("fs_disc_height"), None, ColorWrites::empty()),
        BatchMaterial::MappedShadow => {
            (Some("fs_mapped_shadow"), blend(max, max), ColorWrites::ALL)
        }
        BatchMaterial::Shadow => (Some("fs_shadow"), blend(max, max), ColorWrites::ALL),
        BatchMaterial::Background => (
            Some("fs_background"),
            blend(darkened_by_shadow, BlendComponent::REPLACE),
            ColorWrites::ALL,
        ),
        BatchMaterial::Shape => (Some("fs_shape"), None, ColorWrites::COLOR),
        BatchMaterial::Surface => (Some("fs_surface"), None, ColorWrites::COLOR),
        BatchMaterial::SphereImpostor => (Some("fs_sphere"), None, ColorWrites::COLOR),
        BatchMaterial::Opaque => (Some("fs_mesh"), None, ColorWrites::COLOR),
        BatchMaterial::Translucent => {
            (Some("fs_mesh"), Some(BlendState::ALPHA_BLENDING), ColorWrites::COLOR)
        }
    }
}
