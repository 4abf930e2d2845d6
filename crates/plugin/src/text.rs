//! Pawn's strings as Rust's, and back.
//!
//! A Pawn string is the bytes of its source file, in whatever encoding that was saved in. The plugin
//! keeps one as a `String` with a character for each cell, so that it goes back unchanged.

use crate::cell::Cell;
use encoding_rs::WINDOWS_1252;

/// Compilers may store a byte above 127 as a negative cell. Such cells wrap round to the top of
/// Unicode.
const UNICODE_END: Cell = 0x11_0000;
pub const LOWEST_CHARACTER: Cell = -255;

pub fn character(code: Cell) -> Option<char> {
    let is_text = (LOWEST_CHARACTER..UNICODE_END + LOWEST_CHARACTER).contains(&code);
    char::from_u32(code.rem_euclid(UNICODE_END) as u32).filter(|_| is_text)
}

/// The unpacked string, without its final 0.
pub fn text_to_cells(text: &str) -> impl Iterator<Item = Cell> + Clone {
    text.chars().map(|it| (it as Cell - LOWEST_CHARACTER) % UNICODE_END + LOWEST_CHARACTER)
}

/// A script's string as Unicode, to look for in a scene file or on the disk.
///
/// Its bytes are read as a scene file's are: as UTF-8 or, failing that, as Windows-1252. Any other
/// code page so becomes the same wrong letters in both.
pub struct Name {
    pub text: String,
    /// A short word in a code page may be valid UTF-8, as "Ні" is, when the file around it is not.
    as_code_page: Option<String>,
}

impl Name {
    pub fn decode(text: String) -> Self {
        let bytes = text_to_cells(&text).map(|cell| (cell < 256).then_some(cell as u8));
        let Some(bytes) = bytes.collect::<Option<Vec<_>>>().filter(|it| !it.is_ascii()) else {
            // It needs no decoding, or the compiler has done that.
            return Self { text, as_code_page: None };
        };
        let code_page = WINDOWS_1252.decode_without_bom_handling(&bytes).0.into_owned();
        match String::from_utf8(bytes) {
            Ok(text) => Self { text, as_code_page: Some(code_page) },
            Err(_) => Self { text: code_page, as_code_page: None },
        }
    }

    /// Looks for each way to read it in turn.
    pub fn find<T>(&self, look_up: impl FnMut(&str) -> Option<T>) -> Option<T> {
        [Some(self.text.as_str()), self.as_code_page.as_deref()]
            .into_iter()
            .flatten()
            .find_map(look_up)
    }
}

/// How a script that is saved as a scene file is spells that file's words.
#[derive(Clone, Copy)]
pub enum Spelling {
    /// Also for a file in UTF-16, which no compiler reads.
    Utf8,
    CodePage,
}

impl Spelling {
    pub fn of(file: &[u8]) -> Self {
        // Only UTF-16 has zero bytes, and a byte-order mark overrules what follows it.
        let is_unicode =
            file.contains(&0) || file.starts_with(b"\xEF\xBB\xBF") || str::from_utf8(file).is_ok();
        if is_unicode { Self::Utf8 } else { Self::CodePage }
    }

    /// The script's string for a word of the file, unless it is the word itself.
    pub fn encode(self, word: &str) -> Option<String> {
        let bytes = match self {
            _ if word.is_ascii() => return None,
            Self::Utf8 => word.as_bytes().into(),
            Self::CodePage => WINDOWS_1252.encode(word).0,
        };
        Some(bytes.iter().copied().map(char::from).collect())
    }
}
