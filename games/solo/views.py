"""The first page, the other tables that are played in the page, and the daily deal. None of them writes a row."""

from datetime import UTC, datetime, time, timedelta

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from ..deals import daily_deal_of, today
from ..engine.table import Mode
from ..models import clock
from ..pages.links import socket_of
from ..pages.tables import table_page
from ..pages.visitor import browser_of
from ..replays import progress


@require_safe
def solo(request: HttpRequest, mode: Mode = Mode.COMPUTER, seeking: bool = False) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponseClientRedirect(request.path)  # A page of the first release expects a fragment here.
    return table_page(request, "solo", mode=mode.value, seeking=seeking)


@require_safe
def daily(request: HttpRequest) -> HttpResponse:
    day = daily_deal_of(browser_of(request))
    tomorrow = datetime.combine(datetime.fromisoformat(day), time(), UTC) + timedelta(days=1)
    return table_page(
        request,
        "daily",
        mode=Mode.COMPUTER.value,
        socket=socket_of(f"{reverse('daily')}{day}/"),
        day=day,
        late=day != today(),
        streak=progress.streak_before(browser_of(request), day),
        next_in_ms=(tomorrow - clock.now()) // timedelta(milliseconds=1),
    )
