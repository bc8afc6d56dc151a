from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

VERSION: str

def run_on_columns(
    request: str,
    columns: Sequence[tuple[str, NDArray[np.uint8], NDArray[np.int64] | None, int]],
    room: NDArray[np.uint8] | None,
) -> tuple[str, int, dict[str, Any]]: ...
def run_on_files(request: str) -> tuple[str, list[str]]: ...
def plan_shards(request: str, count: int) -> list[str]: ...
def merge_summaries(summaries: Sequence[str], seconds: float) -> str: ...
def main(arguments: Sequence[str]) -> int: ...
