//! Pawn's abstract machine, as far as a plugin touches it.

use crate::callbacks::{Argument, Callback};
use crate::host::Cell;
use crate::natives::{Memory, text_to_cells};
use std::ffi::{CStr, c_char, c_int, c_long, c_void};
use std::mem::transmute;

pub type NativeFn = unsafe extern "C" fn(*mut RawAmx, *const Cell) -> Cell;

#[repr(C, packed)]
pub struct RawAmx {
    pub base: *mut u8,
    pub data: *mut u8,
    callback: *mut c_void,
    debug: *mut c_void,
    cip: Cell,
    frm: Cell,
    pub hea: Cell,
    pub hlw: Cell,
    pub stk: Cell,
    pub stp: Cell,
    flags: c_int,
    usertags: [c_long; 4],
    userdata: [*mut c_void; 4],
    error: c_int,
    paramcount: c_int,
    saved_registers: [Cell; 4],
    sysreq_d: Cell,
}

#[repr(C, packed)]
#[derive(Default)]
pub struct Header {
    size: i32,
    pub magic: u16,
    versions: [u8; 2],
    flags: i16,
    pub defsize: i16,
    cod: i32,
    dat: i32,
    initial_registers: [i32; 3],
    publics: i32,
    natives: i32,
    libraries: i32,
    other_tables: [i32; 3],
}

#[repr(C, packed)]
#[derive(Clone, Copy)]
pub struct NativeInfo {
    pub name: *const c_char,
    pub function: NativeFn,
}

// SAFETY: the name points at a static string.
unsafe impl Sync for NativeInfo {}

type FindFn = unsafe extern "C" fn(*mut RawAmx, *const c_char, *mut c_int) -> c_int;

/// The server's `amx_` functions.
#[derive(Clone, Copy)]
pub struct Exports {
    allot: unsafe extern "C" fn(*mut RawAmx, c_int, *mut Cell, *mut *mut Cell) -> c_int,
    exec: unsafe extern "C" fn(*mut RawAmx, *mut Cell, c_int) -> c_int,
    find_native: FindFn,
    find_public: FindFn,
    find_variable: FindFn,
    push: unsafe extern "C" fn(*mut RawAmx, Cell) -> c_int,
    register: unsafe extern "C" fn(*mut RawAmx, *const NativeInfo, c_int) -> c_int,
    release: unsafe extern "C" fn(*mut RawAmx, Cell) -> c_int,
}

