//! Turns a drawing into pixels.

mod canvas;
mod layers;
mod pipelines;
mod readback;

pub use canvas::Canvas;

use crate::Error;
use pipelines::Pipelines;
use std::sync::{Arc, Mutex};

/// A graphics device with the shaders loaded.
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    /// The first error since the last [`check`](Self::check).
    failure: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// Needs no display.
    pub fn open() -> Result<Self, Error> {
        let instance = wgpu::Instance::new(instance_descriptor());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options));
        let adapter = adapter.map_err(|_| Error::NoDriver)?;
        let opened = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)));
        let (device, queue) = opened.map_err(|error| Error::Driver(error.to_string()))?;
        Self::new(device, queue)
    }

    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Result<Self, Error> {
        let failure = Arc::new(Mutex::new(None));
        let noted = Arc::clone(&failure);
        // Left alone, wgpu panics when it runs out of memory.
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            crate::lock(&noted).get_or_insert_with(|| error.to_string());
        }));
        let gpu = Self { pipelines: Pipelines::new(&device), device, queue, failure };
        gpu.check().map(|()| gpu)
    }

    fn check(&self) -> Result<(), Error> {
        crate::lock(&self.failure).take().map_or(Ok(()), |words| Err(Error::Driver(words)))
    }
}

pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    wgpu::InstanceDescriptor::new_without_display_handle_from_env()
}

/// Asks for all that the adapter has, as the defaults would refuse large pictures and scenes.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() }
}
