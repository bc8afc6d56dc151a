//! Compressing an output because of its extension.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use zip::write::{SimpleFileOptions, StreamWriter, ZipWriter};

use super::extension;

/// Encoders are fed blocks of just this size, so that their output cannot depend on chunk sizes.
const BLOCK: usize = 128 << 10;

/// The name of the file inside a compressed one.
pub(super) fn without_compression(path: &Path) -> &Path {
    match (extension(path).as_str(), path.file_stem()) {
        ("gz" | "zst" | "zstd" | "zip", Some(stem)) => Path::new(stem),
        _ => path,
    }
}

enum Encoder {
    Gzip(flate2::write::GzEncoder<File>),
    Zstd(zstd::Encoder<'static, File>),
    Zip(Box<ZipWriter<StreamWriter<File>>>),
}

pub(super) struct Compressor {
    encoder: Encoder,
    block: Vec<u8>,
}

impl Compressor {
    /// `None` if the name asks for no compression.
    pub fn for_path(path: &Path, file: &File) -> io::Result<Option<Compressor>> {
        let encoder = match extension(path).as_str() {
            "gz" => {
                Encoder::Gzip(flate2::write::GzEncoder::new(file.try_clone()?, flate2::Compression::new(3)))
            }
            "zst" | "zstd" => {
                let mut encoder = zstd::Encoder::new(file.try_clone()?, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                encoder.include_checksum(true)?;
                Encoder::Zstd(encoder)
            }
            "zip" => {
                let mut archive = ZipWriter::new_stream(file.try_clone()?);
                let name = without_compression(path).to_string_lossy();
                archive.start_file(
                    name,
                    SimpleFileOptions::default().large_file(true).compression_level(Some(3)),
                )?;
                Encoder::Zip(Box::new(archive))
            }
            _ => return Ok(None),
        };
        Ok(Some(Compressor { encoder, block: Vec::with_capacity(BLOCK) }))
    }

    pub fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while let Some(part) = bytes.split_off(..BLOCK - self.block.len()) {
            self.block.extend(part);
            self.encode_block()?;
        }
        self.block.extend(bytes);
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.encode_block()?;
        match self.encoder {
            Encoder::Gzip(encoder) => encoder.finish().map(drop),
            Encoder::Zstd(encoder) => encoder.finish().map(drop),
            Encoder::Zip(archive) => Ok(archive.finish().map(drop)?),
        }
    }

    fn encode_block(&mut self) -> io::Result<()> {
        match &mut self.encoder {
            Encoder::Gzip(encoder) => encoder.write_all(&self.block)?,
            Encoder::Zstd(encoder) => encoder.write_all(&self.block)?,
            Encoder::Zip(archive) => archive.write_all(&self.block)?,
        }
        self.block.clear();
        Ok(())
    }
}
