"""Running the site on Daphne: the listening socket, the workers, and the care of their sockets."""
