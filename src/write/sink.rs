//! Where output goes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::compress::Compressor;
use super::file::{OutputFile, unfinished};
use crate::error::{Error, Result};

/// Where a job's results go.
///
/// ```
/// let output = sudomill::jobs::Output::Path("solutions.jsonl.zst".into());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// Standard output.
    #[default]
    Stdout,
    /// A file, which appears complete or not at all, compressed if it ends in `.gz`, `.zst` or `.zip`.
    /// A device or a FIFO is written directly.
    Path(PathBuf),
    /// Nowhere. The results are still formatted.
    Discard,
}

impl Output {
    pub(crate) fn path(&self) -> Option<&Path> {
        if let Output::Path(path) = self { Some(path) } else { None }
    }

    pub(crate) fn name(&self) -> String {
        self.path().map_or("standard output".into(), |path| path.display().to_string())
    }

    pub(crate) fn metadata(&self) -> Option<fs::Metadata> {
        match self {
            Output::Path(path) => fs::metadata(path).ok(),
            #[cfg(unix)]
            Output::Stdout => {
                fs::File::from(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().ok()?)
                    .metadata()
                    .ok()
            }
            _ => None,
        }
    }
}

/// An open [`Output`]. Dropping it before [`commit_all`] leaves nothing behind.
pub(crate) struct Sink {
    output: Output,
    compressor: Option<Compressor>,
    file: Option<OutputFile>,
}

impl Sink {
    pub fn open(output: &Output) -> Result<Sink> {
        let mut sink = Sink { output: output.clone(), compressor: None, file: None };
        if let Some(path) = output.path() {
            let file = OutputFile::create(path).map_err(|cause| sink.failed(&cause))?;
            sink.compressor = Compressor::for_path(path, &file.file).map_err(|cause| sink.failed(&cause))?;
            sink.file = Some(file);
        }
        Ok(sink)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let outcome = match (&mut self.compressor, &mut self.file) {
            _ if bytes.is_empty() || self.output == Output::Discard => Ok(()),
            (Some(compressor), _) => compressor.write(bytes),
            (None, Some(output)) => output.file.write_all(bytes),
            (None, None) => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        };
        outcome.map_err(|cause| self.failed(&cause))
    }

    /// Ends the output. All that can still fail is its renaming.
    pub fn finish(&mut self) -> Result<()> {
        let outcome = self.compressor.take().map_or(Ok(()), Compressor::finish);
        let outcome = outcome.and_then(|()| self.file.as_ref().map_or(Ok(()), OutputFile::sync_if_replacing));
        outcome.map_err(|cause| self.failed(&cause))
    }

    /// The error for results that its format cannot hold.
    pub(super) fn unwritable(&self, cause: &dyn std::error::Error) -> Error {
        Error::usage(format_args!("cannot write {}: {cause}", self.output.name()))
    }

    fn failed(&self, cause: &io::Error) -> Error {
        Error::io("write", self.output.name(), cause)
    }
}

/// Gives finished outputs their names, with no signal coming between them.
pub(crate) fn commit_all(sinks: &mut [Sink]) -> Result<()> {
    let mut unfinished = unfinished();
    sinks.iter_mut().try_for_each(|sink| {
        let outcome = sink.file.as_mut().map_or(Ok(()), |file| file.commit(&mut unfinished));
        outcome.map_err(|cause| sink.failed(&cause))
    })
}
