//! `motile run`.

use crate::args::RunArgs;
use crate::failure::Failure;
use crate::frames::frame_times;
use crate::input;
use crate::output::{Destination, EVENT_COLUMNS, FRAME_COLUMNS, Sheet};
use motile_scene::Stage;
use std::path::Path;

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    let frames = Destination::new(args.output.as_deref().unwrap_or(Path::new("-")))?;
    let events = args.events.as_deref().map(Destination::new).transpose()?;
    check_ending(&frames)?;
    check_overlaps(&args.scene, &frames, events.as_ref())?;

    let mut stage = Stage::new(input::load(&args.scene)?);
    let end = args.time.unwrap_or(stage.duration());
    // The events first: if they cannot be written, standard output stays empty.
    let mut events = events.map(|it| Sheet::create(it, EVENT_COLUMNS)).transpose()?;
    let mut frames = Sheet::create(frames, FRAME_COLUMNS)?;

    let mut times = frame_times(end, args.fps);
    let mut is_last = false;
    while !is_last {
        // With no frames to write, the events are still owed in full, and one step gives them.
        let wants_frames = frames.is_open() && stage.objects().len() > 0;
        let time = times.next().filter(|_| wants_frames).unwrap_or(end);
        is_last = time == end;
        let happened = stage.advance_to(time);
        match &mut events {
            Some(sheet) => sheet.write_events(happened)?,
            None => drop(happened),
        }
        frames.write_frame(&stage)?;
    }
    Ok(Sheet::finish_all([Some(frames), events].into_iter().flatten())?)
}

fn check_ending(frames: &Destination) -> Result<(), Failure> {
    match frames.name().extension() {
        Some(ending) if ending.eq_ignore_ascii_case("csv") => Ok(()),
        None if !frames.is_file() => Ok(()),
        _ => Err(Failure::Usage(format!(
            "the ending of {frames} names no format that can be written; use .csv"
        ))),
    }
}

fn check_overlaps(
    scene: &Path,
    frames: &Destination,
    events: Option<&Destination>,
) -> Result<(), Failure> {
    let mut outputs = [Some(frames), events].into_iter().flatten();
    if let Some(output) = outputs.find(|output| output.overwrites(scene)) {
        return Err(Failure::Usage(format!("{output} is the scene itself; write to another file")));
    }
    match events.filter(|events| events.collides_with(frames)) {
        Some(events) => Err(Failure::Usage(format!(
            "the frames and the events would both go to {events}; give each its own file"
        ))),
        None => Ok(()),
    }
}
