//! What it takes to read the inputs twice.

use std::fs::File;
use std::io::{self, Read};

use super::{Observer, Progress};
use crate::error::{Error, Result};
use crate::read::Input;
use crate::write::TemporaryFile;

/// The inputs, with a copy in place of each that can only be read once.
pub(super) struct Rereadable {
    pub inputs: Vec<Input>,
    _copies: Vec<TemporaryFile>,
}

impl Rereadable {
    pub fn new(inputs: &[Input]) -> Result<Rereadable> {
        let mut copies = Vec::new();
        let rereadable = |input: &Input| {
            let failed = |cause| Error::io("read", input.name(), cause);
            let mut stream: Box<dyn Read> = match input.path() {
                None if matches!(input, Input::Stdin) => Box::new(io::stdin()),
                Some(path) if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) => {
                    Box::new(File::open(path).map_err(failed)?)
                }
                _ => return Ok(input.clone()),
            };
            let copy = TemporaryFile::with_content(&mut stream);
            copies.push(copy.map_err(|cause| Error::io("copy", input.name(), cause))?);
            Ok(Input::renamed(copies[copies.len() - 1].path(), input.name()))
        };
        Ok(Rereadable { inputs: inputs.iter().map(rereadable).collect::<Result<_>>()?, _copies: copies })
    }
}

/// Passes on a preview's progress. Whatever else there is to say, the second reading says.
pub(super) struct OnlyProgress<'a>(pub &'a mut dyn Observer);

impl Observer for OnlyProgress<'_> {
    fn progress(&mut self, progress: Progress) {
        self.0.progress(progress);
    }
}
