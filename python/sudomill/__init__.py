"""Solves, verifies and builds large Sudoku collections.

>>> import sudomill
>>> sudomill.solve("1.....3..4.....2").solutions
'1324423124133142'
"""

from ._arrays import augment, canon, count, generate, score, solve, verify
from ._files import solve_file, verify_file
from ._native import VERSION
from ._results import Augmented, Counted, Finding, Generated, Scored, Solved, Verified

__version__ = VERSION
__all__ = [
    "Augmented",
    "Counted",
    "Finding",
    "Generated",
    "Scored",
    "Solved",
    "Verified",
    "augment",
    "canon",
    "count",
    "generate",
    "score",
    "solve",
    "solve_file",
    "verify",
    "verify_file",
]
