//! The functions that scripts call: one for each row of the table of natives.

use super::amx::{MOST_ARGUMENTS, NativeFn, NativeInfo, RawAmx, arguments};
use super::with_state;
use crate::cell::Cell;
use crate::natives::NATIVES;

/// A native is not told which it is, so each needs a function of its own. Raise the count as needed.
const FUNCTIONS: [NativeFn; 160] = seq_macro::seq!(INDEX in 0..160 { [#(native::<INDEX>,)*] });

pub static NATIVE_TABLE: [NativeInfo; NATIVES.len()] = {
    let mut table = [NativeInfo { name: std::ptr::null(), function: FUNCTIONS[0] }; NATIVES.len()];
    let mut index = 0;
    while index < NATIVES.len() {
        table[index] =
            NativeInfo { name: NATIVES[index].name.as_ptr(), function: FUNCTIONS[index] };
        index += 1;
    }
    table
};

unsafe extern "C" fn native<const INDEX: usize>(raw: *mut RawAmx, params: *const Cell) -> Cell {
    let mut buffer = [0; MOST_ARGUMENTS];
    // SAFETY: the machine passes a native its arguments in this form.
    call(INDEX, raw, unsafe { arguments(params, &mut buffer) })
}

fn call(index: usize, raw: *mut RawAmx, cells: &[Cell]) -> Cell {
    let result = with_state(|state| {
        state.scripts.link_late(&mut state.server);
        let (script, mut amx) = state.scripts.id_of(raw)?;
        Some(NATIVES[index].call(&mut state.plugin, &mut state.server, script, cells, &mut amx))
    });
    result.flatten().unwrap_or(0)
}
