import signal

import igraph as ig
import pytest
from hypothesis import HealthCheck, settings

# `pytest --hypothesis-profile=long` searches far longer, from fresh seeds.
settings.register_profile(
    "quick",
    max_examples=60,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "long", settings.get_profile("quick"), max_examples=3000, derandomize=False
)


def pytest_configure(config):
    settings.load_profile(config.getoption("--hypothesis-profile") or "quick")


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A background job starts with SIGINT ignored, and its children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def karate():
    return ig.Graph.Famous("Zachary")
