"""NumPy arrays."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import Column, Table
from .lists import Form

_SYMBOLS = b".123456789ABCDEFGHIJKLMNOP".ljust(256)
_SIDES = {rows * columns for rows in range(2, 6) for columns in range(2, 13) if rows * columns <= 25}


def board_text(cells: NDArray[np.uint8]) -> bytes:
    return cells.tobytes().translate(_SYMBOLS)


class Array(Form):
    def words(self, table: Table, name: str) -> Any:
        words, codes = table.arrays(name)
        return np.array(words, dtype=object)[codes]

    def numbers(self, table: Table, name: str) -> Any:
        return table.arrays(name)


class StringArray(Array):
    def column(self) -> Column:
        if self.value.dtype.kind not in "SU":
            return super().column()
        try:
            fixed = np.ascontiguousarray(np.ma.filled(self.value, "").astype("S"))
        except UnicodeEncodeError:
            return super().column()
        lengths = np.char.str_len(fixed)
        offsets = np.zeros(len(fixed) + 1, np.int64)
        np.cumsum(lengths, out=offsets[1:])
        padded = fixed.view(np.uint8).reshape(len(fixed), fixed.itemsize)
        return Column.of_texts(padded[np.arange(fixed.itemsize) < lengths[:, None]], offsets)

    def boards(self, table: Table, name: str) -> Any:
        if self.value.dtype.kind == "O":
            return np.array(table.list(name), dtype=object)
        cells, present = table.arrays(name)
        texts = np.where(present, np.frombuffer(board_text(cells), f"S{table.cells}"), b"")
        return texts if self.value.dtype.kind == "S" else texts.astype("U")


class NumberArray(Array):
    """Boards of shape (n, cells) or (n, side, side). A missing result is all zeros."""

    _buffer: NDArray[np.uint8] | None = None

    def column(self) -> Column:
        cells, board, missing = self.value, self.value.shape[1:], None
        side = math.isqrt(math.prod(board))
        if side not in _SIDES or board not in ((side * side,), (side, side)):
            raise ValueError(
                f"{self.name} must have the shape (n, 81) or (n, 9, 9), or that of another size of board, "
                f"not {self.value.shape}"
            )
        if type(cells) is not np.ndarray and isinstance(cells, np.ma.MaskedArray):
            # A masked cell is a blank, unless all of its board is masked.
            missing = np.asarray(np.ma.getmaskarray(cells).reshape(len(cells), side * side).all(axis=1))
            cells = cells.filled(0)
        if cells.dtype.itemsize == 1:
            cells = cells.view(np.uint8)
        elif cells.size and not 0 <= cells.min() <= cells.max() <= 127:
            # Clipping keeps a cell that is out of range so, where a cast alone could wrap it into range.
            cells = np.where(cells < 0, 127, cells.clip(0, 127))
        return Column.of_boards(np.ascontiguousarray(cells, np.uint8).reshape(-1), side, missing)

    def buffer(self) -> NDArray[np.uint8]:
        # NumPy asks for huge pages, which are much quicker to fill for the first time.
        self._buffer = np.empty(self.value.size, np.uint8)
        return self._buffer

    def boards(self, table: Table, name: str) -> Any:
        cells = table.arrays(name)[0] if self._buffer is None else self._buffer
        return cells.reshape(-1, *self.value.shape[1:]).astype(self.value.dtype, copy=False)
