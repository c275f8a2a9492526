"""Draw docs/images/clusters.png: python -m notebooks.readme_picture"""

import io
from pathlib import Path

from matplotlib.figure import Figure

import igraph_spectral as igs

from .pictures import shrink_png
from .referrals import synthetic_referrals

TARGET = Path(__file__).parents[1] / "docs" / "images" / "clusters.png"
K = 10


def main():
    graph = igs.largest_component(synthetic_referrals())
    partitions = {
        "Plain normalized Laplacian": igs.spectral_clustering(graph, K, method="symmetric"),
        "igraph_spectral": igs.spectral_clustering(graph, K),
    }
    figure = Figure(figsize=(10, 3.5), layout="compressed")
    for panel, (title, partition) in zip(figure.subplots(1, 2), partitions.items(), strict=True):
        igs.plot.cluster_map(graph, partition, coverage=0, labels=False, ax=panel)
        panel.get_legend().remove()
        panel.set_axis_off()
        panel.set_title(f"{title}: modularity {partition.modularity:.2f}")
    figure.supxlabel(
        f"{K} spectral clusters of a synthetic network of {graph.vcount():,} places",
        size="medium",
        color="dimgrey",
    )
    picture = io.BytesIO()
    figure.savefig(picture, dpi=140, bbox_inches="tight")
    TARGET.write_bytes(shrink_png(picture))


if __name__ == "__main__":
    main()
