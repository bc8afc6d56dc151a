//! Ending promptly and cleanly on Ctrl-C, SIGTERM, SIGHUP and SIGQUIT.

use super::{INTERRUPTED, console};

/// Exiting from a thread of its own works even while others are in a search or a blocked call.
fn interrupted() -> ! {
    sudomill::jobs::abandon_outputs();
    console::leave_the_bar();
    std::process::exit(INTERRUPTED.into())
}

#[cfg(unix)]
pub fn watch() -> anyhow::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    // `nohup` has us ignore the first, and a script does so with the second for a job in the background.
    let ignored = ignored_signals().unwrap_or(1 << (SIGHUP - 1));
    let heeded = [SIGHUP, SIGQUIT].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
    // Catching SIGXFSZ turns a file size limit into a write error, like a full disk.
    let mut signals = signal_hook::iterator::Signals::new(heeded.chain([SIGINT, SIGTERM, SIGXFSZ]))?;
    std::thread::Builder::new().spawn(move || {
        if signals.forever().any(|signal| signal != SIGXFSZ) {
            interrupted();
        }
    })?;
    Ok(())
}

/// A bit for each, from signal 1 up. Only Linux tells this without an unsafe call.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}

#[cfg(not(unix))]
pub fn watch() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| interrupted())?)
}
