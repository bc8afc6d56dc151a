//! How well one layout reads the start of a file.

use crate::grid::{find_clash, givens_of};
use crate::read::fields::{Field, Fields};
use crate::read::layout::{Candidate, Scan, paired};
use crate::read::line::Rest;
use crate::read::look::Look;
use crate::table::{Fault, Schema};

/// Records beyond these say nothing new.
const TRIAL_RECORDS: usize = 128;

pub(in crate::read) struct Trial<C = Candidate> {
    /// What is tried: a layout, or a schema for typed rows.
    pub candidate: C,
    /// The boards that it finds, `None` for each malformed record.
    boards: Vec<Option<Vec<u8>>>,
    /// How many of the boards have no clash.
    pub(super) lawful: usize,
    /// How many of the malformed records were at least meant as puzzles.
    pub(super) damaged: usize,
    /// The share of the bytes looked at that went into boards, and into boards without a clash.
    pub(super) intact_share: f64,
    pub(super) lawful_share: f64,
}

impl Trial<Schema> {
    pub(super) fn of_rows(schema: Schema, rows: &[Vec<Field<'_>>]) -> Self {
        let mut trial = Trial::empty(());
        rows.iter().for_each(|row| _ = trial.add(&schema, row, Ok(())));
        trial.of(schema)
    }
}

impl<C> Trial<C> {
    fn empty(candidate: C) -> Self {
        Trial { candidate, boards: Vec::new(), lawful: 0, damaged: 0, intact_share: 0.0, lawful_share: 0.0 }
    }

    fn of<D>(self, candidate: D) -> Trial<D> {
        let Trial { boards, lawful, damaged, intact_share, lawful_share, .. } = self;
        Trial { candidate, boards, lawful, damaged, intact_share, lawful_share }
    }

    /// Counts a record, given how taking it apart went. If it has a board, returns whether that is lawful.
    fn add(&mut self, schema: &Schema, fields: &Vec<Field<'_>>, outcome: Result<(), Fault>) -> Option<bool> {
        let mut cells = vec![0; schema.notation.shape.cells()];
        if let Some(marks) = schema.read_marks(fields) {
            cells = givens_of(&marks).into();
        } else if outcome.and_then(|()| schema.read(schema.puzzle, fields, &mut cells)).is_err() {
            let mut looks = fields.iter().map(|field| Look::of(schema.notation, &field.text));
            self.damaged += usize::from(looks.any(|look| look != Look::Other));
            self.boards.push(None);
            return None;
        }
        let is_lawful = find_clash(schema.notation.shape, &cells).is_none();
        self.lawful += usize::from(is_lawful);
        self.boards.push(Some(cells));
        Some(is_lawful)
    }

    pub fn puzzles(&self) -> usize {
        self.boards.iter().flatten().count()
    }

    pub(super) fn malformed(&self) -> usize {
        self.boards.len() - self.puzzles()
    }

    pub(super) fn givens(&self) -> usize {
        self.boards.iter().flatten().flatten().filter(|&&digit| digit != 0).count()
    }

    /// Whether the sample has anything that was meant as a puzzle.
    pub fn is_plausible(&self) -> bool {
        self.puzzles() > 0 || self.damaged > 0
    }
}

impl Trial {
    pub(super) fn new(candidate: Candidate, sample: &[u8], rest: Rest) -> Trial {
        let (layout, text) = (&*candidate.layout, &sample[candidate.preamble..]);
        let (mut trial, mut intact_bytes, mut lawful_bytes) = (Trial::empty(()), 0, 0);
        let mut scan = Scan::new(layout, text, rest);
        for span in scan.by_ref().take(TRIAL_RECORDS) {
            let (record, mut fields) = (&text[span.start..span.end], Fields::default());
            let outcome = layout.split(record, &mut fields);
            if let Some(is_lawful) = trial.add(layout.schema(), &fields.known, outcome) {
                intact_bytes += record.len();
                lawful_bytes += if is_lawful { record.len() } else { 0 };
            }
        }
        let seen =
            if trial.boards.len() == TRIAL_RECORDS { scan.at } else { text.len() } + candidate.preamble;
        trial.intact_share = intact_bytes as f64 / seen.max(1) as f64;
        trial.lawful_share = lawful_bytes as f64 / seen.max(1) as f64;
        trial.of(candidate)
    }

    /// Why what looks like solutions is not read as such, if that is so.
    pub fn stray_solutions(&self) -> Option<&'static str> {
        let layout = &self.candidate.layout;
        let full = self.boards.iter().flatten().filter(|board| !board.contains(&0)).count();
        if layout.schema().solution.is_some() {
            None
        } else if layout.skips_solutions() {
            Some("they are in a list of their own")
        } else {
            let are_about_half = (2 * self.puzzles()..=3 * self.puzzles()).contains(&(5 * full));
            (full > 0 && are_about_half)
                .then_some("its full boards are read as puzzles, since none could be paired with one")
        }
    }

    /// Whether reading further would only show more of the same.
    pub fn has_many_records(&self) -> bool {
        self.is_plausible() && self.boards.len() == TRIAL_RECORDS
    }

    /// The earlier of the two, unless the later is clearly better.
    pub(super) fn or_better(self, later: Trial) -> Trial {
        let merit = |trial: &Trial| trial.intact_share + trial.lawful_share;
        let is_better = merit(&later) > 1.1 * merit(&self) || later.is_plausible() && !self.is_plausible();
        if is_better { later } else { self }
    }

    /// Joins each puzzle and its solution into one record, if they alternate.
    pub(super) fn paired(self) -> Trial {
        Trial { candidate: paired::pair_if_alternating(self.candidate, &self.boards), ..self }
    }
}
