//! Standard error: the progress bar, messages and the summary.

use std::io::{IsTerminal, Write, stderr, stdout};
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use sudomill::jobs::{Observer, Output, Progress};

static BAR_IS_SHOWN: AtomicBool = AtomicBool::new(false);

/// Ends the bar's line, so that the shell's prompt does not land in it.
pub fn leave_the_bar() {
    if BAR_IS_SHOWN.load(Ordering::Relaxed) {
        _ = writeln!(stderr());
    }
}

pub struct Console {
    quiet: bool,
    /// `None` in a pipe.
    bar: Option<ProgressBar>,
    template: &'static str,
    /// What the bar says until some records are done.
    pub at_first: &'static str,
}

impl Console {
    pub fn new(quiet: bool, output: &Output) -> Console {
        // Results that scroll by on the same terminal show progress enough.
        let shares_terminal = *output == Output::Stdout && stdout().is_terminal();
        let bar = (!quiet && stderr().is_terminal() && !shares_terminal).then(ProgressBar::no_length);
        Console { quiet, bar, template: "", at_first: "working" }
    }

    pub fn finish(self, summary: &str) {
        let quiet = self.quiet;
        drop(self);
        if !quiet {
            _ = stderr().write_all(summary.as_bytes());
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        BAR_IS_SHOWN.store(false, Ordering::Relaxed);
    }
}

impl Observer for Console {
    fn progress(&mut self, progress: Progress) {
        let Some(bar) = &self.bar else { return };
        BAR_IS_SHOWN.store(true, Ordering::Relaxed);
        // Nothing tells how far a long count has to go.
        let template = match progress {
            Progress { total: Some(_), solutions: 0, .. } => {
                "{spinner} {wide_bar} {percent:>3}% {msg}, {eta} left"
            }
            _ => "{spinner} {msg}, {elapsed} so far",
        };
        if std::mem::replace(&mut self.template, template) != template {
            bar.set_style(
                ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
            );
        }
        bar.update(|state| {
            progress.total.into_iter().for_each(|total| state.set_len(total));
            state.set_pos(progress.done);
        });
        if progress.solutions > 0 {
            let (puzzle, solutions) = (HumanCount(progress.records + 1), HumanCount(progress.solutions));
            return bar.set_message(format!("puzzle {puzzle} has at least {solutions} solutions"));
        }
        if progress.records == 0 {
            return bar.set_message(self.at_first);
        }
        let rate = progress.records as f64 / bar.elapsed().as_secs_f64().max(1e-6);
        bar.set_message(format!("{} puzzles, {}/s", HumanCount(progress.records), HumanCount(rate as u64)));
    }

    fn message(&mut self, message: &str) {
        // A closed standard error must not end the run.
        let print = || _ = stderr().write_all(format!("{message}\n").as_bytes());
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}
