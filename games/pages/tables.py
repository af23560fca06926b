"""A page that holds a table."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from .visitor import is_known, with_key

# A page's kind, and the folder of its entry module.
_ENTRIES = {
    "solo": "solo",
    "challenge": "challenge",
    "daily": "daily",
    "friends": "room",
    "strangers": "room",
    "match": "room",
}


def table_page(request: HttpRequest, kind: str, template: str = "games/table.html", **context: object) -> HttpResponse:
    context |= {"kind": kind, "entry": _ENTRIES[kind], "known": is_known(request)}
    return with_key(request, render(request, template, context))
