//! The `sudomill` command.

mod args;
mod console;
mod flags;

use std::io::{ErrorKind::BrokenPipe, Write};
use std::process::ExitCode;

use clap::Parser;
use sudomill::jobs::{self, ErrorKind};

use self::args::{Cli, Command, Job};
use self::console::Console;

const ALL_WELL: u8 = 0;
const BAD_RECORDS: u8 = 1;
const FAILED: u8 = 2;
const INTERRUPTED: u8 = 130;

fn main() -> ExitCode {
    let command = Cli::parse().command;
    // What a cut-short check did not reach may have been faulty.
    let when_pipe_closes = if matches!(command, Command::Verify(_)) { FAILED } else { ALL_WELL };
    ExitCode::from(match run(command) {
        Ok(true) => ALL_WELL,
        Ok(false) => BAD_RECORDS,
        Err(error) if error.downcast_ref().map(jobs::Error::kind) == Some(ErrorKind::Io(BrokenPipe)) => {
            when_pipe_closes
        }
        Err(error) => {
            _ = writeln!(std::io::stderr(), "sudomill: {error:#}");
            FAILED
        }
    })
}

/// Returns whether all is well.
fn run(command: Command) -> anyhow::Result<bool> {
    // Exiting from the handler's thread works even while others are in a search or a blocked call.
    ctrlc::set_handler(|| {
        jobs::abandon_outputs();
        console::leave_the_bar();
        std::process::exit(INTERRUPTED.into());
    })?;
    let Job { task, settings, quiet } = command.into_job()?;
    let mut console = Console::new(quiet, &settings.output);
    let summary = jobs::run(&task, &settings, &mut console)?;
    console.finish(&sudomill::report::text(&summary));
    Ok(summary.is_clean())
}
