//! Pictures without a window.

use crate::Error;
use crate::camera::{self, Orbit};
use crate::gpu::{Canvas, Gpu};
use crate::look::{Extent, FULL_BUDGET, Frame, Look, Survey, Trails};
use motile_scene::Stage;
use std::{fmt, sync::Arc, time::Duration};

/// How a scene is seen: its camera, its trails, and the sizes and colours chosen for it.
#[derive(Clone, Debug)]
pub struct View {
    pub(crate) look: Arc<Look>,
    /// `None` for the scene's own, which depends on the shape of the picture.
    pub(crate) orbit: Option<Orbit>,
    /// With a stage of their own to follow, so that they are smooth however few the pictures.
    pub(crate) trails: Option<(Trails, Stage)>,
}

impl View {
    /// The view that the scene asks for. To frame what happens from now until `end`, it rehearses
    /// on a copy of the stage. A heavy scene is rehearsed for some seconds only.
    pub fn new(stage: &Stage, end: Duration) -> Self {
        Self::of_extent(stage, Survey::new(stage.clone(), end, FULL_BUDGET).finish().0)
    }

    pub(crate) fn of_extent(stage: &Stage, extent: Extent) -> Self {
        let look = Arc::new(Look::new(stage.scene(), extent));
        let trails = look.has_trails.then(|| (Trails::new(stage), stage.clone()));
        Self { look, orbit: None, trails }
    }

    pub(crate) fn frame(&mut self, stage: &Stage) -> Frame {
        Frame::new(&self.look, stage, |drawing| {
            if let Some((trails, follower)) = &mut self.trails {
                trails.follow(follower, stage.time());
                trails.draw(drawing, stage);
            }
        })
    }
}

/// Draws pictures of a stage. It needs a graphics driver, but no display.
///
/// The [crate's documentation](crate) has an example.
pub struct Studio {
    gpu: Gpu,
    canvas: Canvas,
}

impl Studio {
    /// Makes ready for pictures of this width and height in pixels.
    ///
    /// # Errors
    /// If there is no graphics driver, or the size is beyond it.
    pub fn new(size: [u32; 2]) -> Result<Self, Error> {
        let gpu = Gpu::open()?;
        Ok(Self { canvas: Canvas::new(&gpu, size)?, gpu })
    }

    /// The stage as it is now: red, green and blue sRGB bytes for each pixel, in rows from the top.
    ///
    /// # Errors
    /// If the driver fails.
    ///
    /// # Panics
    /// It may if the view is of another scene.
    pub fn draw(&mut self, stage: &Stage, view: &mut View) -> Result<Vec<u8>, Error> {
        let [width, height] = self.canvas.size().map(f64::from);
        let orbit = view.orbit.unwrap_or_else(|| camera::of_scene(&view.look, width / height));
        let frame = view.frame(stage);
        self.canvas.load(&self.gpu, &frame.drawing)?;
        self.canvas.paint(&self.gpu, &frame.drawing, &frame.lens(&orbit, width / height))?;
        self.canvas.read(&self.gpu)
    }
}

impl fmt::Debug for Studio {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Studio").field("size", &self.canvas.size()).finish_non_exhaustive()
    }
}
