from django.urls import path, re_path
from django.views.i18n import set_language

from . import legacy as strangers
from .housekeeping import views as operations
from .pages import install, public, tables
from .parties import views as parties
from .replays import views as replays
from .rooms import handover_views as handover
from .rooms import views as invitations
from .solo import saves

# A route that takes whatever follows is for a link that has picked up punctuation in a message.
urlpatterns = [
    path("", tables.computer, name="home"),
    path("ru/", public.in_russian(tables.computer)),
    path("rules/", public.rules, name="rules"),
    path("ru/rules/", public.in_russian(public.rules)),
    path("computer/", tables.computer, name="computer"),
    path("computer/level/", saves.level, name="level"),
    path("local/", tables.local, name="local"),
    path("daily/", tables.daily, name="daily"),
    path("saves/", saves.upload),
    re_path(r"^saves/(?P<mode>computer|local)/$", saves.download),
    path("forget/", saves.forget),
    path("news/", invitations.news),
    path("invite/", invitations.invite, name="invite"),
    path("rooms/", invitations.new_room, name="new_room"),
    path("r/<slug:code>/", tables.room, name="room"),
    path("r/<slug:code>/share/", invitations.share, name="share"),
    path("r/<slug:code>/qr.svg", invitations.qr, name="qr"),
    path("r/<slug:code>/handover/", handover.offer, name="offer_handover"),
    re_path(r"^[rR]/(?P<code>.+)$", tables.room),
    re_path(r"^move/(?P<token>[^/]+)/?$", handover.accept, name="handover"),
    re_path(r"^[mM][oO][vV][eE]/(?P<token>.+)$", handover.accept),
    path("parties/", parties.new_party),
    path("p/<slug:code>/", parties.party, name="party"),
    path("p/<slug:code>/computer/", parties.meanwhile, name="party_meanwhile"),
    re_path(r"^p/(?P<code>[a-z2-7]{16})/(?P<action>join|start|strict|remove)/$", parties.act, name="party_action"),
    re_path(r"^[pP]/(?P<code>.+)$", parties.party),
    path("stranger/", tables.stranger, name="stranger"),
    path("stranger/seek/", strangers.seek, name="seek"),
    path("stranger/leave/", strangers.leave, name="stop_seeking"),
    path("replay/<slug:code>/", replays.replay, name="replay"),
    path("replay/<slug:code>/play/", replays.play, name="play_deal"),
    re_path(r"^(?:replay|REPLAY|Replay)/(?P<code>.+)$", replays.replay),
    path("rounds/", replays.rounds, name="rounds"),
    path("language/", set_language, name="set_language"),
    path("words/<slug:language>.<slug:version>.js", install.words, name="words"),
    re_path(r"^static/(?P<name>(?:css|js|worker)/[a-z0-9_./-]{1,150})$", install.other_release),
    path("manifest.webmanifest", install.manifest, name="manifest"),
    path("sw.js", install.service_worker),
    path("offline/", install.offline, name="offline"),
    path("sitemap.xml", public.sitemap),
    path("robots.txt", public.robots),
    path("metrics", operations.metrics),
]
