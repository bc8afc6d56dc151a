//! The Python functions' arguments, which arrive as JSON, as a job.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, PyResult};
use serde::Deserialize;
use sudomill::jobs::{Augment, Generate, Input, Output, Rate, Score, Settings, Task, Verify};
use sudomill::{Grade, Rating, Shape, Solver, report};

pub fn invalid(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// The value of an option that has names, if it is given.
fn named<T: FromStr<Err: Display>>(option: &str, name: Option<&str>) -> PyResult<Option<T>> {
    name.map(|name| name.parse().map_err(|cause| invalid(format_args!("{option}={name:?}: {cause}"))))
        .transpose()
}

fn rating(option: &str, value: f64) -> PyResult<Rating> {
    value.to_string().parse().map_err(|cause| invalid(format_args!("{option}={value}: {cause}")))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Request {
    task: String,
    inputs: Vec<String>,
    /// The folder that relative inputs are in.
    base: PathBuf,
    output: Option<PathBuf>,
    format: Option<String>,
    input_format: Option<String>,
    column: Option<String>,
    solution_column: Option<String>,
    size: Option<usize>,
    any_size: bool,
    cell_offset: Option<i8>,
    report: Option<PathBuf>,
    /// As `plan_shards` wrote it.
    shard: Option<String>,
    threads: Option<usize>,
    engine: Option<String>,
    simd: Option<String>,
    pub max_guesses: Option<u64>,
    first: bool,
    limit: u64,
    duplicates: bool,
    minimal: bool,
    keep: Option<PathBuf>,
    rejects: Option<PathBuf>,
    group_by: Option<String>,
    extract: bool,
    copies: usize,
    count: u64,
    seed: u64,
    clues: Option<(usize, usize)>,
    symmetry: Option<String>,
    min_guesses: u64,
    cap: Option<f64>,
    grade: Option<String>,
    rating: Option<(f64, f64)>,
}

impl Request {
    pub fn parse(json: &str) -> PyResult<Request> {
        serde_json::from_str(json).map_err(invalid)
    }

    pub fn into_job(self) -> PyResult<(Task, Settings)> {
        let mut settings = Settings::default();
        let shape = |side| {
            Shape::with_side(side).ok_or_else(|| invalid(format_args!("no board has a side of {side}")))
        };
        settings.read.shape = self.size.map(shape).transpose()?;
        settings.read.any_size = self.any_size;
        settings.read.cell_offset = self.cell_offset;
        let task = self.task(settings.read.shape.unwrap_or_default())?;
        settings.solver = self.solver()?;
        settings.inputs =
            self.inputs.into_iter().map(|name| Input::renamed(self.base.join(&name), name)).collect();
        settings.output = self.output.map_or(Output::Discard, Output::Path);
        settings.format = named("format", self.format.as_deref())?;
        settings.read.format = named("input_format", self.input_format.as_deref())?.unwrap_or_default();
        (settings.read.column, settings.read.solution_column) = (self.column, self.solution_column);
        settings.shard = self.shard.map(|shard| serde_json::from_str(&shard)).transpose().map_err(invalid)?;
        settings.threads = self.threads.unwrap_or(0);
        settings.count_clues = self.report.is_some();
        settings.views.extend(self.report.map(|path| (path, report::html as _)));
        Ok((task, settings))
    }

    fn solver(&self) -> PyResult<Solver> {
        let solver = Solver::new()
            .engine(named("engine", self.engine.as_deref())?.unwrap_or_default())
            .prove_unique(!self.first);
        let solver =
            solver.simd(named("simd", self.simd.as_deref())?.unwrap_or_default()).map_err(invalid)?;
        Ok(self.max_guesses.into_iter().fold(solver, Solver::max_guesses))
    }

    fn rate(&self) -> PyResult<Rate> {
        let mut rate = Rate::default();
        rate.cap = self.cap.map(|cap| rating("cap", cap)).transpose()?;
        Ok(rate)
    }

    fn ratings(&self) -> PyResult<Option<RangeInclusive<Rating>>> {
        match (named("grade", self.grade.as_deref())?, self.rating) {
            (Some(_), Some(_)) => Err(invalid("give a grade or a rating, not both")),
            (None, Some((lowest, highest))) => {
                Ok(Some(rating("rating", lowest)?..=rating("rating", highest)?))
            }
            (grade, None) => Ok(grade.map(Grade::ratings)),
        }
    }

    fn task(&self, shape: Shape) -> PyResult<Task> {
        Ok(match self.task.as_str() {
            "solve" => Task::Solve,
            "count" => Task::Count(self.limit),
            "rate" => Task::Rate(self.rate()?),
            "explain" => Task::Explain(self.rate()?),
            "canon" => Task::Canon,
            "verify" => {
                let mut verify = Verify::default();
                (verify.duplicates, verify.minimal) = (self.duplicates, self.minimal);
                (verify.keep, verify.rejects) = (self.keep.clone(), self.rejects.clone());
                Task::Verify(verify)
            }
            "augment" => {
                let mut augment = Augment::default();
                (augment.copies, augment.seed) = (self.copies, self.seed);
                Task::Augment(augment)
            }
            "score" => {
                let mut score = Score::new("prediction");
                score.group_by.clone_from(&self.group_by);
                score.extract = self.extract;
                Task::Score(score)
            }
            "generate" => {
                let mut generate = Generate::new(self.count);
                (generate.seed, generate.min_guesses, generate.shape) = (self.seed, self.min_guesses, shape);
                generate.clues = self.clues.map(|(fewest, most)| fewest..=most);
                generate.symmetry = named("symmetry", self.symmetry.as_deref())?.unwrap_or_default();
                generate.rating = self.ratings()?;
                Task::Generate(generate)
            }
            other => return Err(invalid(format_args!("there is no task {other:?}"))),
        })
    }
}
