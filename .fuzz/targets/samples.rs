//! The tests' files. Random bytes would take hours to become a board, so each input is a change to one of these.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/cli/samples.rs"]
mod styles;

use std::sync::LazyLock;

/// A clean file in each style.
pub static FILES: LazyLock<Vec<Vec<u8>>> =
    LazyLock::new(|| styles::styles().iter().map(|style| style.file(3).into_bytes()).collect());

/// Applies changes to a text. Each is two bytes for a place, one for how much goes there, one for
/// how much comes, and what comes.
pub fn changed(text: &[u8], mut changes: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    while let [high, low, removed, added, rest @ ..] = changes {
        let start = usize::from(u16::from_be_bytes([*high, *low])) % (text.len() + 1);
        let (new, later) = rest.split_at(rest.len().min(usize::from(*added)));
        let end =
            if *removed == u8::MAX { text.len() } else { text.len().min(start + usize::from(*removed)) };
        text.splice(start..end, new.iter().copied());
        changes = later;
    }
    text
}
