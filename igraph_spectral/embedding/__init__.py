"""From a graph to the leading eigenvectors of one of its matrices."""
