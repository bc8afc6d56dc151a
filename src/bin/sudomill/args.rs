//! The commands and their own flags.

use std::io::{Write, stdout};
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use sudomill::Rating;
use sudomill::jobs::{Rate, Task, Verify};

use super::bench::BenchArgs;
use super::collections::{AugmentArgs, DedupeArgs, GenerateArgs, ScoreArgs};
use super::job::{Files, Job, Searching};
use super::manual;

/// Solves, verifies, rates and benchmarks large Sudoku collections
#[derive(Parser)]
#[command(
    name = "sudomill",
    version,
    max_term_width = 110,
    after_help = "\
Examples:
  sudomill solve puzzles.csv -o solved.csv
  sudomill verify puzzles.txt.gz --duplicates

Exit status: 0 all is well, 1 some record is bad, 2 the run failed, 130 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Solve each puzzle, and prove that its solution is the only one
    #[command(after_help = "\
Examples:
  sudomill solve puzzles.txt > solutions.txt
  sudomill solve train.csv.gz -o solved.jsonl --summary-json summary.json
  sudomill solve --puzzle \\
    ...7..3.13..9......4.31.2...6.4..5.............1..8.4...6.21.5......9..88.5..4...")]
    Solve(SolveArgs),

    /// Report each faulty puzzle or supplied solution, with its file and line
    #[command(after_help = "\
Examples:
  sudomill verify train.csv
  sudomill verify book.txt --duplicates --minimal --keep good.txt --rejects bad.txt")]
    Verify(VerifyArgs),

    /// Count each puzzle's solutions
    #[command(after_help = "Example:\n  sudomill count drafts.txt --limit 100000")]
    Count(CountArgs),

    /// Rate how hard each puzzle is for a person, on the Sudoku Explainer scale
    #[command(after_help = "\
Examples:
  sudomill rate puzzles.txt
  sudomill rate puzzles.csv --cap 9.0 -o rated.csv --report ratings.html")]
    Rate(RateArgs),

    /// Solve each puzzle step by step, with a reason for each step
    #[command(after_help = "\
Examples:
  sudomill explain puzzles.txt -o steps.jsonl
  sudomill explain --report steps.html --puzzle \\
    ...7..3.13..9......4.31.2...6.4..5.............1..8.4...6.21.5......9..88.5..4...")]
    Explain(RateArgs),

    /// Write the same puzzles in another format, without solving them
    #[command(after_help = "\
Examples:
  sudomill convert collection.opensudoku -o puzzles.txt
  sudomill convert puzzles.txt --spreadsheet -o puzzles.csv")]
    Convert(Files),

    /// Write each puzzle's minlex form, which equivalent puzzles share
    #[command(after_help = "Example:\n  sudomill canon puzzles.txt -o forms.txt")]
    Canon(Files),

    /// Copy the first occurrence of each puzzle, however it is disguised
    #[command(after_help = "\
Examples:
  sudomill dedupe book.txt -o distinct.txt
  sudomill dedupe test.csv --against train.csv -o clean.csv --rejects leaked.csv")]
    Dedupe(DedupeArgs),

    /// Grade a model's answers by the rules
    #[command(after_help = "\
Example:
  sudomill score answers.jsonl --prediction-column output --group-by level -o graded.csv")]
    Score(ScoreArgs),

    /// Write copies of each puzzle and its solution under random symmetries
    #[command(after_help = "Example:\n  sudomill augment train.csv --copies 100 --seed 1 -o more.csv")]
    Augment(AugmentArgs),

    /// Make distinct puzzles that have exactly one solution
    #[command(after_help = "\
Examples:
  sudomill generate --count 100000 --seed 1 -o puzzles.csv
  sudomill generate --count 200 --clues 28-32 --symmetry rotate180 --format grid
  sudomill generate --count 50 --grade hard")]
    Generate(GenerateArgs),

    /// Time engines, back ends and thread counts, and other solvers beside them
    #[command(after_help = "\
Examples:
  sudomill bench
  sudomill bench hard.txt --engine sliced,bitmask --threads 1,2,4 --report bench.html
  sudomill bench hard.txt --threads 1 \\
    --against 'qqwing --solve --count-solutions --one-line < {input}'
  sudomill bench --json new.json --baseline old.json")]
    Bench(BenchArgs),

    /// Print a script that completes commands and flags in a shell
    #[command(
        after_help = "Example:\n  sudomill completions bash > ~/.local/share/bash-completion/completions/sudomill"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },

    /// Print the man page
    #[command(after_help = "Example:\n  sudomill man | man -l -")]
    Man,
}

#[derive(Args)]
pub struct SolveArgs {
    /// Stop at the first solution, without examining uniqueness
    #[arg(long)]
    first: bool,
    #[command(flatten)]
    searching: Searching,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// Also report exact repeats of earlier puzzles
    #[arg(long)]
    duplicates: bool,
    /// Also report puzzles with a clue to spare
    #[arg(long)]
    minimal: bool,
    /// Copy the records without findings here, unchanged and in the input's layout
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    /// Copy the records with findings here
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,
    #[command(flatten)]
    searching: Searching,
}

#[derive(Args)]
pub struct CountArgs {
    /// Stop counting at N, and print N+
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,
    #[command(flatten)]
    searching: Searching,
}

#[derive(Args)]
pub struct RateArgs {
    /// Stop at the first step above this rating, such as 7.5
    #[arg(long, value_name = "ER")]
    cap: Option<Rating>,
    #[command(flatten)]
    searching: Searching,
}

impl RateArgs {
    fn into_job(self, task: fn(Rate) -> Task) -> anyhow::Result<Job> {
        let mut rate = Rate::default();
        rate.cap = self.cap;
        self.searching.into_job(task(rate))
    }
}

fn print(text: &[u8]) -> anyhow::Result<bool> {
    stdout().write_all(text)?;
    Ok(true)
}

impl Command {
    /// Returns whether all is well.
    pub fn run(self) -> anyhow::Result<bool> {
        let job = match self {
            Command::Bench(bench) => return bench.run(),
            Command::Completions { shell } => return print(&manual::completions(shell)),
            Command::Man => return print(&manual::man_page()?),
            Command::Solve(SolveArgs { first, searching }) => {
                let mut job = searching.into_job(Task::Solve)?;
                job.settings.solver = job.settings.solver.prove_unique(!first);
                Ok(job)
            }
            Command::Verify(VerifyArgs { duplicates, minimal, keep, rejects, searching }) => {
                let mut verify = Verify::default();
                (verify.duplicates, verify.minimal, verify.keep, verify.rejects) =
                    (duplicates, minimal, keep, rejects);
                searching.into_job(Task::Verify(verify))
            }
            Command::Count(CountArgs { limit, searching }) => searching.into_job(Task::Count(limit)),
            Command::Rate(rate) => rate.into_job(Task::Rate),
            Command::Explain(rate) => rate.into_job(Task::Explain),
            Command::Convert(files) => files.into_job(Task::Convert),
            Command::Canon(files) => files.into_job(Task::Canon),
            Command::Dedupe(dedupe) => dedupe.into_job(),
            Command::Score(score) => score.into_job(),
            Command::Augment(augment) => augment.into_job(),
            Command::Generate(generate) => generate.into_job(),
        };
        job?.run()
    }
}
