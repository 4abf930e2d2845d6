//! The loaded scripts, and what is taken from and put into their native tables.

use super::amx::{Amx, CallError, NativeFn, RawAmx};
use super::hooks::{self, HOOKS};
use super::server::Server;
use crate::callbacks::{Kind, NAMES};
use crate::host::{Host, ScriptId};
use std::ffi::c_int;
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

struct Script {
    id: ScriptId,
    amx: Amx,
    publics: [Option<c_int>; NAMES.len()],
    /// Plugins that meet the script after us, as Streamer may, have yet to be looked for.
    awaits_late_link: bool,
    has_reported: [bool; NAMES.len()],
}

#[derive(Default)]
pub struct Scripts {
    /// In order of their ids.
    loaded: Vec<Script>,
    last_id: ScriptId,
}

impl Scripts {
    pub fn add(&mut self, amx: Amx, server: &mut Server) {
        self.last_id += 1;
        self.loaded.push(Script {
            id: self.last_id,
            amx,
            publics: NAMES.map(|name| amx.find_public(name)),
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

    pub fn remove(&mut self, raw: *mut RawAmx) -> Option<ScriptId> {
        let index = self.loaded.iter().position(|script| script.amx.address() == raw.addr())?;
        let Script { id, amx, .. } = self.loaded.remove(index);
        let mut all = originals();
        let index = all.iter().position(|(address, _)| *address == raw.addr())?;
        let (_, originals) = all.remove(index);
        for (hook, original) in HOOKS.iter().zip(originals) {
            original.inspect(|&original| amx.replace_native(hook.function, original));
        }
        Some(id)
    }

    pub fn id_of(&self, raw: *mut RawAmx) -> Option<(ScriptId, Amx)> {
        let script = self.loaded.iter().find(|script| script.amx.address() == raw.addr())?;
        Some((script.id, script.amx))
    }

    pub fn defined_callbacks(&self) -> [bool; NAMES.len()] {
        std::array::from_fn(|index| {
            self.loaded.iter().any(|script| script.publics[index].is_some())
        })
    }

    pub fn next_defining(&self, callback: Kind, after: ScriptId) -> Option<(ScriptId, Amx, c_int)> {
        let mut later = self.loaded.iter().filter(|script| script.id > after);
        later.find_map(|script| Some((script.id, script.amx, script.publics[callback as usize]?)))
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
