"""How long things are kept."""

ROOM_DAYS = 7
SAVE_DAYS = 400
REPLAY_DAYS = 90
UPGRADE_BACKUP_DAYS = 30
FORMER_SEATS_PER_ROOM = 20  # The oldest make way.
