"""What became of the runs of `apply`."""
