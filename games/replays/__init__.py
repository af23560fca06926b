"""Finished rounds: the coach, the charts and a browser's history."""
