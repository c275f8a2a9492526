"""Comparisons over a grid of graphs and settings, and the file that keeps their runs."""
