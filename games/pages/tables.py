"""The pages that hold a table. None of them writes a row."""

import json
from collections.abc import Hashable
from datetime import UTC, datetime, time, timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from ..codes import find_code
from ..consumers.seating import daily_deal_of
from ..deals import today
from ..engine.table import Mode
from ..models import FormerSeat, Match, Room, clock
from ..replays import progress
from ..templatetags.speed import absolute
from . import errors
from .public import addresses
from .visitor import browser_of, is_known, token_of, with_key

_TOKEN, _KNOWN, _CODE = "<<token>>", "data-known=maybe", "<<code>>"
_SHOWN_TOKEN = "&lt;&lt;token&gt;&gt;"
_MOST_KEPT = 64
_kept: dict[Hashable, str] = {}


def table_page(request: HttpRequest, template: str = "games/table.html", **context: object) -> HttpResponse:
    return with_key(request, HttpResponse(render_to_string(template, addresses(request.path) | context, request)))


def _kept_page(request: HttpRequest, kind: Hashable = (), code: str = _CODE, **context: object) -> HttpResponse:
    """Pages of one kind differ in a word or two, so each is rendered once for an address and a language."""
    key = absolute(request.path, request).replace(code, _CODE), get_language(), kind
    if settings.DEBUG or (page := _kept.get(key)) is None:
        context |= addresses(request.path) | {"known": _KNOWN, "csrf_token": _TOKEN}
        page = render_to_string("games/table.html", context, request).replace(code, _CODE)
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        _kept[key] = page
    known = "data-known" if is_known(request) else ""
    page = page.replace(_SHOWN_TOKEN, token_of(request)).replace(_KNOWN, known).replace(_CODE, code)
    return with_key(request, HttpResponse(page))


def _solo_page(request: HttpRequest, mode: Mode, seeking: bool = False) -> HttpResponse:
    response = _kept_page(request, mode=mode.value, solo=True, seeking=seeking)
    if "HX-Request" in request.headers:
        response["HX-Redirect"] = request.path  # from a page of the first release, which expects a fragment
    return response


@require_safe
def computer(request: HttpRequest) -> HttpResponse:
    return _solo_page(request, Mode.COMPUTER)


@require_safe
def local(request: HttpRequest) -> HttpResponse:
    return _solo_page(request, Mode.LOCAL)


@require_safe
def stranger(request: HttpRequest) -> HttpResponse:
    return _solo_page(request, Mode.COMPUTER, seeking=True)


@require_safe
def daily(request: HttpRequest) -> HttpResponse:
    day = daily_deal_of(browser_of(request))
    tomorrow = datetime.combine(datetime.fromisoformat(day), time(), UTC) + timedelta(days=1)
    return table_page(
        request,
        mode=Mode.COMPUTER.value,
        socket=f"/ws/daily/{day}/",
        day=day,
        late=day != today(),
        streak=progress.streak_before(browser_of(request), day),
        next_in_ms=(tomorrow - clock.now()) // timedelta(milliseconds=1),
    )


@require_safe
def room(request: HttpRequest, code: str) -> HttpResponse:
    found = Room.objects.filter(code=find_code(code) or "").defer("state").first()
    if found is None:
        return errors.no_room(request)
    asked_to_watch = request.GET.get("watch") == "1"
    if request.path != found.get_absolute_url():
        return redirect(found.get_absolute_url() + "?watch=1" * asked_to_watch)
    former = FormerSeat.objects.filter(room=found, browser=browser_of(request)).first() if is_known(request) else None
    watch = "moved" if former and former.moved else "freed" if former else "asked" * asked_to_watch
    link = absolute(request.path, request)
    context: dict[str, Any] = {
        "mode": Mode.ONLINE.value,
        "socket": f"/ws/r/{found.code}/",
        "room": found,
        "watch": watch,
        "preview_language": found.language,
        "link": link,
        "only_here": is_only_here(link),
    }
    match = Match.objects.filter(room=found.code).select_related("first", "second").first() if found.strangers else None
    if match is None:
        return _kept_page(request, (found.strangers, found.language, watch), found.code, **context)
    names = json.dumps([match.first.name, match.second.name], ensure_ascii=False) if match.second else ""
    return table_page(request, "games/party/match.html", party_code=match.party_id, names=names, **context)


def is_only_here(link: str) -> bool:
    return urlsplit(link).hostname in ("localhost", "127.0.0.1", "::1")
