//! A line for each row of the board, with or without frames, titles and comments.
//!
//! Where a file separates its blocks, a block with a row too few or too many is one malformed
//! record, and the blocks after it keep their place.

use super::{Candidate, Frame, Layout, Nesting, Span, Step};
use crate::grid::{Notation, is_rule};
use crate::read::fields::{Fault, Field, Fields, Kind, Schema};
use crate::read::line::{Line, Rest, is_comment, line_at, lines, trim};
use crate::read::look::{Look, is_mostly_cells};

const TITLE: &str = "title";

/// The parts of a SadMan `.sdk` file that hold a game in progress, not a puzzle.
const SECTIONS: [&[u8]; 5] = [b"[State]", b"[PencilMarks]", b"[Colours]", b"[Colors]", b"[Solution]"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Row,
    /// Meant as a row, it seems.
    DamagedRow,
    /// A whole puzzle on one line, intact or not.
    Whole,
    Rule,
    Blank,
    Comment,
    Text,
    Section,
}

/// What lies between two blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    Nothing,
    /// One row of empty fields, as from a spreadsheet.
    EmptyRow,
    Rule,
    /// A blank line, a title or a comment.
    Lines,
}

#[derive(Clone)]
struct Blocks {
    schema: Schema,
    gap: Gap,
    dashes_are_blanks: bool,
}

/// The ways that the sample could be blocks, the likeliest first.
pub(in crate::read) fn candidates(notation: Notation, sample: &[u8], rest: Rest) -> Vec<Candidate> {
    let schema = Schema::with_names(notation, [Schema::PUZZLE]);
    let mut blocks = Blocks { schema, gap: Gap::Lines, dashes_are_blanks: false };
    let rows: Vec<Line<'_>> =
        lines(sample, rest).filter(|line| blocks.classify(line.text) == Class::Row).collect();
    let Some(first_row) = rows.first() else { return Vec::new() };
    blocks.dashes_are_blanks = rows.iter().any(|row| {
        row.text.contains(&b'-') && !row.text.windows(3).any(|three| three == b"-1 " || three == b"-1\t")
    });

    // What follows each ninth row, or precedes the first?
    let (mut after_block, mut row_count, mut has_titles) = (Vec::new(), 0, false);
    let mut previous = Class::Blank;
    for class in lines(sample, rest).map(|line| blocks.classify(line.text)) {
        let is_row = matches!(class, Class::Row | Class::DamagedRow);
        if row_count % notation.shape.side() == 0 {
            has_titles |= is_row && previous == Class::Text;
            if row_count > 0
                && (is_row || class != Class::Rule)
                && !matches!(previous, Class::Blank | Class::Comment | Class::Text)
            {
                after_block.push(if class != Class::Row {
                    Gap::Lines
                } else if previous == Class::Rule {
                    Gap::Rule
                } else {
                    Gap::Nothing
                });
            }
        }
        row_count += usize::from(is_row);
        previous = if class == Class::Rule && previous == Class::Text { previous } else { class };
    }
    if has_titles {
        blocks.schema = Schema::with_names(notation, [TITLE, Schema::PUZZLE]);
    }
    let mut gaps = vec![Gap::Lines, Gap::Rule, Gap::Nothing];
    gaps.sort_by_key(|gap| std::cmp::Reverse(after_block.iter().filter(|seen| *seen == gap).count()));
    if first_row.text.iter().any(|byte| b",;\t".contains(byte)) {
        gaps.push(Gap::EmptyRow);
    }
    gaps.into_iter().map(|gap| Candidate::new(Blocks { gap, ..blocks.clone() }, 0)).collect()
}

/// The lines of a text with their classes. Running out is an error unless the input has ended.
struct Cursor<'a> {
    blocks: &'a Blocks,
    text: &'a [u8],
    rest: Rest,
}

struct Starved;

impl<'a> Cursor<'a> {
    fn at(&self, start: usize) -> Result<Option<(Class, Line<'a>)>, Starved> {
        match line_at(self.text, start, self.rest) {
            Some(line) => Ok(Some((self.blocks.classify(line.text), line))),
            None if self.rest == Rest::None => Ok(None),
            None => Err(Starved),
        }
    }

    /// The same, but a pause counts as the end: a whole block should not wait for the next.
    fn after_block(&self, start: usize) -> Result<Option<(Class, Line<'a>)>, Starved> {
        self.at(start).or_else(|starved| if self.rest == Rest::Paused { Ok(None) } else { Err(starved) })
    }

