//! Why a whole run failed. A bad record is not such a failure: it gets a status.

use std::fmt::Display;
use std::io;

use crate::escape::printable;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job failed. The message names the file and the cause, and is safe to print.
///
/// ```
/// use sudomill::jobs::{self, ErrorKind, Input, Settings, Task};
///
/// let mut settings = Settings::default();
/// settings.inputs = vec![Input::Path("no such file".into())];
/// let error = jobs::run(&Task::Solve, &settings, &mut ()).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Reading or writing failed. `BrokenPipe` means that the output's reader has gone.
    Io(io::ErrorKind),
    /// An input is ambiguous, is not of a kind that can be read, or exceeds a limit.
    Input,
    /// The settings ask for something impossible.
    Usage,
    /// The job was cancelled.
    Cancelled,
}

impl Error {
    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    fn new(kind: ErrorKind, message: impl Display) -> Error {
        Error { kind, message: printable(&message.to_string()) }
    }

    pub(crate) fn io(action: &str, name: impl Display, cause: &io::Error) -> Error {
        Error::new(ErrorKind::Io(cause.kind()), format_args!("cannot {action} {name}: {cause}"))
    }

    pub(crate) fn input(place: impl Display, cause: impl Display) -> Error {
        Error::new(ErrorKind::Input, format_args!("{place}: {cause}"))
    }

    pub(crate) fn usage(message: impl Display) -> Error {
        Error::new(ErrorKind::Usage, message)
    }

    pub(crate) fn cancelled() -> Error {
        Error::new(ErrorKind::Cancelled, "cancelled")
    }
}
