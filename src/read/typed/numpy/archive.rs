//! `.npz`: a zip archive of arrays, which are read side by side.

use std::fs::File;
use std::io::{self, Read};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::array::Array;
use super::{FORMAT, NumPyCutter};
use crate::error::{Cause, Error, Result};
use crate::escape::printable;
use crate::read::ReadOptions;
use crate::read::file_range::FileRange;
use crate::read::typed::stored::Stored;
use crate::read::typed::{Decoder, Refusal};

/// A table for each length of array, as far as such arrays hold puzzles.
pub(in crate::read::typed) fn open_archive(
    name: String,
    file: File,
    options: &ReadOptions,
) -> Result<Vec<NumPyCutter>> {
    let decoder = Decoder { name: &name, format: FORMAT };
    let (mut tables, mut left_out, mut stored) = (Vec::<Vec<Array>>::new(), Vec::new(), 0);
    for (member, length, stream) in decoder.run(|| members(file))? {
        stored += length;
        let opened =
            decoder.run(|| match Array::open(member.clone(), Stored::Stream(stream), options.shape) {
                Err(refusal) if refusal.is::<Refusal>() => Ok(Err(refusal)),
                other => other.map(Ok),
            });
        match opened? {
            Ok(array) => match tables.iter_mut().find(|table| table[0].layout.rows == array.layout.rows) {
                Some(table) => table.push(array),
                None => tables.push(vec![array]),
            },
            Err(refusal) => left_out.push((member, refusal.to_string())),
        }
    }
    let (tables, others): (Vec<_>, Vec<_>) =
        tables.into_iter().partition(|table| table.iter().any(Array::could_hold_boards));
    left_out.extend(others.iter().flatten().map(|array| (array.name.clone(), array.misfit())));

    let (all_rows, is_alone) =
        (tables.iter().map(|table| table[0].layout.rows as f64).sum::<f64>(), tables.len() == 1);
    let mut cutters = Vec::new();
    for table in tables {
        let (first, stored) =
            (table[0].name.clone(), stored as f64 * table[0].layout.rows as f64 / all_rows.max(1.0));
        let name = if is_alone { name.clone() } else { format!("{name}/{}", printable(&first)) };
        let may_be_other = !is_alone && table.iter().all(|array| array.layout.board_shape().is_none());
        match NumPyCutter::new(name, table, options, stored as u64) {
            Ok(cutter) => cutters.push(cutter),
            Err(_) if may_be_other => left_out.push((first, "no puzzle found in its strings".into())),
            Err(error) => return Err(error),
        }
    }
    let mut causes =
        left_out.iter().map(|(member, cause)| format!("the array \"{member}\" is not read: {cause}"));
    match cutters.first_mut().and_then(|first| std::sync::Arc::get_mut(&mut first.source)) {
        Some(first) => first.warnings.extend(causes),
        None => {
            return Err(Error::input(
                name,
                format_args!("no puzzle found: {}", causes.next().unwrap_or_default()),
            ));
        }
    }
    Ok(cutters)
}

type Member = (String, u64, Box<dyn Read + Send>);

/// Each member's name, its stored length and its content. The zip crate's own readers would each
/// borrow the whole archive.
fn members(file: File) -> Result<Vec<Member>, Cause> {
    let (whole, mut archive) = (FileRange::whole(file.try_clone()?)?, ZipArchive::new(file)?);
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index)?;
        let Some(name) =
            member.name()?.strip_suffix(".npy").filter(|name| !name.contains('/')).map(String::from)
        else {
            continue;
        };
        let stored =
            whole.from(member.data_start().ok_or("a member has no data")?).take(member.compressed_size());
        let content: Box<dyn Read + Send> = match member.compression() {
            CompressionMethod::Stored if !member.encrypted() => Box::new(stored),
            CompressionMethod::Deflated if !member.encrypted() => Box::new(DeflateDecoder::new(stored)),
            _ => {
                return Err(Refusal(
                    "it is encrypted, or compressed in a way that NumPy does not use".into(),
                )
                .into());
            }
        };
        members.push((
            name,
            member.compressed_size(),
            Box::new(Checked(CrcReader::new(content), member.crc32())) as _,
        ));
    }
    Ok(members)
}

/// A reader that fails at its end unless what it read has this checksum.
struct Checked<R>(CrcReader<R>, u32);

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() && self.0.crc().sum() != self.1 => {
                Err(io::Error::other("its checksum is wrong"))
            }
            length => Ok(length),
        }
    }
}
