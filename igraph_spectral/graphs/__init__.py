"""Graphs coming in and going out: export to arrays, filters, generators and readers."""
