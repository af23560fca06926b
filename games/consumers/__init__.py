"""Sockets: parse, admit, submit, send. Presence, timers and the computer's clock."""
