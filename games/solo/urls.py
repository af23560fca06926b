from django.urls import path, re_path

from ..consumers.table_consumer import TableConsumer
from ..engine.table import Mode
from ..pages.languages import in_every_language
from . import saves, views

urlpatterns = [
    *in_every_language("", views.solo, name="home"),
    path("computer/", views.solo, name="computer"),
    path("local/", views.solo, {"mode": Mode.LOCAL}, name="local"),
    path("stranger/", views.solo, name="stranger"),
    path("daily/", views.daily, name="daily"),
    path("saves/", saves.upload, name="saves"),
    re_path(r"^saves/(?P<mode>computer|local)/$", saves.download),
]

sockets = [
    (r"^ws/computer/?$", TableConsumer.as_asgi(), {"mode": Mode.COMPUTER}),
    (r"^ws/local/?$", TableConsumer.as_asgi(), {"mode": Mode.LOCAL}),
    (r"^ws/daily/(?P<day>\d{4}-\d\d-\d\d)/?$", TableConsumer.as_asgi(), {"mode": Mode.COMPUTER}),
]
