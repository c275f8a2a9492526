"""A reader of pages, and a graph whose every text is markup."""

from collections import defaultdict
from html.parser import HTMLParser

import igraph as ig
import numpy as np

MARKUP = "<script>alert('$x^$')</script> & \"é\" 漢"


class Page(HTMLParser):
    """`texts` has, for each tag that occurs, the texts that follow it."""

    def __init__(self, text):
        super().__init__()
        self.texts, self.all, self.links, self._open = defaultdict(list), [], [], []
        self.feed(text)

    @property
    def headline(self):
        return self.texts["b"][0]

    def handle_starttag(self, tag, attrs):
        self._open = self.texts[tag]
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_endtag(self, tag):
        self._open = []

    def handle_data(self, data):
        if text := " ".join(data.split()):
            self._open.append(text)
            self.all.append(text)


def marked_up_graph():
    """Return three linked cliques with coordinates, and their labels."""
    graph, blocks = ig.Graph.Full(8) * 3 + [(0, 8), (9, 16)], np.arange(24) // 8
    graph.vs["name"] = [f"{MARKUP} name {vertex}" for vertex in range(24)]
    graph.vs[f"{MARKUP} heading"] = [f"{MARKUP} value {block}" for block in blocks]
    places = np.random.default_rng(0).random((2, 24)) * 4 + blocks * 5 + [[0], [40]]
    graph.vs["lon"], graph.vs["lat"] = places.tolist()
    return graph, [("<b>$x^$", "漢", "x" * 200)[block] for block in blocks]
