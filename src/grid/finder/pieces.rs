//! Cutting free text into pieces that could be parts of boards, and measuring the gaps between them.

use std::ops::{Add, Range};

use super::row::Row;
use crate::grid::marks::read_candidates;
use crate::grid::text::{error_value_length, separator_length};
use crate::grid::{Look, Notation, Shape, is_rule};

/// With more words between them, two pieces have nothing to do with each other.
const MOST_WORDS: u8 = 4;

/// What lies between two pieces. The fields are in the order of their weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gap {
    pub is_wide: bool,
    pub brackets: u8,
    pub words: u8,
    lines: u8,
    /// A colon, a slash or the like.
    has_stop: bool,
}

impl Gap {
    const NONE: Gap = Gap { is_wide: false, brackets: 0, words: 0, lines: 0, has_stop: false };
    pub const WIDE: Gap = Gap { is_wide: true, ..Gap::NONE };
    pub const WORD: Gap = Gap { words: 1, ..Gap::NONE };
    const BRACKET: Gap = Gap { brackets: 1, ..Gap::NONE };
    const LINE: Gap = Gap { lines: 1, ..Gap::NONE };
    const STOP: Gap = Gap { has_stop: true, ..Gap::NONE };

    /// Whether it is no more than a long list has where it is wrapped.
    pub fn is_spacing(self) -> bool {
        !self.is_wide && self.brackets == 0 && self.words == 0
    }

    pub fn has_line_end(self) -> bool {
        self.lines > 0
    }

    /// Cells that follow the name of another unit are no row.
    fn of_word(word: &[u8]) -> Gap {
        let starts_with =
            |unit: &&[u8]| word.get(..unit.len()).is_some_and(|start| start.eq_ignore_ascii_case(unit));
        let is_unit = matches!(word, [b'c' | b'C' | b'b' | b'B', b'1'..=b'9'])
            || [&b"col"[..], b"box", b"block", b"subgrid"].iter().any(starts_with);
        if is_unit { Gap::WIDE } else { Gap::WORD }
    }
}

impl Add for Gap {
    type Output = Gap;

    fn add(self, other: Gap) -> Gap {
        if self.is_wide || other.is_wide || self.words + other.words > MOST_WORDS {
            return Gap::WIDE;
        }
        Gap {
            is_wide: false,
            brackets: self.brackets.saturating_add(other.brackets),
            words: self.words + other.words,
            lines: self.lines.saturating_add(other.lines),
            has_stop: self.has_stop || other.has_stop,
        }
    }
}

/// Cells with nothing between them but spaces, commas, quotes and bars.
pub(super) struct Piece {
    pub span: Range<usize>,
    /// Before it.
    pub gap: Gap,
    /// About how many it holds.
    pub cells: usize,
    /// It is one word that looks like a board, intact or not.
    pub is_one_word: bool,
    pub row: Option<Row>,
}

/// The piece that is being gathered.
#[derive(Default)]
struct Run {
    /// Where it starts, unless it follows a word: then its first cell starts it.
    start: Option<usize>,
    /// From its first word to its last.
    extent: Range<usize>,
    words: usize,
    symbols: usize,
    /// How many of the words are one cell each, and how many could be one cell's candidates.
    single_cells: usize,
    candidates: usize,
    has_quote: bool,
    is_one_word: bool,
    /// The words and commas on its current line.
    on_this_line: (usize, usize),
}

pub(super) struct Pieces<'a> {
    notation: Notation,
    text: &'a [u8],
    at: usize,
    gap: Gap,
    follows_word: bool,
    /// Dashes are this board's blanks, so that a line of them is an empty row.
    follows_dashes: bool,
}

impl<'a> Pieces<'a> {
    pub fn new(notation: Notation, text: &'a [u8]) -> Self {
        Pieces { notation, text, at: 0, gap: Gap::WIDE, follows_word: false, follows_dashes: false }
    }

    pub fn has_reached_the_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// Passes the next run and what ends it. Returns the run, where it ends, and the gap that this opens.
    fn gather(&mut self) -> (Run, Option<usize>, Gap) {
        let (text, cells) = (self.text, self.notation.shape.cells());
        let mut run = Run { start: (!self.follows_word).then_some(self.at), ..Run::default() };
        self.follows_word = false;
        while self.at < text.len() {
            let start = self.at;
            let (length, gap) = mark_at(&text[start..]);
            self.at += length;
            match (text[start], gap) {
                _ if length == 0 => {}
                // A list may have each of its items on a line of its own.
                (_, Some(Gap::LINE))
                    if matches!(run.on_this_line, (0 | 1, 1)) && text[..start].ends_with(b",") =>
                {
                    self.at += usize::from(text[start..].starts_with(b"\r\n"));
                    run.on_this_line = (0, 0);
                    continue;
                }
                (_, Some(gap)) => return (run, Some(start), gap),
                // The string that it closes began before this run.
                (b'"' | b'\'', _) if run.words > 0 && !run.has_quote => {
                    return (run, Some(start), Gap::BRACKET);
                }
                (mark, None) => {
                    run.has_quote |= matches!(mark, b'"' | b'\'');
                    run.on_this_line.1 += usize::from(mark == b',');
                    continue;
                }
            }

            let word = self.word_at(start);
            let is_long = word.len() > self.notation.longest_word();
            if is_long && Look::of(self.notation, &text[word.clone()]) != Look::Other {
                if run.words > 0 {
                    self.at = start;
                    return (run, None, Gap::STOP);
                }
                self.follows_word = true;
                return (
                    Run {
                        extent: word.clone(),
                        words: 1,
                        symbols: word.len(),
                        is_one_word: true,
                        ..Run::default()
                    },
                    None,
                    Gap::STOP,
                );
            }
            if !run.add(self.notation, text, word.clone()) {
                self.follows_word = true;
                return (run, None, Gap::of_word(&text[word]));
            }
            let is_even = run.single_cells < run.words && run.symbols == run.words * word.len();
            if run.words == cells || is_even && run.symbols == cells {
                self.follows_word = true;
                return (run, None, Gap::NONE);
            }
        }
        (run, Some(self.at), Gap::WIDE)
    }

