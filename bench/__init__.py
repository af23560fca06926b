"""Benchmarks and measurements. None of this ships in the package."""