impl Exports {
    /// # Safety
    /// `table` is null or the server's table of AMX exports.
    #[allow(clippy::missing_transmute_annotations, reason = "the fields above name the types")]
    pub unsafe fn read(table: *const *const c_void) -> Option<Self> {
        // SAFETY: the ABI fixes each function's place in the table, and its type.
        (!table.is_null()).then(|| unsafe {
            Self {
                allot: transmute(*table.add(3)),
                exec: transmute(*table.add(7)),
                find_native: transmute(*table.add(8)),
                find_public: transmute(*table.add(9)),
                find_variable: transmute(*table.add(10)),
                push: transmute(*table.add(29)),
                register: transmute(*table.add(33)),
                release: transmute(*table.add(34)),
            }
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum CallError {
    #[error("the script has no room for its arguments; raise #pragma dynamic")]
    NoRoom,
    #[error("it ended with run time error {0}")]
    Runtime(c_int),
}

const CELL_BYTES: usize = size_of::<Cell>();
/// Room for the arguments, the call frame, and the margin that the machine keeps.
const SPARE_CELLS: usize = 32;
/// An entry of the native table: a 32-bit address, and the offset of its name.
pub const ENTRY_BYTES: usize = 8;

/// A loaded script.
#[derive(Clone, Copy)]
pub struct Amx {
    raw: *mut RawAmx,
    exports: Exports,
}

// SAFETY: the pointer is only followed on behalf of the server, which owns the machine.
unsafe impl Send for Amx {}

impl Amx {
    /// # Safety
    /// `raw` is null or a machine that stays loaded while the result is used.
    pub unsafe fn new(raw: *mut RawAmx, exports: Exports) -> Option<Self> {
        (!raw.is_null()).then_some(Self { raw, exports })
    }

    pub fn address(&self) -> usize {
        self.raw.addr()
    }

    fn registers(&self) -> RawAmx {
        // SAFETY: the machine is loaded.
        unsafe { self.raw.read() }
    }

    fn header(&self) -> Header {
        // SAFETY: a loaded machine's base points at its header.
        unsafe { self.registers().base.cast::<Header>().read() }
    }

    pub fn register(&self, natives: &[NativeInfo]) {
        // SAFETY: the list is as long as we say. The result only tells of other plugins' natives.
        unsafe { (self.exports.register)(self.raw, natives.as_ptr(), natives.len() as c_int) };
    }

    fn find(&self, finder: FindFn, name: &CStr) -> Option<c_int> {
        let mut index = 0;
        // SAFETY: the name is terminated, and the index is ours to write.
        (unsafe { finder(self.raw, name.as_ptr(), &mut index) } == 0).then_some(index)
    }

    pub fn find_public(&self, name: &CStr) -> Option<c_int> {
        self.find(self.exports.find_public, name)
    }

    pub fn public_variable(&self, name: &CStr) -> Option<Cell> {
        self.read(self.find(self.exports.find_variable, name)?)
    }

    fn native_entries(&self) -> impl Iterator<Item = *mut u8> {
        let (base, header) = (self.registers().base, self.header());
        let offsets = (header.natives..header.libraries).step_by(header.defsize.max(1) as usize);
        offsets.map(move |offset| base.wrapping_add(offset as usize))
    }

    /// `None` if the script does not name this native, and `Some(None)` if nobody has provided it yet.
    pub fn native(&self, name: &CStr) -> Option<Option<NativeFn>> {
        let entry = if cfg!(target_pointer_width = "64") {
            // Here a registered address has overwritten the offset of the name.
            self.native_entries().nth(self.find(self.exports.find_native, name)? as usize)?
        } else {
            // SA-MP's own search takes the table to be sorted, which it is not.
            self.native_entries().find(|&entry| self.name_of(entry) == name)?
        };
        // SAFETY: an entry starts with 32 bits that are 0, or with the native's whole address.
        Some(unsafe {
            (entry.cast::<u32>().read_unaligned() != 0)
                .then(|| entry.cast::<NativeFn>().read_unaligned())
        })
    }

    fn name_of(&self, entry: *mut u8) -> &CStr {
        // SAFETY: the address is followed by the offset of a terminated name or, in files too old
        // to have a name table, by the name itself.
        unsafe {
            let after_address = entry.add(CELL_BYTES);
            CStr::from_ptr(if self.header().defsize as usize == ENTRY_BYTES {
                self.registers()
                    .base
                    .add(after_address.cast::<u32>().read_unaligned() as usize)
                    .cast()
            } else {
                after_address.cast()
            })
        }
    }

    /// Redirects every entry for a native: a script has one for each name that it gives it.
    pub fn replace_native(&self, old: NativeFn, new: NativeFn) {
        for entry in self.native_entries().map(<*mut u8>::cast::<usize>) {
            // SAFETY: the entry lies in the script's native table and has room for an address.
            unsafe {
                if entry.read_unaligned() == old as usize {
                    entry.write_unaligned(new as usize);
                }
            }
        }
    }

    /// Keeps the machine from writing natives' addresses into its code, where a later
    /// [`replace_native`](Self::replace_native) would not reach them.
    pub fn always_use_native_table(&self) {
        // SAFETY: the machine is loaded, and 0 is the field's value when the shortcut is off.
        unsafe { (*self.raw).sysreq_d = 0 };
    }

    pub fn call(&self, public: c_int, callback: &Callback) -> Result<(), CallError> {
        let text = match &callback.argument {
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
            } else if let Some(Argument::Number(number)) = callback.argument {
                (self.exports.push)(self.raw, number);
            } else if let Some(Argument::Pair(second, third)) = callback.argument {
                (self.exports.push)(self.raw, third);
                (self.exports.push)(self.raw, second);
            }
            (self.exports.push)(self.raw, callback.subject);
            (self.exports.exec)(self.raw, &mut result, public)
        };
        if cells > 0 && super::with_state(|state| state.scripts.id_of(self.raw)).flatten().is_some()
        {
            // SAFETY: the callback has not unloaded its own script.
            unsafe { (self.exports.release)(self.raw, address) };
        }
        if error == 0 { Ok(()) } else { Err(CallError::Runtime(error)) }
    }

    /// Where a whole, aligned cell of the script's data, heap or stack is.
    fn locate(&self, address: Cell) -> Option<*mut Cell> {
        let RawAmx { base, data, hea, stk, stp, .. } = self.registers();
        let is_owned = (0..hea).contains(&address) || (stk.max(0)..stp).contains(&address);
        let data =
            if data.is_null() { base.wrapping_add(self.header().dat as usize) } else { data };
        (is_owned && (address as usize).is_multiple_of(CELL_BYTES))
            .then(|| data.wrapping_add(address as usize).cast())
    }
}

impl Memory for Amx {
    fn read(&self, address: Cell) -> Option<Cell> {
        // SAFETY: the cell lies in the script's memory, whose start need not be aligned.
        self.locate(address).map(|cell| unsafe { cell.read_unaligned() })
    }

    fn write(&mut self, address: Cell, value: Cell) {
        if let Some(cell) = self.locate(address) {
            // SAFETY: as for a read.
            unsafe { cell.write_unaligned(value) };
        }
    }
}

/// A native's arguments. A count that no call can have gives more than any native takes.
///
/// # Safety
/// `params` is null, or points at a count of bytes followed by that many.
pub unsafe fn arguments(params: *const Cell, buffer: &mut [Cell]) -> &[Cell] {
    // SAFETY: at most as many cells are read as the caller says it has pushed.
    unsafe {
        let bytes = if params.is_null() { 0 } else { params.read_unaligned() as u32 as usize };
        let count = bytes / CELL_BYTES;
        if count >= buffer.len() || !bytes.is_multiple_of(CELL_BYTES) {
            return buffer;
        }
        (0..count).for_each(|index| buffer[index] = params.add(1 + index).read_unaligned());
        &buffer[..count]
    }
}

/// More than any native of ours, or any that we watch, takes.
pub const MOST_ARGUMENTS: usize = 32;
