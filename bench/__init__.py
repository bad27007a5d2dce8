"""Benchmarks: timings and long training runs, which don't belong in the tests."""
