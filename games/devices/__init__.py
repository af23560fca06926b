"""One player on several devices: linking them, unlinking one, and forgetting."""
