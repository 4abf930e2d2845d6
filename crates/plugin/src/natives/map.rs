//! The natives that load and change the map, and cast rays at it.

use super::call::{NativeCall, NativeResult, TRUE};
use crate::error::NativeError;
use crate::files::FileName;
use crate::pawn::{Cell, float_to_cell};
use crate::worlds::{validate_non_negative, validate_vector};
use motile_map::{MAX_LIST_BYTES, MAX_MAP_BYTES, Map, MapObject, ObjectList, Removal};

/// The include's default file, and where some servers have it instead. Only Linux tells them apart.
const USUAL_FILES: [&str; 2] = ["colandreas/ColAndreas.cadb", "ColAndreas/ColAndreas.cadb"];
const MAX_LOGGED_PROBLEMS: usize = 20;
/// As for `RemoveBuildingForPlayer`.
const ANY_MODEL: Cell = -1;

pub fn load(NativeCall { plugin, host, args, .. }: &mut NativeCall) -> NativeResult {
    let mut name = FileName::new(&args.name()?.text);
    let [usual, other] = USUAL_FILES.map(FileName::new);
    if name == usual && !name.exists() && other.exists() {
        name = other;
    }
    let map = Map::read(&name.read(MAX_MAP_BYTES)?).map_err(|error| name.error(error))?;
    host.log(&format!("{name}: {}.", map.summary()));
    plugin.map.replace(map);
    TRUE
}

pub fn add_object(NativeCall { plugin, script, args, .. }: &mut NativeCall) -> NativeResult {
    let (model, position, angles) = (args.cell(), args.vector().into(), args.vector().into());
    plugin.map.add_object(*script, MapObject { model, position, angles })
}

pub fn remove_object(NativeCall { plugin, args, .. }: &mut NativeCall) -> NativeResult {
    plugin.map.remove_object(args.cell()).and(TRUE)
}

pub fn remove_building(NativeCall { plugin, script, args, .. }: &mut NativeCall) -> NativeResult {
    let model = Some(args.cell()).filter(|&model| model != ANY_MODEL);
    let center = validate_vector(args.vector())?.into();
    let radius = validate_non_negative("a radius", args.float())?.into();
    Ok(plugin.map.remove_buildings(*script, Removal { model, center, radius })? as Cell)
}

pub fn load_objects(NativeCall { plugin, host, script, args }: &mut NativeCall) -> NativeResult {
    let name = FileName::new(&args.name()?.text);
    let list = ObjectList::read(&name.read(MAX_LIST_BYTES)?).map_err(|error| name.error(error))?;
    if !plugin.map.has_file() {
        return Err(name.error(NativeError::NoMap));
    }
    let mut problems = Vec::from_iter(list.problems.into_iter().map(|it| (it.line, it.message)));
    let (mut added, mut problem_count) = (0, problems.len() + list.more_problems);
    // Only the first lines are logged, so no more than those are kept of each kind.
    let mut report = |line, error: NativeError, kept: &mut usize| {
        (problem_count, *kept) = (problem_count + 1, *kept + 1);
        problems.extend((*kept <= MAX_LOGGED_PROBLEMS).then(|| (line, error.to_string())));
    };
    let (mut of_removals, mut of_objects) = (0, 0);
    for (line, removal) in list.removals {
        if let Err(error) = plugin.map.remove_buildings(*script, removal) {
            report(line, error, &mut of_removals);
        }
    }
    for (line, object) in list.objects {
        match plugin.map.add_object(*script, object) {
            Ok(_) => added += 1,
            Err(error) => report(line, error, &mut of_objects),
        }
    }

    problems.sort_by_key(|&(line, _)| line);
    for (line, message) in problems.iter().take(MAX_LOGGED_PROBLEMS) {
        host.log(&format!("{name}:{line}: {message}."));
    }
    if problem_count > MAX_LOGGED_PROBLEMS {
        host.log(&format!(
            "{name}: {} more lines were left out.",
            problem_count - MAX_LOGGED_PROBLEMS
        ));
    }
    Ok(added)
}

/// A miss is not an error. It leaves the script's variables as they are.
pub fn cast_ray(NativeCall { plugin, args, .. }: &mut NativeCall) -> NativeResult {
    let (from, to) = (validate_vector(args.vector())?, validate_vector(args.vector())?);
    let Some(hit) = plugin.map.get().cast_ray(from.into(), to.into()) else { return Ok(0) };
    let [[x, y, z], [normal_x, normal_y, normal_z]] =
        [hit.point, hit.normal].map(|vector| vector.as_vec3().to_array().map(float_to_cell));
    args.write_cells([x, y, z, normal_x, normal_y, normal_z, hit.model]).and(TRUE)
}

pub fn ground_z(NativeCall { plugin, args, .. }: &mut NativeCall) -> NativeResult {
    let start = validate_vector(args.vector())?.as_dvec3();
    let Some(z) = plugin.map.get().ground_z(start.x, start.y, start.z) else { return Ok(0) };
    args.write_floats(&[z as f32]).and(TRUE)
}
