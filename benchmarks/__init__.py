"""Measurements, each run as `python -m benchmarks.NAME`. docs/methods/benchmarks.md has the results."""
