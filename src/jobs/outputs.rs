//! All the files that one run writes. They are opened before any work and appear together after it.

use std::path::Path;

use super::{Settings, Summary};
use crate::error::{Error, Result};
use crate::read::Input;
use crate::write::{Output, Sink, commit_all, identity};

/// Fails if an output is also an input, or is named twice.
pub(super) fn refuse_overlap<'a>(
    inputs: impl IntoIterator<Item = &'a Input>,
    outputs: &[Output],
) -> Result<()> {
    let of_input = |input: &Input| {
        let path = if let Input::Path(path) = input { Some(path.as_path()) } else { None };
        identity(path, input.metadata().ok()?)
    };
    let inputs: Vec<_> = inputs.into_iter().filter_map(of_input).collect();
    let mut earlier = Vec::new();
    for output in outputs {
        let Some(file) = identity(output.path(), output.metadata()) else { continue };
        if inputs.contains(&file) {
            return Err(Error::usage(format_args!(
                "{} is an input too, and would be overwritten",
                output.name()
            )));
        }
        if earlier.contains(&file) {
            return Err(Error::usage(format_args!("{} is named for two outputs", output.name())));
        }
        earlier.push(file);
    }
    Ok(())
}

/// `-` is standard output.
pub(super) fn to_output(path: &Path) -> Output {
    if path == Path::new("-") { Output::Stdout } else { Output::Path(path.to_owned()) }
}

/// The files that are made from the summary.
pub(super) struct Views<'a> {
    settings: &'a Settings,
    sinks: Vec<Sink>,
}

impl<'a> Views<'a> {
    /// Also checks them, the main output and the job's `side_files` against the inputs.
    pub fn open(settings: &'a Settings, side_files: &[&Path]) -> Result<Self> {
        let views: Vec<Output> = settings.views.iter().map(|(path, _)| to_output(path)).collect();
        let others = side_files.iter().map(|path| to_output(path)).chain(views.iter().cloned());
        let mut all: Vec<Output> = std::iter::once(settings.output.clone()).chain(others).collect();
        // Standard output can be shared: it is one open file, not two.
        let first_stdout = all.iter().position(|output| *output == Output::Stdout);
        let mut places = 0..;
        all.retain(|output| places.next() == first_stdout || *output != Output::Stdout);
        refuse_overlap(&settings.inputs, &all)?;
        Ok(Views { settings, sinks: views.iter().map(Sink::open).collect::<Result<_>>()? })
    }

    /// Writes the views, then gives them and the job's `finished` outputs their names.
    pub fn commit(mut self, summary: &Summary, finished: Vec<Sink>) -> Result<()> {
        for (sink, (_, view)) in self.sinks.iter_mut().zip(&self.settings.views) {
            sink.write(view(summary).as_bytes())?;
            sink.finish()?;
        }
        self.sinks.splice(..0, finished);
        commit_all(&mut self.sinks)
    }
}
