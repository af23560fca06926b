"""The coach's opening sentences: why the round went as it did, and one thing to try."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ..engine.position import BOTH, OTHER, Seat
from ..engine.record import Step
from ..models import Replay
from . import coach
from .people import Person, Role
from .wording import seconds_in_text

_NOTICEABLE_MS = 80


def why(replay: Replay, steps: Sequence[Step], seat: Seat, people: Sequence[Person]) -> list[str]:
    """The round as `seat` met it. `people` is by seat."""
    if replay.winner is None:
        return [_without_winner(replay)]
    loser = OTHER[replay.winner]
    result = _result(people[seat], won=seat != loser)
    if replay.ended != "cards":
        return [result, ending(replay, people[loser])]
    margin = _margin(people[loser], steps[-1].position.cards_left(loser))
    return [result, margin, _cause(steps, seat, BOTH[replay.winner], coach.delays_of(replay.notes))]


def ending(replay: Replay, loser: Person) -> str:
    """How a round was won without the last card. The computer never loses one so."""
    match (replay.notes or {}).get("forfeit") or replay.ended:
        case "time":
            # Translators: Why a round ended: its clock reached zero.
            return _("Time ran out.")
        case "resign":
            return _resigned(loser)
        case "forfeit":
            return _out_of_time(loser)
        case "removed" if loser.is_reader:
            return _("The host removed you from the party.")
        case "removed":
            return _("The host removed the loser from the party.")
        case "left":
            return _("You left the party.") if loser.is_reader else _("The loser left the party.")
    return ""


def _resigned(loser: Person) -> str:
    sentences: dict[Role, str] = {
        # Translators: How a round ended.
        "reader": _("You resigned."),
        # Translators: How a round ended.
        "friend": _("Your friend resigned."),
        # Translators: How a round ended.
        "opponent": _("Your opponent resigned."),
        # Translators: How a round ended. %(name)s is a name.
        "named": _("%(name)s resigned."),
    }
    return loser.said_of(sentences)


def _out_of_time(loser: Person) -> str:
    """Friends have no clocks."""
    sentences: dict[Role, str] = {
        # Translators: How a round ended.
        "reader": _("Your time ran out."),
        # Translators: How a round ended.
        "opponent": _("Your opponent ran out of time."),
        # Translators: How a round ended. %(name)s is a name.
        "named": _("%(name)s ran out of time."),
    }
    return loser.said_of(sentences)


def about_delays(delays: coach.Delays) -> list[str]:
    """Nothing, unless the network mattered. The sentences stand under the name of the player whom they concern."""
    sentences = []
    if delays.lag_ms >= _NOTICEABLE_MS:
        # Translators: In a replay, about one player's figures. %(time)s is such as "0.30 s".
        text = _("The network added %(time)s to each answer, which these times leave out.")
        sentences.append(text % {"time": seconds_in_text(delays.lag_ms, 2)})
    if delays.stalled_ms:
        # Translators: In a replay, about one player's figures. %(time)s is such as "2.5 s".
        text = _("The connection stalled for %(time)s of play, which these times leave out.")
        sentences.append(text % {"time": seconds_in_text(delays.stalled_ms)})
    return sentences


def to_try(moments: Sequence[coach.Wait | coach.MissedChain]) -> str:
    if not moments:
        return _("Tip: while you wait, find the chain in your hand that one card would start.")
    if isinstance(moments[0], coach.Wait):
        return _("Tip: each time a pile changes, look for just two ranks, the one above it and the one below.")
    return _("Tip: when two plays are open, make the one that your next card can follow, and drag it to its pile.")


def _without_winner(replay: Replay) -> str:
    if replay.ended == "called_off":
        return _("The round was called off.")
    if replay.ended == "time":
        return _("A draw: time ran out with both at fault, and the same number of cards left.")
    return _("A draw: no flip could have helped either hand.")


def _result(person: Person, won: bool) -> str:
    """Nobody looks from the computer's side."""
    wins: dict[Role, str] = {
        # Translators: The first sentence of a replay.
        "reader": _("You won."),
        # Translators: The first sentence of a replay.
        "friend": _("Your friend won."),
        # Translators: The first sentence of a replay.
        "opponent": _("Your opponent won."),
        # Translators: The first sentence of a replay. %(name)s is a name.
        "named": _("%(name)s won."),
    }
    losses: dict[Role, str] = {
        # Translators: The first sentence of a replay.
        "reader": _("You lost."),
        # Translators: The first sentence of a replay.
        "friend": _("Your friend lost."),
        # Translators: The first sentence of a replay.
        "opponent": _("Your opponent lost."),
        # Translators: The first sentence of a replay. %(name)s is a name.
        "named": _("%(name)s lost."),
    }
    return person.said_of(wins if won else losses)


