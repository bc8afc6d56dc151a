//! Where text comes from: files, standard input, memory, and the members of zip archives.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;

use super::stream::{Named, Stream, Wrapping};
use crate::error::{Error, Result};
use crate::escape::printable;

/// Something to read puzzles from. Its layout and compression are found from its content.
///
/// ```
/// use sudomill::jobs::Input;
///
/// let inputs = [Input::Path("puzzles.csv.gz".into()), Input::Stdin, Input::bytes("mine", "1.....3..4.....2")];
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Input {
    /// A file, a FIFO or a device; or a directory, which stands for the data files under it.
    Path(PathBuf),
    /// A file that goes by another name in messages and findings.
    #[non_exhaustive]
    Renamed {
        /// Where it is.
        path: PathBuf,
        /// What to call it.
        name: String,
    },
    /// Standard input.
    Stdin,
    /// The content of a file, under a name for messages.
    #[non_exhaustive]
    Bytes {
        /// The name for messages.
        name: String,
        /// The content.
        bytes: Arc<[u8]>,
    },
    /// Exactly one puzzle, so that anything else is one malformed record.
    Puzzle(String),
}

impl Input {
    /// The content of a file, under a name for messages.
    pub fn bytes(name: impl Into<String>, bytes: impl AsRef<[u8]>) -> Input {
        Input::Bytes { name: name.into(), bytes: bytes.as_ref().into() }
    }

    /// A file that goes by another name in messages and findings.
    pub fn renamed(path: impl Into<PathBuf>, name: impl Into<String>) -> Input {
        Input::Renamed { path: path.into(), name: name.into() }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        if let Input::Path(path) | Input::Renamed { path, .. } = self { Some(path) } else { None }
    }

    /// Safe to print.
    pub(crate) fn name(&self) -> String {
        match self {
            Input::Path(path) => printable(&path.to_string_lossy()),
            Input::Stdin => "<stdin>".into(),
            Input::Bytes { name, .. } | Input::Renamed { name, .. } => printable(name),
            Input::Puzzle(_) => "<puzzle>".into(),
        }
    }

    pub(crate) fn metadata(&self) -> io::Result<Option<fs::Metadata>> {
        match self {
            Input::Path(path) | Input::Renamed { path, .. } => fs::metadata(path).map(Some),
            Input::Stdin => Ok(stdin_as_file().and_then(|file| file.metadata().ok())),
            _ => Ok(None),
        }
    }

    /// The number of stored bytes, if it is known. Fails if a file is missing or cannot be read.
    pub(super) fn size(&self) -> Result<Option<u64>> {
        let size = || match (self, self.metadata()?) {
            (Input::Bytes { bytes, .. }, _) => Ok(Some(bytes.len() as u64)),
            (Input::Stdin, Some(metadata)) if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            (Input::Path(path) | Input::Renamed { path, .. }, Some(metadata)) if metadata.is_file() => {
                File::open(path).map(|_| Some(metadata.len()))
            }
            (_, metadata) => Ok(metadata.filter(fs::Metadata::is_file).map(|metadata| metadata.len())),
        };
        size().map_err(|cause| Error::io("read", self.name(), cause))
    }
}

fn stdin_as_file() -> Option<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().ok().map(File::from);
    #[cfg(not(unix))]
    None
}

/// A reader that adds what it reads to a shared count, for the progress bar.
pub(super) struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| _ = self.1.fetch_add(length as u64, Ordering::Relaxed))
    }
}

impl<R: Seek> Seek for Counted<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// One text to read, or an archive of them.
pub(super) enum Origin {
    Input(Input),
    Member { name: String, archive: Arc<Mutex<ZipArchive<Counted<File>>>>, index: usize },
}

pub(super) enum Opened {
    Stream(Stream),
    Parquet(File),
    /// A zip archive of nothing but NumPy arrays.
    Npz(File),
    Archive(Vec<Origin>),
}

