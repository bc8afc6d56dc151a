//! Lines or blocks in which each puzzle is followed by its solution, as qqwing prints them.

use super::{Candidate, Layout, Nesting, Scan, Span, Step};
use crate::read::fields::{Field, Fields};
use crate::read::line::Rest;
use crate::table::{Fault, Frame, Place, Schema};

struct Paired {
    inner: Box<dyn Layout>,
    schema: Schema,
}

/// Pairs the records if the boards, `None` where damaged, alternate between puzzle and solution.
/// One such pair within a longer list is not enough: those are two records.
pub(in crate::read) fn pair_if_alternating(candidate: Candidate, boards: &[Option<Vec<u8>>]) -> Candidate {
    let is_pair = |pair: &&[Option<Vec<u8>>]| {
        let [Some(puzzle), Some(solution)] = pair else { return false };
        let givens = puzzle.iter().zip(solution).filter(|(given, _)| **given != 0);
        // The solution may be wrong, but it is near.
        puzzle.contains(&0)
            && !solution.contains(&0)
            && 4 * givens.clone().filter(|(given, digit)| given == digit).count() >= 3 * givens.count()
    };
    let pairs = boards.windows(2).filter(is_pair).count();
    let (open, full): (Vec<_>, Vec<_>) = boards.iter().flatten().partition(|board| board.contains(&0));
    let mut schema = candidate.layout.schema().clone();
    if 2 * pairs <= open.len().max(full.len()) || schema.solution.is_some() {
        return candidate;
    }
    schema.solution = Some(Place::Column(schema.names.len()));
    schema.names.push(Schema::SOLUTION.into());
    Candidate::new(Paired { inner: candidate.layout, schema }, candidate.preamble)
}

impl Paired {
    /// The board of one of the inner layout's records, if it has no blanks. It may be damaged.
    fn solution_in<'a>(&self, record: &'a [u8]) -> Option<Field<'a>> {
        let (mut fields, notation) = (Fields::default(), self.schema.notation);
        _ = self.inner.split(record, &mut fields);
        let Place::Column(column) = self.schema.puzzle else { return None };
        let board = std::mem::take(fields.known.get_mut(column)?);
        let mut cells = vec![0; notation.shape.cells()];
        let is_full = match notation.read(&board.text, &mut cells) {
            Ok(()) => !cells.contains(&0),
            Err(_) => {
                2 * board.text.len() > cells.len()
                    && board.text.iter().all(|&symbol| notation.value(symbol) != Some(0))
            }
        };
        is_full.then_some(board)
    }
}

impl Layout for Paired {
    fn name(&self) -> String {
        format!("{}, each puzzle followed by its solution", self.inner.name())
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn frame(&self) -> Frame {
        self.inner.frame()
    }

    fn step(&self, text: &[u8], rest: Rest, nesting: &mut Nesting) -> Step {
        let puzzle = match self.inner.step(text, rest, nesting) {
            Step::Record(span) if self.solution_in(&text[span.start..span.end]).is_none() => span,
            other => return other,
        };
        let after = &text[puzzle.end..];
        match Scan::new(&*self.inner, after, rest).next() {
            Some(next) if self.solution_in(&after[next.start..next.end]).is_some() => {
                Step::Record(Span { end: puzzle.end + next.end, ..puzzle })
            }
            None if rest != Rest::None => Step::NeedMore,
            _ => Step::Record(puzzle),
        }
    }

    fn split<'a>(&self, record: &'a [u8], fields: &mut Fields<'a>) -> Result<(), Fault> {
        let mut parts = Scan::new(&*self.inner, record, Rest::None).map(|span| &record[span.start..span.end]);
        let outcome = self.inner.split(parts.next().unwrap_or(record), fields);
        let solution = parts.last().and_then(|part| self.solution_in(part));
        fields.set(&self.schema, Schema::SOLUTION, solution.unwrap_or_default());
        outcome
    }
}