    /// How many intact rows follow, up to one more than a block has.
    fn rows_from(&self, mut start: usize) -> Result<usize, Starved> {
        let (side, mut rows) = (self.blocks.side(), 0);
        while rows <= side
            && let Some((class @ (Class::Row | Class::Rule), line)) =
                if rows == side { self.after_block(start)? } else { self.at(start)? }
        {
            rows += usize::from(class == Class::Row);
            start = line.end;
        }
        Ok(rows)
    }

    fn step(&self) -> Result<Step, Starved> {
        // Titles, comments and the top of the frame belong to the block that they touch.
        let mut at = 0;
        let (class, first) = loop {
            let Some((class, line)) = self.at(at)? else {
                return Ok(if at > 0 { Step::Skip(at) } else { Step::NeedMore });
            };
            match class {
                Class::Row | Class::Whole => break (class, line),
                // A date or an id can look like a damaged row, but a whole block follows it.
                Class::DamagedRow if self.rows_from(line.end)? != self.blocks.side() => break (class, line),
                Class::Section => return Ok(Step::Skip(self.end_of_sections(line.end)?)),
                Class::Blank => return Ok(Step::Skip(line.end)),
                _ if line.end > 16 << 10 => return Ok(Step::Skip(line.end)),
                _ => at = line.end,
            }
        };
        let end =
            if class == Class::Whole { first.end } else { self.end_of_trimmings(self.end_of_rows(first)?)? };
        Ok(Step::Record(Span { start: 0, anchor: first.start, end }))
    }

    fn end_of_rows(&self, first: Line<'_>) -> Result<usize, Starved> {
        let (side, gap) = (self.blocks.side(), self.blocks.gap);
        let is_separated = matches!(gap, Gap::Rule | Gap::Lines);
        let (mut rows, mut end, mut at) = (1, first.end, first.end);
        // Where the block would end if it were whole, and where if it were short.
        let (mut whole, mut short) = (None, None);
        while is_separated || rows < side {
            let Some((class, line)) = (if rows == side { self.after_block(at)? } else { self.at(at)? })
            else {
                break;
            };
            at = line.end;
            let is_row = match class {
                Class::Row => true,
                Class::DamagedRow => rows != side,
                // Rubbish in place of a row, if just the rest of the block follows.
                Class::Text => {
                    rows < side
                        && (!is_separated
                            || line.start == end && rows + 1 + self.rows_from(at)? == side && rows + 1 < side)
                }
                _ => false,
            };
            if is_row {
                (rows, end) = (rows + 1, line.end);
                whole = whole.or((rows == side).then_some(end));
                if rows > side && short.is_some() || rows >= 4 * side {
                    break;
                }
            } else if class != Class::Rule || gap == Gap::Rule {
                // Blank lines may also lie between the bands of one block.
                if rows >= side || !matches!(class, Class::Blank | Class::Comment | Class::Rule) {
                    break;
                }
                short = Some(end);
            }
        }
        Ok(match (rows > side, short, whole) {
            (true, Some(short), _) => short,
            (true, None, Some(whole)) if rows % side == 0 => whole,
            _ => end,
        })
    }

    /// Takes in the bottom of the frame, and the sections that follow a puzzle.
    fn end_of_trimmings(&self, end: usize) -> Result<usize, Starved> {
        Ok(match self.after_block(end)? {
            Some((Class::Rule, line)) => line.end,
            Some((Class::Section, line)) => self.end_of_sections(line.end)?,
            Some((_, line))
                if self.blocks.gap == Gap::EmptyRow
                    && line.text.iter().all(|byte| b",;\t ".contains(byte)) =>
            {
                line.end
            }
            _ => end,
        })
    }

    fn end_of_sections(&self, mut end: usize) -> Result<usize, Starved> {
        while let Some((class, line)) = self.at(end)?
            && class != Class::Comment
        {
            end = line.end;
        }
        Ok(end)
    }
}

impl Blocks {
    fn side(&self) -> usize {
        self.schema.notation.shape.side()
    }

