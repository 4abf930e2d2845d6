//! Lowers `joint` blocks.

use crate::lang::blocks::Document;
use crate::lang::context::{LoweringContext, declare_ids};
use crate::lang::templates::Templates;
use std::mem;

/// Adds all joints to the builder, which must have all its objects.
pub fn lower(document: &mut Document, cx: &mut LoweringContext) {
    let mut written = mem::take(&mut document.joints);
    declare_ids(&mut cx.builder.joint_ids, &written.ids, cx.source, &mut cx.log);

    let mut templates = mem::take(&mut document.joint_templates);
    templates.iter_mut().for_each(|template| template.resolve(cx));
    let templates = Templates::new("joint template", templates, cx);
    templates.drafts.iter().for_each(|template| template.check_conflicts(&mut cx.log));

    written.drain(|draft| {
        draft.resolve(cx);
        templates.apply(draft, cx);
        draft.check(cx);
        let Some((objects, desc)) = draft.objects.zip(draft.to_desc(cx)) else { return };
        let report = cx.log.handler(|log, error| draft.playback.report(&error, log));
        _ = cx.builder.join_with(objects, desc, report);
    });
}
