"""What the benchmarks of the search strategies share."""
