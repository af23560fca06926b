"""A challenge: one player's round against the computer, and another's tries at the same deal."""

from itertools import pairwise

from django.db import transaction

from ..codes import digest
from ..engine import record
from ..engine.commands import Level
from ..engine.saves import Save, table_of
from ..engine.table import Mode, Opponent, Phase
from ..identity import hold
from ..models import Player, Replay
from ..models.replays import Challenge, Tries
from ..ordering.replays import replay_of
from . import progress


def can_send(replay: Replay, player: str) -> bool:
    """The daily deal has one try, and its cards are secret until then."""
    return replay.first_player == player and replay.mode == Mode.COMPUTER and not replay.day


@transaction.atomic
def send(replay: Replay, language: str) -> Challenge:
    """A round has one challenge, however often it is asked for. Its sender has had their first try."""
    challenge, _ = Challenge.objects.get_or_create(replay=replay, defaults={"language": language})
    first = {"challenge": challenge, "begun": replay.try_number or 1, "first_finished": replay}
    Tries.objects.get_or_create(player=replay.first_player, deal=digest(deal_of(replay)), defaults=first)
    return challenge


def senders_name(challenge: Challenge) -> str:
    """It is read afresh each time, so a name that has been changed or forgotten is gone from the link too."""
    return Player.objects.filter(id=challenge.replay.first_player).values_list("name", flat=True).first() or ""


def deal_of(replay: Replay) -> str:
    """The first line of its record."""
    return replay.record.partition("\n")[0]


def computer_in(replay: Replay) -> Opponent:
    """The easiest that it was in the round. Medium stands in for a person, and chooses the cards under Match me."""
    return Opponent(Level.MEDIUM if replay.level in ("", "match") else Level(replay.level), replay.pace_ms)


def senders_race(replay: Replay) -> list[tuple[int, int]]:
    """The sender's cards left, at the start and after each of their plays, by milliseconds of play."""
    counts = [(step.at, step.position.cards_left(0)) for step in record.steps(replay.record)]
    return [counts[0], *(after for before, after in pairwise(counts) if after[1] != before[1])]


def tries_of(challenge: Challenge, player: str) -> Tries | None:
    return Tries.objects.filter(player=player, deal=digest(deal_of(challenge.replay))).first()


@transaction.atomic
def begin_try(challenge: Challenge, device: str, token: str) -> int:
    """A try counts from when its cards are given out. Asking again with its token, after a lost answer, is free."""
    tries, _ = Tries.objects.select_for_update().get_or_create(
        player=hold(device), deal=digest(deal_of(challenge.replay)), defaults={"challenge": challenge}
    )
    if tries.token != token:
        tries.begun += 1
        tries.token = token
        tries.save()
    return tries.begun


def finish_try(challenge: Challenge, device: str, number: int, save: Save) -> Replay:
    """Keeps it as one of the player's rounds, once. Raises a ValueError that names the fault."""
    table = table_of(save, "")
    same_computer = table.mode is Mode.COMPUTER and table.easiest == table.opponent == computer_in(challenge.replay)
    if table.record.partition("\n")[0] != deal_of(challenge.replay) or not same_computer:
        raise ValueError("it is not this challenge's deal and level")
    if table.phase is not Phase.FINISHED:
        raise ValueError("the round is not over")
    with transaction.atomic():
        player = hold(device)
        tries = tries_of(challenge, player)
        if tries is None or number > tries.begun:
            raise ValueError("that try was never begun")
        replay = replay_of(f"{device} {number}", table)
        replay.first_player, replay.try_number = player, number
        Replay.objects.bulk_create([replay], ignore_conflicts=True)
        Player.objects.bulk_create([Player(id=player)], ignore_conflicts=True)
        Tries.objects.filter(pk=tries.pk, first_finished=None).update(first_finished=replay)
    progress.read_some(Replay.objects.filter(id=replay.id))
    return replay
