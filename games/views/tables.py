"""The pages that hold a table. None of them writes a row: the socket does that."""

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.cache import patch_vary_headers
from django.views.decorators.http import require_POST, require_safe

from ..codes import find_code
from ..consumers.hall import current_hall
from ..deals import today
from ..engine.commands import Command, Level, SetLevel
from ..engine.table import Mode
from ..limits import OverLimit
from ..models import REPLAY_DAYS, ROOM_DAYS, Room, SaveSlot
from ..ordering.base import Gone
from ..seating import save_slot
from . import errors
from .visitor import address_of, browser_of, with_key


def table_page(request: HttpRequest, mode: Mode, socket: str, **more: object) -> HttpResponse:
    template = "games/parts/app.html" if request.htmx else "games/table.html"  # type: ignore[attr-defined]
    context = {"mode": mode.value, "socket": socket, "room_days": ROOM_DAYS, "replay_days": REPLAY_DAYS}
    response = render(request, template, context | more)
    patch_vary_headers(response, ["HX-Request"])
    return with_key(request, response)


@require_safe
def computer(request: HttpRequest) -> HttpResponse:
    return table_page(request, Mode.COMPUTER, "/ws/computer/")


@require_safe
def local(request: HttpRequest) -> HttpResponse:
    return table_page(request, Mode.LOCAL, "/ws/local/")


@require_safe
def daily(request: HttpRequest) -> HttpResponse:
    day = today()
    return table_page(request, Mode.COMPUTER, f"/ws/daily/{day}/", day=day)


@require_safe
def room(request: HttpRequest, code: str) -> HttpResponse:
    try:
        found = Room.objects.filter(code=find_code(code) or "").first()
    except OperationalError:
        return errors.unavailable(request)
    if found is None:
        return errors.no_room(request)
    if request.path != found.get_absolute_url():
        return redirect(found)
    return table_page(request, Mode.ONLINE, f"/ws/r/{found.code}/", room=found)


@require_POST
def level(request: HttpRequest) -> HttpResponse:
    """The same command as on the socket, whose next state shows the change."""
    chosen = request.POST.get("level", "")
    if chosen not in list(Level):
        return HttpResponseBadRequest("level must be easy, medium or hard", content_type="text/plain")
    try:
        slot = save_slot(browser_of(request), address_of(request), Mode.COMPUTER)
        current_hall().wait_for(_submit(slot, SetLevel(Level(chosen))))
    except OverLimit:
        return errors.too_many(request)
    except Gone:
        return errors.unavailable(request)
    return with_key(request, HttpResponse(status=204))


async def _submit(slot: SaveSlot, command: Command) -> None:
    with current_hall().open(slot.code, Mode(slot.mode)) as live:
        await live.refresh(slot.seq)
        await live.submit(0, command)
