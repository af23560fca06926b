"""Static files are hashed and compressed into the data folder, once for each release, in place of the last one's."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage

from . import bundles, schema
from .catalogues.compiling import compile_all

# Parts of our dependencies that no page loads. Compressing them would slow the first start.
_UNUSED = ["select2", "gis", "hx-[!w]*", "ht*-4*", "hx-ws-4*", "*-2.js", "*.d.ts", "tsconfig.json"]


@cache
def _version() -> str:
    content = sha256(Path(bundles.__file__).read_bytes())
    for finder in finders.get_finders():
        for name, storage in sorted(finder.list(_UNUSED), key=lambda found: found[0]):
            content.update(name.encode() + Path(storage.path(name)).read_bytes())
    return content.hexdigest()[:12]


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # The storage reads its manifest when it is made, which may be before this release's files are collected.
        self.manifest_name = f"staticfiles.{_version()}.json"
        super().__init__(*args, **kwargs)

    def post_process(self, paths: dict[str, Any], **options: Any) -> Any:
        """Of our script, only the entry modules are served, each joined with all that it imports."""
        for name in [name for name in paths if name.startswith("js/")]:
            source, _ = paths.pop(name)
            if bundles.ENTRY.fullmatch(name):
                Path(self.path(name)).write_text(bundles.bundle(Path(source.path(name))), encoding="utf-8")
                paths[name] = self, name
        for name in [name for name in paths if name.startswith("css/")]:
            source, _ = paths[name]
            Path(self.path(name)).write_text(bundles.bundle_styles(Path(source.path(name))), encoding="utf-8")
            paths[name] = self, name
        return super().post_process(paths, **options)

    def compress_files(self, paths: set[str]) -> object:
        hashed = set(self.hashed_files.values())
        return super().compress_files({path for path in paths & hashed if not path.startswith("admin/")})


def collect() -> None:
    """All that a release makes once, before it serves its first page."""
    stamp = Path(settings.STATIC_ROOT) / f"collected.{_version()}"
    with schema.one_at_a_time():
        if not stamp.exists():
            call_command("collectstatic", interactive=False, clear=True, verbosity=0, ignore_patterns=_UNUSED)
            stamp.touch()
        compile_all()
