"""What can be wrong with a message or its translation. `make lint` names these, and the site shows English for them."""

import re
from collections import Counter
from collections.abc import Iterator
from gettext import c2py
from pathlib import Path

from polib import POEntry, POFile, pofile

from .files import FOLDER, ROOT, TEMPLATE, catalogues, is_for_script, key

_SHORT = 3  # words
_PLACEHOLDER = r"%(?:\(\w+\))?[sd]|\{\w*\}"
# A translation goes into the page as it is, where a straight quotation mark could end an attribute.
_MARKS = re.compile(rf'%%|{_PLACEHOLDER}|<[^<>]*>|[%<"]')
_PLURAL_FORMS = re.compile(r"nplurals=(?P<count>[1-9]); *plural=(?P<rule>[^;]+);? *")


def read(path: Path) -> POFile:
    """Raises `OSError` or `ValueError` for a file that is missing or is no catalogue."""
    return pofile(path.read_text(encoding="utf-8-sig"), encoding="utf-8", wrapwidth=0)


def plural_forms(catalogue: POFile) -> int | None:
    """How many the language has, if the header gives a rule that works."""
    if not (found := _PLURAL_FORMS.fullmatch(catalogue.metadata.get("Plural-Forms", ""))):
        return None
    count = int(found["count"])
    try:
        rule = c2py(found["rule"])
        return count if all(0 <= rule(number) < count for number in range(200)) else None
    except (ValueError, ZeroDivisionError):
        return None


def of_translation(entry: POEntry, forms: int | None) -> str | None:
    texts = list(entry.msgstr_plural.values()) if entry.msgid_plural else [entry.msgstr]
    if not texts or not all(text.strip() for text in texts):
        return "is not translated"
    if entry.fuzzy:
        return "is marked as fuzzy, or as needing work"
    if entry.msgid_plural and sorted(entry.msgstr_plural) != list(range(forms or 0)):
        return "does not have the plural forms that the header's Plural-Forms asks for"
    singular, plural = _marks(entry.msgid), _marks(entry.msgid_plural or entry.msgid)
    for text in texts:
        if extra := _marks(text) - (singular | plural):
            return f"has {' '.join(extra)}, which the English lacks"
        if lost := (singular & plural) - _marks(text):
            return f"lacks {' '.join(lost)}"
    return None


def of_message(entry: POEntry) -> str | None:
    """What would keep a translator from working without the code."""
    english = entry.msgid_plural or entry.msgid
    placeholders = re.findall(_PLACEHOLDER, english.replace("%%", ""))
    if len(placeholders) > 1 and {"%s", "%d", "{}"} & set(placeholders):
        return "has several placeholders, and must name each"
    if (placeholders or len(english.split()) <= _SHORT) and not entry.comment:
        return "is short or has a placeholder, and needs a `Translators:` comment on the line before it"
    return None


def everywhere(messages: POFile) -> Iterator[str]:
    """Each fault as one line, given the messages that are in the code now."""
    for entry in messages:
        if fault := of_message(entry):
            yield f"{':'.join(entry.occurrences[0])}: {_named(entry)} {fault}"
    if _outline(messages) != _outline(read(TEMPLATE)):
        yield f"{TEMPLATE.relative_to(ROOT)}: the code's messages have changed. Run `make words`."
    for path in sorted(set(FOLDER.glob("*/*/*.po")) - set(catalogues().values())):
        yield f"{path.relative_to(ROOT)}: this is not the catalogue of any language in settings.LANGUAGES"
    for path in catalogues().values():
        yield from _of_catalogue(path, messages)


def _of_catalogue(path: Path, messages: POFile) -> Iterator[str]:
    name = path.relative_to(ROOT)
    try:
        catalogue = read(path)
    except (OSError, ValueError) as error:
        yield f"{name}: cannot be read: {error}"
        return
    if not (forms := plural_forms(catalogue)):
        yield f"{name}: the header has no Plural-Forms that works"
    wanted = {key(entry): entry for entry in messages}
    for entry in catalogue:
        if entry.obsolete:
            continue
        if wanted.pop(key(entry), None) is None:
            yield f"{name}:{entry.linenum}: {_named(entry)} is stale: it is repeated, or no longer in the code"
        elif fault := of_translation(entry, forms):
            yield f"{name}:{entry.linenum}: {_named(entry)} {fault}"
    for entry in wanted.values():
        yield f"{name}: {_named(entry)} is missing"


def _marks(text: str) -> Counter[str]:
    """A placeholder that has a name may be used any number of times."""
    marks = Counter(_MARKS.findall(text))
    return Counter({mark: 1 if mark.startswith("%(") else count for mark, count in marks.items()})


def _outline(messages: POFile) -> set[object]:
    return {(key(entry), is_for_script(entry)) for entry in messages}


def _named(entry: POEntry) -> str:
    return f"“{entry.msgid}” ({entry.msgctxt})" if entry.msgctxt else f"“{entry.msgid}”"
