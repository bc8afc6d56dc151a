//! Whole files at a time: the commands, as a library.
//!
//! [`run`] streams the inputs through a [`Task`] on every core, in constant memory, and writes one
//! result for each record, in input order.
//!
//! ```
//! use sudomill::Status;
//! use sudomill::jobs::{self, Input, Output, Settings, Task};
//!
//! let puzzle = "...7..3.13..9......4.31.2...6.4..5.............1..8.4...6.21.5......9..88.5..4...";
//! let mut settings = Settings::default();
//! settings.inputs = vec![Input::bytes("mine.csv", format!("id,puzzle\n1,{puzzle}\n2,12345\n"))];
//! settings.output = Output::Discard;
//!
//! let summary = jobs::run(&Task::Solve, &settings, &mut ())?;
//! assert_eq!((summary.count(Status::Unique), summary.count(Status::Malformed)), (1, 1));
//! # Ok::<(), jobs::Error>(())
//! ```

mod augment;
mod batch;
mod canon;
mod collector;
mod convert;
mod count;
mod dedupe;
mod generate;
pub(crate) mod outputs;
mod pace;
mod plan;
mod runner;
mod score;
mod seen;
mod settings;
mod solve;
pub(crate) mod summary;
#[cfg(test)]
mod tests;
mod verify;
mod worker;

pub use self::augment::Augment;
use self::batch::Job;
pub use self::dedupe::{Dedupe, Sameness};
pub use self::generate::{ClueSymmetry, Generate};
pub use self::outputs::View;
pub use self::score::Score;
pub(crate) use self::settings::resolve_threads;
pub use self::settings::{Observer, Progress, Settings};
pub use self::summary::Summary;
pub use self::verify::Verify;
pub use crate::error::{Error, ErrorKind};
use crate::read::Column;
pub use crate::read::{Input, InputFormat, ReadOptions, Shard};
use crate::write::Target;
pub use crate::write::{Format, Output, abandon_outputs};

/// What to do with each record.
///
/// ```
/// use sudomill::jobs::{Task, Verify};
///
/// let tasks = [Task::Solve, Task::Count(1000), Task::Verify(Verify::default())];
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Task {
    /// Solve it.
    Solve,
    /// Report what is wrong with it.
    Verify(Verify),
    /// Count its solutions, up to this limit.
    Count(u64),
    /// Write it in another format.
    Convert,
    /// Write its minlex form.
    Canon,
    /// Copy it, unless it repeats another.
    Dedupe(Dedupe),
    /// Write disguised copies of it.
    Augment(Augment),
    /// Grade the answer that comes with it.
    Score(Score),
    /// Make new puzzles. The inputs are not read.
    Generate(Generate),
}

/// Runs a task over all the inputs. A bad record is no error: it is counted in the summary.
/// After an error, no output file has been created or changed.
pub fn run(task: &Task, settings: &Settings, observer: &mut dyn Observer) -> Result<Summary, Error> {
    run_with(task, settings, Ends::default(), observer)
}

/// What takes the place of the settings' inputs and output, for a job in memory.
#[derive(Default)]
pub(crate) struct Ends<'a> {
    pub input: Option<&'a [(&'a str, Column<'a>)]>,
    pub target: Option<&'a mut dyn Target>,
}

pub(crate) fn run_with(
    task: &Task,
    settings: &Settings,
    ends: Ends<'_>,
    observer: &mut dyn Observer,
) -> Result<Summary, Error> {
    let job: &dyn Job = match task {
        Task::Solve => &solve::Solve,
        Task::Verify(verify) => verify,
        Task::Count(limit) => &count::CountUpTo(*limit),
        Task::Convert => &convert::Convert,
        Task::Canon => &canon::Canonicalise,
        Task::Dedupe(dedupe) => dedupe,
        Task::Augment(augment) => augment,
        Task::Score(score) => score,
        Task::Generate(request) => return generate::run(request, settings, ends.target, observer),
    };
    runner::run(job, settings, ends, observer)
}