def _margin(loser: Person, count: int) -> str:
    sentences: dict[Role, str] = {
        "reader": ngettext(
            # Translators: In a round's result. %(count)s is a number of cards.
            "You had %(count)s card left.",
            "You had %(count)s cards left.",
            count,
        ),
        "friend": ngettext(
            # Translators: In a round's result. %(count)s is a number of cards.
            "Your friend had %(count)s card left.",
            "Your friend had %(count)s cards left.",
            count,
        ),
        "opponent": ngettext(
            # Translators: In a round's result. %(count)s is a number of cards.
            "Your opponent had %(count)s card left.",
            "Your opponent had %(count)s cards left.",
            count,
        ),
        "computer": ngettext(
            # Translators: In a round's result. %(count)s is a number of cards.
            "The computer had %(count)s card left.",
            "The computer had %(count)s cards left.",
            count,
        ),
        "named": ngettext(
            # Translators: In a round's result. %(count)s is a number of cards. %(name)s is a name.
            "%(name)s had %(count)s card left.",
            "%(name)s had %(count)s cards left.",
            count,
        ),
    }
    return loser.said_of(sentences, count=count)


def _cause(steps: Sequence[Step], seat: Seat, winners_seat: Seat, delays: Sequence[coach.Delays]) -> str:
    seats = winners_seat, OTHER[winners_seat]
    winner, loser = (coach.figures(steps, each, delays[each]) for each in seats)
    match coach.reason(steps, seat, delays):
        case "head_start":
            # Translators: Why a round was won. %(loser)d and %(winner)d are how many cards each player laid.
            text = _("The head start decided it: the loser laid more cards, %(loser)d against %(winner)d.")
            return text % {"winner": coach.cards_laid(steps, seats[0]), "loser": coach.cards_laid(steps, seats[1])}
        case "speed":
            # Translators: Why a round was won. %(winner)s and %(loser)s are each player's time, such as "0.65 s".
            text = _("The winner was quicker, usually taking %(winner)s for a card against %(loser)s.")
            return text % {
                "winner": seconds_in_text(winner.reaction_ms, 2),
                "loser": seconds_in_text(loser.reaction_ms, 2),
            }
        case "missed":
            count = coach.missed_chains(steps, seat)
            text = ngettext(
                # Translators: Why a round was lost. %(count)d is how many times.
                "A longer chain was missed %(count)d time.",
                "A longer chain was missed %(count)d times.",
                count,
            )
            return text % {"count": count}
        case "chains":
            # Translators: Why a round was won. %(winner)d and %(loser)d are the lengths of two runs of cards.
            text = _("The winner’s longest chain was longer, %(winner)d against %(loser)d.")
            return text % {"winner": winner.longest_chain, "loser": loser.longest_chain}
        case "covered":
            # Translators: Why a round was won. %(winner)d and %(loser)d count how often each took the other's chance.
            text = _("The winner more often covered a pile that the other could use, %(winner)d against %(loser)d.")
            return text % {"winner": loser.covered, "loser": winner.covered}
    return _("No one thing decided it.")
