"""A page that holds a table."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from .public import addresses, route_of
from .visitor import is_known, with_key


def table_page(request: HttpRequest, template: str = "games/table.html", **context: object) -> HttpResponse:
    return with_key(
        request, render(request, template, addresses(route_of(request)) | {"known": is_known(request)} | context)
    )
