"""Routes that the page no longer uses. Released programs and pages still may."""

from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HTMX_STOP_POLLING, HttpResponseClientRedirect

from .codes import find_code
from .consumers.save_slots import save_slot
from .consumers.table_access import submit
from .consumers.table_consumer import TableConsumer
from .consumers.waiting import notify_from_view
from .engine.commands import Level, SetLevel
from .engine.table import Mode
from .limits import OverLimit
from .models import Seeker, clock
from .models.searches import POLL_SILENCE
from .pages import errors
from .pages.visitor import address_of, browser_of, is_known, with_key
from .rooms import strangers

_FORGOTTEN = timedelta(seconds=15)


@require_safe
def invite(request: HttpRequest) -> HttpResponse:
    return render(request, "games/sheets/invite.html", {"code": find_code(request.GET.get("room", ""))})


@require_POST
def level(request: HttpRequest) -> HttpResponse:
    """The same command as on /ws/computer/, whose next state shows the change."""
    chosen = request.POST.get("level", "")
    if chosen not in list(Level):
        return HttpResponseBadRequest("level must be easy, medium or hard", content_type="text/plain")
    try:
        slot = save_slot(browser_of(request), address_of(request), Mode.COMPUTER)
        submit(slot.code, 0, SetLevel(Level(chosen)), slot.seq)
    except OverLimit:
        return errors.too_many(request)
    return with_key(request, HttpResponse(status=204))


@require_POST
def seek(request: HttpRequest) -> HttpResponse:
    """A program asks once a second, in place of holding the search's socket."""
    if not is_known(request):
        return errors.csrf_failure(request)
    try:
        code, partner = poll(browser_of(request), address_of(request))
    except OverLimit:
        response = errors.too_many(request)
        response.status_code = HTMX_STOP_POLLING
        return response
    if partner:
        notify_from_view(strangers.search_group(partner))
    return HttpResponseClientRedirect(reverse("room", args=[code])) if code else HttpResponse(status=204)


@require_POST
def stop_seeking(request: HttpRequest) -> HttpResponse:
    strangers.end_searches(Seeker.objects.filter(browser=browser_of(request)))
    return redirect("computer")


@transaction.atomic
def poll(browser: str, address: str) -> tuple[str | None, str | None]:
    """The browser's room once it has been paired, and the browser of a partner who has yet to be told."""
    now, me = clock.now(), Seeker.objects.select_for_update().filter(browser=browser, connection="").first()
    if me is None or me.seen_at < now - _FORGOTTEN:
        strangers.line_up(browser, address)
        return None, None
    # A partner who polls must have asked since this browser last did, or it may have vanished just before.
    others = Seeker.objects.waiting(polled_since=max(me.seen_at, now - POLL_SILENCE)).exclude(browser=browser)
    longest = others.select_for_update(skip_locked=True).order_by("since").values_list("browser", flat=True)
    partner = None if me.room_id else longest.first()
    room = strangers.give_room([partner, browser]) if partner else me.room_id
    if room:
        me.delete()
    else:
        Seeker.objects.filter(browser=browser).update(seen_at=now)
    return room, partner


urlpatterns = [
    path("invite/", invite),
    path("computer/level/", level),
    path("stranger/seek/", seek),
    path("stranger/leave/", stop_seeking),
]

sockets = [
    (r"^ws/computer/?$", TableConsumer.as_asgi(), {"mode": Mode.COMPUTER}),
    (r"^ws/local/?$", TableConsumer.as_asgi(), {"mode": Mode.LOCAL}),
]
