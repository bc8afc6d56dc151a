//! Running a job without the GIL, and still answering Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::{PyKeyboardInterrupt, PyValueError};
use pyo3::prelude::*;
use sudomill::Cancel;
use sudomill::jobs::{Error, ErrorKind, Settings};

const SIGNAL_POLL: Duration = Duration::from_millis(50);

pub fn interruptibly<T: Send>(
    py: Python<'_>,
    settings: Settings,
    job: impl FnOnce(&Settings) -> Result<T, Error> + Send,
) -> PyResult<T> {
    polling(py, settings, None, job)
}

/// Python runs signal handlers only on its main thread, so the job gets another and this one watches.
/// A caller on any other thread can end the job by raising from `poll`.
/// No thread outlives the call, which is what keeps a later fork safe.
pub fn polling<T: Send>(
    py: Python<'_>,
    mut settings: Settings,
    poll: Option<Py<PyAny>>,
    job: impl FnOnce(&Settings) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let cancel = Cancel::new();
    settings.solver = settings.solver.cancel_with(cancel.clone());
    let check = |py: Python<'_>| {
        py.check_signals()?;
        poll.iter().try_for_each(|poll| poll.call0(py).map(drop))
    };
    py.detach(|| {
        std::thread::scope(|scope| {
            let (running, ended) = channel::<()>();
            let worker = scope.spawn(move || {
                let _until_it_ends = running;
                job(&settings)
            });
            while ended.recv_timeout(SIGNAL_POLL) == Err(RecvTimeoutError::Timeout) {
                if let Err(raised) = Python::attach(check) {
                    cancel.cancel();
                    _ = worker.join();
                    return Err(raised);
                }
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(to_exception)
        })
    })
}

pub fn to_exception(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::Io(kind) => std::io::Error::new(kind, error.to_string()).into(),
        ErrorKind::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => PyValueError::new_err(error.to_string()),
    }
}
