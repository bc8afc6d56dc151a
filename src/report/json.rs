//! The summary for a program. `docs/commands.md` describes the fields.

use serde_json::{Map, Value, json};

use crate::run::Summary;
use crate::stats::Histogram;

/// Fields may be added within a version. None is ever removed or given another meaning.
const VERSION: u32 = 1;

/// The summary as a JSON object.
pub fn json(summary: &Summary) -> String {
    let (stats, times) = (&summary.stats, &summary.stats.times);
    let guesses = stats.hardest.first().map(|hardest| {
        let mut guesses = json!({ "mean": stats.guesses.mean(), "max": stats.guesses.max(), "max_file": hardest.file, "max_line": hardest.line });
        extend(&mut guesses, distribution(&stats.guesses));
        guesses
    });
    let engines = stats.engines.names();
    let mut object = json!({
        "version": VERSION,
        "sudomill": env!("CARGO_PKG_VERSION"),
        "command": summary.command,
        "is_clean": summary.is_clean,
        "records": stats.records,
        "lines": summary.lines(),
        "statuses": counts(stats.named_statuses()),
        "findings": counts(stats.named_findings()),
        "seconds": summary.time.as_secs_f64(),
        "puzzles_per_second": summary.puzzles_per_second(),
        "threads": summary.threads,
        "engine": engines.first().unwrap_or(&summary.solver.engine.name()),
        "engines": engines,
        "simd": summary.solver.simd.resolve().name(),
        "thread_seconds": {
            "reading": (times.read + times.parse).as_secs_f64(),
            "solving": times.solve.as_secs_f64(),
            "writing": (times.format + times.write).as_secs_f64(),
        },
        "serial_seconds": { "reader": times.read.as_secs_f64(), "writer": times.write.as_secs_f64() },
        "shard": summary.shard.as_ref().map(ToString::to_string),
        "guesses": guesses,
        "inputs": summary.inputs,
    });
    if let Some(figures) = &summary.figures {
        extend(&mut object, figures.json());
    }
    format!("{object:#}\n")
}

pub(super) fn distribution(guesses: &Histogram) -> Value {
    let histogram: Map<String, Value> =
        guesses.counts().map(|(guesses, puzzles)| (guesses.to_string(), puzzles.into())).collect();
    json!({ "median": guesses.quantile(0.5), "p99": guesses.quantile(0.99), "histogram": histogram })
}

pub(super) fn extend(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn counts(counts: impl Iterator<Item = (&'static str, u64)>) -> Map<String, Value> {
    counts.map(|(name, count)| (name.to_owned(), count.into())).collect()
}
