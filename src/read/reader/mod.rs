//! All the inputs of a job, one after the other.

mod shares;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use self::shares::Share;
use super::chunker::{Chunker, Content};
use super::directory::{Listed, list_files};
use super::origin::{Opened, Origin};
use super::shard::Cut;
use super::signature::{TYPED_LENGTH, typed_kind};
use super::stream::Stream;
use super::{Chunk, Cutter, Input, InputFormat, ReadOptions, Request, typed};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::table::Source;

/// Something to open when its turn comes.
struct Waiting {
    origin: Origin,
    share: Option<Share>,
    /// Its number among the files of a directory or the members of an archive, and how many they are.
    among: Option<(usize, usize)>,
}

type BoxedCutter<'a> = Box<dyn Cutter<'a> + 'a>;

pub(crate) struct Reader<'a> {
    inputs: Vec<Listed>,
    options: ReadOptions,
    stop: Cancel,
    waiting: VecDeque<Waiting>,
    /// The sources that are open, of which the first is being read.
    opened: VecDeque<BoxedCutter<'a>>,
    known_cuts: Vec<Cut>,
    /// That of the next chunk.
    position: u64,
    consumed: Arc<AtomicU64>,
    /// The stored bytes of all that will be read, if they are known.
    pub total: Option<u64>,
    /// The files of directories and members of archives that hold no puzzles, such as a README.
    pub passed_over: Vec<String>,
    /// How many of those came in a row, just now.
    passed_in_a_row: usize,
    /// The inputs that a shard takes whole, because they cannot be split safely.
    unsplit: Vec<String>,
}

impl<'a> Reader<'a> {
    /// Fails at once if any of the files is missing or cannot be read.
    pub fn new(inputs: &[Input], options: &ReadOptions, stop: &Cancel) -> Result<Self> {
        Reader::of_files(list_files(inputs)?, options, stop)
    }

    fn of_files(inputs: Vec<Listed>, options: &ReadOptions, stop: &Cancel) -> Result<Self> {
        let sizes = inputs.iter().map(|listed| listed.input.size()).collect::<Result<Vec<_>>>()?;
        Ok(Reader {
            options: options.clone(),
            stop: stop.clone(),
            waiting: inputs.iter().map(|listed| Waiting::for_input(listed, None)).collect(),
            inputs,
            opened: VecDeque::new(),
            known_cuts: Vec::new(),
            position: 0,
            consumed: Arc::default(),
            total: sizes.into_iter().sum(),
            passed_over: Vec::new(),
            passed_in_a_row: 0,
            unsplit: Vec::new(),
        })
    }

    /// Reads one source that is no file. Its chunks' progress adds up to `total`.
    pub fn of_source(
        cutter: BoxedCutter<'a>,
        total: Option<u64>,
        options: &ReadOptions,
        stop: &Cancel,
    ) -> Result<Self> {
        Ok(Reader { total, opened: [cutter].into(), ..Reader::of_files(Vec::new(), options, stop)? })
    }

