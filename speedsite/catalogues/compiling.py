"""The site compiles its catalogues when it starts, so a translator needs no tools and none is ever stale."""

import logging
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.utils.translation import to_locale
from polib import POEntry, POFile

from . import faults
from .files import TEMPLATE, catalogues, is_for_script, key

logger = logging.getLogger(__name__)


def compile_all() -> None:
    """Into the two domains that Django reads: `djangojs` has only what the script says, since visitors download it."""
    folder = Path(settings.LOCALE_PATHS[0])
    content = sha256(" ".join(catalogues()).encode())
    for path in filter(Path.exists, [TEMPLATE, *catalogues().values()]):
        content.update(path.read_bytes())
    stamp = folder / "compiled"
    if stamp.exists() and stamp.read_text() == content.hexdigest():
        return
    for_script = {key(entry) for entry in faults.read(TEMPLATE) if is_for_script(entry)}
    for language, path in catalogues().items():
        plural_forms, entries = _usable(path)
        target = folder / to_locale(language) / "LC_MESSAGES"
        target.mkdir(parents=True, exist_ok=True)
        _save(target / "django.mo", plural_forms, entries)
        _save(target / "djangojs.mo", plural_forms, [entry for entry in entries if key(entry) in for_script])
    folder.mkdir(parents=True, exist_ok=True)
    stamp.write_text(content.hexdigest())


def _usable(path: Path) -> tuple[str | None, list[POEntry]]:
    """A catalogue's rule for plurals and its sound translations. Whatever is left out is shown in English."""
    try:
        catalogue = faults.read(path)
    except (OSError, ValueError) as error:
        logger.warning("%s cannot be read, so its language is shown in English: %s", path, error)
        return None, []
    forms = faults.plural_forms(catalogue)
    entries = [entry for entry in catalogue if not entry.obsolete and not faults.of_translation(entry, forms)]
    return catalogue.metadata["Plural-Forms"] if forms else None, entries


def _save(path: Path, plural_forms: str | None, entries: list[POEntry]) -> None:
    compiled = POFile()
    compiled.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    if plural_forms:
        compiled.metadata["Plural-Forms"] = plural_forms
    compiled.extend(entries)
    compiled.save_as_mofile(str(path))
