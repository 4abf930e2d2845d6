//! `motile run`.

use crate::args::RunArgs;
use crate::failure::Failure;
use crate::frames::frame_times;
use crate::gltf::Glb;
use crate::input;
use crate::output::{Content, Destination, Sheet};
use crate::progress::Progress;
use motile_scene::{NoticeKind, Stage};
use std::{path::Path, time::Duration};

/// Steps times objects and connections between two looks at the progress: some milliseconds.
const WORK_BETWEEN_LOOKS: usize = 100_000;

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    let mut outputs = outputs(args)?;
    let is_glb = has_ending(&outputs[0].1, "glb");
    if args.tolerance.is_some() && !is_glb {
        return Err(Failure::Usage("--tolerance is for a .glb; add -o FILE.glb".into()));
    }
    crate::threads::limit(args.threads)?;
    let stage = input::load(&args.scene)?;
    let end = args.time.unwrap_or(stage.duration());
    let progress = Progress::new(end, outputs.iter().any(|(_, it)| it.is_standard_output()));
    let glb =
        is_glb.then(|| Glb::create(outputs.remove(0).1, &stage, args.tolerance)).transpose()?;
    let sheets = create_sheets(outputs)?;
    let mut run = Run { scene: &args.scene, stage, sheets, glb, progress, notices_told: 0 };

    let mut times = frame_times(end, args.fps);
    while run.glb.is_some() || run.sheets.iter().any(Sheet::is_open) {
        // With no frames to write, the events are still owed in full.
        let wants_frames = run.sheets.iter().any(|sheet| sheet.wants_frames(&run.stage))
            || run.glb.as_ref().is_some_and(|glb| glb.recorder.wants_frames());
        let time = times.next().filter(|_| wants_frames).unwrap_or(end);
        run.advance_to(time)?;
        run.sheets.iter_mut().try_for_each(|sheet| sheet.write_frame(&run.stage))?;
        if time == end {
            break;
        }
    }
    let glb = run.glb.map(|glb| glb.write(&run.stage)).transpose()?;
    Sheet::finish_all(run.sheets)?;
    if let Some(glb) = glb {
        glb.commit()?;
        for note in &glb.notes {
            run.progress.say(&format!("{}: note: {note}", args.scene.display()));
        }
    }
    Ok(())
}

struct Run<'a> {
    scene: &'a Path,
    stage: Stage,
    sheets: Vec<Sheet>,
    glb: Option<Glb>,
    progress: Progress,
    notices_told: usize,
}

impl Run<'_> {
    fn advance_to(&mut self, time: Duration) -> Result<(), Failure> {
        let size = self.stage.objects().len() + self.stage.connections().len();
        let max_steps = (WORK_BETWEEN_LOOKS / size.max(1)).max(1) as u64;
        loop {
            let mut recorder = self.glb.as_mut().map(|glb| &mut glb.recorder);
            let (goal, max_steps) =
                recorder.as_ref().map_or((time, max_steps), |it| it.limit(time, max_steps));
            let written = self.stage.advance_toward(goal, max_steps).map(|mut events| {
                let mut write = |mut events: &mut dyn Iterator<Item = _>| {
                    self.sheets.iter_mut().try_for_each(|sheet| sheet.write_events(&mut events))
                };
                let Some(recorder) = &mut recorder else { return write(&mut events) };
                let mut events = events.inspect(|event| recorder.note(event));
                write(&mut events).map(|()| events.for_each(drop))
            });
            if let Some(recorder) = recorder {
                recorder.sample(&self.stage);
            }
            self.tell_notices();
            written.map_err(|error| Failure::stopped(self.scene, &error))??;
            self.progress.reach(self.stage.time());
            if self.stage.time() >= time {
                return Ok(());
            }
        }
    }

    fn tell_notices(&mut self) {
        for notice in &self.stage.notices()[self.notices_told..] {
            let level = if notice.kind() == NoticeKind::StepShortened { "note" } else { "warning" };
            self.progress.say(&format!("{}: {level}: {notice}", self.scene.display()));
            self.notices_told += 1;
        }
    }
}

fn outputs(args: &RunArgs) -> Result<Vec<(Content, Destination)>, Failure> {
    let frames = Destination::new(args.output.as_deref().unwrap_or(Path::new("-")))?;
    check_ending(&frames)?;
    let mut outputs = vec![(Content::Frames, frames)];
    for (content, path) in [
        (Content::Events, &args.events),
        (Content::Readings, &args.readings),
        (Content::Forces, &args.forces),
    ] {
        let Some(path) = path else { continue };
        let output = Destination::new(path)?;
        if let Some((other, _)) = outputs.iter().find(|(_, other)| output.collides_with(other)) {
            return Err(Failure::Usage(format!(
                "{other} and {content} would both go to {output}; give each its own file"
            )));
        }
        outputs.push((content, output));
    }
    match outputs.iter().find(|(_, output)| output.overwrites(&args.scene)) {
        Some((_, output)) => {
            Err(Failure::Usage(format!("{output} is the scene itself; write to another file")))
        }
        None => Ok(outputs),
    }
}

fn has_ending(output: &Destination, ending: &str) -> bool {
    output.name().extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))
}

fn check_ending(frames: &Destination) -> Result<(), Failure> {
    match frames.name().extension() {
        _ if has_ending(frames, "csv") || has_ending(frames, "glb") => Ok(()),
        None if !frames.is_file() => Ok(()),
        _ => Err(Failure::Usage(format!(
            "the ending of {frames} names no format that can be written; use .csv or .glb"
        ))),
    }
}

/// Standard output comes last, so that it stays empty if a file cannot be written.
fn create_sheets(mut outputs: Vec<(Content, Destination)>) -> anyhow::Result<Vec<Sheet>> {
    outputs.sort_by_key(|(_, output)| output.is_standard_output());
    outputs.into_iter().map(|(content, output)| Sheet::create(content, output)).collect()
}
