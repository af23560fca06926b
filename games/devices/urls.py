from django.urls import path, re_path

from . import views

urlpatterns = [
    path("link/", views.offer, name="offer_link"),
    path("link/<slug:token>/", views.accept, name="link_device"),
    re_path(r"^[lL][iI][nN][kK]/(?P<token>.+)$", views.accept),
]
