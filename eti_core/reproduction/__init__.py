"""The experiments of the two papers, and what their reports share."""
