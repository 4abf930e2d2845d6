//! The shaders, set up once for each layer.

use super::layers::{Finish, LAYERS, Layer, List};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, ColorWrites, TextureFormat};

/// The shaders write sRGB themselves, which is what both egui and image files take.
pub const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// The one count that every driver supports.
pub const SAMPLES: u32 = 4;

const SHADERS: &str = concat!(
    include_str!("shaders/common.wgsl"),
    include_str!("shaders/ground.wgsl"),
    include_str!("shaders/meshes.wgsl"),
    include_str!("shaders/spheres.wgsl"),
);

pub struct Pipelines {
    pub view_layout: wgpu::BindGroupLayout,
    pub by_layer: [wgpu::RenderPipeline; LAYERS.len()],
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let source = wgpu::ShaderSource::Wgsl(SHADERS.into());
        let module =
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let view_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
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
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&view_layout)],
            ..Default::default()
        });
        let by_layer = LAYERS.each_ref().map(|layer| pipeline(device, &module, &layout, layer));
        Self { view_layout, by_layer }
    }
}

fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    layer: &Layer,
) -> wgpu::RenderPipeline {
    let (fragment_shader, blend, write_mask) = blending(layer.finish);
    let is_behind_all = matches!(layer.finish, Finish::Shadow | Finish::Backdrop);
    let buffers = layer.list.map(List::layout).map(Some);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(layer.vertex_shader),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(layer.vertex_shader),
            compilation_options: Default::default(),
            buffers: buffers.as_slice(),
        },
        primitive: wgpu::PrimitiveState { topology: layer.topology, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(matches!(layer.finish, Finish::Sphere | Finish::Opaque)),
            depth_compare: Some(match is_behind_all {
                true => wgpu::CompareFunction::Always,
                false => wgpu::CompareFunction::Greater,
            }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState {
            count: SAMPLES,
            mask: !0,
            alpha_to_coverage_enabled: layer.finish == Finish::Sphere,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment_shader),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { format: COLOR, blend, write_mask })],
        }),
        multiview_mask: None,
        cache: None,
    })
}

/// The backdrop leaves alpha at 1, and nothing after it writes there.
fn blending(finish: Finish) -> (&'static str, Option<BlendState>, ColorWrites) {
    let darkest = BlendComponent {
        src_factor: BlendFactor::One,
        dst_factor: BlendFactor::One,
        operation: BlendOperation::Max,
    };
    let dimmed =
        BlendComponent { src_factor: BlendFactor::OneMinusDstAlpha, ..BlendComponent::REPLACE };
    let blend = |color, alpha| Some(BlendState { color, alpha });
    match finish {
        Finish::Shadow => ("shadow_color", blend(darkest, darkest), ColorWrites::ALL),
        Finish::Backdrop => {
            ("backdrop_color", blend(dimmed, BlendComponent::REPLACE), ColorWrites::ALL)
        }
        Finish::Sphere => ("sphere_color", None, ColorWrites::COLOR),
        Finish::Opaque => ("mesh_color", None, ColorWrites::COLOR),
        Finish::Clear => ("mesh_color", Some(BlendState::ALPHA_BLENDING), ColorWrites::COLOR),
    }
}
