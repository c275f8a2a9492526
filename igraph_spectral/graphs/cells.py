"""The network of an AnnData's cells."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import igraph as ig

from ..linalg.csr import Csr
from .anndata_graphs import copy_of_obs
from .network import Network, SignedMatrixNetwork

if TYPE_CHECKING:
    import pandas as pd


class _CellNetwork(SignedMatrixNetwork):
    """An AnnData's graph and `obs`. It keeps no hold on the AnnData, which is large and changes."""

    def __init__(self, adjacency: Csr, obs: "pd.DataFrame", *, directed: bool) -> None:
        super().__init__(adjacency, directed=directed)
        self._obs, self.identities = obs, {"name": obs.index.tolist()}

    @cached_property
    def graph(self) -> ig.Graph:
        graph = super().graph
        for name in self._obs:
            graph.vs[name] = self._as_list(name)
        return graph

    def vertex_attributes(self) -> list[str]:
        return self._obs.columns.tolist()

    def vertex_values(self, name: str) -> Sequence[Any]:
        column = self._obs[name]  # Categories keep their order, and are never taken for amounts.
        return column.array if column.dtype == "category" else self._as_list(name)

    def table_index(self) -> "pd.Index":
        return self._obs.index.copy()  # So that a column can be assigned to `obs`.

    def _as_list(self, name: str) -> list[Any]:
        column = self._obs[name]
        return column.astype(object).where(column.notna(), None).tolist()


def with_cells(network: Any, adata: Any) -> Network:
    """Give the network of a matrix an AnnData's names and `obs`."""
    return _CellNetwork(network.given, copy_of_obs(adata), directed=network.directed)
