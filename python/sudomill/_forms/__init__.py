"""The forms that puzzles come in, and giving results back in the same form.

Only lists and object columns have a Python object for each puzzle; the others move as buffers.
pandas, Polars and Arrow are never imported here unless the caller passed one of their columns.
"""

import sys
from typing import Any

import numpy as np

from .._native import ArrowData
from .arrays import NumberArray, StringArray
from .columns import Arrow, Pandas, Polars, Producer
from .lists import Form, String

__all__ = ["Form", "form_of", "forms_of_pair"]

_SAMPLE_ROWS = 64


def _is_instance(value: Any, module: str, *names: str) -> bool:
    return module in sys.modules and isinstance(
        value, tuple(getattr(sys.modules[module], name) for name in names)
    )


def form_of(value: Any, name: str, *, several_each: bool = False) -> Form:
    """`several_each` says that there may be several results for each puzzle."""
    if isinstance(value, str):
        return Form([value], name) if several_each else String([value], name)
    return _column_form(value, name) or _table_forms(value, name)[0]


def forms_of_pair(puzzles: Any, solutions: Any, *, several_each: bool = False) -> tuple[Form, Form | None]:
    """Unless solutions are given, a table of puzzles may bring its own."""
    if solutions is not None:
        form = form_of(puzzles, "puzzles", several_each=several_each)
        return form, form_of(solutions, "solutions", several_each=several_each)
    if isinstance(puzzles, str):
        return form_of(puzzles, "puzzles", several_each=several_each), None
    column = _column_form(puzzles, "puzzles")
    return _table_forms(puzzles, "puzzles") if column is None else (column, None)


def _column_form(value: Any, name: str) -> Form | None:
    if isinstance(value, (list, tuple)):
        return Form(value, name)
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "iu":
            return NumberArray(value, name)
        if value.dtype.kind not in "SUOT":
            raise TypeError(f"{name} must hold integers or strings, not {value.dtype}")
        if value.ndim != 1:
            raise ValueError(f"{name} as strings must have the shape (n,), not {value.shape}")
        return StringArray(value, name)
    if _is_instance(value, "pandas", "Series"):
        return Pandas(value, name)
    if _is_instance(value, "polars", "Series"):
        return Polars(value, name)
    if _is_instance(value, "pyarrow", "Array", "ChunkedArray"):
        return Arrow(value, name)
    return None


def _table_forms(value: Any, name: str) -> tuple[Form, Form | None]:
    """The puzzles and any solutions of a table, or the one column of a producer that we do not know."""
    is_pandas = _is_instance(value, "pandas", "DataFrame")
    is_producer = hasattr(value, "__arrow_c_stream__") or hasattr(value, "__arrow_c_array__")
    # pandas converts all that it exports, and its index too.
    data = (
        ArrowData(value.head(_SAMPLE_ROWS).reset_index(drop=True) if is_pandas else value)
        if is_producer
        else None
    )
    if data is None or data.width() == 0:
        raise TypeError(
            f"{name} must be a string, a list of strings, a NumPy array, or a column or table of Arrow data, "
            f"not {type(value).__name__}{' without columns' if data else ''}"
        )
    if data.width() is None:
        return Producer(data, name), None
    if data.width() != 1 and name != "puzzles":
        raise TypeError(f"{name} must be one column, not a table of {data.width()}")

    def column(at: int) -> Form:
        if is_pandas:
            return Pandas(value.iloc[:, at], name)
        if _is_instance(value, "polars", "DataFrame"):
            return Polars(value.to_series(at), name)
        if _is_instance(value, "pyarrow", "Table", "RecordBatch"):
            return Arrow(value.column(at), name)
        return Producer(data.select(at), name)

    puzzles, solutions = (0, None) if data.width() == 1 else data.choose()
    return column(puzzles), None if solutions is None else column(solutions)
