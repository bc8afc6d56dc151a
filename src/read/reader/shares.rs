//! Which part of each input a shard takes.

use std::ops::Range;
use std::sync::Arc;

use super::{Reader, Waiting};
use crate::error::{Error, Result};
use crate::read::Shard;
use crate::read::chunker::Chunker;
use crate::read::origin::{Opened, Origin};
use crate::read::shard::Cut;
use crate::read::signature::typed_kind;

/// The part of an input that a shard takes.
#[derive(Clone)]
pub(super) struct Share {
    input: usize,
    /// The stored bytes of the inputs before it, and of itself.
    before: u64,
    size: u64,
    pub bytes: Range<u64>,
}

impl Share {
    pub fn is_whole(&self) -> bool {
        self.bytes.start == 0 && self.bytes.end >= self.size
    }
}

impl Reader<'_> {
    /// Leaves out all that is not the shard's.
    pub fn restrict_to(&mut self, shard: &Shard) -> Result<()> {
        if !self.opened.is_empty() {
            return Err(Error::usage("only files can be split into shards"));
        }
        let shares = self.shares(shard)?;
        let misfits = |share: &Share, cut: &Cut| {
            cut.input == share.input
                && !(cut.wanted.saturating_sub(share.before)..=share.size).contains(&cut.offset)
        };
        if shard
            .cuts
            .iter()
            .any(|cut| cut.input >= self.inputs.len() || shares.iter().any(|share| misfits(share, cut)))
        {
            return Err(Error::usage(format_args!("shard {shard} was planned for other inputs")));
        }
        self.total =
            Some(shares.iter().map(|share| share.bytes.end.min(share.size) - share.bytes.start).sum());
        self.waiting = shares
            .into_iter()
            .map(|share| Waiting::for_input(&self.inputs[share.input], Some(share)))
            .collect();
        self.known_cuts.clone_from(&shard.cuts);
        Ok(())
    }

    fn shares(&self, shard: &Shard) -> Result<Vec<Share>> {
        let (range, mut before, mut shares) = (shard.range(self.total.unwrap_or(0)), 0, Vec::new());
        for (index, input) in self.inputs().enumerate() {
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
        let origin = Origin::Input(self.inputs[share.input].input.clone());
        let Opened::Stream(mut stream) = origin.open(&Arc::default())? else { return Ok(Vec::new()) };
        let head = self.head(&mut stream, &origin.name())?;
        if typed_kind(&head).is_some() {
            return Ok(Vec::new());
        }
        let mut chunker = Chunker::new(origin.name(), stream, head, false, &self.options, &self.stop)?;
        let borders =
            if chunker.can_split() { chunker.find_borders(offsets, &self.stop)? } else { Vec::new() };
        let cut = |(wanted, (offset, lines_before))| Cut {
            wanted: share.before + wanted,
            input: share.input,
            offset,
            lines_before,
        };
        Ok(offsets.iter().zip(borders).map(cut).collect())
    }

    /// An input that cannot be split goes to the shard that has its first byte.
    pub(super) fn takes_whole(&mut self, name: &str, share: Option<&Share>) -> bool {
        self.unsplit.extend(share.filter(|share| share.bytes.start == 0).map(|_| name.to_owned()));
        share.is_none_or(|share| share.bytes.start == 0)
    }

    /// Whether a shard has taken this source, or the archive that it is in, whole.
    pub fn took_whole(&self, source: &str) -> bool {
        let is_within = |name| {
            source.strip_prefix(name).is_some_and(|member| member.is_empty() || member.starts_with('/'))
        };
        self.unsplit.iter().any(|name| is_within(name.as_str()))
    }

    pub(super) fn narrow(&self, chunker: &mut Chunker, share: &Share) -> Result<()> {
        let Range { start, end } = share.bytes;
        let offsets: Vec<u64> =
            [start, end].into_iter().filter(|offset| (1..share.size).contains(offset)).collect();
        let find = |cuts: &[Cut], offset: u64| {
            cuts.iter()
                .find(|cut| cut.input == share.input && cut.wanted.checked_sub(share.before) == Some(offset))
                .copied()
        };
        let are_known = offsets.iter().all(|&offset| find(&self.known_cuts, offset).is_some());
        let cuts = if are_known { self.known_cuts.clone() } else { self.find_cuts(share, &offsets)? };
        chunker.narrow(find(&cuts, start), find(&cuts, end))
    }
}
