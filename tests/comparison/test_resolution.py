import math

import pytest

from igraph_spectral.comparison.resolution import search_resolution


def search(count_at, k):
    """Return the resolution that is chosen, and the number of runs that it took."""
    tried = []
    found = search_resolution(lambda r: tried.append(r) or (count_at(r), r), k, 1.0)
    return found, len(tried)


@pytest.mark.parametrize("k", [1, 2, 9, 10, 11, 40, 80])
def test_k_is_met_from_either_side(k):
    def count_at(resolution):
        return math.ceil(10 * resolution**0.7)

    resolution, runs = search(count_at, k)
    assert count_at(resolution) == k
    assert runs <= (1 if k == 10 else 12)


def test_a_count_that_jumps_over_k_gives_the_nearer_side():
    assert search(lambda r: 10 if r > 0.3 else 1, 8)[0] > 0.3
    assert search(lambda r: 10 if r > 0.3 else 1, 2)[0] <= 0.3


def test_a_high_one_of_the_resolutions_that_give_k_is_chosen():
    assert 0.7 < search(lambda r: 16 if r > 0.9 else 2, 2)[0] <= 0.9


@pytest.mark.parametrize("k", [1, 100])
def test_the_search_ends_where_k_is_out_of_reach(k):
    assert search(lambda r: 5, k)[1] <= 20
