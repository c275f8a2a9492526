import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_mutual_info_score

from igraph_spectral.comparison.information import adjusted_mutual_information


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, max_size=20))
def test_small_partitions_score_as_in_scikit_learn(pairs):
    first, second = np.array(pairs).T
    expected = adjusted_mutual_info_score(first, second)
    assert adjusted_mutual_information(first, second) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("exponent", [1.5, 2, 4])
@pytest.mark.parametrize("kept", [0, 0.7])
def test_large_uneven_partitions_score_as_in_scikit_learn(exponent, kept):
    rng = np.random.default_rng(0)
    first, other = np.minimum(rng.zipf(exponent, (2, 20_000)), 150)
    second = np.where(rng.random(first.size) < kept, first, other)
    expected = adjusted_mutual_info_score(first, second)
    assert adjusted_mutual_information(first, second) == pytest.approx(expected, abs=1e-10)
