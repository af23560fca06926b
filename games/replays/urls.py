from django.urls import path, re_path

from . import challenge_views, views

urlpatterns = [
    path("replay/<slug:code>/", views.replay, name="replay"),
    path("replay/<slug:code>/play/", views.play, name="play_deal"),
    path("replay/<slug:code>/summary/", views.daily_summary, name="daily_summary"),
    path("rounds/", views.rounds, name="rounds"),
    path("challenge/", challenge_views.new, name="new_challenge"),
    path("challenge/<slug:code>/", challenge_views.page, name="challenge"),
    path("challenge/<slug:code>/begin/", challenge_views.begin_try, name="begin_try"),
    path("challenge/<slug:code>/finish/", challenge_views.finish_try, name="finish_try"),
    # A pasted link may have changed its case, or picked up a line break, a full stop or a word.
    re_path(r"^(?:replay|REPLAY|Replay)/(?P<code>[\s\S]+)", views.replay),
    re_path(r"^(?:challenge|CHALLENGE|Challenge)/(?P<code>[\s\S]+)", challenge_views.page),
]
