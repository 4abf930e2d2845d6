//! Files that appear whole or not at all, even if the command is interrupted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};
use tempfile::TempPath;

/// Held while a temporary file is made or renamed, so that an interrupt never falls in between.
static TEMPORARIES: Mutex<Temporaries> =
    Mutex::new(Temporaries { by_target: BTreeMap::new(), is_watched: false });

struct Temporaries {
    /// Dropping a path deletes its file.
    by_target: BTreeMap<PathBuf, TempPath>,
    is_watched: bool,
}

fn temporaries() -> MutexGuard<'static, Temporaries> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file beside its target. It is deleted unless it is committed.
pub struct PendingFile {
    file: fs::File,
    target: PathBuf,
}

impl PendingFile {
    pub fn create(target: &Path) -> io::Result<Self> {
        let old_permissions = fs::metadata(target).ok().map(|old| old.permissions());
        if old_permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let mut temporaries = temporaries();
        if !std::mem::replace(&mut temporaries.is_watched, true) {
            watch_for_interrupts()?;
        }
        // Made by `create_new`, to get the usual permissions and not a temporary file's.
        let folder = target.parent().unwrap_or(target);
        let made = tempfile::Builder::new()
            .prefix(".motile-")
            .make_in(folder, |it| fs::File::create_new(it));
        let (file, path) = made?.into_parts();
        old_permissions.map_or(Ok(()), |old| file.set_permissions(old))?;
        temporaries.by_target.insert(target.into(), path);
        Ok(Self { file, target: target.into() })
    }

    /// For another program to write to. It has none once it is committed.
    #[cfg(feature = "viewer")]
    pub fn path(&self) -> Option<PathBuf> {
        temporaries().by_target.get(&self.target).map(|path| path.to_path_buf())
    }

    pub fn writer(&self) -> io::Result<fs::File> {
        self.file.try_clone()
    }

    /// Waits for the disk, which is where some file systems first report that it is full.
    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    /// Puts the file in its target's place, in one step.
    pub fn commit(&self) -> io::Result<()> {
        let mut temporaries = temporaries();
        let path = temporaries.by_target.remove(&self.target).ok_or(io::ErrorKind::NotFound)?;
        Ok(path.persist(&self.target)?)
    }
}

impl Drop for PendingFile {
    fn drop(&mut self) {
        temporaries().by_target.remove(&self.target);
    }
}

/// Deletes the temporary files. The lock stays held while `exit` runs, so no other is made.
fn abandon(exit: impl FnOnce()) {
    let mut temporaries = temporaries();
    temporaries.by_target.clear();
    exit();
}

#[cfg(unix)]
fn watch_for_interrupts() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::{iterator::Signals, low_level::emulate_default_handler};

    // A handler for hang-ups would undo `nohup`.
    let hang_up = (!ignores_hang_ups()).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // Dying of the signal, and not by an exit status, also stops a shell's loop.
            abandon(|| _ = emulate_default_handler(signal));
        }
    })?;
    Ok(())
}

/// Linux lists the ignored signals. Elsewhere, `nohup` shows by taking standard error off the terminal.
#[cfg(unix)]
fn ignores_hang_ups() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.map_or(!io::stderr().is_terminal(), |mask| {
        mask >> (signal_hook::consts::SIGHUP - 1) & 1 == 1
    })
}

#[cfg(windows)]
fn watch_for_interrupts() -> io::Result<()> {
    ctrlc::set_handler(|| abandon(|| std::process::exit(130))).map_err(io::Error::other)
}
