//! Generates the C function for each of the plugin's natives, from the table in `natives/table.rs`.

use super::amx::{Amx, MAX_ARGUMENTS, NativeFn, NativeInfo, RawAmx, read_arguments};
use super::globals::{Globals, with_globals};
use crate::natives::NATIVES;
use crate::pawn::Cell;

/// The machine does not tell a native which one it is, so each needs a function of its own.
const TRAMPOLINES: [NativeFn; 192] =
    seq_macro::seq!(INDEX in 0..192 { [#(trampoline::<INDEX>,)*] });

const _: () = assert!(NATIVES.len() <= TRAMPOLINES.len(), "raise the number of trampolines");

/// The last entry has no name. Other plugins that hook `amx_Register` read the list up to such an
/// entry.
pub static NATIVE_TABLE: [NativeInfo; NATIVES.len() + 1] = {
    let mut table =
        [NativeInfo { name: std::ptr::null(), function: TRAMPOLINES[0] }; NATIVES.len() + 1];
    let mut index = 0;
    while index < NATIVES.len() {
        table[index] =
            NativeInfo { name: NATIVES[index].name.as_ptr(), function: TRAMPOLINES[index] };
        index += 1;
    }
    table
};

/// # Safety
/// `raw` and `params` are those that a machine passes to a native.
unsafe extern "C" fn trampoline<const INDEX: usize>(raw: *mut RawAmx, params: *const Cell) -> Cell {
    let mut buffer = [0; MAX_ARGUMENTS];
    // SAFETY: a machine outlives its call of a native, and passes the arguments in this form.
    unsafe { call_native(INDEX, raw, read_arguments(params, &mut buffer)) }
}

/// # Safety
/// `raw` is null, or a machine that stays alive until this returns.
unsafe fn call_native(index: usize, raw: *mut RawAmx, arguments: &[Cell]) -> Cell {
    let result = with_globals(|Globals { plugin, server, scripts, amx_functions }| {
        scripts.relink_new_scripts(server);
        // SAFETY: the machine is used only during this call.
        let mut amx = unsafe { Amx::new(raw, *amx_functions) }?;
        let script = scripts.identify_caller(amx);
        Some(NATIVES[index].call(plugin, server, script, arguments, &mut amx))
    });
    result.flatten().unwrap_or(0)
}
