//! Files, folders, standard input and links, into a session.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, stdin};
use std::path::{Path, PathBuf};

use podfit::internal::{Question, Session, is_manifest_file, open_link};
use walkdir::WalkDir;

/// Also returns the question that a link came with.
pub fn load(inputs: &[PathBuf]) -> Result<(Session, Question), String> {
    if inputs.is_empty() && stdin().is_terminal() {
        return Err("no input: name a file, or pipe something in (see podfit --help)".into());
    }
    let mut session = Session::default();
    let link = if let [only] = inputs { only.to_str().and_then(open_link) } else { None };
    let paths = inputs.iter().map(PathBuf::as_path).chain(inputs.is_empty().then_some(Path::new("-")));
    for path in paths.filter(|_| link.is_none()) {
        add_path(&mut session, path);
    }
    match link.or_else(|| open_link(session.only_text()?)).transpose()? {
        Some(opened) => Ok((Session::from_text(&opened.text), opened.question)),
        None => Ok((session, Question::default())),
    }
}

pub fn add_path(session: &mut Session, path: &Path) {
    if path.is_dir() { add_folder(session, path) } else { add(session, path, false) }
}

pub fn add(session: &mut Session, path: &Path, editable: bool) {
    let name = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if name == "-" {
        return session.add_file(&name, Pipe(stdin().lock()), editable);
    }
    match File::open(path) {
        Ok(file) => session.add_file(&name, file, editable),
        Err(error) => session.add_failure(&name, error),
    }
}

/// Takes the manifests of a dump and leaves its logs.
fn add_folder(session: &mut Session, folder: &Path) {
    let is_repository = |entry: &walkdir::DirEntry| entry.file_name() == ".git";
    let mut has_manifests = false;
    for entry in WalkDir::new(folder)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_repository(entry))
    {
        let path = entry.as_ref().map_or_else(|error| error.path().unwrap_or(folder), |entry| entry.path()).to_owned();
        let name = path.to_string_lossy();
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if entry.file_type().is_file() && is_manifest_file(&name) => {
                add(session, &path, false);
                has_manifests = true;
            }
            // What a link back up the tree leads to is read anyway.
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) if is_manifest_file(&name) || path.is_dir() => session.add_failure(&name, error.into()),
            _ => session.pass_over(&name),
        }
    }
    if !has_manifests {
        session.add_failure(&folder.to_string_lossy(), io::Error::other("the folder has no YAML or JSON file"));
    }
}

struct Pipe<R>(R);

impl<R: Read> Read for Pipe<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R> Seek for Pipe<R> {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Err(io::ErrorKind::NotSeekable.into())
    }
}
