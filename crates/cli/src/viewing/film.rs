//! A picture or a moving picture of a run.

use super::{gif::Gif, mp4::Mp4};
use crate::format::Picture;
use crate::output::{Destination, PendingFile};
use anyhow::{Context, Result};
use motile_scene::Stage;
use motile_viewer::{Studio, View};
use std::io::{BufWriter, Write};
use std::time::Duration;

type Stream = BufWriter<Box<dyn Write>>;

pub struct Film {
    /// First, so that ffmpeg is stopped before its file is deleted.
    encoder: Encoder,
    studio: Studio,
    view: View,
    size: [u32; 2],
    rate: f64,
    destination: Destination,
    pending: Option<PendingFile>,
}

enum Encoder {
    Png(Stream),
    Gif(Box<Gif<Stream>>),
    Mp4(Mp4),
}

impl Film {
    /// Whatever is missing is found before `view` is called, as that may take a while.
    pub fn create(
        format: Picture,
        destination: Destination,
        size: [u32; 2],
        rate: f64,
        view: impl FnOnce() -> View,
    ) -> Result<Self> {
        // A video shares each colour between two pixels by two.
        let size =
            if format == Picture::Mp4 { size.map(|it| it.next_multiple_of(2)) } else { size };
        let studio = Studio::new(size)?;
        let open = || {
            let (stream, pending) = destination.open()?;
            let encoder = match format {
                Picture::Png => Encoder::Png(BufWriter::new(stream)),
                Picture::Gif => Encoder::Gif(Box::new(Gif::new(BufWriter::new(stream), size)?)),
                Picture::Mp4 => {
                    let file = pending.as_ref().context("a video needs a file, and not a pipe")?;
                    Encoder::Mp4(Mp4::new(file, size, rate)?)
                }
            };
            anyhow::Ok((encoder, pending))
        };
        let (encoder, pending) = open().with_context(|| destination.write_failure())?;
        Ok(Self { encoder, studio, view: view(), size, rate, destination, pending })
    }

    /// A still picture wants only the end.
    pub fn wants_frames(&self) -> bool {
        !matches!(self.encoder, Encoder::Png(_))
    }

    pub fn write_frame(&mut self, stage: &Stage) -> Result<()> {
        let result = match &mut self.encoder {
            Encoder::Png(_) => Ok(()),
            Encoder::Gif(gif) => gif.add(&self.studio.draw(stage, &mut self.view)?, stage.time()),
            Encoder::Mp4(mp4) => mp4.add(&self.studio.draw(stage, &mut self.view)?),
        };
        result.with_context(|| self.destination.write_failure())
    }

    /// Ends it at the stage's time. The file is then safely written, but not yet in its place.
    pub fn finish(mut self, stage: &Stage) -> Result<(Destination, Option<PendingFile>)> {
        let result = match self.encoder {
            Encoder::Png(stream) => {
                write_png(stream, self.size, &self.studio.draw(stage, &mut self.view)?)
            }
            Encoder::Gif(gif) => {
                let last = Duration::try_from_secs_f64(self.rate.recip()).unwrap_or(Duration::MAX);
                gif.finish(stage.time().saturating_add(last)).and_then(|mut it| Ok(it.flush()?))
            }
            Encoder::Mp4(mut mp4) => mp4.finish(),
        };
        result
            .and_then(|()| Ok(self.pending.as_ref().map_or(Ok(()), PendingFile::sync)?))
            .with_context(|| self.destination.write_failure())?;
        Ok((self.destination, self.pending))
    }
}

fn write_png(mut stream: Stream, [width, height]: [u32; 2], pixels: &[u8]) -> Result<()> {
    let mut encoder = png::Encoder::new(&mut stream, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(stream.flush()?)
}
