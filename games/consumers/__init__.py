"""A table's socket, the tables that are open in this process, and what all sockets share."""
