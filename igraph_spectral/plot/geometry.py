"""Where vertices lie, and the outlines of their clusters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..graphs.network import Network
from ..runtime.arrays import Floats

Coordinates = Sequence[str] | ArrayLike | None

FULL_TURN = 360.0
_WHOLE_WORLD = 330.0
_LONGITUDES = ("longitude", "lon", "long", "lng")
_LATITUDES = ("latitude", "lat")


class Places(NamedTuple):
    """An x and a y per vertex, NaN where missing. If `geographic`, they are degrees."""

    positions: Floats
    geographic: bool


def as_places(network: Network, coordinates: Coordinates) -> Places:
    """Read coordinates from two vertex attributes or from an array."""
    given: Any = _usual_attributes(network) if coordinates is None else coordinates
    if not (isinstance(given, list | tuple) and all(isinstance(name, str) for name in given)):
        positions = as_positions(given, "coordinates")
        if positions.shape != (network.n, 2):
            raise ValueError(
                f"coordinates must be two vertex attributes' names or of shape ({network.n}, 2); "
                f"got shape {positions.shape}"
            )
        return Places(positions, geographic=False)
    if len(given) != 2 or not set(given) <= set(network.vertex_attributes()):
        raise ValueError(
            f"coordinates={given!r} must name two vertex attributes; "
            f"the graph has {network.vertex_attributes()}"
        )
    columns = pd.DataFrame({axis: network.graph.vs[name] for axis, name in enumerate(given)})
    geographic = given[0].lower() in _LONGITUDES and given[1].lower() in _LATITUDES
    return Places(as_positions(columns, "coordinates"), geographic)


def as_positions(table: Any, name: str) -> Floats:
    """Return a table of numbers as floats, with NaN for whatever is missing or infinite."""
    try:
        frame = pd.DataFrame(table).replace("", np.nan)
        positions = frame.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a table of numbers, one row each: {error}") from None
    return np.where(np.isfinite(positions), positions, np.nan)


def unwrapped(positions: Floats) -> Floats:
    """Cut the globe at the widest gap in longitude, so that the Pacific splits nothing."""
    longitudes = np.sort((positions[:, 0] + FULL_TURN / 2) % FULL_TURN - FULL_TURN / 2)
    gaps = np.diff(longitudes, prepend=longitudes[-1] - FULL_TURN)
    west = longitudes[gaps.argmax()] - gaps.max() / 2
    return np.column_stack([(positions[:, 0] - west) % FULL_TURN + west, positions[:, 1]])


def as_on_a_map(positions: Floats) -> Floats:
    """Keep a region in one piece, but leave the whole world centred as it was given."""
    region = unwrapped(positions)
    return positions if np.ptp(region[:, 0]) > _WHOLE_WORLD else region


def hull(positions: Floats, coverage: float) -> Floats:
    """Return the corners of the convex hull of the share `coverage` nearest the median.

    Fewer than three points, or points on a line, give that line's two ends.
    """
    from scipy.spatial import ConvexHull, QhullError

    distances = np.linalg.norm(positions - np.median(positions, axis=0), axis=1)
    inner = positions[
        np.argsort(distances, kind="stable")[: int(np.ceil(coverage * len(positions)))]
    ]
    try:
        return inner[ConvexHull(inner).vertices]
    except QhullError:
        return inner[np.lexsort(inner.T)[[0, -1]]]


def _usual_attributes(network: Network) -> list[str]:
    present = {name.lower(): name for name in network.vertex_attributes()}
    for choices in ((_LONGITUDES, _LATITUDES), (("x",), ("y",))):
        found = [[present[name] for name in names if name in present] for names in choices]
        if all(found):
            return [names[0] for names in found]
    raise ValueError(
        "graph has neither longitude and latitude nor x and y among its vertex attributes "
        f"{network.vertex_attributes()}; pass coordinates= as two names or an array"
    )
