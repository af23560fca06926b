"""For `make dev`: Daphne's `runserver`, which restarts on an edit, and static files straight from the checkout."""

from .settings import *  # noqa: F403
from .settings import INSTALLED_APPS as _APPS

DEBUG = True
INSTALLED_APPS = ["daphne", *_APPS]
CACHES = {"default": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}}
