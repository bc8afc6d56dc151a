//! A file of some of the input's records, unchanged and in the input's own layout.

use super::Sink;
use crate::error::{Error, Result};
use crate::read::{Frame, Source};

pub(crate) struct RecordFile {
    sink: Sink,
    /// The first source's, with what identifies its layout.
    frame: Option<(Frame, String)>,
    is_empty: bool,
    pending: Vec<u8>,
}

impl RecordFile {
    pub fn new(sink: Sink) -> Self {
        RecordFile { sink, frame: None, is_empty: true, pending: Vec::new() }
    }

    /// Must come before a source's records. All sources must be laid out alike.
    pub fn begin(&mut self, source: &Source) -> Result<()> {
        let layout = source.signature();
        match &self.frame {
            Some((_, first)) if *first == layout => Ok(()),
            Some((_, first)) => Err(Error::input(
                &source.name,
                format_args!(
                    "its records cannot share a file with the earlier ones: it is {layout}, and they are {first}"
                ),
            )),
            None => {
                self.pending.extend(&self.frame.insert((source.frame(), layout)).0.opening);
                Ok(())
            }
        }
    }

    pub fn push(&mut self, record: &[u8]) {
        let Some((frame, _)) = &self.frame else { return };
        if !std::mem::take(&mut self.is_empty) {
            self.pending.extend(&frame.between);
        }
        self.pending.extend(record);
        if frame.ends_lines && !matches!(record.last(), Some(b'\n' | b'\r')) {
            self.pending.push(b'\n');
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.sink.write(&self.pending).map(|()| self.pending.clear())
    }

    pub fn close(mut self) -> Result<Sink> {
        self.pending.extend(self.frame.iter().flat_map(|(frame, _)| &frame.closing));
        self.flush().map(|()| self.sink)
    }
}
