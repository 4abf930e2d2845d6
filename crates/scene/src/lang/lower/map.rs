//! Lowers the `map` block, and finds the models that `gamemodel` names.

use crate::escape::quoted;
use crate::lang::blocks::MapDraft;
use crate::lang::context::LoweringContext;
use crate::lang::diagnostics::Diagnostic;
use crate::lang::files::SceneFiles;
use crate::model::GameMap;
use crate::model::builder::MapDesc;
use motile_map::{MAX_LIST_BYTES, MAX_MAP_BYTES};
use std::collections::HashSet;

const DEFAULT_FILE: &str = "ColAndreas.cadb";
/// Each takes up to some milliseconds to build, however short the scene is.
const MAX_MODELS: usize = 1000;

/// Reads the block's files. `None` means that an error has been reported.
pub fn load(
    draft: &MapDraft,
    files: &mut dyn SceneFiles,
    cx: &mut LoweringContext,
) -> Option<GameMap> {
    if draft.is_invalid {
        return None;
    }
    let name = draft.file.map_or(DEFAULT_FILE.into(), |file| file.text(cx.source));
    let span = draft.file.map_or(draft.span, |file| file.span);
    let map = files.loaded_map().map(Ok).unwrap_or_else(|| {
        GameMap::read(&read(files, &name, MAX_MAP_BYTES)?).map_err(|error| unusable(&name, error))
    });
    let mut map = map.map_err(|diagnostic| cx.log.add(span, || diagnostic)).ok()?;
    for list in &draft.lists {
        let name = list.text(cx.source);
        let result = read(files, &name, MAX_LIST_BYTES)
            .and_then(|bytes| map.add_objects(&name, &bytes).map_err(|it| unusable(&name, it)));
        result.unwrap_or_else(|diagnostic| cx.log.add(list.span, || diagnostic));
    }
    Some(map)
}

fn read(files: &mut dyn SceneFiles, name: &str, max_bytes: usize) -> Result<Vec<u8>, Diagnostic> {
    // Scenes that were written on Windows use its path separator.
    files.read(&name.replace('\\', "/"), max_bytes).map_err(|error| {
        Diagnostic::new(format!("cannot read {}: {error}", quoted(name)))
            .help("a file is named by its path from the scene's folder")
    })
}

fn unusable(name: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot use {}: {cause}", quoted(name)))
}

/// Call this before the objects are lowered. `map` is `None` if the block has an error.
pub fn find_models(has_block: bool, map: Option<&GameMap>, cx: &mut LoweringContext) {
    let (uses, mut ids) = (std::mem::take(&mut cx.shapes.game_model_uses), HashSet::new());
    let is_past_limit = |(id, _): &&(i32, _)| ids.insert(*id) && ids.len() > MAX_MODELS;
    if let Some(&(_, span)) = uses.iter().find(is_past_limit) {
        let message = format!("a scene has at most {MAX_MODELS} different models in `gamemodel`");
        return cx.log.add(span, || Diagnostic::new(message));
    }
    for (id, span) in uses {
        match map.map(|map| map.model(id)) {
            Some(Ok(model)) => _ = cx.shapes.game_models.insert(id, model),
            Some(Err(error)) => cx.log.add(span, || Diagnostic::new(error.to_string())),
            None if has_block => {}
            None => cx.log.add(span, || {
                Diagnostic::new("`gamemodel` needs a `map`, whose file has the models")
                    .help(format!("add `map {{ file {{ \"{DEFAULT_FILE}\" }} }}`"))
            }),
        }
    }
}

/// Call this after the objects are lowered, because the region is around them by default.
pub fn set_region(draft: &MapDraft, map: &GameMap, cx: &mut LoweringContext) {
    let center = draft.around.or_else(|| cx.builder.center_of_objects());
    let desc = MapDesc::around(map, center.unwrap_or_default());
    let desc = draft.radius.into_iter().fold(desc, MapDesc::radius);
    if let Err(error) = cx.builder.set_map(desc) {
        cx.log.add(draft.span, || Diagnostic::new(error.to_string()).help("lower its `radius`"));
    }
}
