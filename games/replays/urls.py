from django.urls import path, re_path

from . import views

urlpatterns = [
    path("replay/<slug:code>/", views.replay, name="replay"),
    path("replay/<slug:code>/play/", views.play, name="play_deal"),
    path("replay/<slug:code>/summary/", views.daily_summary, name="daily_summary"),
    re_path(r"^(?:replay|REPLAY|Replay)/(?P<code>.+)$", views.replay),
    path("rounds/", views.rounds, name="rounds"),
]
