//! A seed keeps its released sequence.

use crate::support::Folder;

/// Each line has a command, the first puzzle that the release writes for it, and the CRC-32 of all.
const RELEASED: &str = include_str!("../fixtures/seeds.tsv");

#[test]
fn generate_and_augment_keep_their_released_sequences() {
    let folder = Folder::with(include_str!("../../data/hard.txt"));
    let account = |line: &str| {
        let command = line.split('\t').next().unwrap();
        let (output, mut crc) = (folder.run(command).stdout, flate2::Crc::new());
        crc.update(output.as_bytes());
        format!("{command}\t{}\t{:08x}", output.lines().next().unwrap_or_default(), crc.sum())
    };
    for line in RELEASED.lines() {
        assert_eq!(account(line), line);
    }
}
