//! What is drawn of a scene, without drawing it.

use super::*;
use motile_scene::Stage;
use std::sync::Arc;

pub fn stage(text: &str) -> Stage {
    Stage::new(Scene::parse(text).unwrap()).unwrap()
}

pub fn look(stage: &Stage) -> Arc<Look> {
    let (extent, _) = Survey::new(stage.clone(), stage.duration(), FULL_BUDGET).finish();
    Arc::new(Look::new(stage.scene(), extent))
}

/// Without a rehearsal.
pub fn first_frame(text: &str) -> Frame {
    let stage = stage(text);
    let (extent, stage) = Survey::new(stage, Default::default(), 0).finish();
    Frame::new(&Arc::new(Look::new(stage.scene(), extent)), &stage, |_| ())
}
