"""What an objective gives the engine: sums per cluster, with a gain and an update.

A ledger is a named tuple of arrays whose class has the methods of `Ledger`. Kernels call them
through `gain` and `update`, which numba resolves by the ledger's type. So the engine is written
once, only the objectives in use are compiled, and, unlike function arguments, this can be cached.
"""

from typing import Any, NamedTuple, Protocol

from numba.extending import overload

from ..linalg.quotient import Index, Tally
from ..runtime.compilation import Function


class Visit(NamedTuple):
    """A vertex that has been taken out of its cluster, and its ties to the clusters."""

    sent: float
    received: float
    strength: float
    size: float
    loop: float
    links: Tally
    linked: int  # how many clusters `links` lists


class Ledger(Protocol):
    """The sums that one objective keeps."""

    def gain(self, visit: Visit, cluster: Index, bar: float) -> float:
        """Return what putting the vertex into `cluster` adds, up to a term the same for all.

        A gain that is sure not to pass `bar` need not be computed, and may be given as `bar`.
        """

    def update(self, visit: Visit, cluster: Index, sign: float) -> None:
        """Put the vertex into `cluster` (`sign` 1), or take it out (`sign` −1)."""

    def steps(self, visit: Visit) -> int:
        """Return the work of one `gain`, where reading an edge is 1."""


def _by_ledger_type(function: Function) -> Function:
    """Let kernels call `function`, as the method of that name in its first argument's class."""
    options: Any = {"forceinline": True, "error_model": "numpy", "_nrt": False}

    @overload(function, jit_options=options, strict=False)
    def _choose(ledger: Any, *_: Any) -> Any:
        return getattr(ledger.instance_class, function.__name__)

    return function


@_by_ledger_type
def gain(ledger: Ledger, visit: Visit, cluster: Index, bar: float) -> float:
    """Call `Ledger.gain`."""
    return ledger.gain(visit, cluster, bar)


@_by_ledger_type
def update(ledger: Ledger, visit: Visit, cluster: Index, sign: float) -> None:
    """Call `Ledger.update`."""
    ledger.update(visit, cluster, sign)


@_by_ledger_type
def steps(ledger: Ledger, visit: Visit) -> int:
    """Call `Ledger.steps`."""
    return ledger.steps(visit)
