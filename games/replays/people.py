"""What the two players of a replay are called, for one reader."""

from typing import Literal, NamedTuple, TypeAlias

from django.utils.translation import gettext as _

from ..engine.position import BOTH, Seat
from ..engine.table import Mode
from ..models import Replay, Room
from .wording import isolated

Role: TypeAlias = Literal["reader", "friend", "opponent", "computer", "named"]


class Person(NamedTuple):
    role: Role
    label: str  # beside their cards, and over their column

    @property
    def is_reader(self) -> bool:
        return self.role == "reader"

    def said_of(self, sentences: dict[Role, str], **values: object) -> str:
        """Each role has a whole sentence, since other languages bend "your friend" to fit it."""
        return sentences.get(self.role, sentences["named"]) % {"name": self.label, **values}


def seat_of(replay: Replay, player: str) -> Seat | None:
    return next((seat for seat in BOTH if replay.players[seat] == player), None)


def reader() -> Person:
    # Translators: In a replay, the name beside the reader's own cards, and over their column of figures.
    return Person("reader", _("You"))


def named(name: str) -> Person:
    return Person("named", label=isolated(name))


def numbered(seat: int) -> Person:
    names = (
        # Translators: A player whose name is not known.
        _("Player 1"),
        # Translators: A player whose name is not known.
        _("Player 2"),
    )
    return Person("named", label=names[seat])


def friend(name: str = "") -> Person:
    if name:
        return named(name)
    return Person(
        "friend",
        # Translators: In a replay, the name beside the cards of a friend who has given none.
        label=_("Friend"),
    )


def in_seat(replay: Replay, seat: Seat, own: Seat | None, friends_name: str = "") -> Person:
    """`own` is the reader's seat. Someone who did not play is told no name."""
    if replay.mode == Mode.COMPUTER and seat == 1:
        return Person(
            "computer",
            # Translators: In a replay, the name beside the computer's cards.
            label=_("Computer"),
        )
    if own is None or not replay.personal:
        return numbered(seat)
    if seat == own:
        return reader()
    if replay.room_kind == Room.Kind.FRIENDS:
        return friend(friends_name)
    return Person(
        "opponent",
        # Translators: In a replay, the name beside a stranger's cards.
        label=_("Opponent"),
    )
