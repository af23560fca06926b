"""How long things are kept, in days."""

ROOM_DAYS = 7
SAVE_DAYS = 400
REPLAY_DAYS = 90
