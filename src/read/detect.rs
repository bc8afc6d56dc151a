//! Working out a file's layout from its first bytes: read them each way, and keep the best.

use super::fields::Fields;
use super::layout::{Candidate, Scan, blocks, json, lines, paired, single, table, xml};
use super::line::{Rest, trim};
use super::look::Look;
use super::{InputFormat, ReadOptions};
use crate::grid::{Notation, Shape, find_clash};

/// Records beyond these say nothing new.
const TRIAL_RECORDS: usize = 128;

/// How well a candidate reads the sample.
pub(super) struct Trial {
    pub(super) candidate: Candidate,
    /// The boards that it finds, `None` for each malformed record.
    boards: Vec<Option<Vec<u8>>>,
    /// The share of the bytes looked at that went into intact boards, and into boards without a clash.
    intact: f64,
    lawful: f64,
    /// Whether some malformed record was at least meant as a puzzle.
    has_damaged: bool,
}

impl Trial {
    fn new(candidate: Candidate, sample: &[u8], rest: Rest) -> Trial {
        let (layout, text) = (&*candidate.layout, &sample[candidate.preamble..]);
        let (schema, shape) = (layout.schema(), layout.schema().notation.shape);
        let (mut boards, mut has_damaged, mut intact, mut lawful) = (Vec::new(), false, 0, 0);
        let mut scan = Scan::new(layout, text, rest);
        for span in scan.by_ref().take(TRIAL_RECORDS) {
            let (mut fields, mut cells) = (Fields::default(), vec![0; shape.cells()]);
            let record = &text[span.start..span.end];
            let is_read = layout
                .split(record, &mut fields)
                .and_then(|()| schema.read(schema.puzzle, &fields, &mut cells))
                .is_ok();
            if is_read {
                intact += record.len();
                lawful += if find_clash(shape, &cells).is_none() { record.len() } else { 0 };
            } else {
                has_damaged = has_damaged
                    || fields.known.iter().any(|field| Look::of(schema.notation, &field.text) != Look::Other);
            }
            boards.push(is_read.then_some(cells));
        }
        let seen = if boards.len() == TRIAL_RECORDS { scan.at } else { text.len() } + candidate.preamble;
        let share = |bytes: usize| bytes as f64 / seen.max(1) as f64;
        Trial { boards, intact: share(intact), lawful: share(lawful), has_damaged, candidate }
    }

    pub fn puzzles(&self) -> usize {
        self.boards.iter().flatten().count()
    }

    /// Whether reading further would only show more of the same.
    pub fn has_many_records(&self) -> bool {
        self.is_plausible() && self.boards.len() == TRIAL_RECORDS
    }

    /// Whether the sample has anything that was meant as a puzzle.
    pub fn is_plausible(&self) -> bool {
        self.puzzles() > 0 || self.has_damaged
    }

    fn merit(&self) -> f64 {
        self.intact + self.lawful + if self.is_plausible() { 1e-9 } else { 0.0 }
    }

    /// The earlier of the two, unless the later is clearly better.
    fn or_better(self, later: Trial) -> Trial {
        if later.merit() > 1.1 * self.merit() { later } else { self }
    }

    fn paired(self) -> Trial {
        Trial { candidate: paired::pair_if_alternating(self.candidate, &self.boards), ..self }
    }
}

/// The notations to try, the likeliest first.
fn notations(options: &ReadOptions) -> Vec<Notation> {
    let others = Shape::usual().filter(|&shape| shape != Shape::CLASSIC);
    match options.shape {
        Some(shape) => Notation::all_for(shape).collect(),
        None => std::iter::once(Shape::CLASSIC).chain(others).flat_map(Notation::all_for).collect(),
    }
}

/// The sample as one puzzle.
pub(super) fn detect_single(sample: &[u8], options: &ReadOptions) -> Trial {
    let trials = notations(options)
        .into_iter()
        .map(|notation| Trial::new(single::candidate(notation), sample, Rest::None));
    let mut best: Option<Trial> = None;
    for trial in trials {
        if trial.puzzles() > 0 {
            return trial;
        }
        best = best.or(Some(trial));
    }
    best.unwrap_or_else(|| Trial::new(single::candidate(Notation::default()), sample, Rest::None))
}

/// The error is an ambiguity, or a flag that does not fit the file.
pub(super) fn detect(sample: &[u8], rest: Rest, options: &ReadOptions) -> Result<Trial, String> {
    let notations = notations(options);
    let mut best = Detector { notation: notations[0], sample, rest, options }.best()?;
    for &notation in &notations[1..] {
        // A 9x9 file, even a damaged one, is not mistaken for another size because of a few records.
        if best.puzzles() > 0 && 2 * best.puzzles() >= best.boards.len() && best.lawful > 0.0 {
            break;
        }
        match (Detector { notation, sample, rest, options }).best() {
            Ok(other)
                if 2 * other.puzzles() > other.boards.len()
                    && (other.lawful > 0.25 || !best.is_plausible()) =>
            {
                best = best.or_better(other);
            }
            Err(doubt) if !best.is_plausible() => return Err(doubt),
            _ => {}
        }
    }
    Ok(best)
}

struct Detector<'a> {
    notation: Notation,
    sample: &'a [u8],
    rest: Rest,
    options: &'a ReadOptions,
}

