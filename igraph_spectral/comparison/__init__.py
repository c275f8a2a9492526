"""Methods side by side: the baselines, and `compare`."""
