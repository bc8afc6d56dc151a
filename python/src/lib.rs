//! `sudomill._native`: the Rust jobs, for the Python modules beside it.

#[allow(dead_code, reason = "its `main` is the binary's")]
#[path = "../../src/bin/sudomill/main.rs"]
mod command;
mod interrupt;
mod request;

use std::ffi::OsString;

use numpy::{IntoPyArray, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sudomill::bindings::{self, Column, Results};
use sudomill::jobs::{self, Observer};
use sudomill::{Shape, report};

use self::interrupt::interruptibly;
use self::request::Request;

/// A name, the bytes, and either the offsets of strings or the side of boards.
type InputColumn<'py> = (String, PyReadonlyArray1<'py, u8>, Option<PyReadonlyArray1<'py, i64>>, usize);

#[derive(Default)]
struct Messages(Vec<String>);

impl Observer for Messages {
    fn message(&mut self, message: &str) {
        self.0.push(message.into());
    }
}

/// Runs a job on columns in memory. Returns its summary, the side of its boards and its columns.
#[pyfunction]
fn run_on_columns<'py>(
    py: Python<'py>,
    request: &str,
    columns: Vec<InputColumn<'py>>,
    mut room: Option<PyReadwriteArray1<'py, u8>>,
) -> PyResult<(String, usize, Bound<'py, PyDict>)> {
    let (task, settings) = Request::parse(request)?.into_job()?;
    let mut input = Vec::new();
    for (name, bytes, offsets, side) in &columns {
        let bytes = bytes.as_slice()?;
        let shape = || settings.read.shape.or(Shape::with_side(*side)).filter(|shape| shape.side() == *side);
        input.push((
            name.as_str(),
            match offsets {
                Some(offsets) => Column::Texts { offsets: offsets.as_slice()?, bytes },
                None => Column::Boards(
                    shape().ok_or_else(|| {
                        PyValueError::new_err(format!("boards of side {side} do not fit the size"))
                    })?,
                    bytes,
                ),
            },
        ));
    }
    let room = room.as_mut().map(|room| room.as_slice_mut()).transpose()?;
    let (summary, table) = interruptibly(py, settings, |settings| {
        bindings::run_in_memory(&task, settings, &input, room, &mut ())
    })?;
    let results = PyDict::new(py);
    for (name, column) in table.columns {
        match column {
            Results::Boards { cells, is_present } => {
                results.set_item(name, (cells.into_pyarray(py), is_present.into_pyarray(py)))
            }
            Results::Numbers(numbers) => results.set_item(name, numbers.into_pyarray(py)),
            Results::Words { words, codes } => results.set_item(name, (words, codes.into_pyarray(py))),
        }?;
    }
    Ok((report::json(&summary), table.shape.side(), results))
}

/// Runs a job on files. Returns its summary and its messages.
#[pyfunction]
fn run_on_files(py: Python<'_>, request: &str) -> PyResult<(String, Vec<String>)> {
    let (task, settings) = Request::parse(request)?.into_job()?;
    let mut messages = Messages::default();
    let summary = interruptibly(py, settings, |settings| jobs::run(&task, settings, &mut messages))?;
    Ok((report::json(&summary), messages.0))
}

/// A description of each of `count` shards, for `run_on_files`.
#[pyfunction]
fn plan_shards(py: Python<'_>, request: &str, count: u32) -> PyResult<Vec<String>> {
    let (_, settings) = Request::parse(request)?.into_job()?;
    let shards = interruptibly(py, settings, |settings| bindings::plan_shards(settings, count))?;
    shards.iter().map(|shard| serde_json::to_string(shard).map_err(request::invalid)).collect()
}

/// The summary of a whole job from those of its shards, in order.
#[pyfunction]
fn merge_summaries(summaries: Vec<String>, seconds: f64) -> PyResult<String> {
    bindings::merge_json(&summaries, seconds).map_err(request::invalid)
}

/// The `sudomill` command. Returns its exit status.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| command::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{main, merge_summaries, plan_shards, run_on_columns, run_on_files};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
