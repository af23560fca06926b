from django.urls import path, re_path

from . import views
from .consumer import PartyConsumer

urlpatterns = [
    path("parties/", views.new_party, name="new_party"),
    path("p/<slug:code>/", views.party, name="party"),
    path("p/<slug:code>/computer/", views.meanwhile, name="party_meanwhile"),
    path("p/<slug:code>/screen/", views.party, {"view": "screen"}, name="party_screen"),
    path("join/", views.join_by_code, name="join"),
    re_path(rf"^p/(?P<code>[a-z2-7]{{16}})/(?P<action>{'|'.join(views.ACTIONS)})/$", views.act, name="party_action"),
    re_path(r"^[pP]/(?P<code>.+)$", views.party),
]

sockets = [(r"^ws/p/(?P<code>[a-z2-7]{16})/?$", PartyConsumer.as_asgi())]
