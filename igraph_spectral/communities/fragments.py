"""Keep small components from taking the clusters that the large ones need.

A detached clique holds a leading vector however small it is, and so gets a cluster of its own.
"""

import numpy as np

from ..embedding.count import count_clusters
from ..embedding.embedding import Embedding, embed_network
from ..embedding.spectrum import major_components
from ..graphs.network import MatrixNetwork, Network
from ..linalg.components import Components
from ..linalg.csr import Csr
from ..runtime.run import Run


def embed_without_displacing(network: Network, k: int, run: Run) -> Embedding:
    """Embed by default, but leave minor components only the clusters that major ones can spare."""
    embedding = embed_network(network, k, "regularized", "auto", None, run)
    components = embedding.spectrum.components
    majors = major_components(network, components, k).tolist()
    minors = [component for component in embedding.spectrum.pieces(k) if component not in majors]
    if not minors:
        return embedding
    needed = count_clusters(_edges_within(network, components, majors), run, max_k=k)
    extra = k - max(needed, len(majors))
    if len(minors) <= extra:
        return embedding
    trimmed = _edges_within(network, components, majors + minors[:extra])
    return embed_network(trimmed, k, "regularized", "auto", None, run)


def _edges_within(network: Network, components: Components, kept: list[int]) -> Network:
    """Return the network in which the vertices of all other components are isolated."""
    indptr, indices, data = network.symmetric
    stays = components.spread(np.isin(np.arange(components.sizes.size), kept))
    offsets, entries = np.r_[0, np.cumsum(np.diff(indptr) * stays)], stays[indices]
    return MatrixNetwork(Csr(offsets, indices[entries], data[entries]), directed=False)
