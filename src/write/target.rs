//! Where pages of results end up.

use super::page::Page;
use super::parquet::ParquetEncoder;
use super::{Columns, Format, Sink};
use crate::error::Result;
use crate::read::Provenance;

/// Takes the pages of a run in order.
pub(crate) trait Target {
    /// Comes before any page. Of the parts of a split job, only the first has a header.
    fn begin(&mut self, columns: &Columns, with_header: bool) -> Result<()>;

    /// `origin` tells what the page's rows were made from, if anything.
    fn write(&mut self, page: &Page, columns: &Columns, origin: Option<&Provenance<'_>>) -> Result<()>;

    /// Returns the file to commit, if there is one.
    fn finish(&mut self) -> Result<Option<Sink>>;
}

/// An output in one of the formats.
pub(crate) struct FileTarget {
    /// `None` once finished.
    sink: Option<Sink>,
    parquet: Option<ParquetEncoder>,
}

impl FileTarget {
    pub fn new(sink: Sink) -> Self {
        FileTarget { sink: Some(sink), parquet: None }
    }
}

impl Target for FileTarget {
    fn begin(&mut self, columns: &Columns, with_header: bool) -> Result<()> {
        let Some(sink) = &mut self.sink else { return Ok(()) };
        if columns.format() == Format::Parquet {
            self.parquet = Some(ParquetEncoder::new(columns).map_err(|cause| sink.unwritable(&*cause))?);
        }
        if with_header { sink.write(&columns.header()) } else { Ok(()) }
    }

    fn write(&mut self, page: &Page, columns: &Columns, origin: Option<&Provenance<'_>>) -> Result<()> {
        let Some(sink) = &mut self.sink else { return Ok(()) };
        match &mut self.parquet {
            Some(parquet) => {
                sink.write(&parquet.encode(page, columns, origin).map_err(|cause| sink.unwritable(&*cause))?)
            }
            None => sink.write(&page.bytes),
        }
    }

    fn finish(&mut self) -> Result<Option<Sink>> {
        let Some(mut sink) = self.sink.take() else { return Ok(None) };
        if let Some(parquet) = self.parquet.take() {
            sink.write(&parquet.finish().map_err(|cause| sink.unwritable(&*cause))?)?;
        }
        sink.finish().map(|()| Some(sink))
    }
}
