"""Communities that respect what the caller already knows: labels, sizes and connectedness."""
