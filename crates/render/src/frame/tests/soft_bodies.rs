//! Tests of ropes, cloths and lattices.

use super::*;

/// The middle object leaves, and takes with it the six triangles around it.
const TEARING: &str = "global { duration { 2s } }
    template object { id { middle } fixed { false } mass { 1000 } velocity { 0 0 2 } color { 1 0 0 } }
    cloth { size { 4 4 } count { 5 5 } objects { fixed { true } color { 1 0 0 } }
            part { at { 3 3 } template { middle } }
            connections { k { 10 } tolerance { 1 } } }";

fn area(frame: &RenderFrame) -> f64 {
    let corners =
        frame.draw_list.surfaces.iter().map(|it| it.vertices.map(|it| to_world(frame, it)));
    corners.map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

fn unpacked([x, y, z, _]: [i8; 4]) -> DVec3 {
    DVec3::from([x, y, z].map(f64::from)) / 127.0
}

#[test]
fn a_rope_is_one_closed_tube_of_its_thickness_and_colour() {
    let frame = first_frame(
        "rope { to { 3 0 0 } count { 4 } thickness { 0.2 } objects { color { 0 1 0 } } pin { 1 }
                part { at { last } template { crate } } }
         template object { id { crate } box { 1 1 1 } color { 0 1 0 } }",
    );
    let DrawList { tubes, cubes, cones, shapes, space, .. } = &*frame.draw_list;
    assert_eq!([cubes.len(), cones.len(), shapes.len()], [0, 0, 1]);
    for pair in tubes.windows(2) {
        assert_eq!(
            (pair[0].cone.ends[1], pair[0].frames[1]),
            (pair[1].cone.ends[0], pair[1].frames[0])
        );
        assert_eq!(pair[0].cone.color, [0, 255, 0]);
    }
    let radii: Vec<_> = tubes.iter().map(|it| f64::from(it.cone.ends[0][3]) * space.unit).collect();
    assert!(radii[0] == 0.0 && radii[2..radii.len() - 1].iter().all(|it| (it - 0.1).abs() < 1e-6));
    let points = tube_points(&frame);
    assert!((points[0].x + 0.1).abs() < 1e-5 && (points[points.len() - 1].x - 3.1).abs() < 1e-5);
}

#[test]
fn a_rope_that_breaks_has_a_gap() {
    let frame = frame_at(
        "global { duration { 1s } }
         template object { id { away } mass { 1e6 } velocity { 2 0 0 } }
         rope { to { 3 0 0 } count { 4 } pin { 1 } pin { 2 } connections { k { 10 } tolerance { 1 } }
                part { at { 3 } template { away } } part { at { 4 } template { away } } }",
        1.0,
    );
    let xs: Vec<_> = tube_points(&frame).iter().map(|point| point.x).collect();
    assert!(xs.iter().all(|x| !(1.5..3.5).contains(x)) && xs[xs.len() - 1] > 5.0, "{xs:?}");
    let lengths = frame.draw_list.tubes.iter().map(|it| it.cone.ends[1][0] - it.cone.ends[0][0]);
    assert!(lengths.map(f64::from).sum::<f64>() * frame.draw_list.space.unit < 3.0);
}

#[test]
fn a_cloth_is_only_a_surface_and_tears_with_a_hole() {
    let [whole, torn] = [0.0, 2.0].map(|seconds| frame_at(TEARING, seconds));
    let DrawList { surfaces, cubes, cones, spheres, .. } = &*whole.draw_list;
    assert_eq!([surfaces.len(), cubes.len(), cones.len(), spheres.len()], [32, 0, 0, 0]);
    assert!(surfaces.iter().all(|it| it.colors == [[255, 0, 0, 0]; 3]));
    assert!((area(&whole) - 16.0).abs() < 1e-4 && (area(&torn) - 13.0).abs() < 1e-4);
    // The scrap that left is still seen, and does not bend the normals of what is flat.
    assert_eq!(torn.draw_list.spheres.len(), 1);
    assert!(torn.draw_list.surfaces.iter().flat_map(|it| it.normals).all(|it| it[2].abs() == 127));
}

#[test]
fn a_bent_cloth_has_one_normal_at_each_object() {
    let frame = frame_at(&TEARING.replace("tolerance { 1 }", ""), 0.25);
    let corners =
        frame.draw_list.surfaces.iter().flat_map(|it| it.vertices.into_iter().zip(it.normals));
    let beside_peak = DVec3::new(3.0, 2.0, 0.0);
    let normals: Vec<_> = corners
        .filter(|&(vertex, _)| to_world(&frame, vertex).distance(beside_peak) < 1e-4)
        .map(|(_, normal)| unpacked(normal))
        .collect();
    assert_eq!(normals, [normals[0]; 6]);
    assert!(normals[0].x * normals[0].z > 0.1, "it does not lean away from the peak");
}

#[test]
fn a_lattice_of_points_is_a_closed_box_that_includes_its_thickness() {
    let frame = first_frame("lattice { size { 1 2 3 } count { 3 4 5 } thickness { 0.2 } }");
    assert_eq!([frame.draw_list.cubes.len(), frame.draw_list.cones.len()], [0, 0]);
    let mut volume = 0.0;
    for face in &frame.draw_list.surfaces {
        let [a, b, c] = face.vertices.map(|vertex| to_world(&frame, vertex));
        let outward = (b - a).cross(c - a) * f64::from(face.normals[0][3].signum());
        volume += outward.dot(a) / 6.0;
        assert!(face.normals.iter().all(|&it| unpacked(it).dot(outward.normalize()) > 0.99));
    }
    assert!((volume - 1.2 * 2.2 * 3.2).abs() < 1e-4, "{volume}");
}

#[test]
fn objects_and_connections_are_drawn_where_a_surface_would_hide_what_matters() {
    let grid = "size { 1 1 1 } count { 2 2 2 }";
    for text in [
        format!("lattice {{ {grid} objects {{ radius {{ 0.1 }} }} }}"),
        format!("lattice {{ {grid} thickness {{ 0 }} }}"),
        format!("lattice {{ {grid} }} graphics {{ wireframe {{ true }} }}"),
    ] {
        let frame = first_frame(&text);
        let DrawList { surfaces, cubes, spheres, cones, .. } = &*frame.draw_list;
        assert_eq!(
            [surfaces.len(), cubes.len() + spheres.len(), cones.len()],
            [0, 8, 24],
            "{text}"
        );
    }
}
