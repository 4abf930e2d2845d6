//! A script's table of the natives that it names.

use super::{Amx, ENTRY_BYTES, NativeFn, NativeInfo};
use crate::cell::CELL_BYTES;
use std::ffi::{CStr, c_int};

impl Amx {
    /// The last of `natives` only marks the end.
    pub fn register(&self, natives: &[NativeInfo]) {
        let count = natives.len() as c_int - 1;
        // SAFETY: the list is as long as we say. The result only tells of other plugins' natives.
        unsafe { (self.exports.register)(self.raw, natives.as_ptr(), count) };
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
}
