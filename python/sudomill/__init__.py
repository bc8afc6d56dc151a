"""Solves, verifies, rates and builds large Sudoku collections.

>>> import sudomill
>>> sudomill.solve("1.....3..4.....2").solutions
'1324423124133142'
"""

from ._arrays import augment, canon, count, generate, score, solve, verify
from ._bench import bench, bench_file
from ._collections import convert, dedupe, minimize, neighbours, solutions, split
from ._collections import filter as filter
from ._files import (
    augment_file,
    canon_file,
    convert_file,
    count_file,
    dedupe_file,
    explain_file,
    filter_file,
    generate_file,
    minimize_file,
    neighbours_file,
    rate_file,
    score_file,
    solutions_file,
    solve_file,
    split_file,
    verify_file,
)
from ._native import VERSION
from ._rating import explain, rate
from ._results import (
    Augmented,
    Counted,
    Explained,
    Finding,
    Generated,
    Listed,
    Minimized,
    Rated,
    Scored,
    Selected,
    Solved,
    Split,
    Step,
    Verified,
)

__version__ = VERSION
# Without `filter`, so that `import *` leaves the built-in alone.
__all__ = [
    "Augmented",
    "Counted",
    "Explained",
    "Finding",
    "Generated",
    "Listed",
    "Minimized",
    "Rated",
    "Scored",
    "Selected",
    "Solved",
    "Split",
    "Step",
    "Verified",
    "augment",
    "augment_file",
    "bench",
    "bench_file",
    "canon",
    "canon_file",
    "convert",
    "convert_file",
    "count",
    "count_file",
    "dedupe",
    "dedupe_file",
    "explain",
    "explain_file",
    "filter_file",
    "generate",
    "generate_file",
    "minimize",
    "minimize_file",
    "neighbours",
    "neighbours_file",
    "rate",
    "rate_file",
    "score",
    "score_file",
    "solutions",
    "solutions_file",
    "solve",
    "solve_file",
    "split",
    "split_file",
    "verify",
    "verify_file",
]
