"""A browser's save slots: the copy of a game that is played in the page, and the forgetting of it all."""

from contextlib import suppress

import msgspec
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from ..codes import KEY_COOKIE
from ..consumers.open_tables import current_hall
from ..consumers.seating import slot_in_use
from ..engine.commands import Command, Level, SetLevel
from ..engine.saves import Save, save_of, table_of
from ..engine.table import Mode, Phase, Table
from ..housekeeping import forgetting
from ..limits import ADDRESS_UPLOADS, SAVE_BYTES, UPLOADS, OverLimit
from ..models import SaveSlot
from ..ordering import replays
from ..ordering.base import Gone
from ..pages import errors
from ..pages.visitor import address_of, browser_of, is_known, with_key


@require_safe
@never_cache
def download(request: HttpRequest, mode: str) -> HttpResponse:
    slot = SaveSlot.objects.filter(browser=browser_of(request), mode=mode, day="").first()
    with suppress(Gone):
        if slot and (table := current_hall().wait_for(_change(slot))):
            return HttpResponse(
                msgspec.json.encode({"damaged": True} if table.damaged else save_of(table)), "application/json"
            )
    return HttpResponse(status=204)


@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    """With `?past=1`, a finished round that is no longer the browser's save: it only gets its replay."""
    if not is_known(request):
        return _refused(403, "no_key", "the speed_key cookie is missing")
    if int(request.headers.get("Content-Length") or 0) > SAVE_BYTES:
        return _refused(413, "too_large", f"a save may be {SAVE_BYTES // 1024} KiB at most")
    browser, address = browser_of(request), address_of(request)
    if not (UPLOADS.take(browser[:32]) and ADDRESS_UPLOADS.take(address)):
        return _refused(429, "slow_down", "too many uploads in this hour")
    try:
        table = _checked(request, browser)
        slot = slot_in_use(browser, address, table.mode)
    except _Refused as refusal:
        return _refused(400, *refusal.args)
    except OverLimit:
        return _refused(429, "slow_down", "too many new saves in this hour")
    if "past" not in request.GET:
        current_hall().wait_for(_change(slot, table))
    if table.phase is not Phase.FINISHED:
        return JsonResponse({})
    replays.keep([replays.row(slot.code, table)])
    return JsonResponse({"replay": f"/replay/{replays.replay_id(slot.code, table)}/"})


@require_POST
def level(request: HttpRequest) -> HttpResponse:
    """For programs: the same command as on /ws/computer/, whose next state shows the change."""
    chosen = request.POST.get("level", "")
    if chosen not in list(Level):
        return HttpResponseBadRequest("level must be easy, medium or hard", content_type="text/plain")
    try:
        slot = slot_in_use(browser_of(request), address_of(request), Mode.COMPUTER)
        current_hall().wait_for(_change(slot, SetLevel(Level(chosen))))
    except OverLimit:
        return errors.too_many(request)
    except Gone:
        return errors.unavailable(request)
    return with_key(request, HttpResponse(status=204))


@require_POST
def forget(request: HttpRequest) -> HttpResponse:
    hall = current_hall()
    # A round that has only just ended must reach the database first, or it would be kept afterwards.
    hall.wait_for(hall.ordering.checkpoint(early_ms=1000))
    hall.wait_for(_mend(forgetting.forget(browser_of(request))))
    response = HttpResponse(status=204)
    for name in (KEY_COOKIE, settings.LANGUAGE_COOKIE_NAME, settings.CSRF_COOKIE_NAME):
        response.delete_cookie(name, samesite="Lax")
    return response


class _Refused(Exception):
    pass


def _refused(status: int, reason: str, detail: str) -> HttpResponse:
    return JsonResponse({"reason": reason, "detail": detail}, status=status)


def _checked(request: HttpRequest, browser: str) -> Table:
    if request.content_type != "application/json":
        raise _Refused("bad_save", "a save is sent as application/json")
    try:
        fields = msgspec.json.decode(request.body, type=dict)
        if fields.get("mode") in ("online", "daily") or "day" in fields:
            raise _Refused("not_solo", "a room or a daily deal is played on the server")
        save = msgspec.convert(fields, Save)
    except (ValueError, RecursionError) as error:
        raise _Refused("bad_save", str(error)[:200]) from None
    try:
        return table_of(save, browser)
    except ValueError as error:
        raise _Refused("against_the_rules", str(error)[:200]) from None


async def _change(slot: SaveSlot, change: Command | Table | None = None) -> Table:
    with current_hall().open(slot.code, Mode(slot.mode)) as live:
        await live.refresh(slot.seq)
        if change:
            await (live.overwrite(change) if isinstance(change, Table) else live.submit(0, change))
        return live.table


async def _mend(rooms: list[str]) -> None:
    for code in rooms:
        with suppress(Gone), current_hall().open(code, Mode.ONLINE) as live:
            live.seats_in_doubt = True
            await live.refresh()
