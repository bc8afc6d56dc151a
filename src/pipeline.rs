//! Read, work, write: in order, in bounded memory, and cancellable. It knows nothing of Sudoku.
//!
//! A fixed set of slots goes round from the reader to the workers to the writer, and back. A slot
//! is reused only after it is written, which bounds both memory and the queue that restores order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use crate::cancel::Cancel;
use crate::error::{Error, Result};

/// Whether another slot's worth of input follows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fed {
    More,
    Last,
}

/// Passes slots through `read`, `work` and `write`. Only `work` runs on several threads; it is told
/// which, from 0. The first error in input order ends the run, and so does a `Break` from `write`.
///
/// `stop` is thrown when the run ends early. `read` and `work` must watch it if they can take long.
pub(crate) fn run<Slot: Default + Send>(
    threads: usize,
    stop: &Cancel,
    mut read: impl FnMut(&mut Slot) -> Result<Fed> + Send,
    work: impl Fn(&mut Slot, usize) + Sync,
    mut write: impl FnMut(&mut Slot) -> Result<ControlFlow<()>>,
) -> Result<()> {
    // Work that was cut short must never be written.
    let mut write = |slot: &mut Slot| stop.check().and_then(|()| write(slot));
    let mut first = Slot::default();
    if read(&mut first)? == Fed::Last {
        // Starting threads would take longer than a small job itself.
        work(&mut first, 0);
        return write(&mut first).map(drop);
    }

    let pool = thread_pool(threads)?;
    let (recycle, free) = channel();
    let (finish, finished) = channel();
    let (pool, work) = (&pool, &work);
    thread::scope(|scope| {
        scope.spawn(move || {
            let spare = std::iter::repeat_with(Slot::default).take(2 * threads);
            let mut slots = spare.chain(free);
            pool.in_place_scope_fifo(|pool| {
                let mut next = Ok(Ok((first, Fed::More)));
                for number in 0.. {
                    let Ok(Ok((mut slot, fed))) = next else {
                        _ = finish.send((number, next));
                        return;
                    };
                    let finish = finish.clone();
                    pool.spawn_fifo(move |_| {
                        let worker = rayon::current_thread_index().unwrap_or(0);
                        let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut slot, worker)));
                        _ = finish.send((number, outcome.map(|()| Ok((slot, fed)))));
                    });
                    if fed == Fed::Last {
                        return;
                    }
                    let Some(mut slot) = slots.next() else { return };
                    next = catch_unwind(AssertUnwindSafe(|| read(&mut slot).map(|fed| (slot, fed))));
                }
            });
        });
        // Moved here so that leaving, even by a panic, wakes a reader that waits for a slot.
        let recycle = recycle;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            write_in_order(finished, |mut slot| write(&mut slot).inspect(|_| _ = recycle.send(slot)))
        }));
        if !matches!(outcome, Ok(Ok(ControlFlow::Continue(())))) {
            stop.cancel();
        }
        outcome.unwrap_or_else(|panic| resume_unwind(panic)).map(drop)
    })
}

/// A pool of our own, because rayon's global one does not survive a fork.
pub(crate) fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|cause| Error::usage(format_args!("cannot start {threads} threads: {cause}")))
}

type Finished<Slot> = (u64, thread::Result<Result<(Slot, Fed)>>);

fn write_in_order<Slot>(
    finished: Receiver<Finished<Slot>>,
    mut write: impl FnMut(Slot) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    let (mut early, mut next) = (BTreeMap::new(), 0);
    for (number, outcome) in finished {
        early.insert(number, outcome.unwrap_or_else(|panic| resume_unwind(panic)));
        while let Some(outcome) = early.remove(&next) {
            let (slot, fed) = outcome?;
            let flow = write(slot)?;
            if fed == Fed::Last || flow.is_break() {
                return Ok(flow);
            }
            next += 1;
        }
    }
    Err(Error::cancelled())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
    use std::time::Duration;

    use super::*;

    fn count_to(last: u64) -> impl FnMut(&mut u64) -> Result<Fed> {
        let mut next = 0;
        move |slot| {
            (*slot, next) = (next, next + 1);
            Ok(if *slot == last { Fed::Last } else { Fed::More })
        }
    }

    #[test]
    fn keeps_order_and_bounds_what_is_in_flight() {
        let (started, mut written) = (AtomicU64::new(0), Vec::new());
        let work = |slot: &mut u64, _| {
            started.fetch_add(1, SeqCst);
            thread::sleep(Duration::from_micros(*slot * 7919 % 500));
        };
        run(3, &Cancel::new(), count_to(199), work, |slot| {
            assert!(started.load(SeqCst) <= *slot + 7);
            written.push(*slot);
            Ok(ControlFlow::Continue(()))
        })
        .unwrap();
        assert_eq!(written, (0..200).collect::<Vec<_>>());
    }

    #[test]
    fn a_read_error_comes_after_what_was_read_before_it() {
        let (mut numbers, mut written) = (count_to(u64::MAX), 0);
        let read = |slot: &mut u64| {
            numbers(slot).and_then(|fed| if *slot < 9 { Ok(fed) } else { Err(Error::usage("bad")) })
        };
        let outcome = run(
            2,
            &Cancel::new(),
            read,
            |_, _| {},
            |_| {
                written += 1;
                Ok(ControlFlow::Continue(()))
            },
        );
        assert_eq!((outcome.unwrap_err().to_string().as_str(), written), ("bad", 9));
    }

    #[test]
    fn a_write_error_stops_an_endless_reader_and_busy_workers() {
        let stop = Cancel::new();
        let work = |slot: &mut u64, _| {
            while *slot > 0 && !stop.is_cancelled() {
                thread::yield_now();
            }
        };
        let outcome = run(2, &stop, count_to(u64::MAX), work, |_| Err(Error::usage("full")));
        assert_eq!(outcome.unwrap_err().to_string(), "full");
    }

    #[test]
    fn the_writer_can_end_an_endless_run() {
        let mut written = Vec::new();
        let write = |slot: &mut u64| {
            written.push(*slot);
            Ok(if *slot == 2 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        run(2, &Cancel::new(), count_to(u64::MAX), |_, _| {}, write).unwrap();
        assert_eq!(written, [0, 1, 2]);
    }

    #[test]
    #[should_panic(expected = "in a worker")]
    fn a_panic_reaches_the_caller() {
        _ = run(
            2,
            &Cancel::new(),
            count_to(u64::MAX),
            |slot, _| assert!(*slot != 5, "in a worker"),
            |_| Ok(ControlFlow::Continue(())),
        );
    }
}
