//! The `.glb` export: a [`Recorder`] thins a run to keys, and `document` makes glTF of them.

mod axes;
mod document;
mod keys;
mod recorder;

use crate::output::{Destination, PendingFile};
use anyhow::{Context, Result};
use motile_scene::{Scene, Stage};
pub use recorder::Recorder;
use recorder::{Recording, Track};
use std::io::{BufWriter, Write};

/// A `.glb` in the making. Its file is opened first, so that a bad path fails before the run.
pub struct Glb {
    pub recorder: Recorder,
    destination: Destination,
    stream: Box<dyn Write>,
    pending: Option<PendingFile>,
}

/// A `.glb` that is safely written, but not yet in its place.
pub struct Written {
    /// Where 32 bits could not keep to the tolerance.
    pub notes: Vec<String>,
    destination: Destination,
    pending: Option<PendingFile>,
}

impl Glb {
    /// For a stage at time 0. `metres` is the tolerance.
    pub fn create(destination: Destination, stage: &Stage, metres: Option<f64>) -> Result<Self> {
        let (stream, pending) = destination.open().with_context(|| destination.write_failure())?;
        Ok(Self { recorder: Recorder::new(stage, metres), destination, stream, pending })
    }

    /// Writes the motion up to the stage's time.
    pub fn write(self, stage: &Stage) -> Result<Written> {
        let Self { recorder, destination, stream, pending } = self;
        let recording = recorder.finish(stage);
        let name = destination.name().file_stem().unwrap_or_default().to_string_lossy();
        document::write(
            stage.scene(),
            &recording,
            (&name, stage.time()),
            &mut BufWriter::new(stream),
        )
        .and_then(|()| Ok(pending.as_ref().map_or(Ok(()), PendingFile::sync)?))
        .with_context(|| destination.write_failure())?;
        Ok(Written { notes: notes(stage.scene(), &recording), destination, pending })
    }
}

impl Written {
    pub fn commit(&self) -> Result<()> {
        let result = self.pending.as_ref().map_or(Ok(()), PendingFile::commit);
        result.with_context(|| self.destination.write_failure())
    }
}

fn notes(scene: &Scene, recording: &Recording) -> Vec<String> {
    let worst = |error: fn(&Track) -> f64, tolerance: f64| {
        let errors = recording.tracks.iter().map(error).zip(scene.objects());
        errors.filter(|(error, _)| *error > tolerance).max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let place = worst(|track| track.places.error, recording.metres).map(|(metres, object)| {
        format!("the place of `{}` only within {metres:.1e} m", object.id())
    });
    let turn = worst(|track| track.turns.error, recording.radians).map(|(radians, object)| {
        format!(
            "the turn of `{}` only within {:.1e}°",
            object.id(),
            radians.to_degrees().min(180.0)
        )
    });
    let note = |loss| format!("glTF's 32-bit numbers and times keep {loss}");
    place.into_iter().chain(turn).map(note).collect()
}
