"""The admin site, whose first page says how the site is doing."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.apps import AdminConfig
from django.http import HttpRequest
from django.template.response import TemplateResponse


class Config(AdminConfig):
    default_site = "games.admin_site.Site"


class Site(admin.AdminSite):
    site_header = site_title = "Speed"
    index_title, index_template = "How the site is doing", "admin/games/index.html"
    enable_nav_sidebar = False  # The list of rooms needs the width.

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        from .housekeeping.overview import overview  # This module is loaded before the models are.

        return super().index(request, overview())
