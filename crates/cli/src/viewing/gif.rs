//! An animated GIF, in which each frame holds only what has changed.

use anyhow::Result;
use color_quant::NeuQuant;
use std::collections::{BTreeSet, HashMap};
use std::{io::Write, time::Duration};

/// One index is kept for the pixels that show the frame before.
const COLORS: usize = 255;
/// In hundredths of a second. Browsers take anything shorter for a tenth.
const SHORTEST_DELAY: u128 = 2;
/// A pixel that changes by no more than this is left as it is.
const UNSEEN_CHANGE: u8 = 2;

type Pixel = [u8; 3];

pub struct Gif<W: Write> {
    encoder: gif::Encoder<W>,
    width: usize,
    /// Each pixel as it was when it was last written.
    shown: Vec<Pixel>,
    /// A frame is written when the next one tells how long it lasts. With its time in hundredths.
    waiting: Option<(gif::Frame<'static>, u128)>,
}

impl<W: Write> Gif<W> {
    pub fn new(writer: W, [width, height]: [u32; 2]) -> Result<Self> {
        let mut encoder = gif::Encoder::new(writer, width.try_into()?, height.try_into()?, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, width: width as usize, shown: Vec::new(), waiting: None })
    }

    pub fn add(&mut self, pixels: &[u8], time: Duration) -> Result<()> {
        let pixels = pixels.as_chunks().0;
        let has_changed = |&index: &usize| {
            let differs =
                |old: &Pixel| (0..3).any(|i| old[i].abs_diff(pixels[index][i]) > UNSEEN_CHANGE);
            self.shown.get(index).is_none_or(differs)
        };
        let changed: Vec<_> = (0..pixels.len()).filter(has_changed).collect();
        if !changed.is_empty() {
            self.shown.resize(pixels.len(), Pixel::default());
            changed.iter().for_each(|&index| self.shown[index] = pixels[index]);
            self.write_waiting(time)?;
            self.waiting = Some((self.patch(&changed), hundredths(time)));
        }
        Ok(())
    }

    /// The last frame lasts until `end`.
    pub fn finish(mut self, end: Duration) -> Result<W> {
        self.write_waiting(end)?;
        Ok(self.encoder.into_inner()?)
    }

    fn write_waiting(&mut self, until: Duration) -> Result<()> {
        let Some((mut frame, start)) = self.waiting.take() else { return Ok(()) };
        frame.delay =
            (hundredths(until) - start).max(SHORTEST_DELAY).try_into().unwrap_or(u16::MAX);
        Ok(self.encoder.write_frame(&frame)?)
    }

    /// The smallest rectangle round the pixels at these indices, which are in order.
    fn patch(&self, changed: &[usize]) -> gif::Frame<'static> {
        let columns = changed.iter().map(|index| index % self.width);
        let (left, right) = columns.fold((usize::MAX, 0), |(a, b), it| (a.min(it), b.max(it)));
        let (top, bottom) = (changed[0] / self.width, changed[changed.len() - 1] / self.width);
        let (width, height) = (right + 1 - left, bottom + 1 - top);

        let colors: Vec<_> = changed.iter().map(|&index| self.shown[index]).collect();
        let (mut palette, indices) = quantize(&colors);
        let clear = (palette.len() / 3) as u8;
        palette.extend([0; 3]);
        let mut buffer = vec![clear; width * height];
        for (at, index) in changed.iter().zip(indices) {
            buffer[(at / self.width - top) * width + at % self.width - left] = index;
        }
        gif::Frame {
            left: left as u16,
            top: top as u16,
            width: width as u16,
            height: height as u16,
            transparent: Some(clear),
            dispose: gif::DisposalMethod::Keep,
            palette: Some(palette),
            buffer: buffer.into(),
            ..Default::default()
        }
    }
}

/// Each time is rounded, and not each delay, so that the errors do not add up.
fn hundredths(time: Duration) -> u128 {
    (time.as_micros() + 5000) / 10_000
}

/// A palette, and an index into it for each pixel.
fn quantize(pixels: &[Pixel]) -> (Vec<u8>, Vec<u8>) {
    let colors =
        Vec::from_iter(BTreeSet::from_iter(pixels.chunk_by(|a, b| a == b).map(|run| run[0])));
    let opaque = |[r, g, b]: Pixel| [r, g, b, u8::MAX];
    let (palette, indices): (_, HashMap<Pixel, u8>) = if colors.len() <= COLORS {
        (colors.concat(), colors.iter().copied().zip(0..=u8::MAX).collect())
    } else {
        // The network must see some thousands of samples. Half go by area, for the backdrop's
        // sake, and half by distinct colour, or a small bright object would be washed out.
        let samples = (0..20_000_usize).flat_map(|n| {
            let pick = |from: &[Pixel]| opaque(from[n * from.len() / 20_000]);
            [pick(pixels), pick(&colors)]
        });
        let network = NeuQuant::new(1, COLORS, samples.collect::<Vec<_>>().as_flattened());
        let nearest = |&color: &Pixel| (color, network.index_of(&opaque(color)) as u8);
        (network.color_map_rgb(), colors.iter().map(nearest).collect())
    };
    (palette, pixels.iter().map(|pixel| indices[pixel]).collect())
}