    /// Passes the word that starts here, and returns it without a sentence's punctuation.
    fn word_at(&mut self, start: usize) -> Range<usize> {
        let (text, shape) = (self.text, self.notation.shape);
        // Within a word, a plus is part of an exponent, or HoDoKu's mark on a placed digit.
        self.at = start;
        while let rest @ [first, ..] = &text[self.at..] {
            let is_plus = *first == b'+' && rest.get(1).is_some_and(u8::is_ascii_digit);
            if mark_at(rest).0 > 0 && !is_plus {
                break;
            }
            self.at += if *first == b'#' { error_value_length(rest) } else { 1 };
        }
        let word = &text[start..self.at];
        let is_complete = |length: usize| length == shape.side() || length == shape.cells();
        let (lead, core) = match word {
            [b'*', b'*', core @ .., b'*', b'*'] if !core.contains(&b'*') => (2, core),
            [core @ .., mark @ (b'.' | b'?')] if !core.contains(mark) => (0, core),
            _ => return start..self.at,
        };
        // Beside other blanks, the mark is not the cell that a board lacks.
        let is_punctuation = is_complete(core.len()) || core.len() > shape.side() && core.contains(&b'0');
        if is_punctuation { start + lead..start + lead + core.len() } else { start..self.at }
    }

    /// `None` if the run holds nothing, or is part of a frame.
    fn piece(&mut self, run: Run, end: Option<usize>) -> Option<Piece> {
        let (notation, shape) = (self.notation, self.notation.shape);
        // Delimiters at its edges may stand for empty fields, unless a word stands beside them.
        let span = match (run.start, end) {
            (Some(start), Some(end)) => start..end,
            _ => run.extent.clone(),
        };
        let (text, is_one_word) = (&self.text[span.clone()], run.is_one_word);
        let could_be_row = !is_one_word && text.len() + 1 >= shape.side() && run.words <= shape.side() + 1;
        let row = could_be_row.then(|| Row::read(notation, text)).flatten();
        let is_empty_row = row.is_some() && (run.words == 0 || self.follows_dashes && !text.contains(&b'+'));
        if !is_one_word && !is_empty_row && (run.words == 0 || text.len() >= 3 && is_rule(text)) {
            return None;
        }
        let has_candidates =
            shape == Shape::CLASSIC && run.candidates == run.words && 2 * run.words > shape.side();
        let cells = match row {
            Some(_) => shape.side(),
            None if run.single_cells == run.words || has_candidates => run.words,
            None => run.symbols,
        };
        self.follows_dashes = row.is_some() && text.contains(&b'-');
        Some(Piece { span, gap: std::mem::take(&mut self.gap), cells, is_one_word, row })
    }
}

impl Iterator for Pieces<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        while self.at < self.text.len() {
            let (run, end, gap) = self.gather();
            let piece = self.piece(run, end);
            self.gap = self.gap + gap;
            if piece.is_some() {
                return piece;
            }
        }
        None
    }
}

impl Run {
    /// Returns whether the word is a cell or a group of them.
    fn add(&mut self, notation: Notation, text: &[u8], word: Range<usize>) -> bool {
        let symbols = &text[word.clone()];
        let is_cell = notation.read_cell(symbols).is_some();
        if !is_cell && !symbols.iter().all(|&symbol| notation.is_symbol(symbol)) {
            return false;
        }
        self.extent = if self.words == 0 { word } else { self.extent.start..word.end };
        self.words += 1;
        self.on_this_line.0 += 1;
        self.symbols += symbols.len();
        self.single_cells += usize::from(is_cell);
        self.candidates += usize::from(read_candidates(symbols).is_some());
        true
    }
}

/// The length of the punctuation that `text` starts with, or 0, and the gap that it opens if it ends a piece.
#[inline]
fn mark_at(text: &[u8]) -> (usize, Option<Gap>) {
    match text[0] {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'.' => (0, None),
        b' ' | b',' => (1, None),
        b'\n' | b'\r' => (1, Some(Gap::LINE)),
        b'[' | b']' | b'(' | b')' | b'{' | b'}' => (1, Some(Gap::BRACKET)),
        b'#' if error_value_length(text) > 0 => (0, None),
        b':' | b'=' | b'/' | b'#' | b'%' | b'`' | b'$' | b'<' | b'>' => (1, Some(Gap::STOP)),
        b'\\' => {
            let length = separator_length(text);
            match (text[length - 1], text.get(length)) {
                (b'n' | b'r', _) => (length, Some(Gap::LINE)),
                (b'\\', next) if next != Some(&b'"') => (length, Some(Gap::STOP)),
                _ => (length, None),
            }
        }
        _ => (separator_length(text), None),
    }
}
