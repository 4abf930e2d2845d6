//! Wine, with a prefix of our own, to run what is built for Windows.

use super::debian::{require, succeeds};
use super::gcc::mingw_compiler;
use crate::build_folder;
use crate::platform::Platform;
use anyhow::Result;
use std::path::Path;
use xshell::{Shell, cmd};

/// Rust's standard library takes its random numbers from `bcryptprimitives.dll`, which Wine 8 lacks.
const PROCESS_PRNG: &str = "
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, size); }
";

/// After this, `wine` and `cargo test` run the platform's programs in this shell.
pub fn set_up(shell: &Shell, platform: Platform) -> Result<()> {
    let folder = shell.create_dir(build_folder(shell).join("wine"))?;
    let libraries = shell.create_dir(folder.join(platform.to_string()))?;
    let compiler = mingw_compiler(platform);
    cmd!(shell, "{compiler} -shared -Wl,--kill-at -x c - -o {libraries}/bcryptprimitives.dll")
        .stdin(PROCESS_PRNG)
        .run()?;
    let probe = libraries.join("probe.exe");
    cmd!(shell, "{compiler} -x c - -o {probe}").stdin("int main() {}").run()?;

    shell.set_var("WINEPREFIX", folder.join("prefix"));
    shell.set_var("WINEPATH", path(&libraries));
    shell.set_var("WINEDEBUG", "-all");
    // No offer to download .NET or a browser, no menu entries, and no debugger to wait on a crash.
    shell.set_var("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=");
    shell.set_var(platform.cargo_variable("RUNNER"), "wine");
    require(shell, "Wine for both widths", "wine wine64 wine32:i386", || {
        let runs = succeeds(cmd!(shell, "wine {probe}"));
        if !runs {
            // A prefix keeps the widths that Wine had when it was made.
            let _ = shell.remove_path(folder.join("prefix"));
        }
        runs
    })
}

/// An absolute path, as a program under Wine must spell it.
pub fn path(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}
