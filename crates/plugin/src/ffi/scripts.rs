//! The loaded scripts, and what is taken from and put into their tables.

use super::amx::{Amx, CallError, NativeFn, RawAmx};
use super::gates::Gates;
use super::hooks::{self, HOOKS};
use super::server::Server;
use crate::callbacks::{Kind, NAMES};
use crate::host::{Host, ScriptId};
use std::ffi::{CStr, c_int};
use std::sync::{Mutex, MutexGuard, PoisonError};

type Originals = [Option<NativeFn>; hooks::COUNT];

/// What each hook stands in for, by the script's address. Apart from the rest of the state, since a
/// script's own call must go through even when that is busy or gone.
static ORIGINALS: Mutex<Vec<(usize, Originals)>> = Mutex::new(Vec::new());

fn originals() -> MutexGuard<'static, Vec<(usize, Originals)>> {
    ORIGINALS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Another plugin may have copied a hook from a table, and call it with a machine of its own. It
/// gets any script's original.
pub fn original(hook: usize, raw: *mut RawAmx) -> Option<NativeFn> {
    let all = originals();
    let own = all.iter().filter(|(address, _)| *address == raw.addr());
    own.chain(all.iter()).find_map(|(_, originals)| originals[hook])
}

/// Owns what another plugin makes with a machine of its own, and is never unloaded.
const OTHER_PLUGINS: ScriptId = 0;
/// A script that is still running after so many ticks is asleep, and has finished starting.
const MAX_STARTING_TICKS: u32 = 1000;

struct Script {
    id: ScriptId,
    amx: Amx,
    /// Which callbacks it has. Their indices are not kept, as y_hooks and PawnPlus change them.
    defines: [bool; NAMES.len()],
    /// How many publics it had when that was last looked up. `None` asks for another look.
    public_count: Option<c_int>,
    /// `None` while the script starts, which on SA-MP's console thread may span ticks.
    gates: Option<Gates>,
    starting_ticks: u32,
    /// It has called a native, so the server has agreed to run it.
    has_run: bool,
    /// Plugins that meet the script after us, as Streamer may, have yet to be looked for.
    awaits_late_link: bool,
    has_reported: [bool; NAMES.len()],
}

#[derive(Default)]
pub struct Scripts {
    /// In order of their ids.
    loaded: Vec<Script>,
    last_id: ScriptId,
    /// Until another plugin calls a native, it is taken not to want callbacks. Streamer has sampgdk
    /// in it, which would otherwise have every callback made for nobody.
    serves_plugins: bool,
    has_relay: bool,
}

impl Script {
    fn find(&self, callback: &CStr, serves_plugins: bool) -> Option<c_int> {
        self.amx.find_public(callback).filter(|&index| index >= 0 || serves_plugins)
    }
}

impl Scripts {
    pub fn add(&mut self, amx: Amx, server: &mut Server) {
        self.last_id += 1;
        self.loaded.push(Script {
            id: self.last_id,
            amx,
            defines: NAMES.map(|name| amx.find_public(name).is_some_and(|index| index >= 0)),
            public_count: None,
            gates: None,
            starting_ticks: 0,
            has_run: false,
            awaits_late_link: true,
            has_reported: [false; NAMES.len()],
        });
        let mut all = originals();
        all.retain(|(address, _)| *address != amx.address());
        all.push((amx.address(), [None; hooks::COUNT]));
        drop(all);
        link(amx, server);
    }

    pub fn link_late(&mut self, server: &mut Server) {
        for script in &mut self.loaded {
            if std::mem::take(&mut script.awaits_late_link) {
                link(script.amx, server);
            }
        }
    }

    /// Catches up, once in each tick, with what has become of the scripts' publics.
    pub fn review(&mut self) {
        let mut has_started = false;
        for script in &mut self.loaded {
            if script.gates.is_none() {
                script.starting_ticks += 1;
                if !script.amx.is_idle() && script.starting_ticks < MAX_STARTING_TICKS {
                    continue;
                }
                (script.gates, has_started) = (Some(Gates::install(script.amx)), true);
            }
            let count = Some(script.amx.public_count());
            if std::mem::replace(&mut script.public_count, count) != count {
                script.defines = NAMES.map(|name| script.find(name, self.serves_plugins).is_some());
            }
        }
        self.review_relay(has_started);
    }

