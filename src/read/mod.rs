//! Reading puzzles from files as they are.
//!
//! The [`Reader`] opens each input, finds its layout and cuts it into [`Chunk`]s of whole records.
//! Workers parse those into [`Records`].

mod chunk;
mod chunker;
mod columns;
mod detect;
mod fields;
mod foreign;
mod layout;
mod line;
mod look;
mod memory;
mod options;
mod origin;
#[cfg_attr(not(feature = "parquet"), path = "parquet_absent.rs")]
mod parquet;
mod ranges;
mod reader;
mod records;
mod shard;
mod source;
mod stream;

use self::chunk::Cutter;
pub(crate) use self::chunk::{Chunk, Provenance};
pub(crate) use self::fields::{Fault, Field, Fields, Kind, Place};
pub(crate) use self::layout::Frame;
pub use self::memory::Column;
pub use self::options::{InputFormat, ReadOptions};
pub use self::origin::Input;
pub(crate) use self::reader::Reader;
pub(crate) use self::records::{MAX_BATCH, Record, Records};
pub use self::shard::Shard;
pub(crate) use self::source::Source;
