//! Running a script's callback.

use super::{Amx, RawAmx};
use crate::callbacks::{Argument, Callback};
use crate::cell::CELL_BYTES;
use crate::ffi::with_state;
use crate::text::text_to_cells;
use std::ffi::c_int;

/// Room for the arguments, the call frame, and the margin that the machine keeps.
const SPARE_CELLS: usize = 32;

#[derive(Debug, thiserror::Error)]
pub enum CallError {
    #[error("the script has no room for its arguments; raise #pragma dynamic")]
    NoRoom,
    #[error("it ended with run time error {0}")]
    Runtime(c_int),
}

impl Amx {
    pub fn call(&self, public: c_int, callback: &Callback) -> Result<(), CallError> {
        let text = match callback.argument() {
            Some(Argument::Text(text)) => Some(text_to_cells(text).chain([0])),
            _ => None,
        };
        let cells = text.clone().map_or(0, Iterator::count);
        // Checked here because amx_Allot's own check wraps round.
        let RawAmx { hea, stk, .. } = self.registers();
        if i64::from(stk) - i64::from(hea) < ((cells + SPARE_CELLS) * CELL_BYTES) as i64 {
            return Err(CallError::NoRoom);
        }
        let (mut address, mut start, mut result) = (0, std::ptr::null_mut(), 0);
        // SAFETY: there is room for the cells that are allotted and written, and for the pushes.
        let error = unsafe {
            if let Some(text) = text {
                if (self.exports.allot)(self.raw, cells as c_int, &mut address, &mut start) != 0 {
                    return Err(CallError::NoRoom);
                }
                text.enumerate().for_each(|(index, cell)| start.add(index).write_unaligned(cell));
                (self.exports.push)(self.raw, address);
            } else if let Some(Argument::Number(number)) = callback.argument() {
                (self.exports.push)(self.raw, number);
            } else if let Some(Argument::Pair(second, third)) = callback.argument() {
                (self.exports.push)(self.raw, third);
                (self.exports.push)(self.raw, second);
            }
            (self.exports.push)(self.raw, callback.subject);
            (self.exports.exec)(self.raw, &mut result, public)
        };
        if cells > 0 && with_state(|state| state.scripts.is_loaded(self.raw)) == Some(true) {
            // SAFETY: the callback has not unloaded its own script.
            unsafe { (self.exports.release)(self.raw, address) };
        }
        if error == 0 { Ok(()) } else { Err(CallError::Runtime(error)) }
    }
}
