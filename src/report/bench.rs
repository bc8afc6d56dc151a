//! A benchmark's results for a terminal, a program and a browser.

use super::chart::{Bar, Tone, bars, scaling_curves};
use super::page::{escaped, fact_list, gallery, page, section};
use crate::bench::Results;
use crate::bench::results::{Ratio, Row, Samples};
use crate::escape::printable;
use crate::units::{counted, duration, grouped, rounded};

/// The results as aligned tables.
pub fn bench_text(results: &Results) -> String {
    let facts = facts(results).into_iter().map(|(label, fact)| format!("{label:<8} {}\n", printable(&fact)));
    let tables = tables(results).into_iter().map(|table| format!("\n{}\n{}", table.title, table.to_text()));
    let warnings = results.warnings.iter().map(|warning| format!("\nwarning: {}\n", printable(warning)));
    facts.chain(tables).chain(warnings).collect()
}

/// The results with their raw samples, which [`Results::read`] reads back.
pub fn bench_json(results: &Results) -> String {
    // Numbers and strings always serialise.
    serde_json::to_string_pretty(results).unwrap_or_default() + "\n"
}

/// The results as one self-contained web page, with comparison bars and scaling curves.
pub fn bench_html(results: &Results) -> String {
    let mut body = fact_list(&facts(results));
    body.extend(
        results
            .warnings
            .iter()
            .map(|warning| format!("<p class=\"warning\">Warning: {}</p>\n", escaped(warning))),
    );
    let sets = || results.rows.chunk_by(|a, b| a.set == b.set);
    body += &section("Comparison", &gallery(sets().map(|rows| comparison(rows, results))));
    body += &section("Scaling of the whole job", &gallery(sets().filter_map(scaling)));
    body.extend(tables(results).iter().map(|table| section(table.title, &table.to_html())));
    page("sudomill bench", &body)
}

fn facts(results: &Results) -> Vec<(&'static str, String)> {
    let machine = &results.machine;
    let cores = counted(machine.cores as u64, "core");
    vec![
        ("sudomill", format!("{}, seed {}", results.sudomill, results.seed)),
        ("machine", format!("{}, {cores}, {} {}", machine.cpu, machine.os, machine.arch)),
    ]
}

fn comparison(rows: &[Row], results: &Results) -> String {
    let ours = rows.iter().filter_map(|row| {
        let value = row.whole_job.as_ref().or(row.latency.as_ref())?.puzzles_per_second;
        Some(Bar { label: row.label.to_string(), value, tone: Tone::Main })
    });
    let peers = results.peers.iter().filter(|peer| peer.set == rows[0].set);
    let peers = peers.map(|peer| Bar {
        label: peer.command.clone(),
        value: peer.their_job.puzzles_per_second,
        tone: Tone::Other,
    });
    let scope = if rows[0].latency.is_some() { "one at a time" } else { "whole job" };
    bars(&format!("{}: puzzles a second, {scope}", rows[0].set), &ours.chain(peers).collect::<Vec<_>>())
}

fn scaling(rows: &[Row]) -> Option<String> {
    let curve = |rows: &[Row]| {
        let speed = |row: &Row| row.whole_job.as_ref().map(|laps| laps.puzzles_per_second);
        let points = rows.iter().map(|row| Some((row.label.threads as f64, speed(row)? / speed(&rows[0])?)));
        Some((
            format!("{}, {}", rows[0].label.engine_and_simd(), rows[0].label.mode),
            points.collect::<Option<_>>()?,
        ))
    };
    let groups = rows.chunk_by(|a, b| a.label.differs_only_in_threads(&b.label));
    let series: Vec<_> = groups.filter(|rows| rows.len() > 1).filter_map(curve).collect();
    (!series.is_empty())
        .then(|| scaling_curves(&format!("{}: speed-up by threads (dashed: ideal)", rows[0].set), &series))
}

struct Table {
    title: &'static str,
    /// How many columns hold names, and are aligned left.
    names: usize,
    /// The header comes first.
    rows: Vec<Vec<String>>,
}

