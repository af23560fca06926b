import json

from django import template
from django.conf import settings
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from ..engine.cards import RANKS
from ..engine.numbers import NUMBERS
from ..pages import links, release
from ..pages.faces import face
from ..pages.visitor import is_known
from ..replays.wording import seconds, with_names

register = template.Library()
for each in (seconds, with_names, links.absolute, links.qr_code, links.socket_of):
    register.filter(each)

_SIGNS = str.maketrans({"C": "♣", "D": "♦", "H": "♥", "S": "♠", "T": "10"})


@register.filter
def as_typed(link: str) -> str:
    return link.partition("//")[2].rstrip("/")


@register.filter
def card_name(card: str) -> str:
    return card.translate(_SIGNS) + "\ufe0e"


@register.simple_tag
def cards(names: str) -> SafeString:
    """Real cards, for a picture."""
    one = '<span class="shown"><span class="card {}" role="img" aria-label="{}">{}</span></span>'
    return format_html_join("", one, ((card[1], card_name(card), mark_safe(face(card))) for card in names.split()))


@register.simple_tag
def faces() -> SafeString:
    """Each rank in spades, in both sizes. The script changes the suit."""
    drawn = "".join(face(f"{rank}S", large) for large in (False, True) for rank in RANKS)
    return format_html('<template id="faces">{}</template>', mark_safe(drawn))


@register.simple_tag
def numbers() -> str:
    return json.dumps(NUMBERS | {"countdown": settings.SPEED_COUNTDOWN_MS}, separators=(",", ":"))


@register.simple_tag
def words_url() -> str:
    return release.words_url(get_language() or settings.LANGUAGE_CODE)


@register.simple_tag
def release_name() -> str:
    """Nothing while the files are being edited, and then no browser keeps them."""
    return "" if settings.DEBUG else release.release()


@register.filter
def without_language(path: str) -> str:
    """Where the language switch leads, since an address under /ru/ is always Russian."""
    return path.replace("/ru/", "/", 1)


register.filter(is_known)
