"""Greedy multilevel refinement: one engine and its objectives."""
