"""Methods side by side: baselines, comparisons and sweeps."""
