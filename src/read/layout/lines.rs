//! One puzzle to a line, perhaps with a label before it and a solution or a comment after it.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Candidate, Layout, Nesting, Step, step_by_line};
use crate::grid::{Notation, is_rule};
use crate::read::fields::{Fault, Field, Fields, Kind, Schema};
use crate::read::line::{Rest, is_comment, lines, trim};
use crate::read::look::Look;

const LABEL: &str = "label";
const COMMENT: &str = "comment";

struct Lines {
    schema: Schema,
    has_labels: bool,
}

/// The boards of a line.
#[derive(Default)]
struct Boards {
    puzzle: Range<usize>,
    solution: Option<Range<usize>>,
    /// The second board has blanks too.
    is_second_open: bool,
}

/// The error is an ambiguity.
pub(in crate::read) fn candidate(notation: Notation, sample: &[u8], rest: Rest) -> Result<Candidate, String> {
    let bare = Lines { schema: Schema::with_names(notation, [Schema::PUZZLE]), has_labels: false };
    let records = lines(sample, rest).filter(|line| bare.is_record(line.text));
    // If nothing looks like a puzzle, nothing is passed over as its title.
    let preamble = records.clone().find(|line| !bare.is_title(trim(line.text))).map_or(0, |line| line.start);

    let (mut count, mut labels, mut solutions, mut comments, mut doubles) = (0, 0, 0, 0, 0);
    for line in records.filter(|line| line.start >= preamble).map(|line| trim(line.text)) {
        let boards = bare.find_boards(line);
        if Look::of(notation, &line[boards.puzzle.clone()]).is_board() {
            let (label, comment) = boards.text_around(line);
            count += 1;
            labels += usize::from(!label.is_empty());
            comments += usize::from(!comment.is_empty());
            solutions += usize::from(boards.solution.is_some() && !boards.is_second_open);
            doubles += usize::from(boards.is_second_open);
        }
    }
    if 2 * doubles > count {
        return Err("its lines hold two puzzles each; choose one with --column".into());
    }
    let names = [(LABEL, labels), (Schema::PUZZLE, 1), (Schema::SOLUTION, solutions), (COMMENT, comments)];
    let schema = Schema::with_names(notation, names.iter().filter(|name| name.1 > 0).map(|name| name.0));
    Ok(Candidate::new(Lines { schema, has_labels: labels > 0 }, preamble))
}

fn is_gap(byte: &u8) -> bool {
    b" \t,;:|#=\"'()[]{}<>/".contains(byte)
}

fn words(line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + line[at..].iter().position(|byte| !is_gap(byte))?;
        at = line[start..].iter().position(is_gap).map_or(line.len(), |length| start + length);
        Some(start..at)
    })
}

impl Boards {
    /// The text before the boards, and the rest of it.
    fn text_around<'a>(&self, line: &'a [u8]) -> (&'a [u8], Vec<u8>) {
        let tidy = |text: &'a [u8]| {
            let is_edge = |byte: &u8| b" \t,;:|".contains(byte);
            let start = text.iter().position(|byte| !is_edge(byte) && *byte != b'#').unwrap_or(text.len());
            let end = text.iter().rposition(|byte| !is_edge(byte)).map_or(start, |last| start.max(last + 1));
            if text.iter().all(is_gap) { &[] } else { &text[start..end] }
        };
        let second = self.solution.as_ref().unwrap_or(&self.puzzle);
        let (first, second) =
            if second.start < self.puzzle.start { (second, &self.puzzle) } else { (&self.puzzle, second) };
        let between = tidy(line.get(first.end..second.start).unwrap_or_default());
        let comment = [between, tidy(&line[second.end..])].join(&b' ');
        (tidy(&line[..first.start]), comment.trim_ascii().to_vec())
    }
}

impl Lines {
    fn look(&self, text: &[u8]) -> Look {
        Look::of(self.schema.notation, text)
    }

    fn is_record(&self, line: &[u8]) -> bool {
        match trim(line) {
            // "#12" before a puzzle is its number, not a comment.
            line @ [b'#', b'0'..=b'9', ..] => {
                words(line).skip(1).any(|word| self.look(&line[word]).is_board())
            }
            line if is_comment(line) => false,
            line if is_rule(line) || line.iter().all(|byte| b" \t,;|".contains(byte)) => {
                self.look(line).is_board()
            }
            _ => true,
        }
    }

