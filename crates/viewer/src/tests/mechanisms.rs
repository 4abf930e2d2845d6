//! Tests of selecting joints and strings, and of pulling ropes and cloth.

use super::*;

const FRONT: &str = "global { duration { 600s } }
    graphics { camera { position { 0 -10 0 } lookat { 0 0 0 } } }";

#[test]
fn a_click_selects_a_joint_inside_its_wheel_and_shows_its_values() {
    let text = format!(
        "{FRONT} object {{ id {{ wheel }} cylinder {{ 1 0.5 }} orientation {{ 90 0 0 }} }}
         joint {{ id {{ axle }} connect {{ wheel }} type {{ hinge }} axis {{ 0 1 0 }} limit {{ -10 80 }}
                 motor {{ speed {{ 60 }} strength {{ 1000 }} }} }}"
    );
    let mut window = TestWindow::paused(Window::new(), &text);
    window.click_at(window.to_screen([0.0; 3]));
    window.wait_for_text("Joint axle");
    assert_eq!(
        ["Type", "Angle, °", "Limits, °"].map(|row| window.inspector_value(row)),
        ["hinge, driven", "0", "-10.000 80.000"]
    );
    window.click("Step forward");
    window.wait_for_text(" 0.017 / ");
    let [angle, speed] =
        ["Angle, °", "Speed, °/s"].map(|row| window.inspector_value(row).parse::<f64>().unwrap());
    assert!((angle - 1.0).abs() < 0.2 && (speed - 60.0).abs() < 0.1, "{angle} {speed}");
    window.click("Torque");
    window.wait_for_text("— z");

    window.click("wheel");
    window.wait_for_text("Object wheel");
    window.click("axle");
    window.wait_for_text("Joint axle");
    window.click_at(window.to_screen([0.6, 0.0, 0.0]));
    window.wait_for_text("Object wheel");
}

#[test]
fn a_string_is_selected_where_it_runs_and_not_between_its_objects() {
    let text = format!(
        "{FRONT} object {{ id {{ a }} position {{ -2 0 -1 }} }} object {{ id {{ b }} position {{ 2 0 -1 }} }}
         connection {{ id {{ cord }} connect {{ a b }} rope {{ true }} over {{ -2 0 2 }} over {{ 2 0 2 }} }}"
    );
    let mut window = TestWindow::paused(Window::new(), &text);
    window.click_at(window.to_screen([0.0, 0.0, 2.0]));
    window.wait_for_text("Connection cord");
    assert_eq!(window.inspector_value("Length, m"), "10.000");
    window.click_at(window.to_screen([0.0, 0.0, -1.0]));
    window.wait_for_text("Click an object");
}

#[test]
fn a_rope_and_a_cloth_are_picked_between_their_objects_and_the_mouse_pulls_the_cloth() {
    let text = format!(
        "{FRONT} rope {{ id {{ r }} from {{ -3 0 -2 }} to {{ -3 0 2 }} count {{ 3 }} }}
         cloth {{ id {{ c }} position {{ 0 0 -1 }} orientation {{ 90 0 0 }} size {{ 2 2 }} count {{ 3 3 }} }}
         object {{ id {{ behind }} position {{ 1.8 5 1.2 }} radius {{ 0.5 }} }}"
    );
    let mut window = TestWindow::paused(Window::new(), &text);
    window.click_at(window.to_screen([-3.0, 0.0, 1.3]));
    window.wait_for_text("Object r.3");
    window.click_at(window.to_screen([1.2, 0.0, 0.8]));
    window.wait_for_text("Object c.2.3");

    let ends = [[1.2, 0.0, 0.8], [1.2, 0.0, 2.3]].map(|point| window.to_screen(point));
    window.drag(&[PointerButton::Middle], ends, Modifiers::NONE);
    window.wait_until(|window| {
        let DrawList { space, surfaces, .. } = window.draw_list();
        let mut vertices = surfaces.iter().flat_map(|it| it.vertices).map(glam::Vec3::from);
        let target = DVec3::new(1.0, 0.0, 2.5);
        vertices.any(|it| (space.origin + it.as_dvec3() * space.unit).distance(target) < 0.02)
    });
}

#[test]
fn the_mesh_toggle_shows_a_cloths_objects_and_connections() {
    let mut window = TestWindow::paused(
        Window::new(),
        &format!("{FRONT} cloth {{ size {{ 1 1 }} count {{ 2 2 }} }}"),
    );
    let counts = |window: &TestWindow| {
        let DrawList { surfaces, cubes, cones, .. } = window.draw_list();
        [surfaces.len(), cubes.len(), cones.len()]
    };
    assert!(counts(&window) == [2, 0, 0] && !window.has_text("Stretched"));
    window.click("Mesh");
    window.wait_until(|window| counts(window) == [0, 4, 6] && window.has_text("Stretched"));
    window.press(Key::M);
    window.wait_until(|window| counts(window) == [2, 0, 0]);
}
