"""A device's save slots: the server's copy of a game that is played in the page."""

from contextlib import suppress
from datetime import timedelta

import msgspec
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from ..consumers.save_slots import save_slot
from ..consumers.table_access import overwrite_table, read_table
from ..engine.saves import Save, save_of, table_of
from ..engine.table import Phase, Table
from ..limits import SAVE_BYTES, SAVE_UPLOADS, UPLOAD_BYTES, OverLimit
from ..models import SaveSlot
from ..ordering import replays
from ..ordering.base import Gone
from ..pages.visitor import FORGOTTEN_HEADER, address_of, device_of, is_known, was_forgotten
from .forms import UploadForm

_LONGEST_OFFLINE_MS = 30 * 86_400_000


class _Refused(Exception):
    def __init__(self, status: int, reason: str, detail: str) -> None:
        self.response = JsonResponse({"reason": reason, "detail": detail[:200]}, status=status)


@require_safe
@never_cache
def download(request: HttpRequest, mode: str) -> HttpResponse:
    slot = SaveSlot.objects.filter(owner=device_of(request), mode=mode, day="").first()
    with suppress(Gone):
        if slot and (table := read_table(slot.code, slot.seq)):
            save = {"damaged": True} if table.damaged else save_of(table)
            return HttpResponse(msgspec.json.encode(save), "application/json")
    return HttpResponse(status=204)


@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    """With `?past=1`, a finished round that is no longer the device's save: it only gets its replay."""
    try:
        _admit(request)
        return _store(request, _checked(request))
    except _Refused as refusal:
        return refusal.response


def _admit(request: HttpRequest) -> None:
    if not is_known(request):
        raise _Refused(403, "no_key", "the speed_key cookie is missing")
    if int(request.headers.get("Content-Length") or 0) > SAVE_BYTES:
        raise _Refused(413, "too_large", f"a save may be {SAVE_BYTES // 1024} KiB at most")
    if was_forgotten(request):
        raise _forgotten()
    address = address_of(request)
    if not (SAVE_UPLOADS.take(device_of(request), address) and UPLOAD_BYTES.take(address, len(request.body))):
        raise _Refused(429, "slow_down", "too many uploads in this hour")


def _forgotten() -> _Refused:
    refusal = _Refused(410, "forgotten", "this player was forgotten: delete your saves, and POST to /forget/done/")
    refusal.response[FORGOTTEN_HEADER] = "1"
    return refusal


def _checked(request: HttpRequest) -> Table:
    if request.content_type != "application/json":
        raise _Refused(400, "bad_save", "a save is sent as application/json")
    try:
        fields = msgspec.json.decode(request.body, type=dict)
        if fields.get("mode") in ("online", "daily") or "day" in fields:
            raise _Refused(400, "not_solo", "a room or a daily deal is played on the server")
        save = msgspec.convert(fields, Save)
    except (ValueError, RecursionError) as error:
        raise _Refused(400, "bad_save", str(error)) from None
    try:
        return table_of(save, device_of(request))
    except ValueError as error:
        raise _Refused(400, "against_the_rules", str(error)) from None


def _store(request: HttpRequest, table: Table) -> HttpResponse:
    answer = {}
    try:
        with transaction.atomic():
            slot = save_slot(device_of(request), address_of(request), table.mode)
            # Asked again now that the player is held, since forgetting may have begun meanwhile.
            if was_forgotten(request):
                raise _forgotten()
            if table.phase is Phase.FINISHED:
                replays.keep_rounds([(slot.code, table)], ago=_ago(request))
                answer["replay"] = reverse("replay", args=[replays.replay_id(slot.code, table)])
    except OverLimit:
        raise _Refused(429, "slow_down", "too many new saves in this hour") from None
    if "past" not in request.GET:
        with suppress(Gone):  # The player has just been forgotten.
            overwrite_table(slot.code, table, slot.seq)
    return JsonResponse(answer)


def _ago(request: HttpRequest) -> timedelta:
    form = UploadForm(request.GET)
    return timedelta(milliseconds=min(form.cleaned_data["ago"], _LONGEST_OFFLINE_MS) if form.is_valid() else 0)
