//! Walking through a JSON document: into its wrappers bracket by bracket, and over its records value by value.

use super::Json;
use super::record::holds_records;
use super::syntax::{Syntax, check, is_bare_word, too_deep, value_length};
use crate::grid::Look;
use crate::read::columns::is_solution_name;
use crate::read::layout::{Nesting, Span, Step};
use crate::read::line::{Rest, is_comment, line_at, lines};

impl Nesting {
    fn open(&mut self, is_list: bool) {
        self.depth += 1;
        self.lists = self.lists << 1 | u64::from(is_list);
    }

    fn close(&mut self) {
        self.passed_over.take_if(|depth| *depth == self.depth);
        self.depth -= 1;
        self.lists >>= 1;
    }

    /// Whether the innermost bracket is that of a list that may hold records.
    pub(super) fn is_in_list(self) -> bool {
        self.lists & 1 == 1 && self.passed_over.is_none()
    }
}

pub(super) fn gap_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| b",: \t\r\n".contains(byte)).count()
}

impl Json {
    pub(super) fn step_in_document(
        &self,
        depth: u32,
        text: &[u8],
        rest: Rest,
        nesting: &mut Nesting,
    ) -> Step {
        let starved = || match rest {
            Rest::None => Step::Broken("the JSON ends before its brackets are closed".into()),
            _ => Step::NeedMore,
        };
        let is_wrapper = nesting.depth < depth;
        let may_be_record = !is_wrapper && nesting.passed_over.is_none();
        let is_item = may_be_record && (depth == 0 || !self.is_keyed && nesting.is_in_list());
        match text.first() {
            None if nesting.depth > 0 => starved(),
            None => Step::NeedMore,
            _ if gap_length(text) > 0 => Step::Skip(gap_length(text)),
            Some(b']' | b'}') if nesting.depth == 0 => Step::Broken("this bracket closes nothing".into()),
            Some(b']' | b'}') => {
                nesting.close();
                Step::Skip(1)
            }
            Some(&bracket @ (b'[' | b'{')) if is_wrapper => {
                nesting.open(bracket == b'[');
                Step::Skip(1)
            }
            Some(b'#' | b'/' | b'`') => match line_at(text, 0, rest) {
                Some(line) if is_item && !is_comment(line.text) && !line.text.starts_with(b"/*") => {
                    record(line.text.len())
                }
                line => line.map_or(Step::NeedMore, |line| Step::Skip(line.text.len())),
            },
            Some(_) => match value_length(text, nesting.depth) {
                length if is_item => match self.end_of_item(text, length.flatten(), rest, nesting.depth) {
                    Some(end) => record(end),
                    None if length.is_none() && check(text) != Syntax::Damaged => Step::Broken(too_deep()),
                    None => starved(),
                },
                None => Step::Broken(too_deep()),
                Some(None) => starved(),
                Some(Some(end)) if may_be_record && self.is_keyed && self.is_keyed_record(&text[..end]) => {
                    record(end)
                }
                Some(Some(end)) if is_wrapper && self.is_passed_over(&text[..end]) => {
                    let value = end + gap_length(&text[end..]);
                    match text.get(value) {
                        Some(b'[' | b'{') => {
                            nesting.open(false);
                            nesting.passed_over.get_or_insert(nesting.depth);
                            Step::Skip(value + 1)
                        }
                        Some(_) => Step::Skip(end),
                        None => starved(),
                    }
                }
                Some(Some(end)) => Step::Skip(end),
            },
        }
    }

    /// Among an object's keys and values, only what is one stands for a record.
    fn is_keyed_record(&self, value: &[u8]) -> bool {
        let notation = self.schema.notation;
        match value[0] {
            b'{' => true,
            b'[' => Look::of(notation, value) != Look::Other && !holds_records(notation, value),
            _ => notation.holds_board(value),
        }
    }

    fn is_passed_over(&self, key: &[u8]) -> bool {
        self.other_lists.iter().any(|other| other == key) || self.has_puzzles && is_solution_name(key)
    }

    /// Where the item of a list ends, given where its brackets and quotes close. If it is damaged they
    /// cannot be trusted, and it ends before the next line that starts an intact one.
    fn end_of_item(&self, text: &[u8], closed: Option<usize>, rest: Rest, depth: u32) -> Option<usize> {
        let notation = self.schema.notation;
        if closed == Some(text.len()) && rest == Rest::Ready {
            return None;
        }
        let closed = closed.filter(|&end| {
            is_bare_word(text) || text.get(end).is_none_or(|next| b",]}{[ \t\r\n".contains(next))
        });
        match closed.map(|end| &text[..end]) {
            Some(item) if memchr::memchr2(b'\n', b'\r', item).is_none() || check(item) == Syntax::Valid => {
                return closed;
            }
            Some(item) if Look::of(notation, item).is_board() => return closed,
            None if check(text) == Syntax::CutOff => return None,
            _ => {}
        }
        let before = |end: usize| {
            text[..end].iter().rposition(|byte| !b", \t\r\n".contains(byte)).map(|last| last + 1)
        };
        for line in lines(&text[..closed.unwrap_or(text.len())], Rest::None).skip(1) {
            let next = &text[line.start + line.text.len() - line.text.trim_ascii_start().len()..];
            if next.first() != text.first() {
                continue;
            }
            match value_length(next, depth) {
                Some(Some(end))
                    if check(&next[..end]) == Syntax::Valid && notation.holds_board(&next[..end]) =>
                {
                    return before(line.start);
                }
                Some(None) if rest != Rest::None && check(next) == Syntax::CutOff => return None,
                _ => {}
            }
        }
        // The last item is followed by the wrappers' brackets, on lines that hold nothing else.
        let closers = (0..text.len())
            .rev()
            .take_while(|&at| b"]}` \t\r\n".contains(&text[at]))
            .filter(|&at| b"]}".contains(&text[at]));
        let last = closers
            .take(depth as usize)
            .nth((depth as usize).wrapping_sub(1))
            .filter(|_| rest == Rest::None)
            .and_then(before);
        match (closed, last) {
            (Some(closed), Some(last)) => Some(closed.min(last)),
            (Some(end), None)
                if rest != Rest::None && text[end..].iter().all(|byte| b"]}` \t\r\n".contains(byte)) =>
            {
                None
            }
            (closed, last) => closed.or(last),
        }
    }
}

fn record(end: usize) -> Step {
    Step::Record(Span { start: 0, anchor: 0, end })
}
