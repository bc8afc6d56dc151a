//! Racing another solver's program on the same file.

use std::collections::HashSet;
use std::fs::File;
use std::process::{Command, Output, Stdio};
use std::time::Instant;

use super::Plan;
use super::contender::Setup;
use super::results::{PeerRow, Samples};
use super::workload::Workload;
use crate::error::{Error, Result};
use crate::escape::{decode, printable};
use crate::grid::{Notation, Puzzles};
use crate::solver::Answers;
use crate::write::TemporaryFile;

/// A peer's laps are so many times as long as ours, and as its start, so that this counts for little.
const LAP_FACTOR: f64 = 5.0;
const START_UP_FACTOR: f64 = 10.0;

pub(super) struct Race<'a> {
    command: &'a str,
    setup: &'a Setup,
    workload: &'a Workload,
    file: TemporaryFile,
    pub row: PeerRow,
}

impl<'a> Race<'a> {
    /// Sizes the laps by the peer's speed, and looks for the right answers in its output.
    pub fn warm_up(command: &'a str, setup: &'a Setup, workload: &'a Workload, plan: &Plan) -> Result<Self> {
        let time = |count| Ok(run(command, &workload.file(count)?, Stdio::null())?.0);
        // The first run may have to load the program from the disk.
        let start_up_seconds = f64::min(time(1)?, time(1)?);
        let seconds = (LAP_FACTOR * plan.lap.as_secs_f64()).max(START_UP_FACTOR * start_up_seconds);
        let puzzles = workload.calibrate(plan, seconds, time)?;
        let file = workload.file(puzzles)?;
        let (_, output) = run(command, &file, Stdio::piped())?;
        let row = PeerRow {
            set: workload.name.clone(),
            command: printable(command),
            ours: setup.label(),
            puzzles,
            answers_missing: answers_missing(&output.stdout, setup, workload, puzzles),
            start_up_seconds,
            their_job: Samples::default(),
            our_job: Samples::default(),
            speed_ratio: None,
        };
        setup.time_job(workload, &file)?;
        Ok(Race { command, setup, workload, file, row })
    }

    pub fn lap(&mut self) -> Result<()> {
        self.row.their_job.seconds.push(run(self.command, &self.file, Stdio::null())?.0);
        self.row.our_job.seconds.push(self.setup.time_job(self.workload, &self.file)?);
        Ok(())
    }
}

/// Runs the command in the shell, and returns the seconds that it took.
fn run(command: &str, file: &TemporaryFile, stdout: Stdio) -> Result<(f64, Output)> {
    // The path goes through a variable, so that nothing in it can be read as shell syntax.
    let (shell, flag, variable) = if cfg!(windows) {
        ("cmd", "/C", "\"%SUDOMILL_INPUT%\"")
    } else {
        ("sh", "-c", "\"$SUDOMILL_INPUT\"")
    };
    let script = ["'{input}'", "\"{input}\"", "{input}"]
        .iter()
        .fold(command.to_owned(), |script, mark| script.replace(mark, variable));
    let failed = |cause| Error::io("run", command, cause);
    let stdin =
        if script == command { File::open(file.path()).map_err(failed)?.into() } else { Stdio::null() };
    let mut process = Command::new(shell);
    process.args([flag, &script]).env("SUDOMILL_INPUT", file.path()).stdin(stdin).stdout(stdout);
    let start = Instant::now();
    let output = process.output().map_err(failed)?;
    if !output.status.success() {
        let last_words =
            decode(&output.stderr).lines().next_back().map_or(String::new(), |line| format!(": {line:.200}"));
        return Err(Error::usage(format_args!(
            "the command `{command}` failed with {}{last_words}",
            output.status
        )));
    }
    Ok((start.elapsed().as_secs_f64(), output))
}

/// How many of the unique solutions, among the first thousand puzzles, the output lacks.
/// A solution counts wherever it stands, however it is spaced.
fn answers_missing(output: &[u8], setup: &Setup, workload: &Workload, count: usize) -> usize {
    let all = workload.puzzles(count);
    let mut first = Puzzles::new(all.shape());
    first.extend(&all, 0..count.min(1000));
    let mut answers = Answers::default();
    setup.solver.search(&first, 2, &mut answers);
    let unique = (0..first.len()).filter(|&at| answers.all()[at].solutions == 1);
    let mut missing: HashSet<&[u8]> = unique.filter_map(|at| answers.solution(at)).collect();
    let notation = Notation::from(all.shape());
    let digits: Vec<u8> =
        output.iter().filter_map(|&symbol| notation.value(symbol)).filter(|&digit| digit != 0).collect();
    for board in digits.windows(all.shape().cells()) {
        if missing.is_empty() {
            break;
        }
        missing.remove(board);
    }
    missing.len()
}
