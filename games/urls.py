from django.urls import path, re_path
from django.views.i18n import set_language

from .views import handover, install, invitations, operations, replays, strangers, tables

urlpatterns = [
    path("", tables.computer, name="home"),
    path("computer/", tables.computer, name="computer"),
    path("computer/level/", tables.level, name="level"),
    path("local/", tables.local, name="local"),
    path("daily/", tables.daily, name="daily"),
    path("invite/", invitations.invite, name="invite"),
    path("rooms/", invitations.new_room, name="new_room"),
    path("r/<slug:code>/", tables.room, name="room"),
    path("r/<slug:code>/share/", invitations.share, name="share"),
    path("r/<slug:code>/handover/", handover.offer, name="offer_handover"),
    re_path(r"^[rR]/(?P<code>.+)$", tables.room),
    re_path(r"^move/(?P<token>[^/]+)/?$", handover.accept, name="handover"),
    path("stranger/", strangers.wait, name="stranger"),
    path("stranger/seek/", strangers.seek, name="seek"),
    path("stranger/leave/", strangers.leave, name="stop_seeking"),
    path("replay/<slug:code>/", replays.replay, name="replay"),
    path("rounds/", replays.rounds, name="rounds"),
    path("language/", set_language, name="set_language"),
    path("words/<slug:language>.<slug:version>.js", install.words, name="words"),
    path("manifest.webmanifest", install.manifest, name="manifest"),
    path("sw.js", install.service_worker),
    path("offline/", install.offline, name="offline"),
    path("robots.txt", operations.robots),
    path("metrics", operations.metrics),
]
