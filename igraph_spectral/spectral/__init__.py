"""Spectral methods: matrices, embeddings, assignment, cuts and the number of clusters."""
