"""The forms that puzzles come in, and giving results back in the same form.

Only lists and object columns have a Python object for each puzzle; the others move as buffers.
pandas, Polars and Arrow are never imported here unless the caller passed one of their columns.
"""

import math
import sys
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bytes: TypeAlias = NDArray[np.uint8]
Flags: TypeAlias = NDArray[np.bool_]
# The bytes, and either the offsets of strings or the side of boards.
Column: TypeAlias = tuple[Bytes, NDArray[np.int64] | None, int]

_SYMBOLS = b".123456789ABCDEFGHIJKLMNOP".ljust(256)
_SIDES = {rows * columns for rows in range(2, 6) for columns in range(2, 13) if rows * columns <= 25}


def _texts(data: bytes | Bytes, lengths: Any) -> Column:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return np.frombuffer(data, np.uint8), offsets, 0


def spell(cells: Bytes) -> bytes:
    return cells.tobytes().translate(_SYMBOLS)


class Form:
    """A list of strings. `None` is a missing puzzle, and comes back for a missing result."""

    def __init__(self, value: Any, name: str) -> None:
        self.value = value
        self.name = name

    def column(self) -> Column:
        encoded = [self._encode(item) for item in self.value]
        return _texts(b"".join(encoded), [len(item) for item in encoded])

    def room(self) -> Bytes | None:
        """Memory for one board a puzzle, if their size is known."""
        return None

    def _encode(self, item: Any) -> bytes:
        if isinstance(item, str):
            return item.encode(errors="replace")
        if isinstance(item, bytes):
            return item
        if item is None or (isinstance(item, float) and math.isnan(item)):
            return b""
        hint = "; for boards of numbers, pass a NumPy array" if isinstance(item, list | int) else ""
        raise TypeError(f"{self.name} must hold strings, not {type(item).__name__}{hint}")

    def boards(self, cells: Bytes, present: Flags) -> Any:
        """`cells` has a row for each board."""
        text, size = spell(cells).decode(), cells.shape[1]
        return [
            text[at * size : (at + 1) * size] if there else None for at, there in enumerate(present.tolist())
        ]

    def words(self, words: Sequence[str], codes: NDArray[np.uint32]) -> Any:
        return self.numbers(np.array(words, dtype=object)[codes])

    def numbers(self, numbers: NDArray[Any]) -> Any:
        return numbers.tolist()


class _String(Form):
    def boards(self, cells: Bytes, present: Flags) -> Any:
        return super().boards(cells, present)[0]

    def numbers(self, numbers: NDArray[Any]) -> Any:
        return numbers.tolist()[0]


class _StringArray(Form):
    def column(self) -> Column:
        if self.value.dtype.kind not in "SU":
            return super().column()
        try:
            fixed = np.ascontiguousarray(self.value.astype("S"))
        except UnicodeEncodeError:
            return super().column()
        lengths = np.char.str_len(fixed)
        padded = fixed.view(np.uint8).reshape(len(fixed), fixed.itemsize)
        return _texts(padded[np.arange(fixed.itemsize) < lengths[:, None]], lengths)

    def boards(self, cells: Bytes, present: Flags) -> Any:
        if self.value.dtype.kind == "O":
            return np.array(super().boards(cells, present), dtype=object)
        texts = np.where(present, np.frombuffer(spell(cells), f"S{cells.shape[1]}"), b"")
        return texts if self.value.dtype.kind == "S" else texts.astype("U")

    def numbers(self, numbers: NDArray[Any]) -> Any:
        return numbers


class _NumberArray(Form):
    """Boards of shape (n, cells) or (n, side, side). A missing result is all zeros."""

    def column(self) -> Column:
        board = self.value.shape[1:]
        side = math.isqrt(math.prod(board))
        if side not in _SIDES or board not in ((side * side,), (side, side)):
            raise ValueError(
                f"{self.name} must have the shape (n, 81) or (n, 9, 9), or that of another size of board, "
                f"not {self.value.shape}"
            )
        # Clipping keeps a cell that is out of range so, where a cast alone could wrap it into range.
        cells = (
            self.value
            if self.value.dtype == np.uint8
            else np.where(self.value < 0, 127, self.value.clip(0, 127))
        )
        return np.ascontiguousarray(cells, np.uint8).reshape(-1), None, side

    def room(self) -> Bytes:
        # NumPy asks for huge pages, which are much quicker to fill for the first time.
        return np.empty(self.value.size, np.uint8)

    def boards(self, cells: Bytes, present: Flags) -> Any:
        return cells.reshape(len(cells), *self.value.shape[1:]).astype(self.value.dtype, copy=False)

    def numbers(self, numbers: NDArray[Any]) -> Any:
        return numbers


