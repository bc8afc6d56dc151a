//! `generate`: distinct puzzles with exactly one solution.
//!
//! It has no input, so what goes round the pipeline is a range of numbered attempts.

mod dig;

use std::ops::{ControlFlow, Range, RangeInclusive};
use std::time::{Duration, Instant};

use self::dig::{Made, dig, orbits};
use super::outputs::Views;
use super::seen::{Key, Location, Seen};
use super::{Observer, Progress, Settings, Summary, resolve_threads};
use crate::error::{Error, Result};
use crate::grid::{Notation, Puzzle, Shape, canon};
use crate::names::named_enum;
use crate::pipeline::{self, Fed};
use crate::solver::{Solver, Status};
use crate::stats::Stats;
use crate::write::{
    Columns, FileTarget, Page, ResultColumns, Sink, Target, Type, Value, write_plain, write_results,
};

/// A request is out of reach once this many attempts in a row have made nothing new.
const PATIENCE: u64 = 250_000;
const BATCH: u64 = 4096;
const COLUMNS: ResultColumns = &[
    ("puzzle", Type::Board),
    ("solution", Type::Board),
    ("status", Type::Text),
    ("guesses", Type::Number),
    ("clues", Type::Number),
];

named_enum! {
    /// A symmetry of the pattern of clues.
    ///
    /// ```
    /// assert_eq!("rotate180".parse(), Ok(sudomill::jobs::ClueSymmetry::Rotate180));
    /// ```
    #[derive(Default)]
    pub enum ClueSymmetry {
        /// Any pattern.
        #[default]
        None = "none",
        /// The same after half a turn, as in newspapers.
        Rotate180 = "rotate180",
        /// The same after a quarter turn.
        Rotate90 = "rotate90",
        /// The same with left and right swapped.
        Mirror = "mirror",
        /// The same upside down.
        Flip = "flip",
        /// The same when transposed.
        Diagonal = "diagonal",
    }
}

/// What `generate` makes. Uniqueness is always checked by the sliced engine, so that a seed gives
/// the same puzzles everywhere.
///
/// ```
/// let mut generate = sudomill::jobs::Generate::new(1000);
/// (generate.seed, generate.clues) = (7, Some(28..=30));
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generate {
    /// How many puzzles.
    pub count: u64,
    /// With the same settings, a seed gives the same sequence, however much of it is asked for.
    pub seed: u64,
    /// Clues are taken away down to the least of these, and a puzzle that is left with too many is
    /// dropped. `None` takes away all that can go.
    pub clues: Option<RangeInclusive<usize>>,
    /// With one, a puzzle is minimal in that no symmetric group of clues can go.
    pub symmetry: ClueSymmetry,
    /// Keeps only puzzles on which the sliced engine needs this many guesses.
    pub min_guesses: u64,
    /// 9x9 or 4x4.
    pub shape: Shape,
}

impl Generate {
    /// So many minimal 9x9 puzzles.
    pub fn new(count: u64) -> Generate {
        Generate {
            count,
            seed: 0,
            clues: None,
            symmetry: ClueSymmetry::None,
            min_guesses: 0,
            shape: Shape::CLASSIC,
        }
    }

    fn clue_range(&self) -> RangeInclusive<usize> {
        self.clues.clone().unwrap_or(0..=self.shape.cells())
    }

    /// Refuses what can be seen at once to be impossible.
    fn check(&self) -> Result<()> {
        if !canon::is_supported(self.shape) {
            return Err(Error::usage(format_args!(
                "generate covers 4x4 and 9x9 puzzles, not {}",
                self.shape
            )));
        }
        let (shape, clues) = (self.shape, self.clue_range());
        let (fewest, most) = (if shape == Shape::CLASSIC { 17 } else { 4 }, shape.cells());
        if !(fewest..=most).any(|count| clues.contains(&count)) {
            return Err(Error::usage(format_args!(
                "a {shape} puzzle with one solution has from {fewest} to {most} clues"
            )));
        }
        let sums = orbits(shape, self.symmetry).iter().fold(1u128, |sums, orbit| sums | sums << orbit.len());
        if !(fewest..=most).any(|count| clues.contains(&count) && sums >> count & 1 == 1) {
            return Err(Error::usage(format_args!(
                "no pattern with {} symmetry has that many clues",
                self.symmetry
            )));
        }
        Ok(())
    }
}

#[derive(Default)]
struct Slot {
    attempts: Range<u64>,
    made: Vec<Made>,
    time: Duration,
}

