from django.urls import path, re_path

from ..consumers.table_consumer import TableConsumer
from ..engine.table import Mode
from . import handover_views, name_views, news, seat_views, views
from .friends_consumer import FriendsConsumer
from .search_consumer import StrangerConsumer

# A route that takes whatever follows is for a link that has picked up punctuation in a message.
urlpatterns = [
    path("news/", news.news, name="news"),
    path("rooms/", views.new_room, name="new_room"),
    path("r/<slug:code>/", views.room, name="room"),
    path("r/<slug:code>/share/", views.share, name="share"),
    path("r/<slug:code>/qr.svg", views.qr, name="qr"),
    path("r/<slug:code>/handover/", handover_views.offer, name="offer_handover"),
    path("r/<slug:code>/ask/", seat_views.ask, name="ask_for_seat"),
    path("r/<slug:code>/ask/<int:number>/", seat_views.answer, name="answer_for_seat"),
    path("r/<slug:code>/leave/", seat_views.leave, name="leave_room"),
    path("name/", name_views.name, name="name"),
    re_path(r"^[rR]/(?P<code>[\s\S]+)", views.room),
    re_path(r"^move/(?P<token>[^/]+)/?$", handover_views.accept, name="handover"),
    re_path(r"^[mM][oO][vV][eE]/(?P<token>[\s\S]+)", handover_views.accept),
]

sockets = [
    (r"^ws/r/(?P<code>[\w-]{1,64})/?$", TableConsumer.as_asgi(), {"mode": Mode.ONLINE}),
    (r"^ws/stranger/?$", StrangerConsumer.as_asgi(), {}),
    (r"^ws/friends/?$", FriendsConsumer.as_asgi(), {}),
]
