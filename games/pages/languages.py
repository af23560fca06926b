"""A public page has an address in each language. The one without a prefix follows the visitor."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, register_converter, reverse
from django.urls.converters import SlugConverter
from django.utils import translation


def codes() -> list[str]:
    return [code for code, _name in settings.LANGUAGES]


def current() -> str:
    return translation.get_language() or settings.LANGUAGE_CODE


class Prefix(SlugConverter):
    def to_python(self, value: str) -> str:
        if value == settings.LANGUAGE_CODE or value not in codes():
            raise ValueError(value)
        return value


register_converter(Prefix, "language")


def in_every_language(route: str, view: Callable[[HttpRequest], HttpResponse], name: str) -> list[URLPattern]:
    """Django's `i18n_patterns` would tie the address without a prefix to one language."""

    def in_language(request: HttpRequest, language: str) -> HttpResponse:
        translation.activate(language)
        return view(request)

    return [path(route, view, name=name), path(f"<language:language>/{route}", in_language, name=name)]


def address(name: str, language: str) -> str:
    """Of a page that is in every language."""
    arguments: dict[str, Any] = {} if language == settings.LANGUAGE_CODE else {"language": language}
    return reverse(name, kwargs=arguments)


def in_address(request: HttpRequest) -> str:
    """The language that the request's address stands for."""
    arguments = request.resolver_match.kwargs if request.resolver_match else {}
    return str(arguments.get("language", settings.LANGUAGE_CODE))


def asked_for(request: HttpRequest) -> str:
    """For what a browser fetches by itself, without cookies or ahead of time. Its address names the page's language."""
    language = request.GET.get("language", "")
    return language if language in codes() else current()
