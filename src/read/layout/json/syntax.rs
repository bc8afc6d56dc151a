//! As much of JSON's syntax as it takes to find a value's end and an object's members.

use std::fmt;

use memchr::memchr2;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::escape::decode;
use crate::read::fields::Field;

const MAX_NESTING: u32 = 64;

pub(super) type Object = Vec<(String, Field<'static>)>;

pub(super) fn too_deep() -> String {
    format!("its JSON is nested deeper than the limit of {MAX_NESTING} levels")
}

/// The length of the string, list, object or word at the start of `text`, if it is whole. Only
/// brackets and quotes are looked at. The outer `None` is for nesting beyond the limit.
pub(super) fn value_length(text: &[u8], outer_depth: u32) -> Option<Option<usize>> {
    if is_bare_word(text) {
        return Some((1..text.len()).find(|&at| b",:]} \t\r\n".contains(&text[at])));
    }
    let (mut at, mut depth) = (0, outer_depth);
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            b'[' | b'{' if depth >= MAX_NESTING => return None,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            b'"' => match end_of_string(text, at) {
                Some(end) => at = end,
                None => break,
            },
            _ => continue,
        }
        if depth == outer_depth {
            return Some(Some(at));
        }
    }
    Some(None)
}

pub(super) fn is_bare_word(text: &[u8]) -> bool {
    !matches!(text.first(), Some(b'"' | b'[' | b'{'))
}

/// `at` is just after the opening quote.
fn end_of_string(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at + 1);
        }
        at += 2;
    }
}

#[derive(PartialEq, Eq)]
pub(super) enum Syntax {
    Valid,
    /// Valid as far as it goes.
    CutOff,
    Damaged,
}

pub(super) fn check(value: &[u8]) -> Syntax {
    match serde_json::from_slice::<IgnoredAny>(value) {
        Ok(_) => Syntax::Valid,
        Err(cause) if cause.is_eof() => Syntax::CutOff,
        Err(_) => Syntax::Damaged,
    }
}

pub(in crate::read) fn is_cut_off(text: &[u8]) -> bool {
    check(text) == Syntax::CutOff
}

pub(in crate::read) fn is_string(line: &[u8]) -> bool {
    line.starts_with(b"\"") && check(line) == Syntax::Valid
}

/// The items of a list, as far as they are whole.
pub(super) fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = list.strip_prefix(b"[");
    std::iter::from_fn(move || {
        let text = rest.take()?.trim_ascii_start();
        let (item, after) = text.split_at(value_length(text, 0)?.filter(|_| !text.starts_with(b"]"))?);
        rest = after.trim_ascii_start().strip_prefix(b",");
        Some(item)
    })
}

/// The key, in its quotes, if `text` ends with the start of a member that is a list: `"key": [`.
pub(super) fn key_of_opened_list(text: &[u8]) -> Option<&[u8]> {
    let text =
        text.trim_ascii_end().strip_suffix(b"[")?.trim_ascii_end().strip_suffix(b":")?.trim_ascii_end();
    let start = text.strip_suffix(b"\"")?.iter().rposition(|&byte| byte == b'"')?;
    Some(&text[start..])
}

/// An object's members in their order.
pub(super) fn members(text: &[u8]) -> serde_json::Result<Object> {
    strict_members(text).or_else(|cause| strict_members(&without_python_words(text)).map_err(|_| cause))
}

/// Python writes `NaN` and `Infinity`, which JSON lacks. This writes them in ways that it has.
fn without_python_words(mut text: &[u8]) -> Vec<u8> {
    let mut json = Vec::new();
    while !text.is_empty() {
        let (length, replacement): (usize, Option<&[u8]>) = match text {
            [b'"', ..] => (end_of_string(text, 1).unwrap_or(text.len()), None),
            _ if text.starts_with(b"NaN") => (3, Some(b"null")),
            _ if text.starts_with(b"Infinity") => (8, Some(b"1e999")),
            _ => (1, None),
        };
        json.extend(replacement.unwrap_or(&text[..length]));
        text = &text[length..];
    }
    json
}

fn strict_members(text: &[u8]) -> serde_json::Result<Object> {
    struct Members;
    impl<'de> Visitor<'de> for Members {
        type Value = Object;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut members = Vec::new();
            while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
                members.push((name, Field::of_json(value.get().as_bytes()).into_owned()));
            }
            Ok(members)
        }
    }
    let text = decode(text);
    let mut parser = serde_json::Deserializer::from_str(&text);
    parser.deserialize_map(Members).and_then(|members| parser.end().map(|()| members))
}
