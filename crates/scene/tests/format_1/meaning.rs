//! Checks the `//>` assertions in the reference scene's comments, and its settings and graphics.

use motile_scene::{DVec3, Scene, SceneFiles, ShapeKind, Stage, parse_time};
use std::{fmt::Debug, io, time::Duration};

/// The assertions have five decimals, and a timeline's numbers have seven digits.
const TOLERANCE: f64 = 1e-4;

/// The files that `map.scene` names.
struct Files;

impl SceneFiles for Files {
    fn read(&mut self, name: &str, _: usize) -> io::Result<Vec<u8>> {
        match name {
            "yard.cadb" => Ok(motile_map::generate::yard().to_bytes()),
            "crate.pwn" => Ok("CreateObject(1224, 30.0, 30.0, 10.5, 0.0, 0.0, 0.0);".into()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

fn stage(text: &str) -> Result<Stage, String> {
    let scene =
        Scene::parse_with(text, usize::MAX, &mut Files).map_err(|error| error.to_string())?;
    Stage::new(scene).map_err(|error| error.to_string())
}

/// Checks the settings and the graphics of `every_keyword.scene`, and then its assertions.
pub fn check_reference(text: &str) -> Result<(), String> {
    let mut stage = stage(text)?;
    check_graphics(stage.scene())?;
    check_eq(stage.duration(), Duration::from_secs(4))?;
    drop(stage.advance_toward(stage.duration(), 1));
    check_eq(stage.time(), Duration::from_millis(2))?;
    check_assertions(text)
}

/// Fails with the first assertion that does not hold.
pub fn check_assertions(text: &str) -> Result<(), String> {
    let mut stage = stage(text)?;
    let assertions = text.lines().filter_map(|line| line.strip_prefix("//> ")?.split_once(' '));
    let mut assertions: Vec<_> =
        assertions.map(|(time, rest)| (parse_time(time).unwrap(), rest)).collect();
    assertions.sort();
    let (expected_events, states): (Vec<_>, _) =
        assertions.into_iter().partition(|it| it.1.contains(" event "));
    let mut events = Vec::new();
    for (time, assertion) in states {
        for event in stage.advance_to(time).map_err(|error| error.to_string())? {
            let words = format!("{} event {} {}", event.id, event.kind.name(), event.kind.detail());
            events.push((event.time, words.trim_end().to_owned()));
        }
        check_state(&stage, assertion)
            .map_err(|found| format!("at {time:?}, {assertion}: {found}"))?;
    }
    match expected_events.iter().find(|&&(time, words)| !events.contains(&(time, words.into()))) {
        Some(missing) => Err(format!("{missing:?} is not among {events:?}")),
        None => Ok(()),
    }
}

fn check_state(stage: &Stage, assertion: &str) -> Result<(), String> {
    let words: Vec<_> = assertion.split(' ').collect();
    let found = reading(stage, words[0], words[1]).ok_or("there is no such reading")?;
    let expected = words[2..].iter().map(|number| number.parse::<f64>().unwrap());
    let holds = found.len() == expected.len()
        && found
            .iter()
            .zip(expected)
            .all(|(found, expected)| (found - expected).abs() <= TOLERANCE);
    if holds { Ok(()) } else { Err(format!("it is {found:?}")) }
}

fn reading(stage: &Stage, id: &str, name: &str) -> Option<Vec<f64>> {
    let object = || stage.objects().find(|(object, _)| object.id() == id);
    let connection = || Some(stage.connections().find(|(it, _)| it.id() == id)?.1);
    let joint = || Some(stage.joints().find(|(it, _)| it.id() == id)?.1);
    let soft_body = || stage.scene().soft_bodies().iter().find(|it| it.id() == id);
    Some(match name {
        "position" => object()?.1.position.to_array().into(),
        "orientation" => object()?.1.orientation.to_array().into(),
        "velocity" => object()?.1.velocity.to_array().into(),
        "force" => object()?.1.force.to_array().into(),
        "color" => object()?.0.color()?.map(f64::from).into(),
        "mass" => vec![object()?.0.mass()],
        "center" => object()?.0.collider()?.center_of_mass().to_array().into(),
        "inertia" => {
            let tensor = object()?.0.collider()?.inertia(object()?.0.mass());
            vec![tensor.x_axis.x, tensor.y_axis.y, tensor.z_axis.z]
        }
        "piece_color" => (*object()?.0.piece_colors().first()?)?.map(f64::from).into(),
        "tension" => vec![connection()?.force],
        "rest_length" => vec![connection()?.rest_length],
        "travel" => vec![joint()?.position],
        "broken" => vec![joint()?.is_broken.into()],
        "thickness" => vec![soft_body()?.thickness()],
        _ => return None,
    })
}

fn check_graphics(scene: &Scene) -> Result<(), String> {
    // The first three objects.
    let [sun, moon, puck] = [0, 1, 2];
    let (graphics, camera) = (scene.graphics(), scene.graphics().camera());
    check_eq((graphics.window(), graphics.has_trails()), (Some([800, 600]), true))?;
    check_eq(camera.mount(), Some(moon))?;
    check_eq(
        [camera.position(), camera.look_at(), camera.up(), camera.orientation()],
        [[1., 2., 3.], [4., 5., 6.], [0., 1., 0.], [7., 8., 9.]].map(|it| Some(DVec3::from(it))),
    )?;
    let shapes = graphics.shapes().iter();
    let styled = |kind| (kind, 2.0, Some([1.0, 0.0, 0.5]), false);
    check_eq(
        shapes.map(|it| (it.kind(), it.scale(), it.color(), it.is_wireframe())).collect(),
        vec![
            styled(ShapeKind::Sphere(sun)),
            styled(ShapeKind::Line([moon, sun])),
            styled(ShapeKind::Triangle([sun, puck, moon])),
            styled(ShapeKind::Force(puck)),
            (ShapeKind::Velocity(puck), 1.0, None, true),
        ],
    )
}

fn check_eq<T: PartialEq + Debug>(found: T, expected: T) -> Result<(), String> {
    if found == expected { Ok(()) } else { Err(format!("{found:?} is not {expected:?}")) }
}