    fn classify(&self, line: &[u8]) -> Class {
        let (notation, text) = (self.schema.notation, trim(line));
        // Simple Sudoku appends its moves, like "I171" and "E450023".
        let is_move = matches!(text, [b'I' | b'E', digits @ ..] if digits.iter().all(u8::is_ascii_digit))
            && (4..self.side()).contains(&text.len());
        if is_rule(text)
            && !(self.dashes_are_blanks && !text.contains(&b'+') && notation.read_row(text).is_ok())
        {
            Class::Rule
        } else if notation.read_row(line).is_ok() || notation.read_row(text).is_ok() {
            Class::Row
        } else if text.iter().all(|byte| b",;\t |\"[]".contains(byte)) {
            Class::Blank
        } else if is_comment(text) || is_move || text.eq_ignore_ascii_case(b"[Puzzle]") {
            Class::Comment
        } else if SECTIONS.iter().any(|section| text.eq_ignore_ascii_case(section)) {
            Class::Section
        } else if Look::of(notation, text) != Look::Other && is_mostly_cells(notation, text, 3 * self.side())
        {
            Class::Whole
        } else if is_mostly_cells(notation, text, self.side() / 2 + 1)
            || text.iter().all(|&byte| byte == b'.')
        {
            Class::DamagedRow
        } else {
            Class::Text
        }
    }

    /// Reads rows into one board. If that fails, the field holds their text.
    fn board<'a>(&self, rows: &[Line<'a>]) -> (Field<'a>, Result<(), Fault>) {
        let (notation, side) = (self.schema.notation, self.side());
        let mut board = Vec::with_capacity(side * side);
        let outcome = match rows.len() {
            found if found != side => Err(Fault::RowCount { found, wanted: side }),
            _ => rows.iter().enumerate().try_for_each(|(at, row)| {
                let cells = notation.read_row(row.text).or_else(|_| notation.read_row(trim(row.text)));
                board.extend(
                    cells.map_err(|flaw| flaw.in_row(at, side))?.iter().map(|&digit| notation.symbol(digit)),
                );
                Ok(())
            }),
        };
        if outcome.is_err() {
            board = rows.iter().map(|row| trim(row.text)).collect::<Vec<_>>().join(&b'/');
        }
        (Field::new(Kind::Board, board), outcome)
    }
}

impl Layout for Blocks {
    fn name(&self) -> String {
        "blocks".into()
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn frame(&self) -> Frame {
        let needs_gap = self.gap == Gap::Lines && self.schema.names.len() == 1;
        Frame { between: if needs_gap { b"\n".to_vec() } else { Vec::new() }, ..Frame::of_lines(b"") }
    }

    fn step(&self, text: &[u8], rest: Rest, _: &mut Nesting) -> Step {
        Cursor { blocks: self, text, rest }.step().unwrap_or(Step::NeedMore)
    }

    fn split<'a>(&self, record: &'a [u8], fields: &mut Fields<'a>) -> Result<(), Fault> {
        let classed: Vec<(Class, Line<'a>)> =
            lines(record, Rest::None).map(|line| (self.classify(line.text), line)).collect();
        let mut sections = classed.chunk_by(|_, (class, _)| *class != Class::Section);
        let main = sections.next().unwrap_or_default();
        let intact = main.iter().filter(|(class, _)| *class == Class::Row).count();
        let starts = |class: Class| {
            matches!(class, Class::Row | Class::Whole) || class == Class::DamagedRow && intact < self.side()
        };
        let (lead, body) = main.split_at(main.iter().position(|(class, _)| starts(*class)).unwrap_or(0));
        let rows_of = |lines: &[(Class, Line<'a>)]| -> Vec<Line<'a>> {
            let is_row = |class: &Class| matches!(class, Class::Row | Class::DamagedRow | Class::Text);
            lines.iter().filter(|(class, _)| is_row(class)).map(|(_, line)| *line).collect()
        };

        if let Some(title) = rows_of(lead).last() {
            fields.set(&self.schema, TITLE, Field::new(Kind::Text, trim(title.text)));
        }
        if let Some(section) =
            sections.find(|section| trim(section[0].1.text).eq_ignore_ascii_case(b"[Solution]"))
        {
            fields.set(&self.schema, Schema::SOLUTION, self.board(&rows_of(section)).0);
        }
        let mut rows = rows_of(body);
        if self.gap == Gap::EmptyRow {
            rows.truncate(self.side());
        }
        let (puzzle, outcome) = match body {
            [(Class::Whole, line), ..] => (Field::new(Kind::Board, trim(line.text)), Ok(())),
            _ => self.board(&rows),
        };
        fields.set(&self.schema, Schema::PUZZLE, puzzle);
        outcome
    }
}
