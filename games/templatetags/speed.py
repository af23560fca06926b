import json

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from ..engine.cards import RANKS
from ..engine.numbers import NUMBERS
from ..pages import languages, links, public, release
from ..pages.faces import face, own_letters
from ..pages.visitor import is_known
from ..replays.wording import seconds, with_names

register = template.Library()
for each in (seconds, with_names, links.absolute, links.qr_code, links.socket_of, is_known):
    register.filter(each)
register.simple_tag(own_letters)
register.simple_tag(public.addresses_of)

_SIGNS = str.maketrans({"C": "♣", "D": "♦", "H": "♥", "S": "♠", "T": "10"})


@register.filter
def as_typed(link: str) -> str:
    return link.partition("//")[2].rstrip("/")


@register.filter(is_safe=True)
def one_line(text: str) -> str:
    """Without the line breaks and indentation of its template."""
    return " ".join(text.split())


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
    return release.words_url(languages.current())


@register.simple_tag
def release_name() -> str:
    """Nothing while the files are being edited, and then no browser keeps them."""
    return "" if settings.DEBUG else release.release()


@register.simple_tag
def public_url(name: str) -> str:
    """The address of "home", "rules" or "privacy" in the page's language."""
    return languages.address(name, languages.current())


@register.filter
def without_language(request: HttpRequest) -> str:
    """Where the language switch leads, since an address with a language's prefix is always in that language."""
    prefix = languages.address("home", languages.in_address(request))
    return "/" + request.get_full_path().removeprefix(prefix)
