//! Reading puzzles from files as they are.
//!
//! The [`Reader`] opens each input, finds its layout and cuts it into [`Chunk`]s of whole records.
//! Workers parse those into [`Records`].

mod chunk;
mod columns;
mod detect;
mod fields;
mod layout;
mod line;
mod look;
mod origin;
mod records;
mod source;
mod stream;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use self::chunk::Chunk;
use self::chunk::{Chunker, Content};
pub(crate) use self::fields::{Fault, Field, Fields, Kind, Place};
pub(crate) use self::layout::Frame;
pub use self::origin::Input;
use self::origin::{Opened, Origin};
pub(crate) use self::records::{MAX_BATCH, Record, Records};
pub(crate) use self::source::Source;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::grid::Shape;
use crate::names::named_enum;

named_enum! {
    /// A layout to read an input as.
    ///
    /// ```
    /// assert_eq!("jsonl".parse(), Ok(sudomill::jobs::InputFormat::Jsonl));
    /// ```
    #[derive(Default)]
    pub enum InputFormat {
        /// Whichever fits the content.
        #[default]
        Auto = "auto",
        /// A puzzle to a line.
        Lines = "lines",
        /// A table with commas, semicolons, tabs or bars.
        Csv = "csv",
        /// A table with tabs.
        Tsv = "tsv",
        /// A line for each row of the board.
        Grid = "grid",
        /// One board, or a list of boards or of objects.
        Json = "json",
        /// A board or an object to a line.
        Jsonl = "jsonl",
        /// OpenSudoku XML.
        Xml = "xml",
    }
}

/// Overrides for what is otherwise found from an input's content.
///
/// ```
/// let mut options = sudomill::jobs::ReadOptions::default();
/// options.column = Some("question".into());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The layout.
    pub format: InputFormat,
    /// The column of the puzzles: its name, or its number from 1.
    pub column: Option<String>,
    /// The column of the supplied solutions, likewise.
    pub solution_column: Option<String>,
    /// The size of the boards.
    pub shape: Option<Shape>,
    /// A column that is neither of those, though it holds boards.
    pub(crate) reserved_column: Option<String>,
}

/// All the inputs of a job, one after the other.
pub(crate) struct Reader<'a> {
    inputs: &'a [Input],
    options: &'a ReadOptions,
    stop: &'a Cancel,
    waiting: VecDeque<Origin>,
    current: Option<Chunker>,
    /// That of the next chunk.
    position: u64,
    consumed: Arc<AtomicU64>,
    /// The stored bytes of all inputs, if they are known.
    pub total: Option<u64>,
    /// The members of archives that hold no puzzles, such as a README.
    pub passed_over: Vec<String>,
}

impl<'a> Reader<'a> {
    /// Fails at once if any of the files is missing or cannot be read.
    pub fn new(inputs: &'a [Input], options: &'a ReadOptions, stop: &'a Cancel) -> Result<Self> {
        let total = inputs.iter().map(Input::size).collect::<Result<Vec<_>>>()?.into_iter().sum();
        let waiting = inputs.iter().cloned().map(Origin::Input).collect();
        Ok(Reader {
            inputs,
            options,
            stop,
            waiting,
            current: None,
            position: 0,
            consumed: Arc::default(),
            total,
            passed_over: Vec::new(),
        })
    }

    /// The source that the next chunk comes from.
    pub fn source(&mut self) -> Result<Option<Arc<Source>>> {
        while self.current.is_none()
            && let Some(origin) = self.waiting.pop_front()
        {
            let name = origin.name();
            let stream =
                match origin.open(&self.consumed).map_err(|cause| Error::io("read", &name, &cause))? {
                    Opened::Text(stream) => stream,
                    Opened::Archive(members) => {
                        members.into_iter().rev().for_each(|member| self.waiting.push_front(member));
                        continue;
                    }
                };
            let is_single = matches!(origin, Origin::Input(Input::Puzzle(_)));
            let may_pass_over = matches!(origin, Origin::Member { is_alone: false, .. });
            let chunker = Chunker::new(name.clone(), stream, is_single, self.options, self.stop)?;
            match chunker.content {
                Content::Other | Content::Binary if may_pass_over => self.passed_over.push(name),
                Content::Binary => return Err(Error::input(name, "no puzzle found: it is not text")),
                _ => self.current = Some(chunker),
            }
        }
        Ok(self.current.as_ref().map(|chunker| chunker.source.clone()))
    }

    /// The sources of the inputs, as far as they can be looked into without using them up.
    pub fn survey(&self) -> Result<Vec<Arc<Source>>> {
        let can_reopen =
            |input: &&Input| !matches!(input, Input::Stdin) && matches!(input.size(), Ok(Some(_)));
        let inputs: Vec<Input> = self.inputs.iter().filter(can_reopen).cloned().collect();
        let (mut reader, mut sources) = (Reader::new(&inputs, self.options, self.stop)?, Vec::new());
        while let Some(source) = reader.source()? {
            sources.push(source);
            reader.current = None;
        }
        Ok(sources)
    }

    /// Whether another source follows the current one.
    pub fn has_later_sources(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// The stored bytes still to be read, if they are known.
    pub fn remaining(&self) -> Option<u64> {
        self.total.map(|total| total.saturating_sub(self.consumed.load(Ordering::Relaxed)))
    }

    /// Fills `chunk` with about `size` bytes of records. Returns whether more may follow.
    pub fn next(&mut self, chunk: &mut Chunk, size: usize) -> Result<bool> {
        chunk.source = self.source()?;
        let Some(chunker) = &mut self.current else { return Ok(false) };
        let has_more = chunker.next(chunk, size, self.stop)?;
        let length = if chunker.is_plain_file() { chunk.text.len() as u64 } else { 0 };
        chunk.progress = self.consumed.fetch_add(length, Ordering::Relaxed) + length;
        (chunk.position, self.position) = (self.position, self.position + chunk.text.len() as u64);
        if !has_more {
            self.current = None;
        }
        Ok(chunk.broken.is_none() && (has_more || self.has_later_sources()))
    }
}
