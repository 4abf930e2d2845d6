//! The open outputs of a run. This is the one place that dispatches to the writer of each format.

use super::config::RunConfig;
use crate::args::RunArgs;
use crate::csv::CsvWriter;
use crate::format::{OutputFormat, OutputKind};
use crate::glb::GlbWriter;
use crate::output::OutputHandle;
use crate::viewing::{PictureWriter, View};
use anyhow::Result;
use motile_gltf::PrecisionLoss;
use motile_scene::{RunError, Stage};
use std::{iter, time::Duration};

/// At most one of `glb` and `pictures` is set, since each is the main output.
pub struct OutputWriters {
    csv: Vec<CsvWriter>,
    glb: Option<GlbWriter>,
    pictures: Option<PictureWriter>,
}

pub enum AdvanceError {
    Simulation(RunError),
    /// The events could not be written.
    Write(anyhow::Error),
}

impl From<RunError> for AdvanceError {
    fn from(error: RunError) -> Self {
        Self::Simulation(error)
    }
}

impl OutputWriters {
    /// Opens every output. `view` overrides the scene's camera for pictures.
    pub fn create(
        args: &RunArgs,
        config: RunConfig,
        stage: &Stage,
        end: Duration,
        view: Option<View>,
    ) -> Result<Self> {
        let RunConfig { main_output, format, extra_outputs: mut csv_outputs, frame_rate } = config;
        let (mut glb, mut pictures) = (None, None);
        match format {
            OutputFormat::Csv => csv_outputs.insert(0, (OutputKind::Frames, main_output)),
            OutputFormat::Glb => glb = Some(GlbWriter::create(main_output, stage, args.tolerance)?),
            OutputFormat::Picture(format) => {
                let size = args.size.or(stage.scene().graphics().window());
                let size = size.unwrap_or(format.default_size());
                let view = || view.unwrap_or_else(|| View::new(stage, end));
                pictures =
                    Some(PictureWriter::create(format, main_output, size, frame_rate, view)?);
            }
        }
        // Standard output is opened last, so that it gets no header if a file cannot be opened.
        csv_outputs.sort_by_key(|(_, destination)| destination.is_standard_output());
        let csv = csv_outputs
            .into_iter()
            .map(|(kind, output)| CsvWriter::create(kind, output, stage.scene()));
        Ok(Self { csv: csv.collect::<Result<_>>()?, glb, pictures })
    }

    /// This is false once every output is a pipe that its reader has closed.
    pub fn is_any_open(&self) -> bool {
        self.pictures.is_some() || self.glb.is_some() || self.csv.iter().any(CsvWriter::is_open)
    }

    /// Whether the stage must stop at every frame, and not only at the end.
    pub fn needs_frames(&self, stage: &Stage) -> bool {
        self.csv.iter().any(|csv| csv.needs_frames(stage))
            || self.pictures.as_ref().is_some_and(PictureWriter::wants_frames)
            || self.glb.as_ref().is_some_and(|glb| glb.recorder.needs_frames())
    }

    /// Calls [`Stage::advance_toward`], and writes the events. If there is a `.glb`, the call goes
    /// through its recorder, which may stop the stage earlier to take a sample.
    pub fn advance_toward(
        &mut self,
        stage: &mut Stage,
        time: Duration,
        max_steps: u64,
    ) -> Result<(), AdvanceError> {
        let mut events_csv = self.csv.iter_mut().find(|csv| csv.kind() == OutputKind::Events);
        if let Some(glb) = &mut self.glb {
            return glb.recorder.advance_toward(stage, time, max_steps, |event| {
                let Some(csv) = &mut events_csv else { return Ok(()) };
                csv.write_events(iter::once(event)).map_err(AdvanceError::Write)
            });
        }
        // The iterator is lazy, so events that nobody reads cost no time.
        let events = stage.advance_toward(time, max_steps)?;
        events_csv.map_or(Ok(()), |csv| csv.write_events(events)).map_err(AdvanceError::Write)
    }

    pub fn write_frame(&mut self, stage: &Stage) -> Result<()> {
        self.csv.iter_mut().try_for_each(|csv| csv.write_frame(stage))?;
        self.pictures.as_mut().map_or(Ok(()), |pictures| pictures.write_frame(stage))
    }

    /// Finishes every output, and only then moves the files into place. Returns where the `.glb`,
    /// if there is one, misses its tolerance.
    pub fn commit(self, stage: &Stage) -> Result<Vec<PrecisionLoss>> {
        let (glb, precision_losses) = self.glb.map(|glb| glb.finish(stage)).transpose()?.unzip();
        let pictures = self.pictures.map(|pictures| pictures.finish(stage));
        let outputs =
            self.csv.into_iter().map(CsvWriter::finish).chain(pictures).chain(glb.map(Ok));
        OutputHandle::commit_all(&outputs.collect::<Result<Vec<_>>>()?)?;
        Ok(precision_losses.unwrap_or_default())
    }
}
