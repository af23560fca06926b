"""The coach's opening sentences: why the round went as it did, and one thing to try."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ..engine.position import BOTH, OTHER, Seat
from ..engine.record import Step
from ..models import Replay
from . import coach
from .people import Person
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
    """How a round was won without the last card."""
    reason = (replay.notes or {}).get("forfeit") or replay.ended
    if reason == "time":
        # Translators: Why a round ended: its clock reached zero.
        return _("Time ran out.")
    if loser.is_reader:
        return {
            # Translators: How a round ended.
            "resign": _("You resigned."),
            "forfeit": _("Your time ran out."),
            "removed": _("The host removed you from the party."),
            "left": _("You left the party."),
        }.get(reason, "")
    about_another = {
        # Translators: How a round ended. %(name)s is the loser: a name, or such as "Your opponent".
        "resign": _("%(name)s resigned."),
        # Translators: How a round ended. %(name)s is the loser: a name, or such as "Your opponent".
        "forfeit": _("%(name)s ran out of time."),
        # Translators: How a round ended. %(name)s is the loser: a name, or such as "Your opponent".
        "removed": _("%(name)s was removed from the party."),
        # Translators: How a round ended. %(name)s is the loser: a name, or such as "Your opponent".
        "left": _("%(name)s left the party."),
    }
    return about_another.get(reason, "") % {"name": loser.subject}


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
    if person.is_reader and won:
        # Translators: The first sentence of a replay.
        text = _("You won.")
    elif person.is_reader:
        # Translators: The first sentence of a replay.
        text = _("You lost.")
    elif won:
        # Translators: The first sentence of a replay. %(name)s is a name, or such as "Player 1" or "Your opponent".
        text = _("%(name)s won.")
    else:
        # Translators: The first sentence of a replay. %(name)s is a name, or such as "Player 1" or "Your opponent".
        text = _("%(name)s lost.")
    return text % {"name": person.subject}


def _margin(loser: Person, count: int) -> str:
    if loser.is_reader:
        # Translators: After a lost round. %(count)d is a number of cards.
        text = ngettext("You had %(count)d card left.", "You had %(count)d cards left.", count)
    else:
        # Translators: After a round. %(name)s is the loser: a name, or such as "The computer". %(count)d is a number.
        text = ngettext("%(name)s had %(count)d card left.", "%(name)s had %(count)d cards left.", count)
    return text % {"name": loser.subject, "count": count}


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
