//! The outputs of a run, and the file formats of its main output.

use crate::error::CommandError;
use crate::output::Destination;
use std::fmt;

/// What an output holds. All but [`Frames`](Self::Frames) are always written as CSV.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutputKind {
    /// The motion of the objects: the main output, `--output`.
    Frames,
    /// `--events`.
    Events,
    /// `--readings`: the total energy, momentum and angular momentum.
    Readings,
    /// `--forces`: the force in each connection and joint.
    Forces,
}

impl fmt::Display for OutputKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Frames => "the frames",
            Self::Events => "the events",
            Self::Readings => "the readings",
            Self::Forces => "the forces",
        })
    }
}

/// The file format of the main output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OutputFormat {
    Csv,
    Glb,
    Picture(PictureFormat),
}

/// The formats that must be rendered, and so need the `viewer` feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PictureFormat {
    Png,
    Gif,
    Mp4,
}

impl OutputFormat {
    /// Chooses by the file extension, in any case. A stream with no extension gets CSV.
    pub fn from_destination(destination: &Destination) -> Result<Self, CommandError> {
        let extension = destination.name().extension();
        match extension.map(|it| it.to_string_lossy().to_ascii_lowercase()).as_deref() {
            Some("csv") => Ok(Self::Csv),
            Some("glb") => Ok(Self::Glb),
            Some("png") => Ok(Self::Picture(PictureFormat::Png)),
            Some("gif") => Ok(Self::Picture(PictureFormat::Gif)),
            Some("mp4") => Ok(Self::Picture(PictureFormat::Mp4)),
            None if !destination.is_file() => Ok(Self::Csv),
            _ => Err(CommandError::Usage(format!(
                "the ending of {destination} names no format that can be written; \
                 use .csv, .glb, .png, .gif or .mp4"
            ))),
        }
    }
}

impl PictureFormat {
    /// The size in pixels, if neither `--size` nor the scene's `window` gives one.
    pub fn default_size(self) -> [u32; 2] {
        if self == Self::Gif { [640, 360] } else { [1280, 720] }
    }
}
