"""Strings as Python objects."""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import Column, Table


def _is_missing(item: Any) -> bool:
    if item is None or item is np.ma.masked or (isinstance(item, float | np.floating) and math.isnan(item)):
        return True
    pandas = sys.modules.get("pandas")
    return pandas is not None and (item is pandas.NA or item is pandas.NaT)


class Form:
    """A list of strings. `None` is a missing puzzle, and comes back for a missing result."""

    rows: NDArray[np.int64] | None = None

    def __init__(self, value: Any, name: str) -> None:
        self.value = value
        self.name = name

    def column(self) -> Column:
        return Column.of_items(self.value, self._encode)

    def buffer(self) -> NDArray[np.uint8] | None:
        """Memory for one board a puzzle, which `boards` then gives back."""
        return None

    def _encode(self, item: Any) -> bytes:
        if isinstance(item, str):
            return item.encode(errors="replace")
        if isinstance(item, bytes):
            return item
        if _is_missing(item):
            return b""
        hint = "; for boards of numbers, pass a NumPy array" if isinstance(item, list | int) else ""
        raise TypeError(f"{self.name} must hold strings, not {type(item).__name__}{hint}")

    def take_rows(self, table: Table) -> NDArray[np.int64]:
        """For a job that drops or repeats puzzles, the index of each row's. Call it before the results."""
        rows: NDArray[np.int64] = table.arrays("record")
        self.rows = rows
        return rows

    def boards(self, table: Table, name: str) -> Any:
        return table.list(name)

    def words(self, table: Table, name: str) -> Any:
        return table.list(name)

    def numbers(self, table: Table, name: str) -> Any:
        return table.list(name)


class String(Form):
    """One puzzle, whose results are single values."""

    def boards(self, table: Table, name: str) -> Any:
        return table.list(name)[0]

    words = numbers = boards
