"""Solves, verifies, rates and builds large Sudoku collections.

>>> import sudomill
>>> sudomill.solve("1.....3..4.....2").solutions
'1324423124133142'
"""

from ._arrays import augment, canon, count, generate, score, solve, verify
from ._files import explain_file, rate_file, solve_file, verify_file
from ._native import VERSION
from ._rating import explain, rate
from ._results import Augmented, Counted, Explained, Finding, Generated, Rated, Scored, Solved, Step, Verified

__version__ = VERSION
__all__ = [
    "Augmented",
    "Counted",
    "Explained",
    "Finding",
    "Generated",
    "Rated",
    "Scored",
    "Solved",
    "Step",
    "Verified",
    "augment",
    "canon",
    "count",
    "explain",
    "explain_file",
    "generate",
    "rate",
    "rate_file",
    "score",
    "solve",
    "solve_file",
    "verify",
    "verify_file",
]
