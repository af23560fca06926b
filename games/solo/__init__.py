"""Playing alone or on one device: the first page, save slots and the daily deal."""
