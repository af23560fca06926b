"""Rooms for two: invitations, friends, strangers, and moving a seat."""
