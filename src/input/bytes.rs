//! Bytes to text, chunk by chunk: gzip, byte order marks, UTF-16 and line ends.

use std::io::Write;

use flate2::write::MultiGzDecoder;

/// Compressed input is taken in small steps, since each may inflate a thousandfold.
const GZIP_STEP: usize = 8 << 10;

#[derive(Default)]
pub struct Decoder {
    /// The first bytes, held until there are enough to tell what they are.
    head: Vec<u8>,
    sniffed: bool,
    gzip: Option<MultiGzDecoder<Vec<u8>>>,
    text: TextDecoder,
}

impl Decoder {
    /// Hands on text with `\n` line ends. `sink` returns whether it wants more.
    pub fn push(&mut self, bytes: &[u8], last: bool, sink: &mut dyn FnMut(&str) -> bool) -> Result<(), String> {
        if !self.sniffed {
            self.head.extend(bytes);
            if self.head.len() < 2 && !last {
                return Ok(());
            }
            let head = std::mem::take(&mut self.head);
            (self.sniffed, self.gzip) =
                (true, head.starts_with(&[0x1f, 0x8b]).then(|| MultiGzDecoder::new(Vec::new())));
            return self.push(&head, last, sink);
        }
        let Some(gzip) = &mut self.gzip else {
            sink(self.text.push(bytes, last));
            return Ok(());
        };
        let damaged = |_| "the gzip data is damaged or cut short".to_owned();
        for step in bytes.chunks(GZIP_STEP) {
            gzip.write_all(step).map_err(damaged)?;
            if !sink(self.text.push(&std::mem::take(gzip.get_mut()), false)) {
                return Ok(());
            }
        }
        if last {
            let finished = gzip.try_finish();
            sink(self.text.push(gzip.get_ref(), true));
            finished.map_err(damaged)?;
        }
        Ok(())
    }
}

/// Only the standard library is used: an encoding crate's tables would be a tenth of the page's download.
#[derive(Default)]
struct TextDecoder {
    /// Bytes that do not yet make a whole character.
    pending: Vec<u8>,
    encoding: Option<Encoding>,
    after_return: bool,
    text: String,
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

impl TextDecoder {
    fn push<'a>(&'a mut self, bytes: &'a [u8], last: bool) -> &'a str {
        let is_plain = matches!(self.encoding, Some(Encoding::Utf8)) && self.pending.is_empty() && !self.after_return;
        if is_plain
            && memchr::memchr(b'\r', bytes).is_none()
            && let Ok(text) = str::from_utf8(bytes)
        {
            return text;
        }
        self.text.clear();
        self.pending.extend(bytes);
        if self.encoding.is_none() && self.pending.len() < 4 && !last {
            return "";
        }
        let is_first = self.encoding.is_none();
        let used = match *self.encoding.get_or_insert_with(|| guess(&self.pending)) {
            Encoding::Utf8 => decode_utf8(&self.pending, last, &mut self.text),
            Encoding::Utf16(unit) => decode_utf16(&self.pending, unit, &mut self.text),
        };
        self.pending.drain(..used);
        if is_first && self.text.starts_with('\u{feff}') {
            self.text.remove(0);
        }
        if self.after_return && self.text.starts_with('\n') {
            self.text.remove(0);
            self.after_return = false;
        }
        self.after_return = self.text.ends_with('\r') || self.after_return && self.text.is_empty();
        if memchr::memchr(b'\r', self.text.as_bytes()).is_some() {
            self.text = unix_line_ends(&self.text);
        }
        &self.text
    }
}

/// Without a byte order mark, UTF-16 shows in the zero half of each ASCII character.
fn guess(head: &[u8]) -> Encoding {
    match head {
        [0xff, 0xfe, ..] | [_, 0, _, 0, ..] => Encoding::Utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, _, 0, _, ..] => Encoding::Utf16(u16::from_be_bytes),
        _ => Encoding::Utf8,
    }
}

/// Returns how many bytes it used. A character that may be unfinished waits for the next chunk.
fn decode_utf8(bytes: &[u8], last: bool, text: &mut String) -> usize {
    let tail = bytes.iter().rev().take(4).take_while(|byte| !byte.is_ascii()).position(|&byte| byte >= 0xc0);
    let whole = &bytes[..bytes.len() - tail.filter(|_| !last).map_or(0, |back| back + 1)];
    match str::from_utf8(whole) {
        Ok(valid) => text.push_str(valid),
        Err(_) => text.push_str(&String::from_utf8_lossy(whole)),
    }
    whole.len()
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16, text: &mut String) -> usize {
    let mut units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    units.pop_if(|unit| (0xd800..0xdc00).contains(unit));
    text.extend(char::decode_utf16(units.iter().copied()).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)));
    2 * units.len()
}

pub fn unix_line_ends(text: &str) -> String {
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// The whole text of a file, or `None` if it is longer than `limit`.
pub fn decode(bytes: &[u8], limit: usize) -> Result<Option<String>, String> {
    let mut text = String::new();
    Decoder::default().push(bytes, true, &mut |more| {
        text.push_str(more);
        text.len() <= limit
    })?;
    Ok((text.len() <= limit).then_some(text))
}
