//! All the inputs of a job, one after the other.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::chunker::{Chunker, Content};
use super::memory::MemoryCutter;
use super::origin::{Opened, Origin};
use super::parquet::ParquetCutter;
use super::shard::Cut;
use super::{Chunk, Column, Cutter, Input, InputFormat, ReadOptions, Shard, Source};
use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// The part of an input that a shard takes.
#[derive(Clone)]
struct Share {
    input: usize,
    /// The stored bytes of the inputs before it, and of itself.
    before: u64,
    size: u64,
    bytes: Range<u64>,
}

impl Share {
    fn is_whole(&self) -> bool {
        self.bytes.start == 0 && self.bytes.end >= self.size
    }
}

pub(crate) struct Reader<'a> {
    inputs: &'a [Input],
    options: &'a ReadOptions,
    stop: &'a Cancel,
    waiting: VecDeque<(Origin, Option<Share>)>,
    known_cuts: &'a [Cut],
    current: Option<Box<dyn Cutter + 'a>>,
    /// That of the next chunk.
    position: u64,
    consumed: Arc<AtomicU64>,
    /// The stored bytes of all that will be read, if they are known.
    pub total: Option<u64>,
    /// The members of archives that hold no puzzles, such as a README.
    pub passed_over: Vec<String>,
    /// The members of the current archive, if it has several, less those passed over.
    members_kept: usize,
    /// The inputs that a shard takes whole, because they cannot be split safely.
    pub unsplit: Vec<String>,
}

impl<'a> Reader<'a> {
    /// Fails at once if any of the files is missing or cannot be read.
    pub fn new(inputs: &'a [Input], options: &'a ReadOptions, stop: &'a Cancel) -> Result<Self> {
        Ok(Reader {
            inputs,
            options,
            stop,
            waiting: inputs.iter().map(|input| (Origin::Input(input.clone()), None)).collect(),
            known_cuts: &[],
            current: None,
            position: 0,
            consumed: Arc::default(),
            total: inputs.iter().map(Input::size).collect::<Result<Vec<_>>>()?.into_iter().sum(),
            passed_over: Vec::new(),
            members_kept: 0,
            unsplit: Vec::new(),
        })
    }

    pub fn of_columns(
        columns: &'a [(&'a str, Column<'a>)],
        options: &'a ReadOptions,
        stop: &'a Cancel,
    ) -> Result<Self> {
        let cutter = MemoryCutter::new(columns, options)?;
        Ok(Reader {
            total: Some(cutter.size()),
            current: Some(Box::new(cutter)),
            ..Reader::new(&[], options, stop)?
        })
    }

    /// Leaves out all that is not the shard's.
    pub fn restrict_to(&mut self, shard: &'a Shard) -> Result<()> {
        let shares = self.shares(shard)?;
        self.total =
            Some(shares.iter().map(|share| share.bytes.end.min(share.size) - share.bytes.start).sum());
        self.waiting = shares
            .into_iter()
            .map(|share| (Origin::Input(self.inputs[share.input].clone()), Some(share)))
            .collect();
        self.known_cuts = &shard.cuts;
        Ok(())
    }

    fn shares(&self, shard: &Shard) -> Result<Vec<Share>> {
        let (range, mut before, mut shares) = (shard.range(self.total.unwrap_or(0)), 0, Vec::new());
        for (index, input) in self.inputs.iter().enumerate() {
            let size = input.size()?.filter(|_| input.path().is_some());
            let size = size.ok_or_else(|| {
                Error::usage(format_args!(
                    "only files can be split into shards, and {} is none",
                    input.name()
                ))
            })?;
            if !range.is_empty() && range.end > before && range.start < before + size.max(1) {
                shares.push(Share {
                    input: index,
                    before,
                    size,
                    bytes: range.start.saturating_sub(before)..range.end - before,
                });
            }
            before += size;
        }
        Ok(shares)
    }

    /// So many shards that know their cuts, from one scan of each plain file.
    #[cfg(feature = "unstable-bindings")]
    pub fn plan_shards(&self, count: u32) -> Result<Vec<Shard>> {
        let mut shards: Vec<Shard> = (1..=count).filter_map(|number| Shard::new(number, count)).collect();
        let shares = shards.iter().map(|shard| self.shares(shard)).collect::<Result<Vec<_>>>()?.concat();
        let mut cuts = Vec::new();
        for of_input in shares.chunk_by(|a, b| a.input == b.input).filter(|shares| shares.len() > 1) {
            let starts: Vec<u64> = of_input[1..].iter().map(|share| share.bytes.start).collect();
            cuts.extend(self.find_cuts(&of_input[0], &starts)?);
        }
        for shard in &mut shards {
            let range = shard.range(self.total.unwrap_or(0));
            shard.cuts =
                cuts.iter().filter(|cut| [range.start, range.end].contains(&cut.wanted)).copied().collect();
        }
        Ok(shards)
    }

