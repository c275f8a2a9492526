"""Scores of a partition."""
