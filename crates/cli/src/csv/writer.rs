//! Streams one CSV output, and defines the columns of each kind.

use super::field::{escape_text, format_seconds};
use super::rows::write_rows;
use crate::format::OutputKind;
use crate::output::{Destination, OutputHandle};
use anyhow::Result;
use motile_scene::{DVec3, Event, Scene, Stage};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::iter;

/// In bytes.
const BUFFER_SIZE: usize = 1 << 16;

type BufferedStream = BufWriter<Box<dyn Write>>;

/// Writes rows as the run produces them, so memory does not grow with the length of the run.
pub struct CsvWriter {
    kind: OutputKind,
    output: OutputHandle,
    /// `None` once the reader has closed the pipe, as `head` does. That is not an error.
    stream: Option<BufferedStream>,
}

impl CsvWriter {
    /// Opens the output, and writes the header.
    pub fn create(kind: OutputKind, destination: Destination, scene: &Scene) -> Result<Self> {
        let (output, stream) = OutputHandle::open(destination)?;
        let stream = Some(BufWriter::with_capacity(BUFFER_SIZE, stream));
        let mut writer = Self { kind, output, stream };
        writer.write(|stream| writeln!(stream, "{}", header(kind, scene)))?;
        Ok(writer)
    }

    pub fn kind(&self) -> OutputKind {
        self.kind
    }

    /// This is false once the reader has closed the pipe.
    pub fn is_open(&self) -> bool {
        self.stream.is_some()
    }

    /// Whether [`write_frame`](Self::write_frame) would write any row.
    pub fn needs_frames(&self, stage: &Stage) -> bool {
        self.is_open() && has_frame_rows(self.kind, stage)
    }

    pub fn write_frame(&mut self, stage: &Stage) -> Result<()> {
        let kind = self.kind;
        self.write(|stream| write_frame_rows(stream, kind, stage))
    }

    /// Writes a row for each event. It stops reading `events` if the pipe is closed.
    pub fn write_events<'a>(&mut self, mut events: impl Iterator<Item = Event<'a>>) -> Result<()> {
        debug_assert_eq!(self.kind, OutputKind::Events, "only this output has events' columns");
        self.write(|stream| events.try_for_each(|event| write_event_row(stream, &event)))
    }

    /// Flushes the rows. The caller must commit the output.
    pub fn finish(mut self) -> Result<OutputHandle> {
        self.write(Write::flush)?;
        Ok(self.output)
    }

    fn write(&mut self, action: impl FnOnce(&mut BufferedStream) -> io::Result<()>) -> Result<()> {
        match self.stream.as_mut().map_or(Ok(()), action) {
            Err(error) if self.output.file().is_none() && error.kind() == ErrorKind::BrokenPipe => {
                self.stream = None;
                Ok(())
            }
            result => self.output.add_context(result),
        }
    }
}

/// Whether a CSV of this kind gets any rows in each frame of this stage.
pub fn has_frame_rows(kind: OutputKind, stage: &Stage) -> bool {
    match kind {
        OutputKind::Frames | OutputKind::Readings => stage.objects().len() > 0,
        OutputKind::Forces => stage.connections().len() + stage.joints().len() > 0,
        OutputKind::Events => false,
    }
}

fn header(kind: OutputKind, scene: &Scene) -> &'static str {
    match kind {
        OutputKind::Frames => "time,id,x,y,z,rx,ry,rz,vx,vy,vz",
        OutputKind::Events => "time,kind,id,detail",
        OutputKind::Readings => "time,kinetic,potential,energy,px,py,pz,lx,ly,lz",
        OutputKind::Forces if scene.joints().is_empty() => "time,id,force,length,rest_length",
        OutputKind::Forces => "time,id,force,length,rest_length,torque,position",
    }
}

fn write_frame_rows(stream: &mut impl Write, kind: OutputKind, stage: &Stage) -> io::Result<()> {
    let time = format_seconds(stage.time());
    match kind {
        OutputKind::Frames => {
            let rows = stage.objects().map(|(object, state)| {
                (Some(object.id()), flatten([state.position, state.orientation, state.velocity]))
            });
            write_rows(stream, &time, rows)
        }
        OutputKind::Forces if stage.scene().joints().is_empty() => {
            let rows = stage.connections().map(|(connection, state)| {
                (Some(connection.id()), [state.force, state.length, state.rest_length])
            });
            write_rows(stream, &time, rows)
        }
        OutputKind::Forces => {
            let connections = stage.connections().map(|(connection, state)| {
                (Some(connection.id()), [state.force, state.length, state.rest_length, 0.0, 0.0])
            });
            let joints = stage.joints().map(|(joint, state)| {
                let (force, torque) = (state.force.length(), state.torque.length());
                let length = state.anchors[0].distance(state.anchors[1]);
                (Some(joint.id()), [force, length, 0.0, torque, state.position])
            });
            write_rows(stream, &time, connections.chain(joints))
        }
        OutputKind::Readings => {
            let totals = stage.totals();
            let (kinetic, potential) = (totals.kinetic_energy, totals.potential_energy);
            let energies = DVec3::new(kinetic, potential, kinetic + potential);
            let numbers = flatten([energies, totals.momentum, totals.angular_momentum]);
            write_rows(stream, &time, iter::once((None, numbers)))
        }
        OutputKind::Events => Ok(()),
    }
}

fn write_event_row(stream: &mut impl Write, event: &Event) -> io::Result<()> {
    let (time, kind, detail) = (format_seconds(event.time), event.kind.name(), event.kind.detail());
    writeln!(stream, "{time},{kind},{},{}", escape_text(event.id), escape_text(&detail))
}

fn flatten(vectors: [DVec3; 3]) -> [f64; 9] {
    bytemuck::cast(vectors)
}
