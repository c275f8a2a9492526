"""Snapshots and dated edges, and what is refused."""

import datetime as dt

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import igraph_spectral as igs

TWO = ig.Graph.Full(5) * 2


def dated(*times):
    rows = [(f"v{a}", f"v{b}", time) for time in times for a, b in TWO.get_edgelist()]
    return pd.DataFrame(rows, columns=["source", "target", "time"])


@pytest.mark.parametrize(
    "spell",
    [
        str,
        pd.Timestamp,
        dt.date.fromisoformat,
        lambda day: f"{day}T08:30",
        np.datetime64,
        pd.Period,
    ],
)
@pytest.mark.parametrize("as_given", [lambda table: table, igs.to_graph])
def test_dates_in_any_form_give_the_same_windows(spell, as_given):
    table = dated(*map(spell, ["2024-04-30", "2024-01-31", "2024-01-01"]))
    timeline = igs.track_communities(as_given(table), window="MS")
    assert timeline.times.equals(pd.date_range("2024-01-01", "2024-04-01", freq="MS"))
    assert timeline.sizes.values.tolist() == [[5, 5], [0, 0], [0, 0], [5, 5]]
    assert [partition.graph.ecount() for partition in timeline.partitions] == [40, 0, 0, 20]


def test_time_zones_are_converted():
    table = dated("2024-03-30T23:30-02:00", "2024-03-31T12:00Z")
    assert igs.track_communities(table, window="D").times.tolist() == [
        pd.Timestamp("2024-03-31", tz="UTC")
    ]


def test_numbers_make_windows_from_the_first():
    assert igs.track_communities(dated(7, 3, 12)).times.tolist() == [3, 7, 12]
    assert igs.track_communities(dated(7, 3, 12), window=4).times.tolist() == [3, 7, 11]
    tenths = igs.track_communities(dated(0, 0.1, 0.2, 0.3), window=0.1)
    assert tenths.sizes.values.tolist() == [[5, 5]] * 4


def test_an_edge_of_no_weight_keeps_the_others_at_their_times():
    table = dated(1, 2).rename(columns={"time": "year"}).assign(calls=1)
    table.loc[table["year"].eq(1) & (table["source"] >= "v5"), "calls"] = 0
    timeline = igs.track_communities(table, time="year", weights="calls")
    assert timeline.sizes.values.tolist() == [[5, 0], [5, 5]]


def test_snapshots_of_any_kind_are_matched_by_position():
    timeline = igs.track_communities(iter([TWO, igs.adjacency(TWO), TWO.as_directed()]))
    assert timeline.to_frame()["name"].tolist() == [*range(10)] * 3
    assert igs.track_communities([nx.barbell_graph(5, 0)] * 2).k == timeline.k == 2


@pytest.mark.parametrize(
    ("usual", "odd", "message"),
    [
        ("2024-01-05", None, "has no time"),
        ("2024-01-05", "", "has no time"),
        (pd.Timestamp("2024-01-05"), pd.NaT, "has no time"),
        (1.0, np.nan, "has no time"),
        (1.0, np.inf, "inf, where the others are finite"),
        (1, "2024-01-05", "where the others are finite numbers"),
        ("2024-01-05", "03/04/2024", "'03/04/2024', which is ambiguous"),
        ("2024-01-05", 2024, "ambiguous"),
        ("2024-01-05", "today", "ambiguous"),
        ("2024-01-05T10:00+01:00", "2024-01-05T10:00", "others have a time zone"),
    ],
)
def test_a_bad_time_is_refused_with_its_row(usual, odd, message):
    table = dated(usual).assign(time=[usual] * 7 + [odd] + [usual] * 12)
    with pytest.raises(ValueError, match=f"row 107 .*{message}"):
        igs.track_communities(table.set_axis(range(100, 120)))
    with pytest.raises(ValueError, match=f"row 7 .*'v2' and 'v3'.*{message}"):
        igs.track_communities(igs.to_graph(table))


def named(*names):
    return ig.Graph(len(names), [(0, 1)], vertex_attrs={"name": list(names)})


@pytest.mark.parametrize(
    ("graphs", "options", "message"),
    [
        (dated(1), {"time": "date"}, "time='date' must name one column"),
        (TWO, {}, "must name one column or attribute"),
        (dated(1), {"window": "1D"}, "the times are numbers"),
        (dated(1), {"window": 0}, "window must be a finite number above 0"),
        (dated("2024-01-01"), {"window": 7}, "must be a pandas frequency"),
        (dated("2024-01-01"), {"window": "-1D"}, "must be a pandas frequency above 0"),
        (dated("1900-01-01", "2100-01-01"), {"window": "ms"}, "choose a wider window"),
        (dated(0, 1e18), {"window": 1}, "choose a wider window"),
        ([ig.Graph(10**6)] * 10**5, {}, "sum them into fewer"),
        ([TWO], {"window": 2}, "snapshots are steps already"),
        ([], {}, "nothing to cluster"),
        ([ig.Graph(3), ig.Graph([(0, 0)])], {}, "nothing to cluster"),
        ([TWO, named("a", "b")], {}, "snapshot 1 have names and those of 0 have none"),
        ({"May": named("a", "b", "a")}, {}, "'May' has several vertices named 'a'"),
        ({"May": TWO, "June": 5}, {}, "snapshot 'June': graph must be"),
        ("edges.csv", {}, "graphs must be a list or dict"),
        ([TWO], {"k": 11}, "k=11 is more than"),
        ([TWO], {"persistence": 1.5}, "persistence must be at most 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause(graphs, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        igs.track_communities(graphs, **options)


def test_a_step_for_each_edge_gets_a_warning():
    with pytest.warns(UserWarning, match="20 steps have too few edges.*wider window="):
        igs.track_communities(dated(0).assign(time=range(20)))


@pytest.mark.parametrize("kind", [ig.Graph.copy, ig.Graph.to_networkx])
def test_a_snapshot_without_edges_need_not_have_the_named_weights(kind):
    busy = ig.Graph.Full(5) * 2
    busy.es["hours"] = 2
    steps = [kind(step) for step in (busy, ig.Graph(10), busy)]
    assert igs.track_communities(steps, weights="hours").k == 2