impl Origin {
    pub fn name(&self) -> String {
        match self {
            Origin::Input(input) => input.name(),
            Origin::Member { name, .. } => name.clone(),
        }
    }

    /// Pumped streams add the stored bytes that they consume to `consumed`.
    pub fn open(&self, consumed: &Arc<AtomicU64>) -> Result<Opened> {
        self.try_open(consumed.clone()).map_err(|cause| Error::io("read", self.name(), cause))
    }

    fn try_open(&self, consumed: Arc<AtomicU64>) -> io::Result<Opened> {
        let input = match self {
            Origin::Input(input) => input.clone(),
            Origin::Member { archive, index, .. } => {
                let (archive, index) = (archive.clone(), *index);
                let stream = Stream::pumped(false, move |pump| {
                    let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                    pump.drain(Named("zip", archive.by_index(index)?))
                });
                return stream.map(Opened::Stream);
            }
        };
        let is_file = input.metadata()?.is_some_and(|metadata| metadata.is_file());
        let stream = match input {
            Input::Path(path) | Input::Renamed { path, .. } if is_file => {
                return self.open_file(File::open(path)?, consumed);
            }
            Input::Stdin if is_file => {
                return self.open_file(stdin_as_file().ok_or(io::ErrorKind::NotFound)?, consumed);
            }
            // Even opening a FIFO can block.
            Input::Path(path) | Input::Renamed { path, .. } => {
                Stream::pumped(true, |pump| pump.drain(Counted(File::open(path)?, consumed)))
            }
            Input::Stdin => Stream::pumped(true, |pump| pump.drain(Counted(io::stdin(), consumed))),
            Input::Bytes { bytes, .. } => {
                Stream::pumped(false, |pump| pump.drain(Counted(Cursor::new(bytes), consumed)))
            }
            Input::Puzzle(text) => Stream::pumped(false, move |pump| pump.drain(text.as_bytes())),
        };
        stream.map(Opened::Stream)
    }

    fn open_file(&self, mut file: File, consumed: Arc<AtomicU64>) -> io::Result<Opened> {
        let (wrapping, magic) = Wrapping::sniff(&mut file)?;
        file.seek_relative(-(magic.len() as i64))?;
        match wrapping {
            Wrapping::None => Ok(Opened::Stream(Stream::File(file.take(u64::MAX)))),
            Wrapping::Parquet => Ok(Opened::Parquet(file)),
            Wrapping::Zip => self.open_archive(file, consumed),
            _ => Stream::pumped(false, |pump| pump.drain(Counted(file, consumed))).map(Opened::Stream),
        }
    }

    fn open_archive(&self, file: File, consumed: Arc<AtomicU64>) -> io::Result<Opened> {
        let refuse = |cause: String| io::Error::new(io::ErrorKind::InvalidData, cause);
        let damaged = |cause| refuse(format!("the zip data is truncated or damaged: {cause}"));
        let archive = ZipArchive::new(Counted(file, consumed)).map_err(damaged)?;
        let names = (0..archive.len())
            .filter_map(|index| Some(archive.name_for_index(index)?.map(|name| (index, name.into_owned()))));
        let mut members: Vec<(usize, String)> = names.collect::<Result<_, _>>().map_err(damaged)?;
        if members.iter().any(|(_, name)| name == "[Content_Types].xml" || name == "META-INF/manifest.xml") {
            return Err(refuse("it is a spreadsheet or another office document; save it as CSV".into()));
        }
        members.retain(|(_, name)| !name.ends_with('/') && !name.starts_with("__MACOSX/"));
        if !members.is_empty()
            && members.iter().all(|(_, name)| name.ends_with(".npy") && !name.contains('/'))
        {
            return Ok(Opened::Npz(archive.into_inner().0));
        }
        let archive = Arc::new(Mutex::new(archive));
        let member = |(index, name): (usize, String)| {
            let name = format!("{}/{}", self.name(), printable(&name));
            Origin::Member { name, archive: archive.clone(), index }
        };
        Ok(Opened::Archive(members.into_iter().map(member).collect()))
    }
}
