//! The summary for a terminal.

use super::units::{counted, duration, grouped, rounded};
use crate::escape::excerpt;
use crate::jobs::Summary;
use crate::jobs::summary::InputSummary;
use crate::solver::{Engine, Status};
use crate::stats::{Finding, Grades, Verdict};

const INPUTS_SHOWN: usize = 10;
const GROUPS_SHOWN: usize = 50;

/// The summary as a few aligned lines.
pub fn text(summary: &Summary) -> String {
    facts(summary).iter().map(|(label, fact)| format!("{label:<9} {fact}\n")).collect()
}

/// The labelled facts that the text and the page both show.
pub(super) fn facts(summary: &Summary) -> Vec<(&'static str, String)> {
    let (stats, times) = (&summary.stats, &summary.stats.times);
    let mut facts: Vec<_> = summary
        .inputs
        .iter()
        .take(INPUTS_SHOWN)
        .map(|input| (if input.is_reference { "against" } else { "input" }, describe(input)))
        .collect();
    if let Some(more @ 1..) = summary.inputs.len().checked_sub(INPUTS_SHOWN) {
        facts.push(("input", format!("... and {} more", grouped(more as u64))));
    }

    facts.extend(summary.shard.iter().map(|shard| ("shard", shard.to_string())));
    let statuses = tally(Status::ALL.iter().map(|status| status.name()).zip(stats.statuses));
    facts.push(("records", grouped(stats.records) + if statuses.is_empty() { "" } else { ": " } + &statuses));
    if summary.command == "verify" {
        let findings = tally(Finding::ALL.iter().map(|finding| finding.name()).zip(stats.findings));
        facts.push(("findings", if findings.is_empty() { "none".into() } else { findings }));
    }

    if summary.command == "dedupe" {
        let dropped = stats.findings[Finding::Duplicate as usize];
        facts.push((
            "kept",
            format!("{}, dropping {}", grouped(stats.records - dropped), counted(dropped, "repeat")),
        ));
        if summary.inputs.iter().any(|input| input.is_reference) {
            let share = percent(Some(stats.overlap as f64 / stats.records.max(1) as f64));
            facts.push((
                "overlap",
                format!(
                    "{} ({share}) also among the {} compared with",
                    grouped(stats.overlap),
                    counted(stats.references, "record")
                ),
            ));
        }
    }
    if let Some(scores) = &stats.scores {
        facts.push(("score", describe_grades(&scores.all)));
        let groups = scores.in_order().into_iter().take(GROUPS_SHOWN);
        facts.extend(groups.map(|(name, grades)| {
            ("group", format!("{}: {}", excerpt(name.as_bytes()), describe_grades(grades)))
        }));
        if let Some(more @ 1..) = scores.groups.len().checked_sub(GROUPS_SHOWN) {
            facts.push((
                "group",
                format!("... and {} more, which --summary-json lists", grouped(more as u64)),
            ));
        }
    }

    let mut how = counted(summary.threads as u64, "thread");
    if stats.guesses.len() > 0 {
        how += &format!(", {} engine", summary.solver.engine);
        if summary.solver.engine == Engine::Sliced {
            how += &format!(", {}", summary.solver.simd.resolve());
        }
    }
    let rate = rounded(summary.puzzles_per_second());
    facts.push(("time", format!("{}, {rate} puzzles/s ({how})", duration(summary.time.as_secs_f64()))));
    let [reading, solving, writing] = [times.read + times.parse, times.solve, times.format + times.write]
        .map(|time| duration(time.as_secs_f64()));
    facts.push((
        "work",
        format!("reading {reading}, solving {solving}, writing {writing} (summed over threads)"),
    ));

    if let Some(hardest) = stats.hardest.first() {
        let [median, p99, most] =
            [stats.guesses.quantile(0.5), stats.guesses.quantile(0.99), hardest.guesses].map(grouped);
        let mean = rounded(stats.guesses.mean());
        facts.push((
            "guesses",
            format!(
                "mean {mean}, median {median}, p99 {p99}, most {most} at {}:{}",
                hardest.file, hardest.line
            ),
        ));
    }
    facts
}

fn tally(counts: impl Iterator<Item = (&'static str, u64)>) -> String {
    counts
        .filter(|&(_, count)| count > 0)
        .map(|(name, count)| format!("{} {name}", grouped(count)))
        .collect::<Vec<_>>()
        .join(", ")
}

fn percent(share: Option<f64>) -> String {
    share.map_or("n/a".into(), |share| format!("{:.2}%", 100.0 * share))
}

fn describe_grades(grades: &Grades) -> String {
    let [correct, changed, unreadable] = [Verdict::Correct, Verdict::ChangedGivens, Verdict::Unreadable]
        .map(|verdict| grouped(grades.count(verdict)));
    let (answers, solved, cells) =
        (grouped(grades.answers()), percent(grades.share_correct()), percent(grades.cell_accuracy()));
    format!(
        "{correct} of {answers} correct ({solved}), cell accuracy {cells}, {changed} changed givens, {unreadable} unreadable"
    )
}

fn describe(input: &InputSummary) -> String {
    let mut parts = vec![format!("{}: {} {}", input.name, input.size, input.layout)];
    parts.extend(input.puzzle_column.iter().map(|name| format!("puzzles in \"{name}\"")));
    parts.extend(input.solution_column.iter().map(|name| format!("solutions in \"{name}\"")));
    if input.skipped_lines > 0 {
        parts.push(format!("skipped {}", counted(input.skipped_lines, "leading line")));
    }
    if input.unsplit {
        parts.push("cannot be split safely, so it is one shard".into());
    }
    parts.join("; ")
}
