"""The face of a card, as SVG that uses the shapes in `parts/art.html`. The script's cards are copies of these."""

from functools import cache

from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import pgettext

from ..engine.cards import Card

# For each number: the heights of the pairs of pips, then of the single ones between them.
_PIPS = {
    "2": ((), (40, 100)),
    "3": ((), (32, 70, 108)),
    "4": ((40, 100), ()),
    "5": ((36, 104), (70,)),
    "6": ((32, 70, 108), ()),
    "7": ((28, 70, 112), (49,)),
    "8": ((28, 70, 112), (49, 91)),
    "9": ((25, 55, 85, 115), (70,)),
    "T": ((25, 55, 85, 115), (40, 100)),
}


@cache
def face(card: Card, large: bool = False) -> str:
    rank, suit = card[0], card[1]

    def pip(x: int, y: int, size: float) -> str:
        return f'<use href="#s{suit}" transform="translate({x} {y}) scale({-size if y > 70 and not large else size})"/>'

    if large:
        body = f'<use class="rank" href="#r{rank}" transform="translate(22 15) scale(2.7)"/>{pip(50, 119, 1.4)}'
    else:
        index = f'<use class="rank" href="#r{rank}" x="8" y="9"/>{pip(18, 52, 0.85)}'
        figure = f'<use href="#c{rank}"/>' if rank in "JQK" else ""
        pairs, singles = _PIPS.get(rank, ((), ()))
        pips = [pip(x, y, 0.72) for y in pairs for x in (43, 65)]
        pips += [pip(54, y, 0.72 if pairs else 1.05) for y in singles]
        if rank == "A":
            pips.append(pip(52, 70, 2.1))
        # The far index is smaller, so that the eye never takes a 6 for a 9.
        far = f'<g transform="rotate(180 50 70)">{figure}<g transform="scale(.66)">{index}</g></g>'
        body = "".join([figure, index, far, *pips])
    return f'<svg viewBox="0 0 100 140" aria-hidden="true">{body}</svg>'


def own_letters() -> SafeString:
    """A shape for each rank that this language's cards give another letter, to fill the same box as the usual one."""
    letters = {
        # Translators: The letter on a jack. Keep it unless your cards have another.
        "J": pgettext("letter on a card", "J"),
        # Translators: The letter on a queen. Keep it unless your cards have another.
        "Q": pgettext("letter on a card", "Q"),
        # Translators: The letter on a king. Keep it unless your cards have another.
        "K": pgettext("letter on a card", "K"),
        # Translators: The letter on an ace. Keep it unless your cards have another.
        "A": pgettext("letter on a card", "A"),
    }
    shape = (
        '<text id="letter{}" x="-2" y="29" font-size="42" font-weight="600" textLength="25"'
        ' lengthAdjust="spacingAndGlyphs">{}</text>'
    )
    return format_html_join("", shape, ((rank, letter) for rank, letter in letters.items() if letter != rank))
