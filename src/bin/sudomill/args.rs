//! The commands and their own flags.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use sudomill::jobs::{self, Format, Input, Output, Settings, Task, Verify};

use super::bench::BenchArgs;
use super::console::Console;
use super::flags::{InputFlags, OutputFlags, SolverFlags};

/// Solves, verifies and benchmarks large Sudoku collections
#[derive(Parser)]
#[command(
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
  sudomill solve --puzzle ...7..3.13..9......4.31.2...6.4..5.............1..8.4...6.21.5......9..88.5..4...")]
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

    /// Write the same puzzles in another format, without solving them
    #[command(after_help = "\
Examples:
  sudomill convert collection.opensudoku -o puzzles.txt
  sudomill convert puzzles.txt --spreadsheet -o puzzles.csv")]
    Convert(Files),

    /// Time engines, back ends and thread counts, and other solvers beside them
    #[command(after_help = "\
Examples:
  sudomill bench
  sudomill bench hard.txt --engine sliced,bitmask --threads 1,2,4 --report bench.html
  sudomill bench hard.txt --threads 1 --against 'qqwing --solve --count-solutions --one-line < {input}'
  sudomill bench --json new.json --baseline old.json")]
    Bench(BenchArgs),
}

/// What every command that reads puzzles takes.
#[derive(Args)]
pub struct Files {
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    output: OutputFlags,
}

/// What every command that solves them takes.
#[derive(Args)]
pub struct Solving {
    /// One puzzle, instead of files
    #[arg(long, value_name = "TEXT", conflicts_with = "files", allow_hyphen_values = true)]
    puzzle: Option<String>,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    solver: SolverFlags,
}

#[derive(Args)]
pub struct SolveArgs {
    /// Stop at the first solution, without examining uniqueness
    #[arg(long)]
    first: bool,
    #[command(flatten)]
    solving: Solving,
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
    solving: Solving,
}

#[derive(Args)]
pub struct CountArgs {
    /// Stop counting at N, and print N+
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,
    #[command(flatten)]
    solving: Solving,
}

/// A job that is ready to run.
struct Job {
    task: Task,
    settings: Settings,
    quiet: bool,
}

impl Job {
    fn run(self) -> anyhow::Result<bool> {
        let mut console = Console::new(self.quiet, &self.settings.output);
        let summary = jobs::run(&self.task, &self.settings, &mut console)?;
        console.finish(&sudomill::report::text(&summary));
        Ok(summary.is_clean())
    }
}

impl Files {
    fn into_job(self, task: Task) -> anyhow::Result<Job> {
        let quiet = self.output.quiet;
        let mut settings = self.output.into_settings()?;
        self.input.apply(&mut settings);
        Ok(Job { task, settings, quiet })
    }
}

impl Solving {
    fn into_job(self, task: Task) -> anyhow::Result<Job> {
        let mut job = self.files.into_job(task)?;
        job.settings.solver = self.solver.into_solver()?;
        if let Some(puzzle) = self.puzzle {
            job.settings.inputs = vec![Input::Puzzle(puzzle)];
            if matches!(job.task, Task::Solve)
                && job.settings.output == Output::Stdout
                && std::io::stdout().is_terminal()
            {
                job.settings.format.get_or_insert(Format::Grid);
            }
        }
        Ok(job)
    }
}

impl Command {
    /// Returns whether all is well.
    pub fn run(self) -> anyhow::Result<bool> {
        let job = match self {
            Command::Bench(bench) => return bench.run(),
            Command::Solve(SolveArgs { first, solving }) => {
                let mut job = solving.into_job(Task::Solve)?;
                job.settings.solver = job.settings.solver.prove_unique(!first);
                Ok(job)
            }
            Command::Verify(VerifyArgs { duplicates, minimal, keep, rejects, solving }) => {
                let mut verify = Verify::default();
                (verify.duplicates, verify.minimal, verify.keep, verify.rejects) =
                    (duplicates, minimal, keep, rejects);
                solving.into_job(Task::Verify(verify))
            }
            Command::Count(CountArgs { limit, solving }) => solving.into_job(Task::Count(limit)),
            Command::Convert(files) => files.into_job(Task::Convert),
        };
        job?.run()
    }
}
