//! What the frames can be written as.

use crate::failure::Failure;
use crate::output::Destination;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Csv,
    Glb,
    Picture(Picture),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Picture {
    Png,
    Gif,
    Mp4,
}

impl Format {
    pub fn of(frames: &Destination) -> Result<Self, Failure> {
        let ending = frames.name().extension().map(|it| it.to_string_lossy().to_ascii_lowercase());
        match ending.as_deref() {
            Some("csv") => Ok(Self::Csv),
            Some("glb") => Ok(Self::Glb),
            Some("png") => Ok(Self::Picture(Picture::Png)),
            Some("gif") => Ok(Self::Picture(Picture::Gif)),
            Some("mp4") => Ok(Self::Picture(Picture::Mp4)),
            None if !frames.is_file() => Ok(Self::Csv),
            _ => Err(Failure::Usage(format!(
                "the ending of {frames} names no format that can be written; \
                 use .csv, .glb, .png, .gif or .mp4"
            ))),
        }
    }
}

impl Picture {
    /// Where neither `--size` nor the scene's `window` gives one.
    pub fn usual_size(self) -> [u32; 2] {
        if self == Self::Gif { [640, 360] } else { [1280, 720] }
    }
}
