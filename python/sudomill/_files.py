"""The jobs, on files. The options are the command's flags."""

import json

from . import _native
from ._request import Path, Paths, Size, Summary, path_list, request


def run(job: str) -> Summary:
    text, messages = _native.run_on_files(job)
    return {**json.loads(text), "messages": messages}


def solve_file(
    paths: Paths,
    output: "Path | None" = None,
    *,
    format: str | None = None,
    first: bool = False,
    threads: int | None = None,
    engine: str = "sliced",
    simd: str = "auto",
    max_guesses: int | None = None,
    input_format: str = "auto",
    column: str | None = None,
    size: Size | None = None,
    cell_offset: int | None = None,
    report: "Path | None" = None,
) -> Summary:
    """Solves one file or several into `output`, or just for the summary, which it returns.

    That is what `--summary-json` holds, and under "messages" what the command says of bad records.
    """
    options = {name: value for name, value in locals().items() if name != "paths"}
    return run(request("solve", inputs=path_list(paths), **options))


def verify_file(
    paths: Paths,
    output: "Path | None" = None,
    *,
    format: str | None = None,
    duplicates: bool = False,
    minimal: bool = False,
    keep: "Path | None" = None,
    rejects: "Path | None" = None,
    threads: int | None = None,
    engine: str = "sliced",
    simd: str = "auto",
    max_guesses: int | None = None,
    input_format: str = "auto",
    column: str | None = None,
    solution_column: str | None = None,
    size: Size | None = None,
    cell_offset: int | None = None,
    report: "Path | None" = None,
) -> Summary:
    """Verifies one file or several, writes the findings to `output` if given, and returns the summary."""
    options = {name: value for name, value in locals().items() if name != "paths"}
    return run(request("verify", inputs=path_list(paths), **options))


def rate_file(
    paths: Paths,
    output: "Path | None" = None,
    *,
    format: str | None = None,
    cap: float | None = None,
    threads: int | None = None,
    input_format: str = "auto",
    column: str | None = None,
    cell_offset: int | None = None,
    report: "Path | None" = None,
) -> Summary:
    """Rates one file or several into `output`, or just for the summary, which it returns."""
    options = {name: value for name, value in locals().items() if name != "paths"}
    return run(request("rate", inputs=path_list(paths), **options))


def explain_file(
    paths: Paths,
    output: "Path | None" = None,
    *,
    format: str | None = None,
    cap: float | None = None,
    threads: int | None = None,
    input_format: str = "auto",
    column: str | None = None,
    cell_offset: int | None = None,
    report: "Path | None" = None,
) -> Summary:
    """Like `rate_file`, with a row for each step. A `report` draws those of the first puzzles."""
    options = {name: value for name, value in locals().items() if name != "paths"}
    return run(request("explain", inputs=path_list(paths), **options))
