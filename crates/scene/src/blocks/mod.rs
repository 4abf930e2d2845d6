//! What each block means. Every kind has one table of its keywords.
//!
//! Blocks are read into drafts first, since they may refer to ids that come later.

mod animation;
mod global;
mod ids;
mod object;
mod templates;

use crate::syntax::{Parser, Property, Table};
use crate::{Scene, SceneError};
use animation::Animation;
use global::Global;
use ids::Ids;

#[derive(Default)]
struct Drafts {
    global: Global,
    animations: Vec<Animation>,
    objects: Vec<object::Draft>,
    object_templates: Vec<object::Draft>,
}

static SCENE: Table<Drafts> = Table::<Drafts>::new(&[
    Property::many("global", |parser, it| it.global.read(parser)),
    Property::many("animation", |parser, it| it.animations.push(Animation::read(parser))),
    Property::many("object", |parser, it| it.objects.push(object::Draft::read(parser))),
    Property::many("template object", |parser, it| {
        it.object_templates.push(object::Draft::read(parser));
    }),
])
.refusing(&["connection", "template connection", "plane", "graphics"]);

pub fn read(source: &str) -> Result<Scene, SceneError> {
    let mut drafts = Drafts::default();
    let mut log = Parser::read_file(source, &SCENE, &mut drafts);
    let Drafts { global, animations, mut objects, mut object_templates } = drafts;

    let animation_ids = Ids::new("animation", animations.iter().map(|it| it.id), source, &mut log);
    Ids::new("object", objects.iter().map(|it| it.id), source, &mut log);
    for draft in object_templates.iter_mut().chain(&mut objects) {
        draft.find_animation(&animation_ids, &mut log);
    }
    templates::apply("object template", &mut object_templates, &mut objects, source, &mut log);
    for draft in &objects {
        draft.check(source, &mut log);
    }
    log.finish(source)?;

    let finish = |(index, draft): (_, object::Draft)| draft.finish(index, source, &animations);
    let mut objects: Vec<_> = objects.into_iter().enumerate().map(finish).collect();
    objects.shrink_to_fit();
    Ok(Scene { duration: global.duration, objects })
}
