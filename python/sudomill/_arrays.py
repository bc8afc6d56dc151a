"""The jobs, on puzzles in memory.

`puzzles` is one string, a list of strings, a NumPy array of shape (n, 81) or (n, 9, 9) with 0 for a
blank, or a pandas, Polars or Arrow column of strings. A bad puzzle gets a status, not an exception.
`threads` is one for each core by default, and `size` is the side of the boards if it cannot be told.
"""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _native
from ._forms import Bytes, Form, form_of
from ._request import Summary, request, whole_number
from ._results import Augmented, Counted, Finding, Generated, Scored, Solved, Verified

_STATUSES = ["unique", "multiple", "unsolvable", "invalid", "malformed", "gave-up"]


class _Table:
    """A finished job's columns."""

    def __init__(self, job: str, room: Bytes | None = None, **forms: Form | None) -> None:
        columns = [(name, *form.column()) for name, form in forms.items() if form is not None]
        summary, self.side, self.columns = _native.run_on_columns(job, columns, room)
        self.summary: Summary = json.loads(summary)
        self.room = room

    def boards(self, name: str, form: Form) -> Any:
        cells, present = self.columns[name]
        cells = cells if self.room is None else self.room
        return form.boards(cells.reshape(-1, self.side**2), present)

    def words(self, name: str, form: Form) -> Any:
        return form.words(*self.columns[name])

    def texts(self, name: str) -> list[str]:
        words, codes = self.columns[name]
        return [words[code] for code in codes.tolist()]


def solve(
    puzzles: Any,
    *,
    first: bool = False,
    threads: int | None = None,
    engine: str = "sliced",
    simd: str = "auto",
    max_guesses: int | None = None,
    size: int | None = None,
) -> Solved:
    """Solves each puzzle, and proves its solution unique unless `first` is set."""
    form = form_of(puzzles, "puzzles")
    job = request(
        "solve", first=first, threads=threads, engine=engine, simd=simd, max_guesses=max_guesses, size=size
    )
    table = _Table(job, form.room(), puzzle=form)
    return Solved(
        solutions=table.boards("solution", form),
        status=table.words("status", form),
        guesses=form.numbers(table.columns["guesses"]),
        summary=table.summary,
    )


def count(
    puzzles: Any,
    limit: int = 1000,
    *,
    threads: int | None = None,
    engine: str = "sliced",
    simd: str = "auto",
    max_guesses: int | None = None,
    size: int | None = None,
) -> Counted:
    """Counts each puzzle's solutions, up to `limit`."""
    form = form_of(puzzles, "puzzles")
    job = request(
        "count", limit=limit, threads=threads, engine=engine, simd=simd, max_guesses=max_guesses, size=size
    )
    table = _Table(job, puzzle=form)
    return Counted(
        counts=form.numbers(table.columns["count"]),
        capped=form.numbers(table.columns["capped"] == 1),
        status=table.words("status", form),
        summary=table.summary,
    )


def _finding(line: int, finding: str, detail: str) -> Finding:
    """The job counts lines from 1, and Python counts from 0."""
    if finding == "duplicate":
        detail = f"it repeats index {int(detail.rpartition(':')[2]) - 1}"
    return Finding(index=line - 1, finding=finding, detail=detail)


def verify(
    puzzles: Any,
    solutions: Any = None,
    *,
    duplicates: bool = False,
    minimal: bool = False,
    threads: int | None = None,
    max_guesses: int | None = None,
    size: int | None = None,
) -> Verified:
    """Finds the puzzles without exactly one solution, and the wrong ones among `solutions`."""
    form = form_of(puzzles, "puzzles")
    job = request(
        "verify", duplicates=duplicates, minimal=minimal, threads=threads, max_guesses=max_guesses, size=size
    )
    table = _Table(job, puzzle=form, solution=None if solutions is None else form_of(solutions, "solutions"))
    rows = zip(table.columns["line"].tolist(), table.texts("finding"), table.texts("detail"), strict=True)
    findings = [_finding(*row) for row in rows]
    ok = np.ones(table.summary["records"], bool)
    codes = np.zeros(len(ok), np.uint32)
    for found in findings:
        ok[found.index] = False
        if found.finding in _STATUSES:
            codes[found.index] = _STATUSES.index(found.finding)
    return Verified(
        ok=form.numbers(ok), status=form.words(_STATUSES, codes), findings=findings, summary=table.summary
    )


def canon(puzzles: Any, *, threads: int | None = None, size: int | None = None) -> Any:
    """The minlex form of each 4x4 or 9x9 puzzle, which equivalent puzzles share."""
    form = form_of(puzzles, "puzzles")
    return _Table(request("canon", threads=threads, size=size), puzzle=form).boards("canonical", form)


def augment(
    puzzles: Any,
    solutions: Any = None,
    *,
    copies: int = 1,
    seed: int = 0,
    threads: int | None = None,
    size: int | None = None,
) -> Augmented:
    """`copies` of each puzzle under random symmetries, and of its solution under the same ones."""
    form = form_of(puzzles, "puzzles", several_each=copies != 1)
    solved = None if solutions is None else form_of(solutions, "solutions", several_each=copies != 1)
    table = _Table(
        request("augment", copies=copies, seed=seed, threads=threads, size=size), puzzle=form, solution=solved
    )
    return Augmented(
        puzzles=table.boards("puzzle", form),
        solutions=None if solved is None else table.boards("solution", solved),
        summary=table.summary,
    )


def score(
    puzzles: Any,
    predictions: Any,
    *,
    groups: Iterable[Any] | None = None,
    threads: int | None = None,
    max_guesses: int | None = None,
    size: int | None = None,
) -> Scored:
    """Grades predictions by the rules, so that any valid solution is right. `groups` labels each."""
    form = form_of(puzzles, "puzzles")
    labels = None if groups is None else Form([str(label) for label in groups], "groups")
    job = request("score", group_by=labels and "group", threads=threads, max_guesses=max_guesses, size=size)
    table = _Table(job, puzzle=form, prediction=form_of(predictions, "predictions"), group=labels)
    figures = {name: table.summary[name] for name in ("correct", "share_correct", "cell_accuracy", "groups")}
    return Scored(verdict=table.words("verdict", form), summary=table.summary, **figures)


def _fewest_and_most(clues: Any) -> list[int]:
    ends = [clues, clues] if np.ndim(clues) == 0 else clues
    if isinstance(clues, str | range) or len(ends) != 2:
        raise TypeError(f"clues must be a number, or a pair such as (28, 32), not {clues!r}")
    return [whole_number("clues", end, 0) for end in ends]


def generate(
    count: int,
    *,
    seed: int = 0,
    clues: int | tuple[int, int] | None = None,
    symmetry: str = "none",
    min_guesses: int = 0,
    size: int = 9,
    threads: int | None = None,
    as_array: bool = False,
) -> Generated:
    """Distinct puzzles with one solution each, minimal unless `clues` is a number or a (fewest, most) pair.

    They come as lists of strings, or with `as_array` as `uint8` arrays of shape (count, cells).
    """
    job = request(
        "generate",
        count=count,
        seed=seed,
        clues=None if clues is None else _fewest_and_most(clues),
        symmetry=symmetry,
        min_guesses=min_guesses,
        size=size,
        threads=threads,
    )
    table = _Table(job)
    form = form_of(np.empty((0, table.side**2), np.uint8) if as_array else [], "puzzles")
    return Generated(
        puzzles=table.boards("puzzle", form),
        solutions=table.boards("solution", form),
        guesses=form.numbers(table.columns["guesses"]),
        summary=table.summary,
    )
