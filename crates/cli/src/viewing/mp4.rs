//! A video, encoded by the user's ffmpeg.

use anyhow::{Context, Result, anyhow};
use std::io::{ErrorKind, Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::{ffi::OsString, fs::File, path::Path};

const NOT_FOUND: &str = "ffmpeg was not found, and .mp4 needs it; install it and put it on the \
    PATH (apt install ffmpeg, brew install ffmpeg, winget install ffmpeg), or write a .gif";

/// 4:2:0 in HD's colours is what every player and editor takes. The codec is left to ffmpeg,
/// which picks H.264 if it has it.
const OUTPUT_OPTIONS: &str = "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 \
    -color_primaries bt709 -color_trc bt709 -movflags +faststart -f mp4 -y";

/// ffmpeg is stopped if this is dropped before it is finished.
pub struct Mp4 {
    ffmpeg: Child,
    /// A file, as a pipe that nobody reads would fill up and stall it.
    complaints: File,
}

impl Mp4 {
    /// The sides must be even.
    pub fn new(file: &Path, [width, height]: [u32; 2], rate: f64) -> Result<Self> {
        // After `file:`, no name is taken for an option or for another protocol.
        let mut output = OsString::from("file:");
        output.push(file);
        let complaints = tempfile::tempfile_in(file.parent().unwrap_or(file))?;
        let started = Command::new("ffmpeg")
            .args("-loglevel error -f rawvideo -pixel_format rgb24".split(' '))
            .args(["-video_size", &format!("{width}x{height}"), "-framerate", &rate.to_string()])
            .args(["-i", "pipe:0"])
            .args(OUTPUT_OPTIONS.split(' '))
            .arg(output)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(complaints.try_clone()?)
            .spawn();
        match started {
            Err(error) if error.kind() == ErrorKind::NotFound => Err(anyhow!(NOT_FOUND)),
            started => Ok(Self { ffmpeg: started.context("cannot start ffmpeg")?, complaints }),
        }
    }

    pub fn add(&mut self, pixels: &[u8]) -> Result<()> {
        let input = self.ffmpeg.stdin.as_mut().context("ffmpeg has ended")?;
        // If it has stopped reading, its own words say more than the broken pipe.
        input.write_all(pixels).or_else(|error| {
            self.finish()?;
            Err(error).context("ffmpeg ended early")
        })
    }

    pub fn finish(&mut self) -> Result<()> {
        // Waiting closes its input.
        let status = self.ffmpeg.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut words = Vec::new();
        self.complaints.rewind()?;
        (&self.complaints).take(2000).read_to_end(&mut words)?;
        Err(anyhow!("ffmpeg failed ({status}): {}", String::from_utf8_lossy(&words).trim()))
    }
}

impl Drop for Mp4 {
    fn drop(&mut self) {
        _ = self.ffmpeg.kill();
        _ = self.ffmpeg.wait();
    }
}
