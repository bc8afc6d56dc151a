//! As much of JSON's syntax as it takes to find a value's end and an object's members.

use std::fmt;

use memchr::memchr2;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::escape::decode;
use crate::read::fields::Field;
use crate::table::Kind;

const MAX_NESTING: u32 = 64;

pub(super) type Object = Vec<(String, Field<'static>)>;

pub(super) fn too_deep() -> String {
    format!("its JSON is nested deeper than the limit of {MAX_NESTING} levels")
}

/// The length of the string, list, object or word at the start of `text`. `None` if it is not whole.
/// Only brackets and quotes are looked at.
pub(super) fn value_length(text: &[u8], outer_depth: u32) -> Result<Option<usize>, String> {
    if is_bare_word(text) {
        return Ok((1..text.len()).find(|&at| b",:]} \t\r\n".contains(&text[at])));
    }
    let (mut at, mut depth) = (0, outer_depth);
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            b'[' | b'{' if depth >= MAX_NESTING => return Err(too_deep()),
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            b'"' => match end_of_string(text, at) {
                Some(end) => at = end,
                None => break,
            },
            _ => continue,
        }
        if depth == outer_depth {
            return Ok(Some(at));
        }
    }
    Ok(None)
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

pub(super) fn first_item(list: &[u8]) -> Option<&[u8]> {
    let items = list.strip_prefix(b"[")?.trim_ascii_start();
    Some(&items[..value_length(items, 0).ok()??])
}

/// The items of a list that has exactly two.
pub(super) fn two_items(list: &[u8]) -> Option<[&[u8]; 2]> {
    let first = first_item(list)?;
    let rest =
        list[1..].trim_ascii_start()[first.len()..].trim_ascii_start().strip_prefix(b",")?.trim_ascii_start();
    let (second, end) = rest.split_at(value_length(rest, 0).ok()??);
    (end.trim_ascii() == b"]").then_some([first, second])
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
                let field =
                    match value.get().starts_with('"').then(|| serde_json::from_str::<String>(value.get())) {
                        Some(Ok(text)) => Field::new(Kind::Text, text.into_bytes()),
                        _ => Field::new(Kind::Json, value.get().as_bytes().to_vec()),
                    };
                members.push((name, field));
            }
            Ok(members)
        }
    }
    let text = decode(text);
    let mut parser = serde_json::Deserializer::from_str(&text);
    parser.deserialize_map(Members).and_then(|members| parser.end().map(|()| members))
}
