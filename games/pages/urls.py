from django.urls import path
from django.views.i18n import set_language

from . import install, public
from .languages import in_every_language

urlpatterns = [
    *in_every_language("rules/", public.rules, name="rules"),
    *in_every_language("privacy/", public.privacy, name="privacy"),
    path("language/", set_language, name="set_language"),
    path("words/<slug:language>.<slug:version>.js", install.words, name="words"),
    path("manifest.webmanifest", install.manifest, name="manifest"),
    path("sw.js", install.service_worker, name="service_worker"),
    path("offline/", install.offline, name="offline"),
    path("sitemap.xml", public.sitemap, name="sitemap"),
    path("robots.txt", public.robots),
]
