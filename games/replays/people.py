"""What the two players of a replay are called, for one reader."""

from typing import Literal, NamedTuple

from django.utils.translation import gettext as _

from ..engine.position import BOTH, Seat
from ..engine.table import Mode
from ..models import Replay, Room
from .wording import isolated


class Person(NamedTuple):
    role: Literal["reader", "friend", "opponent", "computer", "named"]
    label: str  # beside their cards, and over their column
    subject: str = ""  # at the start of a sentence. The reader has sentences of their own.

    @property
    def is_reader(self) -> bool:
        return self.role == "reader"


def seat_of(replay: Replay, player: str) -> Seat | None:
    return next((seat for seat in BOTH if replay.players[seat] == player), None)


def reader() -> Person:
    # Translators: In a replay, the name beside the reader's own cards, and over their column of figures.
    return Person("reader", _("You"))


def named(name: str) -> Person:
    return Person("named", label=isolated(name), subject=isolated(name))


def numbered(seat: int) -> Person:
    names = (
        # Translators: A player whose name is not known.
        _("Player 1"),
        # Translators: A player whose name is not known.
        _("Player 2"),
    )
    return Person("named", label=names[seat], subject=names[seat])


def friend(name: str = "") -> Person:
    if name:
        return named(name)
    return Person(
        "friend",
        # Translators: In a replay, the name beside the cards of a friend who has given none.
        label=_("Friend"),
        # Translators: Begins a sentence in place of a name, as in "Your friend resigned."
        subject=_("Your friend"),
    )


def in_seat(replay: Replay, seat: Seat, own: Seat | None, friends_name: str = "") -> Person:
    """`own` is the reader's seat. Someone who did not play is told no name."""
    if replay.mode == Mode.COMPUTER and seat == 1:
        return Person(
            "computer",
            # Translators: In a replay, the name beside the computer's cards.
            label=_("Computer"),
            # Translators: Begins a sentence in place of a name, as in "The computer had 3 cards left."
            subject=_("The computer"),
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
        # Translators: Begins a sentence in place of a name, as in "Your opponent resigned."
        subject=_("Your opponent"),
    )
