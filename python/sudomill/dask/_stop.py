"""Stopping the tasks of a run. Cancelling a future does not end a task that has begun."""

import asyncio
import contextlib
import functools
import time
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
# A task calls it every few milliseconds. It raises if the task is to end.
Poll: TypeAlias = Callable[[], None]

_PATIENCE_SECONDS = 1.0

# The runs that this worker has been told to stop, and the run of each task that it is working on.
_stopped: set[str] = set()
_running: list[str] = []


class _Stopped(Exception):
    pass


def stop(client: Any, run: str) -> None:
    """Ends the run's tasks on every worker that can be reached."""
    # Local workers share this process, and stop even if the message does not get through.
    _stopped.add(run)
    with contextlib.suppress(OSError):
        client.run(_stop_here, run, on_error="ignore")


def stoppable(run: str, task: Callable[..., T], *arguments: Any) -> T | None:
    """Calls the task with a `Poll` as its last argument. None if it is stopped: an error would be logged."""
    poll = functools.partial(_poll, run)
    _running.append(run)
    try:
        poll()
        return task(*arguments, poll)
    except _Stopped:
        return None
    finally:
        _running.remove(run)


async def _stop_here(run: str) -> None:
    """Waits for the tasks, so that their files are gone when the caller goes on."""
    _stopped.add(run)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while run in _running and time.monotonic() < deadline:
        await asyncio.sleep(0.01)


def _poll(run: str) -> None:
    if run in _stopped:
        raise _Stopped
