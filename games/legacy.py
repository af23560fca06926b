"""Waiting for a stranger by polling, for programs. The page waits on a socket."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HTMX_STOP_POLLING, HttpResponseClientRedirect

from .consumers.open_tables import current_hall
from .limits import OverLimit
from .pages import errors
from .pages.visitor import address_of, browser_of, is_known
from .rooms import strangers


@require_POST
def seek(request: HttpRequest) -> HttpResponse:
    if not is_known(request):
        return errors.csrf_failure(request)
    hall = current_hall()
    try:
        code, partner = strangers.poll(browser_of(request), address_of(request), hall.wait_for(hall.workers()))
    except OverLimit:
        response = errors.too_many(request)
        response.status_code = HTMX_STOP_POLLING
        return response
    if partner:
        hall.publish(f"seeker {partner}")
    return HttpResponseClientRedirect(reverse("room", args=[code])) if code else HttpResponse(status=204)


@require_POST
def leave(request: HttpRequest) -> HttpResponse:
    strangers.stop_seeking(browser=browser_of(request))
    return redirect("computer")
