//! A video, encoded by the user's ffmpeg.

use crate::output::PendingFile;
use anyhow::{Context, Result, anyhow, bail};
use shared_child::SharedChild;
use std::io::{ErrorKind, Read, Seek, Write};
use std::process::{ChildStdin, Command, Stdio};
use std::{ffi::OsString, fs::File, path::Path, sync::Arc};

const NOT_FOUND: &str = "ffmpeg was not found, and .mp4 needs it; install it and put it on the \
    PATH (apt install ffmpeg, brew install ffmpeg, winget install ffmpeg), or write a .gif";

/// 4:2:0 in HD's colours is what every player and editor takes. The codec is left to ffmpeg,
/// which picks H.264 if it has it.
const OUTPUT_OPTIONS: &str = "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 \
    -color_primaries bt709 -color_trc bt709 -movflags +faststart -f mp4 -y";

/// ffmpeg is stopped if this is dropped before it is finished.
pub struct Mp4 {
    ffmpeg: Arc<SharedChild>,
    input: Option<ChildStdin>,
    /// A file, as a pipe that nobody reads would fill up and stall it.
    complaints: File,
}

impl Mp4 {
    /// The sides must be even.
    pub fn new(file: &PendingFile, [width, height]: [u32; 2], rate: f64) -> Result<Self> {
        let complaints = tempfile::tempfile_in(file.folder())?;
        let start = |path: &Path| {
            // After `file:`, no name is taken for an option or for another protocol.
            let mut output = OsString::from("file:");
            output.push(path);
            let mut command = Command::new("ffmpeg");
            command
                .args("-loglevel error -f rawvideo -pixel_format rgb24".split(' '))
                .args(["-video_size", &format!("{width}x{height}")])
                .args(["-framerate", &rate.to_string(), "-i", "pipe:0"])
                .args(OUTPUT_OPTIONS.split(' '))
                .arg(output)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(complaints.try_clone()?);
            SharedChild::spawn(&mut command).map(Arc::new)
        };
        let ffmpeg = match file.hand_to(start, stop) {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!(NOT_FOUND),
            started => started.context("cannot start ffmpeg")?,
        };
        Ok(Self { input: ffmpeg.take_stdin(), ffmpeg, complaints })
    }

    pub fn add(&mut self, pixels: &[u8]) -> Result<()> {
        let input = self.input.as_mut().context("ffmpeg has ended")?;
        // If it has stopped reading, its own words say more than the broken pipe.
        input.write_all(pixels).or_else(|error| {
            self.finish()?;
            Err(error).context("ffmpeg ended early")
        })
    }

    pub fn finish(&mut self) -> Result<()> {
        self.input = None;
        let status = self.ffmpeg.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut words = Vec::new();
        self.complaints.rewind()?;
        (&self.complaints).take(2000).read_to_end(&mut words)?;
        let words = String::from_utf8_lossy(&words);
        let colon = if words.trim().is_empty() { "" } else { ": " };
        Err(anyhow!("ffmpeg failed ({status}){colon}{}", words.trim()))
    }
}

impl Drop for Mp4 {
    fn drop(&mut self) {
        stop(&self.ffmpeg);
    }
}

fn stop(ffmpeg: &Arc<SharedChild>) {
    _ = ffmpeg.kill();
    _ = ffmpeg.wait();
}
