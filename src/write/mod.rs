//! Writing results: the formats, and output files that appear whole or not at all.

mod compress;
mod destination;
mod encoder;
mod file;
mod formats;
mod header;
mod row;
mod sink;
mod temporary;

pub(crate) use self::destination::{Destination, Encoding};
pub(crate) use self::encoder::{Piece, Writer};
pub use self::file::abandon_outputs;
pub(crate) use self::file::identity;
pub use self::formats::Format;
pub(crate) use self::formats::memory::Collected;
pub use self::formats::memory::Values;
pub use self::sink::Output;
pub(crate) use self::sink::{Sink, commit_all};
pub(crate) use self::temporary::TemporaryFile;
