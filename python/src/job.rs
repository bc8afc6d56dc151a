//! A job on values in memory, which is parsed once and run many times.

use numpy::PyReadwriteArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use sudomill::bindings;
use sudomill::jobs::{Settings, Task};

use crate::column::Column;
use crate::interrupt::{interruptibly, to_exception};
use crate::request::Request;
use crate::table::Table;

/// Watching for Ctrl-C takes a second thread, which takes longer to start than a puzzle does to
/// solve. So this many records are first tried on the caller's own, with too few guesses to take long.
const FEW_RECORDS: usize = 8;
const FEW_GUESSES: u64 = 1000;

#[pyclass(frozen)]
pub struct Job {
    task: Task,
    settings: Settings,
    /// Those for a first try, and whether giving up in it is final.
    first_try: Option<(Settings, bool)>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(request: &str) -> PyResult<Job> {
        let request = Request::parse(request)?;
        let guesses = request.max_guesses.filter(|&guesses| guesses <= FEW_GUESSES);
        let (task, settings) = request.into_job()?;
        let is_bounded = match &task {
            Task::Solve | Task::Count(_) | Task::Canon | Task::Augment(_) | Task::Score(_) => true,
            Task::Verify(verify) => !verify.minimal,
            _ => false,
        };
        let mut first_try = settings.clone();
        first_try.threads = 1;
        first_try.solver = first_try.solver.max_guesses(guesses.unwrap_or(FEW_GUESSES));
        Ok(Job { task, settings, first_try: is_bounded.then_some((first_try, guesses.is_some())) })
    }

    /// The first column holds the puzzles. With a `buffer`, the cells of the first result go there.
    #[pyo3(signature = (columns, buffer=None))]
    fn run(
        &self,
        py: Python<'_>,
        columns: Vec<(PyBackedStr, Py<Column>)>,
        mut buffer: Option<PyReadwriteArray1<'_, u8>>,
    ) -> PyResult<Table> {
        let borrowed =
            columns.iter().map(|(_, column)| column.get().borrow(py)).collect::<PyResult<Vec<_>>>()?;
        let views = columns
            .iter()
            .zip(&borrowed)
            .map(|((name, _), column)| Ok((&**name, column.view(self.settings.read.shape)?)));
        let views = views.collect::<PyResult<Vec<_>>>()?;
        let mut buffer = buffer.as_mut().map(|buffer| buffer.as_slice_mut()).transpose()?;
        let mut run = |settings: &Settings| {
            bindings::run_in_memory(&self.task, &views, settings, buffer.as_deref_mut())
        };

        let has_few = views.first().is_some_and(|(_, puzzles)| puzzles.rows() <= FEW_RECORDS);
        if let Some((settings, is_final)) = self.first_try.as_ref().filter(|_| has_few) {
            let table = py.detach(|| run(settings)).map_err(to_exception)?;
            if *is_final || !bindings::gave_up(&table) {
                return Ok(Table::new(table));
            }
        }
        interruptibly(py, self.settings.clone(), run).map(Table::new)
    }
}
