//! What is noted down as a scene runs, for plots and trails.

use super::selection::{Part, Reading};
use crate::drawing::Drawing;
use crate::look::{Trails, draw_trail};
use crate::series::Series;
use motile_scene::{ConnectionState, ObjectState, Stage, Totals};
use std::time::Duration;

/// What is plotted. A series for a kind of part that is not selected is empty.
#[derive(Clone, Debug)]
pub struct Curves {
    pub totals: Series<Totals>,
    pub object: Series<ObjectState>,
    pub connection: Series<ConnectionState>,
}

pub struct Records {
    pub curves: Curves,
    pub trails: Trails,
    selection: Option<Part>,
}

impl Records {
    pub fn new(stage: &Stage, selection: Option<Part>) -> Self {
        let totals = Series::for_run(stage.duration());
        let curves = Curves { object: totals.alike(), connection: totals.alike(), totals };
        let mut records = Self { curves, trails: Trails::new(stage), selection };
        records.note(stage);
        records
    }

    pub fn select(&mut self, selection: Option<Part>) {
        if std::mem::replace(&mut self.selection, selection) != selection {
            self.curves.object = self.curves.totals.alike();
            self.curves.connection = self.curves.totals.alike();
        }
    }

    pub fn reading(&self, stage: &Stage) -> Option<Reading> {
        Reading::of(self.selection?, stage)
    }

    /// The stage must stop at this time to be noted.
    pub fn next_after(&self, time: Duration) -> Duration {
        self.curves.totals.next_after(time)
    }

    pub fn note(&mut self, stage: &Stage) {
        let time = stage.time();
        self.trails.note(stage);
        self.curves.totals.offer(time, || stage.totals());
        match self.reading(stage) {
            Some(Reading::Object(_, state)) => self.curves.object.offer(time, || state),
            Some(Reading::Connection(.., state)) => self.curves.connection.offer(time, || state),
            None => {}
        }
    }

    pub fn forget_after(&mut self, time: Duration) {
        self.trails.forget_after(time);
        self.curves.totals.forget_after(time);
        self.curves.object.forget_after(time);
        self.curves.connection.forget_after(time);
    }

    /// In a crowd few objects have trails, but the selected one always does.
    pub fn draw_trails(&self, drawing: &mut Drawing, stage: &Stage) {
        self.trails.draw(drawing, stage);
        if let Some(Part::Object(object)) = self.selection
            && !self.trails.has(object)
        {
            let past = self.curves.object.leading_to(stage.time()).map(|state| state.position);
            draw_trail(drawing, stage, object, past);
        }
    }
}
