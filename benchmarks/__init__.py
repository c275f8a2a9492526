"""Side-by-side measurements of the public API. See docs/benchmarks.md."""