pub(super) fn run(
    request: &Generate,
    settings: &Settings,
    target: Option<&mut dyn Target>,
    observer: &mut dyn Observer,
) -> Result<Summary> {
    request.check()?;
    if settings.shard.is_some() {
        return Err(Error::usage(
            "generate cannot be split into shards; give each process a seed of its own",
        ));
    }
    let (start, threads, stop) =
        (Instant::now(), resolve_threads(settings.threads)?, settings.solver.cancel.child());
    let solver = Solver::new().simd(settings.solver.simd).map_err(Error::usage)?.cancel_with(stop.clone());
    let views = Views::open(&settings.views, [], vec![settings.output.clone()])?;
    let columns = Columns::new(settings.resolved_format(), settings.spreadsheet, &[], COLUMNS);
    let mut file = FileTarget::new(Sink::open(&settings.output)?);
    let target = target.map_or(&mut file as &mut dyn Target, |target| target);
    target.begin(&columns, true)?;
    let mut shelf = Shelf {
        request,
        target,
        columns,
        seen: Seen::default(),
        stats: Stats::default(),
        fruitless_since: 0,
    };

    // Small requests start with small batches.
    let (mut next, smallest) = (0, request.count.div_ceil(threads as u64).max(16));
    let read = |slot: &mut Slot| {
        slot.attempts = next..next + smallest.max(next / 4).min(BATCH);
        next = slot.attempts.end;
        Ok(Fed::More)
    };
    let work = |slot: &mut Slot, _| {
        let start = Instant::now();
        slot.made = dig(request, slot.attempts.clone(), &solver);
        slot.time = start.elapsed();
    };
    let write = |slot: &mut Slot| {
        shelf.take(slot)?;
        let records = shelf.stats.records;
        observer.progress(Progress { records, done: records, total: Some(request.count) });
        Ok(if records == request.count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    pipeline::run(threads, &stop, read, work, write)?;
    let sink = shelf.target.finish()?;
    let summary = Summary {
        command: "generate",
        stats: shelf.stats,
        inputs: Vec::new(),
        is_clean: true,
        time: start.elapsed(),
        threads,
        solver,
        shard: None,
    };
    views.commit(&summary, Vec::from_iter(sink))?;
    Ok(summary)
}

/// Takes the new puzzles in the order of their attempts.
struct Shelf<'a> {
    request: &'a Generate,
    target: &'a mut dyn Target,
    columns: Columns,
    seen: Seen,
    stats: Stats,
    fruitless_since: u64,
}

impl Shelf<'_> {
    fn take(&mut self, slot: &Slot) -> Result<()> {
        let (start, mut page, mut stats) = (Instant::now(), Page::default(), Stats::default());
        let notation = Notation::from(self.request.shape);
        for made in &slot.made {
            let (puzzle, line) =
                (Puzzle::new(notation.shape, &made.puzzle), self.stats.records + stats.records + 1);
            if line > self.request.count || made.attempt - self.fruitless_since > PATIENCE {
                break;
            }
            if self.seen.first_seen(Key::of(puzzle), Location { source: 0, line })?.is_some() {
                continue;
            }
            self.fruitless_since = made.attempt;
            stats.records += 1;
            stats.clues.add(puzzle.clues() as u64);
            stats.add_searched(line, notation, puzzle.cells, Status::Unique, made.guesses);
            if self.columns.format().has_columns() {
                let [guesses, clues] = [made.guesses, puzzle.clues() as u64].map(Value::Number);
                let values = [
                    Value::Board(puzzle.cells),
                    Value::Board(&made.solution),
                    Value::Text(Status::Unique.name()),
                    guesses,
                    clues,
                ];
                write_results(&self.columns, notation, &values, &mut page);
            } else {
                write_plain(self.columns.format(), notation, Some(puzzle.cells), None, &mut page.bytes);
            }
        }
        self.target.write(&page, &self.columns, None)?;
        stats.hardest.iter_mut().for_each(|exhibit| exhibit.file = "<generated>".into());
        (stats.times.solve, stats.times.write) = (slot.time, start.elapsed());
        self.stats.merge(stats);
        let (made, wanted) = (self.stats.records, self.request.count);
        if made < wanted && slot.attempts.end - self.fruitless_since > PATIENCE {
            return Err(Error::usage(format_args!(
                "the request is out of reach: after {made} of {wanted} puzzles, {PATIENCE} attempts in a row made no new one; \
                 ask for more --clues, fewer --min-guesses or a smaller --count"
            )));
        }
        Ok(())
    }
}