    /// Whether a line before the first puzzle is a title or a count, and not a damaged puzzle.
    fn is_title(&self, line: &[u8]) -> bool {
        let notation = self.schema.notation;
        let is_count =
            line.len() <= 10 && line.iter().all(u8::is_ascii_digit) && (line[0] != b'0' || line.len() == 1);
        let is_date = line.len() == 10 && line.iter().filter(|byte| byte.is_ascii_digit()).count() == 8;
        let is_fragment = line.iter().all(|&symbol| notation.value(symbol).is_some())
            && line.iter().any(|symbol| matches!(symbol, b'.' | b'0'..=b'9'));
        (is_count || is_date || !is_fragment)
            && self.look(line) == Look::Other
            && words(line).all(|word| self.look(&line[word]) == Look::Other)
            && self.find_spaced(line).is_none()
    }

    fn find_boards(&self, line: &[u8]) -> Boards {
        let alone = |puzzle| Boards { puzzle, ..Boards::default() };
        let found: SmallVec<[(Range<usize>, Look); 2]> = words(line)
            .map(|word| (word.clone(), self.look(&line[word])))
            .filter(|(_, look)| *look != Look::Other)
            .collect();
        let first = |wanted: Look| found.iter().position(|(_, look)| *look == wanted);
        // A damaged puzzle comes before its intact solution, which must not be taken for it.
        let Some(puzzle) = first(Look::Open).or((!found.is_empty()).then_some(0)) else {
            let uncommented =
                0..line.iter().skip(1).position(|&byte| byte == b'#').map_or(line.len(), |at| at + 1);
            let is_board = self.look(&line[uncommented.clone()]).is_board();
            return if is_board { None } else { self.find_spaced(line) }.unwrap_or(alone(uncommented));
        };
        let (board, look) = found[puzzle].clone();
        if look == Look::Full
            && found.len() == 1
            && board.start > 0
            && self.schema.solution.is_some()
            && !self.has_labels
        {
            return Boards { solution: Some(board.clone()), ..alone(0..board.start) };
        }
        let is_second = |&(at, (_, look)): &(usize, &(_, Look))| {
            at != puzzle && (look.is_board() || self.schema.solution.is_some())
        };
        match found.iter().enumerate().find(is_second) {
            Some((_, (second, look))) => {
                Boards { puzzle: board, solution: Some(second.clone()), is_second_open: *look == Look::Open }
            }
            None => alone(board),
        }
    }

    /// A board, or two, spelled as separate cells or rows among other words.
    fn find_spaced(&self, line: &[u8]) -> Option<Boards> {
        let (notation, words) = (self.schema.notation, words(line).collect::<Vec<_>>());
        let shape = notation.shape;
        [1, shape.box_columns(), shape.side()].into_iter().find_map(|group| {
            let fits = |word: &Range<usize>| match &line[word.clone()] {
                word if group == 1 => notation.read_cell(word).is_some(),
                word => word.len() == group && word.iter().all(|&symbol| notation.value(symbol).is_some()),
            };
            let length = shape.cells() / group;
            let run =
                words.split(|word| !fits(word)).find(|run| run.len() == length || run.len() == 2 * length)?;
            let mut boards = run.chunks(length).map(|board| board[0].start..board[length - 1].end);
            let (puzzle, solution) = (boards.next()?, boards.next());
            let is_second_open = solution.clone().is_some_and(|board| self.look(&line[board]) == Look::Open);
            Some(Boards { puzzle, solution, is_second_open })
        })
    }
}

impl Layout for Lines {
    fn name(&self) -> String {
        "lines".into()
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn step(&self, text: &[u8], rest: Rest, _: &mut Nesting) -> Step {
        step_by_line(text, rest, |line| self.is_record(line))
    }

    fn cuts_at_any_line(&self, _: &[u8]) -> bool {
        true
    }

    fn split<'a>(&self, record: &'a [u8], fields: &mut Fields<'a>) -> Result<(), Fault> {
        let line = trim(record);
        let boards = self.find_boards(line);
        let (label, comment) = boards.text_around(line);
        let solution = boards.solution.map_or(&[][..], |solution| &line[solution]);
        fields.set(&self.schema, LABEL, Field::unless_empty(Kind::Text, label));
        fields.set(&self.schema, Schema::PUZZLE, Field::new(Kind::Board, &line[boards.puzzle]));
        fields.set(&self.schema, Schema::SOLUTION, Field::unless_empty(Kind::Board, solution));
        if !comment.is_empty() {
            fields.set(&self.schema, COMMENT, Field::new(Kind::Text, comment));
        }
        if boards.is_second_open && self.schema.solution.is_none() { Err(Fault::TwoPuzzles) } else { Ok(()) }
    }

    #[inline]
    fn read_plain(&self, text: &[u8], cells: &mut [u8]) -> Option<usize> {
        let (board, after) = text.split_at_checked(cells.len())?;
        let ending = match after {
            [b'\n', ..] => 1,
            [b'\r', b'\n', ..] => 2,
            _ => return None,
        };
        self.schema.notation.read_compact(board, cells).then_some(board.len() + ending)
    }
}
