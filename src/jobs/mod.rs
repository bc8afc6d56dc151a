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

mod batch;
mod collector;
mod convert;
mod count;
pub(crate) mod outputs;
mod pace;
mod runner;
mod seen;
mod settings;
mod solve;
pub(crate) mod summary;

mod verify;

pub use self::outputs::View;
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
}

/// Runs a task over all the inputs. A bad record is no error: it is counted in the summary.
/// After an error, no output file has been created or changed.
pub fn run(task: &Task, settings: &Settings, observer: &mut dyn Observer) -> Result<Summary, Error> {
    match task {
        Task::Solve => runner::run(&solve::Solve, settings, observer),
        Task::Verify(verify) => runner::run(verify, settings, observer),
        Task::Count(limit) => runner::run(&count::CountUpTo(*limit), settings, observer),
        Task::Convert => runner::run(&convert::Convert, settings, observer),
    }
}
