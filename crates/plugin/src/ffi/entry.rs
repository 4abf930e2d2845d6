//! The functions that scripts call: one for each row of the table of natives.

use super::amx::{MOST_ARGUMENTS, NativeInfo, RawAmx, arguments};
use super::with_state;
use crate::host::Cell;
use crate::natives::NATIVES;

macro_rules! table {
    ($($index:literal)*) => {
        [$(NativeInfo { name: NATIVES[$index].name.as_ptr(), function: native::<$index> }),*]
    };
}

pub static NATIVE_TABLE: [NativeInfo; NATIVES.len()] = table!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29
    30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55
);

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
