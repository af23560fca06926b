from django.urls import include, path, re_path

from . import actions, views
from .consumer import PartyConsumer

_of_one_party = [
    path("", views.party, name="party"),
    path("computer/", views.meanwhile, name="party_meanwhile"),
    path("screen/", views.screen),
    path("screen/<slug:key>/", views.screen, name="party_screen"),
    re_path(r"^screen/(?P<key>[\s\S]+)", views.screen),
    path("join/", actions.join, name="party_join"),
    path("leave/", actions.leave, name="party_leave"),
    path("name/", actions.correct_name, name="party_name"),
    path("claim/", actions.claim, name="party_claim"),
    path("answer/", actions.answer, name="party_answer"),
    path("start/", actions.start, name="party_start"),
    path("end/", actions.end, name="party_end"),
    path("delete/", actions.delete, name="party_delete"),
    path("strict/", actions.set_strict, name="party_strict"),
    path("lock/", actions.set_locked, name="party_lock"),
    path("offered/", actions.set_offered_only, name="party_offered"),
    path("remove/", actions.expel, name="party_remove"),
    path("restore/", actions.restore, name="party_restore"),
    path("rename/", actions.replace_name, name="party_rename"),
]

urlpatterns = [
    path("parties/", views.new_party, name="new_party"),
    path("join/", views.join_by_code, name="join"),
    path("p/<slug:code>/", include(_of_one_party)),
    # For a link that has picked up punctuation, a line break or a word in a message.
    re_path(r"^[pP]/(?P<code>[\s\S]+)", views.party),
]

sockets = [(r"^ws/p/(?P<code>[a-z2-7]{16})/?$", PartyConsumer.as_asgi())]
