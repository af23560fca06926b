"""Every route of the URL configuration, as paths that reach it."""

import re
from itertools import product

from django.contrib.admindocs.utils import replace_named_groups
from django.urls import Resolver404, URLResolver, get_resolver, resolve

# Between them, these fit every parameter of every route. `paths_of` fails on a route that none of them reaches.
SAMPLES = ["a" * 16, "1", "en", "ru", "computer", "games", "2030-01-01", "css/a.css"]


def routes(patterns=None, prefix=""):
    """Each a template such as `/r/<code>/`, its view, and the choices that it lists for its parameters."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        regex = prefix + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, regex)
        else:
            yield _template(regex), each.callback, re.findall(r"\(\?P<\w+>([\w|]+)\)", regex)


def _template(regex):
    text = replace_named_groups(regex)
    text = re.sub(r"\(\?:(\w+)[\w|]*\)", r"\1", text)  # the first of several spellings
    text = re.sub(r"\[(\w)\w\]", r"\1", text)
    text = re.sub(r"\(\?i:(\w+)\)", r"\1", text)
    return "/" + re.sub(r"\\Z|[\\$?]", "", text)


def fill(template, values):
    values = iter(values)
    return re.sub(r"<\w+>", lambda _: next(values), template)


def reaches(path, view):
    try:
        return resolve(path).func is view
    except Resolver404:
        return False


def paths_of(template, view, choices, real=()):
    """One for each of the real values that fits, and each of the route's own choices; or one with samples."""
    count = template.count("<")
    own = [choice for each in choices for choice in each.split("|")]

    def reaching(values):
        paths = (fill(template, each) for each in product(values, repeat=count))
        return [path for path in paths if reaches(path, view)]

    found = reaching([*real, *own]) or reaching([*real, *own, *SAMPLES])[: max(1, len(real))]
    assert found, f"No path reaches {template}. Add a value to SAMPLES."
    return found
