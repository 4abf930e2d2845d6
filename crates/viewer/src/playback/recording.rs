//! The time series that are recorded during playback, for the plots and the trails.

use super::selection::{Selection, SelectionDetails};
use motile_render::{DrawList, TimeSeries, Trails, draw_trail};
use motile_scene::{ConnectionState, JointState, ObjectState, Stage, Totals};
use std::time::Duration;

/// The data of the plots. All but `totals` are empty unless one of that kind is selected.
#[derive(Clone, Debug)]
pub struct PlotSeries {
    pub totals: TimeSeries<Totals>,
    pub object: TimeSeries<ObjectState>,
    pub connection: TimeSeries<ConnectionState>,
    pub joint: TimeSeries<JointState>,
}

/// All of its series have the same sample times.
pub struct PlaybackRecording {
    pub plots: PlotSeries,
    pub trails: Trails,
    selection: Option<Selection>,
}

impl PlaybackRecording {
    pub fn new(stage: &Stage, selection: Option<Selection>) -> Self {
        let totals = TimeSeries::for_duration(stage.duration());
        let (object, connection) = (totals.with_same_interval(), totals.with_same_interval());
        let plots = PlotSeries { joint: totals.with_same_interval(), totals, object, connection };
        let mut recording = Self { plots, trails: Trails::new(stage), selection };
        recording.record(stage);
        recording
    }

    /// A change of selection discards the series of the old one.
    pub fn select(&mut self, selection: Option<Selection>) {
        if std::mem::replace(&mut self.selection, selection) != selection {
            self.plots.object = self.plots.totals.with_same_interval();
            self.plots.connection = self.plots.totals.with_same_interval();
            self.plots.joint = self.plots.totals.with_same_interval();
        }
    }

    pub fn selection_details(&self, stage: &Stage) -> Option<SelectionDetails> {
        SelectionDetails::read(self.selection?, stage)
    }

    /// The first time after `time` at which the stage must stop to be recorded.
    pub fn next_sample_time(&self, time: Duration) -> Duration {
        self.plots.totals.next_sample_time(time)
    }

    /// It does nothing unless the stage is at a sample time.
    pub fn record(&mut self, stage: &Stage) {
        let time = stage.time();
        self.trails.record(stage);
        self.plots.totals.record_with(time, || stage.totals());
        match self.selection_details(stage) {
            Some(SelectionDetails::Object(_, state, _)) => {
                self.plots.object.record_with(time, || state)
            }
            Some(SelectionDetails::Connection(.., state)) => {
                self.plots.connection.record_with(time, || state);
            }
            Some(SelectionDetails::Joint(.., state)) => {
                self.plots.joint.record_with(time, || state)
            }
            None => {}
        }
    }

    pub fn truncate_after(&mut self, time: Duration) {
        self.trails.truncate_after(time);
        self.plots.totals.truncate_after(time);
        self.plots.object.truncate_after(time);
        self.plots.connection.truncate_after(time);
        self.plots.joint.truncate_after(time);
    }

    /// In a large scene only some objects have trails, but the selected object always has one.
    pub fn draw_trails(&self, list: &mut DrawList, stage: &Stage) {
        self.trails.draw(list, stage);
        if let Some(Selection::Object(object)) = self.selection
            && !self.trails.contains(object)
        {
            let past = self.plots.object.iter_back_from(stage.time()).map(|state| state.position);
            draw_trail(list, stage, object, past);
        }
    }
}
