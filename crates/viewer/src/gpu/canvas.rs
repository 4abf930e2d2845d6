//! A picture on the graphics card, and the buffers that it is drawn from.

use super::Gpu;
use super::layers::{LAYERS, List, draw_calls};
use super::pipelines::{COLOR, DEPTH, SAMPLES};
use crate::Error;
use crate::camera::Lens;
use crate::drawing::{Drawing, Setting};
use wgpu::{BufferUsages, TextureUsages};

/// In a setting's units. Reversed depth loses nothing by its being small.
const NEAR: f32 = 1e-5;

pub struct Canvas {
    /// The finished picture.
    pub picture: wgpu::TextureView,
    samples: wgpu::TextureView,
    depths: wgpu::TextureView,
    view: wgpu::Buffer,
    binding: wgpu::BindGroup,
    /// One for each [`List`]. They only grow.
    lists: [wgpu::Buffer; List::ALL.len()],
}

impl Canvas {
    pub fn new(gpu: &Gpu, size: [u32; 2]) -> Result<Self, Error> {
        let most = gpu.device.limits().max_texture_dimension_2d;
        if size.iter().any(|side| !(1..=most).contains(side)) {
            return Err(Error::Size { size, most });
        }
        let texture = |format, sample_count, usage| {
            let descriptor = wgpu::TextureDescriptor {
                label: None,
                size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: TextureUsages::RENDER_ATTACHMENT | usage,
                view_formats: &[],
            };
            gpu.device.create_texture(&descriptor).create_view(&Default::default())
        };
        let view = buffer(gpu, size_of::<ViewBlock>() as u64, BufferUsages::UNIFORM);
        let canvas = Self {
            picture: texture(COLOR, 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC),
            samples: texture(COLOR, SAMPLES, TextureUsages::empty()),
            depths: texture(DEPTH, SAMPLES, TextureUsages::empty()),
            binding: gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &gpu.pipelines.view_layout,
                entries: &[wgpu::BindGroupEntry { binding: 0, resource: view.as_entire_binding() }],
            }),
            view,
            lists: List::ALL.map(|_| buffer(gpu, 4, BufferUsages::VERTEX)),
        };
        gpu.check().map(|()| canvas)
    }

    pub fn size(&self) -> [u32; 2] {
        [self.picture.texture().width(), self.picture.texture().height()]
    }

    /// Sends a drawing to the card.
    pub fn load(&mut self, gpu: &Gpu, drawing: &Drawing) -> Result<(), Error> {
        for (list, stored) in List::ALL.into_iter().zip(&mut self.lists) {
            let bytes = list.bytes(drawing);
            let needed = bytes.len() as u64;
            if needed > stored.size() {
                let roomy = (needed + needed / 4).min(gpu.device.limits().max_buffer_size);
                *stored = buffer(gpu, roomy.max(needed), BufferUsages::VERTEX);
            }
            gpu.queue.write_buffer(stored, 0, bytes);
        }
        gpu.check()
    }

    /// Paints the drawing that was loaded last.
    pub fn paint(&self, gpu: &Gpu, drawing: &Drawing, lens: &Lens) -> Result<(), Error> {
        let view = view_block(&drawing.setting, lens, self.size());
        gpu.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.samples,
                depth_slice: None,
                resolve_target: Some(&self.picture),
                ops: cleared_to(wgpu::Color::TRANSPARENT),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depths,
                depth_ops: Some(cleared_to(0.0)),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.binding, &[]);
        for (index, instances) in draw_calls(drawing) {
            pass.set_pipeline(&gpu.pipelines.by_layer[index]);
            if let Some(list) = LAYERS[index].list {
                pass.set_vertex_buffer(0, self.lists[list as usize].slice(..));
            }
            pass.draw(0..LAYERS[index].vertices, 0..instances);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
        gpu.check()
    }
}

pub(super) fn buffer(gpu: &Gpu, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    gpu.device.create_buffer(&descriptor)
}

fn cleared_to<T>(value: T) -> wgpu::Operations<T> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Discard }
}

/// `View` in `common.wgsl`.
type ViewBlock = [[f32; 4]; 5];

fn view_block(setting: &Setting, lens: &Lens, [_, height]: [u32; 2]) -> ViewBlock {
    let row = |vector: glam::DVec3, last: f64| vector.extend(last).as_vec4().to_array();
    let [right, forward, up] = lens.axes();
    let spacing = setting.grid_spacing();
    let shift = setting.origin.map(|part| part.rem_euclid(spacing * 10.0)).with_z(spacing);
    [
        row((lens.eye - setting.origin) / setting.unit, NEAR.into()),
        row(right, lens.spread.x),
        row(up, lens.spread.y),
        row(forward, 2.0 * lens.spread.y / f64::from(height)),
        row(shift / setting.unit, (setting.ground - setting.origin.z) / setting.unit),
    ]
}
