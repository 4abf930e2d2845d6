//! A player on a thread of its own, so that a heavy scene never holds up the window.

use super::{Command, Moment, Player, Settings};
use crate::lock;
use crate::look::{Look, Trails};
use motile_scene::Stage;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// How long the player works between two looks at its orders.
const SLICE: Duration = Duration::from_millis(15);
/// How often a long seek shows how far it has come.
const SEEK_REPORTS: Duration = Duration::from_millis(250);

type Errand = Box<dyn FnOnce(&mut Player) + Send>;

/// None of its methods waits for the player. The thread ends when this is dropped.
pub struct Remote {
    errands: Sender<Errand>,
    latest: Arc<Mutex<Option<Arc<Moment>>>>,
}

impl Remote {
    /// The player obeys `first` before anything is shown, and calls `wake` for each new moment.
    pub fn start(
        stage: Stage,
        look: Arc<Look>,
        settings: Settings,
        first: Vec<Command>,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let (errands, orders) = mpsc::channel();
        let latest = Arc::new(Mutex::new(None));
        let shelf = Arc::clone(&latest);
        std::thread::spawn(move || {
            let mut player = Player::new(stage, look, settings);
            first.into_iter().for_each(|command| player.obey(command));
            serve(player, &orders, |moment| {
                // Freeing a large frame takes time, so it is done after the lock is let go.
                let old = lock(&shelf).replace(Arc::new(moment));
                wake();
                drop(old);
            });
        });
        Self { errands, latest }
    }

    pub fn send(&self, command: Command) {
        _ = self.errands.send(Box::new(|player| player.obey(command)));
    }

    pub fn latest(&self) -> Option<Arc<Moment>> {
        lock(&self.latest).clone()
    }

    /// Asks for a copy of the stage and of any trails: as they are now, or untouched at time 0.
    pub fn copy_stage(&self, is_now: bool) -> Receiver<(Stage, Option<Trails>)> {
        let (sender, copy) = mpsc::channel();
        _ = self.errands.send(Box::new(move |Player { history, records, settings, .. }| {
            let stage = if is_now { history.stage() } else { history.first_stage() };
            let trails = || if is_now { records.trails.clone() } else { Trails::new(stage) };
            _ = sender.send((stage.clone(), settings.shows_trails.then(trails)));
        }));
        copy
    }
}

fn serve(mut player: Player, orders: &Receiver<Errand>, show: impl Fn(Moment)) {
    let mut shown = Instant::now();
    // In a large scene, drawing a moment must not take most of the time.
    let mut slice = SLICE;
    loop {
        let started = Instant::now();
        let mut is_behind = player.work();
        while is_behind && started.elapsed() < slice {
            is_behind = player.work();
        }
        if !player.is_seeking || shown.elapsed() > SEEK_REPORTS {
            let started = Instant::now();
            show(player.moment());
            (shown, slice) = (Instant::now(), SLICE.max(started.elapsed()));
        }
        if !is_behind {
            let Ok(errand) = orders.recv() else { return };
            errand(&mut player);
            shown = Instant::now();
        }
        loop {
            match orders.try_recv() {
                Ok(errand) => errand(&mut player),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => return,
            }
        }
    }
}
