"""A synthetic network of referrals between zip codes. No place or patient in it is real."""

import igraph as ig
import numpy as np
from scipy.spatial import KDTree

ZIP_CODES, ENTRIES = 12_948, 338_564
_TOWNS, _CENTRES = 260, 25
_NEARBY = 250
_FRAGMENT_SIZES = [2] * 14 + [3] * 6 + [4, 4, 5, 7]
_REMOTE_AREAS, _REMOTE_SIZE = 12, 3


def synthetic_referrals(seed=0):
    """Return a directed, weighted graph with hubs, a thin periphery and small fragments.

    Zip codes crowd around towns, and refer to those that are near or large (a gravity model).
    Their positions are in the vertex attributes `x` and `y`.
    """
    rng = np.random.default_rng(seed)
    positions, sizes = _zip_codes(rng)
    tree = KDTree(positions)
    fragments, remote = _secluded_groups(tree, sizes, rng)
    secluded = np.concatenate([*fragments, *remote])
    mainland = np.setdiff1d(np.arange(ZIP_CODES), secluded)

    inside = [(a, b) for group in (*fragments, *remote) for a in group for b in group if a != b]
    nearest = KDTree(positions[mainland]).query(positions[[group[0] for group in remote]])[1]
    roads = [(group[0], end) for group, end in zip(remote, mainland[nearest], strict=True)]
    count = ENTRIES - len(inside) - len(roads)
    pairs, flows = _gravity(positions[mainland], sizes[mainland], count, rng)

    graph = ig.Graph(ZIP_CODES, [*mainland[pairs].tolist(), *inside, *roads], directed=True)
    graph.es["weight"] = [*flows.tolist(), *[12] * len(inside), *[1] * len(roads)]
    graph.vs["x"], graph.vs["y"] = positions.T.tolist()
    return graph


def _on_land(count, rng):
    """Scatter points evenly over a made-up country."""
    angle, radius = rng.uniform(0, 2 * np.pi, count), np.sqrt(rng.random(count))
    coast = 1 + 0.13 * np.sin(3 * angle + 1) + 0.09 * np.sin(5 * angle) + 0.05 * np.cos(8 * angle)
    return (radius * coast)[:, None] * np.c_[1500 * np.cos(angle), 850 * np.sin(angle)]


def _zip_codes(rng):
    """Return positions and sizes. Two in three lie in a town, and those are the larger."""
    shares = np.arange(1, _TOWNS + 1) ** -0.6
    town = rng.choice(_TOWNS, ZIP_CODES, p=shares / shares.sum())
    offsets = rng.normal(size=(ZIP_CODES, 2)) * (12 + 45 * shares[town, None])
    urban = rng.random(ZIP_CODES) < 2 / 3
    in_town = _on_land(_TOWNS, rng)[town] + offsets
    positions = np.where(urban[:, None], in_town, _on_land(ZIP_CODES, rng))
    return positions, rng.lognormal(np.where(urban, 0.8, 0), 1.0)


def _secluded_groups(tree, sizes, rng):
    """Return groups of small, neighbouring zip codes: the fragments, and the remote areas."""
    wanted = _FRAGMENT_SIZES + [_REMOTE_SIZE] * _REMOTE_AREAS
    groups, taken = [], set()
    for first in rng.permutation(np.flatnonzero(sizes < 0.3)):
        group = tree.query(tree.data[first], wanted[len(groups)])[1].tolist()
        if taken.isdisjoint(group):
            groups.append(group)
            taken.update(group)
        if len(groups) == len(wanted):
            break
    return groups[:-_REMOTE_AREAS], groups[-_REMOTE_AREAS:]


def _gravity(positions, sizes, count, rng):
    """Return the `count` largest flows, to nearby zip codes and to a few national centres."""
    n = len(positions)
    nearby = KDTree(positions).query(positions, range(2, _NEARBY + 2))[1]
    centres = np.tile(np.argsort(sizes)[-_CENTRES:], (n, 1))
    targets = np.sort(np.c_[nearby, centres], axis=1)
    sources = np.broadcast_to(np.arange(n)[:, None], targets.shape)
    distances = np.linalg.norm(positions[targets] - positions[:, None], axis=2)
    pull = sizes[targets] ** 1.5 / (distances + 10) ** 2
    pull[(np.diff(targets, prepend=-1) == 0) | (targets == sources)] = 0
    flows = sizes[:, None] ** 1.5 * pull / pull.sum(axis=1, keepdims=True)
    flows *= rng.lognormal(0, 0.7, flows.shape)
    kept = np.argpartition(flows, -count, axis=None)[-count:]
    weights = np.rint((flows.flat[kept] / flows.flat[kept].min()) ** 0.8).astype(int)
    return np.c_[sources.flat[kept], targets.flat[kept]], weights
