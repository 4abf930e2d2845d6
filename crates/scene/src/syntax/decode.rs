//! Gives the same text however a file was saved.

use super::Span;
use crate::mistakes::{Log, Note};
use crate::{Scene, SceneError, memory};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::borrow::Cow;

/// The text, with every line ending as a line feed. It is under 4 GiB, so that a [`Span`] fits it.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, SceneError> {
    let mut log = Log::default();
    let encoding = guess_encoding(bytes);
    if let Some(words) = refusal(bytes, encoding) {
        log.add(Span::default(), || Note::new(words));
        return log.finish("").map(|()| Cow::default());
    }

    // A byte-order mark overrules the guess.
    let (mut text, ..) = encoding.decode(bytes);
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if let Some(at) = text.find('\0') {
        log.add(Span::new(at..at + 1), || {
            Note::new("this is not a text file")
                .help("a scene is plain text in UTF-8, UTF-16 or Windows-1252")
        });
    }
    log.finish(&text).map(|()| text)
}

fn refusal(bytes: &[u8], encoding: &Encoding) -> Option<String> {
    // Decoding may triple the size, and replacing line endings makes two copies.
    let copies = match bytes {
        _ if bytes.len() > Scene::MAX_BYTES => return Some("the file is larger than 1 GiB".into()),
        _ if encoding != UTF_8 => 4,
        _ if bytes.contains(&b'\r') => 3,
        _ => 0,
    };
    Some(format!(
        "to decode the file takes {}",
        memory::shortage(bytes.len().saturating_mul(copies))?
    ))
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // A scene opens with an ASCII character, which in UTF-16 has a zero byte.
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}
