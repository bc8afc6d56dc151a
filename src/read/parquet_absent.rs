//! What stands for `parquet.rs` in a build without that feature.

use std::fs::File;
use std::ops::Range;

use super::ReadOptions;
use super::chunker::Chunker;
use crate::error::{Error, Result};

#[derive(Clone)]
pub(crate) enum TypedRows {}

pub(crate) type Types = std::convert::Infallible;

impl TypedRows {
    pub(super) fn spell(&self, _: &mut Vec<u8>) -> Result<(), String> {
        match *self {}
    }
}

pub(super) enum ParquetCutter {}

impl ParquetCutter {
    pub fn open(name: String, _: File, _: &ReadOptions, _: Option<Range<u64>>) -> Result<Chunker> {
        Err(Error::input(name, "it is a Parquet file, and this build lacks the `parquet` feature"))
    }
}