    /// The cuts for some ascending offsets of an input. None if it cannot be split at records.
    fn find_cuts(&self, share: &Share, offsets: &[u64]) -> Result<Vec<Cut>> {
        let origin = Origin::Input(self.inputs[share.input].clone());
        let Opened::Text(stream) = origin.open(&Arc::default())? else { return Ok(Vec::new()) };
        let mut chunker = Chunker::new(origin.name(), stream, false, self.options, self.stop)?;
        let borders =
            if chunker.can_split() { chunker.find_borders(offsets, self.stop)? } else { Vec::new() };
        let cut = |(wanted, (offset, lines_before))| Cut {
            wanted: share.before + wanted,
            input: share.input,
            offset,
            lines_before,
        };
        Ok(offsets.iter().zip(borders).map(cut).collect())
    }

    /// The source that the next chunk comes from.
    pub fn source(&mut self) -> Result<Option<Arc<Source>>> {
        while self.current.is_none()
            && let Some((origin, share)) = self.waiting.pop_front()
        {
            self.current = self.open(&origin, share.filter(|share| !share.is_whole()))?;
        }
        Ok(self.current.as_ref().map(|cutter| cutter.source().clone()))
    }

    /// `None` if there is nothing to read there, or just an archive's members, which are queued.
    fn open(&mut self, origin: &Origin, share: Option<Share>) -> Result<Option<Box<dyn Cutter + 'a>>> {
        let name = origin.name();
        let stream = match origin.open(&self.consumed)? {
            Opened::Parquet(file) => {
                return Ok(Some(Box::new(ParquetCutter::open(
                    name,
                    file,
                    self.options,
                    share.map(|share| share.bytes),
                )?)));
            }
            _ if self.options.format == InputFormat::Parquet => {
                return Err(Error::input(name, "it is not a Parquet file"));
            }
            Opened::Archive(members) => {
                if self.takes_whole(&name, share.as_ref()) {
                    self.members_kept = if members.len() > 1 { members.len() } else { 0 };
                    members.into_iter().rev().for_each(|member| self.waiting.push_front((member, None)));
                }
                return Ok(None);
            }
            Opened::Text(stream) => stream,
        };
        let is_single = matches!(origin, Origin::Input(Input::Puzzle(_)));
        let mut chunker = Chunker::new(name.clone(), stream, is_single, self.options, self.stop)?;
        match (chunker.content, share) {
            (Content::Other | Content::Binary(_), _)
                if matches!(origin, Origin::Member { .. }) && self.members_kept > 0 =>
            {
                self.members_kept -= 1;
                if self.members_kept == 0 {
                    return Err(Error::input(
                        name,
                        "no puzzle found, here or in the archive's other members",
                    ));
                }
                self.passed_over.push(name);
                return Ok(None);
            }
            (Content::Binary(kind), _) => {
                return Err(Error::input(name, format_args!("no puzzle found: it is {kind}")));
            }
            (_, Some(share)) if chunker.can_split() => self.narrow(&mut chunker, &share)?,
            (_, share) if !self.takes_whole(&name, share.as_ref()) => return Ok(None),
            _ => {}
        }
        Ok(Some(Box::new(chunker)))
    }

    /// An input that cannot be split goes to the shard that has its first byte.
    fn takes_whole(&mut self, name: &str, share: Option<&Share>) -> bool {
        self.unsplit.extend(share.filter(|share| share.bytes.start == 0).map(|_| name.to_owned()));
        share.is_none_or(|share| share.bytes.start == 0)
    }

    fn narrow(&self, chunker: &mut Chunker, share: &Share) -> Result<()> {
        let Range { start, end } = share.bytes;
        let offsets: Vec<u64> =
            [start, end].into_iter().filter(|offset| (1..share.size).contains(offset)).collect();
        let find = |cuts: &[Cut], offset: u64| {
            cuts.iter()
                .find(|cut| cut.input == share.input && cut.wanted.checked_sub(share.before) == Some(offset))
                .copied()
        };
        let are_known = offsets.iter().all(|&offset| find(self.known_cuts, offset).is_some());
        let cuts = if are_known { self.known_cuts.to_vec() } else { self.find_cuts(share, &offsets)? };
        chunker.narrow(find(&cuts, start), find(&cuts, end))
    }

    /// The sources of all the inputs, as far as they can be looked into without using them up.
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

    /// Gives `chunk` about `size` bytes of records. Returns whether more may follow.
    /// It may wait until all earlier chunks are loaded.
    pub fn next(&mut self, chunk: &mut Chunk, size: usize) -> Result<bool> {
        chunk.reset(self.source()?);
        let Some(cutter) = &mut self.current else { return Ok(false) };
        let has_more = cutter.next(chunk, size, self.stop)?;
        self.consumed.fetch_sub(chunk.voided, Ordering::Relaxed);
        chunk.progress += self.consumed.fetch_add(chunk.progress, Ordering::Relaxed);
        chunk.position = self.position - chunk.voided;
        self.position = chunk.position + chunk.extent;
        if !has_more {
            self.current = None;
        }
        Ok(chunk.broken.is_none() && (has_more || self.has_later_sources()))
    }
}
