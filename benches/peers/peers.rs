//! sudomill beside the `sudoku` crate and qqwing, on one thread, in one run.
//!
//!     cargo bench --manifest-path benches/peers/Cargo.toml -- [FILE]...
//!
//! Without files it takes the sets in `data/`. The crate is timed in memory and we as a whole job,
//! in turns; the best of three laps counts. qqwing is left out if it is not installed.

use std::error::Error;
use std::fs::{self, File};
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use sudoku::Sudoku;
use sudomill::jobs::{self, Augment, Generate, Input, Output, Settings, Task};
use sudomill::{Grid, Solver};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Does some work, and says how many puzzles that was.
type Contender<'a> = &'a dyn Fn() -> Result<usize>;

const PEER_PUZZLES: usize = 5000;
const QQWING_PUZZLES: usize = 100;
const OUR_PUZZLES: usize = 100_000;

fn race(title: &str, ours: Contender, peer: &str, theirs: Contender) -> Result<()> {
    let mut best = [f64::MAX; 2];
    for _ in 0..3 {
        for (best, contender) in best.iter_mut().zip([ours, theirs]) {
            let start = Instant::now();
            let puzzles = contender()?;
            *best = best.min(start.elapsed().as_secs_f64() * 1e6 / puzzles as f64);
        }
    }
    println!("{title:<32} {:>9.3} µs   {peer:<7} {:>10.2} µs {:>9.2}x", best[0], best[1], best[1] / best[0]);
    Ok(())
}

fn job(task: Task, input: &Path, output: Output) -> Result<usize> {
    let mut settings = Settings::default();
    (settings.inputs, settings.output, settings.threads) = (vec![Input::Path(input.into())], output, 1);
    Ok(jobs::run(&task, &settings, &mut ())?.records() as usize)
}

fn qqwing(arguments: &[&str], input: Stdio) -> Result<usize> {
    let status = Command::new("qqwing").args(arguments).stdin(input).stdout(Stdio::null()).status()?;
    if status.success() { Ok(QQWING_PUZZLES) } else { Err("qqwing failed".into()) }
}

fn compare_on(set: &Path, has_qqwing: bool) -> Result<()> {
    let (name, folder) = (set.file_stem().unwrap_or_default().display(), tempfile::tempdir()?);
    let [plain, large, small] = ["plain", "large", "small"].map(|name| folder.path().join(name));
    let mut augment = Augment::default();
    augment.copies = OUR_PUZZLES.div_ceil(job(Task::Convert, set, Output::Path(plain.clone()))?);
    job(Task::Augment(augment), &plain, Output::Path(large.clone()))?;
    let text = fs::read_to_string(&large)?;
    let sample = |count: usize| text.lines().step_by(text.lines().count() / count).take(count);
    fs::write(&small, sample(QQWING_PUZZLES).map(|line| format!("{line}\n")).collect::<String>())?;
    let theirs =
        sample(PEER_PUZZLES).map(Sudoku::from_str_line).collect::<std::result::Result<Vec<_>, _>>()?;
    let ours = sample(PEER_PUZZLES).map(str::parse).collect::<std::result::Result<Vec<Grid>, _>>()?;

    let solve = || job(Task::Solve, &large, Output::Discard);
    let their_solve = || {
        Ok(theirs.iter().map(|puzzle| black_box(puzzle.solutions_up_to_buffer(&mut [[0; 81]; 2], 2))).count())
    };
    race(&format!("{name}: solve"), &solve, "sudoku", &their_solve)?;
    if has_qqwing {
        race(&format!("{name}: solve"), &solve, "qqwing", &|| {
            qqwing(&["--solve", "--count-solutions"], File::open(&small)?.into())
        })?;
    }
    let solver = Solver::new();
    let one_by_one = || Ok(ours.iter().map(|puzzle| black_box(solver.solve(puzzle))).count());
    race(&format!("{name}: one at a time"), &one_by_one, "sudoku", &their_solve)?;
    let their_canon = || Ok(theirs.iter().map(|puzzle| black_box(puzzle.canonicalized())).count());
    race(&format!("{name}: canon"), &|| job(Task::Canon, &large, Output::Discard), "sudoku", &their_canon)
}

fn main() -> Result<()> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data");
    // Cargo runs a benchmark in its own folder, and adds a flag of its own.
    let caller = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
    let files = std::env::args_os().skip(1).filter(|argument| argument != "--bench");
    let mut sets: Vec<PathBuf> = files.map(|file| caller.join(file)).collect();
    if sets.is_empty() {
        sets = ["easy.txt", "minimal.txt", "hard.txt"].map(|name| data.join(name)).into();
    }
    let has_qqwing = Command::new("qqwing").arg("--version").status().is_ok();
    sets.iter().try_for_each(|set| compare_on(set, has_qqwing))?;

    let generate = || job(Task::Generate(Generate::new(20_000)), &data, Output::Discard);
    // The crate's `generate` keeps a symmetry, which halves its work. This is its minimal one.
    let their_generate =
        || Ok((0..2000).map(|_| black_box(Sudoku::generate_with_symmetry(sudoku::Symmetry::None))).count());
    race("generate", &generate, "sudoku", &their_generate)?;
    race("generate (theirs symmetric)", &generate, "sudoku", &|| {
        Ok((0..2000).map(|_| black_box(Sudoku::generate())).count())
    })?;
    if has_qqwing {
        race("generate", &generate, "qqwing", &|| {
            qqwing(&["--generate", &QQWING_PUZZLES.to_string()], Stdio::null())
        })?;
    }
    Ok(())
}
