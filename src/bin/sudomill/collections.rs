//! The flags of the commands that audit and build collections.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use sudomill::jobs::{Augment, ClueSymmetry, Dedupe, Generate, Sameness, Score, Task};
use sudomill::{Grade, Rating, Shape};

use super::flags::{OutputFlags, SimdFlag, one_of, parse_size, to_input};
use super::job::{Files, Job, Searching};

#[derive(Args)]
pub struct DedupeArgs {
    /// What makes two puzzles the same. "solution" also sees through symmetry
    #[arg(long, default_value = "symmetry", value_parser = one_of(Sameness::ALL, Sameness::name))]
    by: Sameness,
    /// Also drop the puzzles that this file has. May be repeated
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
    /// Copy the dropped records here, and report what each one repeats
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,
    #[command(flatten)]
    searching: Searching,
}

impl DedupeArgs {
    pub fn into_job(self) -> anyhow::Result<Job> {
        let mut dedupe = Dedupe::default();
        (dedupe.by, dedupe.rejects) = (self.by, self.rejects);
        dedupe.against = self.against.into_iter().map(to_input).collect();
        self.searching.into_job(Task::Dedupe(dedupe))
    }
}

#[derive(Args)]
pub struct ScoreArgs {
    /// The column of the answers: a name, a number from 1, or a dotted path
    #[arg(long, value_name = "NAME")]
    prediction_column: String,
    /// Also give the figures for each value of this column
    #[arg(long, value_name = "COLUMN")]
    group_by: Option<String>,
    /// Take each answer from inside reasoning, tags or a code fence. The last complete board counts
    #[arg(long)]
    extract: bool,
    #[command(flatten)]
    searching: Searching,
}

impl ScoreArgs {
    pub fn into_job(self) -> anyhow::Result<Job> {
        let mut score = Score::new(self.prediction_column);
        score.group_by = self.group_by;
        score.extract = self.extract;
        self.searching.into_job(Task::Score(score))
    }
}

#[derive(Args)]
pub struct AugmentArgs {
    /// How many copies of each record
    #[arg(long, value_name = "N", default_value_t = 1)]
    copies: usize,
    /// The same seed and input give the same copies
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    files: Files,
}

impl AugmentArgs {
    pub fn into_job(self) -> anyhow::Result<Job> {
        let mut augment = Augment::default();
        (augment.copies, augment.seed) = (self.copies, self.seed);
        self.files.into_job(Task::Augment(augment))
    }
}

#[derive(Args)]
pub struct GenerateArgs {
    /// How many puzzles
    #[arg(long, value_name = "N", default_value_t = 1)]
    count: u64,
    /// The same seed gives the same puzzles
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Exactly N clues, or a range such as 24-28 [default: none to spare]
    #[arg(long, value_name = "N", value_parser = parse_range::<usize>)]
    clues: Option<RangeInclusive<usize>>,
    /// The symmetry of the pattern of clues
    #[arg(long, default_value = "none", value_parser = one_of(ClueSymmetry::ALL, ClueSymmetry::name))]
    symmetry: ClueSymmetry,
    #[command(flatten)]
    rating: RatingFlags,
    /// Keep only puzzles that need at least N guesses, by a search that never changes
    #[arg(long, value_name = "N", default_value_t = 0)]
    min_guesses: u64,
    /// The side of the boards: 9 or 4
    #[arg(long, default_value = "9", value_parser = parse_size)]
    size: Shape,
    /// In npy output, store each digit plus K, and K for a blank
    #[arg(long, value_name = "K", allow_negative_numbers = true, help_heading = "Output")]
    cell_offset: Option<i8>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    simd: SimdFlag,
}

#[derive(Args)]
pub struct RatingFlags {
    /// Keep only puzzles of this grade
    #[arg(long, value_parser = one_of(Grade::ALL, Grade::name), conflicts_with = "rating")]
    grade: Option<Grade>,
    /// Keep only puzzles with this rating, or in a range such as 4.5-7.2
    #[arg(long, value_name = "A-B", value_parser = parse_range::<Rating>)]
    rating: Option<RangeInclusive<Rating>>,
}

impl RatingFlags {
    fn into_range(self) -> Option<RangeInclusive<Rating>> {
        self.grade.map(Grade::ratings).or(self.rating)
    }
}

fn parse_range<T>(text: &str) -> anyhow::Result<RangeInclusive<T>>
where
    T: FromStr<Err: std::error::Error + Send + Sync + 'static> + PartialOrd,
{
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    let range = least.parse()?..=most.parse()?;
    anyhow::ensure!(!range.is_empty(), "the smaller number comes first");
    Ok(range)
}

impl GenerateArgs {
    pub fn into_job(self) -> anyhow::Result<Job> {
        let mut generate = Generate::new(self.count);
        (generate.seed, generate.clues, generate.symmetry) = (self.seed, self.clues, self.symmetry);
        (generate.min_guesses, generate.shape) = (self.min_guesses, self.size);
        generate.rating = self.rating.into_range();
        let mut job = Job::new(Task::Generate(generate), self.output)?;
        job.settings.solver = self.simd.into_solver()?;
        job.settings.read.cell_offset = self.cell_offset;
        Ok(job)
    }
}
