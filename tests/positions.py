"""Positions that can be read at a glance, and the worked examples of the rules."""

from random import Random

from games.engine.cards import PACK, shuffle_with
from games.engine.commands import Join, Ready
from games.engine.lifecycle import Dealer, apply
from games.engine.position import Position
from games.engine.table import Mode, new_table

DEALER = Dealer(shuffle_with(Random(0)), countdown_ms=0)


def cards(text):
    return tuple(None if card == "--" else card for card in text.split())


def position(hands, centre, draws=("", ""), reserves=("3C 3D 3H 3S 4C", "JC JD JH JS 4D"), buried=("", "")):
    """`draws` are the next cards from each deck. Cards that are not named go into the decks of full hands."""
    named = cards(" ".join([*hands, centre, *draws, *reserves, *buried]))
    spare = [card for card in PACK if card not in named]
    decks = [list(cards(text))[::-1] for text in draws]
    under = [list(cards(text)) for text in buried]
    full = [deck for deck, hand in zip(decks, hands, strict=True) if "--" not in hand]
    for card in spare:
        (min(full, key=len) if full else under[0]).insert(0, card)
    return Position(
        tuple(map(cards, hands)),
        tuple(map(tuple, decks)),
        tuple((*below, top) for below, top in zip(under, cards(centre), strict=True)),
        tuple(map(cards, reserves)),
    )


def playing(start, mode=Mode.ONLINE, dealer=DEALER):
    table = new_table(mode, start)
    for seat in table.owners:
        table = apply(table, seat, Join(f"connection {seat}", f"browser {seat}", seat + 1), 0, dealer)
        table = apply(table, seat, Ready(), 0, dealer)
    return table


def play(card, pile=None):
    return {"type": "play", "round": 1, "card": card, "pile": pile}


def flip(flips):
    return {"type": "flip", "round": 1, "flips": flips}


OPENING = position(("7H AS 8D 5C QD", "7C 2D 9H TC TD"), "8S KD", draws=("2C 6H", "6C 5D"))
TWO_SEVENS = position(("7H AS 9D 5C QD", "7C 2D 9H TC TD"), "8S 6D", draws=("2C KH", "KC 5D"))
ONE_PILE = position(("7H 6C 5C QD QH", "7C 2D 2H TC TD"), "8S 4H", draws=("KC KD KH", "KS"))
STUCK_HANDS = ("7C 7D 7H 7S 9C", "9D 9H 9S JC JD")
BLOCKED = position(STUCK_HANDS, "2C 3C", reserves=("AC AD AH 8C 4C", "KC KD KH KS 4D"))
NO_RESERVES = position(STUCK_HANDS, "2C 3C", reserves=("", ""), buried=("JH JS QC QD QH QS KC KD KH KS", "8C"))
DRAWN = position(STUCK_HANDS, "2C 3C", reserves=("AC AD AH AS 4C", "KC KD KH KS 4D"))
LAST_TWO = position(("-- 7H -- 6C --", "7C 2D 9H TC TD"), "8S KD")

# The position, what holds once play starts, and then each step: a seat, its command, and what follows.
EXAMPLES = {
    "one rank either way fits, and the deck refills the slot": (
        OPENING,
        {"phase": "playing", "blocked": False},
        (0, play("7H", 0), {"centre": ["7H", "KD"], "hand": ["2C", "AS", "8D", "5C", "QD"], "deck": 14}),
        (0, play("8D"), {"centre": ["8D", "KD"], "hand": ["2C", "AS", "6H", "5C", "QD"], "deck": 13}),
    ),
    "king, ace, two": (
        OPENING,
        {"phase": "playing"},
        (0, play("AS"), {"centre": ["8S", "AS"]}),
        (1, play("2D"), {"centre": ["8S", "2D"]}),
    ),
    "what is refused": (
        OPENING,
        {"phase": "playing"},
        (0, play("8D", 0), {"reason": "does_not_fit"}),
        (0, play("7H", 1), {"reason": "does_not_fit"}),
        (0, play("7C", 0), {"reason": "not_in_hand"}),
        (0, play("2C"), {"reason": "not_in_hand"}),
        (0, flip(0), {"reason": "not_blocked"}),
    ),
    "a tap takes the left pile, and a late tap takes what still fits": (
        TWO_SEVENS,
        {"phase": "playing"},
        (0, play("7H"), {"centre": ["7H", "6D"]}),
        (1, play("7C", 0), {"reason": "does_not_fit"}),
        (1, play("7C"), {"centre": ["7H", "7C"]}),
    ),
    "flips repeat until someone can play": (
        BLOCKED,
        {"phase": "playing", "blocked": True},
        (0, flip(0), {"centre": ["4C", "4D"], "reserves": [4, 4], "blocked": True}),
        (1, flip(0), {"reason": "stale"}),
        (1, flip(1), {"centre": ["8C", "KS"], "reserves": [3, 3], "blocked": False}),
    ),
    "an odd refill gives the left reserve the extra card": (
        NO_RESERVES,
        {"phase": "playing", "blocked": True},
        (0, flip(0), {"reserves": [5, 4], "phase": "playing"}),
    ),
    "it is a draw when every card that would help is in a deck": (DRAWN, {"phase": "finished", "winner": None}),
    "slots stay put, and the last card wins": (
        LAST_TWO,
        {"phase": "playing"},
        (0, play("7H"), {"hand": [None, None, None, "6C", None], "deck": 0}),
        (0, play("6C"), {"phase": "finished", "winner": 0}),
        (1, play("7C", 0), {"reason": "not_playing"}),
    ),
}