class _Arrow(Form):
    def column(self) -> Column:
        import pyarrow as pa

        kind = self.value.type.value_type if pa.types.is_dictionary(self.value.type) else self.value.type
        if not self._is_text(kind) and not pa.types.is_null(kind):
            raise TypeError(f"{self.name} must be a column of strings, not of {self.value.type}")
        array = self.value.cast(pa.large_string()).fill_null("")
        if isinstance(array, pa.ChunkedArray):
            array = array.combine_chunks()
        if len(array) == 0:
            return _texts(b"", [])
        _, offsets, data = array.buffers()
        starts = np.frombuffer(offsets, np.int64, len(array) + 1, 8 * array.offset)
        return np.frombuffer(data or b"", np.uint8), starts, 0

    @staticmethod
    def _is_text(kind: Any) -> bool:
        return str(kind) in ("string", "large_string", "string_view")

    def _like_input(self, array: Any) -> Any:
        import pyarrow as pa

        return pa.chunked_array([array]) if isinstance(self.value, pa.ChunkedArray) else array

    def boards(self, cells: Bytes, present: Flags) -> Any:
        import pyarrow as pa

        offsets = np.arange(len(cells) + 1, dtype=np.int64) * cells.shape[1]
        buffers = [np.packbits(present, bitorder="little"), offsets, spell(cells)]
        array = pa.Array.from_buffers(pa.large_string(), len(cells), [pa.py_buffer(part) for part in buffers])
        fits = self._is_text(self.value.type) and cells.size < 2**31
        return self._like_input(array.cast(self.value.type) if fits else array)

    def words(self, words: Sequence[str], codes: NDArray[np.uint32]) -> Any:
        import pyarrow as pa

        return self._like_input(pa.array(words, pa.string()).take(codes))

    def numbers(self, numbers: NDArray[Any]) -> Any:
        import pyarrow as pa

        return self._like_input(pa.array(numbers))


class _Polars(Form):
    """Through one long string, so that Arrow need not be installed."""

    def column(self) -> Column:
        import polars as pl

        if self.value.dtype not in (pl.String, pl.Categorical, pl.Enum, pl.Null):
            raise TypeError(f"{self.name} must be a column of strings, not of {self.value.dtype}")
        texts = self.value.cast(pl.String).fill_null("")
        return _texts(texts.str.join("").item().encode(), texts.str.len_bytes().to_numpy())

    def boards(self, cells: Bytes, present: Flags) -> Any:
        import polars as pl

        texts = pl.Series(self.value.name, np.frombuffer(spell(cells), f"S{cells.shape[1]}")).cast(pl.String)
        return texts.scatter(np.flatnonzero(~present), None)

    def words(self, words: Sequence[str], codes: NDArray[np.uint32]) -> Any:
        import polars as pl

        return pl.Series(self.value.name, words, pl.String).gather(codes)

    def numbers(self, numbers: NDArray[Any]) -> Any:
        import polars as pl

        return pl.Series(self.value.name, numbers)


class _Pandas(Form):
    """Results keep the index, with each label repeated if there are several for a puzzle."""

    def __init__(self, value: Any, name: str) -> None:
        super().__init__(value, name)
        if getattr(value.dtype, "storage", "").startswith("pyarrow"):
            import pyarrow as pa

            self.inner: Form = _Arrow(pa.array(value.array), name)
        elif value.dtype.kind in "iufb" and value.notna().any():
            raise TypeError(
                f"{name} must be a column of strings, not of {value.dtype}; read it with dtype=str"
            )
        else:
            self.inner = Form(value.astype(object).where(value.notna(), None), name)

    def column(self) -> Column:
        return self.inner.column()

    def _series(self, values: Any, dtype: Any = None) -> Any:
        import pandas as pd

        index = self.value.index
        if len(values) != len(index):
            index = index.repeat(len(values) // len(index))
        return pd.Series(values, index=index, name=self.value.name, dtype=dtype)

    def boards(self, cells: Bytes, present: Flags) -> Any:
        import pandas as pd

        texts, dtype = self.inner.boards(cells, present), self.value.dtype
        if not isinstance(self.inner, _Arrow):
            return self._series(texts, dtype if isinstance(dtype, pd.StringDtype) else object)
        return self._series(dtype.__from_arrow__(texts))

    def numbers(self, numbers: NDArray[Any]) -> Any:
        return self._series(numbers, numbers.dtype)


def _is_instance(value: Any, module: str, *names: str) -> bool:
    return module in sys.modules and isinstance(
        value, tuple(getattr(sys.modules[module], name) for name in names)
    )


def form_of(value: Any, name: str, *, several_each: bool = False) -> Form:
    """`several_each` says that there may be several results for each puzzle."""
    if isinstance(value, str):
        return Form([value], name) if several_each else _String([value], name)
    if isinstance(value, list | tuple):
        return Form(value, name)
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "iu":
            return _NumberArray(value, name)
        if value.dtype.kind not in "SUOT":
            raise TypeError(f"{name} must hold integers or strings, not {value.dtype}")
        if value.ndim != 1:
            raise ValueError(f"{name} as strings must have the shape (n,), not {value.shape}")
        return _StringArray(value, name)
    if _is_instance(value, "pandas", "Series"):
        return _Pandas(value, name)
    if _is_instance(value, "polars", "Series"):
        return _Polars(value, name)
    if _is_instance(value, "pyarrow", "Array", "ChunkedArray"):
        return _Arrow(value, name)
    raise TypeError(
        f"{name} must be a string, a list of strings, a NumPy array, or a pandas, Polars or Arrow column, "
        f"not {type(value).__name__}"
    )
