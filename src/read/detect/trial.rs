//! How well one layout reads the start of a file.

use crate::grid::{find_clash, givens_of};
use crate::read::fields::Fields;
use crate::read::layout::{Candidate, Scan, paired};
use crate::read::line::Rest;
use crate::read::look::Look;

/// Records beyond these say nothing new.
const TRIAL_RECORDS: usize = 128;

pub(in crate::read) struct Trial {
    pub candidate: Candidate,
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

impl Trial {
    pub(super) fn new(candidate: Candidate, sample: &[u8], rest: Rest) -> Trial {
        let (layout, text) = (&*candidate.layout, &sample[candidate.preamble..]);
        let (schema, shape) = (layout.schema(), layout.schema().notation.shape);
        let (mut boards, mut lawful, mut damaged) = (Vec::new(), 0, 0);
        let (mut intact_bytes, mut lawful_bytes) = (0, 0);
        let mut scan = Scan::new(layout, text, rest);
        for span in scan.by_ref().take(TRIAL_RECORDS) {
            let (mut fields, mut cells) = (Fields::default(), vec![0; shape.cells()]);
            let record = &text[span.start..span.end];
            let outcome = layout.split(record, &mut fields);
            if let Some(marks) = schema.read_marks(&fields) {
                cells = givens_of(&marks).into();
            } else if outcome.and_then(|()| schema.read(schema.puzzle, &fields, &mut cells)).is_err() {
                let mut looks = fields.known.iter().map(|field| Look::of(schema.notation, &field.text));
                damaged += usize::from(looks.any(|look| look != Look::Other));
                boards.push(None);
                continue;
            }
            intact_bytes += record.len();
            if find_clash(shape, &cells).is_none() {
                lawful += 1;
                lawful_bytes += record.len();
            }
            boards.push(Some(cells));
        }
        let seen = if boards.len() == TRIAL_RECORDS { scan.at } else { text.len() } + candidate.preamble;
        let [intact_share, lawful_share] =
            [intact_bytes, lawful_bytes].map(|bytes| bytes as f64 / seen.max(1) as f64);
        Trial { candidate, boards, lawful, damaged, intact_share, lawful_share }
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

    /// Whether the sample has anything that was meant as a puzzle.
    pub fn is_plausible(&self) -> bool {
        self.puzzles() > 0 || self.damaged > 0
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
