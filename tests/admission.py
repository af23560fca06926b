from games.consumers import presence
from games.consumers.admission import Visitor, admit_to_rooms, admit_to_save_slot
from games.engine.table import Mode
from games.models import Connection


def admitted(connection, player, mode, code="", address=""):
    """Through the database's part of a socket, in this process."""
    visitor = Visitor(worker="worker", device=player, player=player, address=address, mode=mode, code=code)
    admission = admit_to_rooms([visitor])[0] if mode is Mode.ONLINE else admit_to_save_slot(visitor)
    if isinstance(admission, Exception):
        raise admission
    row = Connection(
        id=f"worker.{connection}",
        worker_id="worker",
        player=player,
        device=player,
        address=address,
        table_id=admission.code,
        seat=admission.seat,
    )
    presence.store(arrived=[row], departed=[])
    return admission
