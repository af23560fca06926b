"""The rules of Speed. No Django, clock, I/O or randomness: time and shuffles are arguments."""
