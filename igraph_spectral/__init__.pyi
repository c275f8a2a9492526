"""The public names. The package reads this file and imports each on first use."""

from . import plot as plot
from .communities import find_communities as find_communities
from .comparison.compare import compare as compare
from .comparison.result import Comparison as Comparison
from .comparison.sweep import sweep as sweep
from .estimator import SpectralCommunities as SpectralCommunities
from .graphs.description import Description as Description
from .graphs.description import describe as describe
from .graphs.export import adjacency as adjacency
from .graphs.filters import filter_components as filter_components
from .graphs.filters import k_core as k_core
from .graphs.filters import largest_component as largest_component
from .graphs.planted import planted_partition as planted_partition
from .graphs.points import epsilon_graph as epsilon_graph
from .graphs.points import knn_graph as knn_graph
from .graphs.readers import read_graph as read_graph
from .partition import Partition as Partition
from .quality.indicator import ncut_indicator as ncut_indicator
from .quality.indicator import rayleigh_quotient as rayleigh_quotient
from .quality.scores import balance as balance
from .quality.scores import conductance as conductance
from .quality.scores import cut as cut
from .quality.scores import dcsbm_log_likelihood as dcsbm_log_likelihood
from .quality.scores import modularity as modularity
from .quality.scores import normalized_cut as normalized_cut
from .quality.scores import sbm_log_likelihood as sbm_log_likelihood
from .quality.scores import scores as scores
from .quality.scores import volumes as volumes
from .refinement.refine import refine as refine
from .spectral.bisection import bisect as bisect
from .spectral.clustering import spectral_clustering as spectral_clustering
from .spectral.coclustering import CoClustering as CoClustering
from .spectral.coclustering import co_cluster as co_cluster
from .spectral.count import estimate_k as estimate_k
from .spectral.embedding import Embedding as Embedding
from .spectral.embedding import embed as embed
from .spectral.tables import eigenvector_cuts as eigenvector_cuts
from .spectral.tables import epsilon_scan as epsilon_scan

__version__: str
