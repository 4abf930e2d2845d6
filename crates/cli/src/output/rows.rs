//! The columns and rows of each kind of CSV.

use super::cells;
use motile_scene::{Event, EventKind, Stage};
use std::{fmt, io::Write};

pub type Writer = csv::Writer<Box<dyn Write>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Frames,
    Events,
    Readings,
    Forces,
}

impl Content {
    pub(super) fn columns(self) -> impl Iterator<Item = &'static str> {
        let header = match self {
            Self::Frames => "time,id,x,y,z,rx,ry,rz,vx,vy,vz",
            Self::Events => "time,kind,id,detail",
            Self::Readings => "time,kinetic,potential,energy,px,py,pz,lx,ly,lz",
            Self::Forces => "time,id,force,length,rest_length",
        };
        header.split(',')
    }

    pub(super) fn has_frames(self, stage: &Stage) -> bool {
        match self {
            Self::Frames | Self::Readings => stage.objects().len() > 0,
            Self::Forces => stage.connections().len() > 0,
            Self::Events => false,
        }
    }

    pub(super) fn write_frame(self, writer: &mut Writer, stage: &Stage) -> csv::Result<()> {
        let time = cells::seconds(stage.time());
        let mut row = |id, numbers: &[f64]| write_row(writer, &time, id, numbers);
        match self {
            Self::Frames => stage.objects().try_for_each(|(object, state)| {
                let vectors = [state.position, state.orientation, state.velocity];
                row(Some(object.id()), vectors.map(|it| it.to_array()).as_flattened())
            }),
            Self::Forces => stage.connections().try_for_each(|(connection, state)| {
                row(Some(connection.id()), &[state.force, state.length, state.rest_length])
            }),
            Self::Readings => {
                let totals = stage.totals();
                let (kinetic, potential) = (totals.kinetic_energy, totals.potential_energy);
                let energies = [kinetic, potential, kinetic + potential];
                let numbers = [energies, totals.momentum.into(), totals.angular_momentum.into()];
                row(None, numbers.as_flattened())
            }
            Self::Events => Ok(()),
        }
    }
}

impl fmt::Display for Content {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Frames => "the frames",
            Self::Events => "the events",
            Self::Readings => "the readings",
            Self::Forces => "the forces",
        })
    }
}

fn write_row(
    writer: &mut Writer,
    time: &str,
    id: Option<&str>,
    numbers: &[f64],
) -> csv::Result<()> {
    writer.write_field(time)?;
    id.map_or(Ok(()), |id| writer.write_field(&*cells::text(id)))?;
    let mut buffer = zmij::Buffer::new();
    for &number in numbers {
        writer.write_field(cells::number(&mut buffer, number))?;
    }
    writer.write_record(None::<&str>)
}

pub(super) fn write_event(writer: &mut Writer, event: &Event) -> csv::Result<()> {
    let (kind, detail) = match &event.kind {
        EventKind::Named(name) => ("event", cells::text(name)),
        EventKind::Loop(passes) => ("loop", passes.to_string().into()),
        EventKind::Finish => ("finish", "".into()),
        EventKind::Break(_) => ("break", "".into()),
        EventKind::ContactBreak(other) => ("contact_break", cells::text(other)),
        _ => return Ok(()),
    };
    writer.write_record([&cells::seconds(event.time), kind, &cells::text(event.id), &detail])
}
