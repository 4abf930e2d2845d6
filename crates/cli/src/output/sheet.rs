//! The CSV of frames and the CSV of events.

use super::{Destination, cells, pending::PendingFile};
use anyhow::{Context, Result};
use motile_scene::{Event, EventKind, Stage};
use std::io::{self, ErrorKind, Write};

pub const FRAME_COLUMNS: &[&str] =
    &["time", "id", "x", "y", "z", "rx", "ry", "rz", "vx", "vy", "vz"];
pub const EVENT_COLUMNS: &[&str] = &["time", "kind", "id", "detail"];

type Writer = csv::Writer<Box<dyn Write>>;

/// A CSV being written, in constant memory.
pub struct Sheet {
    destination: Destination,
    /// `None` once the reader of a pipe has gone, as `head` does. That is no error.
    writer: Option<Writer>,
    pending: Option<PendingFile>,
}

impl Sheet {
    pub fn create(destination: Destination, columns: &[&str]) -> Result<Self> {
        let (stream, pending) = destination.open().with_context(|| cannot_write(&destination))?;
        let writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(stream);
        let mut sheet = Self { destination, writer: Some(writer), pending };
        sheet.write(|writer| writer.write_record(columns))?;
        Ok(sheet)
    }

    /// Whether anybody is still reading.
    pub fn is_open(&self) -> bool {
        self.writer.is_some()
    }

    pub fn write_frame(&mut self, stage: &Stage) -> Result<()> {
        let time = cells::seconds(stage.time());
        let mut buffer = zmij::Buffer::new();
        self.write(|writer| {
            stage.objects().try_for_each(|(object, state)| {
                writer.write_field(&time)?;
                writer.write_field(&*cells::text(object.id()))?;
                let vectors = [state.position, state.orientation, state.velocity];
                for value in vectors.iter().flat_map(|vector| vector.to_array()) {
                    writer.write_field(cells::number(&mut buffer, value))?;
                }
                writer.write_record(None::<&str>)
            })
        })
    }

    pub fn write_events<'a>(&mut self, mut events: impl Iterator<Item = Event<'a>>) -> Result<()> {
        self.write(|writer| {
            events.try_for_each(|event| {
                let (kind, detail) = match &event.kind {
                    EventKind::Named(name) => ("event", cells::text(name)),
                    EventKind::Loop(passes) => ("loop", passes.to_string().into()),
                    EventKind::Finish => ("finish", "".into()),
                    _ => return Ok(()),
                };
                let time = cells::seconds(event.time);
                writer.write_record([&time, kind, &cells::text(event.id), &detail])
            })
        })
    }

    /// Puts the files in their places, but none before all are safely written.
    pub fn finish_all(sheets: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut sheets: Vec<_> = sheets.into_iter().collect();
        for sheet in &mut sheets {
            sheet.write(|writer| Ok(writer.flush()?))?;
            sheet.with_file(PendingFile::sync)?;
        }
        sheets.iter().try_for_each(|sheet| sheet.with_file(PendingFile::commit))
    }

    fn with_file(&self, action: fn(&PendingFile) -> io::Result<()>) -> Result<()> {
        self.pending
            .as_ref()
            .map_or(Ok(()), action)
            .with_context(|| cannot_write(&self.destination))
    }

    fn write(&mut self, rows: impl FnOnce(&mut Writer) -> csv::Result<()>) -> Result<()> {
        match self.writer.as_mut().map_or(Ok(()), rows) {
            Err(error) if self.pending.is_none() && is_broken_pipe(&error) => {
                self.writer = None;
                Ok(())
            }
            result => result.with_context(|| cannot_write(&self.destination)),
        }
    }
}

fn is_broken_pipe(error: &csv::Error) -> bool {
    matches!(error.kind(), csv::ErrorKind::Io(error) if error.kind() == ErrorKind::BrokenPipe)
}

fn cannot_write(destination: &Destination) -> String {
    format!("cannot write {destination}")
}
