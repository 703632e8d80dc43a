//! Finds the files in a zip, tar or gzip file. Nothing is written to disk.

use std::io::{self, Cursor, Read, Seek};

use flate2::read::MultiGzDecoder;
use zip::ZipArchive;

use crate::limits;

pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// One file to read. The path is that inside an archive, or empty for a file that is none.
pub type Visit<'a> = dyn FnMut(&str, io::Result<&mut dyn Read>) + 'a;

const TAR_MARK: std::ops::Range<usize> = 257..262;

/// Whether a file in a folder or an archive may hold objects, going by its name.
pub fn is_manifest_file(path: &str) -> bool {
    let path = path.to_lowercase();
    // macOS adds a `._` file of attributes beside each real one.
    let is_attributes = path.rsplit('/').next().is_some_and(|own| own.starts_with("._"));
    !is_attributes && [".yaml", ".yml", ".json"].iter().any(|end| path.trim_end_matches(".gz").ends_with(end))
}

pub fn is_archive_file(path: &str) -> bool {
    [".zip", ".tar", ".tar.gz", ".tgz"].iter().any(|end| path.to_lowercase().ends_with(end))
}

/// Visits the file itself, or each manifest in it. Returns the names of the other files in an archive.
pub fn unpack(source: &mut dyn Source, visit: &mut Visit) -> io::Result<Vec<String>> {
    let first = head(source);
    if first.get_ref().starts_with(b"PK\x03\x04") {
        return match source.rewind() {
            Ok(()) => unzip(source, visit),
            // A zip's index is at its end, and a pipe cannot go back from there.
            Err(_) => {
                let mut whole = Vec::new();
                first.chain(source).take(limits::INPUT_BYTES).read_to_end(&mut whole)?;
                unzip(&mut Cursor::new(whole), visit)
            }
        };
    }
    let mut inflated = inflate(first.chain(source));
    let first = head(&mut inflated);
    if first.get_ref().get(TAR_MARK) == Some(b"ustar") {
        return untar(&mut first.chain(inflated).take(limits::INPUT_BYTES), visit);
    }
    visit("", Ok(&mut first.chain(inflated)));
    Ok(Vec::new())
}

/// Enough to tell a format by. An error comes again with the next read, after these bytes have been used.
fn head(source: &mut (impl Read + ?Sized)) -> Cursor<Vec<u8>> {
    let mut bytes = Vec::new();
    let _ = source.take(TAR_MARK.end as u64).read_to_end(&mut bytes);
    Cursor::new(bytes)
}

fn inflate<'a>(mut source: impl Read + 'a) -> Box<dyn Read + 'a> {
    let first = head(&mut source);
    let is_gzip = first.get_ref().starts_with(&[0x1f, 0x8b]);
    let whole = first.chain(source);
    if is_gzip { Box::new(MultiGzDecoder::new(whole)) } else { Box::new(whole) }
}

fn unzip(source: &mut dyn Source, visit: &mut Visit) -> io::Result<Vec<String>> {
    let mut archive = ZipArchive::new(source)?;
    let mut others = Vec::new();
    for position in 0..archive.len() {
        let path = String::from_utf8_lossy(archive.by_index_raw(position)?.name_raw()).replace('\\', "/");
        if !is_manifest_file(&path) {
            others.extend(Some(path).filter(|path| !path.ends_with('/')));
            continue;
        }
        match archive.by_index(position) {
            Ok(entry) => visit(&path, Ok(&mut inflate(entry))),
            Err(error) => visit(&path, Err(error.into())),
        }
    }
    Ok(others)
}

fn untar(source: &mut dyn Read, visit: &mut Visit) -> io::Result<Vec<String>> {
    let (mut archive, mut others) = (tar::Archive::new(source), Vec::new());
    for entry in archive.entries()? {
        let entry = entry?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).trim_start_matches("./").to_owned();
        match entry.header().entry_type() {
            kind if kind.is_file() && is_manifest_file(&path) => visit(&path, Ok(&mut inflate(entry))),
            kind if kind.is_dir() => {}
            _ => others.push(path),
        }
    }
    // A whole archive ends in blocks of zeros, and its gzip in a checksum.
    match io::copy(archive.into_inner(), &mut io::sink())? {
        0 => Err(io::ErrorKind::UnexpectedEof.into()),
        _ => Ok(others),
    }
}
