//! CSV cells that a spreadsheet cannot mistake for formulas.

/// What a cell is protected from. The protection is a leading `'`, which our reader takes off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Guard {
    Nothing,
    Formulas,
    /// Also from being read as a number that would lose digits.
    Everything,
}

fn is_number(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    digits.iter().any(u8::is_ascii_digit)
        && digits.iter().all(|byte| byte.is_ascii_digit() || b".eE+-".contains(byte))
        && str::from_utf8(text).is_ok_and(|text| text.parse::<f64>().is_ok())
}

pub(super) fn is_formula(text: &[u8]) -> bool {
    let starts_one = matches!(text.trim_ascii_start().first(), Some(b'=' | b'+' | b'-' | b'@'));
    matches!(text.first(), Some(b'\t' | b'\r')) || starts_one && !is_number(text)
}

/// A spreadsheet keeps fifteen digits, and no leading zeros.
fn would_lose_digits(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    (text.iter().filter(|byte| byte.is_ascii_digit()).count() > 15 || matches!(text, [b'0', b'0'..=b'9', ..]))
        && is_number(text)
}

pub(super) fn write_cell(text: &[u8], guard: Guard, out: &mut Vec<u8>) {
    let needs_guard =
        guard != Guard::Nothing && is_formula(text) || guard == Guard::Everything && would_lose_digits(text);
    // Some spreadsheets split at semicolons and tabs, and a leading `#` would read back as a comment.
    let is_special = |byte: u8| {
        matches!(byte, b',' | b'"' | b'\n' | b'\r') | (guard != Guard::Nothing) & matches!(byte, b';' | b'\t')
    };
    let needs_quotes =
        text.iter().fold(false, |found, &byte| found | is_special(byte)) || text.starts_with(b"#");
    out.extend(needs_quotes.then_some(b'"'));
    out.extend(needs_guard.then_some(b'\''));
    if !needs_quotes {
        return out.extend(text);
    }
    for &byte in text {
        out.extend(std::iter::repeat_n(byte, if byte == b'"' { 2 } else { 1 }));
    }
    out.push(b'"');
}
