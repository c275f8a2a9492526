"""Sparse kernels, operators and the eigensolver. Nothing here knows igraph."""
