//! Bytes to text with plain line ends, chunk by chunk.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::UTF_8;

use crate::input::words::pattern;

const CHUNK: usize = 256 << 10;
const NOT_TEXT: &str = "it is not text in UTF-8, or in UTF-16 with a byte order mark";

/// Hands on the text for as long as `sink` wants more. What came before an error has been handed on.
pub fn stream(source: &mut dyn Read, sink: &mut dyn FnMut(&str) -> bool) -> io::Result<()> {
    // It switches to UTF-16 at a byte order mark.
    let mut decoder = UTF_8.new_decoder();
    let (mut bytes, mut text, mut is_first) = (Vec::new(), String::new(), true);
    loop {
        bytes.clear();
        let result = source.take(CHUNK as u64).read_to_end(&mut bytes);
        let is_last = bytes.len() < CHUNK || result.is_err();
        text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let _ = decoder.decode_to_string(&bytes, &mut text, is_last);
        if std::mem::take(&mut is_first) && text.bytes().take(512).any(|byte| byte == 0) {
            return Err(io::Error::other(NOT_TEXT));
        }
        let whole = if is_last { text.len() } else { settled_length(&text) };
        if !sink(&plain(&text[..whole])) || is_last {
            return result.map(drop);
        }
        text.drain(..whole);
    }
}

/// A line end or a colour code may go on in the next chunk.
fn settled_length(text: &str) -> usize {
    let tail = text.floor_char_boundary(text.len().saturating_sub(32));
    let end = text[tail..].rfind('\x1b').map_or(text.len(), |escape| tail + escape);
    text[..end].trim_end_matches('\r').len().max(tail)
}

/// With `\n` line ends, and without a terminal's colour codes.
pub fn plain(text: &str) -> Cow<'_, str> {
    if memchr::memchr2(b'\r', b'\x1b', text.as_bytes()).is_none() {
        return text.into();
    }
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    let mut parts = text.split('\x1b');
    let first = parts.next().unwrap_or_default();
    let after_code = |part: &'_ str| pattern!(r"^\[[0-9;?]*[A-Za-z]").find(part).map_or(0, |code| code.end());
    parts.fold(first.to_owned(), |plain, part| plain + &part[after_code(part)..]).into()
}
