//! Brings a picture back from the graphics card.

use super::{Canvas, Gpu, canvas::buffer};
use crate::Error;
use std::{fmt::Display, sync::mpsc};

impl Canvas {
    /// Red, green and blue bytes for each pixel, in rows from the top.
    pub fn read(&self, gpu: &Gpu) -> Result<Vec<u8>, Error> {
        let [width, height] = self.size();
        let row_bytes = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let copy =
            buffer(gpu, u64::from(row_bytes) * u64::from(height), wgpu::BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let texture = self.picture.texture();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let target = wgpu::TexelCopyBufferInfo { buffer: &copy, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, texture.size());
        gpu.queue.submit([encoder.finish()]);
        gpu.check()?;

        let (sender, mapped) = mpsc::channel();
        copy.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
        mapped.recv().map_err(failed)?.map_err(failed)?;
        let bytes = copy.get_mapped_range(..).map_err(failed)?;

        let mut pixels = Vec::with_capacity(width as usize * height as usize * 3);
        for row in bytes.chunks(row_bytes as usize) {
            for pixel in &row.as_chunks::<4>().0[..width as usize] {
                pixels.extend_from_slice(&pixel[..3]);
            }
        }
        Ok(pixels)
    }
}

fn failed(error: impl Display) -> Error {
    Error::Driver(error.to_string())
}
