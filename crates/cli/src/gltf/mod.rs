//! The `.glb` export: a [`Recorder`] thins a run to keys, and `document` makes glTF of them.

mod axes;
mod document;
mod keys;
mod recorder;

use crate::frames::{USUAL_RATE, frame_times};
use crate::output::{Destination, PendingFile};
use anyhow::{Context, Result, ensure};
use motile_scene::{Scene, Stage};
pub use recorder::Recorder;
use recorder::{Recording, Track};
use std::io::{BufWriter, Write};
use std::{path::Path, time::Duration};

/// Runs a stage from time 0 to `end` and writes it to `path`, at the default tolerance. Returns what
/// the user should know of its accuracy.
///
/// `goes_on` is told each time reached. If it says no, this fails and leaves no file.
#[allow(dead_code, reason = "the window's export calls it")]
pub fn export(
    mut stage: Stage,
    end: Duration,
    path: &Path,
    mut goes_on: impl FnMut(Duration) -> bool,
) -> Result<Vec<String>> {
    let mut glb = Glb::create(Destination::new(path)?, &stage, None)?;
    let rate = if glb.recorder.wants_frames() { USUAL_RATE } else { f64::MIN_POSITIVE };
    for frame in frame_times(end, rate) {
        loop {
            let (time, max_steps) = glb.recorder.limit(frame, u64::MAX);
            stage.advance_toward(time, max_steps)?.for_each(|event| glb.recorder.note(&event));
            glb.recorder.sample(&stage);
            ensure!(goes_on(stage.time()), "the export was cancelled");
            if stage.time() >= frame {
                break;
            }
        }
    }
    let written = glb.write(&stage)?;
    written.commit()?;
    Ok(written.notes)
}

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
        let (stream, pending) = destination.open().with_context(|| cannot_write(&destination))?;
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
        .with_context(|| cannot_write(&destination))?;
        Ok(Written { notes: notes(stage.scene(), &recording), destination, pending })
    }
}

impl Written {
    pub fn commit(&self) -> Result<()> {
        let result = self.pending.as_ref().map_or(Ok(()), PendingFile::commit);
        result.with_context(|| cannot_write(&self.destination))
    }
}

fn cannot_write(destination: &Destination) -> String {
    format!("cannot write {destination}")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plain_function_writes_the_run_unless_it_is_cancelled() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("fall.glb");
        let scene = Scene::parse("global { gravity { 0 0 -10 } } object { }").unwrap();
        let (stage, end) = (Stage::new(scene).unwrap(), Duration::from_secs(2));
        assert!(export(stage.clone(), end, &path, |time| time < end / 2).is_err());
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        assert_eq!(export(stage, end, &path, |_| true).unwrap(), [""; 0]);

        let file = ::gltf::Gltf::open(path).unwrap();
        let channel = file.animations().next().unwrap().channels().next().unwrap();
        let reader = channel.reader(|_| file.blob.as_deref());
        assert_eq!(reader.read_inputs().unwrap().last(), Some(2.0));
        let Some(::gltf::animation::util::ReadOutputs::Translations(places)) =
            reader.read_outputs()
        else {
            panic!("the stone only falls");
        };
        assert_eq!(places.last(), Some([0.0, -20.0, 0.0]));
    }
}