    /// What it reads, with a directory's files in its place.
    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().map(|listed| &listed.input)
    }

    /// The first source from here on that is not empty, or else the first at all.
    pub fn peek(&mut self) -> Result<Option<Arc<Source>>> {
        // Each holds its file open.
        const MOST: usize = 256;
        while self.opened.len() < MOST
            && self.opened.iter().all(|cutter| cutter.source().is_empty)
            && self.open_next()?
        {}
        let mut sources = self.opened.iter().map(|cutter| cutter.source());
        Ok(sources.clone().find(|source| !source.is_empty).or(sources.next()).cloned())
    }

    /// Returns whether anything was left to open. That need not have added a source.
    fn open_next(&mut self) -> Result<bool> {
        let Some(Waiting { origin, share, among }) = self.waiting.pop_front() else { return Ok(false) };
        let (name, options, share) =
            (origin.name(), &self.options.clone(), share.filter(|share| !share.is_whole()));
        let bytes = share.as_ref().map(|share| share.bytes.clone());
        let passed_before = std::mem::take(&mut self.passed_in_a_row);
        let mut stream = match origin.open(&self.consumed)? {
            Opened::Parquet(file) => {
                self.opened.push_back(typed::open_parquet(name, file, options, bytes)?);
                return Ok(true);
            }
            _ if options.format == InputFormat::Parquet => {
                return Err(Error::input(name, "it is not a Parquet file"));
            }
            Opened::Npz(file) => {
                if self.takes_whole(&name, share.as_ref()) {
                    self.opened.extend(typed::open_npz(name, file, options)?);
                }
                return Ok(true);
            }
            Opened::Archive(members) => {
                if self.takes_whole(&name, share.as_ref()) {
                    let count = members.len();
                    for (at, origin) in members.into_iter().enumerate().rev() {
                        self.waiting.push_front(Waiting { origin, share: None, among: Some((at, count)) });
                    }
                }
                return Ok(true);
            }
            Opened::Stream(stream) => stream,
        };

        let head = self.head(&mut stream, &name)?;
        if let Some(kind) = typed_kind(&head) {
            let is_file = matches!(stream, Stream::File(_));
            if is_file || self.takes_whole(&name, share.as_ref()) {
                let bytes = bytes.filter(|_| is_file);
                self.opened.push_back(typed::open(kind, name, stream, head, options, bytes, &self.stop)?);
            }
            return Ok(true);
        }

        let is_single = matches!(origin, Origin::Input(Input::Puzzle(_)));
        let mut chunker = Chunker::new(name.clone(), stream, head, is_single, options, &self.stop)?;
        match (chunker.content, among, share) {
            (Content::Other | Content::Binary(_), Some((at, count @ 2..)), _) => {
                self.passed_in_a_row = passed_before.min(at) + 1;
                if self.passed_in_a_row == count {
                    let others = match origin {
                        Origin::Member { .. } => "the archive's other members",
                        Origin::Input(_) => "the directory's other files",
                    };
                    return Err(Error::input(name, format_args!("no puzzle found, here or in {others}")));
                }
                self.passed_over.push(name);
                return Ok(true);
            }
            (Content::Binary(kind), ..) => {
                return Err(Error::input(name, format_args!("no puzzle found: it is {kind}")));
            }
            (.., Some(share)) if chunker.can_split() => self.narrow(&mut chunker, &share)?,
            (.., share) if !self.takes_whole(&name, share.as_ref()) => return Ok(true),
            _ => {}
        }
        self.opened.push_back(Box::new(chunker));
        Ok(true)
    }

    fn head(&self, stream: &mut Stream, name: &str) -> Result<Vec<u8>> {
        let head = stream.head(TYPED_LENGTH, &self.stop).map_err(|cause| Error::io("read", name, cause))?;
        self.stop.check().map(|()| head)
    }

    /// The sources of all the inputs, as far as they can be looked into without using them up.
    pub fn survey(&self) -> Result<Vec<Arc<Source>>> {
        let can_reopen = |listed: &&Listed| {
            !matches!(listed.input, Input::Stdin) && matches!(listed.input.size(), Ok(Some(_)))
        };
        let inputs = self.inputs.iter().filter(can_reopen).cloned().collect();
        let (mut reader, mut sources) = (Reader::of_files(inputs, &self.options, &self.stop)?, Vec::new());
        while reader.open_next()? {
            sources.extend(reader.opened.drain(..).map(|cutter| cutter.source().clone()));
        }
        Ok(sources)
    }

    /// Whether another source follows the current one.
    pub fn has_later_sources(&self) -> bool {
        self.opened.len() > 1 || !self.waiting.is_empty()
    }

    /// The stored bytes still to be read, if they are known.
    pub fn remaining(&self) -> Option<u64> {
        self.total.map(|total| total.saturating_sub(self.consumed.load(Ordering::Relaxed)))
    }

    /// Whether a call to [`Self::next`] may still give a chunk.
    pub fn has_more(&self) -> bool {
        !self.opened.is_empty() || !self.waiting.is_empty()
    }

    /// The next chunk, if there is one. It may wait until all earlier chunks are begun.
    pub fn next(&mut self, request: &Request<'_>) -> Result<Option<Chunk<'a>>> {
        while self.opened.is_empty() && self.open_next()? {}
        let Some(cutter) = self.opened.front_mut() else { return Ok(None) };
        let mut chunk = cutter.next(request)?;
        self.consumed.fetch_sub(chunk.voided, Ordering::Relaxed);
        chunk.progress += self.consumed.fetch_add(chunk.progress, Ordering::Relaxed);
        chunk.position = self.position - chunk.voided;
        self.position = chunk.position + chunk.extent;
        if chunk.is_last {
            self.opened.pop_front();
        }
        if chunk.is_broken {
            self.opened.clear();
            self.waiting.clear();
        }
        Ok(Some(chunk))
    }
}

impl Waiting {
    fn for_input(listed: &Listed, share: Option<Share>) -> Waiting {
        Waiting { origin: Origin::Input(listed.input.clone()), share, among: listed.among }
    }
}
