"""What the clusters of any method are, and how far to trust them."""
