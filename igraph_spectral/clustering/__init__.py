"""From eigenvectors to clusters."""
