"""A socket's admission, without the socket."""

from games.consumers.admission import Visitor, admit


def admitted(connection, player, mode, code="", address=""):
    """Through the database's part of a socket, in this process."""
    return admit(Visitor("worker", f"worker.{connection}", player, address, mode, code))
