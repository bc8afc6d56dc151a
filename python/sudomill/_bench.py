"""Timing the engines, and other solvers beside them."""

import json
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._collections import as_lines
from ._options import checked
from ._request import Names, Path, Paths, Summary, path_list, request

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Plan(TypedDict, total=False):
    engines: Names
    back_ends: Names
    threads: Iterable[int]
    modes: Names
    latency: bool
    against: Mapping[str, str]
    """Other solvers' shell commands, by short names."""
    repeats: int
    lap: float
    puzzles_per_lap: int | None
    seed: int
    baseline: "Path | None"
    output: "Path | None"
    """For the JSON, which can serve as a later baseline."""
    report: "Path | None"


def _run(plan: Mapping[str, Any], **sets: Any) -> Summary:
    defaults = {"engines": "sliced", "back_ends": "auto", "modes": "unique", "repeats": 5, "lap": 0.1}
    options: dict[str, Any] = {**defaults, **checked(plan, Plan)}
    options["thread_counts"] = list(options.pop("threads", (1, 0)))
    options["peers"] = list(options.pop("against", {}).items())
    results, tables, is_clean = _native.run_bench(request("bench", **sets, **options))
    return {**json.loads(results), "tables": tables, "is_clean": is_clean}


def bench(puzzles: Any = None, **plan: "Unpack[Plan]") -> Summary:
    """Times these puzzles, or the built-in sets. Returns their JSON, with "tables" and "is_clean"."""
    return _run(plan, lines=None if puzzles is None else as_lines(puzzles, None))


def bench_file(paths: Paths, **plan: "Unpack[Plan]") -> Summary:
    """The same, with a set for each file."""
    return _run(plan, inputs=path_list(paths))
