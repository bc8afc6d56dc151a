//! JSON values on one line.

use crate::escape::decode;

pub(super) fn write_string(text: &[u8], out: &mut Vec<u8>) {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\\');
    if text.iter().fold(true, |plain, &byte| plain & is_plain(byte)) {
        out.push(b'"');
        out.extend(text);
        out.push(b'"');
    } else {
        // Writing a string to memory cannot fail.
        _ = serde_json::to_writer(out, &decode(text));
    }
}

/// Copies valid JSON. A line end in it can only be spacing.
pub(super) fn write_raw(json: &[u8], out: &mut Vec<u8>) {
    json.split(|byte| matches!(byte, b'\n' | b'\r')).for_each(|line| out.extend(line.trim_ascii()));
}

/// A member's name and the colon after it.
pub(super) fn key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    write_string(name.as_bytes(), &mut key);
    key.push(b':');
    key
}
