//! The flags of `sudomill bench`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use sudomill::bench::{self, Mode, Plan};
use sudomill::jobs::Output;
use sudomill::{Engine, Simd, report};

use super::console::Console;
use super::flags::{InputFlags, one_of, to_input};

#[derive(Args)]
#[command(mut_arg("files", |files| files.help("Sets of puzzles, in any layout. None means the built-in sets")))]
pub struct BenchArgs {
    /// The engines to time, separated by commas
    #[arg(long, value_delimiter = ',', default_value = "sliced", value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Vec<Engine>,
    /// The back ends of the sliced engine to time
    #[arg(long, value_delimiter = ',', default_value = "auto", value_parser = one_of(Simd::ALL, Simd::name))]
    simd: Vec<Simd>,
    /// The thread counts to time; 0 is one for each core
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "1,0")]
    threads: Vec<usize>,
    /// Prove uniqueness, stop at the first solution, or both
    #[arg(long, value_delimiter = ',', default_value = "unique", value_parser = one_of(Mode::ALL, Mode::name))]
    mode: Vec<Mode>,
    /// Time puzzles one at a time, and give percentiles
    #[arg(long)]
    latency: bool,
    /// Also time this shell command, beside the first of our setups. {input} is a file of puzzles
    #[arg(long, value_name = "COMMAND")]
    against: Vec<String>,
    /// A short name for each --against, in their order
    #[arg(long)]
    name: Vec<String>,
    /// How many laps of each measurement, after the warm-up
    #[arg(long, value_name = "N", default_value_t = 5)]
    repeats: usize,
    /// How long a lap should last
    #[arg(long, value_name = "SECONDS", default_value = "0.1", value_parser = parse_seconds)]
    lap: Duration,
    /// The puzzles in a lap, instead of as many as fit
    #[arg(long, value_name = "N")]
    puzzles: Option<usize>,
    /// The seed for the puzzles' order and symmetries
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Give up on a puzzle after N guesses
    #[arg(long, value_name = "N")]
    max_guesses: Option<u64>,
    /// Compare with the JSON of an earlier run
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Keep the raw samples and a description of the machine
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Also write a report as one self-contained web page
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write the tables here
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// No progress bar
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    input: InputFlags,
}

fn parse_seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

impl BenchArgs {
    pub fn run(self) -> anyhow::Result<bool> {
        let mut plan = Plan::default();
        plan.read = self.input.read_options();
        plan.inputs = self.input.files.into_iter().map(to_input).collect();
        (plan.engines, plan.back_ends, plan.threads, plan.modes) =
            (self.engine, self.simd, self.threads, self.mode);
        (plan.latency, plan.against, plan.baseline) = (self.latency, self.against, self.baseline);
        plan.names = self.name;
        (plan.repeats, plan.lap, plan.puzzles, plan.seed) = (self.repeats, self.lap, self.puzzles, self.seed);
        plan.solver = self.max_guesses.into_iter().fold(plan.solver, sudomill::Solver::max_guesses);

        let stdout = Path::new("-");
        let is_stdout_taken = [&self.json, &self.report].iter().any(|path| path.as_deref() == Some(stdout));
        plan.views.extend(self.json.map(|path| (path, report::bench_json as _)));
        plan.views.extend(self.report.map(|path| (path, report::bench_html as _)));
        if self.output != stdout {
            plan.views.push((self.output.clone(), report::bench_text));
        }
        let mut console = Console::new(self.quiet, &Output::Discard);
        console.at_first = "measuring";
        let results = bench::run(&plan, &mut console)?;
        drop(console);
        if self.output == stdout && !is_stdout_taken {
            std::io::stdout().write_all(report::bench_text(&results).as_bytes())?;
        }
        Ok(results.is_clean())
    }
}
