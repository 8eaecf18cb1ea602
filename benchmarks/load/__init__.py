"""A whole event, driven through a real server. docs/benchmarks/load.md has the method."""
