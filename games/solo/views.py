"""The first page, the other tables that are played in the page, and the daily deal. None of them writes a row."""

import json
from datetime import date

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from ..deals import days_ago, open_days, today, unfinished_days
from ..engine.table import Mode
from ..models import clock
from ..pages.links import socket_of
from ..pages.tables import table_page
from ..pages.visitor import player_of
from ..replays import streaks


@require_safe
def solo(request: HttpRequest, mode: Mode = Mode.COMPUTER) -> HttpResponse:
    return table_page(request, "solo", "games/first_page.html", mode=mode.value)


@require_safe
def daily(request: HttpRequest) -> HttpResponse:
    """The script picks the date where it is. A program that reads the page finds the socket of the date in UTC."""
    player = player_of(request)
    finishes, begun = streaks.finishes_of(player), unfinished_days(player)
    yesterday = days_ago(1)
    day = yesterday if yesterday in begun else today()
    before = {each: streaks.before(finishes, date.fromisoformat(each)) for each in (*open_days(), *begun)}
    calendar = {"now": clock.now().timestamp() * 1000, "begun": begun, "streaks": before}
    return table_page(
        request,
        "daily",
        mode=Mode.COMPUTER.value,
        socket=socket_of(f"{reverse('daily')}{day}/"),
        day=day,
        streak=before[day],
        calendar=json.dumps(calendar),
    )
