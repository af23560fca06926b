"""Making a challenge, its page, and the two ends of a try. The page holds no card: a try asks for them as it begins."""

import json

import msgspec
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from ..codes import find_code
from ..engine.commands import Level
from ..engine.saves import Save
from ..engine.table import Mode
from ..limits import DEALS, SAVE_BYTES, SAVE_UPLOADS, UPLOAD_BYTES
from ..models import REPLAY_DAYS, Replay
from ..models.replays import Challenge
from ..pages.errors import explain
from ..pages.links import absolute
from ..pages.tables import table_page
from ..pages.visitor import address_of, device_of, is_htmx, player_of
from . import challenges, comparison, people, wording
from .forms import BeginTryForm, FinishTryForm, NewChallengeForm
from .views import no_replay


@require_POST
def new(request: HttpRequest) -> HttpResponse:
    form = NewChallengeForm(request.POST)
    replay = Replay.objects.filter(id=form.cleaned_data["replay"]).first() if form.is_valid() else None
    if replay is None or not challenges.can_send(replay, player_of(request)):
        return no_replay(request)
    challenge = challenges.send(replay, request.LANGUAGE_CODE)
    if not is_htmx(request):
        return redirect(challenge)
    context = {
        "link": absolute(challenge.get_absolute_url(), request),
        "name": challenges.senders_name(challenge),
        "days": REPLAY_DAYS,
    }
    return render(request, "games/parts/challenge_link.html", context)


@require_safe
def page(request: HttpRequest, code: str) -> HttpResponse:
    challenge, player = _find(code), player_of(request)
    if challenge is None:
        # Translators: The page for a challenge that does not exist. %(days)d is a number of days, which is 90.
        text = _("The link may be cut short, or too old: a challenge is kept for %(days)d days after its round.")
        return explain(request, 404, _("There is no such challenge"), text % {"days": REPLAY_DAYS})
    if request.path != challenge.get_absolute_url():
        return redirect(challenge)
    theirs, name = challenge.replay, challenges.senders_name(challenge)
    sender = people.reader() if theirs.first_player == player else people.friend(name)
    tries = challenges.tries_of(challenge, player)
    target = comparison.account(theirs, sender)
    if tries and tries.first_finished and not sender.is_reader:
        target = comparison.compared(tries.first_finished, theirs, sender)
    setup = {
        **msgspec.structs.asdict(challenges.computer_in(theirs)),
        "race": challenges.senders_race(theirs),
        "begin": reverse("begin_try", args=[challenge.code]),
        "finish": reverse("finish_try", args=[challenge.code]),
    }
    return table_page(
        request,
        "challenge",
        "games/challenge.html",
        mode=Mode.COMPUTER.value,
        challenge=json.dumps(setup),
        sender=sender,
        senders_name=name,
        theirs=theirs,
        level=wording.kinds()[theirs.level or Level.MEDIUM],
        target=" ".join(target),
        tried=tries is not None,
        shared=True,
        preview_language=challenge.language,
    )


@require_POST
def begin_try(request: HttpRequest, code: str) -> HttpResponse:
    challenge, form, player = _find(code), BeginTryForm(request.POST), player_of(request)
    if challenge is None:
        return _refused(404, "gone")
    if not form.is_valid():
        return _refused(400, "bad_try", "a try needs a token")
    if not DEALS.take(player, address_of(request)):
        return _refused(429, "slow_down")
    number = challenges.begin_try(challenge, device_of(request), form.cleaned_data["token"])
    return JsonResponse({"number": number, "record": challenges.deal_of(challenge.replay)})


@require_POST
def finish_try(request: HttpRequest, code: str) -> HttpResponse:
    challenge, form, device = _find(code), FinishTryForm(request.POST), device_of(request)
    if challenge is None:
        return _refused(404, "gone")
    if not form.is_valid():
        return _refused(400, "bad_try", "a finished try needs its number and its save")
    text, address = form.cleaned_data["save"], address_of(request)
    if len(text) > SAVE_BYTES:
        return _refused(413, "too_large")
    if not (SAVE_UPLOADS.take(device, address) and UPLOAD_BYTES.take(address, len(text))):
        return _refused(429, "slow_down")
    try:
        save = msgspec.json.decode(text, type=Save)
        own = challenges.finish_try(challenge, device, form.cleaned_data["number"], save)
    except (ValueError, RecursionError) as error:
        return _refused(400, "bad_try", str(error)[:200])
    return JsonResponse(_result(request, challenge, own))


def _result(request: HttpRequest, challenge: Challenge, own: Replay) -> dict[str, object]:
    """The link to send back is that of the first try that was finished, whichever this one is."""
    tries = challenges.tries_of(challenge, own.first_player)
    reply = challenges.send(tries.first_finished if tries and tries.first_finished else own, request.LANGUAGE_CODE)
    if challenge.replay.first_player == own.first_player:
        news = comparison.account(own, people.reader())
    else:
        sender = people.friend(challenges.senders_name(challenge))
        news = comparison.compared(own, challenge.replay, sender)
    # The table's own result already says how this try ended.
    return {"news": news[1:], "replay": own.get_absolute_url(), "link": absolute(reply.get_absolute_url(), request)}


def _find(text: str) -> Challenge | None:
    return Challenge.objects.filter(code=find_code(text) or "").select_related("replay").first()


def _refused(status: int, reason: str, detail: str = "") -> HttpResponse:
    return JsonResponse({"reason": reason, "detail": detail}, status=status)
