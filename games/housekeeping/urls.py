from django.urls import path

from . import views

urlpatterns = [
    path("forget/", views.forget, name="forget"),
    path("metrics", views.metrics),
]
