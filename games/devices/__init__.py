"""One player on several devices: the second takes the first one's key."""
