"""Static files are hashed and compressed into the data folder, whenever they have changed."""

from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from servestatic.storage import CompressedManifestStaticFilesStorage

# Parts of our dependencies that no page loads. Compressing them would slow the first start.
_UNUSED = ["select2", "gis", "ext", "htmax-*", "htmx-4*", "htmx-2.js", "*.d.ts", "tsconfig.json"]


class Storage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    support_js_module_import_aggregation = True

    def compress_files(self, paths: set[str]) -> object:
        hashed = set(self.hashed_files.values())
        return super().compress_files({path for path in paths & hashed if not path.startswith("admin/")})


def collect() -> None:
    content = sha256()
    for finder in finders.get_finders():
        for name, storage in sorted(finder.list(_UNUSED), key=lambda found: found[0]):
            content.update(name.encode() + Path(storage.path(name)).read_bytes())
    stamp = Path(settings.STATIC_ROOT) / "collected"
    if not stamp.exists() or stamp.read_text() != content.hexdigest():
        # Django would skip a changed file whose time is older than its copy's, as after a rollback.
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=_UNUSED, clear=True)
        stamp.write_text(content.hexdigest())
