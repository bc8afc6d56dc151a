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
pub use self::dedupe::{Dedupe, Sameness};
pub use self::generate::{ClueSymmetry, Generate};
pub use self::outputs::View;
pub use self::score::Score;
pub(crate) use self::settings::resolve_threads;
pub use self::settings::{Observer, Progress, Settings};
pub use self::summary::Summary;
pub use self::verify::Verify;
pub use crate::error::{Error, ErrorKind};
pub use crate::read::{Input, InputFormat, ReadOptions};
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
    match task {
        Task::Solve => runner::run(&solve::Solve, settings, observer),
        Task::Verify(verify) => runner::run(verify, settings, observer),
        Task::Count(limit) => runner::run(&count::CountUpTo(*limit), settings, observer),
        Task::Convert => runner::run(&convert::Convert, settings, observer),
        Task::Canon => runner::run(&canon::Canonicalise, settings, observer),
        Task::Dedupe(dedupe) => runner::run(dedupe, settings, observer),
        Task::Augment(augment) => runner::run(augment, settings, observer),
        Task::Score(score) => runner::run(score, settings, observer),
        Task::Generate(request) => generate::run(request, settings, observer),
    }
}
