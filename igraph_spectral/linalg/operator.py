"""All that the eigensolver knows about the matrix that it decomposes."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from scipy.sparse import csr_array

from ..runtime.arrays import Floats, Indices, Offsets, Reals

Pattern = tuple[Offsets, Indices]  # Compressed rows without their values.


class Recurrence(NamedTuple):
    """One step of a three-term recurrence: out ← `alpha` (M − `shift`) block + `beta` out."""

    alpha: float = 1.0
    shift: float = 0.0
    beta: float = 0.0


PLAIN_PRODUCT = Recurrence()


def in_turn(
    block: Reals, out: Reals, steps: Sequence[Recurrence]
) -> Iterator[tuple[Reals, Reals, Recurrence]]:
    """Yield each step with the block that it reads, and the one that it writes."""
    for step in steps:
        yield block, out, step
        block, out = out, block


class Bulk(NamedTuple):
    """Where most eigenvalues lie, by the lengths of the rows of a matrix whose trace is about 0."""

    spread: float  # Their root mean square, which is that of the eigenvalues too.
    longest: float

    def below_top(self, share: float) -> float:
        """Return the place that a small share of a random graph's eigenvalues exceed (Wigner)."""
        return 2 * self.spread * (1 - (3 * math.pi / 32**0.5 * share) ** (2 / 3))

    @property
    def lower(self) -> float:
        """A guess at the least eigenvalue. On a tree it would be a bound."""
        return -2 * self.longest


class Operator(Protocol):
    """A real symmetric matrix M that multiplies blocks of vectors.

    The solver allocates blocks and multiplies them only through this protocol, so a matrix that
    is stored in another way, or on another device, needs no solver of its own. Only blocks are on
    that device: every other array here is in main memory.

    Attributes
    ----------
    n, entries : int
        The number of rows, and the multiplications in a product with one vector.
    lower, upper : float
        Bounds on the eigenvalues.
    rank_one : ndarray or None
        A vector u, if M is a sparse matrix plus u uᵀ.
    """

    n: int
    entries: int
    lower: float
    upper: float
    rank_one: Floats | None

    @property
    def guess(self) -> Floats:
        """A vector that resembles the leading eigenvector."""

    def require_room(self, block_bytes: float, what: str, remedy: str) -> None:
        """Raise `TooLargeError` unless blocks of so many bytes in all fit beside the matrix."""

    def first_precision(self, width: int) -> Any:
        """Return the type of the blocks to start with: float32, or float16 on the CPU."""

    def sketcher(self, width: int) -> Callable[[Reals], Reals] | None:
        """Return a linear map to short float32 blocks that nearly keeps inner products, or None."""

    def bulk(self, dtype: Any) -> Bulk | None:
        """Measure the rows while preparing products in this precision, if they tell anything."""

    def new_block(self, width: int, dtype: Any) -> Reals:
        """Return n × `width` zeros that `multiply` accepts, or refuse if they cannot fit."""

    def multiply(self, block: Reals, out: Reals, *steps: Recurrence) -> None:
        """Apply the steps to `out` and `block` in turn, in place."""

    def release(self) -> None:
        """Free what products keep, until the next one."""

    def rounding(self, dtype: Any) -> float:
        """Return the residual norm below which rounding stops all progress in this precision."""

    def dense(self) -> Floats:
        """Return the whole matrix."""

    def pattern(self) -> Pattern | None:
        """Return where the sparse part's entries are, at no cost; None if it cannot be had."""

    def sparse(self) -> csr_array:
        """Return the matrix less u uᵀ, in double precision. It must have a pattern."""
