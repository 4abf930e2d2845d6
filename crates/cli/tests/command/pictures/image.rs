//! Finds things of a known colour in a picture.

use std::{fs::File, io::BufReader, path::Path};

pub type Hue = fn([u8; 3]) -> bool;

pub const MAGENTA: Hue = |[r, g, b]| r > 90 && b > 90 && g < r / 2 && g < b / 2;
pub const GREEN: Hue = |[r, g, b]| g > 90 && r < g / 2 && b < g / 2;

#[derive(PartialEq)]
pub struct Image {
    pub width: usize,
    pub pixels: Vec<[u8; 3]>,
}

/// The pixels of one hue. Places are from the picture's middle, rightward and upward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    pub area: f64,
    /// Of the box round them.
    pub center: [f64; 2],
    pub size: [f64; 2],
}

impl Image {
    pub fn read_png(path: &Path) -> Self {
        let decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut bytes).unwrap().width as usize;
        Self { width, pixels: bytes.as_chunks().0.into() }
    }

    pub fn size(&self) -> [usize; 2] {
        [self.width, self.pixels.len() / self.width]
    }

    pub fn at(&self, [x, y]: [f64; 2]) -> [u8; 3] {
        let [width, height] = self.size().map(|side| side as f64);
        self.pixels[(height / 2.0 - y) as usize * self.width + (width / 2.0 + x) as usize]
    }

    pub fn find(&self, hue: Hue) -> Option<Patch> {
        let (mut least, mut most, mut area) = ([usize::MAX; 2], [0; 2], 0.0);
        for (index, _) in self.pixels.iter().enumerate().filter(|&(_, &pixel)| hue(pixel)) {
            for (axis, place) in [index % self.width, index / self.width].into_iter().enumerate() {
                (least[axis], most[axis]) = (least[axis].min(place), most[axis].max(place + 1));
            }
            area += 1.0;
        }
        (area > 0.0).then(|| {
            let [x, y] =
                [0, 1].map(|i| ((least[i] + most[i]) as f64 - self.size()[i] as f64) / 2.0);
            Patch { area, center: [x, -y], size: [0, 1].map(|i| (most[i] - least[i]) as f64) }
        })
    }
}

/// An edge may fall either side of a pixel.
#[track_caller]
pub fn assert_pixels(found: [f64; 2], expected: [f64; 2]) {
    let is_near = (0..2).all(|axis| (found[axis] - expected[axis]).abs() <= 2.0);
    assert!(is_near, "{found:?} is not {expected:?}");
}
