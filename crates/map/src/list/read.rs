//! Turns a list's bytes into text, and chooses its format.

use super::entries::{ListError, MAX_LIST_BYTES, ObjectList};
use super::{mta, pawn};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

impl ObjectList {
    /// Reads Pawn source or an MTA map, in any encoding. An entry that cannot be read becomes a
    /// [`Problem`](crate::Problem), and the rest are kept.
    pub fn read(bytes: &[u8]) -> Result<Self, ListError> {
        if bytes.len() > MAX_LIST_BYTES {
            return Err(ListError::TooLarge);
        }
        // All that is read is ASCII, so any code page will do. A byte-order mark overrides this.
        let encoding = match bytes {
            [1..=255, 0, ..] => UTF_16LE,
            [0, 1..=255, ..] => UTF_16BE,
            _ if str::from_utf8(bytes).is_ok() => UTF_8,
            _ => WINDOWS_1252,
        };
        let mut text = encoding.decode(bytes).0;
        if text.trim_end_matches('\0').contains('\0') {
            return Err(ListError::NotText);
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        let starts_a_tag = |line: &str| {
            ["<map", "<object ", "<removeWorldObject "].iter().any(|tag| line.starts_with(tag))
        };
        if text.trim_start().starts_with('<') {
            return mta::read(&text);
        }
        // A map may have a title above it, and a script may have a map in a comment.
        let list = pawn::read(&text)?;
        let is_empty = list == Self::default();
        if is_empty && text.lines().map(str::trim_start).any(starts_a_tag) {
            return mta::read(&text);
        }
        Ok(list)
    }
}
