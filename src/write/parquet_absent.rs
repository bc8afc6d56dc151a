//! What stands for `parquet.rs` in a build without that feature.

use super::Columns;
use super::page::Page;
use crate::read::Provenance;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub(super) enum ParquetEncoder {}

impl ParquetEncoder {
    pub fn new(_: &Columns) -> Result<Self> {
        Err("this build lacks the `parquet` feature".into())
    }

    pub fn encode(&mut self, _: &Page, _: &Columns, _: Option<&Provenance<'_>>) -> Result<Vec<u8>> {
        match *self {}
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        match self {}
    }
}
