//! One CSV output, from its opening to its last row.

use super::rows::{self, Content, Writer};
use super::{Destination, pending::PendingFile};
use anyhow::{Context, Result};
use motile_scene::{Event, Stage};
use std::io::{self, ErrorKind, Write};

/// A CSV being written, in constant memory.
pub struct Sheet {
    content: Content,
    destination: Destination,
    /// `None` once the reader of a pipe has gone, as `head` does. That is no error.
    writer: Option<Writer>,
    pending: Option<PendingFile>,
}

impl Sheet {
    pub fn create(content: Content, destination: Destination) -> Result<Self> {
        let (stream, pending) = destination.open().with_context(|| destination.write_failure())?;
        let writer = Writer::with_capacity(1 << 16, stream);
        let mut sheet = Self { content, destination, writer: Some(writer), pending };
        sheet.write(|writer| writeln!(writer, "{}", content.header()))?;
        Ok(sheet)
    }

    /// Whether anybody is still reading.
    pub fn is_open(&self) -> bool {
        self.writer.is_some()
    }

    /// Whether a frame would give anybody a row.
    pub fn wants_frames(&self, stage: &Stage) -> bool {
        self.is_open() && self.content.has_frames(stage)
    }

    pub fn write_frame(&mut self, stage: &Stage) -> Result<()> {
        let content = self.content;
        self.write(|writer| content.write_frame(writer, stage))
    }

    /// Reads none of the events unless it is their sheet.
    pub fn write_events<'a>(&mut self, mut events: impl Iterator<Item = Event<'a>>) -> Result<()> {
        if self.content != Content::Events {
            return Ok(());
        }
        self.write(|writer| events.try_for_each(|event| rows::write_event(writer, &event)))
    }

    /// Puts the files in their places, but none before all are safely written.
    pub fn finish_all(sheets: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut sheets: Vec<_> = sheets.into_iter().collect();
        for sheet in &mut sheets {
            sheet.write(Writer::flush)?;
            sheet.with_file(PendingFile::sync)?;
        }
        sheets.iter().try_for_each(|sheet| sheet.with_file(PendingFile::commit))
    }

    fn with_file(&self, action: fn(&PendingFile) -> io::Result<()>) -> Result<()> {
        self.pending
            .as_ref()
            .map_or(Ok(()), action)
            .with_context(|| self.destination.write_failure())
    }

    fn write(&mut self, rows: impl FnOnce(&mut Writer) -> io::Result<()>) -> Result<()> {
        match self.writer.as_mut().map_or(Ok(()), rows) {
            Err(error) if self.pending.is_none() && error.kind() == ErrorKind::BrokenPipe => {
                self.writer = None;
                Ok(())
            }
            result => result.with_context(|| self.destination.write_failure()),
        }
    }
}