    fn review_relay(&mut self, has_newcomer: bool) {
        let can_relay = |it: &Script| it.has_run && it.gates.as_ref().is_some_and(Gates::can_relay);
        let has_relay = self.loaded.iter().any(can_relay);
        if std::mem::replace(&mut self.has_relay, has_relay) != has_relay || has_newcomer {
            for Script { amx, gates, .. } in &mut self.loaded {
                gates.iter_mut().for_each(|gates| gates.set_relayed(*amx, has_relay));
            }
        }
    }

    pub fn remove(&mut self, raw: *mut RawAmx) -> Option<ScriptId> {
        let index = self.loaded.iter().position(|script| script.amx.address() == raw.addr())?;
        let Script { id, amx, .. } = self.loaded.remove(index);
        self.review_relay(false);
        let mut all = originals();
        let index = all.iter().position(|(address, _)| *address == raw.addr())?;
        let (_, originals) = all.remove(index);
        for (hook, original) in HOOKS.iter().zip(originals) {
            original.inspect(|&original| amx.replace_native(hook.function, original));
        }
        Some(id)
    }

    pub fn is_loaded(&self, raw: *mut RawAmx) -> bool {
        self.loaded.iter().any(|script| script.amx.address() == raw.addr())
    }

    /// The owner of what this machine makes. sampgdk calls natives with a machine of its own, and
    /// PawnPlus with a copy of a script's. Neither passes through `AmxLoad`.
    pub fn note_caller(&mut self, amx: Amx) -> ScriptId {
        let index = (self.loaded.iter().position(|it| it.amx.address() == amx.address()))
            .or_else(|| self.loaded.iter().position(|it| it.amx.has_layout_of(&amx)));
        if let Some(script) = index.map(|index| &mut self.loaded[index]) {
            script.has_run = true;
            return script.id;
        }
        if !std::mem::replace(&mut self.serves_plugins, true) {
            self.loaded.iter_mut().for_each(|script| script.public_count = None);
        }
        OTHER_PLUGINS
    }

    pub fn defined_callbacks(&self) -> [bool; NAMES.len()] {
        std::array::from_fn(|index| self.loaded.iter().any(|script| script.defines[index]))
    }

    pub fn next_defining(&self, callback: Kind, after: ScriptId) -> Option<(ScriptId, Amx, c_int)> {
        let later = self.loaded.iter().filter(|script| script.id > after);
        later.filter(|script| script.defines[callback as usize]).find_map(|script| {
            let index = script.find(NAMES[callback as usize], self.serves_plugins)?;
            Some((script.id, script.amx, index))
        })
    }

    /// Logs a callback's first failure in a script. A looping animator would flood the log.
    pub fn report(
        &mut self,
        id: ScriptId,
        callback: Kind,
        problem: &CallError,
        server: &mut Server,
    ) {
        let script = self.loaded.iter_mut().find(|script| script.id == id);
        if script
            .is_some_and(|it| !std::mem::replace(&mut it.has_reported[callback as usize], true))
        {
            server.log(&format!(
                "{} failed: {problem}. This is said once.",
                NAMES[callback as usize].to_string_lossy()
            ));
        }
    }
}

/// Learns the server's natives from a script, then puts the hooks in their place.
fn link(amx: Amx, server: &mut Server) {
    server.learn(amx, |function| {
        HOOKS.iter().all(|hook| hook.function as usize != function as usize)
    });
    let mut all = originals();
    let Some((_, originals)) = all.iter_mut().find(|(address, _)| *address == amx.address()) else {
        return;
    };
    for (hook, original) in HOOKS.iter().zip(originals).filter(|(_, it)| it.is_none()) {
        match amx.native(hook.name) {
            Some(Some(function)) if function as usize != hook.function as usize => {
                *original = Some(function);
                amx.replace_native(function, hook.function);
            }
            Some(None) => amx.always_use_native_table(),
            _ => {}
        }
    }
}
