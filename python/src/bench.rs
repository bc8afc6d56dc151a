//! `bench`.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use serde::Deserialize;
use sudomill::bench::{self, Plan};
use sudomill::jobs::{Input, Settings};
use sudomill::report;

use crate::interrupt::interruptibly;
use crate::request::invalid;
use crate::task::all_named;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Request {
    inputs: Vec<PathBuf>,
    /// One more set of puzzles, one to a line.
    lines: Option<String>,
    engines: Vec<String>,
    back_ends: Vec<String>,
    thread_counts: Vec<usize>,
    modes: Vec<String>,
    latency: bool,
    /// Each peer's name and command.
    peers: Vec<(String, String)>,
    repeats: usize,
    lap: f64,
    puzzles_per_lap: Option<usize>,
    seed: u64,
    baseline: Option<PathBuf>,
    output: Option<PathBuf>,
    report: Option<PathBuf>,
}

/// Returns the results as JSON and as tables, and whether they are clean.
#[pyfunction]
pub fn run_bench(py: Python<'_>, request: &str) -> PyResult<(String, String, bool)> {
    let (request, mut plan) = (serde_json::from_str::<Request>(request).map_err(invalid)?, Plan::default());
    let in_memory = request.lines.map(|lines| Input::bytes("puzzles", lines));
    plan.inputs = request.inputs.into_iter().map(Input::Path).chain(in_memory).collect();
    plan.engines = all_named("engines", &request.engines)?;
    plan.back_ends = all_named("back_ends", &request.back_ends)?;
    plan.modes = all_named("modes", &request.modes)?;
    plan.threads = request.thread_counts;
    plan.latency = request.latency;
    (plan.names, plan.against) = request.peers.into_iter().unzip();
    plan.repeats = request.repeats;
    plan.lap = Duration::try_from_secs_f64(request.lap).map_err(invalid)?;
    plan.puzzles = request.puzzles_per_lap;
    plan.seed = request.seed;
    plan.baseline = request.baseline;
    plan.views.extend(request.output.map(|path| (path, report::bench_json as _)));
    plan.views.extend(request.report.map(|path| (path, report::bench_html as _)));
    let results = interruptibly(py, Settings::default(), move |settings| {
        plan.solver = settings.solver.clone();
        bench::run(&plan, &mut ())
    })?;
    Ok((report::bench_json(&results), report::bench_text(&results), results.is_clean()))
}
