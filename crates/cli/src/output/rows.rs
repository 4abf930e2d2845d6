//! The columns and rows of each kind of CSV.

use super::{cells, table};
use motile_scene::{DVec3, Event, Stage};
use std::io::{self, BufWriter, Write};
use std::{fmt, iter};

pub type Writer = BufWriter<Box<dyn Write>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Frames,
    Events,
    Readings,
    Forces,
}

impl Content {
    pub(super) fn header(self) -> &'static str {
        match self {
            Self::Frames => "time,id,x,y,z,rx,ry,rz,vx,vy,vz",
            Self::Events => "time,kind,id,detail",
            Self::Readings => "time,kinetic,potential,energy,px,py,pz,lx,ly,lz",
            Self::Forces => "time,id,force,length,rest_length",
        }
    }

    pub fn has_frames(self, stage: &Stage) -> bool {
        match self {
            Self::Frames | Self::Readings => stage.objects().len() > 0,
            Self::Forces => stage.connections().len() > 0,
            Self::Events => false,
        }
    }

    pub(super) fn write_frame(self, writer: &mut Writer, stage: &Stage) -> io::Result<()> {
        let time = cells::seconds(stage.time());
        match self {
            Self::Frames => {
                let rows = stage.objects().map(|(object, state)| {
                    (Some(object.id()), nine([state.position, state.orientation, state.velocity]))
                });
                table::write(writer, &time, rows)
            }
            Self::Forces => {
                let rows = stage.connections().map(|(connection, state)| {
                    (Some(connection.id()), [state.force, state.length, state.rest_length])
                });
                table::write(writer, &time, rows)
            }
            Self::Readings => {
                let totals = stage.totals();
                let (kinetic, potential) = (totals.kinetic_energy, totals.potential_energy);
                let energies = DVec3::new(kinetic, potential, kinetic + potential);
                let numbers = nine([energies, totals.momentum, totals.angular_momentum]);
                table::write(writer, &time, iter::once((None, numbers)))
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

fn nine(vectors: [DVec3; 3]) -> [f64; 9] {
    bytemuck::cast(vectors)
}

pub(super) fn write_event(writer: &mut Writer, event: &Event) -> io::Result<()> {
    let (time, kind, detail) = (cells::seconds(event.time), event.kind.name(), event.kind.detail());
    writeln!(writer, "{time},{kind},{},{}", cells::text(event.id), cells::text(&detail))
}
