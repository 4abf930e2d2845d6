//! An X server of the test's own, with the real window on it.

use crate::Folder;
use crate::pictures::image::{Hue, Image, Patch};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// The size of the screen, and of the window as it opens.
const SIZE: [usize; 2] = [1200, 760];
/// Only so that a broken test ends.
const PATIENCE: Duration = Duration::from_secs(180);

struct Process(Child);

/// SIGTERM, so that the server takes its socket away with it.
impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            use rustix::process::{Pid, Signal, kill_process};
            _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
            _ = self.0.wait();
        }
    }
}

pub struct Desktop {
    viewer: Option<Process>,
    _server: Process,
    display: String,
    pub folder: Folder,
}

impl Desktop {
    pub fn new(folder: Folder) -> Self {
        let options = format!(
            "-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 {}x{}x24",
            SIZE[0], SIZE[1]
        );
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(options.split(' ')).arg("-fbdir").arg(folder.path("")).stdout(Stdio::piped());
        let mut server = Process(xvfb.stderr(Stdio::null()).spawn().unwrap());
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { viewer: None, _server: server, display: format!(":{}", number.trim()), folder }
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = self.folder.command(args);
        command.env("DISPLAY", &self.display).env("WINIT_X11_SCALE_FACTOR", "1");
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    #[track_caller]
    pub fn open(&mut self, args: &str, title: &str) {
        self.viewer = Some(Process(self.command(args).spawn().unwrap()));
        // There is no window manager to give it the keyboard.
        let window = self.window_called(title);
        self.input(&format!("windowfocus --sync {window}"));
    }

    #[track_caller]
    pub fn window_called(&self, title: &str) -> String {
        self.until(|| self.xdotool(&["search", "--onlyvisible", "--name", &format!("^{title}$")]))
    }

    /// Commands for xdotool.
    pub fn input(&self, commands: &str) {
        self.xdotool(&commands.split_whitespace().collect::<Vec<_>>()).unwrap();
    }

    /// To a place as [`Patch`] gives it.
    pub fn point_at(&self, [x, y]: [f64; 2]) {
        let (x, y) = (SIZE[0] as f64 / 2.0 + x, SIZE[1] as f64 / 2.0 - y);
        self.input(&format!("mousemove {x:.0} {y:.0}"));
    }

    /// Waits for a hue to show, in a patch that passes a test.
    #[track_caller]
    pub fn sees(&self, hue: Hue, test: impl Fn(&Patch) -> bool) -> Patch {
        self.until(|| self.screen().find(hue).filter(&test))
    }

    #[track_caller]
    pub fn until<T>(&self, attempt: impl Fn() -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            if let Some(found) = attempt() {
                return found;
            }
            assert!(started.elapsed() < PATIENCE, "it never came about");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// The server keeps its screen in a file, which ends in the pixels: blue, green, red and a spare.
    pub fn screen(&self) -> Image {
        let file = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        let pixels = file[file.len() - SIZE[0] * SIZE[1] * 4..].as_chunks().0;
        Image { width: SIZE[0], pixels: pixels.iter().map(|&[b, g, r, _]| [r, g, b]).collect() }
    }

    fn xdotool(&self, args: &[&str]) -> Option<String> {
        let output =
            Command::new("xdotool").env("DISPLAY", &self.display).args(args).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }
}
