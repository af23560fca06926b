"""What each sentence of the page claims, as a condition on the table itself. A sentence that is not here fails."""

import re
from functools import cache

from games.engine.table import Mode, PausedBy, Phase

from .walk import NAMES

WHO = r"(?P<who>[Yy]our friend|[Yy]our opponent|Ann|Bob|Player [12]|The computer|[Yy]ou)"


class Facts:
    """Of one case. `who` is the seat that the sentence is about."""

    def __init__(self, case, found):
        self.case, self.table, self.seat, self.kind, self.viewer = case, case.table, case.seat, case.kind, case.viewer
        self.phase, self.found = self.table.phase, found
        self.who = self._seat_called(found["who"]) if "who" in found else None

    def _seat_called(self, name):
        """A role may be used only where it is the right word, and only for want of a name."""
        if name in NAMES:
            return NAMES.index(name)
        if name.startswith("Player"):
            assert self.seat is None or self.table.mode is Mode.LOCAL
            return int(name[-1]) - 1
        assert self.seat is not None
        if name.lower() == "you":
            return self.seat
        kinds = {"your friend": ["friends"], "your opponent": ["strangers", "match"]}
        assert self.kind in kinds.get(name.lower(), ["computer", "daily", "challenge", "lesson"])
        assert not self.viewer.get("names", ["", ""])[1 - self.seat] or self.other.newcomer
        return 1 - self.seat

    def __getitem__(self, name):
        return int(self.found[name])

    @property
    def me(self):
        return self.table.sitters[self.seat]

    @property
    def other(self):
        return self.table.sitters[1 - self.seat]

    @property
    def they(self):
        return self.table.sitters[self.who]

    def left(self, seat):
        cards = self.table.position
        return len(cards.decks[seat]) + sum(card is not None for card in cards.hands[seat])

    def paused_by(self, why):
        seat = self.seat if self.who is None else self.who
        return self.phase is Phase.PAUSED and self.table.paused_by == PausedBy(seat, why)

    def gone(self, why):
        return not self.they.connection and self.they.away == why

    def ended(self, *ways):
        return self.phase is Phase.FINISHED and self.table.outcome.ended in ways

    def lost(self, way, reason=None):
        """Somebody who took the seat afterwards lost nothing."""
        seat = self.seat if self.who is None else self.who
        by_name = seat == self.seat or self.found.get("who") in NAMES
        lost = self.ended(way) and self.table.outcome.winner == 1 - seat and self.table.forfeit_reason == reason
        return lost and not (by_name and self.table.sitters[seat].newcomer)

    def won(self):
        by_name = self.who == self.seat or self.found["who"] in NAMES
        won = self.phase is Phase.FINISHED and self.table.outcome.winner == self.who
        return won and not (by_name and self.they.newcomer)

    def can_play(self, seat):
        return self.phase is Phase.PLAYING and self.table.position.can_play(seat)

    def may_be_ready(self):
        return self.phase in (Phase.WAITING, Phase.PAUSED) and not self.me.ready and "ready" in self.case.parts

    def next_deal_favours(self, seat):
        start = self.case.state["head_start"]
        return (start["seat"], 20 - start["cards"], 20 + start["cards"]) == (seat, self["fewer"], self["more"])


def connection(name):
    return lambda f: f.case.connection == name