fn tables(results: &Results) -> Vec<Table> {
    let ours = |title, pick: fn(&Row) -> &Option<Samples>, figures: fn(&Row, &Samples) -> Cells| {
        let row = |row: &Row| {
            let (laps, label) = (pick(row).as_ref()?, &row.label);
            let names =
                [("set", row.set.clone()), ("engine", label.engine_and_simd()), ("mode", label.mode.clone())];
            let last =
                [("guesses", rounded(row.guesses_per_puzzle)), ("vs baseline", ratio(laps.against_baseline))];
            Some(names.into_iter().chain(figures(row, laps)).chain(last).collect())
        };
        Table::new(title, 3, results.rows.iter().filter_map(row).collect())
    };
    let peers = results.peers.iter().map(|peer| {
        vec![
            ("set", peer.set.clone()),
            ("command", peer.command.clone()),
            ("against", peer.ours.to_string()),
            ("puzzles", grouped(peer.puzzles as u64)),
            ("their puzzles/s", rounded(peer.their_job.puzzles_per_second)),
            ("our puzzles/s", rounded(peer.our_job.puzzles_per_second)),
            ("our speed", ratio(peer.speed_ratio)),
        ]
    });
    let tables = [
        ours("Solving alone, in memory (times and guesses are per puzzle)", |row| &row.solving, throughput),
        ours("Whole job: reading, solving and formatting", |row| &row.whole_job, throughput),
        ours("Latency: one puzzle at a time", |row| &row.latency, latency),
        Table::new("Other solvers, whole job on the same file", 3, peers.collect()),
    ];
    tables.into_iter().flatten().collect()
}

/// Headings and their values.
type Cells = Vec<(&'static str, String)>;

fn throughput(row: &Row, laps: &Samples) -> Cells {
    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
    vec![
        ("threads", row.label.threads.to_string()),
        ("puzzles/s", rounded(laps.puzzles_per_second)),
        ("min", duration(laps.min / row.puzzles as f64)),
        ("median", duration(laps.median / row.puzzles as f64)),
        ("spread", format!("±{}", percent(laps.spread))),
        ("scaling", laps.scaling_efficiency.map(percent).unwrap_or_default()),
    ]
}

fn latency(_: &Row, each: &Samples) -> Cells {
    let percentiles = [("min", 0.0), ("p50", 50.0), ("p90", 90.0), ("p99", 99.0), ("max", 100.0)];
    percentiles.iter().map(|&(name, percent)| (name, duration(each.percentile(percent)))).collect()
}

fn ratio(ratio: Option<Ratio>) -> String {
    ratio
        .map(|ratio| format!("{}× ± {}", rounded(ratio.value), rounded(ratio.uncertainty)))
        .unwrap_or_default()
}

impl Table {
    /// Columns without any value are left out, and so is a table without rows.
    fn new(title: &'static str, names: usize, rows: Vec<Cells>) -> Option<Table> {
        let used: Vec<usize> = (0..rows.first()?.len())
            .filter(|&at| at < names || rows.iter().any(|row| !row[at].1.is_empty()))
            .collect();
        let header = used.iter().map(|&at| rows[0][at].0.to_owned()).collect();
        let values = rows.iter().map(|row| used.iter().map(|&at| printable(&row[at].1)).collect());
        Some(Table { title, names, rows: std::iter::once(header).chain(values).collect() })
    }

    fn to_text(&self) -> String {
        let width = |at: usize| self.rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
        let cell = |(at, text): (usize, &String)| {
            if at < self.names { format!("{text:<0$}", width(at)) } else { format!("{text:>0$}", width(at)) }
        };
        self.rows
            .iter()
            .map(|row| {
                row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
            })
            .collect()
    }

    fn to_html(&self) -> String {
        let row = |(number, row): (usize, &Vec<String>)| {
            let tag = if number == 0 { "th" } else { "td" };
            let cell = |(at, text)| {
                format!(
                    "<{tag}{}>{}</{tag}>",
                    if at < self.names { " class=\"name\"" } else { "" },
                    escaped(text)
                )
            };
            format!("<tr>{}</tr>\n", row.iter().enumerate().map(cell).collect::<String>())
        };
        format!(
            "<div class=\"scroll\"><table class=\"figures\">\n{}</table></div>\n",
            self.rows.iter().enumerate().map(row).collect::<String>()
        )
    }
}
