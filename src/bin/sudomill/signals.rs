//! Ending promptly and cleanly on Ctrl-C and SIGTERM.

use super::{INTERRUPTED, console};

/// Exiting from a thread of its own works even while others are in a search or a blocked call.
fn interrupted() -> ! {
    sudomill::jobs::abandon_outputs();
    console::leave_the_bar();
    std::process::exit(INTERRUPTED.into())
}

/// SIGHUP is left alone, so that `nohup` keeps working.
#[cfg(unix)]
pub fn watch() -> anyhow::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // Catching SIGXFSZ turns a file size limit into a write error, like a full disk.
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    std::thread::Builder::new().spawn(move || {
        if signals.forever().any(|signal| signal != SIGXFSZ) {
            interrupted();
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn watch() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| interrupted())?)
}