CLAIMS = {
    "Connecting…": connection("connecting"),
    "No connection|Reconnecting…": connection("lost"),
    "Speed needs cookies to know your seat|Allow them for this site, then reload": connection("no_key"),
    "This table has been closed, or has expired|This match is no longer kept": connection("gone"),
    "This game is now open in another tab or on another device": connection("superseded"),
    "This network blocks live play|Try another network, or play the computer": connection("blocked"),
    "Too many connections or messages|Trying again shortly…": connection("too_much"),
    "Your connection has stalled|Waiting for it…": lambda f: f.viewer["stalled"],
    "This table’s saved game is damaged|A new deal will start it afresh": lambda f: f.table.damaged,
    "You are watching": lambda f: f.seat is None,
    "Both seats are taken, so you are watching": lambda f: f.seat is None and all(f.table.tenancies),
    "A seat is free": lambda f: not all(f.table.tenancies),
    "Waiting for a friend|Send them this link": lambda f: not f.other.tenancy and "invitation" in f.case.parts,
    "Whoever made this room has left it": lambda f: not f.table.tenancies[0],
    "Your friend has left this room|Their seat is free for whoever has the link": lambda f: not f.other.tenancy,
    "You have been invited to play": lambda f: f.kind == "friends" and f.seat == 1 and f.table.round == 1,
    "Press Ready|Press Ready to start|Press Ready to go on": Facts.may_be_ready,
    "Both press Ready|Then lay cards one higher or lower": lambda f: f.kind == "local" and f.may_be_ready(),
    "One try, on the same cards as everyone": lambda f: f.kind == "daily",
    f"Waiting for {WHO} to press Ready": lambda f: f.table.connected(f.who) and not f.they.ready,
    f"{WHO} is ready": lambda f: f.they.ready,
    f"{WHO} is away from the table, and is being called if still on the site": lambda f: (
        f.kind == "friends" and f.they.tenancy and not f.they.connection
    ),
    f"{WHO} is not here": lambda f: not f.they.connection,
    f"{WHO} has left the table": lambda f: f.gone("left"),
    f"(Paused: )?{WHO} lost the connection": lambda f: f.gone("dropped") or f.paused_by("dropped"),
    f"(Paused: )?{WHO} left or reloaded the page": lambda f: f.paused_by("left"),
    f"(Paused: )?{WHO} switched to another tab or app": lambda f: f.paused_by("hidden"),
    f"{WHO} pressed Pause": lambda f: f.paused_by("pause"),
    "Paused by you": lambda f: f.paused_by("pause"),
    "Paused": lambda f: f.phase is Phase.PAUSED,
    "Paused: the server was interrupted": lambda f: f.table.paused_by.seat is None,
    "Paused: your connection stalled": lambda f: f.paused_by("stalled"),
    f"{WHO}’s connection has stalled": lambda f: f.paused_by("stalled") or f.they.silent_from is not None,
    "This game was kept while you met an opponent": lambda f: f.viewer["keptGame"] and f.phase is Phase.PAUSED,
    "Play will go on by itself if the connection comes back": lambda f: f.table.stalled,
    "Waiting for them to return": lambda f: f.other.tenancy and not f.other.connection,
    "Get ready…": lambda f: f.phase is Phase.COUNTDOWN,
    "Nobody can play|Flip the centre cards": lambda f: f.table.position.blocked and "flip" in f.case.parts,
    f"{WHO} (has|have) a card that fits": lambda f: f.can_play(f.who),
    "You both have a card that fits": lambda f: f.can_play(0) and f.can_play(1),
    f"{WHO} can still play": lambda f: f.can_play(f.who),
    "Time is running out|Play the marked card": lambda f: f.viewer["hurry"] and f.can_play(f.seat),
    "You asked for a new deal": lambda f: f.me.wants_deal,
    f"{WHO} (asks for a new deal|wants a rematch)": lambda f: f.they.wants_deal,
    f"Waiting for {WHO} to agree": lambda f: (
        f.me.wants_deal and not f.they.wants_deal and (f.they.tenancy if f.kind == "friends" else f.they.connection)
    ),
    rf"You have (?P<own>\d+) cards, {WHO} (?P<theirs>\d+)": lambda f: (
        (f.left(f.seat), f.left(f.who)) == (f["own"], f["theirs"])
    ),
    r"Player 1 has (?P<first>\d+) cards, Player 2 has (?P<second>\d+)": lambda f: (
        (f.left(0), f.left(1)) == (f["first"], f["second"])
    ),
    rf"Next deal: {WHO} starts? with (?P<fewer>\d+) cards against (?P<more>\d+)": lambda f: f.next_deal_favours(f.who),
    "The next deal is even": lambda f: f.case.state["head_start"]["cards"] == 0,
    f"{WHO} wins?": Facts.won,
    rf"{WHO} had (?P<count>\d+) cards? left": lambda f: f.lost("cards") and f.left(f.who) == f["count"],
    f"{WHO} resigned": lambda f: f.lost("resign"),
    f"{WHO} ran out of time": lambda f: f.lost("forfeit"),
    "Your time ran out": lambda f: f.lost("forfeit"),
    "The host removed you from the party": lambda f: f.lost("forfeit", "removed"),
    "You left the party": lambda f: f.lost("forfeit", "left"),
    "The host removed the other player from the party": lambda f: f.table.forfeit_reason == "removed",
    "The other player left the party": lambda f: f.table.forfeit_reason == "left",
    "The host has ended the party": lambda f: f.kind == "match" and f.ended("called_off"),
    "Called off": lambda f: f.ended("called_off"),
    "Time ran out before the first card": lambda f: f.kind == "strangers" and f.ended("called_off"),
    "Time ran out": lambda f: f.ended("time", "forfeit"),
    "A draw": lambda f: f.ended("draw", "time") and f.table.outcome.winner is None,
    "No flip could help either hand": lambda f: f.ended("draw"),
    "A draw is dealt again": lambda f: f.ended("draw") and f.table.terms.decisive,
    r"The round took (?P<seconds>[\d,]+)\.\d s(, with (no|\d+) pauses?)?": lambda f: (
        abs(int(f.found["seconds"].replace(",", "")) - f.table.clock / 1000) < 1
    ),
    "The seat is yours|The last round here was played before you took it": lambda f: f.me.newcomer,
    "The replay will come when the network is back": lambda f: f.viewer["offline"],
}


@cache
def claim_of(sentence):
    for pattern, condition in CLAIMS.items():
        if found := re.fullmatch(pattern, sentence):
            return pattern, condition, found.groupdict()
    raise AssertionError(f"Nothing says when {sentence!r} is true")


def sentences_in(shown):
    result = shown["result"] or {}
    lines = [shown["status"], shown["request"], *(result.get(line) for line in ("outcome", "detail", "news", "next"))]
    return [sentence for line in lines if line for sentence in re.split(r"[.!](?: |$)", line) if sentence]


def is_true(sentence, case):
    _, condition, found = claim_of(sentence)
    try:
        return bool(condition(Facts(case, found)))
    except AssertionError:
        return False
