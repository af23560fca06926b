from django.urls import path, re_path

from . import forget_views, views

urlpatterns = [
    path("devices/", views.devices, name="devices"),
    path("devices/<slug:device>/unlink/", views.unlink, name="unlink_device"),
    path("link/", views.offer, name="offer_link"),
    path("link/<slug:token>/", views.accept, name="link_device"),
    re_path(r"^[lL][iI][nN][kK]/(?P<token>[\s\S]+)", views.accept),
    path("forget/", forget_views.forget, name="forget"),
    path("forget/done/", forget_views.emptied),
]