impl Detector<'_> {
    fn trial(&self, candidate: Candidate) -> Trial {
        Trial::new(candidate, self.sample, self.rest)
    }

    fn best(&self) -> Result<Trial, String> {
        let forced = |trial: Option<Trial>, what: &str| {
            trial.ok_or_else(|| format!("no puzzle found when read as {what}"))
        };
        match self.options.format {
            InputFormat::Auto => self.best_of_all(),
            InputFormat::Lines => self.lines(),
            InputFormat::Csv => forced(self.table(b",;\t|")?.map(|(trial, _)| trial), "a table"),
            InputFormat::Tsv => forced(self.table(b"\t")?.map(|(trial, _)| trial), "a table"),
            InputFormat::Grid => forced(self.blocks(), "blocks"),
            InputFormat::Json => self.json(),
            InputFormat::Jsonl => self.json_at(None),
            InputFormat::Xml => Ok(self.xml()),
        }
    }

    fn best_of_all(&self) -> Result<Trial, String> {
        let marked = match trim(self.sample).first() {
            Some(b'[' | b'{') => Some(self.json()?),
            Some(b'<') => Some(self.xml()),
            _ => None,
        };
        let marked = match marked {
            Some(trial) if trial.puzzles() > 0 => return Ok(trial),
            other => other.filter(Trial::is_plausible),
        };
        let table = match self.table(b",;\t| ")? {
            Some((table, is_named)) if is_named || self.options.column.is_some() => return Ok(table),
            table => table.map(|(table, _)| table),
        };
        let mut best = match (table, self.lines()) {
            (Some(table), Ok(lines)) if 2 * table.puzzles() < lines.puzzles() => lines,
            (Some(table), _) => table,
            (None, lines) => lines?,
        };
        if best.intact < 0.5
            && let Some(blocks) = self.blocks()
        {
            best = best.or_better(blocks);
        }
        if let Some(marked) = marked {
            best = marked.or_better(best);
        }
        match (&self.options.column, &self.options.solution_column) {
            (None, None) => Ok(best),
            _ if !best.is_plausible() || best.candidate.layout.is_table() => Ok(best),
            _ => Err(format!(
                "it is laid out as {}, with no columns to choose from",
                best.candidate.layout.name()
            )),
        }
    }

    fn lines(&self) -> Result<Trial, String> {
        Ok(self.trial(lines::candidate(self.notation, self.sample, self.rest)?).paired())
    }

    fn blocks(&self) -> Option<Trial> {
        let trials = blocks::candidates(self.notation, self.sample, self.rest)
            .into_iter()
            .map(|blocks| self.trial(blocks));
        let lawful = |trial: &Trial| {
            trial
                .boards
                .iter()
                .flatten()
                .filter(|board| find_clash(self.notation.shape, board).is_none())
                .count()
        };
        trials
            .reduce(|best, later| if lawful(&later) > lawful(&best) { later } else { best })
            .map(Trial::paired)
    }

    /// The best table, and whether its header names a puzzle column.
    fn table(&self, delimiters: &[u8]) -> Result<Option<(Trial, bool)>, String> {
        let (mut best, mut doubt): (Option<(Trial, bool)>, _) = (None, None);
        for &delimiter in
            delimiters.iter().filter(|&delimiter| *delimiter == b',' || self.sample.contains(delimiter))
        {
            match table::candidate(self.notation, delimiter, self.sample, self.rest, self.options) {
                Ok(Some(found)) => {
                    let trial = self.trial(found.candidate);
                    if best.as_ref().is_none_or(|(best, _)| trial.puzzles() > best.puzzles()) {
                        best = Some((trial, found.is_named));
                    }
                }
                Ok(None) => {}
                Err(cause) if delimiter != b' ' || self.options.column.is_some() => {
                    doubt = doubt.or(Some(cause))
                }
                Err(_) => {}
            }
        }
        match doubt {
            Some(doubt) if best.as_ref().is_none_or(|(best, _)| best.puzzles() == 0) => Err(doubt),
            _ => Ok(best),
        }
    }

    fn json_at(&self, depth: Option<u32>) -> Result<Trial, String> {
        json::candidate(self.notation, depth, self.sample, self.rest, self.options)
            .map(|json| self.trial(json))
    }

    /// The shallowest level that has boards. A list with one board to a line is still a list.
    fn json(&self) -> Result<Trial, String> {
        let mut best = self.json_at(None);
        if best
            .as_ref()
            .is_ok_and(|lines| lines.boards.first().is_some_and(Option::is_some) && lines.intact > 0.5)
        {
            return best;
        }
        for depth in 0..=json::MAX_WRAPPERS {
            let is_better = |trial: &Trial, best: &Trial| {
                (trial.puzzles(), trial.is_plausible()) >= (best.puzzles(), true)
            };
            match (self.json_at(Some(depth)), &best) {
                (Ok(trial), Ok(best)) if trial.puzzles() > 0 && is_better(&trial, best) => return Ok(trial),
                (Ok(trial), Err(_)) if trial.puzzles() > 0 && self.options.column.is_some() => {
                    return Ok(trial);
                }
                (Ok(trial), Ok(so_far))
                    if so_far.puzzles() == 0
                        && trial.has_damaged
                        && (!so_far.has_damaged || depth <= 1 && trial.boards.len() > 1) =>
                {
                    best = Ok(trial)
                }
                (Err(doubt), Ok(so_far)) if so_far.puzzles() == 0 => best = Err(doubt),
                _ => {}
            }
        }
        best
    }

    fn xml(&self) -> Trial {
        self.trial(xml::candidate(self.notation, self.sample, self.rest))
    }
}
