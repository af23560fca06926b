"""What a party's controls do: one view for each, under a decorator that says who may."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import TypeAlias

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from ..consumers.table_access import seats_changed
from ..consumers.waiting import notify_from_view
from ..limits import JOINS, PARTY_PLACES, OverLimit
from ..models import Party
from ..ordering.base import Gone, Unavailable
from ..pages import errors
from ..pages.visitor import address_of, device_of, is_htmx, player_of, with_key
from . import claims, members, stages
from .deleting import delete_parties
from .forms import AnswerForm, ClaimForm, JoinForm, MemberForm, NameForm, SwitchForm
from .locking import Refused
from .outlook import Outlook, outlook_of
from .referee import advance_from_view, call_off_from_view, party_group
from .state import State, read
from .views import no_party, party_page

Action: TypeAlias = Callable[..., HttpResponse | None]
View: TypeAlias = Callable[[HttpRequest, str], HttpResponse]


def anyone(outlook: Outlook) -> bool:
    return True


def the_host(outlook: Outlook) -> bool:
    return outlook.hosts


def whoever_may_start(outlook: Outlook) -> bool:
    return outlook.may_start


def action(by: Callable[[Outlook], bool], form: type[forms.Form] = forms.Form) -> Callable[[Action], View]:
    """The view is called with the party's state and the form's fields. Every open page is then told of the change."""

    def decorate(act: Action) -> View:
        @require_POST
        @wraps(act)
        def view(request: HttpRequest, code: str) -> HttpResponse:
            try:
                return _perform(request, read(code), act, by, form(request.POST))
            except Gone:
                return no_party(request)

        return view

    return decorate


def _perform(
    request: HttpRequest, state: State, act: Action, allowed: Callable[[Outlook], bool], form: forms.Form
) -> HttpResponse:
    outlook, party = outlook_of(state, player_of(request)), state.party
    if not allowed(outlook):
        return _refuse(request, state, 403, _("Only the host can do that."))
    if not form.is_valid():
        first_fault = next(iter(form.errors.values()))[0]
        return _refuse(request, state, 400, str(first_fault))
    try:
        response = act(request, state, **form.cleaned_data)
    except Refused as refusal:
        return _refuse(request, state, 409, str(refusal))
    except OverLimit:
        return _refuse(request, state, 429, _("That has been done too often. Please try again within the hour."))
    if outlook.hosts:
        members.note_visit(party.code, host=True)
    notify_from_view(party_group(party.code))
    return response or (HttpResponse(status=204) if is_htmx(request) else with_key(request, redirect(party)))


def _refuse(request: HttpRequest, state: State, status: int, text: str) -> HttpResponse:
    if is_htmx(request):
        return errors.explain(request, status, _("That could not be accepted"), text)
    return party_page(request, state, fault=text, status=status)


@action(by=anyone, form=JoinForm)
def join(request: HttpRequest, state: State, name: str) -> None:
    if not JOINS.take(player_of(request), address_of(request)):
        raise OverLimit
    members.join(state.party.code, device_of(request), name)


@action(by=anyone)
def leave(request: HttpRequest, state: State) -> None:
    members.leave(state.party.code, player_of(request))


@action(by=anyone, form=NameForm)
def correct_name(request: HttpRequest, state: State, name: str) -> None:
    members.correct_name(state.party.code, player_of(request), name)


@action(by=anyone, form=ClaimForm)
def claim(request: HttpRequest, state: State, name: str, member: int | None) -> None:
    if not JOINS.take(player_of(request), address_of(request)):
        raise OverLimit
    claims.claim(state.party.code, device_of(request), name, member)


@action(by=the_host, form=AnswerForm)
def answer(request: HttpRequest, state: State, member: int, on: bool, claim: int | None) -> None:
    for room in claims.answer(state.party.code, member, granted=on, claim=claim):
        seats_changed(room)


@action(by=whoever_may_start)
def start(request: HttpRequest, state: State) -> None:
    party = state.party
    if (party.stage and not party.finished) or state.count < members.FEWEST:
        return
    if not PARTY_PLACES.take(party.code, address_of(request), amount=state.count):
        raise OverLimit
    stages.start(party.code)


@action(by=the_host)
def end(request: HttpRequest, state: State) -> None:
    # Without the tables it still ends, and its sockets' job calls the matches off once they can be reached.
    with suppress(Unavailable):
        if state.running:
            advance_from_view(state)  # A match that has only just been won still counts.
    stages.end(state.party.code)
    with suppress(Unavailable):
        call_off_from_view(read(state.party.code))


@action(by=the_host)
def delete(request: HttpRequest, state: State) -> HttpResponse:
    delete_parties(Party.objects.filter(code=state.party.code))
    return HttpResponseClientRedirect(reverse("home")) if is_htmx(request) else redirect("home")


@action(by=the_host, form=SwitchForm)
def set_strict(request: HttpRequest, state: State, on: bool) -> None:
    members.set_strict(state.party.code, on)


@action(by=the_host, form=SwitchForm)
def set_locked(request: HttpRequest, state: State, on: bool) -> None:
    members.set_locked(state.party.code, on)


@action(by=the_host, form=SwitchForm)
def set_offered_only(request: HttpRequest, state: State, on: bool) -> None:
    members.set_offered_only(state.party.code, on)


@action(by=the_host, form=MemberForm)
def expel(request: HttpRequest, state: State, member: int) -> None:
    members.expel(state.party.code, member)


@action(by=the_host, form=MemberForm)
def restore(request: HttpRequest, state: State, member: int) -> None:
    members.restore(state.party.code, member)


@action(by=the_host, form=MemberForm)
def replace_name(request: HttpRequest, state: State, member: int) -> None:
    members.replace_name(state.party.code, member)
