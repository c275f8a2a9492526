"""Worked examples, and the script that runs them."""
