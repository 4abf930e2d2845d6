//! Draws connections and `line` shapes as bars, coils and strings.

use super::tubes;
use crate::draw_list::{Color, DrawList};
use crate::style::{LineColor, LineStyle, SceneStyle, palette};
use glam::DVec3;
use motile_scene::appearance::{Route, RouteLook, sag_point};
use motile_scene::{ObjectState, Stage};

/// The segments of one leg of a slack string.
const SAG_SEGMENTS: u32 = 24;

/// Returns the centre line of each of the style's routes. That of a broken one is empty.
pub fn draw(
    list: &mut DrawList,
    style: &SceneStyle,
    stage: &Stage,
    states: &[ObjectState],
    strains: &[Option<f32>],
) -> Vec<Vec<DVec3>> {
    let mut paths = vec![Vec::new(); style.routes.len()];
    for line in &style.lines {
        let Some(strain) = line.connection.map_or(Some(0.0), |index| strains[index]) else {
            continue;
        };
        let state = || stage.connection(line.connection?).map(|(_, state)| state);
        let color = match line.color {
            LineColor::Plain(color) => color,
            LineColor::ByStrain => {
                palette::strain_color(f64::from(strain) / style.extent.full_scale_strain)
            }
            LineColor::ByForce => palette::strain_color(
                state().map_or(0.0, |it| it.force) / style.extent.full_scale_force,
            ),
        };
        let Some(index) = line.route else {
            list.cylinder(line.ends.map(|end| states[end].position), line.radius, color);
            continue;
        };
        let route = &style.routes[index];
        let ends = [0, 1].map(|end| {
            let state = &states[route.objects[end]];
            state.position + state.quaternion() * route.anchors[end]
        });
        let rest_length = state().map_or(0.0, |state| state.rest_length);
        paths[index] = draw_route(list, (line, route), ends, rest_length, color);
    }
    paths
}

fn draw_route(
    list: &mut DrawList,
    (line, route): (&LineStyle, &Route),
    ends: [DVec3; 2],
    rest_length: f64,
    color: Color,
) -> Vec<DVec3> {
    if let RouteLook::Coil(coil) = route.look
        && line.radius > 0.0
    {
        let wire: Vec<_> = coil.points(ends).map(|(_, point)| point).collect();
        tubes::draw(list, &wire, (line.radius, tubes::WIRE_PIXELS), |_| color);
        return ends.into();
    }
    let mut path = vec![ends[0]];
    for (leg, sag) in route.legs(ends, rest_length, list.space.ground_z + line.radius) {
        if sag == DVec3::ZERO {
            list.cylinder(leg, line.radius, color);
            path.push(leg[1]);
        } else {
            let (start, fraction) = (path.len() - 1, |it| f64::from(it) / f64::from(SAG_SEGMENTS));
            path.extend((1..=SAG_SEGMENTS).map(|index| sag_point(leg, sag, fraction(index))));
            tubes::draw(list, &path[start..], (line.radius, tubes::WIRE_PIXELS), |_| color);
        }
    }
    path
}
