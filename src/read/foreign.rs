//! Containers that are not read. Some hold puzzles as plain text, and would be misread as lines.

/// Where each kind has its signature, and what to tell of it.
const KINDS: [(usize, &[u8], &str); 8] = [
    (257, b"ustar\0", TAR),
    (257, b"ustar  \0", TAR),
    (0, b"\x93NUMPY", "a NumPy array; load it, and pass it to the Python package"),
    (0, b"ARROW1\0\0", "an Arrow or Feather file; save it as Parquet"),
    (0, b"\x80\x04\x95", PICKLE),
    (0, b"\x80\x05\x95", PICKLE),
    (0, b"\x89HDF\r\n", "an HDF5 file; save it as Parquet or CSV"),
    (0, b"SQLite format 3\0", "an SQLite database; export it as CSV"),
];
const TAR: &str = "a tar archive; unpack it first";
const PICKLE: &str = "a Python pickle; save it as Parquet or CSV";

/// What the file that starts so is, and what to do with it.
pub(super) fn foreign_kind(start: &[u8]) -> Option<&'static str> {
    let is_there = |at: usize, signature| start.get(at..).is_some_and(|rest| rest.starts_with(signature));
    KINDS.into_iter().find(|&(at, signature, _)| is_there(at, signature)).map(|(.., kind)| kind)
}
