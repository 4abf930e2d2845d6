//! The gallery, the demo, the help and the dialogs.

use super::*;

use std::sync::mpsc;

#[test]
fn the_gallery_describes_its_examples_and_opens_them() {
    const EXAMPLES: &[(&str, &str)] =
        &[("lone_ball", "/* It weighs 1.5 kg,\n   and rests. More. */ object { radius { 1 } }")];
    let mut user = User::new(Window::new().examples(EXAMPLES), None);
    assert!(user.ui.query_by_label("It weighs 1.5 kg, and rests.").is_some());
    user.open_card("Lone ball");
    user.sees("Restart");
    user.click("Gallery");
    user.sees("SmoothMove");
}

#[test]
fn the_demo_takes_its_keys() {
    let mut user = User::new(Window::new(), None);
    user.open_card("SmoothMove");
    let places = |user: &User| [user.sphere(0).x.round(), user.sphere(3).y.round()];
    user.sees("is at point A");
    user.press(Key::Space);
    user.sees("is at point B");
    assert_eq!(places(&user), [15.0, 15.0]);

    user.press(Key::Enter);
    user.press(Key::ArrowUp);
    (0..3).for_each(|_| user.press(Key::ArrowDown));
    let frames = user.ui.get_by_role(Role::SpinButton).value();
    assert_eq!(frames.as_deref(), Some("118 frames"));
    user.press(Key::Space);
    user.until(|user| places(user) == [-15.0, 15.0]);
    user.sees("is at point A");
    user.press(Key::Escape);
    user.until(|user| !user.shows("Together"));
}

#[test]
fn the_help_opens_and_closes_and_keeps_the_keys_from_the_scene() {
    let mut user = User::watching(Window::new(), PAIR);
    let lens = user.lens();
    user.press(Key::H);
    user.sees("Pull an object");
    user.press(Key::W);
    user.press(Key::Escape);
    assert!(!user.shows("Pull an object") && user.lens() == lens);
}

#[test]
fn a_typed_path_is_opened_or_said_to_be_missing() {
    let mut user = User::watching(Window::new(), "global { duration { 500s } } object {}");
    user.answer("Open…", "b.scene");
    user.sees("There is no file");
    assert!(user.shows("/ 500.000 s"));
    fs::write(user.path("b.scene"), PAIR).unwrap();
    user.press(Key::Enter);
    user.sees("/ 600.000 s");
}

#[test]
fn an_export_gets_the_present_camera_and_its_outcome_is_shown() {
    let (sender, exports) = mpsc::channel();
    let window = Window::new().exports(&["png", "gif"], move |export| {
        let outcome =
            if export.path.ends_with("b.gif") { Err("the disk is full".into()) } else { Ok(()) };
        sender.send(export).unwrap();
        outcome
    });
    let mut user = User::watching(window, PAIR);
    user.press(Key::W);
    user.press(Key::ArrowRight);
    user.sees("0.017 / ");

    user.answer("Export…", "b.png");
    user.sees("Wrote");
    let still = exports.recv().unwrap();
    assert_eq!((still.stage.time().as_millis(), still.end.as_millis()), (16, 16));
    assert_eq!(
        (still.path, still.view.orbit.unwrap().eye()),
        (user.path("b.png"), user.lens().eye)
    );

    user.answer("Export…", "b.gif");
    user.sees("the disk is full");
    let film = exports.recv().unwrap();
    assert_eq!((film.stage.time().as_millis(), film.end.as_secs()), (0, 600));

    user.answer("Export…", "a.scene");
    assert!(user.shows("Replace") && exports.try_recv().is_err());
}

#[test]
fn an_export_can_be_cancelled() {
    let window = Window::new().exports(&["gif"], |export| {
        while export.report(0.5) {
            std::thread::sleep(Duration::from_millis(1));
        }
        Err("cancelled".into())
    });
    let mut user = User::watching(window, PAIR);
    user.answer("Export…", "b.gif");
    user.sees("Writing");
    user.click("Cancel");
    user.until(|user| !user.shows("Writing"));
    assert!(!user.shows("Wrote") && !user.shows("cancelled"));
}

impl User {
    fn open_card(&mut self, title: &str) {
        self.ui.get_by_role_and_label(Role::Button, title).click();
        self.ui.run_steps(2);
    }

    /// Opens a dialog, types over what it offers, and presses Enter.
    fn answer(&mut self, button: &str, file: &str) {
        self.click(button);
        self.ui.run_steps(3);
        self.ui.event(Event::Text(self.path(file).to_str().unwrap().into()));
        self.press(Key::Enter);
    }
}
